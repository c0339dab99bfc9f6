"""How likely each class makes one input's value: a bell for a number, smoothed counts for a category."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...data.preparation import Preparation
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
    def fit(cls, column: int, values: Floats, sizes: Ints, smoothing: float, ddof: int) -> list["Bells"]:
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
        variances *= sizes / np.maximum(sizes - ddof, 1)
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
    binary: bool = False  # the input is one column of 0 and 1, and any other value is taken as the nearer of them

    @classmethod
    def fit(cls, column: int, prepared: Floats, target: Ints, levels: int | None, alpha: float) -> "Counts":
        """`levels` is their number, or None for a binary input."""
        empty = cls(column, np.zeros((int(target.max()) + 1, levels or 2)), alpha, levels is None)
        cells = target * empty.counts.shape[1] + empty.levels_of(prepared)
        counts = np.bincount(cells, minlength=empty.counts.size).reshape(empty.counts.shape)
        return replace(empty, counts=counts.astype(float))

    def level_names(self, preparation: Preparation) -> tuple[str, ...]:
        return preparation.levels[preparation.features[self.column].source] or ("0", "1")

    def levels_of(self, prepared: Floats) -> Ints:
        """Each row's level, or −1 for one that training never saw."""
        if self.binary:
            return (prepared[:, self.column] > 0.5).astype(int)
        indicators = prepared[:, self.column : self.column + self.counts.shape[1]]
        return np.where(indicators.any(axis=1), indicators.argmax(axis=1), -1)

    @lazy
    def shares(self) -> Floats:
        smoothed = self.counts + self.alpha
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    @lazy
    def _logs(self) -> Floats:
        """With a last column of zeros, so that an unseen level favours no class."""
        with np.errstate(divide="ignore"):
            return np.pad(np.log(self.shares), ((0, 0), (0, 1)))

    def log_density(self, values: Floats) -> Floats:
        """The log likelihoods of a binary input's values, shaped (classes, values)."""
        return self._logs.take((values > 0.5).astype(int), axis=1)

    def log_likelihoods(self, prepared: Floats) -> Floats:
        return self._logs.take(self.levels_of(prepared), axis=1)


Likelihood = Bells | Counts
