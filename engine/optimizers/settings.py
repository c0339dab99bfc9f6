"""The settings of every learner that offers a choice of solvers."""

from collections.abc import Mapping
from typing import Any

from ..core.kinds import Choice, Real, Whole
from ..core.settings import setting
from .descent import SOLVERS


def takes_batches(learner: Any) -> bool:
    return learner.solver in ("sgd", "adam")


def solver_setting(default: str, solvers: Mapping[str, str] = SOLVERS) -> Any:
    return setting(
        default, Choice(solvers), "Solver", "The rule that turns gradients into changes.", purpose="optimizer"
    )


def batch_size_setting(default: int | None, suggested: tuple[int, ...]) -> Any:
    kind = Whole(1, 10_000_000, none="All rows", suggested=suggested)
    help = "The rows behind each step. More gives steadier steps, and fewer of them."
    return setting(default, kind, "Batch size", help, when=takes_batches)


def momentum_setting(default: float, solvers: tuple[str, ...] = ("sgd",), **options: Any) -> Any:
    kind = Real(0, 0.9999, suggested=(0.0, 0.5, 0.9, 0.99))
    help = "The share of the last change that is carried into the next. Higher rolls further."
    return setting(
        default, kind, "Momentum", help, when=lambda learner: learner.solver in solvers, purpose="momentum", **options
    )
