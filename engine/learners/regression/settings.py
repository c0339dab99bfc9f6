"""The regression learner and its settings."""

from dataclasses import dataclass
from typing import Any

from ...core.kinds import Choice, Flag, Real, Whole
from ...core.learner import Learner
from ...core.settings import max_iter_setting, setting, standardize_setting
from ...data.shape import Shape
from ...data.tasks import REGRESSION
from ...optimizers.settings import batch_size_setting, momentum_setting
from ..linear.settings import initial_weights_setting, l1_ratio_setting, order_seed_setting, shuffle_setting
from .model import RegressionModel

HIGHEST_DESCENT_DEGREE = 3  # for solver="auto"
SOLVERS = {
    "auto": "Automatic",
    "gd": "Descent",
    "sgd": "SGD",
    "adam": "Adam",
    "newton": "Newton",
    "cd": "Coordinates",
    "exact": "Exact",
}
_FORMAT_1 = {"degree", "solver", "learning_rate", "alpha", "standardize", "initial_weights", "max_iter", "tol"}


@dataclass(frozen=True, kw_only=True)
class Regression(Learner[RegressionModel]):
    """Least-squares regression: a polynomial in one input, or a plane in several.

    It is solved exactly, or step by step so that it can be watched. A penalty `alpha` makes it ridge regression, or
    with `l1_ratio` the lasso or an elastic net, whose default solver is coordinate descent.
    """

    title = "Regression"
    main_settings = ("degree", "alpha", "learning_rate")
    tasks = (REGRESSION,)

    degree: int = setting(
        1,
        Whole(0, 15, suggested=tuple(range(16))),
        "Degree",
        "The highest power of x. Higher bends more.",
        restarts=True,
        simpler="lower",
    )
    solver: str = setting(
        "exact",
        Choice(SOLVERS),
        "Solver",
        "Descent reads all rows for each step, and SGD a batch. Exact takes one step. Automatic descends up to "
        "degree 3, or by coordinates with an L1 penalty, and ends exactly.",
    )
    learning_rate: float | None = setting(
        None,
        Real(0, 1e6, above=True, none="Automatic", suggested=(0.001, 0.01, 0.1, 0.3, 1.0, 1.9, 2.1)),
        "Learning rate",
        "The size of each step. Higher arrives sooner, until it diverges. Automatic is always stable.",
        when=lambda learner: learner.method in ("gd", "sgd", "adam"),
        purpose="learning_rate",
    )
    batch_size: int | None = batch_size_setting(1, suggested=(1, 4, 16, 64))
    momentum: float = momentum_setting(0.0, ("gd", "sgd"))
    alpha: float = setting(
        0.0,
        Real(0, 1e12, suggested=(0.0, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0)),
        "Penalty α",
        "The price of large weights. Higher gives a flatter curve.",
        simpler="higher",
    )
    standardize: bool = standardize_setting()
    l1_ratio: float = l1_ratio_setting()
    initial_weights: tuple[float, ...] | None = initial_weights_setting(
        "The coefficients to start from, w₀ first, in the data's units.", (1.0, 1.0)
    )
    max_iter: int = max_iter_setting(1000, "Iterations", rare=True, when=lambda learner: learner.descends)
    tol: float | None = setting(
        0.0001,
        Real(0, 1e9, none="Run to end", suggested=(1e-8, 1e-6, 0.0001, 0.01)),
        "Tolerance",
        "Stop once the curve is this close to the best one, as a share of y's deviation. Higher stops sooner.",
        rare=True,
        when=lambda learner: learner.descends,
        simpler="higher",
    )
    exact_finish: bool = setting(
        True,
        Flag(),
        "End exactly",
        "Make the last step of an automatic or coordinate descent the exact fit, so that every digit is right.",
        rare=True,
        when=lambda learner: learner.solver in ("auto", "cd") and learner.descends,
    )
    shuffle: bool = shuffle_setting()
    random_state: int = order_seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.l1_ratio and self.solver == "exact":  # an L1 penalty has no formula
            object.__setattr__(self, "solver", "cd")

    @property
    def method(self) -> str:
        """The solver that runs, which is never "auto". At degree 0 there are no coordinates to take in turn."""
        if self.solver == "cd" or (self.solver == "auto" and self.l1_ratio):
            return "cd" if self.degree else "exact"
        if self.solver == "auto":
            return "gd" if self.degree <= HIGHEST_DESCENT_DEGREE else "exact"
        return self.solver

    @property
    def descends(self) -> bool:
        """Whether the weights are found step by step."""
        return self.method != "exact"

    def for_shape(self, shape: Shape) -> "Regression":
        degree = self.degree if shape.is_one_number else min(self.degree, 1)
        fits = len(self.initial_weights or ()) == 1 + degree * shape.width
        return self.changed(degree=degree, initial_weights=self.initial_weights if fits else None)

    def restored(self, **saved: Any) -> "Regression":
        """Format 1 had no `exact_finish`, and its descents ended where they stopped."""
        if saved.keys() == _FORMAT_1:
            saved["exact_finish"] = False
        return self.changed(**saved)

    def by_hand(self) -> "Regression":
        solver = "sgd" if self.solver == "adam" else self.solver
        return super().by_hand().changed(alpha=0.0, solver=solver, batch_size=1, shuffle=False)

    def finished_at_once(self) -> "Regression":
        return self.changed(solver="exact")
