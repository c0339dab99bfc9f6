"""The discriminant learners and their settings."""

from dataclasses import dataclass
from typing import ClassVar, Self

from ....core.kinds import Flag, Real
from ....core.learner import Learner
from ....core.settings import class_weight_setting, setting
from ....data.shape import Shape
from ..settings import EQUAL_PRIORS, ddof_setting, priors_setting
from .model import DiscriminantModel


@dataclass(frozen=True, kw_only=True)
class Discriminant(Learner[DiscriminantModel]):
    """A classifier that describes each class by a normal distribution of all its inputs together."""

    pools: ClassVar[bool]  # whether the classes share one covariance
    main_settings = ("shrinkage",)

    shrinkage: float = setting(
        0.0,
        Real(0, 1, suggested=(0.0, 0.01, 0.1, 0.3, 0.6, 1.0)),
        "Shrinkage",
        "How far each covariance is moved towards a round one. Higher needs fewer rows, and tilts the ellipses less.",
        simpler="higher",
    )
    priors: tuple[float, ...] | None = priors_setting()
    class_weight: str | None = class_weight_setting(EQUAL_PRIORS, when=lambda learner: learner.priors is None)
    ddof: int = ddof_setting(
        "n − 1 a class",
        "What the sums of products are divided by. 1 takes one off the rows for each class's mean, which gives n − 1 "
        "for a class, and n − K for K pooled classes.",
    )
    scaled_shrinkage: bool = setting(
        False,
        Flag(),
        "Shrink in standard units",
        "Shrink as if the inputs were standardised, so that their units make no difference.",
        rare=True,
        when=lambda learner: learner.shrinkage > 0,
    )

    def by_hand(self) -> Self:
        return self.changed(shrinkage=0.0)

    def for_shape(self, shape: Shape) -> Self:
        return self if len(self.priors or ()) == shape.classes else self.changed(priors=None)

    def for_table(self, shape: Shape) -> Self:
        return self.changed(scaled_shrinkage=True)


@dataclass(frozen=True, kw_only=True)
class LDA(Discriminant):
    """Linear discriminant analysis: each class is a normal distribution, and all share one covariance.

    The classes' ellipses have one size and tilt, so the boundaries are straight.
    """

    title = "LDA"
    pools = True


@dataclass(frozen=True, kw_only=True)
class QDA(Discriminant):
    """Quadratic discriminant analysis: each class is a normal distribution with a covariance of its own.

    Each class's ellipse has its own size and tilt, so the boundaries can curve.
    """

    title = "QDA"
    pools = False
