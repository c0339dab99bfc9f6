"""The questions and sums of any tree, in words and formulas. The explanations and pictures are built from these."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ...arrays import Flags, Floats
from ...core.model import Schema
from ...data.preparation import Feature
from ...explain.expression import Expression, Mark, Number, log2, total
from ...explain.formula import Formula
from ...explain.notation import (
    DAY,
    DIGITS,
    counted,
    digits_against,
    digits_within,
    figure,
    literal,
    rounded,
    spell_date,
    spell_day,
)
from ...picking import leading
from .criteria import information
from .tree import Tree

THRESHOLD_DIGITS = 6
MOST_BRANCHES = 5  # that are written out in a line
_SHOWN_QUESTIONS = 8
_SHOWN_CONDITIONS = 3

NodeMarker = Callable[[int], Mark]


def node_mark(node: int) -> Mark:
    return Mark("node", int(node))


def _threshold_digits(threshold: float, gap: float, least: int) -> int:
    """Enough digits to keep the printed threshold in the middle half of the gap between the values that it parts."""
    return digits_within(threshold, gap / 4, least)


def spell_threshold(threshold: float, gap: float, is_date: bool, digits: int) -> str:
    """A threshold with at least `digits` digits. With few, a date leaves out its time if midnight is in the gap."""
    if not is_date:
        return figure(threshold, _threshold_digits(threshold, gap, digits))
    if digits <= DIGITS and threshold % DAY <= gap / 2:
        return spell_day(threshold)
    return spell_date(threshold // 1)


def _gap(tree: Tree, node: int) -> float:
    return np.inf if tree.gap is None else tree.gap[node]


def _number_name(feature: Feature) -> str:
    """A question about a word is about its count."""
    return feature.term if feature.is_word else feature.name


def question(schema: Schema, tree: Tree, node: int, digits: int = THRESHOLD_DIGITS) -> str:
    """A node's question, without its question mark."""
    feature = schema.preparation.features[tree.feature[node]]
    if tree.has_labels(node):
        return schema.preparation.names[feature.source]
    if feature.level is not None:
        return feature.name
    return f"{_number_name(feature)} ≤ {_threshold(schema, tree, node, digits)}"


def _threshold(schema: Schema, tree: Tree, node: int, digits: int) -> str:
    is_date = schema.preparation.features[tree.feature[node]].is_date
    return spell_threshold(tree.threshold[node], _gap(tree, node), is_date, digits)


class Branch(NamedTuple):
    """One answer to a node's question, and the child that it leads to."""

    node: int
    answer: str


def yes_is_second(schema: Schema, tree: Tree) -> Flags:
    """The nodes that ask whether a row has a label. Its column is then 1, which is above the threshold."""
    is_label = np.array([feature.level is not None for feature in schema.preparation.features])
    return is_label[tree.feature] & (tree.branches is None)


def branches(schema: Schema, tree: Tree, node: int) -> list[Branch]:
    """In the order that they are drawn and written: yes and then no, or the labels."""
    if tree.has_labels(node):
        labels = schema.preparation.features[tree.feature[node] :]
        return [Branch(child, str(each.level)) for child, each in zip(tree.children(node), labels, strict=False)]
    below, above = tree.children(node)
    if schema.preparation.features[tree.feature[node]].level is None:
        return [Branch(below, "yes"), Branch(above, "no")]
    return [Branch(above, "yes"), Branch(below, "no")]


def condition(schema: Schema, tree: Tree, node: int) -> str:
    """What the answer that leads to a node says of its rows."""
    parent = int(tree.parent[node])
    if tree.has_labels(parent):
        return schema.preparation.features[tree.feature[parent] + node - tree.left[parent]].name
    feature, first = schema.preparation.features[tree.feature[parent]], node == tree.left[parent]
    if feature.level is None:
        return f"{_number_name(feature)} {'≤' if first else '>'} {_threshold(schema, tree, parent, THRESHOLD_DIGITS)}"
    return f"{schema.preparation.names[feature.source]} {'≠' if first else '='} {feature.level}"


def conditions(schema: Schema, tree: Tree, node: int, most: int = _SHOWN_CONDITIONS) -> str:
    """The last few answers on the way to a node."""
    path = tree.path_to(node)[1:]
    shown = [condition(schema, tree, each) for each in path[-most:]]
    return ", ".join(["…", *shown] if len(path) > most else shown) or "all points"


def answer(schema: Schema, value: Floats, digits: int = DIGITS) -> str:
    """What a leaf with this value predicts."""
    return (
        figure(value[0], digits) if schema.classes is None or len(value) == 1 else str(schema.classes[value.argmax()])
    )


def points(tree: Tree, node: int) -> str:
    return counted(round(tree.sizes[node]), "point")


def counts(tree: Tree, node: int) -> Floats:
    """How many points, or how much weight, of each class a node holds."""
    held = tree.value[node] * tree.weight[node]
    return held if tree.is_weighted else np.rint(held)


def _entropy(amounts: Floats, size: float, mark: Mark) -> Expression:
    """−Σ p · log₂ p, where p = amount / size."""
    first, *others = held = amounts[amounts > 0]
    terms = [Number(amount, mark) / size * log2(Number(amount, mark) / size) for amount in held]
    if len(others) > 3:
        return 0 - total(terms, 4)
    work = Number(-first, mark) / size * log2(Number(first, mark) / size)
    for term in terms[1:]:
        work -= term
    return work


def impurity_formula(
    tree: Tree, node: int, criterion: str, side: str = "", mark: NodeMarker = node_mark, target: str = "y"
) -> Formula:
    size, own = tree.weight[node], mark(node)
    name = f"{criterion} {side if side in ('before', 'yes', 'no', '') else literal(side)}".strip()
    work: Expression
    if not size:
        return Formula(name, 0.0, mark=own, remark="no point comes here")
    if criterion == "error":
        rule, work = "1 − largest p", 1 - Number(counts(tree, node).max(), own) / size
    elif criterion == "squared error":
        q = "" if tree.row_counts is None else " q · "
        rule, work = f"Σ{q}({target} − {mean_of(target)})² / n", Number(tree.impurity[node] * size, own) / size
    elif criterion == "Gini":
        squares = [(Number(count, own) / size) ** 2 for count in counts(tree, node) if count]
        rule, work = "1 − Σ p²", 1 - total(squares, 5)
    else:
        rule, work = "−Σ p · log₂ p", _entropy(counts(tree, node), size, own)
    return Formula(name, tree.impurity[node], rule, work, own)


def mean_of(symbol: str) -> str:
    return normalize("NFC", f"{symbol}\N{COMBINING MACRON}")


def gain_formula(schema: Schema, tree: Tree, node: int, mark: NodeMarker = node_mark) -> Formula:
    work: Expression = Number(tree.impurity[node], mark(node))
    terms = [
        Number(tree.weight[side], mark(side)) / tree.weight[node] * Number(tree.impurity[side], mark(side))
        for side, _ in branches(schema, tree, node)
        if tree.weight[side]
    ]
    for term in terms if len(terms) <= MOST_BRANCHES else [total(terms, 4)]:
        work -= term
    rule = "before − Σ share · branch" if tree.has_labels(node) else "before − share · yes − share · no"
    return Formula("gain", tree.gain[node], rule, work, mark(node))


def ratio_formulas(tree: Tree, node: int, mark: NodeMarker = node_mark) -> tuple[Formula, Formula]:
    """A question's split information, and its gain ratio."""
    sizes, own = tree.weight[tree.children(node)], mark(node)
    split = sum(information(size / tree.weight[node]) for size in sizes)
    work = _entropy(sizes, tree.weight[node], own)
    return (
        Formula("split information", split, "−Σ share · log₂ share", work, own),
        Formula(
            "gain ratio", tree.gain[node] / split, "gain / split information", Number(tree.gain[node], own) / split, own
        ),
    )


def split_formulas(
    schema: Schema, tree: Tree, node: int, criterion: str, mark: NodeMarker = node_mark
) -> tuple[Formula, ...]:
    """The impurity of a node and of its first few children, and then the gain."""
    shown = branches(schema, tree, node)[:MOST_BRANCHES]
    sides = (impurity_formula(tree, side.node, criterion, side.answer, mark) for side in shown)
    return (
        impurity_formula(tree, node, criterion, "before", mark),
        *(replace(side, rule="") for side in sides),
        gain_formula(schema, tree, node, mark),
    )


def value_formulas(schema: Schema, tree: Tree, node: int, most: int = 3) -> tuple[Formula, ...]:
    """A node's mean, or the shares of its commonest classes."""
    node = tree.answering(node)
    size, value, mark = tree.weight[node], tree.value[node], node_mark(node)
    if schema.classes is None:
        return (Formula("ŷ", value[0], "Σ y / n", Number(value[0] * size, mark) / size, mark),)
    held = counts(tree, node)
    return tuple(
        Formula(f"P({literal(schema.classes[label])})", value[label], "", Number(held[label], mark) / size, mark)
        for label in leading(value, most)
        if held[label]
    )


def asked_formula(schema: Schema, tree: Tree, node: int, child: int, prepared: Floats) -> Formula:
    """One row's answer to a node's question, with enough digits to bear it out."""
    if tree.has_labels(node):
        feature = schema.preparation.features[tree.feature[node] + child - tree.left[node]]
        remark = f"{question(schema, tree, node)}? {feature.level}"
        return Formula(literal(feature.term), 1.0, mark=node_mark(node), remark=remark)
    value, threshold = prepared[tree.feature[node]], tree.threshold[node]
    # The threshold is printed on its own side of the value, and then the value on its own side of that.
    least = _threshold_digits(threshold, _gap(tree, node), THRESHOLD_DIGITS)
    digits = digits_within(threshold, abs(value - threshold) / 2, least)
    printed = rounded(threshold, digits)
    shown = max(digits_against(value, printed), digits_within(value, abs(value - printed) / 2))
    remark = f"{question(schema, tree, node, digits)}? {dict(branches(schema, tree, node))[child].capitalize()}"
    name = literal(schema.preparation.features[tree.feature[node]].term)
    return Formula(name, value, mark=node_mark(node), remark=remark, digits=shown)


def path_formulas(schema: Schema, tree: Tree, path: list[int], prepared: Floats) -> tuple[Formula, ...]:
    """The first and the last few questions that one row meets."""
    steps, half = list(pairwise(path)), _SHOWN_QUESTIONS // 2
    skipped = max(len(steps) - _SHOWN_QUESTIONS, 0)
    lines = [asked_formula(schema, tree, *step, prepared) for step in steps[:half] + steps[half + skipped :]]
    if skipped:
        last = lines[half - 1]
        lines[half - 1] = replace(last, remark=f"{last.remark}; then {counted(skipped, 'question')} not shown")
    return tuple(lines)
