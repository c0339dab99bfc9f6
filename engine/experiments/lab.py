"""Where an experiment's models are fitted, scored and counted. No test row reaches any of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core.learner import Learner
from ..core.run import Run, State
from ..data.dataset import Dataset
from ..errors import InputError
from ..evaluation.assessment import Side
from ..evaluation.validation import CrossValidation, fit_and_assess, fold_datasets
from ..lazy import lazy
from ..optimizers.descent import DescentRun
from ..pausing import pause_point
from ..playback.frames import Job
from ..playback.recording import Recording
from .report import Measure, Result, Trace
from .thumbnails import ThumbnailFrame

_SAMPLES = 120  # of a traced run
_MOST_NUMBERS = 2_000_000  # in the weights kept of one


class Lab:
    def __init__(self, learner: Learner[Any], dataset: Dataset, others: Sequence[Learner[Any]] = ()) -> None:
        """`others` are for an experiment that sets learners side by side."""
        task = dataset.task
        if task not in learner.tasks:
            raise InputError(f"{learner.title} cannot do {task}.")
        self.watched = learner.for_task(task)  # for an experiment about the steps themselves
        self.learner = self.watched.finished_at_once()
        self.others = [each.for_task(task).finished_at_once() for each in others if task in each.tasks]
        self.dataset = dataset
        self.planned, self.fitted = 0, 0.0  # models, for a progress bar

    @lazy
    def measure(self) -> Measure:
        return Measure.of(self.dataset)

    @lazy
    def frame(self) -> ThumbnailFrame:
        return ThumbnailFrame(self.dataset)

    def data(self) -> Dataset:
        return self.dataset

    def folds(self, count: int, dataset: Dataset | None = None) -> list[Dataset]:
        return list(fold_datasets(dataset or self.dataset, count))

    def folds_in_words(self, count: int) -> str:
        rows = np.count_nonzero(~self.dataset.is_test)
        return f"{count}-fold cross-validation within the {rows:,} training rows"

    def most_steps(self, learner: Learner[Any]) -> int:
        """−1 if it refuses the data."""
        pause_point()
        try:
            return learner.begin(self.dataset.training_problem()).limit
        except InputError:
            return -1

    def validated(
        self, result: Result, folds: Sequence[Dataset], alter: Callable[[Dataset], Dataset] = lambda fold: fold
    ) -> Result:
        """With its errors, or the reason that it has none."""
        errors, after = [], self.fitted + len(folds)
        scored = CrossValidation()
        try:
            for fold in folds:
                pause_point()
                with np.errstate(all="ignore"):
                    assessment = fit_and_assess(result.learner, alter(fold))
                    errors.append([self._error(assessment.train), self._error(assessment.test)])
                    scored = scored.with_fold(assessment.test, folds)
                self.fitted += 1
        except InputError as error:
            self.fitted = after
            return replace(result, refusal=str(error))
        if not np.isfinite(errors).all():
            return replace(result, refusal="Its predictions are too large to score.")
        pooled_error = scored.rmse if scored.pooled else None
        return replace(result, errors=np.array(errors), score=scored.mean, pooled_error=pooled_error)

    def _error(self, side: Side) -> float:
        return 1 - side.score if self.measure.counts_mistakes else side.rmse

    def fit(self, learner: Learner[Any], dataset: Dataset) -> tuple[Run[Any, Any], State]:
        pause_point()
        self.fitted += 1
        with np.errstate(all="ignore"):
            run = learner.begin(dataset.training_problem())
            return run, run.finish()

    def with_thumbnail(self, result: Result, frame: ThumbnailFrame | None = None) -> Result:
        """With a picture of the model that its tab would end on. Give a frame if its data lies elsewhere."""
        if result.refusal:
            self.fitted += 1
            return result
        dataset = result.data()
        try:
            run, state = self.fit(result.learner, dataset)
        except InputError as error:
            return replace(result, refusal=str(error))
        return replace(result, thumbnail=(frame or self.frame).thumbnail(run, state, dataset))

    def traced(self, result: Result, keep_weights: bool = False) -> Iterator[Result]:
        """Again and again with a longer trace of its run on all training rows, and at last with its picture."""
        try:
            recording = Recording(Job(result.learner, self.dataset))
        except InputError as error:
            self.fitted += 1
            yield replace(result, refusal=str(error))
            return
        run, timeline = recording.run, recording.timeline
        size = len(run.weights(timeline.frontier)) * keep_weights
        samples = max(min(_SAMPLES, _MOST_NUMBERS // (size + 1)), 4)
        counted = 0.0  # of this run, in `fitted`
        steps: list[int] = []
        costs: list[float] = []
        weights: list[Floats] = []
        # Most of the change comes early, so the samples thin out.
        for goal in [0, *np.unique(np.geomspace(1, max(run.limit, 1), samples).round().astype(int)).tolist()]:
            pause_point()
            with np.errstate(all="ignore"):
                timeline.grow(goal, math.inf)
                state = timeline.frontier
                costs.append(run.objective(state))
            steps.append(state.index)
            weights += [run.weights(state)] if size else []
            ended, unit = run.ended(state), run.units.largest
            times = np.array(steps) / run.steps_per_epoch
            path = np.array(weights) if size and ended else None
            result = replace(
                result, trace=Trace(times, unit, np.array(costs), state.status, isinstance(run, DescentRun), path)
            )
            share = 1.0 if ended else state.index / run.limit
            self.fitted, counted = round(self.fitted + share - counted, 9), share
            if ended:
                break
            yield result
        remark = "diverged" if state.status == "diverged" else ""
        yield replace(result, thumbnail=self.frame.thumbnail(run, state, self.dataset), remark=remark)


def shuffled_rows(dataset: Dataset, *seed: int) -> Ints:
    """The training rows in a seeded order, any beginning of which has the classes in about their true shares."""
    rows = np.random.default_rng([dataset.split_seed, 4, *seed]).permutation(np.flatnonzero(~dataset.is_test))
    if dataset.classes is None:
        return rows
    turn = np.empty(len(rows))
    for label in np.unique(dataset.target[rows]):
        members = dataset.target[rows] == label
        turn[members] = np.arange(members.sum()) / members.sum()
    return rows[np.argsort(turn, kind="stable")]


def thinned(dataset: Dataset, count: int, *seed: int) -> Dataset:
    """The data set with only the first `count` of `shuffled_rows`, and all of the test rows."""
    kept = dataset.is_test.copy()
    kept[shuffled_rows(dataset, *seed)[:count]] = True
    return replace(
        dataset,
        inputs=dataset.inputs.take(kept),
        target=dataset.target[kept],
        is_test=dataset.is_test[kept],
        original=dataset.original and dataset.original.take(kept),
        recipe=dataset.recipe and replace(dataset.recipe, edited=True),
        projection=replace(dataset.projection, through=None),
    )
