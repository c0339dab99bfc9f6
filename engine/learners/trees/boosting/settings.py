"""The settings of gradient boosting."""

from dataclasses import dataclass
from typing import Self

from ....core.kinds import Real
from ....core.learner import Learner
from ....core.settings import class_weight_setting, seed_setting, setting, task_setting
from ....data.tasks import CLASSIFICATION, REGRESSION
from ..ensemble.settings import Ensemble, n_estimators_setting, rate_setting
from ..settings import (
    max_depth_setting,
    min_samples_leaf_setting,
    min_samples_split_setting,
)
from .model import BoostingModel


@dataclass(frozen=True, kw_only=True)
class GradientBoosting(Learner[BoostingModel], Ensemble):
    """Gradient boosting, for classes or numbers.

    It grows small trees, one after another. Each is fitted to the residuals that the trees before it leave, and a share
    of its correction is added to the prediction. The model has `importances`.
    """

    title = "Gradient boosting"
    main_settings = ("max_depth", "n_estimators", "min_samples_leaf", "learning_rate")
    tasks = (CLASSIFICATION, REGRESSION)

    task: str = task_setting()
    n_estimators: int = n_estimators_setting(
        100, "How many times the residuals are fitted. More follows the training points more closely.", "Rounds"
    )
    max_depth: int | None = max_depth_setting(3)
    learning_rate: float = rate_setting(
        0.1, "The share of each tree's correction that is applied. Higher learns sooner, and overfits sooner."
    )
    subsample: float = setting(
        1.0,
        Real(0, 1, above=True, suggested=(0.25, 0.5, 0.8, 1.0)),
        "Share of points",
        "The share of the points, drawn at random, that each round learns from. Higher is less noisy.",
        rare=True,
    )
    min_samples_leaf: int = min_samples_leaf_setting(rare=True)
    min_samples_split: int = min_samples_split_setting()
    class_weight: str | None = class_weight_setting("The trees and their leaves count each row by its weight.")
    random_state: int = seed_setting(
        "Picks each round's points.", rare=True, when=lambda learner: learner.subsample < 1
    )

    def by_hand(self) -> Self:
        """Every round learns from every point."""
        return self.changed(subsample=1.0)
