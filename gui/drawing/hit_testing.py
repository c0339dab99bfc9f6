"""What lies near the pointer. Distances are in pixels, and anything with a NaN is passed over."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.explain.expression import Mark

_POINT_REACH = 8


def nearest(pixels: Floats, pixel: Floats, reach: float = np.inf) -> int | None:
    """The position of the nearest of `pixels`, if one is within reach."""
    distances = np.hypot(*(pixels - pixel).T)
    near = np.flatnonzero(distances <= reach)
    return int(near[distances[near].argmin()]) if len(near) else None


def distance_to_line(pixels: Floats, pixel: Floats) -> float:
    """From a pixel to the line through `pixels`, which may be a single point."""
    moves = np.nan_to_num(np.diff(pixels, axis=0, append=pixels[-1:]))
    with np.errstate(all="ignore"):
        shares = ((pixel - pixels) * moves).sum(axis=1) / (moves**2).sum(axis=1)
        feet = pixels + np.nan_to_num(shares).clip(0, 1)[:, None] * moves
        return float(np.fmin.reduce(np.hypot(*(feet - pixel).T), initial=np.inf))


def row_near(pixels: Floats, rows: Ints, pixel: Floats) -> Mark | None:
    """The mark of the row whose point is under the pointer. `pixels` has a point for each of `rows`."""
    position = nearest(pixels, pixel, _POINT_REACH)
    return None if position is None else Mark("row", int(rows[position]))
