"""A network's training step in words and numbers, recomputed by the functions that train."""

from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Floats
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number, ln, total
from ...explain.sums import products, summed
from ...optimizers.descent import DescentState
from ...pausing import chunks
from .model import MOST_NEURONS_EXPLAINED

if TYPE_CHECKING:
    from .algorithm import MLPRun


class _Batch:
    """The step that follows a state. Single-row arithmetic is shown for its first row."""

    def __init__(self, run: "MLPRun", before: DescentState) -> None:
        self.run, self.before, self.model = run, before, run.model(before)
        self.rows = run.batch_after(before)
        self.values, self.sums, self.deltas = self._passes(slice(0, 1))
        self.point = f"point {run.problem.rows[self.rows[0]] + 1}"
        self.marks = run.batch_marks(self.rows)

    def _passes(self, part: slice) -> tuple[list[Floats], ...]:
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
            values, _, part_deltas = self._passes(part)
            deltas[part] = part_deltas[layer][:, target]
            if not is_bias:
                entering[part] = values[layer][:, source]
        if is_bias:
            rule, work = "mean(δ)", summed(deltas, self.row_mark, 3)
        else:
            rule, work = "mean(δ · a)", products(deltas, entering, self.row_mark, self.row_mark, 3)
        return self.run.explain_gradient(self.before, position, rule, work / len(self.rows))

    def delta(self, layer: int, neuron: int) -> Formula:
        """The chain rule: δ of one neuron fed by layer `layer` of links, for the first row."""
        name, mark = f"δ of {self.model.neuron_name(layer + 1, neuron)}", Mark("neuron", (layer + 1, neuron))
        result = self.deltas[layer][0, neuron]
        if layer == len(self.sums) - 1:
            predicted = self.run.head.predict(self.sums[-1])[0, neuron]
            target = Number(self.run.targets[self.rows[0], neuron], self.row_mark(0))
            return Formula(name, result, "prediction − target", predicted - target, mark)
        slopes = self.model.architecture.functions[layer].slope(self.sums[layer], self.values[layer + 1])
        onward = products(
            self.model.weights[layer + 1][neuron],
            self.deltas[layer + 1][0],
            lambda k: Mark("weight", self.model.architecture.position(layer + 1, neuron, k)),
            lambda k: Mark("neuron", (layer + 2, k)),
            most=4,
        )
        return Formula(name, result, "f′(s) · Σ w · δ", slopes[0, neuron] * onward, mark)

    def losses(self) -> list[Formula]:
        run, losses = self.run, np.empty(len(self.rows))
        for part in chunks(len(self.rows), self.model.rows_at_once):
            losses[part] = run.head.losses(self._passes(part)[1][-1], run.targets[self.rows[part]])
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


def explain_step(run: "MLPRun", before: DescentState | None, after: DescentState, focus: Mark | None) -> Explanation:
    if before is None:
        origin = "given" if run.start or run.learner.initial_weights else "small and random"
        units = "" if run.target_scaling.is_identity else " of the standardised target"
        cost = run.explain_cost(after, run.model(after).loss.name + units)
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
    batch = _Batch(run, before)
    position = run.focused_weight(before, after, focus)
    mark, name = Mark("weight", position), batch.model.link_name(position)
    update = run.explain_update(before, after, position, "w")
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


def explain_phase(run: "MLPRun", before: DescentState, phase: int, focus: Mark | None) -> Explanation:
    """Forward through each layer of links, the loss, then back through each layer."""
    batch = _Batch(run, before)
    count = len(batch.sums)
    marks = (batch.row_mark(0), *batch.marks[1:])

    def layer_title(layer: int) -> str:
        return "the output" if layer == count - 1 else f"hidden layer {layer + 1}"

    if phase <= count:
        layer = phase - 1
        sentence = f"Forward: values flow into {layer_title(layer)}. Shown for {batch.point}, the batch's first."
        lines = batch.model.explain_layer(layer, batch.values, batch.sums)
        return Explanation(sentence, tuple(lines), (Mark("forward", layer), *marks))
    if phase == count + 1:
        sentence = "The loss compares each output with its target, and is averaged over the batch."
        return Explanation(sentence, tuple(batch.losses()), (Mark("loss", count), *marks))
    layer = 2 * count + 1 - phase
    lines = [batch.delta(layer, j) for j in range(min(run.layout[layer + 1], MOST_NEURONS_EXPLAINED))]
    if focus and focus.kind == "weight" and focus.key in range(*run.architecture.offsets[layer : layer + 2]):
        lines.insert(0, batch.gradient(run.focused_weight(before, before, focus)))
    sentence = (
        f"Backward: the error δ reaches {layer_title(layer)}, and δ · a gives the gradient of each link into it. "
        f"Shown for {batch.point}."
    )
    return Explanation(sentence, tuple(lines), (Mark("backward", layer), *marks))
