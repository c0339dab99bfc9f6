"""A random forest's model: the mean of its trees' class shares, or of their values."""

from dataclasses import dataclass

from ....arrays import Floats
from ..ensemble.model import EnsembleModel


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ForestModel(EnsembleModel):
    oob_score: float | None = None  # accuracy or R² out of bag, if it was asked for and is defined

    title = "Random forest"

    def from_totals(self, totals: Floats) -> Floats:
        return totals.T / len(self.members) if self.members else totals.T + self.baseline
