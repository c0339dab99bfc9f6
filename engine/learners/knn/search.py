"""Finding the nearest training rows, exactly.

A neighbour is one 64-bit key: the bits of its distance, with the last few replaced by its row. Sorting keys
ranks neighbours, and distances that differ only by rounding error go to the earlier row, however they were found.
"""

from typing import Any

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...lazy import lazy
from ...pausing import chunks

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
TREE_WIDTH = 7  # with more inputs than this, a KD-tree is slower than trying every row
CELLS_AT_ONCE = 200_000


def lengths(offsets: Floats, metric: str) -> Floats:
    """Along the last axis."""
    return np.linalg.norm(offsets, POWERS[metric], axis=-1) if offsets.shape[-1] else np.zeros(offsets.shape[:-1])


class Index:
    """Answers for up to `most` neighbours."""

    def __init__(self, points: Floats, metric: str, most: int) -> None:
        self.points, self.metric, self.most = points, metric, most
        self._row_mask = (1 << max(len(points).bit_length(), 12)) - 1

    def rows(self, keys: Ints) -> Ints:
        return keys & self._row_mask

    def distances(self, keys: Ints) -> Floats:
        """Right to ten digits or more."""
        return (keys & ~self._row_mask).view(np.float64)

    def keys(self, distances: Floats, rows: Ints) -> Ints:
        """Overwrites `distances`."""
        keys = distances.view(np.int64)
        keys += (self._row_mask + 1) // 2
        keys &= ~self._row_mask
        keys |= rows
        return keys

    def nearest(self, queries: Floats, count: int) -> Ints:
        """Keys shaped (queries, count), the nearest first."""
        if self.points.shape[1] > TREE_WIDTH:
            return self._by_scanning(queries, count)
        return self._by_tree(queries, count, count + 1)

    @lazy
    def _pool(self) -> Ints:
        """The rows that can be neighbours: of many copies of a point, only the first `most`."""
        points, most = self.points, self.most
        column = np.sort(points[:, 0])
        if not (column[most:] == column[:-most]).any():
            return np.arange(len(points))
        order = np.lexsort(points.T) if points.shape[1] <= TREE_WIDTH else _order_by_bytes(points)
        ordered = points[order]
        surplus = np.concatenate([np.zeros(most, dtype=bool), (ordered[most:] == ordered[:-most]).all(axis=1)])
        return np.sort(order[~surplus])

    @lazy
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.points[self._pool], leafsize=16, balanced_tree=False)

    def candidates(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        """The distances and rows of up to `count` nearest points, with ties in no set order."""
        count = min(count, len(self._pool))
        distances, found = self._tree.query(queries, count, p=POWERS[self.metric])
        return distances.reshape(-1, count), self._pool[found.reshape(-1, count)]

    def covers(self, distances: Floats, reach: Floats) -> Flags:
        """Whether candidates at these distances include every point within reach."""
        return (distances[:, -1] > reach * (1 + 1e-9)) | (distances.shape[1] == len(self._pool))

    def _by_tree(self, queries: Floats, count: int, asked: int) -> Ints:
        nearest = np.empty((len(queries), count), dtype=np.int64)
        for part in chunks(len(queries), 160_000 // ((asked + 4) * self.points.shape[1] ** 2)):
            distances, rows = self.candidates(queries[part], asked)
            tied = np.flatnonzero(~self.covers(distances, distances[:, count - 1])) + part.start
            keys = self.keys(distances, rows)
            keys.sort(axis=1)
            nearest[part] = keys[:, :count]
            if len(tied):
                nearest[tied] = self._by_tree(queries[tied], count, 3 * asked)
        return nearest

    @lazy
    def _expansion(self) -> tuple[Floats, Floats]:
        """A centre, and columns that give ‖p‖² − 2q·p from (q, 1), with both measured from the centre."""
        points = self.points[self._pool]
        centre = points.mean(axis=0)
        points -= centre
        return centre, np.vstack([-2 * points.T, np.vecdot(points, points)])

    @lazy
    def _pooled_points(self) -> Floats:
        return np.ascontiguousarray(self.points[self._pool])

    def _rough(self, queries: Floats) -> tuple[Floats, Floats | float]:
        """Numbers that rank the pool for each query, and how wrong they may be."""
        if self.metric != "euclidean":
            from scipy.spatial.distance import cdist

            return cdist(queries, self._pooled_points, "cityblock" if self.metric == "manhattan" else self.metric), 0.0
        centre, columns = self._expansion
        offsets = queries - centre
        error = 1e-9 * (np.vecdot(offsets, offsets) + columns[-1].max())
        return np.column_stack([offsets, np.ones(len(queries))]) @ columns, error

    def _by_scanning(self, queries: Floats, count: int) -> Ints:
        size, width = len(self._pool), self.points.shape[1]
        groups = min(size, max(16 * count, 256))
        nearest = np.empty((len(queries), count), dtype=np.int64)
        work = size * (1 + width // (100 if self.metric == "euclidean" else 10))
        for part in chunks(len(queries), max(3 * CELLS_AT_ONCE // work, 1)) if len(queries) else ():
            block = queries[part]
            rough, error = self._rough(block)
            # Each group's best is a different point, so the count-th best of them is far enough to look.
            bests = rough[:, : size - size % groups].reshape(len(block), -1, groups).min(axis=1)
            reach = np.partition(bests, count - 1, axis=1)[:, count - 1]
            reach += error + 1e-9 * np.abs(reach)
            asker, found = np.divmod(np.flatnonzero(rough <= reach[:, None]), size)
            rows = self._pool[found]
            spans = chunks(len(rows), CELLS_AT_ONCE // width)
            exact = [lengths(self.points[rows[span]] - block[asker[span]], self.metric) for span in spans]
            keys = self.keys(np.concatenate(exact), rows)
            firsts = np.searchsorted(asker, np.arange(len(block)))
            nearest[part] = keys[np.lexsort((keys, asker))][firsts[:, None] + np.arange(count)]
        return nearest


def _order_by_bytes(points: Floats) -> Ints:
    """An order that keeps copies of a row together, the earliest first."""
    rows = np.ascontiguousarray(points + 0.0).view(np.dtype((np.void, points.itemsize * points.shape[1])))
    return rows[:, 0].argsort(kind="stable")
