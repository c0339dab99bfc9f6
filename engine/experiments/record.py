"""The results of experiments, each with the learner and data that it ran on. A document keeps the latest."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..core.learner import Learner
from ..core.settings import Setting
from ..data.dataset import Dataset
from .experiment import Experiment
from .report import Report

MOST_RECORDS = 12
MOST_DATA_BYTES = 200_000_000  # of the data sets that they ran on; the latest record is kept in any case


@dataclass(frozen=True, eq=False)
class ExperimentRecord:
    experiment: Experiment  # with its open options chosen
    controls: tuple[Setting, ...]
    learner: Learner[Any]
    dataset: Dataset
    others: tuple[Learner[Any], ...]  # the other learners that took part
    report: Report
    fits: int
    is_textbook: bool = False
    cancelled_at: int | None = None  # the fits that had been made, if it did not reach its end

    def answers(
        self, wanted: Experiment, learner: Learner[Any], dataset: Dataset, others: Sequence[Learner[Any]]
    ) -> bool:
        """Whether it can be shown instead of running `wanted`. An option left at its default takes any value."""
        if self.cancelled_at is not None or not self.is_of(type(wanted), learner, dataset):
            return False
        asked = [each.name for each in fields(wanted) if getattr(wanted, each.name) != each.default]
        same_options = all(getattr(wanted, name) == getattr(self.experiment, name) for name in asked)
        return same_options and all(other in others for other in self.others)

    def is_of(self, kind: type[Experiment], learner: Learner[Any], dataset: Dataset) -> bool:
        return type(self.experiment) is kind and self.learner == learner and same_data(self.dataset, dataset)


def same_data(one: Dataset, other: Dataset) -> bool:
    """A preset is made anew each time that it is picked, so two objects can be the same data."""
    if one is other:
        return True
    if one.recipe is None or one.recipe.edited:
        return False
    plain = [each.name for each in fields(one) if each.name not in ("inputs", "target", "is_test")]
    arrays = (one.inputs.values, other.inputs.values), (one.target, other.target), (one.is_test, other.is_test)
    return all(getattr(one, name) == getattr(other, name) for name in plain) and all(np.array_equal(*a) for a in arrays)


def with_record(records: Sequence[ExperimentRecord], latest: ExperimentRecord) -> tuple[ExperimentRecord, ...]:
    """With `latest` last, instead of any of the same experiment, learner and data. The oldest give way at a limit."""
    kind = type(latest.experiment)

    def is_replaced(old: ExperimentRecord) -> bool:
        is_fuller = old.cancelled_at is None and latest.cancelled_at is not None
        return old.is_of(kind, latest.learner, latest.dataset) and not is_fuller

    kept = [*(each for each in records if not is_replaced(each)), latest]
    while len(kept) > MOST_RECORDS or (len(kept) > 1 and _data_bytes(kept) > MOST_DATA_BYTES):
        del kept[0]
    return tuple(kept)


def _data_bytes(records: Sequence[ExperimentRecord]) -> int:
    datasets = {each.dataset for each in records}
    return sum(dataset.inputs.values.nbytes for dataset in datasets) if len(datasets) > 1 else 0
