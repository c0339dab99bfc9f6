"""The SVM's settings."""

import math
from dataclasses import dataclass
from typing import Any, Self

from ...core.kinds import Choice, Real, Whole
from ...core.learner import Learner
from ...core.settings import (
    MOST_ITERATIONS,
    class_weight_setting,
    setting,
    standardize_setting,
    standardize_target_setting,
    task_setting,
)
from ...data.shape import Shape
from ...data.tasks import CLASSIFICATION, REGRESSION
from .model import SVMModel


@dataclass(frozen=True)
class _StepLimit(Whole):
    """scikit-learn writes "no limit" as −1."""

    def check(self, value: Any) -> Any:
        return super().check(None if isinstance(value, int) and value == -1 else value)


@dataclass(frozen=True)
class _SlackCost(Real):
    """A number, or infinity, which is called a hard margin."""

    def expected(self) -> str:
        return f"{super().expected()}, or ∞ for a hard margin"

    def _normalise(self, value: Any) -> Any:
        return math.inf if isinstance(value, float) and value == math.inf else super()._normalise(value)

    def _read(self, text: str) -> Any:
        return math.inf if text.casefold().split() in (["hard"], ["hard", "margin"]) else super()._read(text)

    def _write(self, value: Any) -> str:
        return "Hard margin" if value == math.inf else super()._write(value)

    def options(self) -> tuple[Any, ...]:
        return (*super().options(), math.inf)

    def values_to_try(self) -> tuple[Any, ...]:
        """Most data have no hard margin, so a sweep leaves it out."""
        return self.suggested


@dataclass(frozen=True, kw_only=True)
class SVM(Learner[SVMModel]):
    """A support vector machine, for classes or numbers, trained by sequential minimal optimisation (SMO).

    It finds the widest margin between two classes, or the flattest function whose tube holds the targets. A kernel
    lets either one bend. With more classes, each pair of classes gets a machine, and the machines vote. The model
    gives scores, not probabilities.
    """

    title = "SVM"
    tasks = (CLASSIFICATION, REGRESSION)
    main_settings = ("gamma", "degree", "C")

    task: str = task_setting()
    kernel: str = setting(
        "rbf",
        Choice({"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"}),
        "Kernel",
        "How alike two points count as. Linear gives a flat boundary; the others can bend.",
    )
    C: float = setting(
        1.0,
        _SlackCost(0, 1e9, above=True, suggested=(0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)),
        "Slack cost C",
        "The price of a point inside the margin or outside the tube. Higher fits the training points more tightly, "
        "and ∞ is a hard margin, which allows no such point.",
        simpler="lower",
    )
    gamma: float | str = setting(
        "scale",
        Real(0, 1e12, above=True, words=("scale", "auto"), suggested=(0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0)),
        "Gamma γ",
        "Higher lets the model bend more sharply. “scale” is 1 / (inputs · variance), and “auto” is 1 / inputs.",
        simpler="lower",
        when=lambda learner: learner.kernel != "linear",
    )
    degree: int = setting(
        3,
        Whole(1, 10, suggested=(2, 3, 4, 5)),
        "Degree d",
        "The power in the polynomial kernel. Higher allows more bends.",
        simpler="lower",
        when=lambda learner: learner.kernel == "poly",
    )
    coef0: float = setting(
        0.0,
        Real(-1e6, 1e6, suggested=(0.0, 1.0, 10.0)),
        "Constant c",
        "Added inside the polynomial kernel. Higher gives the lower powers more weight; 0 leaves them out.",
        when=lambda learner: learner.kernel == "poly",
    )
    epsilon: float = setting(
        0.1,
        Real(0, 1e100, suggested=(0.0, 0.1, 0.3, 0.5, 1.0, 2.0)),
        "Tube ε",
        "Errors up to this size cost nothing. Higher needs fewer support vectors.",
        simpler="higher",
        when=lambda learner: learner.task == REGRESSION,
    )
    standardize: bool = standardize_setting()
    standardize_target: bool = standardize_target_setting(
        "Count C and ε in deviations of the target, so that its units do not matter.",
        when=lambda learner: learner.task == REGRESSION,
    )
    tol: float = setting(
        1e-3,
        Real(1e-12, 1, suggested=(1e-6, 1e-3, 0.1)),
        "Tolerance",
        "Stop when no pair's violation reaches this. Higher stops sooner, with a wider duality gap.",
        simpler="higher",
        rare=True,
    )
    max_iter: int | None = setting(
        None,
        _StepLimit(1, MOST_ITERATIONS, none="Automatic", suggested=(10, 100, 1000, 10_000)),
        "Most steps",
        "For each machine. Higher lets a hard problem finish. Automatic is a million, or 500 a row if that is more.",
        rare=True,
    )
    class_weight: str | None = class_weight_setting(
        "Each class's slack costs C times its weight.", when=lambda learner: math.isfinite(learner.C)
    )

    def by_hand(self) -> Self:
        """The multipliers are solved for to more digits than a book prints. C stays, as it is part of the problem."""
        return super().by_hand().changed(tol=min(self.tol, 1e-6))

    def for_table(self, shape: Shape) -> "SVM":
        """A tube that was set in the target's own units says nothing about a standardised target."""
        learner = super().for_table(shape)
        return learner if shape.classes or self.standardize_target else learner.changed(epsilon=SVM.epsilon)
