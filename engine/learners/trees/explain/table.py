"""A decision tree's rows in the Steps table."""

from collections.abc import Sequence

from ....core import roles
from ....core.roles import Cell
from ....core.run import State
from ..algorithm import TreeRun
from ..formulas import branches, question


@roles.table_columns.register
def _table_columns(run: TreeRun) -> Sequence[str]:
    name = run.grower.criterion_name
    return ["action", "question", "depth", "points", "yes", "no", name, f"{name} yes", f"{name} no", "gain", "α"]


@roles.table_row.register
def _table_row(run: TreeRun, before: State, after: State) -> Sequence[Cell]:
    tree, node, cut = run.order.grown, run.order.node_of(after.index), run.order.pruned_at(after.index)
    family = [node, *(side.node for side in branches(run.schema, tree, node))]
    return [
        "prune" if cut else "split",
        question(run.schema, tree, node),
        float(tree.depth[node]),
        *tree.weight[family],
        *tree.impurity[family],
        tree.gain[node],
        cut.alpha if cut else "",
    ]
