"""The settings of every learner that offers a choice of solvers."""

from collections.abc import Mapping
from typing import Any

from ..core.kinds import Choice, Real, Whole
from ..core.settings import Setting, setting
from .descent import SOLVERS

_OF_THE_DESCENT = ("solver", "learning_rate", "batch_size", "momentum", "shuffle")


def descent_settings(learner: Any) -> list[Setting]:
    """The learner's settings that choose the way down, and change neither the cost nor the first weights."""
    return [each for each in learner.settings() if each.name in _OF_THE_DESCENT]


def has_solvers(learner: Any) -> bool:
    return any(each.name == "solver" for each in descent_settings(learner))


def method_name(learner: Any) -> str:
    """What the books call the learner's way down, such as Batch, Stochastic or Momentum."""
    if not has_solvers(learner):
        return learner.title
    if learner.solver not in ("gd", "sgd"):
        return next(each for each in learner.settings() if each.name == "solver").kind.write(learner.solver)
    if learner.solver == "gd" or learner.batch_size is None:
        return "Momentum" if learner.momentum else "Batch"
    name = "Stochastic" if learner.batch_size == 1 else "Mini-batch"
    return f"{name} + momentum" if learner.momentum else name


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
