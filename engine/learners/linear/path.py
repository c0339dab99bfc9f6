"""The path of a linear model: its best weights at every strength of the penalty, and their cross-validated error."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ...arrays import Floats, Ints
from ...core.learner import Learner
from ...data.dataset import Dataset
from ...errors import InputError
from ...evaluation.validation import fold_datasets
from ...optimizers.descent import DescentRun

FOLDS = 5
_WEAKEST, _STRONGEST = 1e-12, 1e12  # that the settings allow


class PathRule(ABC):
    """What a learner knows of its own path. A strength multiplies the penalty, so a larger one shrinks more."""

    setting: ClassVar[str]  # the name of the setting that holds the penalty
    symbol: ClassVar[str]
    count: ClassVar[int]  # of strengths
    most_weights: ClassVar[int]

    @abstractmethod
    def converted(self, number: float) -> float:
        """From the setting's value to a strength, or back again."""

    @abstractmethod
    def essentials(self, learner: Any) -> Learner[Any]:
        """The learner with only those settings on which its path depends."""

    @abstractmethod
    def steepest(self, run: Any) -> tuple[float, float]:
        """The largest slope and the largest curvature of the summed loss, where all penalised weights are 0."""

    @abstractmethod
    def solve(self, run: Any, strengths: Floats) -> Floats:
        """The best parameters at each of these falling strengths, a row each."""

    @abstractmethod
    def names(self, run: Any) -> list[str]:
        """The names of the penalised parameters, in the user's words."""

    @abstractmethod
    def error_name(self, run: Any) -> str:
        """What `errors` measures."""

    @abstractmethod
    def errors(self, run: Any, parameters: Floats, prepared: Floats, target: Any) -> Floats:
        """The error on these held-out rows of each row of parameters."""


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """The best weights and their errors, from the strongest penalty to the weakest."""

    strengths: Floats
    weights: Floats  # (strengths, penalised parameters)
    positions: Ints  # of those among all parameters
    names: list[str]
    letter: str  # what the weights are called
    error_name: str
    errors: Floats | None = None  # the mean of the folds
    standard_errors: Floats | None = None
    reason: str = ""  # why there are no errors

    @property
    def choices(self) -> tuple[int, int] | None:
        """The place of the lowest error, and that of the strongest penalty within one standard error of it."""
        if self.errors is None or self.standard_errors is None:
            return None
        best = int(self.errors.argmin())
        return best, int((self.errors <= self.errors[best] + self.standard_errors[best]).argmax())


def penalty_path(rule: PathRule, learner: Any, dataset: Dataset) -> PenaltyPath:
    """It uses only the training rows. Each fold is scaled anew, and is fitted at the same values of the setting."""
    learner = rule.essentials(learner)
    run = learner.begin(dataset.training_problem())
    assert isinstance(run, DescentRun)
    positions = np.flatnonzero(run.penalised)
    if not len(positions):
        raise InputError("This model has no weights for a penalty to shrink.")
    if len(positions) > rule.most_weights:
        raise InputError(f"A path takes at most {rule.most_weights:,} weights, and this model has {len(positions):,}.")
    strengths = _strengths(*rule.steepest(run), learner.l1_ratio, rule.count)
    weights = rule.solve(run, strengths)[:, positions]
    path = PenaltyPath(strengths, weights, positions, rule.names(run), run.weight_letter, rule.error_name(run))
    try:
        errors = np.array([_fold_errors(rule, learner, fold, strengths) for fold in fold_datasets(dataset, FOLDS)])
    except InputError as error:
        return replace(path, reason=str(error))
    if not np.isfinite(errors).all():
        return replace(path, reason="The held-out predictions are too large to score.")
    return replace(path, errors=errors.mean(axis=0), standard_errors=errors.std(axis=0, ddof=1) / np.sqrt(FOLDS))


def _strengths(slope: float, curvature: float, l1_ratio: float, count: int) -> Floats:
    """From where the weights are 0, or for ridge nearly so, down to where the penalty hardly matters."""
    strongest, span = 100 * curvature, 1e7
    if l1_ratio:
        strongest, span = 1.5 * slope / l1_ratio, 1e4
    strongest = float(np.clip(strongest or 1.0, _WEAKEST * span, _STRONGEST))
    return np.geomspace(strongest, strongest / span, count)


def _fold_errors(rule: PathRule, learner: Learner[Any], fold: Dataset, strengths: Floats) -> Floats:
    run = learner.begin(fold.training_problem())
    held_out = run.schema.preparation.apply_to(fold.inputs, fold.is_test)
    with np.errstate(all="ignore"):
        return rule.errors(run, rule.solve(run, strengths), held_out, fold.target[fold.is_test])
