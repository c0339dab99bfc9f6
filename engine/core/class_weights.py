"""Balanced class weights. Of m training rows in K classes, each row of a class with n rows counts

    q = m / (K · n)

times. So every class weighs m / K in all, and all the rows together still weigh m.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Floats, Ints
from ..data.problem import Problem
from ..lazy import lazy
from .losses import Loss

BALANCED = "balanced"


@dataclass(frozen=True, eq=False)
class ClassWeights:
    """How much a row of each class counts in one fit."""

    counts: Ints  # the training rows of each class

    @classmethod
    def of(cls, problem: Problem, class_weight: str | None) -> "ClassWeights | None":
        """The weights that this value of the setting asks for, or None if every row counts once."""
        if class_weight is None or not problem.class_count:
            return None
        counts = np.bincount(problem.target, minlength=problem.class_count)
        return cls(counts) if counts.all() else None  # a lone row has no other class to be balanced against

    @lazy
    def by_class(self) -> Floats:
        """q for each class."""
        return self.counts.sum() / (len(self.counts) * self.counts)

    def of_targets(self, targets: Floats) -> Floats:
        """q for each row of `Problem.unit_targets`."""
        return self.by_class.take(targets[:, 0] > 0) if targets.shape[1] == 1 else targets @ self.by_class


def weighted_loss(loss: Loss, weights: ClassWeights | None) -> Loss:
    """A mean loss in which each row counts q times. Without weights, it is the loss as given."""
    if weights is None:
        return loss

    def function(outputs: Floats, target: Array) -> float:
        total = 0.0
        for label in np.flatnonzero(np.bincount(target)):
            rows = np.flatnonzero(target == label)
            total += weights.by_class[label] * len(rows) * loss(outputs[rows], target[rows])
        return total / len(target)

    return Loss(f"weighted {loss.name}", function)
