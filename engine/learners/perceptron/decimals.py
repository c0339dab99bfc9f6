"""Sums that agree with those done by hand, although a float cannot hold a decimal such as 0.1 exactly."""

from typing import Any

import numpy as np

from ...arrays import Flags, Floats

_POWERS_OF_TEN = (10 ** np.arange(15)).astype(float)


def decimal_scale(values: Floats) -> float:
    """The least power of ten that makes all these decimals whole, or 0 if they are not short decimals."""
    # The first few values rule out most powers.
    for scale in _POWERS_OF_TEN[_whole(_POWERS_OF_TEN[:, None] * values[:16]).all(axis=1)]:
        if _whole(values * scale).all():
            return float(scale)
    return 0.0


def _whole(values: Floats) -> Flags:
    return np.abs(values - np.rint(values)) <= 1e-15 * np.abs(values)


def add(a: Any, b: Any, scale: float) -> Any:
    """a + b. Given their `decimal_scale`, they are added as whole numbers, so that 0.1 + 0.2 is 0.3."""
    if scale:
        return (np.rint(a * scale) + np.rint(b * scale)) / scale
    return a + b


def rounding_error(size: Any, terms: int) -> Any:
    """The most that floats can be wrong by in a sum of so many products, whose absolute values add up to `size`."""
    return size * (4e-16 * (terms + 1))


def is_tie(total: float, threshold: float, inputs: Floats, weights: Floats) -> bool:
    """Whether one unit's sum misses the threshold by no more than rounding error. The last weight is the bias."""
    size = abs(weights[-1])
    for i in range(len(inputs)):
        size += abs(inputs[i] * weights[i])
    return bool(abs(total - threshold) <= rounding_error(size, len(weights)))
