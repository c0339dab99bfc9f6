"""A trained network."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from ...arrays import Array, Floats
from ...core.class_weights import weighted_loss
from ...core.heads import probabilities
from ...core.losses import Loss, cross_entropy, half_squared_error
from ...core.model import ProbabilityModel
from ...data.grid import Grid
from ...data.scaling import Scaling
from ...explain.notation import subscript, superscript
from ...lazy import lazy
from ...pausing import chunks
from .architecture import Architecture, Layer
from .extras import extend, extended_names
from .output import Output


def layer_by_layer(architecture: Architecture, parameters: Floats, inputs: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The values that enter each layer of links and the sums that leave it, shaped (rows, neurons).

    Rows do not depend on each other here, so NumPy is quick enough, and a picture never waits for the compiler.
    """
    # Stored neuron by neuron, because NumPy is slow along a short last axis. The last row is the biases' 1.
    a = np.empty((inputs.shape[1] + 1, len(inputs)))
    a[:-1] = inputs.T
    for matrix, function in zip_longest(architecture.matrices(parameters), architecture.functions):
        a[-1] = 1.0
        s = matrix.T.dot(a)
        yield a[:-1].T, s.T
        if function:
            a = np.empty((len(s) + 1, len(inputs)))
            function.apply_into(s, a[:-1])


def output_sums(architecture: Architecture, parameters: Floats, inputs: Floats) -> Floats:
    """The output layer's sums. Earlier layers are not kept, so their memory is used again."""
    return deque(layer_by_layer(architecture, parameters, inputs), maxlen=1)[0][1]


def _squared_error_of_classes(shares: Floats, target: Array) -> float:
    """Two classes have one output, which is the probability of the later."""
    if shares.shape[1] == 2:
        return half_squared_error(shares[:, 1], target)
    return half_squared_error(shares, np.eye(shares.shape[1])[target])


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NetworkModel(ProbabilityModel):
    """A trained multilayer perceptron. Its weights act on the prepared inputs."""

    architecture: Architecture
    parameters: Floats
    extras: tuple[str, ...]
    target_scaling: Scaling
    loss_setting: str = "auto"
    output_activation: str = "identity"
    named_targets: tuple[str, ...] = ()  # if there are several, and they have names

    @lazy
    def layers(self) -> list[Layer]:
        """The pair (weights, biases) of each layer."""
        return self.architecture.layers(self.parameters)

    @property
    def weights(self) -> list[Floats]:
        """The weights that feed each layer, shaped (inputs, outputs)."""
        return [weights for weights, _ in self.layers]

    @property
    def biases(self) -> list[Floats]:
        """The biases of each layer after the inputs."""
        return [bias for _, bias in self.layers]

    @property
    def rows_at_once(self) -> int:
        # Small enough for a layer's values to stay in the processor's cache.
        return max(min(20_000_000 // len(self.parameters), 32_768 // max(self.architecture.sizes)), 64)

    @lazy
    def output(self) -> Output:
        return Output.of(0 if self.classes is None else len(self.classes), self.loss_setting, self.output_activation)

    @property
    def loss(self) -> Loss:
        if self.classes is None:
            return half_squared_error
        loss = Loss(half_squared_error.name, _squared_error_of_classes) if self.output.squared_error else cross_entropy
        return weighted_loss(loss, self.schema.class_weights)

    @property
    def _has_a_sigmoid_a_class(self) -> bool:
        return self.output.squared_error and self.classes is not None and len(self.classes) > 2

    def loss_outputs(self, prepared: Floats, outputs: Floats) -> Floats:
        """The squared error is that of the sigmoids themselves, before they are made to add up to 1."""
        if not self._has_a_sigmoid_a_class:
            return outputs
        parts = (extend(prepared[rows], self.extras) for rows in chunks(len(prepared), self.rows_at_once))
        return self.output.values(np.concatenate([output_sums(self.architecture, self.parameters, x) for x in parts]))

    @property
    def target_names(self) -> list[str]:
        """A regression's name for each output."""
        name, count = self.schema.target_name, self.architecture.sizes[-1]
        return list(self.named_targets) or ([name] if count == 1 else [name + subscript(j + 1) for j in range(count)])

    @property
    def target_scaling_words(self) -> tuple[str, str]:
        """What the centre and the scale of `target_scaling` are."""
        return ("mean", "sd") if self.output.activation == "identity" else ("offset", "scale")

    def forward(self, prepared: Floats) -> tuple[list[Floats], list[Floats]]:
        """What enters each layer of links, and the sums that leave it."""
        layers = list(layer_by_layer(self.architecture, self.parameters, extend(prepared, self.extras)))
        return [values for values, _ in layers], [sums for _, sums in layers]

    def compute(self, prepared: Floats) -> Floats:
        return self.finish(output_sums(self.architecture, self.parameters, extend(prepared, self.extras)))

    def grid_outputs(self, grid: Grid) -> Floats:
        """The first layer's sums over a plane are a part for each x plus a part for each y."""
        if self.extras:
            return super().grid_outputs(grid)
        weights, biases = self.layers[0]
        across = np.outer(grid.across @ weights, grid.xs) + (grid.origin @ weights + biases)[:, None]
        up = np.outer(grid.up @ weights, grid.ys)
        surface = np.empty((self.architecture.sizes[-1] if self.classes is None else len(self.classes), *grid.shape))
        later = list(zip(self.architecture.matrices(self.parameters)[1:], self.architecture.functions, strict=True))
        lines = min(max(self.rows_at_once // max(len(grid.xs), 1), 1), len(grid.ys))
        # Each layer overwrites the last, because fresh memory would cost as much as the arithmetic.
        room = np.empty((2, (max(self.architecture.sizes[1:]) + 1) * lines * len(grid.xs)))
        for band in chunks(len(grid.ys), lines):
            shape = surface[0, band].shape
            rows = shape[0] * shape[1]
            s = room[0, : len(biases) * rows].reshape(len(biases), rows)
            np.add(across[:, None], up[:, band, None], out=s.reshape(len(biases), *shape))
            for matrix, function in later:
                a = room[1, : len(matrix) * rows].reshape(len(matrix), rows)
                function.apply_into(s, a[:-1])
                a[-1] = 1.0
                s = matrix.T.dot(a, room[0, : matrix.shape[1] * rows].reshape(matrix.shape[1], rows))
            surface[:, band] = self.finish(s.T).T.reshape(len(surface), *shape)
        return surface.transpose(1, 2, 0)

    def finish(self, sums: Floats) -> Floats:
        """The probabilities, or the values in the target's units, that the output layer's sums stand for."""
        if self.classes is None:
            return self.target_scaling.undo(self.output.values(sums))
        if self._has_a_sigmoid_a_class:  # each as a share of their sum
            values = self.output.values(sums)
            return values / values.sum(axis=1, keepdims=True)
        return probabilities(sums)

    @lazy
    def input_names(self) -> list[str]:
        """The names of the prepared inputs, and then of the extra ones."""
        return extended_names(self.schema.preparation.symbols, self.extras)

    def neuron_name(self, depth: int, neuron: int) -> str:
        """The name of a neuron on screen. Depth 0 is the layer of inputs."""
        sizes = self.architecture.sizes
        if depth == 0:
            return self.input_names[neuron]
        if depth < len(sizes) - 1:
            return f"h{subscript(neuron + 1)}" + (f"⁽{superscript(depth)}⁾" if len(sizes) > 3 else "")
        if sizes[-1] == 1:
            return "output"
        if self.classes is None:
            return f"output {self.named_targets[neuron] if self.named_targets else neuron + 1}"
        return f"output {self.class_name(neuron)}"

    def input_weights(self) -> tuple[Floats, list[str]]:
        if self.classes is not None and not self.architecture.activations:
            return self.weights[0], self.unit_classes()
        return self.weights[0], [self.neuron_name(1, unit) for unit in range(self.architecture.sizes[1])]

    def neuron_names(self) -> list[list[str]]:
        """The names of each layer's neurons, from the inputs on."""
        return [[self.neuron_name(depth, i) for i in range(size)] for depth, size in enumerate(self.architecture.sizes)]

    def link_name(self, position: int) -> str:
        """The name of the weight or bias at this position among the parameters."""
        layer, source, target = self.architecture.link(position)
        if source == self.architecture.sizes[layer]:
            return f"bias of {self.neuron_name(layer + 1, target)}"
        return f"{self.neuron_name(layer, source)} → {self.neuron_name(layer + 1, target)}"

    def describe(self) -> str:
        return f"MLP {'-'.join(map(str, self.architecture.sizes))} with {len(self.parameters):,} parameters"
