"""The logistic regression learner and its settings."""

import math
from dataclasses import dataclass

from ...core.kinds import Flag, Real, Whole
from ...core.learner import Learner
from ...core.settings import max_iter_setting, seed_setting, setting, standardize_setting
from ...optimizers.settings import batch_size_setting, momentum_setting, solver_setting, takes_batches
from .model import LogisticModel

HIGHEST_DEGREE = 10


@dataclass(frozen=True, kw_only=True)
class LogisticRegression(Learner[LogisticModel]):
    """Logistic regression: a classifier that turns weighted sums of the inputs into probabilities.

    Two classes use the sigmoid, and more use softmax. A `degree` above 1 adds products of the inputs.
    """

    title = "Logistic"
    main_settings = ("degree", "C", "learning_rate")

    C: float = setting(
        1.0,
        Real(1e-12, math.inf, suggested=(0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 10_000.0, math.inf)),
        "Freedom C",
        "The inverse of the penalty on large weights. Higher fits the points more sharply; ∞ is no penalty.",
        simpler="lower",
    )
    degree: int = setting(
        1,
        Whole(1, HIGHEST_DEGREE, suggested=tuple(range(1, HIGHEST_DEGREE + 1))),
        "Degree",
        "The most inputs multiplied together in one term. Higher bends the boundary more.",
        restarts=True,
        simpler="lower",
    )
    solver: str = solver_setting("lbfgs")
    learning_rate: float = setting(
        0.3,
        Real(0, 1e6, above=True, suggested=(0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0)),
        "Learning rate",
        "The size of each step. Higher arrives sooner, until it overshoots.",
        when=takes_batches,
        purpose="learning_rate",
    )
    batch_size: int | None = batch_size_setting(None, suggested=(1, 4, 16, 64))
    standardize: bool = standardize_setting()
    momentum: float = momentum_setting(0.0, rare=True)
    max_iter: int = max_iter_setting(100, rare=True)
    tol: float | None = setting(
        0.0001,
        Real(0, 1e9, none="Run to the end", suggested=(1e-8, 1e-6, 0.0001, 0.01)),
        "Tolerance",
        "Stop once no gradient is larger than this (SGD and Adam: once the cost falls by less for ten epochs). "
        "Higher stops sooner.",
        rare=True,
        simpler="higher",
    )
    shuffle: bool = setting(
        True,
        Flag(),
        "Shuffle",
        "Take the rows in a new order in every epoch.",
        rare=True,
        when=lambda learner: takes_batches(learner) and learner.batch_size is not None,
    )
    random_state: int = seed_setting(
        "Picks the order of the rows.",
        rare=True,
        when=lambda learner: takes_batches(learner) and learner.batch_size is not None and learner.shuffle,
    )

    def by_hand(self) -> "LogisticRegression":
        return super().by_hand().changed(C=math.inf, solver="sgd", batch_size=1, shuffle=False)

    @property
    def weighs_inputs(self) -> bool:
        return self.degree == 1
