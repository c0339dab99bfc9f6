"""Standardising: z = (x − mean) / deviation, column by column."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats
from ..lazy import lazy
from ..pausing import chunks

CELLS_AT_ONCE = 60_000  # few enough to stay in the processor's cache
ROUNDING = 16 * float(np.finfo(float).eps)  # of a number's size: what a short calculation may be off by
_LARGEST_EXACT_WHOLE = 2.0**53


def is_constant(one: Floats | float, other: Floats | float) -> Flags:
    """Whether two values, such as a column's least and greatest, are one number but for rounding.

    0.3 and 0.1 + 0.2 are. Whole numbers that a float holds exactly have not been rounded, so they never are.
    """
    size = np.maximum(np.abs(one), np.abs(other))
    exact = (one == np.floor(one)) & (other == np.floor(other)) & (size <= _LARGEST_EXACT_WHOLE)
    return np.abs(one - other) <= np.where(exact, 0.0, ROUNDING * size)


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: Floats
    scale: Floats

    @classmethod
    def fit(cls, values: Floats) -> "Scaling":
        """Uses the population deviation. A column that is constant, if only but for rounding, is not magnified."""
        rows, width = values.shape
        centre, scale = np.empty(width), np.empty(width)
        for some in chunks(width, CELLS_AT_ONCE // rows):
            offsets = values[:, some].T.astype(float, order="C")  # NumPy sums along rows faster and more exactly
            first, low, high = offsets[:, 0].copy(), offsets.min(axis=1), offsets.max(axis=1)
            offsets -= first[:, None]
            reach = np.where(is_constant(low, high), 0.0, np.maximum(high - first, first - low))
            mean = offsets.sum(axis=1) / rows
            offsets -= mean[:, None]
            offsets /= np.where(reach, reach, 1.0)[:, None]  # or the squares of tiny values would vanish
            deviation = np.sqrt(np.square(offsets, offsets).sum(axis=1) / rows) * reach
            centre[some], scale[some] = first + mean, np.where(reach, deviation, 1.0)
        return cls(centre, scale)

    @classmethod
    def identity(cls, width: int) -> "Scaling":
        return cls(np.zeros(width), np.ones(width))

    @lazy
    def is_identity(self) -> bool:
        return not self.centre.any() and bool((self.scale == 1).all())

    def apply(self, values: Floats, out: Floats | None = None) -> Floats:
        scaled = np.subtract(values, self.centre, out)
        scaled /= self.scale
        return scaled

    def apply_to_table(self, values: Floats) -> Floats:
        """`apply` for any number of rows, with pause points."""
        rows, width = values.shape
        scaled = np.empty((rows, width))
        # NumPy is slow along short rows, so several are joined into one.
        joined = min(max(1024 // width, 1), 1 + rows // 16)
        whole = rows - rows % joined
        repeated = Scaling(*(each[None].repeat(joined, axis=0).ravel() for each in (self.centre, self.scale)))
        source, target = (each[:whole].reshape(-1, joined * width) for each in (values, scaled))
        for part in chunks(len(source), CELLS_AT_ONCE // (joined * width)):
            repeated.apply(source[part], target[part])
        self.apply(values[whole:], scaled[whole:])
        return scaled

    def undo(self, values: Floats) -> Floats:
        return values * self.scale + self.centre
