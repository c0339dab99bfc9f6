"""Cross-validation, within the training rows only."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..core.kinds import Seed, Whole
from ..core.learner import Learner
from ..core.settings import Setting
from ..data.dataset import Dataset
from ..data.tasks import CLASSIFICATION
from ..errors import InputError
from ..parallel import in_parallel
from .assessment import Assessment, Assessor, ScoredRows
from .squares import squares

FOLDS = Setting(
    Whole(2, 1000, suggested=(2, 3, 5, 10)), "Folds", "How many parts the training rows are cut into.", name="folds"
)
POOLED = "y does not vary within some fold, so each fold's errors are set against the spread of all training rows."
_SEED = Setting(Seed(), "Seed", "", name="random_state")


def assign_folds(dataset: Dataset, folds: int) -> Ints:
    """Each row's fold, or −1 for a test row. Shuffled by the split's seed, with each class dealt out evenly."""
    rows = np.random.default_rng([dataset.split_seed, 3]).permutation(np.flatnonzero(~dataset.is_test))
    if len(rows) < FOLDS.check(folds):
        raise InputError(f"{folds} folds need at least {folds} training rows, but there are {len(rows)}.")
    if dataset.classes is not None:
        rows = rows[np.argsort(dataset.target[rows], kind="stable")]
    assigned = np.full(len(dataset), -1)
    assigned[rows] = np.arange(len(rows)) % folds
    return assigned


def fold_datasets(dataset: Dataset, folds: int) -> Iterator[Dataset]:
    """The training rows again and again, each time with one fold in the place of the test rows."""
    assigned = assign_folds(dataset, folds)
    rows = np.flatnonzero(assigned >= 0)
    training = replace(
        dataset,
        inputs=dataset.inputs.take(rows),
        target=dataset.target[rows],
        other_targets=dataset.other_targets and dataset.other_targets.take(rows),
        is_test=assigned[rows] < 0,
        original=dataset.original and dataset.original.take(rows),
    )
    for fold in range(folds):
        held_out = assigned[rows] == fold
        if dataset.classes is not None and np.ptp(training.target[~held_out]) == 0 < np.ptp(training.target):
            rare = dataset.classes[np.setdiff1d(training.target, training.target[~held_out])[0]]
            raise InputError(f"Class {rare} has only one training row, so a fold would have to learn without it.")
        yield replace(training, is_test=held_out)


def fit_and_assess(learner: Learner[Any], fold: Dataset) -> Assessment:
    """Fit a model to the training rows, and score it on both sides. Scaling, filling and encoding are fitted anew."""
    with np.errstate(all="ignore"):
        run = learner.begin(fold.training_problem())
        return Assessor(run, fold).assess(run.finish())


def fit_and_test(learner: Learner[Any], fold: Dataset) -> ScoredRows:
    """The same, but quicker, as it scores only the held-out rows."""
    with np.errstate(all="ignore"):
        run = learner.begin(fold.training_problem())
        return Assessor(run, fold).test_side(run.finish())


@dataclass(frozen=True)
class CrossValidation:
    """One learner's accuracy or R² on each fold so far.

    R² has no value on a fold whose targets do not vary, as when one row is left out. If there is such a fold, every
    fold is `pooled`: it scores 1 − folds · SSE/SST, with the SST of all the rows. The mean is then exactly the R² of
    all the out-of-fold predictions together.
    """

    scores: tuple[float, ...] = ()
    complete: bool = False
    reason: str | None = None  # why there is no mean
    pooled: bool = False
    squared_errors: tuple[float, ...] = ()  # of a regression: each fold's SSE
    sizes: tuple[int, ...] = ()  # and its rows

    @property
    def mean(self) -> float:
        return math.fsum(self.scores) / len(self.scores) if self.complete and not self.reason else math.nan

    @property
    def spread(self) -> float:
        """The folds' standard deviation."""
        return math.nan if math.isnan(self.mean) else float(np.std(self.scores))

    @property
    def rmse(self) -> float:
        """The mean of the folds' RMSEs or, if they are pooled, the RMSE of all their rows."""
        if math.isnan(self.mean) or not self.sizes:
            return math.nan
        if self.pooled:  # a mean of the RMSEs of single rows would be the mean absolute error
            return math.sqrt(sum(self.squared_errors) / sum(self.sizes))
        return float(np.sqrt(np.divide(self.squared_errors, self.sizes)).mean())

    def name(self, task: str) -> str:
        return "accuracy" if task == CLASSIFICATION else "pooled R²" if self.pooled else "R²"

    @np.errstate(all="ignore")
    def with_fold(self, held_out: ScoredRows, folds: Sequence[Dataset]) -> "CrossValidation":
        """`held_out` is the next of `folds`, as predicted by a model that did not learn from it."""
        score = held_out.score
        pooled = self.pooled if self.scores else _needs_pooling(folds)
        if pooled:
            everything = folds[0].target
            score = 1 - len(folds) * held_out.sums.sse / squares(everything, everything).sst
        if not math.isfinite(score):
            raise InputError("Its predictions are too large to score.")
        result = CrossValidation((*self.scores, score), len(self.scores) + 1 == len(folds), pooled=pooled)
        if folds[0].classes is not None:
            return result
        errors, sizes = (*self.squared_errors, held_out.sums.sse), (*self.sizes, len(held_out.rows))
        return replace(result, squared_errors=errors, sizes=sizes)


def _needs_pooling(folds: Sequence[Dataset]) -> bool:
    first = folds[0]
    if first.classes is not None:
        return False
    if not _varies(first.target):
        raise InputError(f"{first.target_name} is the same in every training row, so R² is undefined.")
    return not all(_varies(fold.target[fold.is_test]) for fold in folds)


def _varies(target: Floats) -> bool:
    return squares(target, target).r2 is not None


def cross_validation(learner: Learner[Any], dataset: Dataset, folds: int) -> CrossValidation:
    """Fit and score every fold. Raises `InputError` if there can be no score."""
    parts, result = list(fold_datasets(dataset, folds)), CrossValidation()
    for held_out in in_parallel(partial(fit_and_test, learner), parts):
        result = result.with_fold(held_out, parts)
    return result


def cross_validate(
    learner: Learner[Any], X: Any, y: Any, folds: int = 5, random_state: int = 0, *, fill_labels: bool = False
) -> Floats:
    """The learner's accuracy or R² on each of `folds` parts of the data, after learning from the other parts.

    The rows are shuffled by `random_state`, classes are spread evenly over the folds, and scaling is fitted again in
    each. If the targets do not vary within some fold, every fold gets a pooled R²: see `CrossValidation`.
    """
    problem = learner.problem(X, y, fill_labels=fill_labels)
    if problem.target.size > len(problem):
        raise InputError("Cross-validation scores one target at a time.")
    classes = None if problem.classes is None else tuple(map(str, problem.classes))
    sides = np.zeros(len(problem), dtype=bool)
    seed = _SEED.check(random_state)
    dataset = Dataset(problem.inputs, problem.target.ravel(), classes, sides, problem.target_name, split_seed=seed)
    return np.array(cross_validation(learner, dataset, FOLDS.check(folds)).scores)
