"""Predicting each training row from the others: a fair way to choose k that needs no test rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...evaluation.scoring import Scoring
from ...pausing import pause_point
from .model import KNNModel, StoredRows

MOST_ROWS = 1000
_EVERY_K_UP_TO = 30


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    ks: Ints
    errors: Floats  # the share wrong or the root mean squared error, unless `scoring` is given
    tried: int  # rows left out in turn
    sampled: bool  # they were only some of the training rows
    scoring: Scoring | None = None  # the errors are how far this score is from perfect

    @property
    def best(self) -> int:
        """The k with the least error. Among equals it is the largest, whose model is the smoothest."""
        return int(self.ks[::-1][self.errors[::-1].argmin()])

    def at(self, k: int) -> float:
        return float(np.interp(k, self.ks, self.errors))


def sample(rows: int, most: int = MOST_ROWS) -> Ints:
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def others(examples: StoredRows, positions: Ints, count: int) -> Ints:
    """The keys of these training rows' `count` nearest neighbours, not counting themselves."""
    keys = examples.index.nearest(examples.points[positions], count + 1)
    own = examples.index.rows(keys) == positions[:, None]
    own[~own.any(axis=1), -1] = True  # earlier copies of the point crowded it out
    return keys[~own].reshape(len(positions), count)


def largest_k(k: int, rows: int) -> int:
    """How far the curve goes."""
    return min(max(_EVERY_K_UP_TO, 3 * k // 2), rows - 1)


def error_curve(model: KNNModel, error_of: Callable[[Floats, Ints], float] | None = None) -> ErrorCurve | None:
    """None for a single row. `error_of` takes the outputs for some training rows, and those rows' positions."""
    examples = model.examples
    top, positions = largest_k(model.k, len(examples.points)), sample(len(examples.points))
    if not top:
        return None
    spread = np.linspace(1, top, _EVERY_K_UP_TO).round().astype(int)
    ks = np.unique([*range(1, min(top, _EVERY_K_UP_TO) + 1), *spread, min(model.k, top)])
    keys, target = others(examples, positions, top), examples.target[positions]
    errors = np.empty(len(ks))
    for i, k in enumerate(ks.tolist()):
        pause_point()
        outputs = replace(model, k=k).vote(keys)
        errors[i] = error_of(outputs, positions) if error_of else model.loss(outputs, target)
    errors = np.sqrt(2 * errors) if model.classes is None and not error_of else errors
    return ErrorCurve(ks, errors, len(positions), len(positions) < len(examples.points))
