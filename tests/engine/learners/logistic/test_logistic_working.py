"""The whole workings of logistic regression's steps and predictions."""

import math

import numpy as np
import pytest

from engine import LogisticRegression
from engine.core import roles
from tests.calculator import check_working
from tests.engine.learners.references import clusters
from tests.engine.learners.regression.test_regression_working import results


def test_by_hand_takes_one_row_a_step_in_order():
    learner = LogisticRegression(learning_rate=1).by_hand()
    _, first, second, *_ = learner.steps([[3, 2], [1, 1]], [1, 0])
    assert roles.table_row(first.run, first.before, first.state)[6:9] == [0.5, 1.5, 1]
    assert roles.table_columns(first.run)[6:9] == ["b", "w₁", "w₂"]
    p, found = 1 / (1 + math.exp(-3)), results(second.explain())
    assert [found[name] for name in ("p", "g₁", "w₁", "w₂", "b")] == pytest.approx([p, p, 1.5 - p, 1 - p, 0.5 - p])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"solver": "adam", "batch_size": 7, "degree": 3},
        {"solver": "sgd", "momentum": 0.5, "standardize": False, "C": math.inf},
        {"solver": "sgd", "learning_rate": 500, "standardize": False},
    ],
    ids=str,
)
def test_every_line_can_be_redone(classes, settings):
    X, y = clusters(classes, 2, rows=20)
    for step in list(LogisticRegression(max_iter=2, **settings).steps(X, y))[:3]:
        assert check_working(step.explain(), rows=3) > 5
    assert check_working(step.model.explain(X[0]), rows=3) > 3


def test_a_prediction_lists_every_class():
    X, y = np.arange(30.0), np.arange(30) // 2
    explanation = LogisticRegression().fit(X, y).explain(7.0)
    assert explanation.working().sections[-2].blocks[-1].count == 15 and check_working(explanation)
