"""Finding the nearest training rows, exactly.

A neighbour is one 64-bit key: the bits of its distance, with the last few replaced by its row. Sorting keys
ranks neighbours, and distances that differ only by rounding error go to the earlier row, however they were found.
"""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from ...arrays import Array, Floats, Ints, IntVector, Layout, Matrix, OutIntMatrix
from ...compiled import allocates_nothing, compiled
from ...lazy import lazy
from ...pausing import chunks

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
TREE_WIDTH = 7  # with more inputs than this, a KD-tree is slower than trying every row
CELLS_AT_ONCE = 200_000
NO_KEY = 2**63 - 1  # further than any neighbour
MANY_NEIGHBOURS = 100  # from here on, selecting and then sorting beats inserting each in its place
_POINTS_AT_ONCE = 1024
_BLOCK = 64  # rows that are ruled out together
_UNDERFLOW = 1e-30  # more than a 32-bit float loses on tiny numbers
_FAR = 1e15  # in units of the points' extent: its square still fits a 32-bit float

Matrix32 = Annotated[Floats, Layout(np.float32, 2)]


def lengths(offsets: Floats, metric: str) -> Floats:
    """Along the last axis."""
    return np.linalg.norm(offsets, POWERS[metric], axis=-1) if offsets.shape[-1] else np.zeros(offsets.shape[:-1])


def extended(total: float, gap: float, power: float) -> float:
    """A distance's running total, with the gap along one more input."""
    if power == 2:
        return total + gap * gap
    return total + gap if power == 1 else max(total, gap)


def rooted(total: float, power: float) -> float:
    return np.sqrt(total) if power == 2 else total


def key_of(distance: float, row: int, row_mask: int) -> int:
    """`Index.keys` for one neighbour."""
    bits: Any = np.float64(distance).view(np.int64)
    return (bits + (row_mask + 1) // 2) & ~row_mask | row


@compiled(work=lambda queries, points, pool, *_: 4 * queries.size * len(pool))
def scan(
    queries: Matrix,
    points: Matrix,
    pool: IntVector,
    bounds: Matrix32,
    unit: float,
    power: float,
    row_mask: int,
    nearest: OutIntMatrix,
) -> None:
    """Insert the pool's rows into each query's sorted `nearest`, where they are nearer than the last one.

    `bounds[i, j]` is at most (distance / unit)², so most rows are ruled out without being measured.
    """
    k = nearest.shape[1]
    for i in range(len(queries)):
        reach = _reach(nearest[i, k - 1], row_mask, unit)
        for start in range(0, len(pool), _BLOCK):
            stop = min(start + _BLOCK, len(pool))
            within = False
            for j in range(np.uint64(start), np.uint64(stop)):  # unsigned, so that many are compared at once
                within |= bounds[i, j] <= reach
            if not within:
                continue
            for j in range(np.uint64(start), np.uint64(stop)):
                if bounds[i, j] <= reach:
                    key, place = _measured(queries, i, points, pool[j], power, row_mask), k - 1
                    if key < nearest[i, place]:
                        while place > 0 and nearest[i, place - 1] > key:
                            nearest[i, place] = nearest[i, place - 1]
                            place -= 1
                        nearest[i, place] = key
                        reach = _reach(nearest[i, k - 1], row_mask, unit)


@compiled(work=lambda queries, points, power, row_mask, rows: rows.size * points.shape[1])
def measure(queries: Matrix, points: Matrix, power: float, row_mask: int, rows: OutIntMatrix) -> None:
    """Replace each query's `rows` by their keys."""
    for i in range(len(queries)):
        for j in range(rows.shape[1]):
            rows[i, j] = _measured(queries, i, points, rows[i, j], power, row_mask)


@allocates_nothing
def _measured(queries: Floats, query: int, points: Floats, row: int, power: float, row_mask: int) -> int:
    total = 0.0
    for column in range(points.shape[1]):
        total = extended(total, abs(points[row, column] - queries[query, column]), power)
    return key_of(rooted(total, power), row, row_mask)


def _reach(key: int, row_mask: int, unit: float) -> Any:
    """A neighbour's distance, on the scale of the bounds."""
    distance = np.inf if key == NO_KEY else np.int64(key & ~row_mask).view(np.float64) / unit
    return np.float32(distance * distance)


def distinct_rows(points: Floats, most: int) -> Ints:
    """The rows that can be among `most` neighbours: of many copies of a point, only the first `most`."""
    column = np.sort(points[:, 0])
    if not (column[most:] == column[:-most]).any():
        return np.arange(len(points))
    order = np.lexsort(points.T) if points.shape[1] <= TREE_WIDTH else _order_by_bytes(points)
    ordered = points[order]
    surplus = np.concatenate([np.zeros(most, dtype=bool), (ordered[most:] == ordered[:-most]).all(axis=1)])
    return np.sort(order[~surplus])


class Index:
    """Finds up to `most` neighbours among the points: with a KD-tree if they have few inputs, else by a scan."""

    def __init__(self, points: Floats, metric: str, most: int) -> None:
        self.points, self.metric, self.most = np.ascontiguousarray(points), metric, most
        self.row_mask = (1 << max(len(points).bit_length(), 12)) - 1

    def rows(self, keys: Ints) -> Ints:
        return keys & self.row_mask

    def distances(self, keys: Ints) -> Floats:
        """Right to ten digits or more."""
        return (keys & ~self.row_mask).view(np.float64)

    def keys(self, distances: Floats, rows: Ints) -> Ints:
        """Overwrites `distances`."""
        keys = distances.view(np.int64)
        keys += (self.row_mask + 1) // 2
        keys &= ~self.row_mask
        keys |= rows
        return keys

    def nearest(self, queries: Floats, count: int) -> Ints:
        """Keys shaped (queries, count), the nearest first."""
        if self.points.shape[1] > TREE_WIDTH:
            return self._by_scanning(queries, count)
        return self._by_tree(queries, count, count + 1)

    @lazy
    def _pool(self) -> Ints:
        return distinct_rows(self.points, self.most)

    @lazy
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.points[self._pool], leafsize=16, balanced_tree=False)

    def _by_tree(self, queries: Floats, count: int, asked: int) -> Ints:
        nearest, asked = np.empty((len(queries), count), dtype=np.int64), min(asked, len(self._pool))
        for part in chunks(len(queries), 160_000 // ((asked + 4) * self.points.shape[1] ** 2)):
            found = self._tree.query(queries[part], asked, p=POWERS[self.metric])
            distances, places = (each.reshape(-1, asked) for each in found)
            # The tree breaks ties in no set order, so ask for more where the last one found is tied with the k-th.
            tied = np.flatnonzero(distances[:, -1] <= distances[:, count - 1] * (1 + 1e-9)) + part.start
            keys = self.keys(distances, self._pool[places])
            keys.sort(axis=1)
            nearest[part] = keys[:, :count]
            if len(tied) and asked < len(self._pool):
                nearest[tied] = self._by_tree(queries[tied], count, 3 * asked)
        return nearest

    @lazy
    def _extent(self) -> tuple[Floats, float]:
        """A centre among the points, and a unit that none of their inputs is further than from it."""
        centre = np.median(self.points[:: 1 + len(self.points) // 100], axis=0)
        return centre, float(np.maximum(self.points.max(axis=0) - centre, centre - self.points.min(axis=0)).max()) or 1

    def _with_squares(self, points: Floats) -> Floats:
        """Each row as (p, ‖p‖², 1) in 32 bits. ‖p‖² is lowered by more than any rounding error in a bound."""
        (centre, unit), width = self._extent, points.shape[1]
        rows = np.ones((len(points), width + 2), np.float32)
        for part in chunks(len(points), CELLS_AT_ONCE // width):
            rows[part, :width] = offsets = np.clip(points[part] - centre, -_FAR * unit, _FAR * unit) / unit
            rows[part, width] = np.vecdot(offsets, offsets) * (1 - 3e-7 * (width + 10)) - _UNDERFLOW
        return rows

    @lazy
    def _columns(self) -> Floats:
        """Their product with (q, ‖q‖², 1) is ‖q‖² − 2q·p + ‖p‖², the squared distance."""
        rows = self._with_squares(self._pooled_points)
        return np.vstack([-2 * rows[:, :-2].T, rows[:, -1], rows[:, -2]])

    @lazy
    def _pooled_points(self) -> Floats:
        return self.points if len(self._pool) == len(self.points) else self.points[self._pool]

    def _bounds(self, queries: Floats, at_once: int) -> Iterator[tuple[slice, Array]]:
        """For `scan`: a few rows of the pool at a time, so that their bounds stay in the processor's cache."""
        squared = self._with_squares(queries) if self.metric == "euclidean" else None
        space = np.empty(len(queries) * at_once, np.float32)
        for some in chunks(len(self._pool), at_once):
            bounds = space[: len(queries) * (some.stop - some.start)].reshape(len(queries), some.stop - some.start)
            if squared is not None:
                np.matmul(squared, self._columns[:, some], out=bounds)
            else:
                from scipy.spatial.distance import cdist

                unit, metric = self._extent[1], "cityblock" if self.metric == "manhattan" else self.metric
                distances = cdist(queries, self._pooled_points[some], metric)
                with np.errstate(over="ignore"):
                    np.divide(distances, 1.00001 * unit, out=bounds, casting="same_kind")
                    bounds *= bounds
                bounds -= _UNDERFLOW
            yield some, bounds

    def _by_scanning(self, queries: Floats, count: int) -> Ints:
        nearest, power, unit = np.full((len(queries), count), NO_KEY), POWERS[self.metric], self._extent[1]
        many, queries_at_once = count >= MANY_NEIGHBOURS, min(160, 8000 // self.points.shape[1] + 4, 4000 // count)
        for part in chunks(len(queries), queries_at_once):
            block = np.ascontiguousarray(queries[part])
            for some, bounds in self._bounds(block, 16 * count if many else _POINTS_AT_ONCE):
                if many and not some.start:
                    # Begin with the rows of the least bounds, so that few are left to insert.
                    likely = bounds.argpartition(count - 1, axis=1)[:, :count]
                    nearest[part] = self._pool[likely]
                    measure(block, self.points, power, self.row_mask, nearest[part])
                    nearest[part].sort(axis=1)
                    np.put_along_axis(bounds, likely, np.nan, axis=1)  # which is within no reach
                scan(block, self.points, self._pool[some], bounds, unit, power, self.row_mask, nearest[part])
        return nearest


def _order_by_bytes(points: Floats) -> Ints:
    """An order that keeps copies of a row together, the earliest first."""
    rows = np.ascontiguousarray(points + 0.0).view(np.dtype((np.void, points.itemsize * points.shape[1])))
    return rows[:, 0].argsort(kind="stable")
