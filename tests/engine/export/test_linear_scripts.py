"""The scripts of the linear models' penalties and solvers."""

import pytest

from engine import LogisticRegression, Regression
from tests.engine.export import test_script

pytestmark = test_script.pytestmark


@pytest.mark.parametrize(
    "learner",
    [
        Regression(alpha=30, l1_ratio=1),
        Regression(alpha=30, l1_ratio=0.5, standardize=False),
        Regression(alpha=3, solver="newton"),
        LogisticRegression(C=0.1, l1_ratio=0.5),
        LogisticRegression(solver="newton", tol=1e-9),
    ],
)
def test_the_script_predicts_the_same(learner):
    test_script.test_the_script_predicts_the_same(learner, text=True)


def test_sgd_heads_for_the_scripts_fit():
    test_script.test_other_random_numbers_or_solvers_predict_alike(Regression(solver="sgd", batch_size=8))
