"""A trained network, and how it reaches a prediction."""

from dataclasses import dataclass

from ...arrays import Floats
from ...core.heads import probabilities
from ...core.losses import Loss, cross_entropy, half_squared_error
from ...core.model import ProbabilityModel
from ...core.probabilities import explain_probabilities
from ...data.scaling import Scaling
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Expression, Mark, Number
from ...explain.notation import figure, percent, subscript, superscript
from ...explain.sums import products
from ...lazy import lazy
from .extras import explain_extras, extend, extended_names
from .propagation import Architecture, Forward, Layer

MOST_NEURONS_EXPLAINED = 12


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NetworkModel(ProbabilityModel):
    architecture: Architecture
    parameters: Floats
    extras: tuple[str, ...]
    target_scaling: Scaling

    @lazy
    def layers(self) -> list[Layer]:
        return self.architecture.layers(self.parameters)

    @property
    def weights(self) -> list[Floats]:
        return [weights for weights, _ in self.layers]

    @property
    def biases(self) -> list[Floats]:
        return [bias for _, bias in self.layers]

    @property
    def rows_at_once(self) -> int:
        # Small enough for a layer's values to stay in the processor's cache.
        return max(min(20_000_000 // len(self.parameters), 32_768 // max(self.architecture.sizes)), 64)

    @property
    def loss(self) -> Loss:
        return half_squared_error if self.classes is None else cross_entropy

    def forward(self, prepared: Floats) -> tuple[list[Floats], list[Floats]]:
        """What enters each layer of links, and the sums that leave it."""
        passed = Forward(self.architecture, self.parameters, len(prepared))
        passed.forward(extend(prepared, self.extras))
        return passed.values, passed.sums

    def compute(self, prepared: Floats) -> Floats:
        return self.finish(self.forward(prepared)[1][-1])

    def finish(self, sums: Floats) -> Floats:
        return self.target_scaling.undo(sums) if self.classes is None else probabilities(sums)

    @lazy
    def input_names(self) -> list[str]:
        return extended_names(self.schema.preparation.symbols, self.extras)

    def neuron_name(self, depth: int, neuron: int) -> str:
        """Depth 0 is the inputs."""
        sizes = self.architecture.sizes
        if depth == 0:
            return self.input_names[neuron]
        if depth < len(sizes) - 1:
            return f"h{subscript(neuron + 1)}⁽{superscript(depth)}⁾"
        if sizes[-1] == 1:
            return "output"
        return f"output {neuron + 1 if self.classes is None else self.class_name(neuron)}"

    def input_weights(self) -> tuple[Floats, list[str]]:
        if self.classes is not None and not self.architecture.activations:
            return self.weights[0], self.unit_classes()
        return self.weights[0], [self.neuron_name(1, unit) for unit in range(self.architecture.sizes[1])]

    def link_name(self, position: int) -> str:
        layer, source, target = self.architecture.link(position)
        if source == self.architecture.sizes[layer]:
            return f"bias of {self.neuron_name(layer + 1, target)}"
        return f"{self.neuron_name(layer, source)} → {self.neuron_name(layer + 1, target)}"

    def sum_work(self, layer: int, neuron: int, entering: Floats) -> Expression:
        """Σ a·w + b for one neuron fed by layer `layer` of links."""
        weights, bias = self.layers[layer]
        position = self.architecture.position
        work = products(
            entering,
            weights[:, neuron],
            lambda i: Mark("neuron", (layer, i)),
            lambda i: Mark("weight", position(layer, i, neuron)),
            most=8,
        )
        return work + Number(bias[neuron], Mark("weight", position(layer, len(weights), neuron)))

    def explain_layer(self, layer: int, values: list[Floats], sums: list[Floats]) -> list[Formula]:
        """The neurons fed by one layer of links, for the first row of a forward pass."""
        hidden = layer < len(self.architecture.functions)
        lines = []
        for neuron in range(min(sums[layer].shape[1], MOST_NEURONS_EXPLAINED)):
            name, mark = self.neuron_name(layer + 1, neuron), Mark("neuron", (layer + 1, neuron))
            work, total_in = self.sum_work(layer, neuron, values[layer][0]), sums[layer][0, neuron]
            if hidden:
                written = self.architecture.functions[layer].written
                if self.architecture.activations[layer] == "leaky_relu":  # its rule names the sum twice
                    lines.append(Formula("s", total_in, work=work, mark=mark))
                    work = Number(total_in)
                lines.append(Formula(name, values[layer + 1][0, neuron], work=written(work), mark=mark))
            else:
                lines.append(Formula(name.replace("output", "s", 1), total_in, work=work, mark=mark))
        return lines if hidden else lines + self._explain_head(sums[layer][0])

    def _explain_head(self, sums: Floats) -> list[Formula]:
        if self.classes is not None:
            return explain_probabilities(sums, [str(label) for label in self.classes])
        scaling = self.target_scaling
        return [
            Formula("ŷ", value, "s · sd + mean", Number(sums[i]) * scaling.scale[i] + scaling.centre[i])
            for i, value in enumerate(scaling.undo(sums)[:MOST_NEURONS_EXPLAINED])
            if not scaling.is_identity
        ]

    def reason(self, prepared: Floats) -> Explanation:
        values, sums = self.forward(prepared[None])
        lines = explain_extras(prepared, self.schema.preparation.symbols, self.extras)
        for layer in range(len(sums)):
            lines += self.explain_layer(layer, values, sums)
        outputs = self.finish(sums[-1])[0]
        if self.classes is None:
            answer = f"{self.schema.target_name} = {', '.join(map(figure, outputs))}"
        else:
            answer = f"class {self.class_name(outputs.argmax())}, with probability {percent(outputs.max())}"
        sentence = f"The inputs flow through the network and give {answer}."
        if max(self.architecture.sizes[1:]) > MOST_NEURONS_EXPLAINED:
            sentence += f" The first {MOST_NEURONS_EXPLAINED} neurons of each layer are shown."
        return Explanation(sentence, tuple(lines))

    def describe(self) -> str:
        return f"MLP {'-'.join(map(str, self.architecture.sizes))} with {len(self.parameters):,} parameters"
