"""What one step of a perceptron did."""

from dataclasses import dataclass

import numpy as np

from ....core import roles
from ....core.set_up import for_unit, rows_table, target_of
from ....explain.explanation import Explanation
from ....explain.expression import Expression, Mark, Number
from ....explain.formula import Formula
from ....explain.notation import counted, figure, in_full
from ....explain.working import Block, Details, Entry, Row, Rule, Section, ValueTable
from ....lazy import lazy
from ..algorithm import PerceptronRun, PerceptronState
from ..decimals import add
from ..model import PerceptronModel, weight_symbol_of
from .sample import WorkedSample, products_table, shown_weights, step_sample, sum_formula, weight_mark, written
from .set_up import all_rows, change_rule, error_rule, factor_name, net_sum, set_up, target_name, weights_table

_INPUTS_WRITTEN_OUT = 4
_FIRST_WEIGHTS_ON_CARD = 6


@roles.explain_step.register
def explain_step(
    run: PerceptronRun, before: PerceptronState | None, after: PerceptronState, focus: Mark | None
) -> Explanation:
    if before is None:
        return _explain_start(run, after)
    sample = step_sample(run, after)
    unit = sample.unit
    if focus and focus.kind == "weight" and isinstance(focus.key, int):
        unit = focus.key % run.layout[1]
    step = _WorkedStep(run, before, after, sample, unit)
    formulas = step.total(unit), step.judgement(unit), *step.first_updates()
    return Explanation(step.sentence(), formulas, (step.row, Mark("unit", unit)), step.sections)


def _explain_start(run: PerceptronRun, state: PerceptronState) -> Explanation:
    model, count = run.model(state), run.layout[0] * run.layout[1]
    lines = []
    for position in range(min(count, _FIRST_WEIGHTS_ON_CARD)):
        i, unit = divmod(position, run.layout[1])
        name = for_unit(model, weight_symbol_of(run.schema, i), unit)
        lines.append(Formula(name, state.weights[i, unit], mark=Mark("weight", position)))

    def sections() -> list[Section]:
        target = {target_name(run): lambda at: float(written(model, run.targets[at])[0])}
        order = "in a new order each epoch" if run.learner.shuffle else "in this order"
        rows: list[Block] = [
            f"An epoch takes the {counted(len(run.problem), 'training row')} one at a time, {order}.",
            rows_table(run, more=target if run.layout[1] == 1 else None),
        ]
        weights: list[Block] = [*lines] if len(lines) == count else [*lines, weights_table(run, state)]
        return [
            set_up(run),
            Section("The training rows", rows),
            Section("The first weights", [*weights, all_rows(run, state, "Every training row with these weights")]),
        ]

    lesson = "Every point will" if run.learner.rule == "delta" else "Each point that it gets wrong will"
    sentence = f"Nothing is learned yet: these are the first weights. {lesson} pull them its way."
    return Explanation(sentence, tuple(lines), sections=sections)


@dataclass(frozen=True, eq=False)
class _WorkedStep:
    """The formulas and sections of one step. `unit` is the one that is worked in full."""

    run: PerceptronRun
    before: PerceptronState
    after: PerceptronState
    sample: WorkedSample
    unit: int

    @lazy
    def model(self) -> PerceptronModel:
        """With the weights that the sample met."""
        return self.run.model(self.before)

    @property
    def row(self) -> Mark:
        return Mark("row", self.sample.row)

    @property
    def point(self) -> str:
        assert self.sample.row is not None
        return f"{self.sample.row + 1}"

    @property
    def class_weight(self) -> float:
        return float(self.run.class_weight_by_row[self.run.row_of(self.after.index)])

    def total(self, unit: int) -> Formula:
        return sum_formula(self.model, self.sample.inputs[:-1], unit, self.sample.sums[unit], self.row)

    def judgement(self, unit: int) -> Formula:
        """The error, or the sign rule's test for a mistake."""
        run, sample = self.run, self.sample
        total, output, error = sample.sums[unit], sample.outputs[unit], sample.errors[unit]
        target, net = Number(sample.targets[unit], self.row), Number(total, Mark("unit", unit))
        excess: Expression = net - run.threshold if run.threshold else net
        if run.learner.rule == "sign":
            verdict = "not above 0: a mistake" if error else "above 0: right"
            name, value = f"y · {net_sum(run)}", sample.targets[unit] * (total - run.threshold) + 0.0
            return Formula(for_unit(self.model, name, unit), value, work=target * excess, remark=verdict)
        name, rule = for_unit(self.model, "error", unit), error_rule(run, self.model)
        if run.learner.rule == "delta":
            return Formula(name, error, rule, target - excess)
        fired = f"output {in_full(output)}, as the sum {'≥' if output > 0 else '<'} {in_full(run.threshold)}"
        work = (target - output) / 2 if self.model.low_output else target - output
        return Formula(name, error, rule, work, remark=fired)

    def _change(self, i: int, unit: int) -> Expression:
        error, given = Number(self.sample.errors[unit]), Number(self.sample.inputs[i], self.row)
        rate = Number(self.run.learner.learning_rate)
        return (rate * self.class_weight if self.run.class_weights else rate) * error * given

    def update(self, i: int, unit: int) -> Formula:
        mark, name = weight_mark(self.model, i, unit), for_unit(self.model, weight_symbol_of(self.run.schema, i), unit)
        work = Number(self.before.weights[i, unit], mark) + self._change(i, unit)
        rule = f"old + {change_rule(self.run)}"
        return Formula(name, self.after.weights[i, unit], rule, work, mark, assigns=True)

    def first_updates(self) -> list[Formula]:
        if not self.sample.errors[self.unit]:
            return []
        # Where there is no room for every line, those that change something should be in view.
        shown = sorted(shown_weights(self.run, _INPUTS_WRITTEN_OUT), key=lambda i: self.sample.inputs[i] == 0)
        return [self.update(i, self.unit) for i in shown]

    def sentence(self) -> str:
        run, error, point = self.run, self.sample.errors[self.unit], self.point
        who = "The unit" if run.layout[1] == 1 else f"The unit for {self.model.class_name(self.unit)}"
        way = "towards" if error > 0 else "away from"
        if self.after.stopped == "diverged":
            return f"The correction for point {point} makes the weights too large to go on with, so learning stops."
        if self.after.stopped:
            return f"Point {point} is right too. A whole epoch passed without a mistake, so learning stops."
        if not error and self.sample.errors.any():
            return f"{who} is right about point {point}, so its weights stay as they are."
        if not error:
            return f"Point {point} gets the right output, so the weights stay as they are."
        if run.learner.rule == "delta":
            side = "below" if error > 0 else "above"
            return f"{who} has a sum {side} the target for point {point}, so its weights move {way} that input."
        if run.learner.rule == "sign" and self.sample.sums[self.unit] == run.threshold:
            return f"{who} has point {point} on its boundary. That is a mistake, so its weights move {way} that input."
        verb = "should have" if error > 0 else "should not have"
        return f"{who} {verb} fired for point {point}, so its weights move {way} that input."

    def sections(self) -> list[Section]:
        judging = "Test for a mistake" if self.run.learner.rule == "sign" else "The error"
        return [
            set_up(self.run),
            Section("Weigh the sample", self._weighing()),
            Section(judging, [self.judgement(self.unit), *self._all_units()]),
            Section("Update", self._updates()),
            Section("After the step", self._outcome()),
        ]

    def _weighing(self) -> list[Block]:
        run, unit, index = self.run, self.unit, self.after.index
        place, label = (index - 1) % run.steps_per_epoch + 1, target_of(run, run.row_of(index))
        whose = "" if run.layout[1] == 1 else f" for the unit of {self.model.class_name(unit)}"
        weight = f" Its class weight is q = {figure(self.class_weight)}." if run.class_weights else ""
        return [
            f"Sample {place:,} of {run.steps_per_epoch:,} in epoch {run.epoch_of(index):,} is point {self.point}. "
            f"Its class is {label}, so {target_name(run)} = {in_full(self.sample.targets[unit])}{whose}.{weight}",
            products_table(self.model, self.sample, unit, run.learns_bias),
            self.total(unit),
        ]

    def _all_units(self) -> list[Block]:
        run, sample = self.run, self.sample
        if run.layout[1] == 1:
            return []
        has_output = run.learner.rule == "step"

        def row(unit: int) -> Row:
            cells: list[Entry] = [self.model.class_name(unit), self.total(unit)]
            if has_output:
                cells.append(sample.outputs[unit])
            cells += [sample.targets[unit], self.judgement(unit)]
            return Row(cells, Mark("unit", unit), unit == self.unit)

        judged = f"y · {net_sum(run)}" if run.learner.rule == "sign" else "error"
        columns = "unit", "sum", *(["output"] if has_output else []), target_name(run), judged
        return ["Every unit does the same with its own weights.", ValueTable(columns, run.layout[1], row, self.unit)]

    def _updates(self) -> list[Block]:
        run, written_out = self.run, self.first_updates()
        units = np.flatnonzero(self.sample.errors).tolist()
        if not units:
            return ["There is nothing to correct, so every weight stays as it is."]
        if len(units) * run.layout[0] == len(written_out):
            return [*written_out]

        def row(position: int) -> Row:
            unit, i = units[position // run.layout[0]], position % run.layout[0]
            new, error, given = self.update(i, unit), self.sample.errors[unit], self.sample.inputs[i]
            size = add(0.0, run.rates[run.row_of(self.after.index)] * error * given, run.scale)
            change = Formula("change", size, change_rule(run), self._change(i, unit))
            return Row((Rule(new.name), self.before.weights[i, unit], error, given, change, new), new.mark)

        columns = "weight", "old", factor_name(run), "input", "change", "new"
        kept = ["The other units keep their weights."] if len(units) < run.layout[1] else []
        return [*written_out, ValueTable(columns, len(units) * run.layout[0], row), *kept]

    def _outcome(self) -> list[Block]:
        run, after = self.run, self.after
        blocks: list[Block] = []
        if after.index % run.steps_per_epoch == 0 and after.stopped != "diverged":
            epoch, latest = run.epoch_of(after.index), int(after.last_mistakes.max())
            if after.stopped:
                blocks.append(f"Epoch {epoch:,} had no correction, so the next would have none: learning stops.")
            else:
                sequel = "but it is the last that is allowed" if run.ended(after) else "so learning goes on"
                blocks.append(f"Epoch {epoch:,} ends. It had a correction at step {latest:,}, {sequel}.")
        return [
            *blocks,
            Details("The weights now", lambda: [weights_table(run, after)]),
            all_rows(run, after, "Every training row with these weights"),
        ]
