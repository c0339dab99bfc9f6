"""A finished automatic regression is the least-squares fit."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from engine import Regression
from engine.document.files import load
from tests.calculator import check_arithmetic
from tests.engine.document.keep import KEPT
from tests.engine.document.samples import defaults

AUTOMATIC = Regression(solver="auto")


def correlated(rows=200, width=30):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(rows, 1)) + 0.02 * generator.normal(size=(rows, width))
    return X, X @ generator.normal(size=width) + generator.normal(size=rows)


@pytest.mark.parametrize("data", [correlated(), correlated(width=1), ([1, 2, 3], [1, 1, 2])])
def test_it_ends_on_the_least_squares_coefficients(data):
    X, y = data
    *_, last = AUTOMATIC.steps(X, y)
    reference = LinearRegression().fit(np.reshape(X, (len(y), -1)), y)
    np.testing.assert_allclose(last.model.coefficients, [reference.intercept_, *reference.coef_], rtol=1e-8)
    np.testing.assert_array_equal(AUTOMATIC.fit(X, y).coefficients, last.model.coefficients)
    assert last.model.status == "converged" and last.index > 10
    assert "solves for the bottom" in last.explain().sentence and check_arithmetic(last.explain())


@pytest.mark.parametrize("change", [{"exact_finish": False}, {"learning_rate": 0.001}])
def test_descent_can_be_left_to_fall_short(change):
    learner = AUTOMATIC.changed(**change)
    model, descended = learner.fit(*correlated()), learner.changed(solver="gd").fit(*correlated())
    assert model.status == "max_iter"
    np.testing.assert_array_equal(model.coefficients, descended.coefficients)


@pytest.mark.parametrize(("tol", "right"), [(0.01, False), (1e-8, True)])
def test_the_bottom_is_claimed_only_with_the_right_digits(tol, right):
    X, y = [1, 2, 3], [1, 1, 2]
    *_, last = Regression(solver="gd", tol=tol).steps(X, y)
    assert (last.model.equation() == Regression().fit(X, y).equation()) == right
    assert ("reached the bottom" in last.explain().sentence) == right


def test_a_version_1_document_keeps_its_descent():
    path = KEPT / "version-1" / "regression-regression.fitscope"
    learner = load(path, defaults()).snapshot.workspace.learner("Regression", "regression")
    assert learner.solver == "auto" and not learner.exact_finish
    assert AUTOMATIC.restored(degree=2).exact_finish
