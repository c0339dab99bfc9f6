"""Gradient descent with classical momentum. For a weight w with gradient g:

v ← μ·v − η·g
w ← w + v
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats


def sgd_update(w: Any, g: Any, v: Any, rate: float, momentum: float) -> tuple[Any, Any]:
    """The new w and v, of one weight or of an array of them."""
    v = momentum * v - rate * g
    return w + v, v


def sgd_reach(rate: float, momentum: float) -> float:
    """How far a steady gradient of 1 moves a weight in a step."""
    return rate / (1 - momentum)


@dataclass(frozen=True)
class SGD:
    """Gradient descent at a learning rate and a momentum. Its memory is (v,), the velocity."""

    rate: float
    momentum: float = 0.0

    def init(self, size: int) -> tuple[Floats, ...]:
        return (np.zeros(size),)

    def update(self, w: Floats, g: Floats, memory: tuple[Floats, ...], t: int) -> tuple[Floats, tuple[Floats, ...]]:
        w, v = sgd_update(w, g, memory[0], self.rate, self.momentum)
        return w, (v,)

    def reach(self, memory: tuple[Floats, ...], t: int) -> Floats | float:
        return sgd_reach(self.rate, self.momentum)
