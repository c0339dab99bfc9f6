"""The shape of a network, and where each of its weights is in the flat vector of parameters."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ...arrays import Floats
from ...lazy import lazy
from .activations import ACTIVATIONS, Activation

Layer = tuple[Floats, Floats]  # W shaped (inputs, outputs), and b


@dataclass(frozen=True)
class Architecture:
    """The sizes and activations of a network's layers."""

    sizes: tuple[int, ...]  # inputs, each hidden layer, outputs
    activations: tuple[str, ...]  # one for each hidden layer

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
