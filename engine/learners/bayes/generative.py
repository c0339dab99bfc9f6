"""What naive Bayes and the discriminants share. Each describes every class, and then applies Bayes' rule:

P(class | x) = P(class) · p(x | class) / Σ P(class) · p(x | class)
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ...arrays import Floats, Ints
from ...core.heads import softmax
from ...core.losses import Loss, cross_entropy
from ...core.model import ProbabilityModel
from ...core.run import CountedRun, State
from ...data.problem import Problem
from ...errors import InputError
from ...explain.notation import figure
from ...lazy import lazy


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class GenerativeModel(ProbabilityModel):
    """A model of each class's inputs, with the classes' `priors`."""

    priors: Floats
    prior_counts: Ints | None = None  # the rows of each class, if the priors come from them

    @property
    def loss(self) -> Loss:
        return cross_entropy

    @abstractmethod
    def scores(self, prepared: Floats) -> Floats:
        """ln (prior · likelihood), shaped (classes, rows). A term that all classes share may be left out."""

    def log_priors(self, rows: int) -> Floats:
        """The scores before any input is seen, shaped (classes, rows)."""
        return np.repeat(np.log(self.priors)[:, None], rows, axis=1)

    def posteriors(self, scores: Floats) -> Floats:
        """The probabilities, shaped (rows, classes)."""
        return softmax(scores.T)

    def compute(self, prepared: Floats) -> Floats:
        return self.posteriors(self.scores(prepared))


G = TypeVar("G", bound=GenerativeModel)


class GenerativeRun(CountedRun[G]):
    """A run whose classes are equally likely at step 0, and which learns the priors at step 1."""

    def __init__(
        self, problem: Problem, given_priors: tuple[float, ...] | None, class_weight: str | None, fit_prior: bool = True
    ) -> None:
        self.counts_priors = given_priors is None and fit_prior
        super().__init__(problem, class_weight=class_weight if self.counts_priors else None)
        self.sizes = np.bincount(problem.target)
        self._equal = np.full(problem.class_count, 1 / problem.class_count)
        if given_priors is not None:
            self.priors = _checked(given_priors, problem.class_count)
        else:
            self.priors = self.sizes / len(problem) if fit_prior and not self.class_weights else self._equal

    @lazy
    def order(self) -> Ints:
        """The positions of the training rows, class by class."""
        return np.argsort(self.problem.target.astype(np.min_scalar_type(self.problem.class_count)), kind="stable")

    def rows_of(self, label: int) -> Ints:
        """The positions of one class's training rows."""
        start = int(self.sizes[:label].sum())
        return self.order[start : start + self.sizes[label]]

    def shared_fields(self, state: State) -> dict[str, Any]:
        """The fields that every `GenerativeModel` has."""
        return {
            "schema": self.schema,
            "status": state.status,
            "priors": self.priors if state.index else self._equal,
            "prior_counts": self.sizes if state.index and self.counts_priors else None,
        }


def _checked(priors: tuple[float, ...], classes: int) -> Floats:
    if len(priors) != classes:
        raise InputError(f"There must be one prior a class: {classes}, not {len(priors)}.")
    if not math.isclose(sum(priors), 1, abs_tol=1e-5):
        raise InputError(f"The priors must add up to 1, not {figure(sum(priors), 6)}.")
    return np.array(priors)
