"""The rule of sequential minimal optimisation (SMO), for the problem that `algorithm.py` states.

A point's residual is r = y − Σ β·K. Raising its β gains r − ε a unit (r + ε while β < 0), and lowering it costs
r + ε (r − ε while β > 0). A step raises one β and lowers another by the same amount δ:

    i = the point with the largest gain
    v = gain of i − cost of j                        the violation
    η = Kᵢᵢ + Kⱼⱼ − 2·Kᵢⱼ                            the curvature
    j = the point with the largest v / √η, as an unlimited step would add v² / 2η to the dual
    δ = min(v / η, room left for βᵢ, room left for βⱼ)

The machine is optimal once no violation reaches the tolerance.
"""

import math

import numpy as np

from ...arrays import Floats, IntVector, Matrix, OutMatrix, OutVector, Vector
from ...compiled import compiled

NOT_CHOSEN = -1


@compiled(work=lambda count, i, j, rows, *_: 2 * count * rows.shape[1])
def take_steps(
    count: int,
    i: int,
    j: int,
    rows: Matrix,
    places: IntVector,
    diagonal: Vector,
    least_curvature: float,
    lows: Vector,
    highs: Vector,
    epsilon: float,
    tolerance: float,
    betas: OutVector,
    residuals: OutVector,
    to_gain: OutVector,
    to_cost: OutVector,
    record: OutMatrix,
) -> tuple[int, bool, int, int]:
    """Take up to `count` steps. Returns how many it took, whether the machine is now optimal, and i and j.

    Point k's row of the kernel matrix is `rows[places[k]]`. If i or j has no place yet, the function returns early,
    so that the caller can compute that row and call again with the same i and j. Otherwise both are NOT_CHOSEN.
    `to_gain` and `to_cost` are what to add to each residual. `record` gets the last step, in the order of `Move`.
    """
    points = len(betas)
    gains, promises = np.empty(points), np.empty(points)
    taken = 0
    while True:
        if i == NOT_CHOSEN:
            for k in range(points):
                gains[k] = residuals[k] + to_gain[k]
            i = _argmax(gains)
            violations = 0
            for k in range(points):
                violations += gains[i] - (residuals[k] + to_cost[k]) >= tolerance
            if violations == 0 or taken == count:
                return taken, violations == 0, NOT_CHOSEN, NOT_CHOSEN
        if places[i] < 0:
            return taken, False, i, j
        row_i, diagonal_i, gain = rows[places[i]], diagonal[i], residuals[i] + to_gain[i]

        if j == NOT_CHOSEN:
            for k in range(points):
                violation = gain - (residuals[k] + to_cost[k])
                curvature = max(diagonal[k] - 2 * row_i[k] + diagonal_i, least_curvature)
                promises[k] = violation * (1 / math.sqrt(curvature))
            j = _argmax(promises)
        if places[j] < 0:
            return taken, False, i, j
        row_j, cost = rows[places[j]], residuals[j] + to_cost[j]

        # A multiplier stops at its bound, or at 0, where the slope of ε·|β| changes.
        old_i, old_j = betas[i], betas[j]
        stop_i = 0.0 if old_i < 0 else highs[i]
        stop_j = 0.0 if old_j > 0 else lows[j]
        room_i, room_j = stop_i - old_i, old_j - stop_j
        curvature = diagonal[i] + diagonal[j] - 2 * row_i[j]
        delta = min((gain - cost) / curvature if curvature > 0 else math.inf, room_i, room_j)
        betas[i] = stop_i if delta >= room_i * (1 - 1e-14) else old_i + delta
        betas[j] = stop_j if delta >= room_j * (1 - 1e-14) else old_j - delta
        for k in range(points):
            residuals[k] -= (row_i[k] - row_j[k]) * delta
        for k in (i, j):
            to_gain[k] = -math.inf if betas[k] >= highs[k] else epsilon if betas[k] < 0 else -epsilon
            to_cost[k] = math.inf if betas[k] <= lows[k] else -epsilon if betas[k] > 0 else epsilon

        record[0, 0], record[0, 1] = i, j
        record[1, 0], record[1, 1] = gain, cost
        record[2, 0], record[2, 1] = old_i, old_j
        record[3, 0], record[3, 1] = betas[i], betas[j]
        record[4, 0], record[4, 1] = room_i, room_j
        record[5, 0], record[5, 1] = diagonal[i], diagonal[j]
        record[6, 0], record[7, 0], record[8, 0] = row_i[j], curvature, delta
        taken += 1
        i = j = NOT_CHOSEN


def _argmax(values: Floats) -> int:
    """`np.argmax`, several times quicker when compiled: the compiler can compare many integers at once, not floats."""
    bits, count = values.view(np.int64), len(values)
    largest = _in_order(bits[0])
    for k in range(count):
        largest = max(largest, _in_order(bits[k]))
    first = count
    for k in range(count):
        first = min(first, k if _in_order(bits[k]) == largest else count)
    return first


def _in_order(bits: int) -> int:
    """A float's bits as an integer that sorts as the float does. Those of negative floats run backwards."""
    return bits ^ 0x7FFF_FFFF_FFFF_FFFF if bits < 0 else bits
