"""A trained perceptron."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ...arrays import Array, Floats
from ...core.class_weights import weighted_loss
from ...core.losses import Loss, misclassified
from ...core.model import Model, Schema
from ...data.grid import Grid
from ...explain.notation import subscript, weight_symbol
from .decimals import rounding_error


def weight_symbol_of(schema: Schema, row: int) -> str:
    """Such as w₁, for a row of the weights. The row after the inputs' is b."""
    scaled = not schema.preparation.scaling.is_identity
    if row == len(schema.preparation.features):
        return weight_symbol("b", scaled)
    return weight_symbol("w", scaled) + subscript(row + 1)


def _half_squared_error(outputs: Floats, target: Array) -> float:
    """Against targets of ±1, summed over the units. Two classes share one unit, whose score is the later's."""
    errors = np.where(target[:, None] == np.arange(outputs.shape[1]), 1.0, -1.0) - outputs
    if outputs.shape[1] == 2:
        errors = errors[:, 1]
    return float(np.vdot(errors, errors)) / (2 * len(outputs))


def _is_minus_one(label: object) -> bool:
    return bool(re.fullmatch(r"\s*[-−–]1([.,]0*)?\s*", str(label)))


_DELTA_LOSS = Loss("half MSE", _half_squared_error)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class PerceptronModel(Model):
    """One threshold unit for two classes, or one for each of more classes."""

    matrix: Floats  # (inputs + 1, units); the last row is the bias
    threshold: float
    rule: str = "step"  # that it was trained by

    decisive_gap: ClassVar[float] = 0.0  # a perceptron is never unsure

    @property
    def loss(self) -> Loss:
        return weighted_loss(_DELTA_LOSS, self.schema.class_weights) if self.rule == "delta" else misclassified

    @property
    def low_output(self) -> int:
        """What a unit that does not fire is said to give. A class called −1 is never written as 0."""
        assert self.classes is not None
        return -1 if self.rule != "step" or any(map(_is_minus_one, self.classes.tolist())) else 0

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
        # Every up + across, as the product of (up, 1) and (1, across), which is quicker than broadcasting.
        left, right = np.ones((*up.shape, 2)), np.ones((len(across), 2, len(grid.xs)))
        left[..., 0], right[:, 1] = up, across
        scores = (left @ right).transpose(1, 2, 0)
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
