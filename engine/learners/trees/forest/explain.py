"""The steps and predictions of a random forest, in words and formulas, and its rows in the Steps table."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ....explain.explanation import Explanation, Formula
from ....explain.expression import Mark, Number
from ....explain.notation import counted, figure
from ....explain.sums import summed
from ....picking import leading
from ..ensemble.explain import baseline_formulas, member_mark, output_name, shown_member, tree_cells
from ..formulas import answer
from .algorithm import ForestRun
from .model import ForestModel


@roles.explain_step.register
def _explain_step(run: ForestRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    if before is None:
        return Explanation("There is no tree yet.", baseline_formulas(run.model(after)))
    position, rows = shown_member(after, focus), len(run.problem)
    tree, mark, width = run.members[position].tree, member_mark(position), run.prepared.shape[1]
    left_out = rows - int(np.count_nonzero(run.times_drawn(position)))
    sample = f"{rows:,} points drawn with replacement" if run.learner.bootstrap else "all the points"
    inputs = "every input" if run.tries == width else f"{run.tries:,} of the {width:,} inputs, drawn at random"
    grew = f"Tree {position + 1} grew {counted(len(tree.leaves), 'leaf', 'leaves')}"
    remark = "of the points: a bootstrap sample misses about 1/e = 0.3679" if run.learner.bootstrap else ""
    lines = [Formula("left out", left_out / rows, "", Number(left_out, mark) / rows, mark, remark)]
    record = run.out_of_bag(position + 1)[-1]
    if record.rows:
        rule = "wrong / judged" if run.problem.class_count else "Σ(y − ŷ)² / judged"
        work, remark = Number(record.errors) / record.rows, "each point is judged by the trees that never drew it"
        lines.append(Formula("out-of-bag error", record.error, rule, work, Mark("curve", "out of bag"), remark))
    return Explanation(f"{grew} on {sample}. Each node tried {inputs}.", tuple(lines), (mark,))


@roles.table_columns.register
def _table_columns(run: ForestRun) -> Sequence[str]:
    return ["first question", "leaves", "depth", "points drawn", "left out", "out-of-bag error"]


@roles.table_row.register
def _table_row(run: ForestRun, before: State, after: State) -> Sequence[Cell]:
    drawn = float(np.count_nonzero(run.times_drawn(before.index)))
    record = run.out_of_bag(after.index)[-1]
    return [*tree_cells(run, before.index), drawn, len(run.problem) - drawn, record.error if record.rows else ""]


@roles.explain_prediction.register
def _explain_prediction(model: ForestModel, prepared: Floats) -> Explanation:
    if not model.members:
        return Explanation("There is no tree yet, so every point gets the same answer.", baseline_formulas(model))
    votes, outputs, count = model.votes_for(prepared), model.compute(prepared[None])[0], len(model.members)
    rule = "mean of the trees' answers" if model.classes is None else "mean of the trees' shares"
    lines = tuple(
        Formula(output_name(model, k), outputs[k], rule, summed(votes[:, k], member_mark) / count)
        for k in leading(outputs, 3)
    )
    predicted = answer(model.schema, outputs)
    if model.classes is None:
        spread = f"from {figure(votes.min())} to {figure(votes.max())}"
        return Explanation(f"The trees' answers run {spread}. Their mean is {predicted}.", lines)
    agreeing = np.count_nonzero(votes.argmax(axis=1) == outputs.argmax())
    tied = ", as the first of the classes that tie" if np.count_nonzero(outputs == outputs.max()) > 1 else ""
    return Explanation(f"{predicted} wins the vote{tied}. It leads in {agreeing:,} of {counted(count, 'tree')}.", lines)
