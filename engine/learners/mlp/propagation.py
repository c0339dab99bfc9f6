"""The two passes through a network. With a row an example:

forward    s = a·W + b,  next a = f(s)
backward   δ = (next δ · next Wᵀ) ∘ f′(s),  ∂L/∂W = aᵀ·δ / rows,  ∂L/∂b = mean δ

A bias is the weight of one more input that is always 1, so b is W's last row and needs no arithmetic of its own.
"""

from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import numpy as np

from ...arrays import Floats
from ...lazy import lazy
from .activations import ACTIVATIONS, Activation

Layer = tuple[Floats, Floats]  # W shaped (inputs, outputs), and b


@dataclass(frozen=True)
class Architecture:
    sizes: tuple[int, ...]  # inputs, each hidden layer, outputs
    activations: tuple[str, ...]  # one a hidden layer

    @lazy
    def offsets(self) -> tuple[int, ...]:
        """Where each layer begins in the flat vector of parameters, and where the last ends."""
        return (0, *accumulate((inputs + 1) * outputs for inputs, outputs in pairwise(self.sizes)))

    @property
    def functions(self) -> tuple[Activation, ...]:
        return tuple(ACTIVATIONS[name] for name in self.activations)

    def matrices(self, parameters: Floats) -> list[Floats]:
        """Views into the flat vector: each layer's W, with b as its last row."""
        spans = zip(pairwise(self.offsets), self.sizes[1:], strict=True)
        return [parameters[start:end].reshape(-1, outputs) for (start, end), outputs in spans]

    def layers(self, parameters: Floats) -> list[Layer]:
        return [(matrix[:-1], matrix[-1]) for matrix in self.matrices(parameters)]

    def position(self, layer: int, source: int, target: int) -> int:
        """A link's place in the flat vector. The bias is the source after the last."""
        return self.offsets[layer] + source * self.sizes[layer + 1] + target

    def link(self, position: int) -> tuple[int, int, int]:
        """The inverse of `position`."""
        layer = int(np.searchsorted(self.offsets, position, side="right")) - 1
        return layer, *divmod(position - self.offsets[layer], self.sizes[layer + 1])


class Forward:
    """The forward pass for a set number of rows. Each pass overwrites the last, and reads `parameters` afresh.

    On a small batch, making an array or a view costs as much as the arithmetic, so all are made once. Inside, they
    are transposed: a row a neuron, layer after layer, with the row of ones after each layer.
    """

    def __init__(self, architecture: Architecture, parameters: Floats, rows: int) -> None:
        ends = list(accumulate(size + 1 for size in architecture.sizes))
        self._spans = spans = [slice(start, end - 1) for start, end in pairwise([0, *ends])]
        self._s, self._a = s, a = both = np.empty((2, ends[-1], rows))
        both[:, [span.stop for span in spans]] = 1.0
        self._matrices = architecture.matrices(parameters)
        self._entering: list[Floats] = [a[span.start : span.stop + 1] for span in spans[:-1]]
        # What enters each layer of links and the sums that leave it, shaped (rows, neurons).
        self.values: list[Floats] = [a[span].T for span in spans[:-1]]
        self.sums: list[Floats] = [s[span].T for span in spans[1:]]
        self._hidden = [
            (self._matrices[i].T, self._entering[i], s[spans[i + 1]], function.apply, a[spans[i + 1]])
            for i, function in enumerate(architecture.functions)
        ]
        self._output = self._matrices[-1].T, self._entering[-1], s[spans[-1]]

    def forward(self, inputs: Floats) -> Floats:
        """The output layer's sums."""
        self.values[0][...] = inputs
        for weights, entering, sums, activate, values in self._hidden:
            activate(weights.dot(entering, sums), values)
        weights, entering, sums = self._output
        weights.dot(entering, sums)
        return self.sums[-1]


class Passes(Forward):
    """Both passes."""

    def __init__(self, architecture: Architecture, parameters: Floats, rows: int) -> None:
        super().__init__(architecture, parameters, rows)
        spans, deltas, slopes = self._spans, np.empty_like(self._s), np.empty_like(self._s)
        self.deltas: list[Floats] = [deltas[span].T for span in spans[1:]]  # ∂loss/∂s
        # Neighbouring layers with one activation get their slopes together.
        self._slopes, depth = [], 1
        for function, alike in groupby(architecture.functions):
            first, depth = depth, depth + len(list(alike))
            span = slice(spans[first].start, spans[depth - 1].stop)
            self._slopes.append((function.slope_into, self._s[span], self._a[span], slopes[span]))
        self._back = [
            (self._matrices[i][:-1], deltas[spans[i + 1]], deltas[spans[i]], slopes[spans[i]])
            for i in range(len(architecture.functions), 0, -1)
        ]
        self._total, self._share = np.empty(len(parameters)), np.array(1 / rows)
        self._links = list(zip(self._entering, self.deltas, architecture.matrices(self._total), strict=True))

    def backward(self, predictions: Floats, targets: Floats) -> None:
        np.subtract(predictions, targets, self.deltas[-1])
        for slope, sums, values, slopes in self._slopes:
            slope(sums, values, slopes)
        for next_weights, next_delta, delta, slopes in self._back:
            next_weights.dot(next_delta, delta)
            delta *= slopes

    def gradient(self) -> Floats:
        """Of the mean loss, as a new flat vector."""
        for entering, delta, total in self._links:
            entering.dot(delta, total)
        return self._total * self._share
