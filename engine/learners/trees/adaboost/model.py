"""AdaBoost's model: each class's share of the trees' votes, in which a tree counts α times."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ....arrays import Floats
from ....lazy import lazy
from ..ensemble.model import EnsembleModel


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class AdaBoostModel(EnsembleModel):
    discrete: bool = False  # its working counts the two classes as −1 and +1

    title = "AdaBoost"
    decisive_gap: ClassVar[float] = 0.4  # weak trees disagree, so even a sure vote is far from unanimous

    @lazy
    def alphas(self) -> Floats:
        """The weight of each tree's vote."""
        return np.array([member.alpha for member in self.members])

    def from_totals(self, totals: Floats) -> Floats:
        return totals.T / self.alphas.sum() if self.alphas.any() else totals.T + self.baseline
