"""The parts of explanations that all ensembles share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ....arrays import Floats
from ....core.roles import Cell
from ....core.run import State
from ....explain.expression import Expression, Mark, Number
from ....explain.formula import Formula
from ....explain.notation import literal
from ....explain.sums import summed
from ....explain.working import Entry, Row, Section, ValueTable
from ..candidates import NodeSearch
from ..formulas import conditions, node_mark, question
from ..node_working import NodeWorking
from ..working import points_table
from .algorithm import EnsembleRun
from .model import EnsembleModel, Member

_MOST_ROWS_ACROSS = 30


def member_mark(position: int) -> Mark:
    return Mark("member", int(position))


def output_name(model: EnsembleModel, position: Any) -> str:
    return "ŷ" if model.classes is None else f"P({literal(model.class_name(position))})"


def baseline_formulas(model: EnsembleModel) -> tuple[Formula, ...]:
    """What the model predicts before it has any tree."""
    remark = "the training mean" if model.classes is None else "its share of the training points"
    if model.schema.class_weights:
        remark = "its share of the weight"
    return tuple(Formula(output_name(model, k), value, remark=remark) for k, value in enumerate(model.baseline[:3]))


def shown_member(state: State, focus: Mark | None) -> int:
    """The member that the user selected, if it exists yet, or else the newest."""
    if focus and focus.kind == "member" and isinstance(focus.key, int) and 0 <= focus.key < state.index:
        return focus.key
    return state.index - 1


def root_working(
    run: EnsembleRun[Any], position: int, search: NodeSearch, focus: Mark | None, target: str = "y"
) -> NodeWorking:
    """The writer of a member's first search. Its nodes can be lit only while the user has that tree open."""
    mark = member_mark(position)
    return NodeWorking(run.schema, search, node_mark if focus == mark else lambda _: mark, target)


def votes_table(
    model: EnsembleModel,
    prepared: Floats,
    columns: Sequence[str],
    cells: Callable[[Member, int], Sequence[Entry]],
    footer: Sequence[Entry] = (),
) -> ValueTable:
    """A row for each tree: the leaf that an example reaches, and then the `cells` of that tree and leaf."""

    def row(position: int) -> Row:
        member = model.members[position]
        leaf = int(member.tree.leaf_of(prepared[None])[0])
        where = conditions(model.schema, member.tree, leaf, 2)
        return Row((f"{position + 1:,}", where, *cells(member, leaf)), member_mark(position))

    return ValueTable(("tree", "leaf", *columns), len(model.members), row, 0, ("Σ", "", *footer) if footer else ())


def start_sections(run: EnsembleRun[Any], model: EnsembleModel, class_weights: Section) -> list[Section]:
    """Step 0 of an ensemble that starts from the class shares or the mean."""
    rows, target = len(run.problem), run.problem.target
    if model.classes is None:
        worked = [Formula("ŷ", model.baseline[0], "Σ y / n", summed(target, run.row_mark) / rows)]
    else:
        worked = [
            Formula(output_name(model, label), model.baseline[label], "", class_total(run, label) / rows)
            for label in range(run.problem.class_count)
        ]
    return [points_section(run), class_weights, Section("The prediction without a tree", worked)]


def class_total(run: EnsembleRun[Any], label: int) -> Expression:
    """A class's number of training rows, times any class weight."""
    count = Number(int(np.count_nonzero(run.problem.target == label)))
    return count * run.class_weights.by_class[label] if run.class_weights else count


def points_section(run: EnsembleRun[Any]) -> Section:
    return Section("The training points", [f"There are n = {len(run.problem):,}.", points_table(run)])


def lists_each_row(run: EnsembleRun[Any]) -> bool:
    """Whether the Steps table has a column for each training row."""
    return len(run.problem) <= _MOST_ROWS_ACROSS


def tree_cells(run: EnsembleRun[Any], position: int) -> list[Cell]:
    """For the Steps table: a member's first question, leaves and depth."""
    tree = run.members[position].tree
    return [question(run.schema, tree, 0) if tree.asks[0] else "", float(len(tree.leaves)), float(tree.height)]


def shown_row(run: EnsembleRun[Any], focus: Mark | None, otherwise: int) -> int:
    """The training row that the user selected, or else the row `otherwise`."""
    if focus and focus.kind == "row" and focus.key in run.problem.rows:
        return int((run.problem.rows == focus.key).argmax())
    return int(otherwise)
