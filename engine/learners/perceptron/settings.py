"""The perceptron's settings."""

from dataclasses import dataclass
from typing import Any, Self

from ...core.kinds import Choice, Flag, Real, Several
from ...core.learner import Learner
from ...core.settings import class_weight_setting, max_iter_setting, seed_setting, setting, standardize_setting
from ...data.dataset import MOST_ROWS_BY_HAND
from ...data.shape import Shape
from ...errors import InputError
from .model import PerceptronModel

_ANY_NUMBER = Real(-1e9, 1e9)


@dataclass(frozen=True, kw_only=True)
class Perceptron(Learner[PerceptronModel]):
    """Rosenblatt's perceptron: a linear classifier that corrects its weights after each sample that it gets wrong.

    It stops after an epoch with no mistake, which can come only if a flat boundary separates the classes. The delta
    rule (Adaline) instead corrects every sample's distance from its target of ±1, and so lowers the squared error.
    With more than two classes, each class has its own unit, and the unit with the largest sum wins.
    """

    title = "Perceptron"
    main_settings = ("learning_rate",)
    weights_outlast = ("standardize", "threshold", "rule")

    learning_rate: float = setting(
        0.1,
        Real(0, 1e6, above=True, suggested=(0.001, 0.01, 0.03, 0.1, 0.3, 1.0)),
        "Learning rate",
        "How far each mistake moves the weights. Higher swings the line further.",
        purpose="learning_rate",
    )
    threshold: float | None = setting(
        None,
        Real(-1e9, 1e9, none="Learn a bias", suggested=(0.0, 0.5, 1.0)),
        "Threshold",
        "A fixed level that the sum must reach, instead of a learned bias. Higher is harder to fire.",
        restarts=True,
    )
    initial_weights: tuple[float, ...] | None = setting(
        None,
        Several(_ANY_NUMBER, 100_000, none="Random", suggested=((0.0, 0.0), (0.3, 0.3))),
        "First weights",
        "The weights before learning, one an input (0.3, 0.3) or one for all. Larger ones take longer to correct.",
        purpose="initial_weights",
        restarts=True,
    )
    rule: str = setting(
        "step",
        Choice({"step": "Step (0, 1)", "sign": "Sign (±1)", "delta": "Delta (Adaline)"}),
        "Rule",
        "Step learns from target − output. Sign learns where y · sum ≤ 0. Delta learns from target − sum, always.",
        restarts=True,
        rare=True,
    )
    initial_bias: float = setting(
        0.0,
        _ANY_NUMBER,
        "First bias",
        "The bias before learning. Higher starts the unit firing more.",
        when=lambda learner: learner.threshold is None,
        restarts=True,
        rare=True,
    )
    shuffle: bool = setting(False, Flag(), "Shuffle samples", "Take the samples in a new order each epoch.", rare=True)
    standardize: bool = standardize_setting(False, rare=True)
    max_iter: int = max_iter_setting(1000, rare=True)
    class_weight: str | None = class_weight_setting("Each correction is multiplied by its row's weight.")
    random_state: int = seed_setting("Picks the random first weights and any shuffling.")

    @property
    def weighs_inputs(self) -> bool:
        return True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.threshold is not None and self.initial_bias:
            raise InputError("A fixed threshold takes the place of the bias. Give threshold or initial_bias, not both.")

    def changed(self, **changes: Any) -> Self:
        """A copy with other settings. Fixing the threshold sets the first bias to 0."""
        if changes.get("threshold") is not None:
            changes.setdefault("initial_bias", 0.0)
        return super().changed(**changes)

    def restored(self, **saved: Any) -> "Perceptron":
        """A copy with settings from a file. A first bias saved beside a fixed threshold had no effect, so it is 0."""
        if saved.get("threshold", self.threshold) is not None:
            saved["initial_bias"] = 0.0
        return self.changed(**saved)

    def by_hand(self) -> Self:
        """A copy that takes the rows in order and, unless first weights are given, starts from zeros."""
        return super().by_hand().changed(shuffle=False, initial_weights=self.initial_weights or (0.0,))

    def for_shape(self, shape: Shape) -> "Perceptron":
        return self if len(self.initial_weights or ()) in (1, shape.width) else self.changed(initial_weights=None)

    def for_table(self, shape: Shape) -> "Perceptron":
        """A file is often sorted by class, and an epoch in that order ends by favouring the last class."""
        learner = super().for_table(shape)
        return learner.changed(shuffle=True) if shape.rows > MOST_ROWS_BY_HAND else learner
