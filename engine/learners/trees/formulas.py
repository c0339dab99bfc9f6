"""The questions and sums of any tree, in words and formulas. The explanations and pictures are built from these."""

from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ...core.model import Schema
from ...explain.explanation import Formula
from ...explain.expression import Expression, Mark, Number, log2, total
from ...explain.notation import DIGITS, counted, digits_against, digits_within, figure, rounded, spell_date, spell_day
from ...picking import leading
from .tree import Tree

THRESHOLD_DIGITS = 6
_SHOWN_QUESTIONS = 8
_DAY = 86_400  # seconds


def node_mark(node: int) -> Mark:
    return Mark("node", int(node))


def _threshold_digits(threshold: float, gap: float, least: int) -> int:
    """Enough digits to keep the printed threshold in the middle half of the gap between the values that it parts."""
    return digits_within(threshold, gap / 4, least)


def spell_threshold(threshold: float, gap: float, is_date: bool, digits: int) -> str:
    """A threshold with at least `digits` digits. With few, a date leaves out its time if midnight is in the gap."""
    if not is_date:
        return figure(threshold, _threshold_digits(threshold, gap, digits))
    if digits <= DIGITS and threshold % _DAY <= gap / 2:
        return spell_day(threshold)
    return spell_date(threshold // 1)


def _gap(tree: Tree, node: int) -> float:
    return np.inf if tree.gap is None else tree.gap[node]


def question(schema: Schema, tree: Tree, node: int, digits: int = THRESHOLD_DIGITS) -> str:
    """A node's question, worded so that "yes" leads left."""
    feature = schema.preparation.features[tree.feature[node]]
    if feature.level is not None:
        return f"{schema.preparation.names[feature.source]} ≠ {feature.level}"
    return f"{feature.name} ≤ {spell_threshold(tree.threshold[node], _gap(tree, node), feature.is_date, digits)}"


def answer(schema: Schema, value: Floats, digits: int = DIGITS) -> str:
    """What a leaf with this value predicts."""
    return (
        figure(value[0], digits) if schema.classes is None or len(value) == 1 else str(schema.classes[value.argmax()])
    )


def points(tree: Tree, node: int) -> str:
    return counted(round(tree.weight[node]), "point")


def counts(tree: Tree, node: int) -> Floats:
    """How many points of each class a node holds."""
    return np.rint(tree.value[node] * tree.weight[node])


def impurity_formula(tree: Tree, node: int, criterion: str, side: str = "", with_rule: bool = True) -> Formula:
    size, mark = tree.weight[node], node_mark(node)
    work: Expression
    if criterion == "squared error":
        rule, work = "Σ(y − ȳ)² / n", Number(tree.impurity[node] * size, mark) / size
    else:
        shares = [Number(count, mark) / size for count in counts(tree, node) if count]
        if criterion == "Gini":
            rule, work = "1 − Σ p²", 1 - total([share**2 for share in shares], 5)
        else:
            rule, work = "−Σ p · log₂ p", 0 - total([share * log2(share) for share in shares], 4)
    return Formula(f"{criterion} {side}".strip(), tree.impurity[node], rule if with_rule else "", work, mark)


def split_formulas(tree: Tree, node: int, criterion: str) -> tuple[Formula, ...]:
    yes, no = tree.left[node], tree.left[node] + 1
    work: Expression = Number(tree.impurity[node], node_mark(node))
    for side in (yes, no):
        work -= (
            Number(tree.weight[side], node_mark(side))
            / tree.weight[node]
            * Number(tree.impurity[side], node_mark(side))
        )
    return (
        impurity_formula(tree, node, criterion, "before"),
        impurity_formula(tree, yes, criterion, "yes", with_rule=False),
        impurity_formula(tree, no, criterion, "no", with_rule=False),
        Formula("gain", tree.gain[node], "before − share · yes − share · no", work, node_mark(node)),
    )


def value_formulas(schema: Schema, tree: Tree, node: int, most: int = 3) -> tuple[Formula, ...]:
    """A node's mean, or the shares of its commonest classes."""
    size, value, mark = tree.weight[node], tree.value[node], node_mark(node)
    if schema.classes is None:
        return (Formula("ŷ", value[0], "Σ y / n", Number(value[0] * size, mark) / size, mark),)
    held = counts(tree, node)
    return tuple(
        Formula(f"P({schema.classes[label]})", value[label], "", Number(held[label], mark) / size, mark)
        for label in leading(value, most)
        if held[label]
    )


def path_formulas(schema: Schema, tree: Tree, path: list[int], prepared: Floats) -> tuple[Formula, ...]:
    """The questions that one row meets, each with enough digits to bear out its answer."""
    steps, lines = list(pairwise(path)), []
    skipped = max(len(steps) - _SHOWN_QUESTIONS, 0)
    for position, (node, child) in enumerate(steps):
        if _SHOWN_QUESTIONS // 2 <= position < _SHOWN_QUESTIONS // 2 + skipped:
            continue
        value, threshold, yes = prepared[tree.feature[node]], tree.threshold[node], child == tree.left[node]
        # The threshold is printed on its own side of the value, and then the value on its own side of that.
        least = _threshold_digits(threshold, _gap(tree, node), THRESHOLD_DIGITS)
        digits = digits_within(threshold, abs(value - threshold) / 2, least)
        printed = rounded(threshold, digits)
        shown = max(digits_against(value, printed), digits_within(value, abs(value - printed) / 2))
        remark = f"{question(schema, tree, node, digits)}? {'Yes' if yes else 'No'}"
        if skipped and position == _SHOWN_QUESTIONS // 2 - 1:
            remark += f"; then {counted(skipped, 'question')} not shown"
        name = schema.preparation.features[tree.feature[node]].term
        lines.append(Formula(name, value, mark=node_mark(node), remark=remark, digits=shown))
    return tuple(lines)
