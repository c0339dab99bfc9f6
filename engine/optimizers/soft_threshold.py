"""The soft threshold, which is how an L1 penalty makes weights exactly 0:

S(u, τ) = sign(u) · max(|u| − τ, 0)
"""

from typing import Any

import numpy as np

from ..explain.expression import Expression, Number, largest, smallest


def soft_threshold(u: Any, threshold: Any) -> Any:
    """One number or an array, moved towards 0 by `threshold`, but not past it. Compiled loops can call it."""
    return np.maximum(u - threshold, 0.0) + np.minimum(u + threshold, 0.0)


def written_soft_threshold(u: Number, threshold: Number) -> Expression:
    """The same with the numbers put in. Only the side of 0 that u is on is written."""
    return largest(u - threshold, 0) if u.exact >= 0 else smallest(u + threshold, 0)
