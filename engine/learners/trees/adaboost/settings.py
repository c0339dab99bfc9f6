"""The settings of AdaBoost."""

from dataclasses import dataclass

from ....core.learner import Learner
from ....core.settings import never, seed_setting
from ..ensemble.settings import Ensemble, n_estimators_setting, rate_setting
from ..settings import (
    max_depth_setting,
    min_samples_leaf_setting,
)
from .model import AdaBoostModel


@dataclass(frozen=True, kw_only=True)
class AdaBoost(Learner[AdaBoostModel], Ensemble):
    """AdaBoost (SAMME), for two or more classes.

    It grows small trees, one after another. The rows that a tree gets wrong weigh more for the next. Each tree votes
    with a weight α, which is larger if its error is smaller. The model has `alphas` and `importances`.
    """

    title = "AdaBoost"
    main_settings = ("max_depth", "n_estimators", "min_samples_leaf", "learning_rate")

    n_estimators: int = n_estimators_setting(50, "The most trees. More corrects more of the mistakes.")
    max_depth: int | None = max_depth_setting(1)
    learning_rate: float = rate_setting(1.0, "Scales each tree's α. Higher shifts the weights faster.")
    min_samples_leaf: int = min_samples_leaf_setting(rare=True)
    random_state: int = seed_setting("Changes nothing, as AdaBoost draws nothing at random.", when=never)

    @property
    def has_alphas(self) -> bool:
        return True
