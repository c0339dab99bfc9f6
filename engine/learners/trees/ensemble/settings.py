"""What the settings of all ensembles have in common."""

from typing import Any

from ....core.kinds import Real, Whole
from ....core.settings import setting

MOST_ESTIMATORS = 2000


class Ensemble:
    """What an ensemble's learner declares, so that its tab can offer the pages that suit it."""

    @property
    def has_out_of_bag(self) -> bool:
        """Whether each training row can be judged by trees that never saw it."""
        return False

    @property
    def has_alphas(self) -> bool:
        """Whether each tree's vote has a weight α of its own."""
        return False


def n_estimators_setting(default: int, help: str, label: str = "Trees") -> Any:
    kind = Whole(1, MOST_ESTIMATORS, suggested=(1, 3, 10, 25, 50, 100, 200, 500))
    return setting(default, kind, label, help)


def rate_setting(default: float, help: str) -> Any:
    kind = Real(0, 10, above=True, suggested=(0.01, 0.03, 0.1, 0.3, 0.5, 1.0))
    return setting(default, kind, "Learning rate", help, purpose="learning_rate")
