"""The shape of a network, and where each of its weights is in the flat vector of parameters."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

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
        layer = bisect_right(self.offsets, position) - 1
        return layer, *divmod(position - self.offsets[layer], self.sizes[layer + 1])


class BackwardOrder(Sequence[int]):
    """The positions of all parameters as books list their updates: the last layer first, and neuron by neuron.

    Each is worked out when it is asked for, as there may be millions.
    """

    def __init__(self, architecture: Architecture) -> None:
        self._architecture = architecture

    def __len__(self) -> int:
        return self._architecture.offsets[-1]

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        place, offsets = range(len(self))[place], self._architecture.offsets
        layer = bisect_right(offsets, len(self) - 1 - place) - 1
        target, source = divmod(place - (len(self) - offsets[layer + 1]), self._architecture.sizes[layer] + 1)
        return self._architecture.position(layer, source, target)

    def __contains__(self, position: object) -> bool:
        return position in range(len(self))

    def index(self, position: Any, *_: int) -> int:
        layer, source, target = self._architecture.link(position)
        return (
            len(self) - self._architecture.offsets[layer + 1] + target * (self._architecture.sizes[layer] + 1) + source
        )
