"""A logistic model: from inputs to scores to probabilities."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...arrays import Floats
from ...core.class_weights import weighted_loss
from ...core.heads import additive_surface, probabilities, probability_surface
from ...core.losses import Loss, cross_entropy
from ...core.model import ProbabilityModel
from ...data.grid import Grid
from ...data.scaling import Scaling
from ...explain.notation import counted, subscript, weight_symbol
from ...lazy import lazy
from ..linear.uncertainty.inference import Summarised
from ..linear.uncertainty.summary import LogisticSummary
from .terms import PolynomialTerms

UNBOUNDED = "with no penalty the weights would grow for ever"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LogisticModel(Summarised[LogisticSummary], ProbabilityModel):
    """A fitted logistic regression. `weights` and `bias` give it in the user's units."""

    terms: PolynomialTerms
    matrix: Floats  # (terms + 1, units), on the standardised terms; the last row is the bias
    unbounded: bool = False  # the run ended with every training row right and no penalty

    @lazy
    def _in_user_units(self) -> Floats:
        matrix = self.terms.in_user_units(self.matrix, self.schema.preparation.scaling)
        return matrix[:, 0] if matrix.shape[1] == 1 else matrix

    @property
    def weights(self) -> Floats:
        """In the user's units, one for each of `term_names`; with more than two classes, shaped (terms, classes)."""
        return self._in_user_units[:-1]

    @property
    def bias(self) -> float | Floats:
        """In the user's units; with more than two classes, one a class."""
        return float(self._in_user_units[-1]) if self.matrix.shape[1] == 1 else self._in_user_units[-1]

    @property
    def term_names(self) -> list[str]:
        """The inputs, and then their products, in the order of `weights`."""
        names = [feature.term for feature in self.schema.preparation.features]
        return [self.terms.name(term, names) for term in range(len(self.terms))]

    @property
    def loss(self) -> Loss:
        return weighted_loss(cross_entropy, self.schema.class_weights)

    @property
    def rows_at_once(self) -> int:
        return 400_000 // (len(self.matrix) + 4 * self.matrix.shape[1])

    def unscaled(self) -> Self:
        terms = replace(self.terms, scaling=Scaling.identity(len(self.terms)))
        matrix = self._in_user_units.reshape(self.matrix.shape)
        return replace(self, schema=self.schema.unscaled(), terms=terms, matrix=matrix)

    def symbol(self, letter: str) -> str:
        """For the entries of `matrix`."""
        return weight_symbol(
            letter, not (self.schema.preparation.scaling.is_identity and self.terms.scaling.is_identity)
        )

    def scores(self, prepared: Floats) -> Floats:
        """Shaped (rows, units)."""
        if self.terms.degree == 1:
            return (self.matrix[:-1].T @ prepared.T + self.matrix[-1][:, None]).T
        return (self.matrix.T @ self.terms.design(prepared).T).T

    def input_weights(self) -> tuple[Floats, list[str]]:
        return self.matrix, self.unit_classes()

    def compute(self, prepared: Floats) -> Floats:
        return probabilities(self.scores(prepared))

    def grid_outputs(self, grid: Grid) -> Floats:
        """On any plane each score is a polynomial in x and y, so its surface is two matrix products."""
        size = self.terms.degree + 1
        with np.errstate(all="ignore"):
            table = self.terms.over_plane(grid).reshape(len(self.matrix), -1)
            coefficients = (self.matrix.T @ table).reshape(-1, size, size)
            across = coefficients @ np.vander(grid.xs, size, increasing=True).T
            up = np.vander(grid.ys, size, increasing=True)
            if not math.isfinite(size * np.abs(across).max() * np.abs(up).max()):
                return super().grid_outputs(grid)
        if size == 2:
            return additive_surface(grid, across[:, 0], coefficients[:, 1, :1] * grid.ys)
        return probability_surface(grid, len(across), lambda band: up[band] @ across)

    def weight_name(self, position: int) -> str:
        """The symbol of an entry of `matrix`, counted row by row."""
        term, unit = divmod(position, self.matrix.shape[1])
        name = self.symbol("b") if term == len(self.terms) else f"{self.symbol('w')}{subscript(term + 1)}"
        return name if self.matrix.shape[1] == 1 else f"{name} for {self.class_name(unit)}"

    def describe(self) -> str:
        if self.matrix.size > 12:
            text = f"Logistic regression on {counted(len(self.terms), 'term')}, with {self.matrix.size:,} parameters"
        else:
            text = f"Logistic regression with weights {self.weights.tolist()}, bias {np.asarray(self.bias).tolist()}"
        return f"{text} (the classes are separated, so {UNBOUNDED})" if self.unbounded else text
