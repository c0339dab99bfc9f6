"""Adam (Kingma and Ba, 2015). For a weight w with gradient g, at step t = 1, 2, …:

m ← β₁·m + (1 − β₁)·g        m̂ = m / (1 − β₁ᵗ)
v ← β₂·v + (1 − β₂)·g²       v̂ = v / (1 − β₂ᵗ)
w ← w − η · m̂ / (√v̂ + ε)
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats

BETA_1 = 0.9
BETA_2 = 0.999
EPSILON = 1e-8


def adam_update(w: Any, g: Any, m: Any, v: Any, corrections: tuple[float, float], rate: float) -> tuple[Any, Any, Any]:
    """The new w, m and v, of one weight or of an array of them."""
    m = BETA_1 * m + (1 - BETA_1) * g
    v = BETA_2 * v + (1 - BETA_2) * (g * g)
    m_hat = m * corrections[0]
    v_hat = v * corrections[1]
    return w - rate * m_hat / (np.sqrt(v_hat) + EPSILON), m, v


def adam_reach(v: Any, corrections: tuple[float, float], rate: float) -> Any:
    """How far a steady gradient of 1 moves a weight in a step: η / (√v̂ + ε)."""
    return rate / (np.sqrt(v * corrections[1]) + EPSILON)


def bias_corrections(t: int) -> tuple[float, float]:
    """The factors that turn m into m̂ and v into v̂."""
    return 1 / (1 - BETA_1 ** float(t)), 1 / (1 - BETA_2 ** float(t))


@dataclass(frozen=True)
class Adam:
    """Adam at a learning rate. Its memory is the pair (m, v)."""

    rate: float

    def init(self, size: int) -> tuple[Floats, ...]:
        return np.zeros(size), np.zeros(size)

    def update(self, w: Floats, g: Floats, memory: tuple[Floats, ...], t: int) -> tuple[Floats, tuple[Floats, ...]]:
        w, m, v = adam_update(w, g, memory[0], memory[1], bias_corrections(t), self.rate)
        return w, (m, v)

    def reach(self, memory: tuple[Floats, ...], t: int) -> Floats | float:
        """`adam_reach` in step t, given the memory after that step."""
        reach: Floats = adam_reach(memory[1], bias_corrections(t), self.rate)
        return reach
