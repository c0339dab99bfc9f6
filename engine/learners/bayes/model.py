"""A naive Bayes model: priors, and the likelihoods of the inputs learned so far."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...core.heads import additive_surface
from ...data.grid import Grid
from ...explain.notation import counted
from ...pausing import pause_point
from .generative import GenerativeModel
from .likelihoods import Bells, Likelihood


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class BayesModel(GenerativeModel):
    """The classes' `priors`, and a likelihood for each input that has been learned."""

    likelihoods: tuple[Likelihood, ...]  # of the first inputs, in order

    @property
    def rows_at_once(self) -> int:
        return min(65_536 // len(self.priors), super().rows_at_once * 8)

    def add_evidence(self, scores: Floats, prepared: Floats, first: int = 0) -> Floats:
        """Add the log likelihoods of the inputs from `first` on to `scores`, shaped (classes, rows), in place."""
        for likelihood in self.likelihoods[first:]:
            pause_point()
            scores += likelihood.log_likelihoods(prepared)
        return scores

    def scores(self, prepared: Floats) -> Floats:
        return self.add_evidence(self.log_priors(len(prepared)), prepared)

    def grid_outputs(self, grid: Grid) -> Floats:
        """Along the inputs' own axes, each score is a term in x plus a term in y."""
        features = self.schema.preparation.features
        if grid.axes is None or any(axis is not None and features[axis].level is not None for axis in grid.axes):
            return super().grid_outputs(grid)
        across, up = self.log_priors(len(grid.xs)), np.zeros((len(self.priors), len(grid.ys)))
        for likelihood in self.likelihoods:
            pause_point()
            if isinstance(likelihood, Bells) and likelihood.column == grid.axes[0]:
                across += likelihood.log_density(grid.xs)
            elif isinstance(likelihood, Bells) and likelihood.column == grid.axes[1]:
                up += likelihood.log_density(grid.ys)
            else:
                across += likelihood.log_likelihoods(grid.origin[None])
        return additive_surface(grid, across, up)

    def describe(self) -> str:
        inputs = counted(len(self.schema.preparation.names), "input")
        return f"Naive Bayes for {len(self.priors)} classes, using {len(self.likelihoods):,} of {inputs}"
