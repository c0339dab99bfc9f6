"""A decision tree's steps and predictions, in words and formulas, and its rows in the Steps table."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.roles import Cell
from ...core.run import State
from ...explain.explanation import Explanation, Formula, compared
from ...explain.expression import Mark, Number
from ...explain.notation import counted, digits_against, in_full
from .algorithm import TreeRun
from .formulas import (
    answer,
    impurity_formula,
    node_mark,
    path_formulas,
    points,
    question,
    split_formulas,
    value_formulas,
)
from .model import TreeModel
from .step_order import PrunedBranch


def shown_node(run: TreeRun, state: State, focus: Mark | None) -> int:
    """The node that the user selected, if the tree has it now, or else the one that the step changed."""
    if focus and focus.kind == "node" and focus.key in run.model(state).tree.nodes:
        return int(np.asarray(focus.key))
    return run.order.node_of(state.index) if state.index else 0


@roles.explain_step.register
def _explain_step(run: TreeRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    tree, node, criterion = run.model(after).tree, shown_node(run, after, focus), run.grower.criterion_name
    cut = run.order.pruned_at(after.index)
    if cut and cut.node == node:
        return _explain_pruning(run, cut)
    if not tree.asks[node]:
        predicted = answer(run.schema, tree.value[node])
        held = f"{'This' if after.index else 'No question is asked yet. One'} leaf holds {points(tree, node)}"
        lines = (
            *value_formulas(run.schema, tree, node),
            impurity_formula(tree, node, criterion),
        )
        return Explanation(
            f"{held} and predicts {predicted}. {_why_leaf(run, node)}".strip(), lines, (node_mark(node),)
        )
    yes, no = (f"{tree.weight[tree.left[node] + side]:,.0f}" for side in (0, 1))
    asked = f"“{question(run.schema, tree, node)}?”"
    among = " of the inputs drawn" if run.grower.rules.max_features else ""
    sentence = f"For these {points(tree, node)}, {asked} gains most{among}: yes for {yes}, no for {no}."
    if not tree.gain[node]:
        sentence = f"No question gains anything for these {points(tree, node)}, but later ones may: ask {asked}"
    return Explanation(sentence, split_formulas(tree, node, criterion), (node_mark(node),))


def _why_leaf(run: TreeRun, node: int) -> str:
    order, learner = run.order, run.learner
    tree = order.grown
    if not tree.impurity[node]:
        return "They all agree, so there is nothing to split."
    if order.added[node] <= len(order):
        return "" if order.removed[node] > len(order) else "A split here is pruned away later."
    if tree.depth[node] == learner.max_depth:
        return "It is at the depth limit."
    if tree.asks[node] or tree.depth[node] == run.grower.rules.max_depth:
        return "The tree has reached its limit of leaves."
    if tree.weight[node] < max(learner.min_samples_split, 2 * learner.min_samples_leaf):
        return "It has too few points to split."
    if learner.min_samples_leaf > 1:
        return "No question parts them into leaves that are large enough."
    return "No question parts them."


def _explain_pruning(run: TreeRun, cut: PrunedBranch) -> Explanation:
    tree, mark = run.order.grown, node_mark(cut.node)
    as_leaf = Number(tree.weight[cut.node], mark) / tree.weight[0] * Number(tree.impurity[cut.node], mark)
    alpha = (Number(cut.leaf_cost, mark) - cut.branch_cost) / (Number(cut.leaves) - 1)
    share = f"share of points · {run.grower.criterion_name}"
    costs = (
        Formula("cost as a leaf", cut.leaf_cost, share, as_leaf, mark),
        Formula("cost as a branch", cut.branch_cost, remark=f"the same, added over its {cut.leaves:,} leaves"),
    )
    limit, rule = run.learner.ccp_alpha, "(leaf − branch) / (leaves − 1)"
    digits = digits_against(cut.alpha, limit)
    lines = (*compared(costs), Formula("α", cut.alpha, rule, alpha, mark, f"≤ {in_full(limit)}", digits=digits))
    asked = question(run.schema, tree, cut.node)
    return Explanation(f"The branch at “{asked}?” removes least impurity per leaf, so it is pruned.", lines, (mark,))


@roles.table_columns.register
def _table_columns(run: TreeRun) -> Sequence[str]:
    name = run.grower.criterion_name
    return ["action", "question", "depth", "points", "yes", "no", name, f"{name} yes", f"{name} no", "gain", "α"]


@roles.table_row.register
def _table_row(run: TreeRun, before: State, after: State) -> Sequence[Cell]:
    tree, node, cut = run.order.grown, run.order.node_of(after.index), run.order.pruned_at(after.index)
    family = [node, tree.left[node], tree.left[node] + 1]
    return [
        "prune" if cut else "split",
        question(run.schema, tree, node),
        float(tree.depth[node]),
        *tree.weight[family],
        *tree.impurity[family],
        tree.gain[node],
        cut.alpha if cut else "",
    ]


@roles.explain_prediction.register
def _explain_prediction(model: TreeModel, prepared: Floats) -> Explanation:
    tree, schema = model.tree, model.schema
    leaf = int(tree.leaf_of(prepared[None])[0])
    path, predicted = tree.path_to(leaf), answer(schema, tree.value[leaf])
    way = f"After {counted(len(path) - 1, 'question')}" if leaf else "With no question to ask,"
    if model.classes is None:
        result = f"Their mean, {predicted}, is the prediction"
    elif np.count_nonzero(tree.value[leaf] == tree.value[leaf].max()) > 1:
        result = f"The classes tie there, so the first wins: {predicted}"
    else:
        result = f"The commonest class there is {predicted}"
    return Explanation(
        f"{way} it lands in a leaf of {points(tree, leaf)}. {result}.",
        path_formulas(schema, tree, path, prepared) + value_formulas(schema, tree, leaf),
        tuple(map(node_mark, path)),
    )
