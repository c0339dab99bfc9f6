"""ROC and precision-recall curves: how well scores put one class ahead of the rest, at every threshold."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..explain.notation import rounded


@dataclass(frozen=True, eq=False)
class Ranking:
    """The true and false positives at every threshold.

    Entry i calls a row positive if its score is at least `thresholds[i]`. Entry 0 calls no row positive.
    """

    thresholds: Floats
    hits: Ints
    false_alarms: Ints

    @classmethod
    def of(cls, scores: Floats, positive: Flags) -> "Ranking":
        order = np.argsort(-scores)
        ranked = scores[order]
        last_of_ties = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
        hits = np.cumsum(positive[order])[last_of_ties]
        return cls(np.append(np.inf, ranked[last_of_ties]), np.append(0, hits), np.append(0, last_of_ties + 1 - hits))

    @property
    def defined(self) -> bool:
        """Whether there are both positive and negative rows, which the curves need."""
        return bool(self.hits[-1] and self.false_alarms[-1])

    @property
    def roc(self) -> Floats:
        """The points of the ROC curve, as (false positive rate, recall)."""
        return np.column_stack([self.false_alarms / self.false_alarms[-1], self.hits / self.hits[-1]])

    @property
    def precision_recall(self) -> Floats:
        """The points of the curve, as (recall, precision). By convention it begins at precision 1."""
        precision = np.append(1.0, self.hits[1:] / (self.hits + self.false_alarms)[1:])
        return np.column_stack([self.hits / self.hits[-1], precision])

    @property
    def area(self) -> float:
        across, up = self.roc.T
        return float(np.trapezoid(up, across))

    @property
    def pairs(self) -> tuple[int, int]:
        """How many pairs of a positive and a negative row have the positive one ahead, and how many tie."""
        negatives = np.diff(self.false_alarms)
        return int(negatives @ self.hits[:-1]), int(negatives @ np.diff(self.hits))

    @property
    def average_precision(self) -> float:
        recall, precision = self.precision_recall.T
        return float(np.diff(recall) @ precision[1:])

    def entry_at(self, threshold: float) -> int:
        return int(np.count_nonzero(self.thresholds >= threshold)) - 1

    def digits_for(self, threshold: float) -> int:
        """The fewest, from three, at which the printed threshold calls the same rows positive."""
        entry = self.entry_at(threshold)
        return next((digits for digits in range(3, 17) if self.entry_at(rounded(threshold, digits)) == entry), 17)

    def threshold_for(self, entry: int) -> float:
        """A threshold halfway to the next score, so that the boundary runs between points and not through one."""
        entry = max(entry, 1)
        return float(self.thresholds[entry : entry + 2].mean())
