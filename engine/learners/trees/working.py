"""The parts of a working that any tree has: its points, a node's classes, and the way to a leaf."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...core.class_weights_working import class_weight_blocks
from ...core.model import Schema
from ...core.run import Run
from ...core.set_up import MOST_LABELLED_COLUMNS, labelled_rows_table, rows_table
from ...explain.expression import Mark, Number
from ...explain.formula import Formula
from ...explain.notation import counted
from ...explain.working import Block, Entry, Row, Section, ValueTable, on_request
from .formulas import (
    asked_formula,
    counts,
)
from .tree import Tree

MOST_CLASSES_ACROSS = 4
_FEW_QUESTIONS = 12  # more are listed only on request


def points_table(
    run: Run[Any, Any],
    positions: Ints | None = None,
    more: Mapping[str, Callable[[int], Entry]] | None = None,
    around: int = 0,
) -> ValueTable:
    """As `rows_table`, but a text input is one column of labels, since that is what a tree's questions name."""
    preparation = run.schema.preparation
    if any(preparation.levels) and len(preparation.names) <= MOST_LABELLED_COLUMNS:
        return labelled_rows_table(run, positions, more, around)
    return rows_table(run, positions, more, around=around)


def class_weights_section(schema: Schema) -> Section:
    use = "A tree counts each point q times, so a node's n is the sum of its points' q."
    return Section("Class weights", class_weight_blocks(schema, use))


def candidate_mark(stump: Tree) -> Mark:
    return Mark("threshold", (int(stump.feature[0]), float(stump.threshold[0])))


def class_table(schema: Schema, tree: Tree, node: int, mark: Mark | None) -> ValueTable:
    """How much of each class a node holds, and its share p."""
    assert schema.classes is not None
    classes, held, size = schema.classes, counts(tree, node), tree.weight[node]

    weights = None if tree.row_counts is None else schema.class_weights

    def row(label: int) -> Row:
        share = Formula("p", tree.value[node, label], "", Number(held[label]) / size, mark)
        if weights is None:
            return Row((str(classes[label]), held[label], share), mark)
        q = weights.by_class[label]
        count = np.rint(held[label] / q)
        weight = Formula("weight", held[label], "points · q", Number(count) * q, mark)
        return Row((str(classes[label]), count, q, weight, share), mark)

    if weights:
        return ValueTable(("class", "points", "q", "weight", "p"), len(held), row, 0, ("n", "", "", size, ""))
    return ValueTable(("class", "weight" if tree.is_weighted else "points", "p"), len(held), row, 0, ("n", size, ""))


def path_blocks(schema: Schema, tree: Tree, path: list[int], prepared: Floats) -> list[Block]:
    """Every question that one row meets."""

    def asked() -> list[Block]:
        return [asked_formula(schema, tree, node, child, prepared) for node, child in pairwise(path)]

    return on_request(f"The {counted(len(path) - 1, 'question')}", asked, len(path) <= _FEW_QUESTIONS)
