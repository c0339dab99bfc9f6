"""The decision tree's settings, and those that the ensembles share with it."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from ...core.kinds import Choice, Real, Whole
from ...core.learner import Learner
from ...core.run import M
from ...core.settings import class_weight_setting, seed_setting, setting, task_setting
from ...data.problem import Problem
from ...data.tasks import CLASSIFICATION, REGRESSION
from ...errors import InputError
from .model import TreeModel

MOST_ROWS = 2_000_000


@dataclass(frozen=True)
class _Criteria(Choice):
    def options(self) -> tuple[Any, ...]:
        return tuple(each for each in self.labels if each != "squared_error")  # regression has no choice to make


def _criterion_setting(more: dict[str, str], more_help: str = "") -> Any:
    return setting(
        "gini",
        _Criteria({"gini": "Gini", "entropy": "Entropy", **more, "squared_error": "Squared error"}),
        "Impurity",
        f"How the mixing of classes in a node is measured. Each question lowers it as far as it can.{more_help}",
        when=lambda learner: learner.task == CLASSIFICATION,
    )


@dataclass(frozen=True)
class _InputCount(Real):
    """A whole number counts inputs, and a fraction is a share of them."""

    def expected(self) -> str:
        return "a whole number from 1, a share between 0 and 1, None, " + " or ".join(map(repr, self.words))

    def _normalise(self, value: Any) -> Any:
        checked = super()._normalise(value)
        if isinstance(checked, str) or checked < 1:
            return checked
        if checked == 1 and not isinstance(value, Integral):
            return None  # the share 1.0 is all of them
        return Whole(1, int(self.high)).check(checked)

    def _read(self, text: str) -> Any:
        return int(text) if text.strip().isdecimal() else super()._read(text)


def inputs_to_try(max_features: float | str | None, width: int) -> int:
    """How many of `width` inputs a value of the setting stands for."""
    if isinstance(max_features, str):
        return max(math.isqrt(width) if max_features == "sqrt" else int(math.log2(width)), 1)
    if max_features is None:
        return width
    return max(int(max_features * width), 1) if max_features < 1 else min(int(max_features), width)


def check_rows(problem: Problem) -> None:
    if len(problem) > MOST_ROWS:
        raise InputError(f"Trees learn from up to {MOST_ROWS:,} rows, but there are {len(problem):,}.")


def max_depth_setting(default: int | None) -> Any:
    kind = Whole(1, 10_000, none="No limit", suggested=(1, 2, 3, 4, 5, 6, 8, 12))
    help = "The most questions on the way to a leaf. Deeper fits finer detail."
    return setting(default, kind, "Depth", help, simpler="lower")


def min_samples_leaf_setting(**options: Any) -> Any:
    kind = Whole(1, MOST_ROWS, suggested=(1, 2, 3, 5, 10, 20, 50))
    help = "The fewest points that a leaf may hold. More smooths the fit."
    return setting(1, kind, "Points a leaf", help, simpler="higher", **options)


def min_samples_split_setting() -> Any:
    kind = Whole(2, MOST_ROWS, suggested=(2, 5, 10, 20, 50))
    help = "The fewest points in a node that may be split. More stops a tree sooner."
    return setting(2, kind, "Points to split", help, rare=True, simpler="higher")


def max_features_setting(default: str | None, help: str, **options: Any) -> Any:
    words = ("sqrt", "log2") if default is None else (default, "sqrt", "log2")
    kind = _InputCount(0, 1e6, above=True, words=words, none="All", suggested=(1, 2, 0.5))
    return setting(default, kind, "Inputs tried", help, **options)


@dataclass(frozen=True, kw_only=True)
class CriterionLearner(Learner[M]):
    """A learner whose measure of impurity follows its task."""

    tasks = (CLASSIFICATION, REGRESSION)

    task: str = task_setting()
    criterion: str = _criterion_setting({})

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.task == REGRESSION and self.criterion == "gini":
            object.__setattr__(self, "criterion", "squared_error")
        if (self.task == REGRESSION) != (self.criterion == "squared_error"):
            raise InputError(f"The criterion {self.criterion!r} does not suit {self.task}.")

    def for_task(self, task: str) -> Self:
        return self if task == self.task else self.changed(task=task, criterion="gini")


@dataclass(frozen=True, kw_only=True)
class DecisionTree(CriterionLearner[TreeModel]):
    """A decision tree (CART, ID3 or C4.5), for classes or numbers.

    It asks questions, each about one input, until it reaches a leaf. The leaf predicts the class shares, or
    the mean, of the training rows that reach it. The model has `depth`, `leaf_count` and `importances`.
    """

    title = "Decision tree"
    main_settings = ("max_depth", "min_samples_leaf")

    criterion: str = _criterion_setting(
        {"gain_ratio": "Gain ratio"}, " Gain ratio (C4.5) divides the fall in entropy by the split's own entropy."
    )
    splits: str = setting(
        "binary",
        Choice({"binary": "Yes or no", "multiway": "One a label"}),
        "Branches",
        "Whether a text input is asked about one label at a time (CART), or has a branch for each label (ID3 and "
        "C4.5). A number is always split in two.",
        rare=True,
    )
    max_depth: int | None = max_depth_setting(None)
    min_samples_leaf: int = min_samples_leaf_setting()
    max_leaf_nodes: int | None = setting(
        None,
        Whole(2, 2_000_000, none="No limit", suggested=(2, 3, 4, 6, 8, 16, 32)),
        "Leaves",
        "The most leaves; the most useful splits then come first. More fits finer detail.",
        simpler="lower",
    )
    ccp_alpha: float = setting(
        0.0,
        Real(0, math.inf, suggested=(0.0, 0.001, 0.003, 0.01, 0.03, 0.1)),
        "Pruning α",
        "The impurity that each extra leaf must remove to be kept. Higher prunes more.",
        simpler="higher",
    )
    min_samples_split: int = min_samples_split_setting()
    max_features: float | str | None = max_features_setting(
        None, "How many inputs, drawn at random, each node may choose from. More finds better questions.", rare=True
    )
    class_weight: str | None = class_weight_setting("Shares and impurities count each row by its weight.")
    random_state: int = seed_setting(
        "Picks the inputs that each node tries.", rare=True, when=lambda learner: learner.max_features is not None
    )

    def by_hand(self) -> Self:
        """Every input is tried in every node, and nothing is pruned."""
        return self.changed(max_features=None, ccp_alpha=0.0)
