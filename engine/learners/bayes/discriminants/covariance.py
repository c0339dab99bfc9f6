"""Covariance matrices: factoring them, and telling when they have no inverse. A stack has one matrix a class."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....lazy import lazy
from ....pausing import pause_point

SINGULAR = 1e-11  # the share of an input's variance that others leave unexplained, at which it is only rounding error


def diagonals(stack: Floats) -> Floats:
    return stack.diagonal(axis1=-2, axis2=-1)


def within(stack: Floats, columns: Ints) -> Floats:
    """The matrices of only these columns."""
    return stack if len(columns) == stack.shape[-1] else stack[..., columns[:, None], columns]


def correlations_of(stack: Floats) -> Floats:
    """An input that does not vary has only zeros."""
    deviations = np.sqrt(diagonals(stack))
    deviations = np.where(deviations > 0, deviations, 1.0)
    return stack / deviations[..., :, None] / deviations[..., None, :]


def is_singular(covariance: Floats) -> bool:
    pause_point()
    try:
        return bool((np.linalg.cholesky(correlations_of(covariance)).diagonal() ** 2 <= SINGULAR).any())
    except np.linalg.LinAlgError:
        return True


def independent_columns(covariance: Floats) -> Ints:
    """The inputs that vary, and are not fixed by those before them. It is Cholesky's method, passing over the rest."""
    correlations = correlations_of(covariance)
    factor, kept = np.zeros(correlations.shape), []
    for column in range(len(correlations)):
        pause_point()
        unexplained = correlations[column:, column] - factor[column:, :column] @ factor[column, :column]
        if unexplained[0] > SINGULAR:
            factor[column:, column] = unexplained / np.sqrt(unexplained[0])
            kept.append(column)
    return np.array(kept, dtype=int)


@dataclass(frozen=True, eq=False)
class Factored:
    """A covariance Σ with an inverse. `whitener` W has WᵀW = Σ⁻¹, so ‖W(x − μ)‖ is the Mahalanobis distance."""

    whitener: Floats
    log_determinant: float

    @classmethod
    def of(cls, covariance: Floats) -> "Factored":
        """It factors the correlations, so that inputs in very different units lose no digits."""
        pause_point()
        deviations, factor = np.sqrt(covariance.diagonal()), np.linalg.cholesky(correlations_of(covariance))
        return cls(np.linalg.inv(factor) / deviations, 2 * float(np.log(factor.diagonal() * deviations).sum()))

    @lazy
    def inverse(self) -> Floats:
        return self.whitener.T @ self.whitener
