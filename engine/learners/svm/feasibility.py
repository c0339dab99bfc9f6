"""Whether a hard margin, or a hard tube, exists. Without one, SMO would raise its multipliers for ever.

Both ask for the shortest w with side·f(x) ≥ level at every point. That is a least-distance problem, which non-negative
least squares solves exactly. A few points that cannot be satisfied prove it for all, so the test begins with a few
and adds those that object.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...pausing import pause_point
from ...picking import leading, staggered
from .kernels import Kernel, Radial

# A margin below this share of the points' size needs multipliers whose rounding error is above the usual tolerance.
THINNEST = 1e-6
_FIRST_POINTS = 100
_MOST_POINTS = 1500
_MOST_RADIAL_POINTS = 400  # RBF can part any distinct points, so only a small proof is worth looking for
_MOST_ROUNDS = 40


def clashing_pair(points: Floats, targets: Floats, allowed: float) -> tuple[int, int] | None:
    """Two rows with the same inputs whose targets differ by more than `allowed`, if there are any."""
    rows = np.ascontiguousarray(points + 0.0)  # adding turns −0 into 0
    _, places = np.unique(rows.view(f"V{rows.shape[1] * rows.itemsize}")[:, 0], return_inverse=True)
    order = np.lexsort((targets, places))
    firsts = order[np.searchsorted(places[order], places[order])]  # the row with the lowest target in each place
    clashes = np.flatnonzero(targets[order] - targets[firsts] > allowed)
    if not len(clashes):
        return None
    first, second = sorted((int(firsts[clashes[0]]), int(order[clashes[0]])))
    return first, second


def lacks_margin(kernel: Kernel, points: Floats, signs: Floats) -> bool:
    """Whether no f has y·f(x) ≥ 1 at every point. `signs` are the y."""
    # Any f that has every point on its own side can be scaled up, so a shortfall below 1 does no harm.
    return _is_infeasible(kernel, points, np.arange(len(points)), signs, np.ones(len(points)), 0.99)


def lacks_tube(kernel: Kernel, points: Floats, targets: Floats, epsilon: float) -> bool:
    """Whether no f has |y − f(x)| ≤ ε at every point."""
    reach = float(np.ptp(targets)) / 2
    if reach <= epsilon:
        return False
    centred = targets - (targets.min() + reach)
    rows, sides = np.tile(np.arange(len(points)), 2), np.repeat([1.0, -1.0], len(points))
    return _is_infeasible(kernel, points, rows, sides, (sides * centred[rows] - epsilon) / reach, 1e-9)


def _is_infeasible(kernel: Kernel, points: Floats, rows: Ints, sides: Floats, levels: Floats, harmless: float) -> bool:
    """Each constraint is side·f(points[row]) ≥ level. False also if a proof would need too many points."""
    from scipy.optimize import nnls

    size = float(kernel.diagonal(points).max()) or 1.0
    most = _MOST_RADIAL_POINTS if isinstance(kernel, Radial) else _MOST_POINTS
    chosen = staggered(len(rows), _FIRST_POINTS)
    for _ in range(_MOST_ROUNDS):
        pause_point()
        vectors = points[rows[chosen]]
        # The kernel's features of these points, with a constant one for the bias.
        values, directions = np.linalg.eigh(kernel.against(vectors)(vectors) / size + 1)
        kept = values > 1e-15 * values[-1]
        features = directions[:, kept] * np.sqrt(values[kept])
        system = np.vstack([features.T * sides[chosen], levels[chosen]])
        pause_point()
        try:
            shares, distance = nnls(system, np.eye(len(system))[-1], maxiter=30 * len(chosen))
        except RuntimeError:  # it ran out of iterations
            return False
        if distance < THINNEST:  # the shortest w is about 1 / distance long
            return True
        betas, used = sides[chosen] * shares / distance**2, shares > 0
        scores = kernel.sums(vectors[used], betas[used] / size, points) + betas.sum()
        shortfalls = levels - sides * scores[rows]
        shortfalls[chosen] = 0.0
        objectors = np.flatnonzero(shortfalls > harmless)
        # The worst are often lone points at the edge, which a kernel can bend round, so others are taken too.
        count = max(_FIRST_POINTS, int(used.sum()) // 2) // 2
        added = np.union1d(leading(shortfalls[objectors], count), staggered(len(objectors), count))
        chosen = np.concatenate([chosen[used], objectors[added]])
        if not len(objectors) or len(chosen) > most:
            break
    return False
