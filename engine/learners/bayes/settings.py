"""The naive Bayes learner and its settings."""

from dataclasses import dataclass
from typing import Any, Self

from ...core.kinds import Choice, Flag, Real, Several
from ...core.learner import Learner
from ...core.settings import class_weight_setting, setting
from ...data.shape import Shape
from .model import NaiveModel

LEAST_ALPHA = 1e-10  # what document format 1 meant by α = 0
EQUAL_PRIORS = "Here it makes the priors equal."
_FORMAT_1_SETTINGS = {"var_smoothing", "alpha", "fit_prior", "priors"}


def priors_setting() -> Any:
    return setting(
        None,
        Several(Real(0, 1, above=True), 1000, none="Automatic", suggested=((0.5, 0.5), (0.9, 0.1), (0.1, 0.9))),
        "Given priors",
        "One probability a class, adding up to 1. Raising one gives its class more ground.",
        rare=True,
    )


def ddof_setting(fewer: str, help: str, **options: Any) -> Any:
    """`fewer` is what a sum of squares is divided by when `ddof` is 1."""
    return setting(0, Choice({0: "n", 1: fewer}), "Variances over", help, rare=True, **options)


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner[NaiveModel]):
    """Naive Bayes: a classifier that multiplies each class's prior by the likelihood of each input.

    A number's likelihood is a normal curve (a bell), and a category's is a smoothed share of the class's rows.
    With the multinomial or Bernoulli `distribution`, each input is the count of a word in a document.
    Sentences are counted into words first, and are multinomial by default.
    """

    title = "Naive Bayes"
    made_for_words = True
    main_settings = ("var_smoothing", "alpha")

    var_smoothing: float = setting(
        1e-9,
        Real(0, 1e6, suggested=(1e-9, 0.001, 0.01, 0.1, 1.0)),
        "Bell smoothing",
        "The share of a number's overall variance that is added to each class's. Higher widens every bell.",
        simpler="higher",
        when=lambda learner: not learner.counts_words,
    )
    alpha: float = setting(
        1.0,
        Real(0, 1e9, suggested=(0.0, 0.1, 0.5, 1.0, 10.0)),
        "Extra count α",
        "Added to the count of every level or word. Higher makes them more alike; at 0, one can rule a class out.",
        simpler="higher",
    )
    fit_prior: bool = setting(
        True,
        Flag(),
        "Learn the priors",
        "Favour each class by its share of the training rows. Off makes the classes equally likely.",
        when=lambda learner: learner.priors is None,
    )
    distribution: str = setting(
        "auto",
        Choice({"auto": "By column", "multinomial": "Multinomial", "bernoulli": "Bernoulli"}),
        "Distribution",
        "Bells for numbers and counts for categories; or, where each input counts a word, how often words occur "
        "(multinomial) or whether they do (Bernoulli).",
        rare=True,
    )
    priors: tuple[float, ...] | None = priors_setting()
    class_weight: str | None = class_weight_setting(
        EQUAL_PRIORS, when=lambda learner: learner.priors is None and learner.fit_prior
    )
    ddof: int = ddof_setting(
        "n − 1",
        "What a class's squared distances from its mean are divided by. 1 gives n − 1, and slightly wider bells.",
        when=lambda learner: not learner.counts_words,
    )
    count_binary: bool = setting(
        True,
        Flag(),
        "Count 0/1 inputs",
        "Take an input that holds only 0 and 1 as a category. Off gives it bells, like any other number.",
        rare=True,
        when=lambda learner: not learner.counts_words,
    )

    @property
    def counts_words(self) -> bool:
        return self.distribution != "auto"

    def by_hand(self) -> Self:
        """Books count categories without smoothing. They do smooth words, which most classes lack some of."""
        return self if self.counts_words else self.changed(alpha=0.0)

    def restored(self, **saved: Any) -> Self:
        """Format 1 gave bells to inputs of 0 and 1, and never took α as exactly 0."""
        if saved.keys() != _FORMAT_1_SETTINGS:
            return self.changed(**saved)
        learner = self.changed(**saved, count_binary=False)
        return learner.changed(alpha=max(learner.alpha, LEAST_ALPHA))

    def for_shape(self, shape: Shape) -> "NaiveBayes":
        learner = self.for_words() if shape.are_word_counts else self
        return learner if len(self.priors or ()) == shape.classes else learner.changed(priors=None)

    def for_words(self) -> "NaiveBayes":
        """Counts of words have no bells, so they are multinomial unless Bernoulli was chosen."""
        return self if self.counts_words else self.changed(distribution="multinomial")

    def for_table(self, shape: Shape) -> "NaiveBayes":
        """Smooth a wide table more: an input that is constant in a class would otherwise rule that class out."""
        return self.with_defaults(var_smoothing=0.01) if shape.width > 40 and not shape.are_word_counts else self
