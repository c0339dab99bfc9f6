"""A discriminant model: the priors, each class's mean, and one covariance for all classes or one for each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints
from ....core.heads import additive_surface, probability_surface
from ....data.grid import Grid
from ....explain.notation import counted
from ....lazy import lazy
from ....pausing import pause_point
from ..generative import GenerativeModel
from .covariance import Factored, within

_LARGEST_SQUARE = 1e300
_FAR_FROM_ZERO = 1e6  # a squared Mahalanobis distance


class LinearScores(NamedTuple):
    """δ = weights · (x − origin) + bias, with a row of weights and a bias for each class."""

    origin: Floats  # zeros, unless the classes lie so far from zero that their scores would cancel
    weights: Floats
    biases: Floats


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class DiscriminantModel(GenerativeModel):
    """The classes' `priors`, `means` and `covariances`, in the user's units. The last two are None until learned."""

    means: Floats | None  # (classes, prepared columns)
    covariances: Floats | None  # (1 or classes, prepared columns, prepared columns)
    columns: Ints  # the prepared columns that the scores use

    @property
    def is_linear(self) -> bool:
        return self.covariances is not None and len(self.covariances) == 1

    @property
    def rows_at_once(self) -> int:
        width, classes = len(self.columns), len(self.priors)
        return 32_000_000 // (classes * (width + 16) * (8 if self.is_linear else width + 32)) + 1

    @lazy
    def factors(self) -> list[Factored]:
        """The factored covariances of the columns in use."""
        return (
            [] if self.covariances is None else [Factored.of(within(each, self.columns)) for each in self.covariances]
        )

    def used(self, values: Floats) -> Floats:
        """These prepared rows, with only the columns in use."""
        return values if values.shape[-1] == len(self.columns) else values[..., self.columns]

    @lazy
    def linear(self) -> LinearScores:
        """With one covariance Σ: w = Σ⁻¹μ and b = ln prior − ½ μ·w."""
        assert self.means is not None
        means, whitener = self.used(self.means), self.factors[0].whitener
        centre = self.priors @ means
        origin = centre if np.square(whitener @ centre).sum() > _FAR_FROM_ZERO else np.zeros(len(centre))
        weights = (means - origin) @ whitener.T @ whitener
        return LinearScores(origin, weights, np.log(self.priors) - np.vecdot(means - origin, weights) / 2)

    def squared_distances(self, prepared: Floats, label: int) -> Floats:
        """(x − μ)ᵀ Σ⁻¹ (x − μ) for each row, with the class's own covariance."""
        assert self.means is not None
        whitened = self.factors[label].whitener @ self.used(prepared - self.means[label]).T
        with np.errstate(over="ignore"):
            return np.minimum(np.einsum("ij,ij->j", whitened, whitened), _LARGEST_SQUARE)

    def scores(self, prepared: Floats) -> Floats:
        if self.is_linear:
            origin, weights, biases = self.linear
            values = self.used(prepared) - origin if origin.any() else self.used(prepared)
            return weights @ values.T + biases[:, None]
        scores = self.log_priors(len(prepared))
        for label, factor in enumerate(self.factors):
            pause_point()
            scores[label] -= (factor.log_determinant + self.squared_distances(prepared, label)) / 2
        return scores

    def grid_outputs(self, grid: Grid) -> Floats:
        """Over a plane each score is a term in x, a term in y and, with a covariance a class, a multiple of x·y."""
        if self.means is None:
            return np.tile(self.priors, (*grid.shape, 1))
        # From the middle of the grid, so that data far from zero keeps its digits.
        x, y = grid.xs[len(grid.xs) // 2], grid.ys[len(grid.ys) // 2]
        xs, ys, middle = grid.xs - x, grid.ys - y, grid.origin + x * grid.across + y * grid.up
        at_middle, directions = self.scores(middle[None]), self.used(np.array([grid.across, grid.up]))
        if self.is_linear:
            slopes = self.linear.weights @ directions.T
            return additive_surface(grid, at_middle + slopes[:, :1] * xs, slopes[:, 1:] * ys)
        gaps = self.used(middle - self.means)
        whitened = np.array(
            [np.vstack([gap, directions]) @ each.whitener.T for gap, each in zip(gaps, self.factors, strict=True)]
        )
        with np.errstate(all="ignore"):
            dots = (whitened @ whitened.transpose(0, 2, 1))[..., None]  # of the gap, across and up with each other
            across = at_middle - xs * (dots[:, 0, 1] + dots[:, 1, 1] * xs / 2)
            up = -ys * (dots[:, 0, 2] + dots[:, 2, 2] * ys / 2)
        if not np.abs(across).max() + np.abs(up).max() < 1e9:  # such large terms would cancel badly
            return super().grid_outputs(grid)
        twist = -dots[:, 1, 2] * ys

        def scores(band: slice) -> Floats:
            sums = twist[:, band, None] * xs
            sums += across[:, None]
            sums += up[:, band, None]
            return sums

        return probability_surface(grid, len(self.priors), scores)

    def describe(self) -> str:
        classes = f"for {len(self.priors)} classes"
        if self.means is None:
            return f"Discriminants {classes}, with only priors so far"
        kind = "Linear" if self.is_linear else "Quadratic"
        return f"{kind} discriminants {classes} of {counted(len(self.columns), 'input')}"
