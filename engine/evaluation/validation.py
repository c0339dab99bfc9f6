"""Cross-validation, within the training rows only."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core.kinds import Seed, Whole
from ..core.learner import Learner
from ..core.run import Run, State
from ..core.settings import Setting
from ..core.squares import squares
from ..data.dataset import Dataset
from ..data.editing import take_rows
from ..data.split import deal
from ..data.twins import find_twins
from ..errors import InputError
from ..parallel import in_parallel
from .assessment import Assessment, Assessor, ScoredRows
from .predictions import Predictions, baseline_predictions, joined
from .scoring import ACCURACY, R2, RMSE, TOO_LARGE, Scoring, named_scoring, scoring_of

FOLDS = Setting(
    Whole(2, 1000, suggested=(2, 3, 5, 10)), "Folds", "How many parts the training rows are cut into.", name="folds"
)
SEED = Setting(Seed(), "Seed", "", name="random_state")


def assign_folds(dataset: Dataset, folds: int) -> Ints:
    """Each row's fold, or −1 for a test row. Shuffled by the split's seed, with each class dealt out evenly."""
    rows = np.random.default_rng([dataset.split_seed, 3]).permutation(np.flatnonzero(~dataset.is_test))
    if len(rows) < FOLDS.check(folds):
        raise InputError(f"{folds} folds need at least {folds} training rows, but there are {len(rows)}.")
    if dataset.classes is not None:
        rows = rows[np.argsort(dataset.target[rows], kind="stable")]
    assigned = np.full(len(dataset), -1)
    assigned[rows] = deal(len(rows), folds, find_twins(dataset.inputs.take(rows), dataset.target[rows]))
    return assigned


def fold_datasets(dataset: Dataset, folds: int) -> Iterator[Dataset]:
    """The training rows again and again, each time with one fold in the place of the test rows."""
    assigned = assign_folds(dataset, folds)
    rows = np.flatnonzero(assigned >= 0)
    # The score is fixed here, or a class might count as rare in only some folds.
    training = replace(take_rows(dataset, rows), scoring=scoring_of(dataset).id)
    for fold in range(folds):
        held_out = assigned[rows] == fold
        if dataset.classes is not None and np.ptp(training.target) > 0 and np.ptp(training.target[~held_out]) == 0:
            rare = dataset.classes[np.setdiff1d(training.target, training.target[~held_out])[0]]
            raise InputError(f"Class {rare} has only one training row, so a fold would have to learn without it.")
        yield replace(training, is_test=held_out)


@np.errstate(all="ignore")
def finished_run(learner: Learner[Any], dataset: Dataset) -> tuple[Run[Any, Any], State]:
    """A run on the training rows, and its last state. Scaling, filling and encoding are fitted anew."""
    run = learner.begin(dataset.training_problem())
    return run, run.finish()


@np.errstate(all="ignore")
def fit_and_assess(learner: Learner[Any], fold: Dataset) -> Assessment:
    """Fit a model to the training rows, and score it on both sides."""
    run, state = finished_run(learner, fold)
    return Assessor(run, fold).assess(state)


@np.errstate(all="ignore")
def fit_and_test(learner: Learner[Any], fold: Dataset) -> ScoredRows:
    """The same, but quicker, as it scores only the held-out rows."""
    run, state = finished_run(learner, fold)
    return Assessor(run, fold).test_side(state)


@dataclass(frozen=True)
class CrossValidation:
    """One learner's score on each fold so far, beside the baseline's.

    Some scores lose their meaning on some folds, as when one row is left out. Every fold is then `pooled`, so that the
    mean is the score of all the out-of-fold predictions together.

    - If the targets do not vary within some fold, a fold's R² is 1 − folds · SSE/SST, with the SST of all the rows.
    - If some fold lacks a class, and the score needs every class, each fold is given the score of them all.
    """

    scores: tuple[float, ...] = ()
    complete: bool = False
    reason: str | None = None  # why there is no mean
    pooled: bool = False
    scoring: Scoring = ACCURACY
    baselines: tuple[float, ...] = ()  # each from its own fold's training rows
    held_out: tuple[Predictions, ...] = field(default=(), compare=False)

    @property
    def mean(self) -> float:
        return self._mean(self.scores) if self.complete and not self.reason else math.nan

    @property
    def baseline(self) -> float:
        return self._mean(self.baselines) if self.complete and not self.reason and self.baselines else math.nan

    def _mean(self, scores: Sequence[float]) -> float:
        if self.pooled and self.scoring is RMSE:
            return self._root_mean_square(scores)
        return math.fsum(scores) / len(scores)

    def _root_mean_square(self, errors: Sequence[float]) -> float:
        """The RMSE of all the rows. A mean of the RMSEs of single rows would be the mean absolute error."""
        return math.sqrt(np.average(np.square(errors), weights=[len(each) for each in self.held_out]))

    @property
    def scores_each_fold(self) -> bool:
        """False if the folds have only the one score of them all."""
        return not (self.pooled and self.scoring.needs_every_class)

    @property
    def spread(self) -> float:
        """The folds' standard deviation."""
        return float(np.std(self.scores)) if self.scores_each_fold and not math.isnan(self.mean) else math.nan

    @property
    def rmse(self) -> float:
        """For a regression: the mean of the folds' RMSEs or, if they are pooled, the RMSE of all their rows."""
        if math.isnan(self.mean) or not self.held_out:
            return math.nan
        errors = [RMSE.value(each) for each in self.held_out]
        return self._root_mean_square(errors) if self.pooled else float(np.mean(errors))

    @property
    def name(self) -> str:
        return f"pooled {self.scoring.name}" if self.pooled else self.scoring.name

    @property
    def summary(self) -> str:
        """The mean ± the standard deviation."""
        mean = self.scoring.write(self.mean)
        return mean if math.isnan(self.spread) else f"{mean} ± {self.scoring.write_spread(self.spread)}"

    @property
    def why_pooled(self) -> str:
        if not self.pooled:
            return ""
        cause = "y does not vary within some fold" if self.scores_each_fold else "Some fold lacks a class"
        if self.scoring is R2:
            return f"{cause}, so each fold's errors are set against the spread of all training rows."
        return f"{cause}, so the predictions of all the folds are scored together."

    def with_fold(self, held_out: ScoredRows, folds: Sequence[Dataset]) -> "CrossValidation":
        """`held_out` is the next of `folds`, as predicted by a model that did not learn from it."""
        return self.with_predictions(held_out.predictions, held_out.scoring, folds)

    @np.errstate(all="ignore")
    def with_predictions(self, latest: Predictions, scoring: Scoring, folds: Sequence[Dataset]) -> "CrossValidation":
        pooled = self.pooled if self.scores else needs_pooling(scoring, folds)
        done = len(self.scores) + 1
        result = replace(
            self, complete=done == len(folds), pooled=pooled, scoring=scoring, held_out=(*self.held_out, latest)
        )
        everything = folds[0].target
        if not result.scores_each_fold:
            if not result.complete:
                return replace(result, scores=(math.nan,) * done)
            guessed = baseline_predictions(replace(folds[0], is_test=np.zeros(len(everything), bool)), everything)
            score, baseline = scoring.checked(joined(result.held_out)), scoring.value(guessed)
            return replace(result, scores=(score,) * done, baselines=(baseline,) * done)
        pair = latest, baseline_predictions(folds[done - 1], latest.actual)
        if pooled and scoring is R2:
            sst = squares(everything, everything).sst
            score, baseline = (1 - len(folds) * squares(each.actual, each.predicted).sse / sst for each in pair)
            if not math.isfinite(score):
                raise InputError(TOO_LARGE)
        else:
            score, baseline = scoring.checked(latest), scoring.value(pair[1])
        return replace(result, scores=(*self.scores, score), baselines=(*self.baselines, baseline))


def needs_pooling(scoring: Scoring, folds: Sequence[Dataset]) -> bool:
    """Whether the score loses its meaning on some fold."""
    first = folds[0]
    if first.classes is not None:
        classes = len(np.unique(first.target))
        return scoring.needs_every_class and any(len(np.unique(fold.target[fold.is_test])) < classes for fold in folds)
    if scoring is R2 and not _varies(first.target):
        raise InputError(f"{first.target_name} is the same in every training row, so R² is undefined.")
    return scoring in (R2, RMSE) and not all(_varies(fold.target[fold.is_test]) for fold in folds)


def _varies(target: Floats) -> bool:
    return squares(target, target).r2 is not None


def cross_validation(learner: Learner[Any], dataset: Dataset, folds: int) -> CrossValidation:
    """Fit and score every fold. Raises `InputError` if there can be no score."""
    parts, result = list(fold_datasets(dataset, folds)), CrossValidation()
    for held_out in in_parallel(partial(fit_and_test, learner), parts):
        result = result.with_fold(held_out, parts)
    return result


def cross_validate(
    learner: Learner[Any],
    X: Any,
    y: Any,
    folds: int = 5,
    random_state: int = 0,
    *,
    scoring: str | None = None,
    fill_labels: bool = False,
) -> Floats:
    """The learner's score on each of `folds` parts of the data, after learning from the other parts.

    `scoring` is "accuracy" (the default), "balanced_accuracy", "precision", "recall", "f1", "roc_auc" or "log_loss" for
    classes, and "r2" (the default), "rmse" or "mae" for numbers. Of two classes, the later is the positive one.

    The rows are shuffled by `random_state`, classes are spread evenly over the folds, and scaling is fitted again in
    each. If the score has no meaning on some fold, the folds are pooled: see `CrossValidation`.
    """
    problem = learner.problem(X, y, fill_labels=fill_labels)
    if problem.target.size > len(problem):
        raise InputError("Cross-validation scores one target at a time.")
    classes = problem.class_names
    sides = np.zeros(len(problem), dtype=bool)
    seed = SEED.check(random_state)
    dataset = Dataset(problem.inputs, problem.target.ravel(), classes, sides, problem.target_name, split_seed=seed)
    dataset = replace(dataset, scoring=named_scoring(scoring, dataset.task).id)
    return np.array(cross_validation(learner, dataset, FOLDS.check(folds)).scores)
