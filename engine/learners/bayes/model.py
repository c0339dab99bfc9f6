"""Naive Bayes models: priors, and the likelihoods of the inputs or words learned so far."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...core.heads import additive_surface
from ...data.grid import Grid
from ...explain.notation import counted
from ...pausing import pause_point
from .generative import GenerativeModel
from .likelihoods import Likelihood
from .words import WordCounts


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NaiveModel(GenerativeModel):
    """A model in which each input adds its own evidence to the classes' scores."""

    @abstractmethod
    def add_evidence(self, scores: Floats, prepared: Floats, first: int = 0) -> Floats:
        """Add the log likelihoods of the inputs from `first` on to `scores`, shaped (classes, rows), in place."""

    def scores(self, prepared: Floats) -> Floats:
        return self.add_evidence(self.log_priors(len(prepared)), prepared)

    def posteriors(self, scores: Floats) -> Floats:
        """Where likelihoods of 0 rule every class out, only the priors are left to go by."""
        if np.isneginf(scores[0].min(initial=0.0)):
            scores = np.where(np.isneginf(scores.max(axis=0)), self.log_priors(1), scores)
        return super().posteriors(scores)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class WordModel(NaiveModel):
    """The classes' `priors` and their counts of `words`, of which the first `learned` are used."""

    words: WordCounts
    learned: int

    def add_evidence(self, scores: Floats, prepared: Floats, first: int = 0) -> Floats:
        scores += self.words.log_likelihoods(prepared, slice(first, self.learned))
        return scores

    def grid_outputs(self, grid: Grid) -> Floats:
        logs = self.words.grid_log_likelihoods(grid, slice(self.learned)).reshape(len(self.priors), -1)
        return self.posteriors(logs + self.log_priors(1)).reshape(*grid.shape, len(self.priors))

    def describe(self) -> str:
        kind, words = "Bernoulli" if self.words.bernoulli else "Multinomial", self.words.counts.shape[1]
        return f"{kind} naive Bayes for {len(self.priors)} classes, using {self.learned:,} of {counted(words, 'word')}"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class BayesModel(NaiveModel):
    """The classes' `priors`, and a likelihood for each input that has been learned."""

    likelihoods: tuple[Likelihood, ...]  # of the first inputs, in order

    @property
    def rows_at_once(self) -> int:
        return min(65_536 // len(self.priors), super().rows_at_once * 8)

    def add_evidence(self, scores: Floats, prepared: Floats, first: int = 0) -> Floats:
        for likelihood in self.likelihoods[first:]:
            pause_point()
            scores += likelihood.log_likelihoods(prepared)
        return scores

    def grid_outputs(self, grid: Grid) -> Floats:
        """Along the inputs' own axes, each score is a term in x plus a term in y."""
        features = self.schema.preparation.features
        if grid.axes is None or any(axis is not None and features[axis].level is not None for axis in grid.axes):
            return super().grid_outputs(grid)
        across, up = self.log_priors(len(grid.xs)), np.zeros((len(self.priors), len(grid.ys)))
        for likelihood in self.likelihoods:
            pause_point()
            if likelihood.column == grid.axes[0]:
                across += likelihood.log_density(grid.xs)
            elif likelihood.column == grid.axes[1]:
                up += likelihood.log_density(grid.ys)
            else:
                across += likelihood.log_likelihoods(grid.origin[None])
        if np.isfinite(across).all() and np.isfinite(up).all():
            return additive_surface(grid, across, up)
        scores = (across[:, None, :] + up[:, :, None]).reshape(len(self.priors), -1)  # some class is ruled out
        return self.posteriors(scores).reshape(*grid.shape, len(self.priors))

    def describe(self) -> str:
        inputs = counted(len(self.schema.preparation.names), "input")
        return f"Naive Bayes for {len(self.priors)} classes, using {len(self.likelihoods):,} of {inputs}"
