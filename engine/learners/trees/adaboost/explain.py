"""The steps and predictions of AdaBoost, in words and formulas, and its rows in the Steps table."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ....explain.explanation import Explanation, Formula, compared
from ....explain.expression import Expression, Mark, Number, exp, ln, total
from ....explain.notation import counted, figure
from ....explain.sums import summed
from ....picking import leading
from ..ensemble.explain import baseline_formulas, member_mark, output_name, shown_member, shown_row, tree_cells
from .algorithm import LEAST_WEIGHT, AdaBoostRun
from .model import AdaBoostModel


@roles.explain_step.register
def _explain_step(run: AdaBoostRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    if before is None:
        weight = Formula("weight", run.row_weights(0)[0], "1 / n", Number(1) / len(run.problem))
        sentence = "There is no tree yet, and every point has the same weight."
        return Explanation(sentence, (weight, *baseline_formulas(run.model(after))))
    position = shown_member(after, focus)
    member, error, mark = run.members[position], run.errors[position], member_mark(position)
    name, weights = f"Tree {position + 1}", run.row_weights(position)
    missed = run.gets_wrong(member.tree)
    wrong = np.flatnonzero(missed)[leading(weights[missed])]
    work = summed(weights[wrong], lambda i: run.row_mark(wrong[i]), most=4)
    lines = [Formula("ε", error, "Σ weight of wrong points", work, mark)]
    if not error:
        lines.append(Formula("α", member.alpha, mark=mark, remark="1 more than all earlier trees together"))
        return Explanation(
            f"{name} gets every point right, so it decides alone and boosting stops.", (*lines,), (mark,)
        )
    if not member.alpha:
        sentence = f"{name} is no better than guessing (ε = {figure(run.chance)}), so its α is 0 and boosting stops."
        return Explanation(sentence, tuple(lines), (mark,))
    row = shown_row(run, focus, wrong[0])
    lines += _alpha_formula(run, position), _weight_formula(run, position, row, weights[row], bool(missed[row]))
    sentence = (
        f"{name} gets {counted(len(wrong), 'point')} wrong. They gain weight, so they matter more to the next tree."
    )
    return Explanation(sentence, tuple(lines), (mark, run.row_mark(row)))


def _alpha_formula(run: AdaBoostRun, position: int) -> Formula:
    error, classes = Number(run.errors[position], member_mark(position)), run.problem.class_count
    rule, work = "ln((1 − ε) / ε)", ln((1 - error) / error)
    if classes > 2:
        rule, work = f"({rule} + ln(K − 1))", total([work, ln(classes - 1)])
    rule, work = f"rate · {rule}", run.learner.learning_rate * work
    return Formula("α", run.members[position].alpha, rule, work, member_mark(position))


def _weight_formula(run: AdaBoostRun, position: int, row: int, old: float, wrong: bool) -> Formula:
    name, mark = f"weight of point {run.problem.rows[row] + 1}", run.row_mark(row)
    new = run.row_weights(position + 1)[row]
    if min(old, new, run.errors[position] / 1e6) <= LEAST_WEIGHT:
        return Formula(name, new, mark=mark, remark="weights are kept from vanishing", assigns=True)
    error, growth = Number(run.errors[position]), exp(Number(run.members[position].alpha, member_mark(position)))
    work: Expression = Number(old, mark) * growth if wrong else Number(old, mark)
    rule = f"old{' · exp(α)' if wrong else ''} / (1 − ε + ε · exp(α))"
    return Formula(name, new, rule, work / (1 - error + error * growth), mark, assigns=True)


@roles.table_columns.register
def _table_columns(run: AdaBoostRun) -> Sequence[str]:
    return ["first question", "leaves", "depth", "ε", "α", "largest weight"]


@roles.table_row.register
def _table_row(run: AdaBoostRun, before: State, after: State) -> Sequence[Cell]:
    at = before.index
    return [*tree_cells(run, at), run.errors[at], run.members[at].alpha, run.row_weights(at).max()]


@roles.explain_prediction.register
def _explain_prediction(model: AdaBoostModel, prepared: Floats) -> Explanation:
    if not model.alphas.any():
        return Explanation("No tree has a vote yet, so every point gets the same answer.", baseline_formulas(model))
    votes, outputs = model.votes_for(prepared), model.compute(prepared[None])[0]
    winner, lines = outputs.argmax(), []
    for label in leading(outputs, 3):
        voters = np.flatnonzero(votes[:, label])
        work = summed(votes[voters, label], lambda i, of=voters: member_mark(of[i]))  # type: ignore[misc]
        lines.append(Formula(f"vote for {model.class_name(label)}", votes[:, label].sum(), "Σ α", work))
    lines = compared(lines)
    share = Number(votes[:, winner].sum()) / model.alphas.sum()
    lines.append(Formula(output_name(model, winner), outputs[winner], "its vote / all votes", share))
    voting = f"{np.count_nonzero(votes[:, winner]):,} of {counted(len(votes), 'tree')}"
    return Explanation(
        f"Each tree gives its α to one class. {model.class_name(winner)} gets most, from {voting}.", tuple(lines)
    )
