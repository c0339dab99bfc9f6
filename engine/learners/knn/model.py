"""The stored training rows, and the vote among the nearest of them."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...arrays import Array, Floats, IntMatrix, Ints, Matrix, OutMatrix
from ...compiled import compiled
from ...core.class_weights import weighted_loss
from ...core.losses import Loss
from ...core.model import ProbabilityModel
from ...data.grid import Grid
from ...explain.notation import counted
from ...lazy import lazy
from ...pausing import chunks
from .grid_search import GridNeighbours, grid_neighbours
from .search import CELLS_AT_ONCE, Index

TIE = 1e-12  # shares this close are tied


@compiled(work=lambda classes, votes, shares: 2 * (classes.size + shares.size))
def count_votes(classes: IntMatrix, votes: Matrix, shares: OutMatrix) -> None:
    """Add each class's share of the votes to `shares`, shaped (classes, examples). Neighbours come nearest first."""
    examples, k = classes.shape
    for i in range(examples):
        total = 0.0
        for j in range(k):
            shares[classes[i, j], i] += votes[i, j]
            total += votes[i, j]
        most = 0.0
        for c in range(len(shares)):
            shares[c, i] /= total
            most = max(most, shares[c, i])
        # A tied vote goes to the class with the nearest neighbour.
        winner, tied = -1, False
        for j in range(k):
            c = classes[i, j]
            if shares[c, i] >= most - TIE:
                if winner < 0:
                    winner = c
                tied = tied or c != winner
        if tied:
            shares[winner, i] += 2 * TIE


@dataclass(frozen=True, eq=False)
class StoredRows:
    """The training rows, which every step of a run shares."""

    saved_as: ClassVar[str] = "Examples"

    points: Floats
    target: Array
    rows: Ints  # places in the data set
    metric: str
    most: int  # neighbours that may be asked for

    @lazy
    def index(self) -> Index:
        return Index(self.points, self.metric, self.most)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class KNNModel(ProbabilityModel):
    """The stored training rows, of which the `k` nearest vote."""

    examples: StoredRows
    k: int
    by_distance: bool

    @property
    def rows_at_once(self) -> int:
        return CELLS_AT_ONCE // (self.k + self._width)

    @property
    def loss(self) -> Loss:
        return weighted_loss(super().loss, self.schema.class_weights)

    @property
    def has_equal_votes(self) -> bool:
        return not self.by_distance and self.schema.class_weights is None

    @property
    def _width(self) -> int:
        return 1 if self.classes is None else len(self.classes)

    def compute(self, prepared: Floats) -> Floats:
        if not self.k:
            return np.tile(self.overall(), (len(prepared), 1))
        return self.vote(self.examples.index.nearest(prepared, self.k))

    def overall(self) -> Floats:
        """The output with no neighbours: the mean target, or each class's share of the rows."""
        target = self.examples.target
        if self.schema.class_weights:
            return np.full(self._width, 1 / self._width)
        return target.mean(keepdims=True) if self.classes is None else np.bincount(target) / len(target)

    def weights_of(self, keys: Ints) -> Floats:
        """The neighbours' votes, each times any class weight."""
        votes, examples = self._unweighted_votes(keys), self.examples
        if self.schema.class_weights:
            votes *= self.schema.class_weights.by_class[examples.target[examples.index.rows(keys)]]
        return votes

    def _unweighted_votes(self, keys: Ints) -> Floats:
        """1 each, or 1 / distance. Neighbours at distance 0 then share the whole vote."""
        if not self.by_distance:
            return np.ones(keys.shape)
        distances = self.examples.index.distances(keys)
        weights = 1 / np.maximum(distances, 1e-200)
        exact = np.flatnonzero(distances[:, 0] == 0)
        weights[exact] = distances[exact] == 0
        return weights

    def vote(self, keys: Ints) -> Floats:
        """The outputs, from neighbours shaped (rows, k or more)."""
        parts = [self._vote(keys[rows, : self.k]) for rows in chunks(len(keys), self.rows_at_once)]
        return np.concatenate(parts, axis=1).T

    def _vote(self, keys: Ints) -> Floats:
        """Shaped (outputs, rows): NumPy is slow along short last axes."""
        targets, weights = self.examples.target[self.examples.index.rows(keys)], self.weights_of(keys)
        if self.classes is None:
            return (np.vecdot(weights, targets) / (weights @ np.ones(self.k)))[None]
        shares = np.zeros((len(self.classes), len(keys)))
        count_votes(targets, weights, shares)
        return shares

    def search_grid(self, grid: Grid, count: int) -> GridNeighbours:
        """The `count` neighbours of each cell."""
        return grid_neighbours(self.examples.index, grid, count, None if self.classes is None else self.examples.target)

    def vote_on_grid(self, grid: Grid, found: GridNeighbours) -> Floats:
        """The outputs over a grid, from what `search_grid` found for k or more neighbours."""
        outputs = (found.unanimous == np.arange(self._width)[:, None]).astype(float)
        for column, values in zip(outputs, self.vote(found.keys).T, strict=True):
            column[found.cells] = values
        return outputs.T.reshape(*grid.shape, -1)

    def grid_outputs(self, grid: Grid) -> Floats:
        if not self.k:
            return np.tile(self.overall(), (*grid.shape, 1))
        bands = chunks(len(grid.ys), max(8_000_000 // (len(grid.xs) * self.k), 1))
        grids = [Grid(grid.origin, grid.across, grid.up, grid.xs, grid.ys[band], grid.axes) for band in bands]
        parts = [self.vote_on_grid(part, self.search_grid(part, self.k)) for part in grids]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def describe(self) -> str:
        examples = self.examples
        return f"kNN with k = {self.k}, {examples.metric} distance and {counted(len(examples.points), 'stored point')}"
