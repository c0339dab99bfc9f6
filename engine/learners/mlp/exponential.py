"""eˣ and tanh for compiled loops, correct to the last few bits.

The C library's versions take one number at a time. These use only arithmetic, so the processor works on several
numbers at once, and plain Python gives the same bits as compiled code. Whole arrays are passed on to NumPy.
"""

from typing import Any

import numpy as np

_LOG2_E = 1.4426950408889634
# ln 2 in two parts. The first has few enough bits that its product with a whole number is exact.
_LN2_HIGH = 0.6931471803691238
_LN2_LOW = 1.9082149292705877e-10
# Adding this rounds to a whole number k, and leaves k + 1023, the exponent field of 2ᵏ, in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_LARGEST_EXPONENT = 700.0


def _parts(x: float) -> tuple[float, float, float]:
    """2ᵏ, P and Q such that eˣ = 2ᵏ · (P + Q) / (P − Q): the Padé approximant of degree 6 for r = x − k·ln 2."""
    x = -_LARGEST_EXPONENT if x < -_LARGEST_EXPONENT else x
    x = _LARGEST_EXPONENT if x > _LARGEST_EXPONENT else x
    rounded = np.float64(x * _LOG2_E + _ROUNDER)
    k = rounded - _ROUNDER
    r = x - k * _LN2_HIGH - k * _LN2_LOW
    square = r * r
    even = 665280 + square * (75600 + square * (840 + square))
    odd = r * (332640 + square * (10080 + square * 42))
    return np.int64(rounded.view(np.int64) << 52).view(np.float64), even, odd


def exp(x: Any) -> Any:
    """eˣ, with x held between −700 and 700."""
    if not isinstance(x, float):
        return np.exp(np.clip(x, -_LARGEST_EXPONENT, _LARGEST_EXPONENT))
    power, even, odd = _parts(x)
    return power * ((even + odd) / (even - odd))


def tanh(x: Any) -> Any:
    """(e²ˣ − 1) / (e²ˣ + 1), arranged so that no digits cancel near 0."""
    if not isinstance(x, float):
        return np.tanh(x)
    power, even, odd = _parts(-2 * abs(x))
    return np.copysign(((power - 1) * even + (power + 1) * odd) / ((power + 1) * even + (power - 1) * odd), x)
