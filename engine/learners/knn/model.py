"""The stored training rows, and the vote among the nearest of them."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Floats, Ints
from ...core.model import ProbabilityModel
from ...data.grid import Grid
from ...explain.explanation import Explanation, Formula, compared
from ...explain.expression import Mark, Number, absolute, largest, sqrt, total
from ...explain.notation import counted, figure, subscript
from ...explain.sums import MOST_GAPS, products, shortened, squared_gaps, summed
from ...lazy import lazy
from ...pausing import chunks
from ...picking import leading
from .search import CELLS_AT_ONCE, Index, lengths
from .tiles import GridNeighbours, grid_neighbours

_TIE = 1e-12  # shares this close are tied
_WORKED_DISTANCES = 3
_WORKED_CLASSES = 3


@dataclass(frozen=True, eq=False)
class Examples:
    """What every step of a run shares."""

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
    examples: Examples
    k: int
    by_distance: bool

    @property
    def rows_at_once(self) -> int:
        return CELLS_AT_ONCE // (self.k + self._width)

    @property
    def _width(self) -> int:
        return 1 if self.classes is None else len(self.classes)

    def compute(self, prepared: Floats) -> Floats:
        if not self.k:
            return np.tile(self._overall(), (len(prepared), 1))
        return self.vote(self.examples.index.nearest(prepared, self.k))

    def _overall(self) -> Floats:
        target = self.examples.target
        return target.mean(keepdims=True) if self.classes is None else np.bincount(target) / len(target)

    def weights_of(self, keys: Ints) -> Floats:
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
        count = len(keys)
        targets = self.examples.target[self.examples.index.rows(keys)]
        if self.classes is None:
            weights = self.weights_of(keys)
            return (np.vecdot(weights, targets) / (weights @ np.ones(self.k)))[None]
        boxes = (targets * count + np.arange(count)[:, None]).ravel()
        votes = np.bincount(boxes, self.weights_of(keys).ravel() if self.by_distance else None, count * self._width)
        shares = votes.reshape(self._width, count).astype(float)
        shares /= shares.sum(axis=0)
        ahead = shares >= shares.max(axis=0) - _TIE
        tied = np.flatnonzero(ahead.sum(axis=0) > 1)
        # A tied vote goes to the class with the nearest neighbour.
        first = ahead[targets[tied], tied[:, None]].argmax(axis=1)
        shares[targets[tied, first], tied] += 2 * _TIE
        return shares

    def search_grid(self, grid: Grid, count: int) -> GridNeighbours:
        return grid_neighbours(self.examples.index, grid, count, None if self.classes is None else self.examples.target)

    def vote_on_grid(self, grid: Grid, found: GridNeighbours) -> Floats:
        outputs = (found.unanimous == np.arange(self._width)[:, None]).astype(float)
        for column, values in zip(outputs, self.vote(found.keys).T, strict=True):
            column[found.cells] = values
        return outputs.T.reshape(*grid.shape, -1)

    def grid_outputs(self, grid: Grid) -> Floats:
        if not self.k:
            return np.tile(self._overall(), (*grid.shape, 1))
        bands = chunks(len(grid.ys), max(8_000_000 // (len(grid.xs) * self.k), 1))
        grids = [Grid(grid.origin, grid.across, grid.up, grid.xs, grid.ys[band], grid.axes) for band in bands]
        parts = [self.vote_on_grid(part, self.search_grid(part, self.k)) for part in grids]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def reason(self, prepared: Floats) -> Explanation:
        if not self.k:
            return Explanation(f"No neighbour has been asked yet, so {self.fallback}.", self.overall_formulas())
        keys = self.examples.index.nearest(prepared[None], self.k)[0]
        distances = [self.distance_formula(prepared, keys, rank) for rank in range(min(self.k, _WORKED_DISTANCES))]
        return Explanation(self.verdict(keys), (*compared(distances), *self.vote_formulas(keys)), self.marks(keys))

    @property
    def fallback(self) -> str:
        return f"the answer is the training {'mean' if self.classes is None else 'share of each class'} everywhere"

    def overall_formulas(self) -> tuple[Formula, ...]:
        target, overall = self.examples.target, self._overall()
        if self.classes is None:
            return (Formula("ŷ", overall[0], "Σ y / points", Number(target.sum()) / len(target)),)
        counts = np.bincount(target)
        return tuple(
            Formula(f"share of {self.class_name(c)}", overall[c], "", Number(counts[c]) / len(target))
            for c in leading(counts, _WORKED_CLASSES)
        )

    def marks(self, keys: Ints) -> tuple[Mark, ...]:
        return tuple(Mark("row", row) for row in self.examples.rows[self.examples.index.rows(keys)].tolist())

    def distance_formula(self, prepared: Floats, keys: Ints, rank: int) -> Formula:
        examples = self.examples
        position, (mark,) = examples.index.rows(keys)[rank], self.marks(keys[rank : rank + 1])
        point, metric = examples.points[position], examples.metric
        if metric == "euclidean":
            work = sqrt(squared_gaps(point, prepared, mark))
        else:
            terms = shortened(
                len(point),
                MOST_GAPS,
                lambda i: absolute(Number(point[i], mark) - prepared[i]),
                lambda i: lengths(point[i:] - prepared[i:], metric),
            )
            work = total(terms) if metric == "manhattan" or len(terms) == 1 else largest(*terms)
        target = examples.target[position]
        what = f"y = {figure(target)}" if self.classes is None else f"class {self.class_name(target)}"
        remark = f"point {examples.rows[position] + 1}, {what}"
        return Formula(f"d{subscript(rank + 1)}", float(lengths(point - prepared, metric)), "", work, mark, remark)

    def vote_formulas(self, keys: Ints) -> list[Formula]:
        targets, marks = self.examples.target[self.examples.index.rows(keys)], self.marks(keys)
        weights, outputs = self.weights_of(keys[None])[0], self.vote(keys[None])[0]
        lines = []
        if self.by_distance:
            exact = self.examples.index.distances(keys)[0] == 0
            rule = "the neighbours at distance 0" if exact else "Σ 1/d"
            lines.append(Formula("all votes", weights.sum(), rule, summed(weights, marks.__getitem__, 5)))
        if self.classes is None:
            if self.by_distance:
                rule, top = "Σ vote · y / all votes", products(weights, targets, marks.__getitem__, most=4)
            else:
                rule, top = "Σ y / k", summed(targets, marks.__getitem__)
            return [*lines, Formula("ŷ", outputs[0], rule, top / float(weights.sum()))]
        shares = []
        for c in leading(outputs, min(_WORKED_CLASSES, int(np.count_nonzero(outputs)))):
            own = [mark for mark, target in zip(marks, targets, strict=True) if target == c]
            votes = weights[targets == c]
            top = summed(votes, own.__getitem__, 4) if self.by_distance else Number(len(own))
            rule = "its votes / all votes" if self.by_distance else "its votes / k"
            share = float(votes.sum() / weights.sum())  # without the nudge that settles a tie
            shares.append(Formula(f"share of {self.class_name(c)}", share, rule, top / float(weights.sum())))
        return [*lines, *compared(shares)]

    def verdict(self, keys: Ints) -> str:
        outputs = self.vote(keys[None])[0]
        nearest = "the nearest point" if self.k == 1 else f"the {self.k:,} nearest points"
        if self.classes is None:
            return f"The {'weighted ' * self.by_distance}mean of {nearest} is {figure(outputs[0])}."
        name = self.class_name(outputs.argmax())
        if np.count_nonzero(outputs >= outputs.max() - 4 * _TIE) > 1:
            return f"The vote of {nearest} is tied, so it goes to the class with the nearer point: {name}."
        return f"Class {name} wins the {'weighted ' * self.by_distance}vote of {nearest}."

    def describe(self) -> str:
        examples = self.examples
        return f"kNN with k = {self.k}, {examples.metric} distance and {counted(len(examples.points), 'stored point')}"
