"""The settings of a random forest."""

from dataclasses import dataclass
from typing import Any

from ....core.kinds import Flag
from ....core.settings import class_weight_setting, never, seed_setting, setting
from ....errors import InputError
from ..ensemble.settings import Ensemble, n_estimators_setting
from ..settings import (
    CriterionLearner,
    max_depth_setting,
    max_features_setting,
    min_samples_leaf_setting,
    min_samples_split_setting,
)
from .model import ForestModel


@dataclass(frozen=True, kw_only=True)
class RandomForest(CriterionLearner[ForestModel], Ensemble):
    """A random forest, for classes or numbers.

    It averages many trees. Each tree learns from its own random sample of the rows, and each node chooses among a few
    inputs drawn at random. The model has `importances`, and `oob_score` if that was asked for.
    """

    title = "Random forest"
    main_settings = ("max_depth", "n_estimators", "min_samples_leaf")

    n_estimators: int = n_estimators_setting(100, "How many trees vote. More gives a steadier answer.")
    max_depth: int | None = max_depth_setting(None)
    max_features: float | str | None = max_features_setting(
        "auto",
        "How many inputs, drawn at random, each node may choose from. More makes the trees more alike; all is "
        "bagging. Auto is the square root for classes and all for numbers.",
    )
    min_samples_leaf: int = min_samples_leaf_setting(rare=True)
    min_samples_split: int = min_samples_split_setting()
    bootstrap: bool = setting(
        True, Flag(), "Bootstrap", "Give each tree its own sample of the rows, drawn with replacement.", rare=True
    )
    class_weight: str | None = class_weight_setting("A row is drawn into a sample in proportion to its weight.")
    oob_score: bool = setting(False, Flag(), "Out-of-bag score", "Work out the model's `oob_score`.", when=never)
    random_state: int = seed_setting("Picks each tree's sample and the inputs that each node tries.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.oob_score and not self.bootstrap:
            raise InputError("An out-of-bag score needs bootstrap samples: without them no row is left out of a tree.")

    def restored(self, **saved: Any) -> "RandomForest":
        """Without bootstrap samples, asking for an out-of-bag score means nothing."""
        if saved.get("bootstrap") is False:
            saved["oob_score"] = False
        return self.changed(**saved)

    @property
    def has_out_of_bag(self) -> bool:
        return self.bootstrap
