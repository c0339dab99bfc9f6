import numpy as np
import pytest
from scipy.spatial.distance import cdist

from engine import KNN
from engine.compiled import Compiled
from engine.learners.knn.search import Index


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("decimals", [1, 9])
def test_a_surface_over_dense_points_is_what_each_cell_predicts(metric, decimals):
    generator = np.random.default_rng(1)
    X, y = generator.normal(size=(4000, 2)).round(decimals), generator.integers(0, 3, 4000)
    model = KNN(metric=metric).fit(X, y)
    xs, ys = np.linspace(-3, 3, 101), np.linspace(-2, 2, 75)
    cells = np.column_stack([np.tile(xs, len(ys)), ys.repeat(len(xs))])
    np.testing.assert_array_equal(model.predict_grid(xs, ys).reshape(-1, 3), model.predict_proba(cells))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_plain_and_compiled_loops_agree_to_the_bit(metric, monkeypatch):
    generator = np.random.default_rng(2)
    X, y = generator.normal(size=(70, 9)).round(1), generator.integers(0, 3, 70)
    learner, axis = KNN(n_neighbors=4, metric=metric, weights="distance"), np.linspace(-2, 2, 9)

    def outputs(choose):
        monkeypatch.setattr(Compiled, "__call__", lambda loop, *given: choose(loop, *given))
        return learner.fit(X[:, :2], y).predict_grid(axis, axis), learner.fit(X, y).predict_proba(X[:8] + 0.1)

    call = Compiled.__call__
    plain = outputs(lambda loop, *given: loop.plain(*given))
    for ours, theirs in zip(plain, outputs(lambda loop, *given: loop.load() or call(loop, *given)), strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(("size", "outlier"), [(1.0, 0.0), (1e-60, 0.0), (1e60, 0.0), (1.0, 1e8), (1.0, 1e40)])
def test_the_scan_misses_no_neighbour_at_any_scale(metric, size, outlier):
    generator = np.random.default_rng(3)
    points, queries = generator.normal(size=(1500, 12)) * size, generator.normal(size=(30, 12)) * size
    points[::2] += outlier
    queries[0] *= 1e3
    expected = cdist(queries, points, metric.replace("manhattan", "cityblock")).argsort(kind="stable")[:, :7]
    index = Index(points, metric, 7)
    np.testing.assert_array_equal(index.rows(index.nearest(queries, 7)), expected)
