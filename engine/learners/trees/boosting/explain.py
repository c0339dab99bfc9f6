"""The steps and predictions of gradient boosting, in words and formulas, and its rows in the Steps table."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Floats, Ints
from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ....explain.explanation import Explanation, Formula, compared
from ....explain.expression import Expression, Mark, Number, exp, ln, total
from ....explain.notation import counted, figure
from ....explain.sums import summed
from ....picking import leading
from ..ensemble.explain import member_mark, output_name, shown_member, shown_row, tree_cells
from ..formulas import answer, points
from .algorithm import LONGEST_STEP, BoostingRun, newton_sums
from .model import BoostingModel


def _score_name(model: BoostingModel, column: int) -> str:
    return "ŷ" if model.classes is None else "F" if len(model.baseline) == 1 else f"F({model.class_name(column)})"


@roles.explain_step.register
def _explain_step(run: BoostingRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    model = run.model(after)
    if before is None:
        start = "the log-odds of the classes" if run.classes else "the mean"
        return Explanation(f"There is no tree yet. Every point starts from {start}.", _start_formulas(run, model))
    position = shown_member(after, focus)
    member, round_ = run.members[position], position // run.steps_per_epoch
    column, predictions, residuals = member.column, run.predictions(round_)[member.column], run.residuals(position)
    row = shown_row(run, focus, int(np.abs(residuals).argmax()))
    leaf = int(member.tree.leaf_of(run.prepared[row, None])[0])
    mark, point = member_mark(position), run.row_mark(row)
    old = run.totals(position, run.prepared)[column, row] + run.baseline[column]
    difference = Number(run.targets[column, row], point) - predictions[row]
    step = _leaf_formula(run, position, leaf, predictions)
    update = Number(old, point) + member.alpha * Number(step.result, mark)
    new = run.totals(position + 1, run.prepared)[column, row] + run.baseline[column]
    lines = (
        Formula("r", residuals[row], "y − p" if run.classes else "y − ŷ", difference, point),
        step,
        Formula(_score_name(model, column), new, "old + rate · leaf", update, point, assigns=True),
    )
    label = column if run.steps_per_epoch > 1 else 1
    what = f"the residuals of class {model.class_name(label)}" if run.classes else "the residuals"
    follow = f"Point {run.problem.rows[row] + 1} lands in a leaf of {points(member.tree, leaf)}."
    return Explanation(f"Tree {position + 1} is fitted to {what}. {follow}", lines, (mark, point))


def _start_formulas(run: BoostingRun, model: BoostingModel) -> tuple[Formula, ...]:
    rows = len(run.problem)
    if not run.classes:
        return (Formula("ŷ", run.baseline[0], "Σ y / n", Number(run.problem.target.sum()) / rows),)
    counts: Ints = np.bincount(run.problem.target)
    if run.classes == 2:
        rule = f"ln({model.class_name(1)} / {model.class_name(0)})"
        return (Formula("F", run.baseline[0], rule, ln(Number(counts[1]) / counts[0])),)
    return tuple(
        Formula(_score_name(model, k), run.baseline[k], "ln(share)", ln(Number(counts[k]) / rows))
        for k in range(min(run.classes, 4))
    )


def _leaf_formula(run: BoostingRun, position: int, leaf: int, predictions: Floats) -> Formula:
    member, mark = run.members[position], member_mark(position)
    tree, value = member.tree, member.votes[leaf, 0] / member.alpha
    if not run.classes:
        return Formula(
            "leaf", value, "Σ r / n", Number(tree.value[leaf, 0] * tree.weight[leaf]) / tree.weight[leaf], mark
        )
    chosen = run.chosen(position // run.steps_per_epoch)
    residual, curvature = newton_sums(tree, tree.leaf_of(run.prepared), predictions, chosen)
    if abs(member.votes[leaf, 0]) == LONGEST_STEP or curvature[leaf] < 1e-150:
        return Formula("leaf", value, mark=mark, remark=f"a score moves by {figure(LONGEST_STEP)} at most")
    rule = "Σ r / Σ p(1 − p)"
    work: Expression = Number(residual[leaf]) / curvature[leaf]
    if run.steps_per_epoch > 1:
        rule, work = f"{rule} · (K − 1) / K", work * (run.classes - 1) / run.classes
    return Formula("leaf", value, rule, work, mark)


@roles.table_columns.register
def _table_columns(run: BoostingRun) -> Sequence[str]:
    label = ["class"] if run.steps_per_epoch > 1 else []
    return [*label, "first question", "leaves", "depth", "mean |r|", "least step", "greatest step", "loss"]


@roles.table_row.register
def _table_row(run: BoostingRun, before: State, after: State) -> Sequence[Cell]:
    member = run.members[before.index]
    label = [run.model(before).class_name(member.column)] if run.steps_per_epoch > 1 else []
    steps, residual = member.votes[member.tree.leaves], np.abs(run.residuals(before.index)).mean()
    return [*label, *tree_cells(run, before.index), residual, steps.min(), steps.max(), run.objective(after)]


@roles.explain_prediction.register
def _explain_prediction(model: BoostingModel, prepared: Floats) -> Explanation:
    votes, totals, step = model.votes_for(prepared), model.totals(prepared[None]), len(model.baseline)
    scores, outputs, lines = totals[:, 0] + model.baseline, model.from_totals(totals)[0], []
    for column in leading(scores, 3):
        own = np.arange(column, len(votes), step)
        added = summed(votes[own, column], lambda i, of=own: member_mark(of[i]), 5)  # type: ignore[misc]
        work = Number(model.baseline[column]) + added
        lines.append(Formula(_score_name(model, column), scores[column], "start + Σ rate · leaf", work))
    lines = compared(lines)
    predicted, trees = answer(model.schema, outputs), counted(len(votes), "tree")
    if model.classes is None:
        return Explanation(f"The mean plus the corrections of {trees} comes to {predicted}.", tuple(lines))
    if step == 1:
        lines.append(Formula(output_name(model, 1), outputs[1], "1 / (1 + exp(−F))", 1 / (1 + exp(-scores[0]))))
        sentence = (
            f"The corrections of {trees} add up to the log-odds of {model.class_name(1)}. The answer is {predicted}."
        )
        return Explanation(sentence, tuple(lines))
    winner = int(outputs.argmax())
    work = 1 / total([exp(Number(score) - scores[winner]) for score in np.sort(scores)[::-1]], 4)
    lines.append(
        Formula(output_name(model, winner), outputs[winner], f"1 / Σ exp(F − {_score_name(model, winner)})", work)
    )
    return Explanation(f"Each class adds up its own trees, and {predicted} has the highest score.", tuple(lines))
