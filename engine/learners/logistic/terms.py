"""The terms that logistic regression weighs: every product of up to `degree` inputs."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import ClassVar

import numpy as np

from ...arrays import Floats, Ints
from ...core.run import HasScaling
from ...data.grid import Grid
from ...data.scaling import Scaling
from ...explain.notation import power
from ...lazy import lazy
from ...pausing import chunks

_CELLS_AT_ONCE = 500_000
_ROUNDING_ERROR = 1e-9
_LARGEST_TERM = 1e200


def term_count(width: int, degree: int) -> int:
    return math.comb(width + degree, degree) - 1


@dataclass(frozen=True, eq=False)
class PolynomialTerms(HasScaling):
    """For two inputs at degree 2: z₁, z₂, z₁², z₁·z₂, z₂². Each may be standardised in its turn."""

    saved_as: ClassVar[str] = "Terms"

    width: int
    degree: int
    scaling: Scaling

    @classmethod
    def fit(cls, prepared: Floats, degree: int, standardize: bool) -> "PolynomialTerms":
        width = prepared.shape[1]
        plain = cls(width, degree, Scaling.identity(term_count(width, degree)))
        if degree == 1 or not standardize:
            return plain
        products = plain.design(prepared)[:, width:-1]
        parts = [Scaling.fit(products[:, some]) for some in chunks(products.shape[1], _CELLS_AT_ONCE // len(products))]
        centre = np.concatenate([np.zeros(width), *(part.centre for part in parts)])
        scale = np.concatenate([np.ones(width), *(part.scale for part in parts)])
        # The square of an input that is always ±1 varies only by rounding error, which must not be magnified.
        return replace(plain, scaling=Scaling(centre, np.where(scale < _ROUNDING_ERROR, 1.0, scale)))

    def __len__(self) -> int:
        return len(self.scaling.scale)

    @lazy
    def factors(self) -> list[tuple[int, ...]]:
        """The inputs that each term multiplies."""
        degrees = range(1, self.degree + 1)
        return [term for degree in degrees for term in combinations_with_replacement(range(self.width), degree)]

    @lazy
    def _growth(self) -> list[tuple[slice, Ints, Ints]]:
        """For each degree from 2: its terms, and the lower term and the input whose product each one is."""
        position = {term: i for i, term in enumerate(self.factors)} if self.degree > 1 else {}
        growth = []
        for degree in range(2, self.degree + 1):
            span = slice(term_count(self.width, degree - 1), term_count(self.width, degree))
            lower, last = np.array([(position[term[:-1]], term[-1]) for term in self.factors[span]]).T
            growth.append((span, lower, last))
        return growth

    def name(self, term: int, symbols: Sequence[str]) -> str:
        return "·".join(power(symbols[i], exponent) for i, exponent in Counter(self.factors[term]).items())

    def design(self, prepared: Floats) -> Floats:
        """Shaped (rows, terms + 1), with a last column of ones for the bias. Each column is contiguous."""
        columns = np.empty((len(self) + 1, len(prepared)))
        columns[-1] = 1.0
        if columns.size > _CELLS_AT_ONCE:
            for some in chunks(len(columns), _CELLS_AT_ONCE // max(len(prepared), 1)):
                columns[some] = 1.0  # new memory is slow at first, and the loop below would touch it all at once
        for rows in chunks(len(prepared), _CELLS_AT_ONCE // len(self)):
            part = columns[:-1, rows]
            part[: self.width] = prepared[rows].T
            for span, lower, last in self._growth:
                with np.errstate(over="ignore"):
                    np.clip(part[lower] * part[last], -_LARGEST_TERM, _LARGEST_TERM, out=part[span])
            if self.degree > 1:
                part -= self.scaling.centre[:, None]
                part /= self.scaling.scale[:, None]
        return columns.T

    def over_plane(self, grid: Grid) -> Floats:
        """Each column of the design as a polynomial on the grid: entry [column, j, i] multiplies yʲ·xⁱ."""
        size = self.degree + 1
        table = np.zeros((len(self) + 1, size, size))
        table[: self.width, 0, 0], table[: self.width, 0, 1] = grid.origin, grid.across
        table[: self.width, 1, 0] = grid.up
        for span, lower, last in self._growth:
            table[span] = table[lower] * grid.origin[last, None, None]
            table[span, :, 1:] += table[lower, :, :-1] * grid.across[last, None, None]
            table[span, 1:] += table[lower, :-1] * grid.up[last, None, None]
        table[:-1, 0, 0] -= self.scaling.centre
        table[:-1] /= self.scaling.scale[:, None, None]
        table[-1, 0, 0] = 1.0
        return table

    def in_user_units(self, matrix: Floats, inputs: Scaling) -> Floats:
        """The same scores as weights on the products of the unscaled inputs, with the bias last."""
        weights = matrix[:-1] / self.scaling.scale[:, None]
        result = np.zeros(matrix.shape)
        result[-1] = matrix[-1] - self.scaling.centre @ weights
        position = {term: i for i, term in enumerate([*self.factors, ()])}
        # Multiply out Π (x − centre) / scale, a factor at a time.
        expansions: dict[tuple[int, ...], dict[tuple[int, ...], float]] = {(): {(): 1.0}}
        for term, weight in zip(self.factors, weights, strict=True):
            last, expansion = term[-1], expansions.setdefault(term, {})
            for product, coefficient in expansions[term[:-1]].items():
                share = coefficient / inputs.scale[last]
                for key, value in ((*product, last), share), (product, -share * inputs.centre[last]):
                    expansion[key] = expansion.get(key, 0.0) + value
            result[[position[key] for key in expansion]] += np.outer(list(expansion.values()), weight)
        return result

    def from_user_units(self, matrix: Floats, inputs: Scaling) -> Floats:
        """The reverse of `in_user_units`."""
        if self.degree == 1:
            return np.vstack([matrix[:-1] * inputs.scale[:, None], matrix[-1] + inputs.centre @ matrix[:-1]])
        return np.linalg.solve(self.in_user_units(np.eye(len(matrix)), inputs), matrix).astype(float)
