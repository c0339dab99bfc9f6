import numpy as np
import pytest

from engine import KNN


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("decimals", [1, 9])
def test_a_surface_over_dense_points_is_what_each_cell_predicts(metric, decimals):
    generator = np.random.default_rng(1)
    X, y = generator.normal(size=(4000, 2)).round(decimals), generator.integers(0, 3, 4000)
    model = KNN(metric=metric).fit(X, y)
    xs, ys = np.linspace(-3, 3, 101), np.linspace(-2, 2, 75)
    cells = np.column_stack([np.tile(xs, len(ys)), ys.repeat(len(xs))])
    np.testing.assert_array_equal(model.predict_grid(xs, ys).reshape(-1, 3), model.predict_proba(cells))
