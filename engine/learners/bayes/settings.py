"""The naive Bayes learner and its settings."""

from dataclasses import dataclass

from ...core.kinds import Flag, Real, Several
from ...core.learner import Learner
from ...core.settings import setting
from ...data.shape import Shape
from .model import BayesModel


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner[BayesModel]):
    """Naive Bayes: a classifier that multiplies each class's prior by the likelihood of each input.

    A number's likelihood is a normal curve (a bell), and a category's is a smoothed share of the class's rows.
    """

    title = "Naive Bayes"
    main_settings = ("var_smoothing", "alpha")

    var_smoothing: float = setting(
        1e-9,
        Real(0, 1e6, suggested=(1e-9, 0.001, 0.01, 0.1, 1.0)),
        "Bell smoothing",
        "The share of a number's overall variance that is added to each class's. Higher widens every bell.",
        simpler="higher",
    )
    alpha: float = setting(
        1.0,
        Real(0, 1e9, suggested=(0.0, 0.1, 0.5, 1.0, 10.0)),
        "Extra count α",
        "Added to the count of every level of a category. Higher makes the levels more alike.",
        simpler="higher",
    )
    fit_prior: bool = setting(
        True,
        Flag(),
        "Learn the priors",
        "Favour each class by its share of the training rows. Off makes the classes equally likely.",
        when=lambda learner: learner.priors is None,
    )
    priors: tuple[float, ...] | None = setting(
        None,
        Several(Real(0, 1, above=True), 1000, none="Automatic", suggested=((0.5, 0.5), (0.9, 0.1), (0.1, 0.9))),
        "Given priors",
        "One probability a class, adding up to 1. Raising one gives its class more ground.",
        rare=True,
    )

    def for_shape(self, shape: Shape) -> "NaiveBayes":
        return self if len(self.priors or ()) == shape.classes else self.changed(priors=None)

    def for_table(self, shape: Shape) -> "NaiveBayes":
        """Smooth a wide table more: an input that is constant in a class would otherwise rule that class out."""
        return self.with_defaults(var_smoothing=0.01) if shape.width > 40 else self
