"""What a neuron does to its sum s, each beside its slope. A slope may use the value a = f(s).

Each writes its result into `out`, and returns it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...core.heads import sigmoid
from ...explain.expression import Call, Expression, Number, exp, largest, sin, tanh

LEAK = 0.01
# On a small batch, NumPy takes twice as long with a Python number as with these.
_ZERO, _ONE = np.array(0.0), np.array(1.0)
_GELU_GAIN, _GELU_CUBIC = math.sqrt(2 / math.pi), 0.044715


@dataclass(frozen=True)
class Activation:
    label: str
    apply: Callable[[Floats, Floats], Floats]
    slope_into: Callable[[Floats, Floats, Floats], Floats]
    written: Callable[[Expression], Expression]
    # A neuron whose slope is this small on nearly every row has stopped learning.
    stuck: str | None = None
    flat: float = 0.0

    def slope(self, sums: Floats, values: Floats) -> Floats:
        return self.slope_into(sums, values, np.empty_like(sums))


def _gelu_gate(s: Floats) -> Floats:
    return np.tanh(_GELU_GAIN * s * (1 + _GELU_CUBIC * s * s))


def _gelu(s: Floats, out: Floats | None = None) -> Floats:
    """The usual tanh form of s·Φ(s)."""
    return np.multiply(0.5 * s, 1 + _gelu_gate(s), out)


def _gelu_slope(s: Floats, _a: Floats, out: Floats) -> Floats:
    gate = _gelu_gate(s)
    return np.multiply(0.5, 1 + gate + s * (1 - gate * gate) * _GELU_GAIN * (1 + 3 * _GELU_CUBIC * s * s), out)


ACTIVATIONS = {
    "tanh": Activation(
        "tanh", np.tanh, lambda s, a, out: np.subtract(_ONE, np.square(a, out), out), tanh, "saturated", 0.02
    ),
    "relu": Activation(
        "ReLU",
        lambda s, out: np.maximum(s, _ZERO, out=out),
        lambda s, a, out: np.sign(a, out),
        lambda s: largest(0, s),
        "dead",
    ),
    "logistic": Activation(
        "logistic",
        sigmoid,
        lambda s, a, out: np.multiply(a, _ONE - a, out),
        lambda s: 1 / (1 + exp(Number(0) - s)),
        "saturated",
        0.005,
    ),
    "identity": Activation("identity", np.positive, lambda s, a, out: np.positive(_ONE, out), lambda s: s),
    "leaky_relu": Activation(
        "leaky ReLU",
        lambda s, out: np.maximum(s, LEAK * s, out=out),
        lambda s, a, out: np.maximum(s > 0, LEAK, out=out),
        lambda s: largest(s, LEAK * s),
    ),
    "gelu": Activation("GELU", _gelu, _gelu_slope, lambda s: Call("gelu", _gelu, (s,)), "dead", 1e-4),  # type: ignore[arg-type]
    "sine": Activation("sine", np.sin, lambda s, a, out: np.cos(s, out), sin),
}
