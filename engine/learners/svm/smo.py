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

from ...arrays import Floats, IntVector, Matrix, OutMatrix, OutVector, Vector
from ...compiled import compiled

NOT_CHOSEN = -1


@compiled(work=lambda count, i, j, rows, *_: count * rows.shape[1])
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
    taken = 0
    while True:
        if i == NOT_CHOSEN:
            i, largest_violation = _first_point(residuals, to_gain, to_cost)
            if largest_violation < tolerance or taken == count:
                return taken, largest_violation < tolerance, NOT_CHOSEN, NOT_CHOSEN
        if places[i] < 0:
            return taken, False, i, j
        row_i, gain = rows[places[i]], residuals[i] + to_gain[i]
        if j == NOT_CHOSEN:
            j = _second_point(i, gain, residuals, to_cost, row_i, diagonal, least_curvature)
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
        for k in range(len(residuals)):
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


def _first_point(residuals: Floats, to_gain: Floats, to_cost: Floats) -> tuple[int, float]:
    """The point with the largest gain, and the largest violation of any pair."""
    best, largest_gain, least_cost = 0, -math.inf, math.inf
    for k in range(len(residuals)):
        gain = residuals[k] + to_gain[k]
        if gain > largest_gain:
            best, largest_gain = k, gain
        least_cost = min(least_cost, residuals[k] + to_cost[k])
    return best, largest_gain - least_cost


def _second_point(
    i: int, gain: float, residuals: Floats, to_cost: Floats, row_i: Floats, diagonal: Floats, least_curvature: float
) -> int:
    """The partner for point i that promises to add most to the dual."""
    best, best_promise, worth_a_look = 0, 0.0, 0.0
    for k in range(len(residuals)):
        violation = gain - (residuals[k] + to_cost[k])
        curvature = max(diagonal[k] - 2 * row_i[k] + diagonal[i], least_curvature)
        if violation * abs(violation) >= worth_a_look * curvature:  # this test spares most of the square roots
            promise = violation * (1 / math.sqrt(curvature))
            if promise > best_promise:
                best, best_promise, worth_a_look = k, promise, min(0.999 * promise * promise, 1e300)
    return best
