"""The neighbours of every point of a grid, found a tile at a time.

If a tile's centre has its k-th neighbour at distance d, and its corners are r away, then no point of the tile
has a neighbour further than d + 2r from the centre. So one search serves the whole tile, and if all that it
finds are of one class, there is nothing to rank. Where points are too dense for a search to reach that far, it
still serves each cell whose own neighbours lie within what was searched.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...data.grid import Grid
from ...pausing import chunks
from .search import CELLS_AT_ONCE, Index, lengths

_SIDES = (16, 8, 4)


@dataclass(frozen=True, eq=False)
class GridNeighbours:
    """Cells are the grid's points, counted row by row."""

    unanimous: Ints  # for each cell, the class of all its neighbours, or −1 if they had to be ranked
    cells: Ints  # those that were ranked
    keys: Ints  # (cells, neighbours)


def _flattened(index: Index, grid: Grid) -> tuple[Index, Floats, Floats] | None:
    """The same distances from points with x, y and a height above the plane; None if there are no such points."""
    directions = np.array([grid.across, grid.up])
    norms = np.linalg.norm(directions, axis=1)
    square = abs(grid.across @ grid.up) <= 1e-12 * norms.prod()
    if grid.axes is None and not (square and index.metric == "euclidean"):
        return None
    if grid.axes == (0, 1) and len(grid.origin) == 2:
        return index, grid.xs, grid.ys
    units = directions / np.where(norms > 0, norms, 1.0)[:, None]
    points = np.empty((len(index.points), 3))
    for rows in chunks(len(points), CELLS_AT_ONCE // len(grid.origin)):
        offsets = index.points[rows] - grid.origin
        points[rows, :2] = along = offsets @ units.T
        points[rows, 2] = lengths(offsets - along @ units, index.metric)
    return Index(points, index.metric, index.most), grid.xs * norms[0], grid.ys * norms[1]


def grid_neighbours(index: Index, grid: Grid, count: int, labels: Ints | None) -> GridNeighbours:
    """Without `labels`, every cell is ranked."""
    height, width = grid.shape
    flat = _flattened(index, grid)
    if flat is None:
        bands = chunks(height, CELLS_AT_ONCE // (width * len(grid.origin)))
        keys = np.concatenate([index.nearest(grid.rows(band), count) for band in bands])
        return GridNeighbours(np.full(len(keys), -1), np.arange(len(keys)), keys)
    search = _Search(*flat, count, labels)
    if min(height, width) >= _SIDES[0]:
        for side in _SIDES:
            search.try_tiles(side)
    return search.finish()


def _some(tiles: Flags, work_each: int) -> Iterator[Ints]:
    """The places of the wanted tiles, a few at a time."""
    places = np.flatnonzero(tiles)
    for part in chunks(len(places), CELLS_AT_ONCE // (4 * work_each)) if len(places) else ():
        yield places[part]


class _Search:
    def __init__(self, index: Index, xs: Floats, ys: Floats, count: int, labels: Ints | None) -> None:
        self._index, self._count, self._labels, self._shape = index, count, labels, (len(ys), len(xs))
        # Padded to whole tiles by repeating the last row and column.
        self._xs, self._ys = (
            axis[np.minimum(np.arange(len(axis) + -len(axis) % _SIDES[0]), len(axis) - 1)] for axis in (xs, ys)
        )
        self._unanimous = np.full((len(self._ys), len(self._xs)), -1)
        self._open = np.ones(self._unanimous.shape, dtype=bool)
        self._ranked: list[tuple[Ints, Ints]] = []

    def _places(self, xs: Floats, ys: Floats) -> Floats:
        places = np.zeros((len(xs), self._index.points.shape[1]))
        places[:, 0], places[:, 1] = xs, ys
        return places

    def try_tiles(self, side: int) -> None:
        index, count = self._index, self._count
        xs, ys = self._xs.reshape(-1, side), self._ys.reshape(-1, side)
        tile_rows, tile_columns = np.nonzero(self._open[::side, ::side])
        unanimous, still_open = (a.reshape(len(ys), side, len(xs), side) for a in (self._unanimous, self._open))
        asked = 3 * count // 2 + 18
        for part in chunks(len(tile_rows), 30_000 // asked):
            j, i = tile_rows[part], tile_columns[part]
            corner = self._places(xs[i, 0], ys[j, 0])
            diagonal = self._places(xs[i, -1], ys[j, -1]) - corner
            centres = corner + diagonal / 2
            distances, rows = index.candidates(centres, asked)
            reach = distances[:, count - 1] + lengths(diagonal, index.metric)
            covered, within = index.covers(distances, reach), distances <= reach[:, None] * (1 + 1e-9)
            done = np.zeros(len(j), dtype=bool)
            if self._labels is not None:
                classes = self._labels[rows]
                done = covered & ((classes == classes[:, :1]) | ~within).all(axis=1)
                unanimous[j[done], :, i[done]] = classes[done, :1, None]
            needed = within.sum(axis=1)
            still_open[j[done], :, i[done]] = False
            # Large tiles with many candidates are cheaper to split than to rank.
            for most in (count + 3, count + 11, *[asked] * (side == _SIDES[-1])):
                chosen = covered & ~done & (needed <= most)
                for tiles in _some(chosen, side * side * most):
                    self._keep(j[tiles], i[tiles], self._rank(j[tiles], i[tiles], side, rows[tiles, :most]))
                done |= chosen
            if side == _SIDES[-1]:
                hopeful = ~done & (3 * distances[:, -1] > 2 * distances[:, count - 1] + reach)
                for tiles in _some(hopeful, side * side * asked):
                    keys = self._rank(j[tiles], i[tiles], side, rows[tiles])
                    away = self._distances(j[tiles], i[tiles], side, centres[tiles, None])[..., 0]
                    served = (index.distances(keys[..., -1]) + away) * (1 + 1e-8) < distances[tiles, -1, None, None]
                    self._keep(j[tiles], i[tiles], keys, served)

    def _distances(self, j: Ints, i: Ints, side: int, points: Floats) -> Floats:
        """From each cell of these tiles to its tile's points. Shaped (tiles, side, side, points)."""
        points, metric = points[:, None], self._index.metric
        across = np.abs(self._xs.reshape(-1, side, 1)[i] - points[..., 0])
        up = np.abs(self._ys.reshape(-1, side, 1)[j] - points[..., 1])
        above = points[..., 2] if points.shape[-1] == 3 else 0.0
        if metric == "euclidean":
            squares = (across**2 + above**2)[:, None] + (up**2)[:, :, None]
            return np.sqrt(squares, out=squares)
        join = np.add if metric == "manhattan" else np.maximum
        return join(join(across, above)[:, None], up[:, :, None])

    def _rank(self, j: Ints, i: Ints, side: int, rows: Ints) -> Ints:
        """At each cell of these tiles, the nearest of the candidates, which are shaped (tiles, candidates)."""
        index = self._index
        keys = index.keys(self._distances(j, i, side, index.points.take(rows, axis=0)), rows[:, None, None])
        keys.sort()
        return keys[..., : self._count]

    def _keep(self, j: Ints, i: Ints, keys: Ints, served: Flags | bool = True) -> None:
        side, (height, width) = keys.shape[1], self._shape
        steps = np.arange(side)
        cell_rows, cell_columns = (j[:, None] * side + steps)[:, :, None], (i[:, None] * side + steps)[:, None]
        kept = (cell_rows < height) & (cell_columns < width) & served
        self._open.reshape(-1, side, len(self._xs) // side, side)[j, :, i] = ~kept
        self._ranked.append(((cell_rows * width + cell_columns)[kept], keys[kept]))

    def finish(self) -> GridNeighbours:
        """Search cell by cell wherever no tile served."""
        height, width = self._shape
        j, i = np.nonzero(self._open[:height, :width])
        self._ranked.append((j * width + i, self._index.nearest(self._places(self._xs[i], self._ys[j]), self._count)))
        cells, keys = map(np.concatenate, zip(*self._ranked, strict=True))
        return GridNeighbours(self._unanimous[:height, :width].ravel(), cells, keys)
