import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from engine.data.dataset import Dataset
from engine.data.grid import Grid
from engine.data.inputs import as_inputs
from engine.data.presets import Recipe, generate, preset_dataset
from engine.explain.expression import Mark
from engine.learners.logistic import LogisticRegression
from tests.calculator import check_arithmetic
from tests.engine.learners.references import TABLES, clusters, notices, table_problem


def reference(degree=1, **settings):
    return make_pipeline(
        StandardScaler(),
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        linear_model.LogisticRegression(**settings),
    )


@pytest.mark.parametrize(("classes", "width"), [(2, 1), (2, 2), (4, 3)])
@pytest.mark.parametrize(("C", "degree"), [(1.0, 1), (0.03, 3), (math.inf, 1), (10.0, 2)])
def test_probabilities_match_scikit_learn(classes, width, C, degree):
    X, y = clusters(classes, width)
    settings = {"C": C, "degree": degree, "tol": 1e-9, "max_iter": 2000}
    model = LogisticRegression(**settings).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), reference(**settings).fit(X, y).predict_proba(X), atol=1e-4)
    assert model.status == "converged"


@pytest.mark.parametrize(("name", "target"), TABLES)
def test_defaults_agree_with_scikit_learn_on_real_tables(outside_data, name, target):
    X, y = table_problem(outside_data, name, target)
    model = LogisticRegression().fit(X, y)
    prepared = model.prepare(X)
    assert np.mean(model.predict(X) == linear_model.LogisticRegression().fit(prepared, y).predict(prepared)) >= 0.99


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("degree", [1, 3])
def test_weights_are_in_the_users_units(classes, degree):
    X, y = clusters(classes, 2)
    model = LogisticRegression(degree=degree).fit(X, y)
    scores = PolynomialFeatures(degree, include_bias=False).fit_transform(X) @ model.weights + model.bias
    np.testing.assert_allclose(scores.reshape(len(X), -1), model.scores(model.prepare(X)), atol=1e-9)
    assert model.term_names[:5] == ["x₁", "x₂", "x₁²", "x₁·x₂", "x₂²"][: len(model.weights)]


def test_one_step_of_descent_by_hand():
    learner = LogisticRegression(solver="sgd", learning_rate=1, C=math.inf, standardize=False)
    start, step, *_ = learner.steps([1, 2, 3, 4], [0, 0, 1, 1])
    assert start.loss == pytest.approx(math.log(2))
    assert (step.model.weights.tolist(), step.model.bias) == ([0.5], 0)
    assert "w₁ ← w₁ − η · g = 0 − 1 · (−0.5) = 0.5" in str(step.explain())


@pytest.mark.parametrize("solver", ["sgd", "adam"])
def test_every_solver_reaches_the_same_bottom(solver):
    X, y = clusters(3, 2)
    model = LogisticRegression(solver=solver, momentum=0.8, max_iter=300, tol=None).fit(X, y)
    np.testing.assert_allclose(model.weights, LogisticRegression(tol=1e-9).fit(X, y).weights, atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [{}, {"solver": "adam", "batch_size": 7}, {"solver": "sgd", "momentum": 0.5, "standardize": False}],
    ids=str,
)
def test_gradients_by_finite_differences_and_arithmetic_by_hand(classes, settings):
    X, y = clusters(classes, 2, rows=20)
    step = list(LogisticRegression(C=0.5, degree=2, max_iter=3, **settings).steps(X, y))[3]
    run, parameters = step.run, step.state.parameters
    nudges = np.eye(len(parameters)) * 1e-6
    slopes = (run.costs(parameters + nudges) - run.costs(parameters - nudges)) / 2e-6
    np.testing.assert_allclose(run.gradient(parameters, run.inputs, run.targets), slopes, atol=1e-7)
    assert run.costs(parameters[None])[0] == pytest.approx(step.loss)
    for position, weight in enumerate(parameters):
        explanation = step.explain(Mark("weight", position))
        assert check_arithmetic(explanation) >= 2
        assert explanation.formulas[-2].result == weight
    assert check_arithmetic(step.model.explain(X[0])) >= 5


@pytest.mark.parametrize("degree", [1, 4])
def test_a_slanted_plane_is_painted_as_its_points_are_predicted(degree):
    X, y = clusters(3, 4)
    model = LogisticRegression(degree=degree).fit(X, y)
    grid = Grid(*np.random.default_rng(1).normal(size=(3, 4)), np.linspace(-2, 2, 7), np.linspace(-1, 3, 5))
    np.testing.assert_allclose(model.grid_outputs(grid).reshape(35, 3), model.outputs(grid.rows()), atol=1e-9)


def test_far_points_get_finite_probabilities():
    model = LogisticRegression(degree=6).fit(*clusters(3, 2))
    far = [-1e90, 0, 1e90]
    np.testing.assert_allclose(model.predict_grid(far, far).sum(axis=2), 1)
    np.testing.assert_allclose(model.predict_proba([[1e90, 0], [-1e90, 1e90]]).sum(axis=1), 1)


def test_rounding_error_in_a_constant_product_is_not_magnified():
    x, y = [0.1, 0.7] * 6, [0, 1] * 5 + [1, 0]
    assert LogisticRegression(degree=2).fit(x, y).predict_proba([0.4])[0] == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("settings", [{}, {"tol": None, "max_iter": 5000}, {"solver": "adam", "learning_rate": 1e4}])
def test_separable_data_without_a_penalty_stays_finite_and_says_so(settings):
    *_, last = LogisticRegression(C=math.inf, **settings).steps([1, 2, 3, 4], list("aabb"))
    assert np.isfinite([*last.model.weights, last.model.bias, last.loss]).all()
    assert last.model.predict([1, 2, 3, 4]).tolist() == list("aabb")
    assert "grow for ever" in str(last.model) and "grow for ever" in str(last.explain())
    assert "for ever" not in str(LogisticRegression().fit([1, 2, 3, 4], list("aabb")))


def test_a_run_continues_with_its_own_scaling():
    dataset = preset_dataset("moons")
    run = LogisticRegression(degree=3).begin(dataset.training_problem())
    end = run.finish()
    again = run.learner.begin(preset_dataset("circles").training_problem(), run.start_at(end.parameters))
    np.testing.assert_array_equal(
        again.model(again.first()).predict_proba(dataset.inputs), run.model(end).predict_proba(dataset.inputs)
    )


def test_too_many_or_too_large_terms_are_refused():
    with pytest.raises(ValueError, match=r"10,625 terms from 20 inputs.*limit is 2,000"):
        LogisticRegression(degree=4).steps(*clusters(2, 20))
    with pytest.raises(ValueError, match="too large to raise"):
        LogisticRegression(degree=9, standardize=False).steps([1e40, 2e40], [0, 1])


def drawn(X, y):
    return Dataset(as_inputs(X), np.array(y), tuple("ABC"[: max(y) + 1]), np.zeros(len(y), dtype=bool))


def stretched(factors, shift=0.0):
    blobs = preset_dataset("blobs")
    return replace(blobs, inputs=replace(blobs.inputs, values=blobs.inputs.values * factors + shift))


OVERLAPPING = generate(Recipe("blobs", 200, 0.7))
FAILURES = [
    ("separable", preset_dataset("blobs"), {"C": math.inf}),
    ("separable", drawn([0, 1, 5, 6, 7, 8], [0, 0, 1, 2, 1, 2]), {"C": math.inf}),
    ("separable", drawn({"kind": list("aabbcc")}, [0, 1, 0, 1, 1, 1]), {"C": math.inf}),
    ("inseparable", preset_dataset("circles"), {}),
    ("inseparable", preset_dataset("xor"), {}),
    ("penalty", preset_dataset("blobs"), {"C": 0.0001}),
    ("penalty", preset_dataset("and"), {}),
    ("slow", OVERLAPPING, {"solver": "sgd", "learning_rate": 0.001}),
    ("slow", OVERLAPPING, {"solver": "adam", "learning_rate": 0.001}),
    ("overshooting", OVERLAPPING, {"solver": "sgd", "learning_rate": 200}),
    ("diverged", OVERLAPPING, {"solver": "sgd", "learning_rate": 1000, "C": 0.001}),
    ("unfinished", preset_dataset("moons"), {"degree": 5, "max_iter": 2}),
    ("scales", stretched((1, 1000)), {"standardize": False}),
    ("scales", stretched(1, 1.7e9), {"standardize": False}),
    ("overfitting", generate(Recipe("moons", 80, 1.0)), {"degree": 7, "C": 1e4}),
]


@pytest.mark.parametrize(("kind", "dataset", "settings"), FAILURES, ids=[case[0] for case in FAILURES])
def test_a_failure_is_named_and_its_remedy_mends_it(kind, dataset, settings):
    learner = LogisticRegression(**settings)
    notice = notices(learner, dataset)[kind]
    assert kind not in notices(learner.changed(**notice.remedies[0].changes), dataset)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("solver", ["lbfgs", "sgd", "adam"])
def test_a_healthy_run_gets_no_notice(solver, seed):
    assert not notices(LogisticRegression(solver=solver), preset_dataset("blobs", seed))
    assert not notices(LogisticRegression(solver=solver, C=math.inf), generate(Recipe("blobs", 200, 0.65, seed)))
