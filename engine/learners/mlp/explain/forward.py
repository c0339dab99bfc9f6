"""The forward pass of one example, written out. Predictions and training steps share it."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from ....arrays import Floats
from ....explain.expression import Expression, Mark, Number, exp, sin, total
from ....explain.formula import Formula
from ....explain.notation import counted, series
from ....explain.sums import products, shortened
from ....explain.working import Block, Details, Row, Rule, ValueTable, each_on_demand
from ..model import NetworkModel
from .activations import WRITTEN
from .symbols import Symbols, neuron_mark

MOST_NEURONS_WRITTEN = 12  # a larger layer is a table, and each of its neurons opens on demand
MOST_ACROSS = 6  # columns of numbers
_LARGEST_PLAIN_EXPONENT = 20  # past this, softmax takes the largest s from each, so that the powers stay readable


class ForwardPass:
    """One example's net inputs s and values a. The lists have a vector for each layer, from the inputs on."""

    def __init__(self, model: NetworkModel, values: Sequence[Floats], sums: Sequence[Floats]) -> None:
        """`sums` begins at the first layer after the inputs."""
        self.model, self.symbols = model, Symbols(model)
        self.values, self.sums = values, [values[0], *sums]
        self.sizes, self.last = model.architecture.sizes, len(sums)

    def activation(self, depth: int) -> str:
        return self.model.output.activation if depth == self.last else self.model.architecture.activations[depth - 1]

    def a(self, depth: int, neuron: int) -> Number:
        return Number(self.values[depth][neuron], neuron_mark(depth, neuron))

    def s(self, depth: int, neuron: int) -> Number:
        return Number(self.sums[depth][neuron], neuron_mark(depth, neuron))

    def net_input(self, depth: int, neuron: int) -> Formula:
        layer, position = depth - 1, self.model.architecture.position
        weights, biases = self.model.layers[layer]
        work = products(
            self.values[layer],
            weights[:, neuron],
            lambda i: neuron_mark(layer, i),
            lambda i: Mark("weight", position(layer, i, neuron)),
            most=8,
        )
        work += Number(biases[neuron], Mark("weight", position(layer, len(weights), neuron)))
        s = self.s(depth, neuron)
        return Formula(self.symbols.of_neuron("s", depth, neuron), s.exact, work=work, mark=s.mark)

    def value(self, depth: int, neuron: int) -> Formula:
        name, a, s = self.symbols.value(depth, neuron), self.a(depth, neuron), self.s(depth, neuron)
        activation = self.activation(depth)
        if activation == "identity":
            return Formula(name, a.exact, self.symbols.of_neuron("s", depth, neuron), mark=a.mark)
        work = self._power(neuron) / self._softmax_sum() if activation == "softmax" else WRITTEN[activation].work(s)
        return Formula(name, a.exact, work=work, mark=a.mark)

    def _shift(self) -> float:
        largest = float(self.sums[-1].max())
        return largest if abs(largest) > _LARGEST_PLAIN_EXPONENT else 0.0

    def _power(self, neuron: int) -> Expression:
        s, shift = self.s(self.last, neuron), self._shift()
        return exp(s - shift if shift else s)

    def _softmax_sum(self, first: int = 0) -> float:
        return float(np.exp(self.sums[-1][first:] - self._shift()).sum())

    def _softmax_divisor(self) -> Formula:
        terms = shortened(self.sizes[-1], MOST_ACROSS, self._power, self._softmax_sum)
        return Formula("Z", self._softmax_sum(), f"Σ {self._power_rule()}", total(terms))

    def _power_rule(self) -> str:
        return "exp(s − largest s)" if self._shift() else "exp(s)"

    def formulas(self, depth: int) -> list[Formula]:
        """Those of a layer's first neurons, in the order in which they are worked out."""
        neurons = range(min(self.sizes[depth], MOST_NEURONS_WRITTEN))
        if self.activation(depth) == "softmax":
            sums = [self.net_input(depth, j) for j in neurons]
            return [*sums, self._softmax_divisor(), *(self.value(depth, j) for j in neurons)]
        return [formula for j in neurons for formula in (self.net_input(depth, j), self.value(depth, j))]

    def layer_blocks(self, depth: int) -> list[Block]:
        letter, activation = "o" if depth == self.last else "h", self.activation(depth)
        function = f"{self._power_rule()} / Z" if activation == "softmax" else WRITTEN[activation].rule.format(s="s")
        if activation == "gelu":
            function = f"gelu(s) = {function}"
        where = f"for {self.symbols.layer(depth)}"
        if depth < self.last - 1 and activation == self.activation(depth + 1):
            where = f"from {self.symbols.layer(depth)} on"
        rules = [Rule(f"{letter} = {function}", where)]
        if 1 < depth < self.last and activation == self.activation(depth - 1):
            rules = []
        if self.sizes[depth] <= MOST_NEURONS_WRITTEN:
            return [*rules, *self.formulas(depth)]
        table = self.layer_table(depth, {"s": self.net_input, letter: self.value})
        return [*rules, *table, self._softmax_divisor()] if activation == "softmax" else [*rules, *table]

    def layer_table(self, depth: int, columns: dict[str, Callable[[int, int], Formula]]) -> list[Block]:
        """A large layer as a table with a row for each neuron, and each neuron's arithmetic on demand."""
        count = self.sizes[depth]

        def formulas(neuron: int) -> list[Formula]:
            return [formula(depth, neuron) for formula in columns.values()]

        def row(neuron: int) -> Row:
            return Row((Rule(self.symbols.value(depth, neuron)), *formulas(neuron)), neuron_mark(depth, neuron))

        def each() -> list[Block]:
            return each_on_demand(range(count), "Neurons", lambda j: f"Neuron {j + 1:,}", formulas, printed=False)

        title = f"The arithmetic of each of the {count:,} neurons"
        return [ValueTable(("neuron", *columns), count, row), Details(title, each, printed=False)]

    def blocks(self, last_depth: int | None = None) -> list[Block]:
        """Any extra inputs, and then each layer up to this one."""
        extras = range(len(self.symbols.given_inputs), self.sizes[0])
        blocks: list[Block]
        if len(extras) <= MOST_NEURONS_WRITTEN:
            blocks = [*self.extra_inputs()]
        else:
            blocks = [Details(f"The {len(extras):,} extra inputs", self.extra_inputs, printed=len(extras) <= 100)]
        blocks.append(Rule("s = Σ a · w + bias", "a neuron's net input, from the value a that comes along each link"))
        for depth in range(1, (last_depth or self.last) + 1):
            blocks += self.layer_blocks(depth)
        return blocks

    def extra_inputs(self) -> list[Formula]:
        extras, count = self.model.extras, len(self.symbols.given_inputs)
        given = [self.a(0, i) for i in range(count)] if extras else []
        works: list[Expression] = []
        if "squares" in extras:
            works += [number**2 for number in given]
        if "product" in extras:
            works += [a * b for a, b in combinations(given, 2)]
        if "sines" in extras:
            works += [sin(np.pi * number) for number in given]
        return [
            Formula(self.symbols.inputs[i], self.values[0][i], work=work, mark=neuron_mark(0, i))
            for i, work in enumerate(works, count)
        ]


def network_sentence(model: NetworkModel) -> str:
    """The network's shape, and what its outputs stand for."""
    sizes = model.architecture.sizes
    hidden = " + ".join(map(str, sizes[1:-1])) + " hidden neurons" if len(sizes) > 3 else ""
    if len(sizes) == 3:
        hidden = counted(sizes[1], "hidden neuron")
    layers = series([each for each in (counted(sizes[0], "input"), hidden, counted(sizes[-1], "output")) if each])
    if model.classes is None:
        several = 1 < len(model.named_targets) <= MOST_ACROSS
        return f"The network has {layers}" + (f", for {series(model.named_targets)}." if several else ".")
    if sizes[-1] == 1:
        return f"The network has {layers}, whose target is 1 for class {model.class_name(1)} and 0 for the other."
    return f"The network has {layers}, one for each class in order."


def weight_tables(model: NetworkModel) -> list[Block]:
    """Every weight and bias, in a table for each layer."""
    symbols = Symbols(model)
    return [_weight_table(model, symbols, layer) for layer in range(symbols.last)]


def _weight_table(model: NetworkModel, symbols: Symbols, layer: int) -> ValueTable:
    """A row for each neuron that the links go to, or, if that would be too wide, for each link."""
    architecture = model.architecture
    sources, targets = architecture.sizes[layer : layer + 2]

    def weight(position: int) -> Formula:
        return Formula(symbols.weight(position), model.parameters[position], mark=Mark("weight", position))

    def neuron_row(target: int) -> Row:
        cells = (weight(architecture.position(layer, source, target)) for source in range(sources + 1))
        return Row((Rule(symbols.value(layer + 1, target)), *cells))

    def link_row(place: int) -> Row:
        target, source = divmod(place, sources + 1)
        formula = weight(architecture.position(layer, source, target))
        return Row((Rule(formula.name), formula), formula.mark)

    if sources > MOST_ACROSS:
        return ValueTable(("weight", "value"), (sources + 1) * targets, link_row)
    return ValueTable(
        ("into", *(f"from {symbols.value(layer, i)}" for i in range(sources)), "bias"), targets, neuron_row
    )
