"""A trained perceptron, and how it reaches a prediction."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ...arrays import Floats
from ...core.model import Model
from ...data.grid import Grid
from ...explain.explanation import Explanation, Formula, compared
from ...explain.expression import Mark, Number
from ...explain.notation import digits_against, in_full
from ...explain.sums import products


def margins(inputs: Floats, weights: Floats, threshold: float) -> Floats:
    """Σ input·weight − threshold, shaped (rows, units). Within rounding error of 0 it is 0, as by hand."""
    excess = inputs.dot(weights) - threshold
    rounding_error = np.abs(inputs).dot(np.abs(weights)) * (4e-16 * (len(weights) + 1))
    excess[np.abs(excess) <= rounding_error] = 0.0
    return excess


def _score_classes(scores: Floats, units: int) -> Floats:
    """`scores` has a row a class, and the units' margins in its last rows. One unit speaks for both classes."""
    if units == 1:
        np.negative(scores[1], out=scores[0])
        scores[1] += np.finfo(float).tiny  # reaching the threshold exactly counts as firing
    return scores


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class PerceptronModel(Model):
    matrix: Floats  # (inputs + 1, units); the last row is the bias
    threshold: float

    decisive_gap: ClassVar[float] = 0.0  # a perceptron is never unsure

    @property
    def weights(self) -> Floats:
        """One an input; with more than two classes, shaped (inputs, classes)."""
        return self.matrix[:-1, 0] if self.matrix.shape[1] == 1 else self.matrix[:-1]

    @property
    def bias(self) -> float | Floats:
        return float(self.matrix[-1, 0]) if self.matrix.shape[1] == 1 else self.matrix[-1]

    def unscaled(self) -> Self:
        scaling = self.schema.preparation.scaling
        weights = self.matrix[:-1] / scaling.scale[:, None]
        matrix = np.vstack([weights, self.matrix[-1] - scaling.centre @ weights])
        return replace(self, schema=self.schema.unscaled(), matrix=matrix)

    def margins(self, prepared: Floats) -> Floats:
        return margins(np.column_stack([prepared, np.ones(len(prepared))]), self.matrix, self.threshold)

    def input_weights(self) -> tuple[Floats, list[str]]:
        return self.matrix, self.unit_classes()

    def compute(self, prepared: Floats) -> Floats:
        units = self.matrix.shape[1]
        scores = np.empty((max(units, 2), len(prepared)))
        scores[-units:] = self.margins(prepared).T
        return _score_classes(scores, units).T

    def grid_outputs(self, grid: Grid) -> Floats:
        """A sum is one part that follows the grid's columns plus one that follows its rows."""
        weights, offset = self.matrix[:-1].T, self.matrix[-1] - self.threshold
        across = np.outer(weights @ grid.across, grid.xs)[:, None, :]
        up = (np.outer(weights @ grid.up, grid.ys) + (weights @ grid.origin + offset)[:, None])[:, :, None]
        scores = np.empty((max(len(weights), 2), *grid.shape))
        sums = np.add(across, up, out=scores[-len(weights) :])
        size = np.abs(across).max() + np.abs(up).max() + np.abs(self.matrix[-1]).max() + abs(self.threshold)
        too_close = (sums < 1e-12 * size) & (sums > -1e-12 * size)
        for row in np.flatnonzero(too_close.any(axis=(0, 2))):
            sums[:, row] = self.margins(grid.rows(slice(row, row + 1))).T
        return np.moveaxis(_score_classes(scores, len(weights)), 0, -1)

    def sum_formula(self, prepared: Floats, unit: int, row: Mark | None = None) -> Formula:
        units = self.matrix.shape[1]
        rule = "Σ input · weight"
        work = products(prepared, self.matrix[:-1, unit], lambda _: row, lambda i: Mark("weight", i * units + unit))
        if self.matrix[-1, unit]:
            rule, work = (
                f"{rule} + bias",
                work + Number(self.matrix[-1, unit], Mark("weight", len(prepared) * units + unit)),
            )
        name = "sum" if units == 1 else f"sum for {self.class_name(unit)}"
        value = self.margins(prepared[None])[0, unit] + self.threshold
        return Formula(name, value, rule, work, Mark("unit", unit), digits=digits_against(value, self.threshold))

    def reason(self, prepared: Floats) -> Explanation:
        sums = tuple(compared([self.sum_formula(prepared, unit) for unit in range(self.matrix.shape[1])]))
        winner = int(self.compute(prepared[None]).argmax())
        if len(sums) > 1:
            return Explanation(f"The unit for {self.class_name(winner)} has the largest sum, so it wins.", sums)
        verdict = "reaches" if winner else "is below"
        return Explanation(
            f"The sum {verdict} the threshold {in_full(self.threshold)}, so the output is {winner}: "
            f"class {self.class_name(winner)}.",
            sums,
        )

    def describe(self) -> str:
        text = f"Perceptron with weights {self.weights.tolist()}, bias {np.asarray(self.bias).tolist()}"
        return text if self.schema.preparation.scaling.is_identity else f"{text}, on standardised inputs"
