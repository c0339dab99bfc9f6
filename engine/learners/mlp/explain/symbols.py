"""What the working calls a network's neurons, net inputs, errors and weights. Depth 0 is the layer of inputs."""

from ....explain.expression import Mark
from ....explain.notation import subscript
from ....lazy import lazy
from ..extras import extended_names
from ..model import NetworkModel


def neuron_mark(depth: int, neuron: int) -> Mark:
    return Mark("neuron", (depth, neuron))


class Symbols:
    """The symbols of one network: h₁ with s₁ and δ₁ for a hidden neuron, and o with sₒ and δₒ for an output."""

    def __init__(self, model: NetworkModel) -> None:
        self._model, self._sizes = model, model.architecture.sizes
        self.last = len(self._sizes) - 1

    @lazy
    def given_inputs(self) -> list[str]:
        """The inputs that come from the data, without any extra ones."""
        return list(self._model.schema.preparation.quoted_symbols)

    @lazy
    def inputs(self) -> list[str]:
        return extended_names(self.given_inputs, self._model.extras)

    def output(self, letter: str, neuron: int) -> str:
        """Such as o or t, with an index if there are several outputs."""
        return letter + subscript(neuron + 1) if self._sizes[-1] > 1 else letter

    def value(self, depth: int, neuron: int) -> str:
        if depth == 0:
            return self.inputs[neuron]
        return self.output("o", neuron) if depth == self.last else self._model.neuron_name(depth, neuron)

    def of_neuron(self, letter: str, depth: int, neuron: int) -> str:
        """A neuron's s or δ."""
        if depth == self.last:
            return self.output(f"{letter}ₒ", neuron)
        return letter + self.value(depth, neuron).removeprefix("h")

    def weight(self, position: int) -> str:
        layer, source, target = self._model.architecture.link(position)
        if source == self._sizes[layer]:
            return f"bias of {self.value(layer + 1, target)}"
        return f"{self.value(layer, source)} → {self.value(layer + 1, target)}"

    def layer(self, depth: int) -> str:
        """In words."""
        if depth == self.last:
            return "the output" if self._sizes[-1] == 1 else "the outputs"
        return "the hidden layer" if self.last == 2 else f"hidden layer {depth}"
