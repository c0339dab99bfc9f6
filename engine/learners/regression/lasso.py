"""Coordinate descent for least squares, and so the lasso and the elastic net. With ρ the penalty's L1 share:

cⱼ = Σ (xⱼ − x̄ⱼ)·r, where r is the residual without xⱼ        Sⱼⱼ = Σ (xⱼ − x̄ⱼ)²
wⱼ ← S(cⱼ, α·ρ) / (Sⱼⱼ + α·(1 − ρ))                            w₀ ← ȳ − Σ w·x̄
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...optimizers.coordinates import (
    CoordinateDescent,
    lasso_minimum,
    move_weights,
)
from ...pausing import chunks, pause_point
from .least_squares import Solution


@dataclass(frozen=True, eq=False)
class Moments:
    """All that a fit needs of the rows: the means, and the sums of products about them."""

    x_means: Floats
    y_mean: float
    xx: Floats
    xy: Floats

    @classmethod
    def of(cls, columns: Floats, targets: Floats) -> "Moments":
        width = columns.shape[1]
        parts = list(chunks(len(columns), max(40_000_000 // (width**2 + 100), 64)))
        # Measured from the first row, so that a constant column is exactly 0 about its mean.
        x_means = columns[0] + sum((columns[rows] - columns[0]).sum(axis=0) for rows in parts) / len(columns)
        y_mean = float(targets[0] + (targets - targets[0]).mean())
        xx, xy = np.zeros((width, width)), np.zeros(width)
        for rows in parts:
            pause_point()
            centred = columns[rows] - x_means
            xx += centred.T @ centred
            xy += (targets[rows] - y_mean) @ centred
        return cls(x_means, y_mean, xx, xy)

    def with_intercept(self, slopes: Floats) -> Floats:
        """One set of slopes, or a row for each of several, with the best w₀ put first."""
        return np.concatenate([(self.y_mean - slopes @ self.x_means)[..., None], slopes], axis=-1)

    def minimum(self, l1: float, l2: float, start: Floats) -> Floats:
        """The best slopes, exactly."""
        return lasso_minimum(self.xx + l2 * np.eye(len(start)), self.xy, np.full(len(start), l1), start)


@dataclass(frozen=True, eq=False)
class LeastSquaresCoordinates(CoordinateDescent):
    """Coordinate descent for least squares. Its memory is (pull,): each column's Σ (x − x̄)·(y − ŷ)."""

    moments: Moments
    l1: float
    l2: float
    ends_exactly: bool = True

    @property
    def order(self) -> range:  # type: ignore[override]
        return range(1, len(self.moments.xy) + 1)

    def init(self, parameters: Floats) -> tuple[Floats]:
        return (self.moments.xy - self.moments.xx @ parameters[1:],)

    def update(self, parameters: Floats, memory: tuple[Floats], first: int, count: int) -> tuple[Floats, tuple[Floats]]:
        slopes, pull = parameters[1:].copy(), memory[0].copy()
        move_weights(self.moments.xx, pull, slopes, first, count, self.l1, self.l2)
        return self.moments.with_intercept(slopes), (pull,)


def elastic_net(moments: Moments, l1: float, l2: float) -> Solution:
    """Minimise Σ(y − ŷ)²/2 + l1·Σ|w| + l2·Σw²/2."""
    slopes = moments.minimum(l1, l2, np.zeros(len(moments.xy)))
    on, spare = np.flatnonzero(slopes), 0
    if len(on) > 1 and not l2:
        sizes = np.sqrt(moments.xx.diagonal()[on])
        spare = len(on) - int(
            np.linalg.matrix_rank(moments.xx[np.ix_(on, on)] / sizes / sizes[:, None], hermitian=True)
        )
    return Solution(moments.with_intercept(slopes), spare)
