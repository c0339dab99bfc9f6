"""The regression learner and its settings."""

from dataclasses import dataclass
from typing import Any

from ...core.kinds import Choice, Flag, Real, Several, Whole
from ...core.learner import Learner
from ...core.settings import max_iter_setting, setting, standardize_setting
from ...data.shape import Shape
from ...data.tasks import REGRESSION
from .model import RegressionModel

HIGHEST_DESCENT_DEGREE = 3  # for solver="auto"


@dataclass(frozen=True, kw_only=True)
class Regression(Learner[RegressionModel]):
    """Least-squares regression: a polynomial in one input, or a plane in several, with an optional ridge penalty.

    It is solved exactly, or by gradient descent so that the steps can be watched.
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
        Choice({"auto": "Automatic", "gd": "Descent", "exact": "Exact"}),
        "Solver",
        "Gradient descent, or the exact answer in one step. Automatic descends up to degree 3, and ends exactly.",
    )
    learning_rate: float | None = setting(
        None,
        Real(0, 1e6, above=True, none="Automatic", suggested=(0.001, 0.01, 0.1, 0.3, 1.0, 1.9, 2.1)),
        "Learning rate",
        "The size of each step. Higher arrives sooner, until it diverges. Automatic is always stable.",
        when=lambda learner: learner.descends,
        purpose="learning_rate",
    )
    alpha: float = setting(
        0.0,
        Real(0, 1e12, suggested=(0.0, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0)),
        "Ridge penalty α",
        "The price of large weights. Higher gives a flatter curve.",
        simpler="higher",
    )
    standardize: bool = standardize_setting()
    initial_weights: tuple[float, ...] | None = setting(
        None,
        Several(Real(-1e12, 1e12), 100_000, none="Zeros", suggested=((1.0, 1.0),)),
        "First weights",
        "The coefficients to start from, w₀ first, in the data's units.",
        rare=True,
        restarts=True,
        purpose="initial_weights",
    )
    max_iter: int = max_iter_setting(1000, "Iterations", rare=True, when=lambda learner: learner.descends)
    tol: float | None = setting(
        0.0001,
        Real(0, 1e9, none="Run to the end", suggested=(1e-8, 1e-6, 0.0001, 0.01)),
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
        "Make the last step of an automatic descent the exact fit, so that every digit is the least-squares one.",
        rare=True,
        when=lambda learner: learner.solver == "auto" and learner.descends,
    )

    @property
    def descends(self) -> bool:
        """Whether the weights are found by gradient descent."""
        return self.solver == "gd" or (self.solver == "auto" and self.degree <= HIGHEST_DESCENT_DEGREE)

    def for_shape(self, shape: Shape) -> "Regression":
        degree = self.degree if shape.is_one_number else min(self.degree, 1)
        fits = len(self.initial_weights or ()) == 1 + degree * shape.width
        return self.changed(degree=degree, initial_weights=self.initial_weights if fits else None)

    def restored(self, **saved: Any) -> "Regression":
        """Format 1 saved every setting but `exact_finish`, and its descents ended where they stopped."""
        if {each.name for each in self.settings()} - saved.keys() == {"exact_finish"}:
            saved["exact_finish"] = False
        return self.changed(**saved)

    def by_hand(self) -> "Regression":
        return super().by_hand().changed(alpha=0.0)

    def finished_at_once(self) -> "Regression":
        return self.changed(solver="exact")
