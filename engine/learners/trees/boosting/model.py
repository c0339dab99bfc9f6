"""A starting score plus every tree's correction. For classes, the scores become probabilities."""

from dataclasses import dataclass

from ....arrays import Floats
from ....core.class_weights import weighted_loss
from ....core.heads import probabilities, probability_surface
from ....core.losses import Loss, cross_entropy, half_squared_error
from ....data.grid import Grid
from ..ensemble.model import EnsembleModel, Member


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class BoostingModel(EnsembleModel):
    title = "Gradient boosting"

    @property
    def loss(self) -> Loss:
        return half_squared_error if self.classes is None else weighted_loss(cross_entropy, self.schema.class_weights)

    def from_totals(self, totals: Floats) -> Floats:
        scores = (totals + self.baseline[:, None]).T
        return scores if self.classes is None else probabilities(scores)

    def surface(self, totals: Floats, grid: Grid) -> Floats:
        if self.classes is None:
            return super().surface(totals, grid)
        return probability_surface(grid, len(totals), lambda band: totals[:, band] + self.baseline[:, None, None])

    def importance_in(self, member: Member) -> Floats:
        """Later trees have less left to explain, and count for less."""
        return member.tree.decreases(len(self.schema.preparation.features))
