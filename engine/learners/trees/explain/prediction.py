"""The explanation of a decision tree's prediction."""

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ....explain.notation import counted
from ....explain.working import Block, Section
from ..formulas import answer, node_mark, path_formulas, points, value_formulas
from ..model import TreeModel
from ..working import class_table, path_blocks


@roles.explain_prediction.register
def _explain_prediction(model: TreeModel, prepared: Floats) -> Explanation:
    tree, schema = model.tree, model.schema
    leaf = int(tree.leaf_of(prepared[None])[0])
    path, predicted = tree.path_to(leaf), answer(schema, tree.value[leaf])
    way = f"After {counted(len(path) - 1, 'question')}" if leaf else "With no question to ask,"
    if model.classes is None:
        result = f"Their mean, {predicted}, is the prediction."
    elif np.count_nonzero(tree.value[leaf] == tree.value[leaf].max()) > 1:
        result = f"The classes tie there, so the first wins: {predicted}."
    else:
        result = f"The commonest class there is {predicted}."
    values = value_formulas(schema, tree, leaf)

    def sections() -> list[Section]:
        held: list[Block] = [f"In training, {points(tree, leaf)} reached this leaf."]
        if model.classes is not None:
            held.append(class_table(schema, tree, leaf, node_mark(leaf)))
        return [
            Section("The questions", path_blocks(schema, tree, path, prepared)),
            Section("The answer", [*held, *values, result]),
        ]

    sentence = f"{way} it lands in a leaf of {points(tree, leaf)}. {result}"
    return Explanation(
        sentence, path_formulas(schema, tree, path, prepared) + values, tuple(map(node_mark, path)), sections
    )
