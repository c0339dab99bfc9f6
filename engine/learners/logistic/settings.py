"""The logistic regression learner and its settings."""

import math
from dataclasses import dataclass

from ...core.kinds import Real, Whole
from ...core.learner import Learner
from ...core.settings import class_weight_setting, max_iter_setting, setting, standardize_setting
from ...data.shape import Shape
from ...optimizers.descent import SOLVERS as GRADIENT_SOLVERS
from ...optimizers.settings import batch_size_setting, momentum_setting, solver_setting, takes_batches
from ..linear.settings import initial_weights_setting, l1_ratio_setting, order_seed_setting, shuffle_setting
from .model import LogisticModel
from .terms import term_count

HIGHEST_DEGREE = 10
SOLVERS = {**GRADIENT_SOLVERS, "newton": "Newton", "cd": "Coordinates"}


@dataclass(frozen=True, kw_only=True)
class LogisticRegression(Learner[LogisticModel]):
    """Logistic regression: a classifier that turns weighted sums of the inputs into probabilities.

    Two classes use the sigmoid, and more use softmax. A `degree` above 1 adds products of the inputs.
    With `l1_ratio` above 0 the penalty makes some weights exactly 0, and the default solver is coordinate descent.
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
    solver: str = solver_setting("lbfgs", SOLVERS)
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
    l1_ratio: float = l1_ratio_setting()
    initial_weights: tuple[float, ...] | None = initial_weights_setting(
        "The weights to start from, in the data's units, with the bias w₀ first. With more than two classes, "
        "give each class's in turn.",
        (0.0, 1.0, 1.0),
    )
    class_weight: str | None = class_weight_setting("Each row's loss is multiplied by its weight.")
    momentum: float = momentum_setting(0.0, rare=True)
    max_iter: int = max_iter_setting(100, rare=True)
    tol: float | None = setting(
        0.0001,
        Real(0, 1e9, none="Run to end", suggested=(1e-8, 1e-6, 0.0001, 0.01)),
        "Tolerance",
        "Stop once no gradient is larger than this (SGD and Adam: once the cost falls by less for 11 epochs). "
        "Higher stops sooner.",
        rare=True,
        simpler="higher",
    )
    shuffle: bool = shuffle_setting()
    random_state: int = order_seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.l1_ratio and self.solver == "lbfgs":  # it needs a smooth cost
            object.__setattr__(self, "solver", "cd")

    def for_shape(self, shape: Shape) -> "LogisticRegression":
        size = (term_count(shape.width, self.degree) + 1) * (shape.classes if shape.classes > 2 else 1)
        return self if len(self.initial_weights or ()) in (0, size) else self.changed(initial_weights=None)

    def by_hand(self) -> "LogisticRegression":
        solver = "newton" if self.solver == "newton" else "sgd"
        return super().by_hand().changed(C=math.inf, solver=solver, batch_size=1, shuffle=False)

    @property
    def weighs_inputs(self) -> bool:
        return self.degree == 1
