"""Logistic regression by Newton's method, from typed weights, and with an L1 penalty."""

import math

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.preprocessing import PolynomialFeatures

from engine import LogisticRegression
from tests.calculator import check_arithmetic, check_working
from tests.engine.learners.references import clusters


@pytest.mark.parametrize("seed", range(4))
def test_each_newton_step_is_the_books(seed):
    generator = np.random.default_rng(seed)
    X, y, w = generator.normal(size=(30, 2)), generator.integers(2, size=30), generator.normal(0, 0.3, 3)
    learner = LogisticRegression(solver="newton", C=math.inf, standardize=False, initial_weights=w, tol=1e-9)
    design = np.column_stack([np.ones(30), X])
    for step in learner.steps(X, y):
        np.testing.assert_allclose([step.model.bias, *step.model.weights], w)
        p = 1 / (1 + np.exp(-design @ w))
        w = w - np.linalg.solve(design.T * (p * (1 - p)) @ design, design.T @ (p - y))
    assert 2 < step.index < 9


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("C", [0.5, math.inf])
def test_newton_agrees_with_scikit_learn(classes, C):
    X, y = clusters(classes, 3)
    model = LogisticRegression(solver="newton", C=C, tol=1e-10).fit(X, y)
    reference = linear_model.LogisticRegression(C=C, tol=1e-12, max_iter=5000).fit(model.prepare(X), y)
    np.testing.assert_allclose(model.matrix, np.vstack([reference.coef_.T, reference.intercept_]), atol=1e-4)


@pytest.mark.parametrize("start", [(5, -9), (0, 900), (1e6, 0)])
def test_newton_recovers_from_a_far_start(start):
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    learner = LogisticRegression(solver="newton", C=math.inf, tol=1e-9)
    steps = list(learner.changed(initial_weights=start).steps(x, y))
    assert steps[-1].model.weights == pytest.approx(learner.fit(x, y).weights)
    assert all(check_working(step.explain()) for step in steps[:3])


@pytest.mark.parametrize(("classes", "degree"), [(2, 1), (2, 2), (3, 1), (3, 2)])
def test_first_weights_are_in_the_datas_units_with_each_bias_first(classes, degree):
    X, y = clusters(classes, 2)
    design = PolynomialFeatures(degree).fit_transform(X)
    given = np.random.default_rng(0).normal(0, 0.1, size=(1 if classes == 2 else 3, design.shape[1]))
    model = next(LogisticRegression(degree=degree, initial_weights=given.ravel()).steps(X, y)).model
    np.testing.assert_allclose(model.scores(model.prepare(X)), design @ given.T, atol=1e-9)
    with pytest.raises(ValueError, match="2 first weights"):
        LogisticRegression(initial_weights=(1, 2)).fit(X, y)


@pytest.mark.parametrize(("C", "l1_ratio"), [(0.05, 1), (0.3, 0.5), (0.001, 1)])
@pytest.mark.parametrize(
    "data", [clusters(2, 5), load_breast_cancer(return_X_y=True), load_wine(return_X_y=True)], ids=["made", "2", "3"]
)
def test_the_lasso_agrees_with_scikit_learn_and_has_the_same_zeros(data, C, l1_ratio):
    X, y = data
    model = LogisticRegression(C=C, l1_ratio=l1_ratio).fit(X, y)
    reference = linear_model.LogisticRegression(C=C, l1_ratio=l1_ratio, solver="saga", tol=1e-8, max_iter=20_000)
    reference.fit(model.prepare(X), y)
    np.testing.assert_allclose(model.matrix[:-1], reference.coef_.T, atol=1e-4)
    np.testing.assert_array_equal(model.matrix[:-1] == 0, reference.coef_.T == 0)
    np.testing.assert_allclose(model.predict_proba(X).mean(axis=0), np.bincount(y) / len(y))


@pytest.mark.parametrize("seed", range(3))
def test_each_step_of_coordinate_descent_is_one_soft_threshold(seed):
    generator = np.random.default_rng(seed)
    X, y, w = generator.normal(size=(30, 2)), generator.integers(2, size=30), np.zeros(3)
    _, *steps = LogisticRegression(l1_ratio=0.5, standardize=False, max_iter=2, tol=None).steps(X, y)
    design = np.column_stack([X, np.ones(30)])
    for step, j in zip(steps, [0, 1, 2] * 2, strict=True):
        x, share = design[:, j], 0.5 * (j < 2)
        c = x @ x / 4 * w[j] - (1 / (1 + np.exp(-design @ w)) - y) @ x
        w[j] = np.sign(c) * max(abs(c) - share, 0) / (x @ x / 4 + share)
        np.testing.assert_allclose(step.state.parameters, w, atol=1e-15)


@pytest.mark.parametrize("settings", [{"solver": "sgd", "momentum": 0.7}, {"solver": "adam", "learning_rate": 0.02}])
def test_gradient_solvers_reach_the_lassos_zeros(settings):
    X, y = clusters(2, 5)
    lasso = LogisticRegression(C=0.08, l1_ratio=1)
    found = lasso.changed(tol=None, max_iter=2000, **settings).fit(X, y).matrix
    np.testing.assert_allclose(found, lasso.fit(X, y).matrix, rtol=1e-3, atol=0)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {"solver": "newton"},
        {"solver": "newton", "C": math.inf, "degree": 2},
        {"l1_ratio": 1},
        {"l1_ratio": 0.5, "standardize": False},
        {"solver": "cd", "C": math.inf},
        {"l1_ratio": 0.5, "solver": "sgd", "max_iter": 3},
    ],
    ids=str,
)
def test_every_line_can_be_redone_and_fit_ends_where_steps_end(classes, settings):
    X, y = clusters(classes, 2, rows=20)
    learner = LogisticRegression(**settings)
    steps = list(learner.steps(X, y))
    for step in (*steps[:4], *steps[-2:]):
        check_arithmetic(step.explain())
        assert check_working(step.explain(), rows=2)
    np.testing.assert_array_equal(learner.fit(X, y).matrix, steps[-1].model.matrix)
