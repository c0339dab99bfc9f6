"""k-nearest neighbours. Nothing is trained: the rows are stored, and a prediction asks the k nearest.

    distance = √Σ (a − b)²,  Σ |a − b|  or  max |a − b|
    vote     = 1, or 1 / distance;  with class weights, times the q of the neighbour's class
    share of a class = its neighbours' votes / all votes;  for regression, ŷ = Σ vote·y / all votes

Step t is the model that asks t neighbours. A tied vote goes to the class with the nearer neighbour, and of
two points equally far the earlier row is the nearer.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...core import roles
from ...core.run import CountedRun, Start, State, Units
from ...data.dataset import Dataset
from ...data.grid import Grid
from ...data.problem import Problem
from ...errors import InputError
from ...evaluation.predictions import Predictions
from ...evaluation.scoring import ACCURACY, R2, RMSE, Scoring, scoring_of
from ...lazy import lazy
from ...recent import Recent
from . import leave_one_out
from .model import KNNModel, StoredRows
from .search import TREE_WIDTH
from .settings import KNN

MOST_WIDE_ROWS = 50_000
_KEPT_KEYS = 4_000_000


class WorkedRow(NamedTuple):
    """The training row that the steps are worked out for."""

    position: int
    keys: Ints  # its k neighbours
    left_out: bool  # it is not among them; it must be if k is every row


class KNNRun(CountedRun[KNNModel]):
    units = Units("neighbour")

    def __init__(self, learner: KNN, problem: Problem) -> None:
        super().__init__(problem, learner.standardize, learner.class_weight)
        rows, width = self.prepared.shape
        if width > TREE_WIDTH and rows > MOST_WIDE_ROWS:
            raise InputError(
                f"With more than {TREE_WIDTH} input columns kNN takes up to {MOST_WIDE_ROWS:,} training rows, "
                f"not {rows:,}. Use fewer rows or inputs."
            )
        self.learner, self.k = learner, min(learner.n_neighbors, rows)
        most = leave_one_out.largest_k(self.k, rows) + 1
        self.examples = StoredRows(self.prepared, problem.target, problem.rows, learner.metric, most)
        self._searches = Recent[Any](5)  # one search for all k neighbours serves every step
        self._curves = Recent[leave_one_out.ErrorCurve | None](1)

    @property
    def limit(self) -> int:
        return self.k

    def model(self, state: State) -> KNNModel:
        by_distance = self.learner.weights == "distance"
        return KNNModel(
            schema=self.schema, status=state.status, examples=self.examples, k=state.index, by_distance=by_distance
        )

    def outputs(self, state: State, prepared: Floats) -> Floats:
        model = self.model(state)
        if not model.k or len(prepared) * self.k > _KEPT_KEYS:
            return model.outputs(prepared)
        return model.vote(self._searches.get_for(prepared, lambda: self.examples.index.nearest(prepared, self.k)))

    def grid_outputs(self, state: State, grid: Grid) -> Floats:
        model = self.model(state)
        if not model.k or grid.shape[0] * grid.shape[1] * self.k > _KEPT_KEYS:
            return model.grid_outputs(grid)
        return model.vote_on_grid(grid, self._searches.get(grid.key, lambda: model.search_grid(grid, self.k)))

    @lazy
    def error_curve(self) -> leave_one_out.ErrorCurve | None:
        return leave_one_out.error_curve(self.model(self.finish()))

    def curve_for(self, dataset: Dataset) -> leave_one_out.ErrorCurve | None:
        """By the data set's score, if that is defined. `error_curve` already ranks k as accuracy, R² and RMSE do."""
        scoring = scoring_of(dataset)
        if scoring in (ACCURACY, R2, RMSE):
            return self.error_curve
        key = scoring.id, dataset.positive_class
        return self._curves.get(key, lambda: self._scored_curve(dataset, scoring)) or self.error_curve

    def _scored_curve(self, dataset: Dataset, scoring: Scoring) -> leave_one_out.ErrorCurve | None:
        model, problem = self.model(self.finish()), self.problem

        def error_of(outputs: Floats, positions: Ints) -> float:
            actual = dataset.target[problem.rows[positions]]
            return scoring.error(scoring.value(Predictions.of(dataset, actual, outputs, problem.class_ids, model)))

        curve = leave_one_out.error_curve(model, error_of)
        return replace(curve, scoring=scoring) if curve and np.isfinite(curve.errors).all() else None

    @lazy
    def example(self) -> WorkedRow:
        """A point whose vote is close, or for regression one near the middle."""
        examples, rows = self.examples, len(self.prepared)
        if self.k == rows:
            return WorkedRow(0, examples.index.nearest(self.prepared[:1], self.k)[0], False)
        positions = leave_one_out.sample(rows, 200)
        keys = leave_one_out.others(examples, positions, examples.most - 1)
        if self.problem.classes is None:
            plainness = np.abs(self.prepared[positions] - self.prepared.mean(axis=0)).sum(axis=1)
        else:
            # Among equally close votes, a wider vote finds the point nearest a boundary.
            close, wide = (self.model(State(index=k)).vote(keys).max(axis=1) for k in (self.k, keys.shape[1]))
            plainness = close + 1e-4 * wide
        chosen = int(plainness.argmin())
        return WorkedRow(int(positions[chosen]), keys[chosen, : self.k], True)


@roles.begin.register
def begin(learner: KNN, problem: Problem, start: Start | None) -> KNNRun:
    return KNNRun(learner, problem)
