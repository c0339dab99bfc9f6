"""Picking a few of many things, for a picture, a sum that is written out, or a quick estimate."""

import numpy as np

from .arrays import Array, Ints

GOLDEN = (5**0.5 - 1) / 2  # the fractional parts of its multiples fill 0 to 1 evenly


def stride(count: int, most: int) -> int:
    """The least step through `count` things that meets no more than `most` of them."""
    return max(-(-count // most), 1)


def spaced(count: int, most: int) -> Ints:
    """Up to `most` of `count` positions, evenly spaced from the first."""
    return np.arange(0, count, stride(count, most))


def staggered(count: int, most: int) -> Ints:
    """As `spaced`, but each position is somewhere within its step, so classes that take turns are all met."""
    starts = spaced(count, most)
    lengths = np.diff(starts, append=count)
    return starts + (np.arange(len(starts)) * 3**0.5 % 1 * lengths).astype(int)


def strided_to_end(count: int, step: int) -> Ints:
    """Every `step`-th of `count` positions, and the last."""
    return np.union1d(np.arange(0, count, step), [count - 1])


def leading(values: Array, most: int | None = None) -> Ints:
    """The positions of the `most` largest values, the largest first. Ties keep their order."""
    return np.argsort(-values, kind="stable")[:most]
