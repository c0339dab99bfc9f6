"""The activations: what a neuron does to its sum s. Each f is beside its slope f′, which may use the value a = f(s).

They take a number or an array.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats
from ...compiled import allocates_nothing
from .exponential import exp, tanh

LEAK = 0.01
GELU_GAIN = math.sqrt(2 / math.pi)
GELU_CUBIC = 0.044715

# Compiled code knows an activation by its number. Softmax is for the output layer only.
TANH, RELU, LOGISTIC, IDENTITY, LEAKY_RELU, GELU, SINE, SOFTMAX = range(8)


def tanh_slope(s: Any, a: Any) -> Any:
    return 1 - a * a


def relu(s: Any) -> Any:
    return np.maximum(s, 0.0)


def relu_slope(s: Any, a: Any) -> Any:
    return 1.0 * (s > 0)


def logistic(s: Any) -> Any:
    return 1 / (1 + exp(-s))


def logistic_slope(s: Any, a: Any) -> Any:
    return a * (1 - a)


def leaky_relu(s: Any) -> Any:
    return np.maximum(s, LEAK * s)


def leaky_relu_slope(s: Any, a: Any) -> Any:
    return np.maximum(1.0 * (s > 0), LEAK)


def gelu(s: Any) -> Any:
    """The usual tanh form of s·Φ(s)."""
    return 0.5 * s * (1 + tanh(GELU_GAIN * s * (1 + GELU_CUBIC * s * s)))


def gelu_slope(s: Any, a: Any) -> Any:
    gate = tanh(GELU_GAIN * s * (1 + GELU_CUBIC * s * s))
    return 0.5 * (1 + gate + s * (1 - gate * gate) * GELU_GAIN * (1 + 3 * GELU_CUBIC * s * s))


@allocates_nothing
def activate(activation: int, s: Floats, a: Floats, slope: Floats) -> None:
    """Fill the vectors a = f(s) and slope = f′(s). Each f has its own loop, so that the compiler can vectorise it."""
    if activation == TANH:
        for i in range(len(s)):
            a[i] = tanh(s[i])
            slope[i] = tanh_slope(s[i], a[i])
    elif activation == RELU:
        for i in range(len(s)):
            a[i] = relu(s[i])
            slope[i] = relu_slope(s[i], a[i])
    elif activation == LOGISTIC:
        for i in range(len(s)):
            a[i] = logistic(s[i])
            slope[i] = logistic_slope(s[i], a[i])
    elif activation == LEAKY_RELU:
        for i in range(len(s)):
            a[i] = leaky_relu(s[i])
            slope[i] = leaky_relu_slope(s[i], a[i])
    elif activation == GELU:
        for i in range(len(s)):
            a[i] = gelu(s[i])
            slope[i] = gelu_slope(s[i], a[i])
    elif activation == SINE:
        for i in range(len(s)):
            a[i] = np.sin(s[i])
            slope[i] = np.cos(s[i])
    else:
        for i in range(len(s)):
            a[i] = s[i]
            slope[i] = 1.0


@allocates_nothing
def softmax(s: Floats, a: Floats, n: int) -> None:
    """Fill a with eˢ / Σ eˢ for each of n examples. Example k has every nth entry, starting at k."""
    for k in range(n):
        largest = s[k]
        for i in range(k, len(s), n):
            largest = np.maximum(largest, s[i])
        for i in range(k, len(s), n):
            a[i] = s[i] - largest  # so that nothing overflows
    for i in range(len(a)):
        a[i] = exp(a[i])
    for k in range(n):
        total = 0.0
        for i in range(k, len(a), n):
            total += a[i]
        for i in range(k, len(a), n):
            a[i] /= total


@dataclass(frozen=True)
class Activation:
    """An activation that a hidden layer can have."""

    number: int
    label: str
    apply: Callable[[Any], Any]
    # For one that can stop a neuron from learning: its slope, the size that counts as flat, and the word for it.
    slope: Callable[[Any, Any], Any] | None = None
    flat: float = 0.0
    stuck: str | None = None

    def apply_into(self, s: Floats, a: Floats) -> None:
        """Fill a with f(s). The commonest two are spared an array in between."""
        if self.number == TANH:
            np.tanh(s, out=a)
        elif self.number == RELU:
            np.maximum(s, 0.0, out=a)
        else:
            a[...] = self.apply(s)


ACTIVATIONS = {
    "tanh": Activation(TANH, "tanh", tanh, tanh_slope, 0.02, "saturated"),
    "relu": Activation(RELU, "ReLU", relu, relu_slope, 0.0, "dead"),
    "logistic": Activation(LOGISTIC, "logistic", logistic, logistic_slope, 0.005, "saturated"),
    "identity": Activation(IDENTITY, "identity", np.positive),
    "leaky_relu": Activation(LEAKY_RELU, "leaky ReLU", leaky_relu),
    "gelu": Activation(GELU, "GELU", gelu, gelu_slope, 1e-4, "dead"),
    "sine": Activation(SINE, "sine", np.sin),
}
