"""The settings that both linear models have."""

from typing import Any

from ...core.kinds import Flag, Real, Several
from ...core.settings import seed_setting, setting
from ...errors import InputError
from ...optimizers.settings import takes_batches


def l1_ratio_setting() -> Any:
    return setting(
        0.0,
        Real(0, 1, suggested=(0.0, 0.5, 1.0)),
        "L1 share ρ",
        "The penalty's kind: 0 is ridge, 1 the lasso, and between them an elastic net. Higher makes more weights 0.",
        rare=True,
    )


def initial_weights_setting(help: str, suggested: tuple[float, ...]) -> Any:
    kind = Several(Real(-1e12, 1e12), 100_000, none="Zeros", suggested=(suggested,))
    return setting(None, kind, "First weights", help, rare=True, restarts=True, purpose="initial_weights")


def _deals_batches(learner: Any) -> bool:
    return takes_batches(learner) and learner.batch_size is not None


def shuffle_setting() -> Any:
    help = "Take the rows in a new order in every epoch."
    return setting(True, Flag(), "Shuffle", help, rare=True, when=_deals_batches)


def order_seed_setting() -> Any:
    help = "Picks the order of the rows."
    return seed_setting(help, rare=True, when=lambda learner: _deals_batches(learner) and learner.shuffle)


def check_count(given: tuple[float, ...], size: int) -> None:
    if len(given) != size:
        raise InputError(f"This model has {size} weights, w₀ first, but {len(given)} first weights were given.")


def split_penalty(strength: float, l1_ratio: float) -> tuple[float, float]:
    """The strengths of the L1 and the L2 part."""
    return strength * l1_ratio, strength * (1 - l1_ratio)
