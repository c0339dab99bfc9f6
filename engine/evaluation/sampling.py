"""A sample of a data set, for a learner that cannot take all of it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.learner import Learner
from ..data.dataset import Dataset
from ..data.editing import erase
from ..errors import InputError
from ..pausing import pause_point

SAMPLE_SIZES = (200, 500, 1000, 2000, 5000, 10_000)  # a learner that refuses more is slow well before its limit


def sample_of(dataset: Dataset, count: int) -> Dataset:
    """A sample of `count` rows with the same shares of classes and test rows. No class is lost."""
    groups = dataset.is_test + (0 if dataset.classes is None else 2 * dataset.target)
    generator = np.random.default_rng([dataset.split_seed, 3])
    turns = np.empty(len(dataset))
    for group in np.flatnonzero(np.bincount(groups)):
        members = np.flatnonzero(groups == group)
        turns[members] = generator.permutation(len(members)) / len(members)
    sample = erase(dataset, turns.argpartition(count)[count:])
    return replace(sample, sampled_from=dataset.sampled_from or len(dataset))


def largest_sample(learner: Learner[Any], dataset: Dataset) -> Dataset | None:
    """The largest of the usual samples that the learner accepts. None if fewer rows do not help.

    It is found by asking, so a learner only has to refuse what it cannot take.
    """
    accepted = None
    for count in (size for size in SAMPLE_SIZES if size < len(dataset)):
        pause_point()
        sample = sample_of(dataset, count)
        try:
            with np.errstate(all="ignore"):
                learner.begin(sample.training_problem())
        except InputError:
            break
        accepted = sample
    return accepted
