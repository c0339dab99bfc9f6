"""How likely each class makes one input's value: a bell for a number, smoothed counts for a category."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...lazy import lazy

LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2
_TINY = 1e-308  # its inverse is still finite
_LARGEST_SQUARE = 1e300  # sums of them stay finite


@dataclass(frozen=True, eq=False)
class Bells:
    """p(x | class) = exp(−((x − μ)/σ)²/2) / (σ·√2π). Each array has one entry a class, in the user's units."""

    column: int  # among the prepared ones
    means: Floats
    spreads: Floats  # each class's own deviation
    floor: float  # √ε, where σ² = spread² + ε
    constant: bool  # every training row has one value, so the input tells nothing

    @classmethod
    def fit(cls, column: int, values: Floats, sizes: Ints, smoothing: float) -> list["Bells"]:
        """For the inputs from `column` on. `values`, shaped (inputs, rows), are sorted by class, `sizes` of each."""
        starts = sizes.cumsum() - sizes
        # Measured from a class's first value, equal values have exactly their own mean and no spread.
        # Measured in the input's range, the squares neither vanish nor overflow.
        anchors, reach = values[:, starts], values.max(axis=1) - values.min(axis=1)
        unit = np.where(reach, np.maximum(reach, _TINY), 1.0)[:, None]
        shifts, variances = np.empty(anchors.shape), np.empty(anchors.shape)
        for label, (start, size) in enumerate(zip(starts.tolist(), sizes.tolist(), strict=True)):
            offsets = values[:, start : start + size] - anchors[:, label, None]
            offsets *= 1 / unit
            shifts[:, label] = offsets.sum(axis=1) / size
            offsets -= shifts[:, label, None]
            variances[:, label] = np.vecdot(offsets, offsets) / size
        centres, shares = (anchors - anchors[:, :1]) / unit + shifts, sizes / values.shape[1]
        overall = np.vecdot(variances + (centres - np.vecdot(centres, shares)[:, None]) ** 2, shares)
        means, spreads, floors = (
            anchors + shifts * unit,
            np.sqrt(variances) * unit,
            np.sqrt(smoothing * overall) * unit[:, 0],
        )
        return [cls(column + i, means[i], spreads[i], float(floors[i]), not reach[i]) for i in range(len(values))]

    @lazy
    def deviations(self) -> Floats:
        return np.hypot(self.spreads, self.floor)

    def log_density(self, values: Floats) -> Floats:
        """Shaped (classes, values)."""
        if self.constant:
            return np.zeros((len(self.means), len(values)))
        means, steepness, log_peaks = self._terms
        logs = values - means
        with np.errstate(over="ignore"):
            logs *= steepness
            logs *= logs
        if logs.max(initial=0.0) > _LARGEST_SQUARE:
            np.minimum(logs, _LARGEST_SQUARE, out=logs)
        return np.subtract(log_peaks, logs, out=logs)

    @lazy
    def _terms(self) -> tuple[Floats, Floats, Floats]:
        """μ, 1/(σ·√2) and ln 1/(σ·√2π), as columns."""
        deviations = np.maximum(self.deviations, _TINY)[:, None]
        return self.means[:, None], math.sqrt(0.5) / deviations, -LOG_ROOT_TWO_PI - np.log(deviations)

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
