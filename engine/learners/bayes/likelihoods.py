"""How likely each class makes one input's value: a bell for a number, smoothed counts for a category."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...lazy import lazy

LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2
_FARTHEST = 1e150  # in deviations: squares, and sums of them, stay finite


@dataclass(frozen=True, eq=False)
class Bells:
    """p(x | class) = exp(−((x − μ)/σ)²/2) / (σ·√2π). Each array has one entry a class, in the user's units."""

    column: int  # among the prepared ones
    means: Floats
    spreads: Floats  # each class's own deviation
    floor: float  # √ε, where σ² = spread² + ε
    constant: bool  # every training row has one value, so the input tells nothing

    @classmethod
    def fit(cls, column: int, values: Floats, sizes: Ints, smoothing: float) -> "Bells":
        """`values` are sorted by class, `sizes` of each."""
        starts = sizes.cumsum() - sizes
        # Measured from a class's first value, equal values have exactly their own mean and no spread.
        # Measured in the input's range, the squares neither vanish nor overflow.
        anchors, reach = values[starts], float(values.max() - values.min())
        offsets = (values - anchors.repeat(sizes)) / (reach or 1.0)
        shifts = np.add.reduceat(offsets, starts) / sizes
        offsets -= shifts.repeat(sizes)
        variances = np.add.reduceat(offsets * offsets, starts) / sizes
        centres = (anchors - anchors[0]) / (reach or 1.0) + shifts
        shares = sizes / len(values)
        overall = shares @ (variances + (centres - shares @ centres) ** 2)
        floor = math.sqrt(smoothing * overall) * reach
        return cls(column, anchors + shifts * reach, np.sqrt(variances) * reach, floor, not reach)

    @lazy
    def deviations(self) -> Floats:
        return np.hypot(self.spreads, self.floor)

    def log_density(self, values: Floats) -> Floats:
        """Shaped (classes, values)."""
        if self.constant:
            return np.zeros((len(self.means), len(values)))
        logs = values - self.means[:, None]
        with np.errstate(over="ignore"):
            logs /= self.deviations[:, None] * math.sqrt(2)
            logs *= logs
        np.minimum(logs, _FARTHEST**2, out=logs)
        return np.subtract(-LOG_ROOT_TWO_PI - np.log(self.deviations)[:, None], logs, out=logs)

    def log_likelihoods(self, prepared: Floats) -> Floats:
        return self.log_density(np.ascontiguousarray(prepared[:, self.column]))


@dataclass(frozen=True, eq=False)
class Counts:
    """P(level | class) = (count + α) / (rows of the class + α·levels)."""

    column: int  # the first of its prepared columns, which are one a level
    counts: Floats  # (classes, levels)
    alpha: float

    @classmethod
    def fit(cls, column: int, indicators: Floats, sizes: Ints, alpha: float) -> "Counts":
        """`indicators`, shaped (rows, levels), are sorted by class, `sizes` of each."""
        return cls(column, np.add.reduceat(indicators, sizes.cumsum() - sizes), alpha)

    @property
    def columns(self) -> slice:
        return slice(self.column, self.column + self.counts.shape[1])

    @lazy
    def shares(self) -> Floats:
        smoothed = self.counts + self.alpha
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    def log_likelihoods(self, prepared: Floats) -> Floats:
        """A level that training never saw has no column, so it favours no class."""
        return np.log(self.shares) @ prepared[:, self.columns].T


Likelihood = Bells | Counts
