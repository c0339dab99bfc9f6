"""The output layer: its activation, and the loss that compares its values o with the targets t."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...core.class_weights import ClassWeights
from ...core.heads import Head, head_for, softmax
from ...data.scaling import Scaling
from .activations import ACTIVATIONS, SOFTMAX

_RANGES = {"logistic": (0.0, 1.0), "tanh": (-1.0, 1.0)}
_USED_RANGE = 0.8  # its very ends would take infinite weights


@dataclass(frozen=True)
class Output:
    """An activation, or "softmax", with the squared error ½·Σ(t − o)² or else cross-entropy."""

    activation: str
    squared_error: bool

    @classmethod
    def of(cls, class_count: int, loss: str, output_activation: str) -> "Output":
        """From the settings of those names. A regression has no classes."""
        if not class_count:
            return cls(output_activation, True)
        if loss == "squared_error":
            return cls("logistic", True)
        return cls("logistic" if class_count == 2 else "softmax", False)

    @property
    def number(self) -> int:
        """The activation, as compiled code knows it."""
        return SOFTMAX if self.activation == "softmax" else ACTIVATIONS[self.activation].number

    def values(self, sums: Floats) -> Floats:
        if self.activation == "identity":
            return sums
        return softmax(sums) if self.activation == "softmax" else ACTIVATIONS[self.activation].apply(sums)

    def head(self, class_count: int, class_weights: ClassWeights | None) -> Head:
        if not self.squared_error:
            return head_for(class_count, class_weights)
        return Head(self.values, lambda sums, targets: head_for(0).losses(self.values(sums), targets), class_weights)

    @property
    def range(self) -> tuple[float, float]:
        return _RANGES.get(self.activation, (-np.inf, np.inf))

    def reaches(self, targets: Floats) -> bool:
        return bool(self.range[0] <= targets.min() and targets.max() <= self.range[1])

    def scaling(self, targets: Floats) -> Scaling:
        """Standardising, if the outputs are unbounded. Otherwise targets are brought into range, if they are not."""
        if self.activation not in _RANGES:
            return Scaling.fit(targets)
        if self.reaches(targets):
            return Scaling.identity(targets.shape[1])
        (low, high), least, most = self.range, targets.min(axis=0), targets.max(axis=0)
        scale = np.where(most > least, most - least, 1.0) / (_USED_RANGE * (high - low))
        return Scaling((least + most) / 2 - scale * (low + high) / 2, scale)
