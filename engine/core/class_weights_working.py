"""The part of a working that says how the class weights q come from the counts."""

from typing import Any

from ..explain.expression import Number
from ..explain.formula import Formula
from ..explain.notation import literal
from ..explain.working import Block, Row, Rule, ValueTable
from .model import Schema

_MOST_LINES = 4  # more classes go in a table


def class_weight_formula(schema: Schema, label: Any) -> Formula:
    """The weight of the class at the position `label`."""
    assert schema.class_weights is not None and schema.classes is not None
    counts, name = schema.class_weights.counts, f"q for class {literal(str(schema.classes[label]))}"
    work = Number(int(counts.sum())) / (len(counts) * Number(counts[label]))
    return Formula(name, schema.class_weights.by_class[label], work=work)


def class_weight_blocks(schema: Schema, use: str) -> list[Block]:
    """Each class's weight, and then the sentence `use` on what the learner does with it. Empty without weights."""
    weights, classes = schema.class_weights, schema.classes
    if weights is None or classes is None:
        return []
    counts = weights.counts

    def row(label: int) -> Row:
        return Row((str(classes[label]), float(counts[label]), class_weight_formula(schema, label)))

    blocks: list[Block] = [
        f"The classes are balanced: each of the K = {len(counts):,} weighs the same, however many of the "
        f"m = {counts.sum():,} training rows it has.",
        Rule("q = m / (K · nₖ)", "the weight of each row of a class k that has nₖ rows"),
    ]
    if len(counts) <= _MOST_LINES:
        return [*blocks, *(class_weight_formula(schema, label) for label in range(len(counts))), use]
    return [*blocks, ValueTable(("class", "nₖ", "q"), len(counts), row), use]
