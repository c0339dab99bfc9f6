"""The steps and predictions of a random forest, in words and formulas, and its rows in the Steps table."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....core.class_weights_working import class_weight_blocks
from ....core.roles import Cell
from ....core.run import State
from ....core.set_up import rows_table
from ....explain.explanation import Explanation
from ....explain.expression import Mark, Number
from ....explain.formula import Formula
from ....explain.notation import counted, figure
from ....explain.sums import summed
from ....explain.working import Block, Entry, Section, on_request
from ....pausing import pause_point
from ....picking import leading
from ..ensemble.explain import (
    baseline_formulas,
    member_mark,
    output_name,
    root_working,
    shown_member,
    start_sections,
    tree_cells,
    votes_table,
)
from ..ensemble.model import Member
from ..formulas import answer
from ..working import MOST_CLASSES_ACROSS, class_weights_section, points_table
from .algorithm import ForestRun, OutOfBagVotes
from .model import ForestModel

_FEW_ANSWERS = 2000  # trees × points; more take a while to gather


@roles.explain_step.register
def _explain_step(run: ForestRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    if before is None:
        model = run.model(after)
        start = partial(start_sections, run, model, _class_weights(run))
        return Explanation("There is no tree yet.", baseline_formulas(model), (), start)
    position, rows = shown_member(after, focus), len(run.problem)
    tree, mark, width = run.members[position].tree, member_mark(position), run.prepared.shape[1]
    left_out = rows - int(np.count_nonzero(run.times_drawn(position)))
    sample = f"{rows:,} points drawn with replacement" if run.learner.bootstrap else "all the points"
    inputs = "every input" if run.tries == width else f"{run.tries:,} of the {width:,} inputs, drawn at random"
    grew = f"Tree {position + 1} grew {counted(len(tree.leaves), 'leaf', 'leaves')}"
    remark = "of the points: a bootstrap sample misses about 1/e = 0.3679" if run.learner.bootstrap else ""
    by_weight = run.learner.bootstrap and run.class_weights is not None
    if by_weight:
        sample, remark = f"{sample}, each class about equally often", "of the points"
    lines = [Formula("left out", left_out / rows, "", Number(left_out, mark) / rows, mark, remark)]
    record = run.out_of_bag(position + 1)[-1]
    if record.rows:
        rule = "wrong / judged" if run.problem.class_count else "Σ(y − ŷ)² / judged"
        work, remark = Number(record.errors) / record.rows, "each point is judged by the trees that never drew it"
        lines.append(Formula("out-of-bag error", record.error, rule, work, Mark("curve", "out of bag"), remark))

    def sections() -> list[Section]:
        drawn = run.times_drawn(position)
        search = run.root_search(position, run.problem.target, drawn, run.seeds[position])
        more: dict[str, Callable[[int], Entry]] = {"chance": partial(_chance, run)} if by_weight else {}
        table = points_table(run, more=more | {"times drawn": lambda at: float(drawn[at])})
        counting = " A point counts as often as it was drawn." if run.learner.bootstrap else ""
        judging = [*_out_of_bag_blocks(run, position + 1), *lines[1:]] if record.rows else []
        return [
            _class_weights(run),
            Section("The sample", [f"Tree {position + 1} learns from {sample}.{counting}", table, lines[0]]),
            Section("The tree", root_working(run, position, search, focus).whole_tree()),
            Section("Out of bag", judging),
        ]

    return Explanation(f"{grew} on {sample}. Each node tried {inputs}.", tuple(lines), (mark,), sections)


def _class_weights(run: ForestRun) -> Section:
    if not run.learner.bootstrap:
        return class_weights_section(run.schema)
    return Section("Class weights", class_weight_blocks(run.schema, "Each draw picks a point with the chance q / m."))


def _chance(run: ForestRun, row: int) -> Formula:
    q, rows = run.class_weight_by_row[row], len(run.problem)
    return Formula("chance", q / rows, "q / m", Number(q) / rows, run.row_mark(row))


def _out_of_bag_blocks(run: ForestRun, count: int) -> list[Block]:
    """Each point's answer from those of the first `count` trees that never drew it."""

    def blocks() -> list[Block]:
        unseen = OutOfBagVotes(run.prepared, run.problem)
        for position in range(count):
            pause_point()
            unseen.add(run.members[position].tree, run.times_drawn(position))
        more: dict[str, Callable[[int], Entry]] = {
            "trees": lambda at: unseen.trees[at],
            "their answer": lambda at: answer(run.schema, unseen.votes[at] / unseen.trees[at]),
            "wrong" if run.problem.class_count else "(y − ŷ)²": lambda at: unseen.errors[at],
        }
        return [rows_table(run, np.flatnonzero(unseen.trees), more, inputs=False)]

    judged = counted(run.out_of_bag(count)[-1].rows, "point")
    summary = f"So far, at least one tree has left out each of {judged}. Only those trees judge it."
    return [summary, *on_request("Each point's answer", blocks, count * len(run.problem) <= _FEW_ANSWERS)]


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
    shown = leading(outputs, MOST_CLASSES_ACROSS)
    means = [Formula(output_name(model, k), outputs[k], rule, summed(votes[:, k], member_mark) / count) for k in shown]
    predicted = answer(model.schema, outputs)
    if model.classes is None:
        spread = f"from {figure(votes.min())} to {figure(votes.max())}"
        sentence = f"The trees' answers run {spread}. Their mean is {predicted}."
    else:
        agreeing = np.count_nonzero(votes.argmax(axis=1) == outputs.argmax())
        tied = ", as the first of the classes that tie" if np.count_nonzero(outputs == outputs.max()) > 1 else ""
        sentence = f"{predicted} wins the vote{tied}. It leads in {agreeing:,} of {counted(count, 'tree')}."

    def cells(member: Member, leaf: int) -> list[Entry]:
        return [member.tree.weight[leaf], *member.votes[leaf, shown]]

    def sections() -> list[Section]:
        columns = "n", *(output_name(model, k) for k in shown)
        given = "mean" if model.classes is None else "class shares"
        introduction = f"Each tree gives the {given} of the n points in the leaf that the example reaches."
        if model.members[0].tree.row_counts is not None:
            introduction += " A point counts by its class weight."
        if len(shown) < len(outputs):
            introduction += f" These are the {len(shown)} leading classes of {len(outputs):,}."
        table = votes_table(model, prepared, columns, cells, ("", *votes[:, shown].sum(axis=0)))
        return [Section("Each tree's vote", [introduction, table]), Section("The mean", means)]

    return Explanation(sentence, tuple(means[:3]), (), sections)
