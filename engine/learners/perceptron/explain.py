"""A perceptron's steps and predictions, in words and numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.roles import Cell
from ...explain.explanation import Explanation, Formula, compared
from ...explain.expression import Mark, Number
from ...explain.notation import Precise, digits_against, in_full, updated
from ...explain.sums import products
from .algorithm import PerceptronRun, PerceptronState
from .decimals import add
from .model import PerceptronModel

SHOWN_INPUTS = 4


@dataclass(frozen=True)
class WorkedSample:
    """One sample with the numbers that the units make of it."""

    row: int | None  # in the data set; None for inputs that are only asked about, which count as right
    inputs: Floats  # ending with the bias's input
    sums: Floats  # these three have one entry a unit
    outputs: Floats
    targets: Floats

    @property
    def errors(self) -> Floats:
        return self.targets - self.outputs

    @property
    def unit(self) -> int:
        """The unit to show: the first that is wrong, or else that of the sample's class."""
        if self.row is None:
            return int(self.sums.argmax())
        return int(np.abs(self.errors).argmax() if self.errors.any() else self.targets.argmax())


def step_sample(run: PerceptronRun, state: PerceptronState) -> WorkedSample:
    """The sample of the step that led to `state`, with the sums and outputs that the rule used."""
    row = run.row_of(state.index)
    inputs = np.append(run.prepared[row], 1.0)
    return WorkedSample(int(run.problem.rows[row]), inputs, state.sums, state.outputs, run.targets[row])


def asked_sample(model: PerceptronModel, prepared: Floats) -> WorkedSample:
    """One prepared row that is only predicted, and not learned from."""
    margins = model.margins(prepared[None])[0]
    outputs = (margins >= 0).astype(float)
    return WorkedSample(None, np.append(prepared, 1.0), margins + model.threshold, outputs, outputs)


def shown_weights(run: PerceptronRun) -> list[int]:
    """The rows of the weights that there is room to show."""
    width = run.prepared.shape[1]
    inputs = list(range(min(width, SHOWN_INPUTS)))
    return [*inputs, width] if run.learns_bias else inputs


@roles.explain_step.register
def explain_step(
    run: PerceptronRun, before: PerceptronState | None, after: PerceptronState, focus: Mark | None
) -> Explanation:
    if before is None:
        weights = run.weights(after)[:6]
        lines = [Formula(run.weight_name(i), w, mark=Mark("weight", i)) for i, w in enumerate(weights)]
        return Explanation("Nothing is learned yet: these are the first weights.", tuple(lines))
    sample, model = step_sample(run, after), run.model(before)
    unit, row = sample.unit, Mark("row", sample.row)
    output, target, error = sample.outputs[unit], sample.targets[unit], sample.errors[unit]
    fired = f"output {output:.0f}, as the sum {'≥' if output else '<'} {in_full(run.threshold)}"
    lines = [
        _sum_formula(model, sample.inputs[:-1], unit, sample.sums[unit], row),
        Formula("error", error, "target − output", Number(target, row) - output, remark=fired),
    ]
    # Where there is no room for every line, those that change something should be in view.
    for i in sorted(shown_weights(run), key=lambda i: sample.inputs[i] == 0) if error else ():
        mark = Mark("weight", position := i * run.layout[1] + unit)
        name = run.weight_name(position)
        step = run.learner.learning_rate * Number(error) * Number(sample.inputs[i], row)
        work = Number(before.weights[i, unit], mark) + step
        rule = "old + rate · error · input"
        lines.append(Formula(name, after.weights[i, unit], rule, work, mark, assigns=True))
    return Explanation(_sentence(run, sample, after), tuple(lines), (row, Mark("unit", unit)))


def _sentence(run: PerceptronRun, sample: WorkedSample, after: PerceptronState) -> str:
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


@roles.table_columns.register
def table_columns(run: PerceptronRun) -> Sequence[str]:
    names = run.schema.preparation.symbols[:SHOWN_INPUTS]
    weights = [run.weight_name(i * run.layout[1]).partition(" ")[0] for i in shown_weights(run)]
    unit = ["unit"] if run.layout[1] > 1 else []
    return [*names, *unit, "sum", "output", "target", "error", *(f"Δ{w}" for w in weights), *weights]


@roles.table_row.register
def table_row(run: PerceptronRun, before: PerceptronState, after: PerceptronState) -> Sequence[Cell]:
    sample = step_sample(run, after)
    unit = sample.unit
    old, new = before.weights[shown_weights(run), unit], after.weights[shown_weights(run), unit]
    return [
        *sample.inputs[:-1][:SHOWN_INPUTS],
        *([run.model(after).class_name(unit)] if run.layout[1] > 1 else []),
        Precise(sample.sums[unit], digits_against(sample.sums[unit], run.threshold)),
        *(column[unit] for column in (sample.outputs, sample.targets, sample.errors)),
        *add(new, -old, run.scale),
        *updated(old, new),
    ]


def _sum_formula(model: PerceptronModel, prepared: Floats, unit: int, value: float, row: Mark | None = None) -> Formula:
    units = model.matrix.shape[1]
    rule = "Σ input · weight"
    work = products(prepared, model.matrix[:-1, unit], lambda _: row, lambda i: Mark("weight", i * units + unit))
    if model.matrix[-1, unit]:
        rule += " + bias"
        work = work + Number(model.matrix[-1, unit], Mark("weight", len(prepared) * units + unit))
    name = "sum" if units == 1 else f"sum for {model.class_name(unit)}"
    return Formula(name, value, rule, work, Mark("unit", unit), digits=digits_against(value, model.threshold))


@roles.explain_prediction.register
def explain_prediction(model: PerceptronModel, prepared: Floats) -> Explanation:
    totals = asked_sample(model, prepared).sums
    sums = tuple(compared([_sum_formula(model, prepared, unit, total) for unit, total in enumerate(totals)]))
    winner = int(model.compute(prepared[None]).argmax())
    if len(sums) > 1:
        return Explanation(f"The unit for {model.class_name(winner)} has the largest sum, so it wins.", sums)
    relation = "reaches" if winner else "is below"
    return Explanation(
        f"The sum {relation} the threshold {in_full(model.threshold)}, so the output is {winner}: "
        f"class {model.class_name(winner)}.",
        sums,
    )
