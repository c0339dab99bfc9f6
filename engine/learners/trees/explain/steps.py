"""The explanation of a step that splits a node, and of a leaf."""

import numpy as np

from ....core import roles
from ....core.run import State
from ....explain.explanation import Explanation
from ....explain.expression import Mark
from ....explain.notation import figure, series
from ....explain.working import Block, Section
from ..algorithm import TreeRun
from ..formulas import (
    MOST_BRANCHES,
    answer,
    branches,
    conditions,
    impurity_formula,
    node_mark,
    points,
    question,
    ratio_formulas,
    split_formulas,
    value_formulas,
)
from ..node_working import NodeWorking
from ..tree import Tree
from ..working import class_weights_section, points_table
from .pruning import end_of_pruning, explain_pruning

_MOST_CONDITIONS = 12


def shown_node(run: TreeRun, state: State, focus: Mark | None) -> int:
    """The node that the user selected, if the tree has it now, or else the one that the step changed."""
    if focus and focus.kind == "node" and focus.key in run.model(state).tree.nodes:
        return int(np.asarray(focus.key))
    return run.order.node_of(state.index) if state.index else 0


@roles.explain_step.register
def _explain_step(run: TreeRun, before: State | None, after: State, focus: Mark | None) -> Explanation:
    tree, node = run.model(after).tree, shown_node(run, after, focus)
    cut = run.order.pruned_at(after.index)
    if cut and cut.node == node:
        return explain_pruning(run, after.index, cut)
    return _explain_split(run, after.index, tree, node) if tree.asks[node] else _explain_leaf(run, after, tree, node)


def _points_section(run: TreeRun, working: NodeWorking) -> Section:
    tree, node = working.search.tree, working.search.node
    size = f"n = {tree.weight[node]:,.0f}"
    if run.class_weights:
        size = f"{points(tree, node)}, which weigh n = {figure(tree.weight[node])}"
    held = f"The root holds all the training points: {size}."
    if node:
        where = conditions(run.schema, tree, node, _MOST_CONDITIONS)
        held = f"The node holds the points with {where}: {size}."
    return Section("The node's points", [held, points_table(run, working.search.rows)])


def _explain_split(run: TreeRun, step: int, tree: Tree, node: int) -> Explanation:
    asked = f"“{question(run.schema, tree, node)}?”"
    among = " of the inputs drawn" if run.grower.rules.max_features else ""
    sides, by_ratio = branches(run.schema, tree, node), run.grower.rules.by_ratio
    way = "down the “{}” branch" if len(sides) == 2 else "to “{}”"
    parts = "it sends " + series([f"{tree.sizes[side.node]:,.0f} {way.format(side.answer)}" for side in sides])
    if len(sides) > MOST_BRANCHES:
        parts = f"it has {len(sides):,} branches"
    merit = "has the largest gain ratio" if by_ratio else "gains most"
    sentence = f"For these {points(tree, node)}, {asked} {merit}{among}: {parts}."
    if not tree.gain[node]:
        sentence = f"No question gains anything for these {points(tree, node)}, but later ones may: ask {asked}"

    def sections() -> list[Section]:
        working = NodeWorking(run.schema, run.search_at(node))
        return [
            class_weights_section(run.schema),
            _points_section(run, working),
            Section("Before the split", working.impurity()),
            Section("The candidates", working.candidates()),
            Section("The split", working.split()),
            *end_of_pruning(run, step),
        ]

    lines = split_formulas(run.schema, tree, node, run.grower.criterion_name)
    if by_ratio:
        lines += ratio_formulas(tree, node)
    return Explanation(sentence, lines, (node_mark(node),), sections)


def _explain_leaf(run: TreeRun, state: State, tree: Tree, node: int) -> Explanation:
    predicted, reason = answer(run.schema, tree.value[node]), _why_leaf(run, node)
    held = f"{'This' if state.index else 'No question is asked yet. One'} leaf holds {points(tree, node)}"
    values = value_formulas(run.schema, tree, node)
    if not tree.weight[node]:
        sentence = f"No training point comes down this branch, so it predicts what the node above does: {predicted}."
        return Explanation(sentence, values, (node_mark(node),))

    def sections() -> list[Section]:
        working = NodeWorking(run.schema, run.search_at(node))
        prediction: list[Block] = [*values, f"The leaf predicts {predicted}. {reason}".strip()]
        return [
            class_weights_section(run.schema),
            _points_section(run, working),
            Section("Their impurity", working.impurity("")),
            Section("The prediction", prediction),
        ]

    lines = *values, impurity_formula(tree, node, run.grower.criterion_name)
    return Explanation(f"{held} and predicts {predicted}. {reason}".strip(), lines, (node_mark(node),), sections)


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
    if tree.sizes[node] < max(learner.min_samples_split, 2 * learner.min_samples_leaf):
        return "It has too few points to split."
    if learner.min_samples_leaf > 1:
        return "No question parts them into leaves that are large enough."
    return "No question parts them."
