"""A plane of prepared inputs, sampled on a grid."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True, eq=False)
class Grid:
    """The point in row j and column i is origin + xs[i]·across + ys[j]·up. Both axes ascend."""

    origin: Floats
    across: Floats
    up: Floats
    xs: Floats
    ys: Floats
    # Set if the plane follows prepared columns. Then xs and ys are those columns' own values.
    axes: tuple[int, int | None] | None = None

    @classmethod
    def along(cls, base: Floats, axes: tuple[int, int | None], xs: Floats, ys: Floats) -> "Grid":
        """A grid along one or two columns, through the prepared row `base`. With one axis, all its rows are equal."""
        columns = np.arange(len(base))
        across, up = (columns == axes[0]).astype(float), (columns == axes[1]).astype(float)
        return cls(np.where(across + up > 0, 0.0, base), across, up, xs, ys, axes)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys), len(self.xs)

    @property
    def key(self) -> bytes:
        """A cache key, which is equal for equal grids."""
        return b"|".join(part.tobytes() for part in (self.origin, self.across, self.up, self.xs, self.ys))

    def rows(self, band: slice = slice(None)) -> Floats:
        """The points of a band of the grid's rows, shaped (points, columns)."""
        along = (self.origin + self.xs[:, None] * self.across).T
        lift = (self.ys[band, None] * self.up).T
        # Built a column at a time: NumPy is slow along short last axes.
        return (along[:, None, :] + lift[:, :, None]).reshape(len(self.origin), -1).T
