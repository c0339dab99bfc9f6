"""A regression's stochastic descent, Newton's method, lasso and elastic net."""

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import ElasticNet
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from engine import Regression
from engine.data.presets import preset_dataset
from tests.calculator import check_arithmetic, check_working
from tests.engine.learners.references import notices

X, Y = [1, 2, 3, 4], [2, 3, 5, 4]


def random_table(seed, rows=40, width=6):
    generator = np.random.default_rng(seed)
    X = generator.normal(2, 1, size=(rows, width)) + generator.normal(size=(rows, 1))
    return X, X[:, :3] @ generator.normal(0, 2, min(width, 3)) + generator.normal(size=rows)


@pytest.mark.parametrize(("alpha", "line"), [(1, [2, 0.6]), (2, [2.5, 0.4]), (4, [3.5, 0]), (9, [3.5, 0])])
def test_the_textbook_lasso_is_one_soft_threshold(alpha, line):
    _, step = Regression(alpha=alpha, l1_ratio=1, standardize=False).steps(X, Y)
    assert step.model.coefficients == pytest.approx(line, abs=0)
    assert f"S(c, α) / h = max(4 − {alpha}, 0) / 5" in str(step.explain())
    assert check_working(step.explain())


@pytest.mark.parametrize("l1_ratio", [0.3, 1])
@pytest.mark.parametrize("alpha", [0.5, 20, 900])
@pytest.mark.parametrize(
    "data", [random_table(0), random_table(1, 15, 30), load_diabetes(return_X_y=True, scaled=False)]
)
@pytest.mark.parametrize("standardize", [True, False])
def test_it_agrees_with_scikit_learn_and_has_the_same_zeros(data, alpha, l1_ratio, standardize):
    X, y = data
    model = Regression(alpha=alpha, l1_ratio=l1_ratio, standardize=standardize).fit(X, y)
    reference = ElasticNet(alpha / len(y), l1_ratio=l1_ratio, tol=1e-13, max_iter=10**6).fit(model.prepare(X), y)
    np.testing.assert_allclose(model.weights, [reference.intercept_, *reference.coef_], rtol=1e-6, atol=1e-7)
    np.testing.assert_array_equal(model.coefficients[1:] == 0, reference.coef_ == 0)
    assert model.status == "converged"


@pytest.mark.parametrize("alpha", [1e-4, 0.1])
def test_a_high_degree_ends_where_no_weight_can_improve(alpha):
    x = np.linspace(0, 6, 40)[:, None]
    y = np.sin(x[:, 0]) + np.random.default_rng(0).normal(0, 0.2, 40)
    model = Regression(degree=15, alpha=alpha, l1_ratio=1).fit(x, y)
    columns = StandardScaler().fit_transform(PolynomialFeatures(15, include_bias=False).fit_transform(model.prepare(x)))
    pull, w = (y - model.predict(x)) @ columns, model.weights[1:]
    np.testing.assert_allclose(pull[w != 0], alpha * np.sign(w[w != 0]), rtol=1e-3)
    assert (np.abs(pull[w == 0]) <= 1.001 * alpha).all() and (w == 0).any()


@pytest.mark.parametrize("seed", range(4))
def test_each_step_of_coordinate_descent_is_the_books(seed):
    X, y = random_table(seed)
    centred, w = X - X.mean(axis=0), np.zeros(6)
    _, *steps = Regression(alpha=30, l1_ratio=0.8, standardize=False, max_iter=3, tol=None).steps(X, y)
    for step, j in zip(steps, [*range(6)] * 3, strict=True):
        w[j] = 0
        c = centred[:, j] @ (y - centred @ w)
        w[j] = np.sign(c) * max(abs(c) - 24, 0) / (centred[:, j] @ centred[:, j] + 6)
        np.testing.assert_allclose(step.model.coefficients, [y.mean() - X.mean(axis=0) @ w, *w])


@pytest.mark.parametrize(("batch", "momentum", "alpha"), [(1, 0, 0), (7, 0.6, 3), (None, 0.9, 0)])
def test_each_step_of_sgd_is_the_books(batch, momentum, alpha):
    X, y = random_table(batch or 0, 20, 2)
    settings = {"batch_size": batch, "momentum": momentum, "alpha": alpha, "learning_rate": 0.01, "max_iter": 3}
    learner = Regression(solver="sgd", shuffle=False, standardize=False, **settings)
    design, w, v, size = np.column_stack([np.ones(20), X]), np.zeros(3), 0, batch or 20
    for step, first in zip(list(learner.steps(X, y))[1:], [*range(0, 20, size)] * 3, strict=True):
        x, t = design[first : first + size], y[first : first + size]
        v = momentum * v - 0.01 * ((x @ w - t) @ x / len(t) + alpha * w * [0, 1, 1] / 20)
        w = w + v
        np.testing.assert_allclose(step.model.coefficients, w)
    np.testing.assert_array_equal(learner.fit(X, y).coefficients, step.model.coefficients)


@pytest.mark.parametrize("settings", [{"solver": "gd"}, {"solver": "gd", "momentum": 0.8}])
def test_gradient_descent_reaches_the_lassos_zeros(settings):
    X, y = random_table(0)
    lasso = Regression(alpha=20, l1_ratio=1)
    found, best = lasso.changed(tol=1e-9, max_iter=5000, **settings).fit(X, y).weights, lasso.fit(X, y).weights
    np.testing.assert_allclose(found, best, rtol=1e-6, atol=0)


def test_newton_takes_one_step_and_refuses_corners():
    X, y = random_table(0)
    _, step = Regression(solver="newton", alpha=2).steps(X, y)
    np.testing.assert_allclose(step.model.coefficients, Regression(alpha=2).fit(X, y).coefficients)
    with pytest.raises(ValueError, match="smooth cost"):
        Regression(solver="newton", alpha=1, l1_ratio=1).fit(X, y)


def test_the_cost_surface_has_the_l1_penalty():
    run = next(Regression(alpha=5, l1_ratio=0.7).steps(*random_table(0))).run
    places = np.random.default_rng(0).normal(size=(5, 7))
    np.testing.assert_allclose(run.costs(places), [run.cost(place) for place in places])


SOLVERS = [
    {"solver": "sgd"},
    {"solver": "sgd", "batch_size": 5, "momentum": 0.5, "alpha": 3, "l1_ratio": 0.5},
    {"solver": "adam", "batch_size": None},
    {"solver": "adam", "alpha": 3, "l1_ratio": 1},
    {"solver": "newton", "alpha": 2},
    {"solver": "cd"},
    {"alpha": 3, "l1_ratio": 0.5},
    {"alpha": 30, "l1_ratio": 1, "solver": "auto"},
]


@pytest.mark.parametrize("settings", SOLVERS, ids=str)
@pytest.mark.parametrize(("width", "degree"), [(1, 0), (1, 1), (1, 3), (9, 1)])
def test_every_line_can_be_redone(settings, width, degree):
    learner, data = Regression(degree=degree, max_iter=60, **settings), random_table(0, 12, width)
    steps = list(learner.steps(*data))
    for step in (*steps[:3], *steps[-2:]):
        check_arithmetic(step.explain())
        assert check_working(step.explain(), rows=2)
    np.testing.assert_array_equal(learner.fit(*data).weights, steps[-1].model.weights)


@pytest.mark.parametrize("solver", ["sgd", "adam", "newton", "cd"])
def test_the_automatic_rate_arrives(solver):
    assert not notices(Regression(solver=solver), preset_dataset("line"))


@pytest.mark.parametrize("rate", [1.9, 1e6])
def test_a_high_rate_is_named_and_mended(rate):
    learner, dataset = Regression(solver="sgd", learning_rate=rate), preset_dataset("line")
    remedy = notices(learner, dataset)["diverged"].remedies[0]
    assert not notices(learner.changed(**remedy.changes), dataset)
