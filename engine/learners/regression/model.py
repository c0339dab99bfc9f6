"""A fitted polynomial or plane."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...arrays import Floats
from ...data.scaling import Scaling
from ...explain.notation import DIGITS, YEAR, figure, power, rounded, subscript, weight_symbol
from ...lazy import lazy
from ..linear.uncertainty.inference import Summarised
from ..linear.uncertainty.summary import LeastSquaresSummary
from .basis import Basis, powers

_ROUNDING = 1e-14  # of the targets' spread


def weight_letter(basis: Basis) -> str:
    """What the weights on a basis's columns are called. At degree 0 there is nothing to scale."""
    return weight_symbol("w", basis.degree > 0 and not (basis.inputs.is_identity and basis.columns.is_identity))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class RegressionModel(Summarised[LeastSquaresSummary]):
    """A fitted polynomial or plane. `coefficients` and `equation()` give it in the user's units."""

    basis: Basis
    weights: Floats  # on the basis's columns, where descent happens
    unique: bool  # False if other coefficients fit equally well
    extent: Floats  # the largest size of each input in training, in the user's units
    spread: float  # of the targets
    refined: Floats | None = None  # the exact fit in the user's units

    @lazy
    def coefficients(self) -> Floats:
        """In the user's units, w0 first."""
        if self.refined is None:
            return self.basis.to_user_units(self.weights)
        # A term that only rounding keeps from 0 would make y = 2·x read as 2e−31 + 2·x.
        with np.errstate(all="ignore"):
            sizes = np.abs(self.refined) * np.append(1.0, self._reach)
        return np.where(sizes < _ROUNDING * self.spread, 0.0, self.refined)

    @property
    def _reach(self) -> Floats:
        """The largest size in training of what each coefficient after w₀ multiplies."""
        return powers(self.extent[None], self.basis.degree)[0]

    @property
    def rows_at_once(self) -> int:
        return 200_000 // (len(self.weights) + 8)

    @property
    def output_size(self) -> float:
        return self.spread

    def unscaled(self) -> Self:
        schema = self.schema.unscaled()
        basis = Basis(self.basis.degree, schema.preparation.scaling, Scaling.identity(len(self.weights) - 1))
        return replace(self, schema=schema, basis=basis, weights=self.coefficients, refined=None)

    def compute(self, prepared: Floats) -> Floats:
        if self.basis.degree == 1:
            return prepared @ self.weights[1:, None] + self.weights[0]
        return self.basis.design(prepared) @ self.weights[:, None]

    def _terms(self, names: list[str]) -> list[str]:
        degree = self.basis.degree
        return names if degree == 1 else [power(names[0], k) for k in range(1, degree + 1)]

    @property
    def column_names(self) -> list[str]:
        """What the arithmetic calls the columns after the ones."""
        if self.basis.columns.is_identity:
            return self._terms(list(self.schema.preparation.quoted_symbols))
        return [f"p{subscript(k)}" for k in range(1, len(self.weights))]

    def equation(self) -> str:
        """In the user's units, with enough digits to draw the same curve."""
        digits = self._digits()
        terms = self._terms([feature.term for feature in self.schema.preparation.features])
        text = f"ŷ = {figure(self.coefficients[0], digits)}"
        for coefficient, term in zip(self.coefficients[1:], terms, strict=True):
            text += f" {'−' if coefficient < 0 else '+'} {figure(abs(coefficient), digits)}·{term}"
        return text

    def named_coefficients(self) -> list[tuple[str, float]]:
        """The intercept, then each term's. A slope per second would be unreadable, so a date's is per year."""
        features, (intercept, *slopes) = self.schema.preparation.features, self.coefficients.tolist()
        terms = list(zip(self._terms([each.name for each in features]), slopes, strict=True))
        for i, feature in enumerate(features if self.basis.degree == 1 else ()):
            if feature.is_date:
                terms[i] = f"{feature.name}, per year", slopes[i] * YEAR
        return [("intercept", intercept), *terms]

    def reads_like(self, other: "RegressionModel") -> bool:
        """Whether the two show the same digits, in the equation and in the weights that descent moves."""
        pairs = zip(self.weights, other.weights, strict=True)
        return self.equation() == other.equation() and all(rounded(a) == rounded(b) for a, b in pairs)

    def _digits(self) -> int:
        """Terms that cancel, as they do far from x = 0, need more digits."""
        reach = self._reach
        with np.errstate(all="ignore"):
            for digits in range(DIGITS, 17):
                lost = np.abs([rounded(c, digits) - c if np.isfinite(c) else 0.0 for c in self.coefficients])
                if lost[0] + lost[1:] @ reach <= 5e-3 * self.spread:
                    return digits
        return 17

    def describe(self) -> str:
        return self.equation() + ("" if self.unique else "  (these coefficients are not unique)")
