"""Whether any line (or plane) parts two groups of points, decided by linear programming."""

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..data.scaling import Scaling
from ..pausing import chunks, pause_point
from ..picking import spaced

_ROWS_A_ROUND = 100
_CELLS_AT_ONCE = 500_000


def separable(inputs: Floats, positive: Flags, threshold: float | None = None) -> bool | None:
    """Is there a w, b with w·x + b ≥ 0 just for the positive rows? None if the solver cannot tell.

    With a `threshold` there is no free b, and the test is w·x ≥ threshold.
    """
    from scipy.optimize import linprog

    # Unknowns (w, t), where t is the threshold. Any solution can be scaled up to leave a gap of 1.
    if threshold is None:
        scaling, bound = Scaling.fit(inputs), (None, None)
    else:
        reach = np.maximum(inputs.max(axis=0), -inputs.min(axis=0))
        scaling = Scaling(np.zeros(len(reach)), np.where(reach > 0, reach, 1.0))
        bound = (1, None) if threshold > 0 else (None, -1) if threshold < 0 else (0, 0)  # type: ignore[assignment]
    signs = np.where(positive, -1.0, 1.0)
    limits = np.where(positive, 0.0, -1.0)
    bounds = [(None, None)] * inputs.shape[1] + [bound]

    def constraints(rows: Ints | slice) -> Floats:
        """Made for a few rows at a time, as those of all rows would be several copies of a large table."""
        scaled = scaling.apply(inputs[rows])
        return np.column_stack([scaled, -np.ones(len(scaled))]) * signs[rows, None]

    # Some rows that cannot be parted prove it for all, so begin with a few and add those that object.
    chosen = spaced(len(inputs), _ROWS_A_ROUND)
    while True:
        pause_point()
        found = linprog(np.zeros(len(bounds)), constraints(chosen), limits[chosen], bounds=bounds)
        if found.status != 0:
            return False if found.status == 2 else None
        parts = chunks(len(inputs), _CELLS_AT_ONCE // len(bounds))
        excess = np.concatenate([constraints(rows) @ found.x for rows in parts]) - limits
        excess[chosen] = 0
        worst = np.argsort(-excess)[:_ROWS_A_ROUND]
        if excess[worst[0]] <= 1e-7:
            return True
        chosen = np.concatenate([chosen, worst[excess[worst] > 1e-7]])
