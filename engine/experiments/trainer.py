"""Fits, scores and counts the models of an experiment. No test row reaches any of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core.learner import Learner
from ..core.run import Run, State
from ..data.dataset import Dataset
from ..data.editing import take_rows
from ..errors import InputError
from ..evaluation.assessment import ScoredRows
from ..evaluation.scoring import R2, RMSE, TOO_LARGE
from ..evaluation.validation import CrossValidation, finished_run, fit_and_assess, fold_datasets
from ..lazy import lazy
from ..optimizers.descent import DescentRun
from ..parallel import in_parallel
from ..pausing import pause_point
from ..playback.frames import Job
from ..playback.recording import Recording
from .report import ErrorMeasure, ModelResult, Trace
from .thumbnails import ThumbnailFrame

_SAMPLES = 120  # steps at which a traced run's cost is measured
_MOST_NUMBERS = 2_000_000  # in all the weights that are kept of a traced run


class Trainer:
    """The learner and the data of one experiment, with the ways to train models from them."""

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
    def measure(self) -> ErrorMeasure:
        return ErrorMeasure.of(self.dataset)

    @lazy
    def frame(self) -> ThumbnailFrame:
        return ThumbnailFrame(self.dataset)

    @property
    def rows(self) -> int:
        """How many there are to train on."""
        return int(np.count_nonzero(~self.dataset.is_test))

    def data(self) -> Dataset:
        return self.dataset

    def folds(self, count: int, dataset: Dataset | None = None) -> list[Dataset]:
        return list(fold_datasets(dataset or self.dataset, count))

    def folds_in_words(self, count: int) -> str:
        return f"{count}-fold cross-validation within the {self.rows:,} training rows"

    def most_steps(self, learner: Learner[Any]) -> int:
        """The most steps that its run can take, or −1 if it refuses the data."""
        pause_point()
        try:
            return learner.begin(self.dataset.training_problem()).limit
        except InputError:
            return -1

    def validated(
        self,
        plan: Sequence[ModelResult],
        folds: Sequence[Dataset],
        alter: Callable[[ModelResult, Dataset], Dataset] = lambda _result, fold: fold,
    ) -> Iterator[ModelResult]:
        """Each planned result with its errors, or with the reason that it has none. `alter` changes a fold for it."""

        def fit_fold(job: tuple[ModelResult, Dataset]) -> tuple[float, ScoredRows] | InputError:
            result, fold = job
            try:
                assessment = fit_and_assess(result.learner, alter(result, fold))
            except InputError as error:
                return error
            return self.error(assessment.train), assessment.test

        outcomes = in_parallel(fit_fold, product(plan, folds))
        scoring = R2 if self.measure.scoring is RMSE else self.measure.scoring  # R²'s folds give the RMSE too
        for result in plan:
            errors, scored, refusal = [], CrossValidation(), ""
            for outcome in islice(outcomes, len(folds)):
                self.fitted += 1
                try:
                    if isinstance(outcome, InputError):
                        raise outcome
                    errors.append([outcome[0], self.error(outcome[1])])
                    scored = scored.with_predictions(outcome[1].predictions, scoring, folds)
                except InputError as error:
                    refusal = refusal or str(error)
            if not refusal and not scored.scores_each_fold:
                errors = [[learned, scoring.error(scored.mean)] for learned, _ in errors]
            if refusal or not np.isfinite(errors).all():
                yield replace(result, refusal=refusal or TOO_LARGE)
            else:
                pooled_error = scored.rmse if scored.pooled and scoring is R2 else None
                yield replace(result, errors=np.array(errors), score=scored.mean, pooled_error=pooled_error)

    @np.errstate(all="ignore")
    def error(self, side: ScoredRows) -> float:
        scoring = self.measure.scoring
        return scoring.error(scoring.value(side.predictions))

    def fit(self, learner: Learner[Any], dataset: Dataset) -> tuple[Run[Any, Any], State]:
        pause_point()
        return finished_run(learner, dataset)

    def with_thumbnail(self, result: ModelResult, frame: ThumbnailFrame | None = None) -> ModelResult:
        """With a picture of the model that its tab would end on. Give a frame if its data lies elsewhere."""
        self.fitted += 1
        if result.refusal:
            return result
        dataset = result.data()
        try:
            run, state = self.fit(result.learner, dataset)
        except InputError as error:
            return replace(result, refusal=str(error))
        return replace(result, thumbnail=(frame or self.frame).thumbnail(run, state, dataset))

    def traced(self, result: ModelResult, keep_weights: bool = False) -> Iterator[ModelResult]:
        """Train on all training rows. Yields the result as its `trace` grows, and last with its thumbnail too."""
        try:
            recording = Recording(Job(result.learner, self.dataset))
        except InputError as error:
            self.fitted += 1
            yield replace(result, refusal=str(error))
            return
        run, timeline = recording.run, recording.timeline
        size = len(run.weights(timeline.frontier)) if keep_weights else 0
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
            if size:
                weights.append(run.weights(state))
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
        take_rows(dataset, kept),
        recipe=dataset.recipe and replace(dataset.recipe, edited=True),
        projection=replace(dataset.projection, through=None),
    )
