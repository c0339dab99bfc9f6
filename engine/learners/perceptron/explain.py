"""A perceptron's steps and failures, in words and numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...core.diagnosis import TRY_MLP, rate_remedy, uneven_scales
from ...core.roles import Cell
from ...evaluation.separability import separable
from ...explain.explanation import Explanation, Formula
from ...explain.expression import Mark, Number
from ...explain.notation import Precise, counted, digits_against, figure, in_full, updated
from ...explain.notice import Notice, Remedy

if TYPE_CHECKING:
    from .algorithm import PerceptronRun, PerceptronState, Sample

_SHOWN_INPUTS = 4


def _shown(run: PerceptronRun) -> list[int]:
    """The rows of the weights that fit on the board."""
    width = run.prepared.shape[1]
    return [*range(min(width, _SHOWN_INPUTS)), *[width] * run.learns_bias]


def explain(run: PerceptronRun, before: PerceptronState | None, after: PerceptronState) -> Explanation:
    if before is None:
        weights = run.weights(after)[:6]
        lines = [Formula(run.weight_name(i), w, mark=Mark("weight", i)) for i, w in enumerate(weights)]
        return Explanation("Nothing is learned yet: these are the first weights.", tuple(lines))
    sample, model = run.sample_after(before), run.model(before)
    unit, row = sample.unit, Mark("row", sample.row)
    output, target, error = sample.outputs[unit], sample.targets[unit], sample.errors[unit]
    fired = f"output {output:.0f}, as the sum {'≥' if output else '<'} {in_full(run.threshold)}"
    lines = [
        model.sum_formula(sample.inputs[:-1], unit, row),
        Formula("error", error, "target − output", Number(target, row) - output, remark=fired),
    ]
    # Where there is no room for every line, those that change something should be in view.
    for i in sorted(_shown(run), key=lambda i: sample.inputs[i] == 0) if error else ():
        mark = Mark("weight", position := i * run.layout[1] + unit)
        name = run.weight_name(position)
        step = run.learner.learning_rate * Number(error) * Number(sample.inputs[i], row)
        work = Number(before.weights[i, unit], mark) + step
        rule = "old + rate · error · input"
        lines.append(Formula(name, after.weights[i, unit], rule, work, mark, assigns=True))
    return Explanation(_sentence(run, sample, after), tuple(lines), (row, Mark("unit", unit)))


def _sentence(run: PerceptronRun, sample: Sample, after: PerceptronState) -> str:
    assert sample.row is not None
    error = sample.errors[sample.unit]
    who = "The unit" if run.layout[1] == 1 else f"The unit for {run.model(after).class_name(sample.unit)}"
    if after.stopped:
        return f"Point {sample.row + 1} is right too. A whole epoch passed without a mistake, so learning stops."
    if not error:
        return f"Point {sample.row + 1} gets the right output, so the weights stay as they are."
    if error > 0:
        return f"{who} should have fired for point {sample.row + 1}, so its weights move towards that input."
    return f"{who} should not have fired for point {sample.row + 1}, so its weights move away from that input."


def board_titles(run: PerceptronRun) -> Sequence[str]:
    names = run.schema.preparation.symbols[:_SHOWN_INPUTS]
    weights = [run.weight_name(i * run.layout[1]).partition(" ")[0] for i in _shown(run)]
    unit = ["unit"] * (run.layout[1] > 1)
    return [*names, *unit, "sum", "output", "target", "error", *(f"Δ{w}" for w in weights), *weights]


def board_row(run: PerceptronRun, before: PerceptronState, after: PerceptronState) -> Sequence[Cell]:
    sample = run.sample_after(before)
    unit = sample.unit
    return [
        *sample.inputs[:-1][:_SHOWN_INPUTS],
        *[run.model(after).class_name(unit)] * (run.layout[1] > 1),
        Precise(sample.sums[unit], digits_against(sample.sums[unit], run.threshold)),
        *(column[unit] for column in (sample.outputs, sample.targets, sample.errors)),
        *(after.counts - before.counts)[_shown(run), unit] / run.unit,
        *updated(before.weights[_shown(run), unit], after.weights[_shown(run), unit]),
    ]


def diagnose(run: PerceptronRun, state: PerceptronState) -> Iterator[Notice]:
    if not state.stopped:
        yield from uneven_scales(run)
        yield from _why_unfinished(run, state)
    if not run.first().weights.any() and not run.threshold:
        yield Notice(
            "zero start",
            "From all-zero weights the rate only rescales the weights: every rate gives the same lines.",
            (Remedy("Start at random", {"initial_weights": None}),),
        )


def _why_unfinished(run: PerceptronRun, state: PerceptronState) -> Iterator[Notice]:
    shape = "line" if run.prepared.shape[1] == 2 else "flat boundary"
    model = run.model(state)
    # Few real tables can be separated, so on those it is a fault only if something else does better.
    real_table = run.prepared.shape[1] > 2 and len(run.prepared) > 50
    for unit, targets in enumerate(run.targets.T > 0):
        pair = f"{model.class_name(0)} from {model.class_name(1)}"
        what = pair if run.layout[1] == 1 else f"{model.class_name(unit)} from the other classes"
        if separable(run.prepared, targets) is False:
            sentence = f"No {shape} separates {what}, so the perceptron can never settle."
            yield Notice("inseparable", sentence, (TRY_MLP,), suspected=real_table)
            return
        if not run.learns_bias and separable(run.prepared, targets, run.threshold) is False:
            sentence = f"With the threshold fixed at {figure(run.threshold)}, no weights separate {what}."
            yield Notice("threshold", sentence, (Remedy("Learn a bias", {"threshold": None}),))
            return
    if run.ended(state):
        start, rate = run.first().weights, run.learner.learning_rate
        slow = np.abs(state.weights - start).max() < np.abs(start).max() + abs(run.threshold)
        cause = f"rate {figure(rate)} is too low to reach it" if slow else "the run ended before finding it"
        epochs = counted(run.learner.max_iter, "epoch")
        sentence = f"A {shape} exists that gets every point right, but {cause} in {epochs}."
        remedies = (rate_remedy(10 * rate),) if slow else ()
        yield Notice("slow" if slow else "unfinished", sentence, remedies, suspected=real_table)
