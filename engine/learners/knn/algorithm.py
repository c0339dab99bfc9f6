"""k-nearest neighbours. Nothing is trained: the rows are stored, and a prediction asks the k nearest.

    distance = √Σ (a − b)²,  Σ |a − b|  or  max |a − b|
    vote     = 1, or 1 / distance
    share of a class = its neighbours' votes / all votes;  for regression, ŷ = Σ vote·y / all votes

Step t is the model that asks t neighbours. A tied vote goes to the class with the nearer neighbour, and of
two points equally far the earlier row is the nearer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...core.curves import Curves
from ...core.diagnosis import uneven_scales
from ...core.equivalent import Equivalent, for_task, named, scaled
from ...core.kinds import Choice, Whole
from ...core.learner import Learner
from ...core.roles import Cell
from ...core.run import CountedRun, Start, State, Units
from ...core.settings import setting, standardize_setting, task_setting
from ...data.grid import Grid
from ...data.problem import Problem
from ...data.tasks import CLASSIFICATION, REGRESSION
from ...errors import InputError
from ...explain.explanation import Explanation
from ...explain.expression import Mark
from ...explain.notation import counted, figure, percent
from ...explain.notice import Notice, Remedy
from ...lazy import lazy
from ...recent import Recent
from . import leave_one_out
from .model import Examples, KNNModel
from .search import TREE_WIDTH

MOST_NEIGHBOURS = 1000
MOST_WIDE_ROWS = 50_000
_KEPT_KEYS = 4_000_000


@dataclass(frozen=True, kw_only=True)
class KNN(Learner[KNNModel]):
    title = "kNN"
    tasks = (CLASSIFICATION, REGRESSION)

    task: str = task_setting()
    n_neighbors: int = setting(
        5,
        Whole(1, MOST_NEIGHBOURS, suggested=(1, 3, 5, 9, 15, 25, 51)),
        "Neighbours k",
        "How many of the nearest points vote. More smooths the answer and hides small groups.",
    )
    weights: str = setting(
        "uniform",
        Choice({"uniform": "Equal", "distance": "1 / distance"}),
        "Votes",
        "Whether every neighbour counts the same, or nearer ones count more.",
    )
    metric: str = setting(
        "euclidean",
        Choice({"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"}),
        "Distance",
        "A straight line (a circle of neighbours), the sum of the differences (a diamond) or the largest (a square).",
    )
    standardize: bool = standardize_setting()

    def sklearn_equivalent(self, run: "KNNRun") -> Equivalent:
        options = {"n_neighbors": min(self.n_neighbors, len(run.problem)), **named(self, "weights", "metric")}
        notes = ["Of points that are equally far, scikit-learn may ask others than Fitscope."]
        if self.task == CLASSIFICATION:
            notes.append("It gives a tied vote to the first class; Fitscope, to the class with the nearer neighbour.")
        return Equivalent(for_task("neighbors.KNeighbors", self.task, **options), scaled(self.standardize), notes)

    def begin(self, problem: Problem, start: Start | None = None) -> "KNNRun":
        return KNNRun(self, problem)


class Example(NamedTuple):
    """The training row that the steps are worked out for."""

    position: int
    keys: Ints  # its k neighbours
    left_out: bool  # it is not among them; it must be if k is every row


class KNNRun(CountedRun[KNNModel]):
    units = Units("neighbour")

    def __init__(self, learner: KNN, problem: Problem) -> None:
        super().__init__(problem, learner.standardize)
        rows, width = self.prepared.shape
        if width > TREE_WIDTH and rows > MOST_WIDE_ROWS:
            raise InputError(
                f"With more than {TREE_WIDTH} input columns kNN takes up to {MOST_WIDE_ROWS:,} training rows, "
                f"not {rows:,}. Use fewer rows or inputs."
            )
        self.learner, self.k = learner, min(learner.n_neighbors, rows)
        most = leave_one_out.largest_k(self.k, rows) + 1
        self.examples = Examples(self.prepared, problem.target, problem.rows, learner.metric, most)
        self._searches = Recent[Any](5)  # one search for all k neighbours serves every step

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

    @lazy
    def example(self) -> Example:
        """A point whose vote is close, or for regression one near the middle."""
        examples, rows = self.examples, len(self.prepared)
        if self.k == rows:
            return Example(0, examples.index.nearest(self.prepared[:1], self.k)[0], False)
        positions = leave_one_out.sample(rows, 200)
        keys = leave_one_out.others(examples, positions, examples.most - 1)
        if self.problem.classes is None:
            plainness = np.abs(self.prepared[positions] - self.prepared.mean(axis=0)).sum(axis=1)
        else:
            # Among equally close votes, a wider vote finds the point nearest a boundary.
            close, wide = (self.model(State(index=k)).vote(keys).max(axis=1) for k in (self.k, keys.shape[1]))
            plainness = close + 1e-4 * wide
        chosen = int(plainness.argmin())
        return Example(int(positions[chosen]), keys[chosen, : self.k], True)

    def explain(self, before: State | None, after: State, focus: Mark | None) -> Explanation:
        model = self.model(after)
        if before is None:
            sentence = f"Nothing is trained: kNN only stores the points. With no neighbours, {model.fallback}."
            return Explanation(sentence, model.overall_formulas())
        position, keys, left_out = self.example
        keys, row = keys[: model.k], int(self.problem.rows[position])
        distance = model.distance_formula(self.prepared[position], keys, model.k - 1)
        verdict = model.verdict(keys)
        sentence = (
            f"Nothing is trained: each step only lets one more neighbour vote. For example, at point {row + 1}"
            f"{' (leaving it out)' * left_out}, {verdict[0].lower()}{verdict[1:]}"
        )
        return Explanation(sentence, (distance, *model.vote_formulas(keys)))

    def board_titles(self) -> Sequence[str]:
        result = ["y", "vote", "ŷ"] if self.problem.classes is None else ["class", "vote", "leader", "its share"]
        return ["for point", "neighbour", "distance", *result]

    def board_row(self, before: State, after: State) -> Sequence[Cell]:
        model, index, rows = self.model(after), self.examples.index, self.problem.rows
        keys = self.example.keys[None, : model.k]
        newest, outputs = index.rows(keys)[0, -1], model.vote(keys)[0]
        target, vote = self.problem.target[newest], model.weights_of(keys)[0, -1]
        start = [str(rows[self.example.position] + 1), str(rows[newest] + 1), index.distances(keys)[0, -1]]
        if model.classes is None:
            return [*start, target, vote, outputs[0]]
        return [*start, model.class_name(target), vote, model.class_name(outputs.argmax()), outputs.max()]

    def diagnose(self, state: State, curves: Curves) -> Iterator[Notice]:
        yield from uneven_scales(self)
        rows, curve = len(self.prepared), self.error_curve
        if self.learner.n_neighbors > rows:
            sentence = (
                f"k is {self.learner.n_neighbors:,}, but with {counted(rows, 'training point')} all of them vote."
            )
            yield Notice("few points", sentence, (_use_k(max(rows // 4, 1)),))
        elif curve is not None:
            yield from self._outvoted()
            yield from self._poor_k(curve)

    def _outvoted(self) -> Iterator[Notice]:
        if self.problem.classes is None or self.learner.weights != "uniform":
            return
        sizes = np.bincount(self.problem.target)
        size = int(sizes.min())
        if size * len(sizes) < self.k:
            name = self.problem.classes[sizes.argmin()]
            sentence = f"Class {name} has {counted(size, 'training point')}, so it can never win a vote of {self.k:,}."
            yield Notice("outvoted", sentence, (_use_k(size), Remedy("Vote by distance", {"weights": "distance"})))

    def _poor_k(self, curve: leave_one_out.ErrorCurve) -> Iterator[Notice]:
        now, best = curve.at(self.k), curve.at(curve.best)
        if self.problem.classes is None:
            clear, write = now > 1.25 * best + 0.03 * self.problem.target.std(), figure
        else:
            # More than luck: two standard errors, and several points.
            clear, write = now - best > max(2 * np.sqrt(now * (1 - now) / curve.tried), 0.03), percent  # type: ignore[assignment]
        if clear and curve.tried >= 20:
            kind, fault = ("small k", "follows the noise") if self.k < curve.best else ("large k", "blurs the pattern")
            sentence = (
                f"k = {self.k:,} {fault}: the leave-one-out error is {write(now)}, "
                f"against {write(best)} at k = {curve.best:,}."
            )
            yield Notice(kind, sentence, (_use_k(min(curve.best, MOST_NEIGHBOURS)),), suspected=True)


def _use_k(k: int) -> Remedy:
    return Remedy(f"Use k = {k:,}", {"n_neighbors": k})
