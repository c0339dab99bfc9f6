"""A network's predictions and training steps in words and numbers, from the functions that predict and train."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.probabilities import explain_probabilities
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Expression, FunctionCall, Mark, Number, exp, largest, ln, sin, tanh, total
from ...explain.notation import figure, percent
from ...explain.sums import products, summed
from ...optimizers import explain as descent
from ...optimizers.descent import DescentState
from ...pausing import chunks
from .activations import LEAK, gelu
from .algorithm import MLPRun, Passes
from .extras import extend, extended_names
from .model import NetworkModel

MOST_NEURONS_EXPLAINED = 12

# How each activation is written in a formula.
_WRITTEN: dict[str, Callable[[Expression], Expression]] = {
    "tanh": tanh,
    "relu": lambda s: largest(0, s),
    "logistic": lambda s: 1 / (1 + exp(Number(0) - s)),
    "identity": lambda s: s,
    "leaky_relu": lambda s: largest(s, LEAK * s),
    "gelu": lambda s: FunctionCall("gelu", gelu, (s,)),
    "sine": sin,
}

roles.table_columns.register(MLPRun, descent.table_columns)
roles.table_row.register(MLPRun, descent.table_row)


def _explain_extras(prepared: Floats, names: Sequence[str], extras: Sequence[str]) -> list[Formula]:
    numbers = [Number(value) for value in prepared]
    works: list[Expression] = []
    if "squares" in extras:
        works += [number**2 for number in numbers]
    if "product" in extras:
        works += [a * b for a, b in combinations(numbers, 2)]
    if "sines" in extras:
        works += [sin(np.pi * number) for number in numbers]
    titles, results = (
        extended_names(names, extras)[len(names) :],
        extend(prepared[None], extras)[0, len(names) :],
    )
    return [Formula(title, result, work=work) for title, result, work in zip(titles, results, works, strict=True)]


def _weighted_sum(model: NetworkModel, layer: int, neuron: int, entering: Floats) -> Expression:
    """Σ a·w + b for one neuron fed by layer `layer` of links."""
    weights, bias = model.layers[layer]
    position = model.architecture.position
    work = products(
        entering,
        weights[:, neuron],
        lambda i: Mark("neuron", (layer, i)),
        lambda i: Mark("weight", position(layer, i, neuron)),
        most=8,
    )
    return work + Number(bias[neuron], Mark("weight", position(layer, len(weights), neuron)))


def _explain_layer(model: NetworkModel, layer: int, values: list[Floats], sums: list[Floats]) -> list[Formula]:
    """The neurons fed by one layer of links, for the first row of a forward pass."""
    hidden = layer < len(model.architecture.functions)
    lines = []
    for neuron in range(min(sums[layer].shape[1], MOST_NEURONS_EXPLAINED)):
        name, mark = model.neuron_name(layer + 1, neuron), Mark("neuron", (layer + 1, neuron))
        work, total_in = _weighted_sum(model, layer, neuron, values[layer][0]), sums[layer][0, neuron]
        if hidden:
            written = _WRITTEN[model.architecture.activations[layer]]
            if model.architecture.activations[layer] == "leaky_relu":  # its rule names the sum twice
                lines.append(Formula("s", total_in, work=work, mark=mark))
                work = Number(total_in)
            lines.append(Formula(name, values[layer + 1][0, neuron], work=written(work), mark=mark))
        else:
            lines.append(Formula(name.replace("output", "s", 1), total_in, work=work, mark=mark))
    return lines if hidden else lines + _explain_output(model, sums[layer][0])


def _explain_output(model: NetworkModel, sums: Floats) -> list[Formula]:
    if model.classes is not None:
        return explain_probabilities(sums, [str(label) for label in model.classes])
    scaling = model.target_scaling
    return [
        Formula("ŷ", value, "s · sd + mean", Number(sums[i]) * scaling.scale[i] + scaling.centre[i])
        for i, value in enumerate(scaling.undo(sums)[:MOST_NEURONS_EXPLAINED])
        if not scaling.is_identity
    ]


@roles.explain_prediction.register
def explain_prediction(model: NetworkModel, prepared: Floats) -> Explanation:
    values, sums = model.forward(prepared[None])
    lines = _explain_extras(prepared, model.schema.preparation.symbols, model.extras)
    for layer in range(len(sums)):
        lines += _explain_layer(model, layer, values, sums)
    outputs = model.finish(sums[-1])[0]
    if model.classes is None:
        answer = f"{model.schema.target_name} = {', '.join(map(figure, outputs))}"
    else:
        answer = f"class {model.class_name(outputs.argmax())}, with probability {percent(outputs.max())}"
    sentence = f"The inputs flow through the network and give {answer}."
    if max(model.architecture.sizes[1:]) > MOST_NEURONS_EXPLAINED:
        sentence += f" The first {MOST_NEURONS_EXPLAINED} neurons of each layer are shown."
    return Explanation(sentence, tuple(lines))


class _BatchStep:
    """The step that follows a state. Single-row arithmetic is shown for its first row."""

    def __init__(self, run: MLPRun, before: DescentState) -> None:
        self.run, self.before, self.model = run, before, run.model(before)
        self.rows = run.batch_after(before)
        self.values, self.sums, self.slopes, self.deltas = self._passes(slice(0, 1))
        self.point = f"point {run.problem.rows[self.rows[0]] + 1}"
        self.marks = descent.batch_marks(run, self.rows)

    def _passes(self, part: slice) -> Passes:
        rows = self.rows[part]
        with np.errstate(all="ignore"):
            return self.run.passes(self.before.parameters, self.run.inputs[rows], self.run.targets[rows])

    def row_mark(self, position: int) -> Mark:
        return self.run.row_mark(self.rows[position])

    def gradient(self, position: int) -> Formula:
        layer, source, target = self.model.architecture.link(position)
        is_bias = source == self.model.architecture.sizes[layer]
        deltas, entering = np.empty(len(self.rows)), np.ones(len(self.rows))
        for part in chunks(len(self.rows), self.model.rows_at_once):
            passes = self._passes(part)
            deltas[part] = passes.deltas[layer][:, target]
            if not is_bias:
                entering[part] = passes.values[layer][:, source]
        if is_bias:
            rule, work = "mean(δ)", summed(deltas, self.row_mark, 3)
        else:
            rule, work = "mean(δ · a)", products(deltas, entering, self.row_mark, self.row_mark, 3)
        return descent.explain_gradient(self.run, self.before, position, rule, work / len(self.rows))

    def delta(self, layer: int, neuron: int) -> Formula:
        """The chain rule: δ of one neuron fed by layer `layer` of links, for the first row."""
        name, mark = f"δ of {self.model.neuron_name(layer + 1, neuron)}", Mark("neuron", (layer + 1, neuron))
        result = self.deltas[layer][0, neuron]
        if layer == len(self.sums) - 1:
            predicted = self.values[-1][0, neuron]
            target = Number(self.run.targets[self.rows[0], neuron], self.row_mark(0))
            return Formula(name, result, "prediction − target", predicted - target, mark)
        onward = products(
            self.model.weights[layer + 1][neuron],
            self.deltas[layer + 1][0],
            lambda k: Mark("weight", self.model.architecture.position(layer + 1, neuron, k)),
            lambda k: Mark("neuron", (layer + 2, k)),
            most=4,
        )
        return Formula(name, result, "f′(s) · Σ w · δ", self.slopes[layer][0, neuron] * onward, mark)

    def losses(self) -> list[Formula]:
        run, losses = self.run, np.empty(len(self.rows))
        for part in chunks(len(self.rows), self.model.rows_at_once):
            losses[part] = run.head.losses(self._passes(part).sums[-1], run.targets[self.rows[part]])
        first = Formula(f"loss of {self.point}", losses[0], mark=self.row_mark(0))
        if self.model.classes is None:
            pairs = zip(self.sums[-1][0], run.targets[self.rows[0]], strict=True)
            work = total((Number(s) - y) ** 2 for s, y in pairs) / 2
            first = Formula(first.name, losses[0], "(s − target)² / 2", work, first.mark)
        elif losses[0] < 600:  # past that, the probability is too small to write down
            label = run.problem.target[self.rows[0]]
            given = self.model.finish(self.sums[-1])[0, label]
            if given < 1 - 1e-9:
                first = Formula(
                    first.name,
                    losses[0],
                    f"ln(1 / P({self.model.class_name(label)}))",
                    ln(1 / Number(given)),
                    first.mark,
                )
        mean = summed(losses, self.row_mark) / len(losses)
        return [first, Formula("batch loss", losses.mean(), work=mean, mark=Mark("curve", "train"))]


@roles.explain_step.register(MLPRun)
def explain_step(run: MLPRun, before: DescentState | None, after: DescentState, focus: Mark | None) -> Explanation:
    if before is None:
        origin = "given" if run.start or run.learner.initial_weights else "small and random"
        units = "" if run.target_scaling.is_identity else " of the standardised target"
        cost = descent.explain_cost(run, after, run.model(after).loss.name + units)
        return Explanation(
            f"Nothing is learned in this run yet: its {len(after.parameters):,} weights and biases are {origin}.",
            (cost,),
        )
    if after.stopped == "diverged":
        return Explanation(
            "This step would make the weights too large to compute with, so they stay and the run stops."
        )
    if after.stopped and after.parameters is after.best_parameters:
        sentence = (
            f"The loss on the validation rows has not improved for {after.stale_epochs} epochs, "
            "so training stops and goes back to the weights that were best on them."
        )
        return Explanation(sentence, (Formula("best validation loss", after.best_loss),))
    batch = _BatchStep(run, before)
    position = descent.focused_weight(run, before, after, focus)
    mark, name = Mark("weight", position), batch.model.link_name(position)
    update = descent.explain_update(run, before, after, position, "w")
    if focus == mark:
        layer, _, target = run.architecture.link(position)
        sentence = (
            f"For {name}, the chain rule gives δ (here for {batch.point}), the batch gives the gradient g, "
            "and the solver gives the change."
        )
        lines = [batch.delta(layer, target), batch.gradient(position), *update]
    else:
        moved = "moved most" if (after.parameters != before.parameters).any() else "stays, as do all the others"
        sentence = f"The weight {name} {moved}. Its slope g is the batch's mean of error δ at its end times input a."
        lines = [batch.gradient(position), update[-1]]
    return Explanation(sentence, tuple(lines), (mark, *batch.marks))


@roles.explain_phase.register(MLPRun)
def explain_phase(run: MLPRun, before: DescentState, phase: int, focus: Mark | None) -> Explanation:
    """Forward through each layer of links, the loss, then back through each layer."""
    batch = _BatchStep(run, before)
    count = len(batch.sums)
    marks = (batch.row_mark(0), *batch.marks[1:])

    def layer_title(layer: int) -> str:
        return "the output" if layer == count - 1 else f"hidden layer {layer + 1}"

    if phase <= count:
        layer = phase - 1
        sentence = f"Forward: values flow into {layer_title(layer)}. Shown for {batch.point}, the batch's first."
        lines = _explain_layer(batch.model, layer, batch.values, batch.sums)
        return Explanation(sentence, tuple(lines), (Mark("forward", layer), *marks))
    if phase == count + 1:
        sentence = "The loss compares each output with its target, and is averaged over the batch."
        return Explanation(sentence, tuple(batch.losses()), (Mark("loss", count), *marks))
    layer = 2 * count + 1 - phase
    lines = [batch.delta(layer, j) for j in range(min(run.layout[layer + 1], MOST_NEURONS_EXPLAINED))]
    if focus and focus.kind == "weight" and focus.key in range(*run.architecture.offsets[layer : layer + 2]):
        lines.insert(0, batch.gradient(descent.focused_weight(run, before, before, focus)))
    sentence = (
        f"Backward: the error δ reaches {layer_title(layer)}, and δ · a gives the gradient of each link into it. "
        f"Shown for {batch.point}."
    )
    return Explanation(sentence, tuple(lines), (Mark("backward", layer), *marks))
