import numpy as np
import pytest

from engine import NaiveBayes
from engine.explain.working import formulas_in
from tests.calculator import check_arithmetic, check_working
from tests.engine.learners.references import clusters


def check_whole(explanation):
    """The working can be redone, and has every formula of the short card."""
    check_arithmetic(explanation)
    sections = explanation.working().sections
    whole = {str(each) for section in sections for each in formulas_in(section.blocks, 500)}
    assert {str(each) for each in explanation.formulas} <= whole
    return check_working(explanation)


@pytest.mark.parametrize(("classes", "width"), [(2, 1), (3, 4), (9, 12)])
def test_every_step_and_prediction_has_a_whole_working(classes, width):
    X, y = clusters(classes, width, rows=90)
    table = {"a / b": np.array(["x_1", "(y", "z"])[np.arange(90) % 3], **{f"n{i}": X[:, i] for i in range(width)}}
    steps = list(NaiveBayes().steps(table, y))
    for step in (*steps[:4], steps[-1]):
        assert check_whole(step.explain())
        for shift in (0, 50):
            row = {name: cells[0] if name == "a / b" else cells[0] + shift for name, cells in table.items()}
            assert check_whole(step.model.explain(row))


def test_the_answer_opens_the_short_card_and_ends_its_few_lines():
    X, y = clusters(4, 4)
    model = NaiveBayes().fit(X, y)
    explanation = model.explain(X[0])
    assert explanation.sentence.startswith(f"Class {model.predict(X[:1])[0]}, with probability")
    assert len(explanation.formulas) <= 7
    assert explanation.formulas[-1].result == model.predict_proba(X[:1]).max()


def test_a_prediction_works_priors_and_likelihoods_from_their_counts():
    text = str(NaiveBayes().fit({"sky": ["sun", "sun", "rain"]}, list("aab")).working({"sky": "sun"}))
    assert "P(a) = n / m = 2 / 3 = 0.6667" in text and "(2 + 1) / (2 + 1 · 2) = 0.75" in text
    assert "joint a = 0.6667 · 0.75 = 0.5" in text
