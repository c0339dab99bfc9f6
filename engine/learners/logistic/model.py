"""A logistic model, and how it goes from inputs to a score to a probability."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import reduce
from operator import mul
from typing import Self

import numpy as np

from ...arrays import Floats
from ...core.heads import probabilities, probability_surface
from ...core.losses import Loss, cross_entropy
from ...core.model import ProbabilityModel
from ...core.probabilities import explain_probabilities
from ...data.grid import Grid
from ...data.scaling import Scaling
from ...explain.explanation import Explanation, Formula, compared
from ...explain.expression import Mark, Number
from ...explain.notation import counted, percent, subscript, weight_symbol
from ...explain.sums import products
from ...lazy import lazy
from ...picking import leading
from .terms import Terms

UNBOUNDED = "with no penalty the weights would grow for ever"
_MOST_LINES = 12  # of terms, and of scores


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LogisticModel(ProbabilityModel):
    terms: Terms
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
        return float(self._in_user_units[-1]) if self.matrix.shape[1] == 1 else self._in_user_units[-1]

    @property
    def term_names(self) -> list[str]:
        names = [feature.term for feature in self.schema.preparation.features]
        return [self.terms.name(term, names) for term in range(len(self.terms))]

    @property
    def loss(self) -> Loss:
        return cross_entropy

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
        return probability_surface(grid, len(across), lambda band: up[band] @ across)

    def weight_name(self, position: int) -> str:
        term, unit = divmod(position, self.matrix.shape[1])
        name = self.symbol("b") if term == len(self.terms) else f"{self.symbol('w')}{subscript(term + 1)}"
        return name if self.matrix.shape[1] == 1 else f"{name} for {self.class_name(unit)}"

    def term_symbol(self, term: int) -> str:
        """What the arithmetic calls a column of the design. A product that was standardised is φ."""
        if term >= self.terms.width and not self.terms.scaling.is_identity:
            return f"φ{subscript(term + 1)}"
        return self.terms.name(term, self.schema.preparation.symbols)

    def score_formula(self, columns: Floats, unit: int, row: Mark | None = None) -> Formula:
        """One unit's score, for one row of the design."""
        units, weights = self.matrix.shape[1], self.matrix[:, unit]
        work = products(weights[:-1], columns[:-1], lambda i: Mark("weight", i * units + unit), lambda _: row)
        work += Number(weights[-1], Mark("weight", len(self.terms) * units + unit))
        name = "s" if units == 1 else f"s for {self.class_name(unit)}"
        return Formula(name, float(columns @ weights), f"Σ {self.symbol('w')} · term + {self.symbol('b')}", work, row)

    def _term_formula(self, term: int, prepared: Floats, value: float) -> Formula:
        terms = self.terms
        work = reduce(mul, (Number(prepared[i]) ** exponent for i, exponent in Counter(terms.factors[term]).items()))
        if terms.scaling.is_identity:
            return Formula(self.term_symbol(term), value, work=work)
        rule = f"({terms.name(term, self.schema.preparation.symbols)} − mean) / sd"
        work = (work - terms.scaling.centre[term]) / terms.scaling.scale[term]
        return Formula(self.term_symbol(term), value, rule, work)

    def reason(self, prepared: Floats) -> Explanation:
        assert self.classes is not None
        columns = self.terms.design(prepared[None])[0]
        scores, shares = columns @ self.matrix, self.compute(prepared[None])[0]
        raised = range(self.terms.width, len(self.terms))
        lines = [self._term_formula(term, prepared, columns[term]) for term in raised[:_MOST_LINES]]
        units = np.sort(leading(scores, _MOST_LINES))
        lines += compared([self.score_formula(columns, int(unit)) for unit in units])
        lines += explain_probabilities(scores, [str(label) for label in self.classes])
        answer = f"class {self.class_name(shares.argmax())}, with probability {percent(shares.max())}"
        if len(scores) > 1:
            sentence = f"Each class has a score s. Softmax turns them into probabilities, and gives {answer}."
        else:
            side = "above 0" if scores[0] > 0 else "below 0" if scores[0] < 0 else "exactly 0"
            sentence = f"The score s is {side}, so the sigmoid gives {answer}."
        if len(raised) > _MOST_LINES:
            sentence += f" The first {_MOST_LINES} of {len(raised):,} products are shown."
        return Explanation(sentence, tuple(lines))

    def describe(self) -> str:
        if self.matrix.size > 12:
            text = f"Logistic regression on {counted(len(self.terms), 'term')}, with {self.matrix.size:,} parameters"
        else:
            text = f"Logistic regression with weights {self.weights.tolist()}, bias {np.asarray(self.bias).tolist()}"
        return f"{text} (the classes are separated, so {UNBOUNDED})" if self.unbounded else text
