"""The parts of explanations that all ensembles share."""

from typing import Any

from ....core.roles import Cell
from ....core.run import State
from ....explain.explanation import Formula
from ....explain.expression import Mark
from ..formulas import question
from .algorithm import EnsembleRun
from .model import EnsembleModel


def member_mark(position: int) -> Mark:
    return Mark("member", int(position))


def output_name(model: EnsembleModel, position: Any) -> str:
    return "ŷ" if model.classes is None else f"P({model.class_name(position)})"


def baseline_formulas(model: EnsembleModel) -> tuple[Formula, ...]:
    """What the model predicts before it has any tree."""
    remark = "the training mean" if model.classes is None else "its share of the training points"
    return tuple(Formula(output_name(model, k), value, remark=remark) for k, value in enumerate(model.baseline[:3]))


def shown_member(state: State, focus: Mark | None) -> int:
    """The member that the user selected, if it exists yet, or else the newest."""
    if focus and focus.kind == "member" and isinstance(focus.key, int) and 0 <= focus.key < state.index:
        return focus.key
    return state.index - 1


def tree_cells(run: EnsembleRun[Any], position: int) -> list[Cell]:
    """For the Steps table: a member's first question, leaves and depth."""
    tree = run.members[position].tree
    return [question(run.schema, tree, 0) if tree.asks[0] else "", float(len(tree.leaves)), float(tree.height)]


def shown_row(run: EnsembleRun[Any], focus: Mark | None, otherwise: int) -> int:
    """The training row that the user selected, or else the row `otherwise`."""
    if focus and focus.kind == "row" and focus.key in run.problem.rows:
        return int((run.problem.rows == focus.key).argmax())
    return int(otherwise)
