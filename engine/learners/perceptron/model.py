"""A trained perceptron."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ...arrays import Floats
from ...core.model import Model
from ...data.grid import Grid
from .decimals import rounding_error


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class PerceptronModel(Model):
    """One threshold unit for two classes, or one for each of more classes."""

    matrix: Floats  # (inputs + 1, units); the last row is the bias
    threshold: float

    decisive_gap: ClassVar[float] = 0.0  # a perceptron is never unsure

    @property
    def weights(self) -> Floats:
        """One an input; with more than two classes, shaped (inputs, classes)."""
        return self.matrix[:-1, 0] if self.matrix.shape[1] == 1 else self.matrix[:-1]

    @property
    def bias(self) -> float | Floats:
        """One number; with more than two classes, one a class."""
        return float(self.matrix[-1, 0]) if self.matrix.shape[1] == 1 else self.matrix[-1]

    def unscaled(self) -> Self:
        scaling = self.schema.preparation.scaling
        weights = self.matrix[:-1] / scaling.scale[:, None]
        matrix = np.vstack([weights, self.matrix[-1] - scaling.centre @ weights])
        return replace(self, schema=self.schema.unscaled(), matrix=matrix)

    def margins(self, prepared: Floats) -> Floats:
        """Sum − threshold, shaped (rows, units). Within rounding error of 0 it is 0, as it is by hand."""
        weights, bias = self.matrix[:-1], self.matrix[-1]
        margins = prepared.dot(weights) + bias - self.threshold
        sizes = np.abs(prepared).dot(np.abs(weights)) + np.abs(bias)
        margins[np.abs(margins) <= rounding_error(sizes, len(self.matrix))] = 0.0
        return margins

    def input_weights(self) -> tuple[Floats, list[str]]:
        return self.matrix, self.unit_classes()

    def compute(self, prepared: Floats) -> Floats:
        margins = self.margins(prepared)
        if margins.shape[1] > 1:
            return margins
        # One unit scores both classes. Reaching the threshold exactly counts as firing.
        return np.array([-margins[:, 0], margins[:, 0] + np.finfo(float).tiny]).T

    def grid_outputs(self, grid: Grid) -> Floats:
        """A sum is one part that follows the grid's columns plus one that follows its rows."""
        weights, offset = self.matrix[:-1].T, self.matrix[-1] - self.threshold
        if len(weights) == 1:
            weights, offset = np.vstack([-weights, weights]), np.append(-offset, offset)
        across = np.outer(weights @ grid.across, grid.xs)
        up = np.outer(weights @ grid.up, grid.ys) + (weights @ grid.origin + offset)[:, None]
        scores = np.moveaxis(across[:, None, :] + up[:, :, None], 0, -1)
        # A row with a sum that may be exactly at the threshold is worked out point by point.
        doubt = 1e-12 * (np.abs(across).max() + np.abs(up).max() + np.abs(self.matrix[-1]).max() + abs(self.threshold))
        too_close = np.zeros(len(grid.ys), dtype=bool)
        for parts, rest in zip(np.sort(across), up, strict=True):
            too_close |= parts.searchsorted(-rest - doubt) < parts.searchsorted(doubt - rest, "right")
        for row in np.flatnonzero(too_close):
            scores[row] = self.compute(grid.rows(slice(row, row + 1)))
        return scores

    def describe(self) -> str:
        text = f"Perceptron with weights {self.weights.tolist()}, bias {np.asarray(self.bias).tolist()}"
        return text if self.schema.preparation.scaling.is_identity else f"{text}, on standardised inputs"
