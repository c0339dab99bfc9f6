import numpy as np
import pytest
from scipy.spatial.distance import cdist

from engine.data.grid import Grid
from engine.learners.knn.grid_search import grid_neighbours
from engine.learners.knn.search import Index


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(("rows", "k"), [(100, 100), (2500, 120), (900, 700)])
def test_scans_and_grids_rank_many_neighbours_as_a_full_sort_does(metric, rows, k):
    points = np.random.default_rng(0).integers(12, size=(rows, 9)).astype(float)

    def ranked(queries, points):
        return cdist(queries, points, metric.replace("manhattan", "cityblock")).argsort(kind="stable")[:, :k]

    index = Index(points, metric, k)
    np.testing.assert_array_equal(index.rows(index.nearest(points[:20], k)), ranked(points[:20], points))
    index, grid = Index(points[:, :2], metric, k), Grid.along(np.zeros(2), (0, 1), np.arange(9.0), np.arange(5.0))
    found = grid_neighbours(index, grid, k, None)
    np.testing.assert_array_equal(index.rows(found.keys), ranked(grid.rows(), points[:, :2]))
