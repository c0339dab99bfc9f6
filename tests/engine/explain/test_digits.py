"""Printed numbers have enough digits to bear out what is said of them."""

import pytest

from engine import KNN, DecisionTree, Perceptron
from engine.core import roles
from engine.explain.explanation import Explanation
from engine.explain.expression import Number
from engine.explain.formula import Formula
from engine.explain.notation import digits_apart
from engine.learners.trees.formulas import question, spell_threshold
from tests.calculator import check_arithmetic


def test_an_update_shows_its_change():
    update = Formula("w", -3.63 - 0.1 * 0.0002, work=Number(-3.63) - 0.1 * Number(0.0002), assigns=True)
    assert str(update) == "w ← −3.63 − 0.1 · 0.0002 = −3.63002"


def test_rounding_error_earns_no_digits():
    assert digits_apart([0.1 + 0.2, 0.3, float("nan")]) == 4
    assert digits_apart([1.00001, 7, 1.00002]) == 6


@pytest.mark.parametrize(
    "formulas",
    [
        [Formula("d₁", 1.00001), Formula("d₂", 1.00002)],
        [Formula("x", 1000.03, remark="x ≤ 1000.025? No")],
        [Formula("sum", 0.99999), Formula("error", 1, remark="output 0, as the sum < 1")],
    ],
)
def test_the_checker_refuses_too_few_digits(formulas):
    with pytest.raises(AssertionError):
        check_arithmetic(Explanation("Too few.", tuple(formulas)))


def test_a_tree_question_parts_its_rows():
    model = DecisionTree().fit([1000.01, 1000.02, 1000.03, 1000.04], list("AABB"))
    assert question(model.schema, model.tree, 0, digits=4) == "x ≤ 1000.025"
    assert str(model.explain([1000.02]).formulas[0]) == "x = 1000.02   x ≤ 1000.025? Yes"
    assert str(model.explain([1000.03]).formulas[0]) == "x = 1000.03   x ≤ 1000.025? No"
    for x in (1000.025, 1000.0250001, 1000.0249999, 3):
        check_arithmetic(model.explain([x]))


@pytest.mark.parametrize(("gap", "text"), [(86400, "2024-03-02"), (3600, "2024-03-01 01:30:00")])
def test_a_short_question_keeps_the_time_that_it_needs(gap, text):
    assert spell_threshold(1709251200 + 1.5 * gap, gap, is_date=True, digits=4) == text


def test_near_distances_differ():
    model = KNN(n_neighbors=2, standardize=False).fit([-1.00001, 1.00002, 5], list("ABB"))
    assert [formula.tokens[-2].text for formula in model.explain([0]).formulas[:2]] == ["1.00001", "1.00002"]


def test_a_sum_just_short_of_the_threshold():
    learner = Perceptron(threshold=1.00002, initial_weights=(1,), max_iter=1)
    step = list(learner.steps([1.00001, 0], [1, 0]))[1]
    assert "= 1.00001\n" in str(step.explain()) and "the sum < 1.00002" in str(step.explain())
    assert roles.table_row(step.run, step.before, step.state)[1].digits == 6
