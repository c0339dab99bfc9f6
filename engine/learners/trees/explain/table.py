"""A decision tree's rows in the Steps table."""

from collections.abc import Sequence

from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ..algorithm import TreeRun
from ..formulas import branches, conditions, question, ratio_formulas
from ..gains import gains_by_column

_MOST_COLUMNS, _MOST_ROWS = 8, 1000  # of a data set for which every input's gain is listed


def _listed_inputs(run: TreeRun) -> Sequence[str]:
    names = run.schema.preparation.names
    return names if 1 < len(names) <= _MOST_COLUMNS and len(run.problem) <= _MOST_ROWS else ()


@roles.table_columns.register
def _table_columns(run: TreeRun) -> Sequence[str]:
    name, by_ratio = run.grower.criterion_name, run.grower.rules.by_ratio
    split = ["yes", "no", name, f"{name} yes", f"{name} no"]
    if run.grower.labels.any():
        split = ["where", "branches", name, f"{name} after"]
    ratios = ["split information", "gain ratio"] if by_ratio else []
    inputs = [f"{'ratio' if by_ratio else 'gain'} of {each}" for each in _listed_inputs(run)]
    return ["action", "question", "depth", "points", *split, "gain", *ratios, "α", *inputs]


@roles.table_row.register
def _table_row(run: TreeRun, before: State, after: State) -> Sequence[Cell]:
    tree, node, cut = run.order.grown, run.order.node_of(after.index), run.order.pruned_at(after.index)
    sides, by_ratio = [side.node for side in branches(run.schema, tree, node)], run.grower.rules.by_ratio
    split: list[Cell] = [*tree.sizes[sides], *tree.impurity[[node, *sides]]]
    if run.grower.labels.any():
        left = tree.weight[sides] @ tree.impurity[sides] / tree.weight[node]
        split = [conditions(run.schema, tree, node), float(len(sides)), tree.impurity[node], left]
    merits: dict[str, Cell] = dict.fromkeys(_listed_inputs(run), "")
    if merits and not cut:
        merits |= {each.name: each.merit for each in gains_by_column(run.schema, run.search_at(node))}
    return [
        "prune" if cut else "split",
        question(run.schema, tree, node),
        float(tree.depth[node]),
        tree.sizes[node],
        *split,
        tree.gain[node],
        *([formula.result for formula in ratio_formulas(tree, node)] if by_ratio else []),
        cut.alpha if cut else "",
        *merits.values(),
    ]
