"""The explanation of a step that prunes a branch."""

from dataclasses import replace

import numpy as np

from ....explain.explanation import Explanation
from ....explain.expression import Number
from ....explain.formula import Formula, compared
from ....explain.notation import digits_against, figure, in_full
from ....explain.sums import summed
from ....explain.working import Block, Row, Rule, Section, ValueTable
from ..algorithm import TreeRun
from ..formulas import conditions, impurity_formula, node_mark, question
from ..step_order import PrunedBranch, costs, savings
from ..tree import Tree
from ..working import class_weights_section

_ALPHA = "(leaf − branch) / (leaves − 1)"


def _leaf_cost(run: TreeRun, node: int, cost: float) -> Formula:
    tree, mark = run.order.grown, node_mark(node)
    work = Number(tree.weight[node], mark) / tree.weight[0] * Number(tree.impurity[node], mark)
    share = "share of weight" if run.class_weights else "share of points"
    return Formula("cost as a leaf", cost, f"{share} · {run.grower.criterion_name}", work, mark)


def _alpha(run: TreeRun, cut: PrunedBranch) -> Formula:
    mark = node_mark(cut.node)
    work = (Number(cut.leaf_cost, mark) - cut.branch_cost) / (Number(cut.leaves) - 1)
    return Formula("α", cut.alpha, _ALPHA, work, mark, digits=digits_against(cut.alpha, run.learner.ccp_alpha))


def explain_pruning(run: TreeRun, step: int, cut: PrunedBranch) -> Explanation:
    added_up = Formula("cost as a branch", cut.branch_cost, remark=f"the same, added over its {cut.leaves:,} leaves")
    as_leaf, as_branch = compared([_leaf_cost(run, cut.node, cut.leaf_cost), added_up])
    alpha = replace(_alpha(run, cut), remark=f"≤ {in_full(run.learner.ccp_alpha)}")

    def sections() -> list[Section]:
        tree = run.order.tree_at(step - 1)
        leaves = np.array([node for node in _below(tree, cut.node) if not tree.asks[node]])
        leaf_costs = costs(tree)[leaves]

        def leaf_row(place: int) -> Row:
            leaf = int(leaves[place])
            impurity = impurity_formula(tree, leaf, run.grower.criterion_name)
            cells = conditions(run.schema, tree, leaf), tree.weight[leaf], impurity
            return Row((*cells, _leaf_cost(run, leaf, leaf_costs[place])), node_mark(leaf))

        held = f"{tree.weight[cut.node]:,.0f} of the {tree.weight[0]:,.0f} points"
        if run.class_weights:
            held = f"a weight of {figure(tree.weight[cut.node])}, out of {tree.weight[0]:,.0f}"
        weakest: list[Block] = [
            "Its leaves:",
            ValueTable(("where", "n", run.grower.criterion_name, "cost"), len(leaves), leaf_row),
            replace(as_branch, work=summed(leaf_costs, lambda i: node_mark(leaves[i])), remark=""),
            f"As one leaf, it would hold {held}:",
            impurity_formula(tree, cut.node, run.grower.criterion_name),
            as_leaf,
            alpha,
        ]
        return [
            class_weights_section(run.schema),
            Section("What each branch is worth", [*_rules(run, tree), _branch_table(run, tree, cut.node)]),
            Section("The weakest branch", weakest),
            *end_of_pruning(run, step),
        ]

    asked = question(run.schema, run.order.grown, cut.node)
    sentence = f"The branch at “{asked}?” removes least impurity per leaf, so it is pruned."
    return Explanation(sentence, (as_leaf, as_branch, alpha), (node_mark(cut.node),), sections)


def end_of_pruning(run: TreeRun, step: int) -> list[Section]:
    """At the last step of a run that prunes: why the other branches stay."""
    if not run.learner.ccp_alpha or step < run.limit or not (tree := run.order.tree_at(step)).asks[0]:
        return []
    rules = [] if run.order.pruned_at(step) else _rules(run, tree)
    verdict = f"Every α is above {in_full(run.learner.ccp_alpha)}, so all these branches stay."
    return [Section("What is left", [*rules, _branch_table(run, tree, None), verdict])]


def _rules(run: TreeRun, tree: Tree) -> list[Block]:
    share = f"n / {tree.weight[0]:.0f}"
    return [
        Rule(
            f"cost = {share} · {run.grower.criterion_name}", "for a leaf of n points; a branch costs what its leaves do"
        ),
        Rule(f"α = {_ALPHA}", "the cost that each extra leaf saves"),
    ]


def _below(tree: Tree, node: int) -> list[int]:
    nodes = [node]
    for each in nodes:
        nodes += tree.children(each)
    return nodes


def _branch_table(run: TreeRun, tree: Tree, weakest: int | None) -> ValueTable:
    """Every branch, the weakest first."""
    asking, as_leaf = np.flatnonzero(tree.asks), costs(tree)
    as_branch, alphas = tree.totals(as_leaf * ~tree.asks), savings(tree) / (tree.leaf_counts - 1).clip(1)
    asking = asking[np.lexsort((alphas[asking], asking != weakest))]

    def row(place: int) -> Row:
        node = int(asking[place])
        cut = PrunedBranch(node, tree.leaf_counts[node], as_leaf[node], as_branch[node], alphas[node])
        cells = question(run.schema, tree, node), tree.weight[node], float(cut.leaves)
        worked = _leaf_cost(run, node, cut.leaf_cost), cut.branch_cost, _alpha(run, cut)
        return Row((*cells, *worked), node_mark(node), node == weakest)

    return ValueTable(("question", "n", "leaves", "cost as a leaf", "cost as a branch", "α"), len(asking), row)
