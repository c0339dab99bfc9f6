"""The explanation of a decision tree's prediction."""

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ....explain.notation import counted
from ....explain.working import Block, Section
from ..formulas import answer, node_mark, path_formulas, points, question, value_formulas
from ..model import TreeModel
from ..working import class_table, class_weights_section, path_blocks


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
        result = f"The {'heaviest' if schema.class_weights else 'commonest'} class there is {predicted}."
    values, source = value_formulas(schema, tree, leaf), tree.answering(leaf)
    arrival = f"lands in a leaf of {points(tree, leaf)}"
    if tree.asks[leaf]:
        way = way if leaf else "At the root,"
        arrival = f"meets “{question(schema, tree, leaf)}?”, which has no branch for its label"
        arrival += f", and stops among that node's {points(tree, leaf)}"
    elif source != leaf:
        arrival = f"takes a branch that no training point took, so the {points(tree, source)} of the node above answer"

    def sections() -> list[Section]:
        held: list[Block] = [f"The example {arrival}."]
        if model.classes is not None:
            held.append(class_table(schema, tree, source, node_mark(source)))
        return [
            Section("The questions", path_blocks(schema, tree, path, prepared)),
            class_weights_section(schema),
            Section("The answer", [*held, *values, result]),
        ]

    sentence = f"{way} it {arrival}. {result}"
    return Explanation(
        sentence, path_formulas(schema, tree, path, prepared) + values, tuple(map(node_mark, path)), sections
    )
