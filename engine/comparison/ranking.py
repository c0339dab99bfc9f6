"""Cross-validates the compared learners on the same folds, and ranks them. Test rows play no part."""

import math
from collections.abc import Sequence
from time import perf_counter
from typing import Any

from ..core.learner import Learner
from ..data.dataset import Dataset
from ..errors import InputError
from ..evaluation.validation import CrossValidation, fold_datasets, with_next_fold
from .lineup import for_task


class ValidationQueue:
    """Shares time between learners, on one data set and one number of folds. Use it from a single thread."""

    def __init__(self, dataset: Dataset, folds: int) -> None:
        self.dataset, self.folds = dataset, folds
        self._parts: list[Dataset] = []
        self._results: dict[Learner[Any], CrossValidation] = {}
        self._seconds: dict[Learner[Any], float] = {}

    def serve(self, learners: Sequence[Learner[Any]], seconds: float) -> dict[Learner[Any], CrossValidation]:
        """All results so far, after at least one more fold. Whoever has had the least time goes next."""
        deadline = perf_counter() + seconds
        results = self._results = dict.fromkeys(learners, CrossValidation()) | self._results
        while waiting := [learner for learner in learners if not results[learner].complete]:
            learner, began = min(waiting, key=lambda each: self._seconds.get(each, 0.0)), perf_counter()
            results[learner] = self._one_more(learner, results[learner])
            self._seconds[learner] = self._seconds.get(learner, 0.0) + perf_counter() - began
            if perf_counter() > deadline:
                break
        return dict(results)

    def _one_more(self, learner: Learner[Any], so_far: CrossValidation) -> CrossValidation:
        try:
            learner = for_task(learner, self.dataset.task)
            self._parts = self._parts or list(fold_datasets(self.dataset, self.folds))
            return with_next_fold(so_far, learner, self._parts)
        except InputError as error:
            return CrossValidation(so_far.scores, complete=True, reason=str(error))


def ranking(results: Sequence[CrossValidation]) -> list[int]:
    """Their places, the best mean first. Ties keep their order, and those with no mean come last."""
    means = [round(result.mean, 12) for result in results]
    return sorted(range(len(means)), key=lambda i: math.inf if math.isnan(means[i]) else -means[i])


def too_close_to_call(results: Sequence[CrossValidation]) -> bool:
    """Whether the best mean leads the next by less than the folds of either vary."""
    top = sorted((each for each in results if not math.isnan(each.mean)), key=lambda each: -each.mean)[:2]
    return len(top) == 2 and top[0].mean - top[1].mean < max(each.spread for each in top)
