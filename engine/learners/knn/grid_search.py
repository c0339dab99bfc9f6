"""The neighbours of every cell of a grid, found together.

Take a rectangle of cells. If k points are within a distance d of all of it, then a point that is further than d from
all of it is a neighbour of none of its cells, and is dropped. If the points that remain are of one class, so is every
vote. If not, each quarter of the rectangle is treated in the same way, down to single cells.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, IntVector, Matrix, OutIntMatrix, OutIntVector, Vector
from ...compiled import compiled
from ...data.grid import Grid
from ...pausing import chunks, pause_point
from .search import (
    CELLS_AT_ONCE,
    MANY_NEIGHBOURS,
    NO_KEY,
    POWERS,
    Index,
    distinct_rows,
    extended,
    key_of,
    lengths,
    rooted,
)

_WORK_AT_ONCE = 300_000  # points looked at between pause points


@dataclass(frozen=True, eq=False)
class GridNeighbours:
    """Cells are the grid's points, counted row by row."""

    unanimous: Ints  # for each cell, the class of all its neighbours, or −1 if they had to be ranked
    cells: Ints  # those that were ranked
    keys: Ints  # (cells, neighbours)


class PlaneSearch(NamedTuple):
    """What `search_rectangles` reads and writes."""

    points: Matrix  # x, y and the distance from the grid's plane
    labels: IntVector  # −1 where there are no classes
    xs: Vector
    ys: Vector
    power: float
    row_mask: int
    stack: OutIntMatrix  # rectangles to do: first and last column, first and last row, and a span of `candidates`
    candidates: OutIntVector
    unanimous: OutIntMatrix  # (ys, xs)
    keys: OutIntMatrix  # (cells, neighbours)


@compiled(work=lambda search, waiting: 100 * (len(search.points) + search.keys.size))
def search_rectangles(search: PlaneSearch, waiting: int) -> int:
    """Work for a few milliseconds on the `waiting` rectangles of the stack. Returns how many are then waiting."""
    points, labels, xs, ys, power, row_mask, stack, candidates, unanimous, keys = search
    k, work = keys.shape[1], 0
    best, furthest = np.empty(k, np.int64), np.empty(len(points), np.int64)
    spare = np.empty(len(points) if k >= MANY_NEIGHBOURS else 0, np.int64)
    while waiting and work < _WORK_AT_ONCE:
        waiting -= 1
        left, right, low, high = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3]
        start, stop = stack[waiting, 4], stack[waiting, 5]
        x0, x1, y0, y1 = xs[left], xs[right], ys[low], ys[high]
        work += (stop - start) * (1 + min(k, MANY_NEIGHBOURS) // 50)

        # The k points whose distance to the rectangle's furthest corner is least.
        best[k - 1] = NO_KEY
        for i in range(start, stop):
            row = candidates[i]
            x, y = points[row, 0], points[row, 1]
            key = key_of(_length(max(x - x0, x1 - x), max(y - y0, y1 - y), points[row, 2], power), row, row_mask)
            furthest[i - start] = key
            if k < MANY_NEIGHBOURS and key < best[k - 1]:
                j = min(i - start, k - 1)
                while j > 0 and best[j - 1] > key:
                    best[j] = best[j - 1]
                    j -= 1
                best[j] = key
        if k >= MANY_NEIGHBOURS:
            _select(furthest, stop - start, spare, best)
        if left == right and low == high:
            for j in range(k):
                keys[low * len(xs) + left, j] = best[j]
            continue

        # Keep those, in order so that the next ranking has little to move, and any other that may be nearer.
        for j in range(k):
            candidates[stop + j] = best[j] & row_mask
        end = stop + k
        for i in range(start, stop):
            row = candidates[i]
            x, y, z = points[row, 0], points[row, 1], points[row, 2]
            near = key_of(_length(max(x0 - x, x - x1, 0.0), max(y0 - y, y - y1, 0.0), z, power), row, row_mask)
            candidates[end] = row
            end += (near < best[k - 1]) & (best[k - 1] < furthest[i - start])

        label, i = labels[candidates[stop]], stop
        while i < end and labels[candidates[i]] == label:
            i += 1
        if i == end and label >= 0:
            unanimous[low : high + 1, left : right + 1] = label
            continue
        column, line = (left + right) // 2, (low + high) // 2
        for a, b in ((left, column), (column + 1, right)):
            for c, d in ((low, line), (line + 1, high)):
                if a <= b and c <= d:
                    stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3] = a, b, c, d
                    stack[waiting, 4], stack[waiting, 5] = stop, end
                    waiting += 1
    return waiting


def _select(keys: Ints, count: int, spare: Ints, least: Ints) -> None:
    """Fill `least` with the least of the first `count` keys, in no order but with the largest of them last.

    It is quickselect, in which every key is written to both sides of the pivot so that the loop has no branch.
    """
    for i in range(count):
        spare[i] = keys[i]
    done, last = 0, len(least) - 1
    while True:
        pivot, below = spare[(last - done + count // 2) // 2], 0
        for i in range(count):
            below += spare[i] < pivot
        kept = 0
        if done + below > last:
            for i in range(count):
                key = spare[i]
                spare[kept] = key
                kept += key < pivot
        else:
            for i in range(count):
                key = spare[i]
                least[done], spare[kept] = key, key
                done += key < pivot
                kept += key > pivot
            least[done] = pivot
            if done == last:
                return
            done += 1
        count = kept


def _length(across: float, up: float, above: float, power: float) -> float:
    return rooted(extended(extended(extended(0.0, across, power), above, power), up, power), power)


def grid_neighbours(index: Index, grid: Grid, count: int, labels: Ints | None) -> GridNeighbours:
    """The `count` neighbours of each cell. Without `labels`, every cell is ranked."""
    height, width = grid.shape
    unanimous, flat = np.full(grid.shape, -1), _flattened(index, grid)
    if flat is None:
        bands = chunks(height, CELLS_AT_ONCE // (width * len(grid.origin)))
        keys = np.concatenate([index.nearest(grid.rows(band), count) for band in bands])
        return GridNeighbours(unanimous.ravel(), np.arange(len(keys)), keys)
    points, xs, ys = flat
    pool, depth = distinct_rows(points, count), max(height, width).bit_length() + 2
    stack, candidates = np.empty((4 * depth, 6), np.int64), np.empty(depth * len(pool), np.int64)
    stack[0], candidates[: len(pool)] = (0, width - 1, 0, height - 1, 0, len(pool)), pool
    labels = np.full(len(points), -1) if labels is None else labels
    keys = np.empty((unanimous.size, count), np.int64)
    power = POWERS[index.metric]
    search = PlaneSearch(points, labels, xs, ys, power, index.row_mask, stack, candidates, unanimous, keys)
    waiting = 1
    while waiting := search_rectangles(search, waiting):
        pause_point()
    cells = np.flatnonzero(unanimous < 0)
    keys = keys.take(cells, axis=0)
    if count >= MANY_NEIGHBOURS:
        for some in chunks(len(keys), CELLS_AT_ONCE // count):
            keys[some].sort(axis=1)
    return GridNeighbours(unanimous.ravel(), cells, keys)


def _flattened(index: Index, grid: Grid) -> tuple[Floats, Floats, Floats] | None:
    """The points as x, y and a distance from the plane, and the grid's axes. None if that would change distances."""
    directions = np.array([grid.across, grid.up])
    norms = np.linalg.norm(directions, axis=1)
    square = abs(grid.across @ grid.up) <= 1e-12 * norms.prod()
    if grid.axes is None and not (square and index.metric == "euclidean"):
        return None
    points = np.zeros((len(index.points), 3))
    if grid.axes == (0, 1) and len(grid.origin) == 2:
        points[:, :2] = index.points
        return points, grid.xs, grid.ys
    units = directions / np.where(norms > 0, norms, 1.0)[:, None]
    for rows in chunks(len(points), CELLS_AT_ONCE // len(grid.origin)):
        offsets = index.points[rows] - grid.origin
        points[rows, :2] = along = offsets @ units.T
        points[rows, 2] = lengths(offsets - along @ units, index.metric)
    return points, grid.xs * norms[0], grid.ys * norms[1]
