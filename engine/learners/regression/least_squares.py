"""Least squares with a ridge penalty: by the normal equations where they are safe, else by QR and the SVD."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...data.scaling import Scaling
from ...pausing import chunks

NEGLIGIBLE = 1e-13  # a singular value this small beside the largest is rounding error
_MANY_ROWS = 200  # with fewer, the normal equations save no time
_WORST_CONDITION = 1e4  # of XᵀX, at which one correction still wins back every digit


class Solution(NamedTuple):
    weights: Floats
    spare: int  # how many of the columns only repeat what others say

    @property
    def unique(self) -> bool:
        return not self.spare


def least_squares(design: Floats, targets: Floats, alpha: float = 0.0) -> Solution:
    """Minimise Σ(y − design·w)² + α·Σw², sparing the first weight, whose column is all ones.

    Where many weights fit equally well, it gives those that are smallest on standardised columns.
    """
    weights = _by_normal_equations(design, targets, alpha) if len(design) >= _MANY_ROWS else None
    return _by_qr(design, targets, alpha) if weights is None else Solution(weights, 0)


def _by_normal_equations(design: Floats, targets: Floats, alpha: float) -> Floats | None:
    """w = (XᵀX + α·I)⁻¹·Xᵀy. None if the columns are so alike, large or small that it would lose digits."""
    width = design.shape[1]
    penalty = alpha * np.minimum(np.arange(width), 1.0)
    gram = np.diag(penalty)
    for rows in chunks(len(design), max(40_000_000 // width**2, 64)):
        gram += design[rows].T @ design[rows]
    sizes = np.sqrt(gram.diagonal())
    if not 1e-100 < sizes.min() <= sizes.max() < 1e100:
        return None
    values, vectors = np.linalg.eigh(gram / sizes / sizes[:, None])
    if values[0] * _WORST_CONDITION < values[-1]:
        return None
    vectors /= sizes[:, None]
    inverse = (vectors / values) @ vectors.T
    offsets = targets - targets[0]  # so that equal targets give slopes of exactly 0
    weights = inverse @ (offsets @ design)
    weights += inverse @ ((offsets - design @ weights) @ design - penalty * weights)  # corrects the rounding error
    weights[0] += targets[0]
    return weights


def _by_qr(design: Floats, targets: Floats, alpha: float) -> Solution:
    # Centring takes out the intercept, and equal column sizes make the rank independent of units.
    scaling, width = Scaling.fit(design[:, 1:]), design.shape[1] - 1
    mean = targets[0] + (targets - targets[0]).mean()
    ridge = np.sqrt(alpha) / scaling.scale
    shrink = 1 / np.hypot(1, ridge / np.sqrt(len(design)))
    # With the targets as a last column, QR's triangle holds the whole problem. It is built a block at a time.
    triangle = np.column_stack([np.diag(ridge * shrink), np.zeros(width)])
    for rows in chunks(len(design), max(400_000 // (width * width + 100), 2 * width)):
        block = np.empty((len(triangle) + rows.stop - rows.start, width + 1), order="F")
        block[: len(triangle)] = triangle
        block[len(triangle) :, :-1] = (design[rows, 1:] - scaling.centre) * (shrink / scaling.scale)
        block[len(triangle) :, -1] = targets[rows] - mean
        triangle = np.asarray(np.linalg.qr(block, mode="r"))
    scaled, _, rank, _ = np.linalg.lstsq(triangle[:, :-1], triangle[:, -1], rcond=NEGLIGIBLE)
    slopes = scaled * shrink / scaling.scale
    return Solution(np.concatenate([[mean - slopes @ scaling.centre], slopes]), width - int(rank))


def exact_residuals(coefficients: Floats, x: Floats, y: Floats) -> Floats:
    """y − polynomial(x), carrying the rounding error of Horner's rule along (Graillat and others, 2005)."""
    value, carried = np.full(len(x), coefficients[-1]), np.zeros(len(x))
    x_high, x_low = _halves(x)
    for coefficient in coefficients[-2::-1]:
        high, low = _halves(value)
        product = value * x
        product_error = ((high * x_high - product) + high * x_low + low * x_high) + low * x_low
        value = product + coefficient
        part = value - product
        carried = carried * x + product_error + ((product - (value - part)) + (coefficient - part))
    return (y - value) - carried


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Two parts of 26 bits each, whose products are exact."""
    stretched = values * (2.0**27 + 1)
    high = stretched - (stretched - values)
    return high, values - high
