"""Cross-validates the compared learners on the same folds, and ranks them. Test rows play no part."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

from ..core.learner import Learner
from ..data.dataset import Dataset
from ..errors import InputError
from ..evaluation.assessment import ScoredRows
from ..evaluation.validation import CrossValidation, fit_and_test, fold_datasets
from ..lazy import lazy
from ..parallel import in_parallel
from .pinning import for_task


class ValidationQueue:
    """Cross-validates learners on one data set. Another thread may set `wanted` and read `result` at any time."""

    def __init__(self, dataset: Dataset, folds: int) -> None:
        self.dataset, self.folds = dataset, folds
        self.wanted: Sequence[Learner[Any]] = ()  # in the order in which they are worked on
        self._results: dict[Learner[Any], CrossValidation] = {}
        self._early: dict[tuple[Learner[Any], int], ScoredRows | InputError] = {}  # folds that wait for earlier ones
        self._counting = Lock()

    def result(self, learner: Learner[Any]) -> CrossValidation:
        """The learner's scores so far."""
        return self._results.get(learner) or CrossValidation()

    def finish(self) -> None:
        """Score every fold of the wanted learners. After being cancelled, it goes on from the folds that had ended."""
        for _ in in_parallel(self._score, self._missing_folds()):
            pass

    @lazy
    def _parts(self) -> list[Dataset]:
        return list(fold_datasets(self.dataset, self.folds))

    def _missing_folds(self) -> Iterator[tuple[Learner[Any], int]]:
        begun = set()
        while learner := next((each for each in self.wanted if each not in begun), None):
            begun.add(learner)
            for fold in range(len(self.result(learner).scores), self.folds):
                if not self.result(learner).complete:
                    yield learner, fold

    def _score(self, job: tuple[Learner[Any], int]) -> None:
        learner, fold = job
        outcome: ScoredRows | InputError
        try:
            outcome = fit_and_test(for_task(learner, self.dataset.task), self._parts[fold])
        except InputError as error:
            outcome = error
        with self._counting:  # folds are counted in order, whichever of them ends first
            self._early[job], result = outcome, self.result(learner)
            while not result.complete and (learner, len(result.scores)) in self._early:
                result = self._with_fold(result, self._early.pop((learner, len(result.scores))))
            self._results[learner] = result

    def _with_fold(self, so_far: CrossValidation, outcome: ScoredRows | InputError) -> CrossValidation:
        try:
            if isinstance(outcome, InputError):
                raise outcome
            return so_far.with_fold(outcome, self._parts)
        except InputError as error:
            return replace(so_far, complete=True, reason=str(error))


def ranking(results: Sequence[CrossValidation]) -> list[int]:
    """The positions of the results, the best mean first. Ties keep their order, and those with no mean come last."""
    errors = [round(_error(result), 12) for result in results]
    return sorted(range(len(errors)), key=lambda i: math.inf if math.isnan(errors[i]) else errors[i])


def _error(result: CrossValidation) -> float:
    return result.scoring.error(result.mean)


def too_close_to_call(results: Sequence[CrossValidation]) -> bool:
    """Whether the best mean leads the next by less than the folds of either vary."""
    top = sorted((each for each in results if not math.isnan(each.mean)), key=_error)[:2]
    return len(top) == 2 and _error(top[1]) - _error(top[0]) < max(each.spread for each in top)


def beats_baseline(result: CrossValidation) -> bool:
    return _error(result) < result.scoring.error(result.baseline) - 1e-12
