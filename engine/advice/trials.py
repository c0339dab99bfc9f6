"""Trying settings on folds of the training rows, to learn whether a remedy helps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..core.learner import Learner
from ..data.dataset import Dataset
from ..data.editing import erase
from ..errors import InputError
from ..evaluation.assessment import Assessor
from ..evaluation.predictions import Predictions, baseline_predictions, joined
from ..evaluation.sampling import sample_of
from ..evaluation.scoring import ACCURACY, R2, scoring_of
from ..evaluation.validation import assign_folds
from ..lazy import lazy
from ..parallel import in_parallel
from ..pausing import pause_point, work_time

CLEAR_GAIN = 0.05  # in the score, or as a share of the baseline's error if the score is an error
MOST_ROWS = 3000
MOST_CELLS = 200_000
MOST_SECONDS = 10.0  # of work, for all the trials of one run
_FEWEST_ROWS = 12
_WIDE_GAP = 0.4
_GROUPS = 30  # of rows, for the jackknife
_STANDARD_ERRORS = 1.64  # one-sided, at 5%
_WORST_ERROR = 4.0  # in variances of the target, so that one wild prediction does not hide a steady gain


class NoTrialError(Exception):
    """The folds cannot tell: the learner refuses one of them, or the time for trials is used up."""


@dataclass(frozen=True, eq=False)
class Trial:
    """A learner's errors, as values whose mean is the error and whose spread tells how much of that is luck.

    For accuracy each is a row's 0 or 1, and for R² its squared error over the variance. Other scores, such as F1, are
    not means over rows, so theirs are jackknife pseudo-values.
    """

    learned: Floats  # on the rows that it learned from
    held_out: Floats

    @property
    def gap(self) -> float:
        return float(self.held_out.mean() - self.learned.mean())


class _Fold(NamedTuple):
    learned: Predictions
    held_out: Predictions


class Trials:
    """Compares learners row by row, on the same folds of the training rows. It never uses a test row."""

    def __init__(self, dataset: Dataset) -> None:
        self.scoring = scoring_of(dataset)
        self._dataset = replace(dataset, scoring=self.scoring.id)
        self._rows = int(np.count_nonzero(~dataset.is_test))
        self._most_rows = min(MOST_ROWS, max(MOST_CELLS // len(dataset.inputs.names), 200))
        self._deadline = work_time() + MOST_SECONDS
        self._fitted: dict[Learner[Any], list[_Fold]] = {}  # on the first few folds

    @property
    def share_tried(self) -> float:
        return min(self._most_rows / self._rows, 1.0)

    @property
    def holds_out(self) -> bool:
        """Whether rows can be held out. A logic gate or a handful of points can only be fitted."""
        return self._rows >= _FEWEST_ROWS and not self._dataset.exhaustive

    @lazy
    def _sample(self) -> Dataset:
        training = erase(self._dataset, np.flatnonzero(self._dataset.is_test))
        return sample_of(training, self._most_rows) if self.share_tried < 1 else training

    @lazy
    def _folds(self) -> list[Dataset]:
        sample = self._sample
        if not self.holds_out:
            return [sample]
        count = 5 if len(sample) < 1000 else 3
        assigned = assign_folds(sample, count)
        return [replace(sample, is_test=assigned == fold) for fold in range(count)]

    @lazy
    def baseline(self) -> float:
        return self.scoring.value(baseline_predictions(self._sample, self._sample.target))

    @property
    def _unit(self) -> float:
        """Errors that have units, or no upper limit, are measured against the baseline's."""
        return 1.0 if self.scoring.higher_is_better else self.baseline or 1.0

    def score(self, errors: Floats) -> float:
        """The score that some of a trial's errors stand for."""
        return self.scoring.error(float(errors.mean()) * self._unit)

    def first_fold(self, learner: Learner[Any]) -> Trial:
        return self._trial(learner, 1)

    def all_folds(self, learner: Learner[Any]) -> Trial:
        return self._trial(learner, len(self._folds))

    def held_out(self, learner: Learner[Any]) -> Predictions:
        """The learner's answer for each row, from the fold that held it out."""
        return joined([fold.held_out for fold in self._on_folds(learner, len(self._folds))])

    def _trial(self, learner: Learner[Any], count: int) -> Trial:
        learned, held_out = zip(*self._on_folds(learner, count), strict=True)
        return Trial(self._errors(learned), self._errors(held_out))

    def is_better(self, learner: Learner[Any], other: Learner[Any]) -> bool:
        """Whether `learner` beats `other` by enough to matter, and by more than luck."""
        before = self.all_folds(other)
        gains = before.held_out - self.all_folds(learner).held_out
        # In very noisy data little can be won, but a model that has learned the noise by heart still needs mending.
        enough = CLEAR_GAIN / 2 if before.gap > _WIDE_GAP else CLEAR_GAIN
        luck = _STANDARD_ERRORS * gains.std() / np.sqrt(len(gains)) if self.holds_out else 0.0
        return bool(gains.mean() >= max(enough, luck))

    def is_worse(self, learner: Learner[Any], other: Learner[Any]) -> bool:
        """Whether `learner` loses to `other` by more than luck."""
        losses = self.all_folds(learner).held_out - self.all_folds(other).held_out
        return bool(losses.mean() > max(CLEAR_GAIN / 5, _STANDARD_ERRORS * losses.std() / np.sqrt(len(losses))))

    def _on_folds(self, learner: Learner[Any], count: int) -> list[_Fold]:
        trials = self._fitted.setdefault(learner, [])
        if missing := self._folds[len(trials) : count]:
            seconds_each = (self._deadline - work_time()) / len(missing)
            try:
                with np.errstate(all="ignore"):
                    trials.extend(in_parallel(partial(self._fit, learner, seconds_each), missing))
            except InputError as error:
                raise NoTrialError from error
        return trials[:count]

    def _fit(self, learner: Learner[Any], seconds: float, fold: Dataset) -> _Fold:
        deadline = work_time() + seconds
        run = learner.begin(fold.training_problem())
        state = run.first()
        while not run.ended(state):
            if work_time() > deadline:
                raise NoTrialError
            state = run.advance(state, min(state.index // 2 + 1, run.limit - state.index))
        pause_point()
        seen = Assessor(run, fold).assess(state)
        return _Fold(seen.train.predictions, (seen.test if self.holds_out else seen.train).predictions)

    @np.errstate(all="ignore")
    def _errors(self, folds: Sequence[Predictions]) -> Floats:
        rows = joined(folds)
        if self.scoring is ACCURACY:
            return (rows.predicted != rows.actual).astype(float)
        if self.scoring is R2:
            return np.fmin((rows.predicted - rows.actual) ** 2 / (self._sample.target.var() or 1.0), _WORST_ERROR)
        return self._pseudo_values(rows)

    def _pseudo_values(self, rows: Predictions) -> Floats:
        """How far the error moves when each group of rows in turn is left out, scaled to stand for that group."""

        def error(part: Predictions) -> float:
            pause_point()
            return self.scoring.error(self.scoring.value(part)) / self._unit

        whole, count = error(rows), min(_GROUPS, len(rows))
        if not np.isfinite(whole):
            raise NoTrialError
        groups = np.argsort(rows.actual, kind="stable").argsort() % count  # each class is dealt out evenly
        without = np.nan_to_num([error(rows.take(groups != group)) for group in range(count)], nan=whole)
        values: Floats = whole + (count - 1) * (without.mean() - without)
        return values
