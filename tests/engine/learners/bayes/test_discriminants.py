import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.preprocessing import StandardScaler

from engine import LDA, QDA, InputError, sklearn_script
from engine.data.grid import Grid
from engine.data.presets import preset_dataset
from tests.engine.learners.bayes.test_bayes import dataset
from tests.engine.learners.bayes.test_bayes_working import check_whole
from tests.engine.learners.references import TABLES, clusters, notices, table_problem

both = pytest.mark.parametrize("kind", [LDA, QDA])


def tilted(classes, width, rows=240, seed=0):
    X, y = clusters(classes, width, rows, seed)
    return X @ (np.eye(width) + 0.4 * np.random.default_rng(seed).normal(size=(width, width))), y


def reference(kind, shrinkage=0.0, **settings):
    if kind is QDA:
        return QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage, tol=0, **settings)
    return LinearDiscriminantAnalysis(**({"solver": "lsqr", "shrinkage": shrinkage} if shrinkage else settings))


@pytest.mark.parametrize("ddof", [0, 1])
def test_the_textbooks_pooled_variance_and_boundary(ddof):
    *_, step = LDA(ddof=ddof).steps([1, 2, 3, 6, 8, 10], list("AAABBB"))
    pooled, boundary = map(str, step.explain().formulas)
    assert pooled.endswith(["(2 + 8) / 6 = 1.667", "(2 + 8) / (6 − 2) = 2.5"][ddof])
    assert boundary.endswith("= 5   the boundary")
    np.testing.assert_allclose(step.model.predict_proba([5]), 0.5)


@both
@pytest.mark.parametrize("shrinkage", [0.0, 0.2, 1.0])
@pytest.mark.parametrize("data", [tilted(2, 1), tilted(3, 2), tilted(5, 12), load_iris, load_wine], ids=range(5))
def test_probabilities_match_scikit_learn(kind, shrinkage, data):
    X, y = data(return_X_y=True) if callable(data) else data
    expected = reference(kind, shrinkage).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(kind(shrinkage=shrinkage).fit(X, y).predict_proba(X), expected, atol=1e-7)
    Z = StandardScaler().fit_transform(X)
    ours = kind(shrinkage=shrinkage, scaled_shrinkage=True).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(ours, reference(kind, shrinkage).fit(Z, y).predict_proba(Z), atol=1e-7)


@pytest.mark.parametrize(("name", "target"), TABLES)
def test_real_tables_with_categories_match_scikit_learn(outside_data, name, target):
    X, y = table_problem(outside_data, name, target)
    for learner in LDA(), QDA(shrinkage=0.1):
        model = learner.fit(X, y)
        Z = model.prepare(X)
        expected = reference(type(learner), learner.shrinkage).fit(Z, y).predict_proba(Z)
        np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-6)


@both
@pytest.mark.parametrize("rows", [30, 250_000])
def test_ddof_and_priors_match_the_densities(kind, rows):
    (X, y), priors = tilted(3, 2, rows), (0.2, 0.3, 0.5)
    own = [X[y == k] for k in range(3)]
    pooled = sum(np.cov(each.T) * (len(each) - 1) for each in own) / (rows - 3)
    logs = [multivariate_normal(each.mean(0), pooled if kind is LDA else np.cov(each.T)).logpdf(X[:30]) for each in own]
    expected = softmax(np.transpose(logs) + np.log(priors), axis=1)
    np.testing.assert_allclose(kind(ddof=1, priors=priors).fit(X, y).predict_proba(X[:30]), expected, atol=1e-10)


@both
def test_units_and_offsets_make_no_difference(kind):
    X, y = tilted(3, 3)
    moved = X * (1e-30, 1e30, 60) + (0, 0, 1.7e9)
    np.testing.assert_allclose(kind().fit(moved, y).predict_proba(moved), kind().fit(X, y).predict_proba(X), atol=1e-6)
    assert check_whole(kind().fit(moved, y).explain(moved[0]))


@both
@pytest.mark.parametrize("settings", [{}, {"ddof": 1, "shrinkage": 0.3}, {"shrinkage": 0.1, "scaled_shrinkage": True}])
@pytest.mark.parametrize(("classes", "width", "rows"), [(2, 1, 8), (2, 2, 40), (5, 7, 90), (3, 2, 5)])
def test_every_working_can_be_redone(kind, settings, classes, width, rows):
    X, y = tilted(classes, width, rows)
    for step in kind(**settings).steps(X, y):
        assert check_whole(step.explain()) and check_whole(step.model.explain(X[0] + 0.5))


@both
def test_any_plane_is_painted_as_its_points_are_predicted(kind):
    X, y = tilted(3, 4)
    grid = Grid(X[0], X[1], X[2], np.linspace(-1, 2, 7), np.linspace(-2, 1, 5))
    for step in kind().steps(X, y):
        np.testing.assert_allclose(step.model.grid_outputs(grid).reshape(35, 3), step.model.outputs(grid.rows()), 1e-8)


@both
@pytest.mark.parametrize("settings", [{}, {"priors": (0.1, 0.9)}, {"shrinkage": 0.3, "scaled_shrinkage": True}])
def test_inputs_that_others_fix_are_no_fault_and_the_script_agrees(kind, settings):
    X, y = tilted(2, 2)
    table = {"sky": np.array(["sun", "fog", "rain"])[np.arange(240) % 3], "a": X[:, 0], "b": X[:, 1]}
    table, names = pd.DataFrame(table | {"sum": X.sum(axis=1), "flat": 7.0}), {}
    assert "singular" not in notices(kind(**settings), dataset(table, y))
    exec(sklearn_script(kind(**settings), table, y), names)
    ours = kind(**settings).fit(table, y).predict_proba(table)
    np.testing.assert_allclose(names["model"].predict_proba(table), ours, atol=1e-8)


@pytest.mark.parametrize(
    ("kind", "X", "y", "cause"),
    [
        (QDA, [[0, 0], [1, 1], [3, 0], [4, 2], [5, 0]], [0, 0, 1, 1, 1], "2 rows cannot show a spread in 2 directions"),
        (QDA, [[0, 0], [3, 0], [4, 2], [5, 0]], [0, 1, 1, 1], "class A is singular"),
        (LDA, [[0, 1], [0, 2], [1, 1], [1, 4]], [0, 0, 1, 1], "x₁ does not vary within any class"),
        (LDA, [[0, 0], [1, 1], [2, 2], [0, 3], [1, 4]], [0, 0, 0, 1, 1], "some inputs fix another"),
        (LDA, *tilted(2, 60, 30), "30 rows cannot show a spread in 60 directions"),
    ],
)
def test_a_singular_covariance_still_fits_and_its_remedy_mends_it(kind, X, y, cause):
    assert kind().fit(X, y).predict(X).tolist() == list(y)
    notice = notices(kind(), dataset(X, y))["singular"]
    assert cause in notice.sentence and "singular" not in notices(kind(**notice.remedies[0].changes), dataset(X, y))


def test_shrinkage_helps_qda_on_pixels():
    X, y = load_digits(return_X_y=True)
    plain, shrunk = (QDA(shrinkage=s, scaled_shrinkage=True).fit(X[::2], y[::2]).predict(X[1::2]) for s in (0, 0.1))
    assert np.mean(shrunk == y[1::2]) > max(0.95, np.mean(plain == y[1::2]))


def test_advice_and_limits():
    assert notices(LDA(), preset_dataset("circles"))["shape"].remedies[0].learner is QDA
    assert not notices(QDA(), preset_dataset("circles")) and not notices(LDA(), preset_dataset("blobs"))
    with pytest.raises(InputError, match="up to 1,000 input columns"):
        LDA().steps(np.zeros((2, 1001)), [0, 1])
