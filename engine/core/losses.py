"""Losses of a model's outputs, shaped (rows, outputs), against the targets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Floats


@dataclass(frozen=True)
class Loss:
    name: str
    function: Callable[[Floats, Array], float]

    def __call__(self, outputs: Floats, target: Array) -> float:
        return float(self.function(outputs, target))


def _half_squared_error(outputs: Floats, target: Array) -> float:
    errors = (outputs - target.reshape(outputs.shape)).ravel()
    return float(errors @ errors) / (2 * len(outputs))


def _cross_entropy(outputs: Floats, target: Array) -> float:
    given = outputs[np.arange(len(outputs)), target]
    return -float(np.log(np.maximum(given, 1e-300)).sum()) / len(outputs) + 0.0


def _misclassified(outputs: Floats, target: Array) -> float:
    return int(np.count_nonzero(outputs.argmax(axis=1) != target)) / len(outputs)


half_squared_error = Loss("half MSE", _half_squared_error)
cross_entropy = Loss("cross-entropy", _cross_entropy)
misclassified = Loss("share wrong", _misclassified)
