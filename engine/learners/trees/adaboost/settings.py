"""The settings of AdaBoost."""

from dataclasses import dataclass
from typing import Self

from ....core.kinds import Choice
from ....core.learner import Learner
from ....core.settings import class_weight_setting, never, seed_setting, setting
from ..ensemble.settings import Ensemble, n_estimators_setting, rate_setting
from ..settings import (
    max_depth_setting,
    min_samples_leaf_setting,
)
from .model import AdaBoostModel


@dataclass(frozen=True, kw_only=True)
class AdaBoost(Learner[AdaBoostModel], Ensemble):
    """AdaBoost: SAMME for any number of classes, or the discrete form for two.

    It grows small trees, one after another. The rows that a tree gets wrong weigh more for the next. Each tree votes
    with a weight α, which is larger if its error is smaller. The model has `alphas` and `importances`.
    """

    title = "AdaBoost"
    main_settings = ("max_depth", "n_estimators", "min_samples_leaf", "learning_rate")

    n_estimators: int = n_estimators_setting(50, "The most trees. More corrects more of the mistakes.")
    max_depth: int | None = max_depth_setting(1)
    learning_rate: float = rate_setting(1.0, "Scales each tree's α. Higher shifts the weights faster.")
    algorithm: str = setting(
        "SAMME",
        Choice({"SAMME": "SAMME", "discrete": "Discrete (½ ln)"}),
        "Form",
        "SAMME takes any number of classes. Discrete is the books' form for two: the classes are ±1, and α is half as "
        "large. With two classes, both grow the same trees.",
        rare=True,
    )
    criterion: str = setting(
        "gini",
        Choice({"gini": "Gini", "error": "Weighted error"}),
        "Trees lower",
        "What each tree's questions are chosen by. Books take the stump with the least weighted error.",
        rare=True,
    )
    min_samples_leaf: int = min_samples_leaf_setting(rare=True)
    class_weight: str | None = class_weight_setting("The rows start with these weights, not with equal ones.")
    random_state: int = seed_setting("Changes nothing, as AdaBoost draws nothing at random.", when=never)

    def by_hand(self) -> Self:
        """Each tree has the least weighted error, and its α is used in full."""
        return self.changed(criterion="error", learning_rate=1.0)

    @property
    def has_alphas(self) -> bool:
        return True
