"""Naive Bayes in scikit-learn."""

from typing import Any

from ...core import roles
from ...core.equivalent import SCALER, Equivalent, class_order, named
from ...core.source import NUMPY, Call, Code
from .algorithm import BayesRun, WordRun
from .generative import GenerativeRun
from .likelihoods import Bells
from .settings import LEAST_ALPHA, NaiveBayes


def priors_keyword(run: GenerativeRun[Any], name: str) -> dict[str, list[float]]:
    """The priors in scikit-learn's order of classes, unless they are the classes' shares, which is its default."""
    if run.counts_priors and not run.class_weights:
        return {}
    return {name: (run.priors / run.priors.sum())[class_order(run.problem.classes)].tolist()}


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: NaiveBayes, run: BayesRun | WordRun) -> Equivalent:
    if isinstance(run, WordRun):
        return _for_words(learner, run)
    levels = run.schema.preparation.levels
    bells = Call("naive_bayes.GaussianNB", **named(learner, "var_smoothing"), **priors_keyword(run, "priors"))
    notes = ["Standardising makes the smoothing a share of each input's own variance, as in Fitscope."]
    if not (any(levels) or run.binary_inputs or learner.ddof):
        return Equivalent(bells, [SCALER], notes)
    # The script's columns are the numbers, then the categories, and then any words.
    likelihoods = run.model(run.finish()).likelihoods
    first_word = run.schema.preparation.first_word
    sources = sorted(range(len(levels)), key=lambda source: (source >= first_word, levels[source] is not None))
    numeric = [(i, likelihoods[source]) for i, source in enumerate(sources) if levels[source] is None]
    columns = {
        "numbers": [i for i, each in numeric if isinstance(each, Bells) and not each.constant],
        "binary": [i for i, each in numeric if not isinstance(each, Bells)],
        "categories": [i for i, source in enumerate(sources) if levels[source] is not None],
    }
    counts = Call("naive_bayes.CategoricalNB", alpha=learner.alpha)
    mixed = Call("MixedNB", bells, counts, **columns, **named(learner, ddof=0))
    note = "scikit-learn has no one naive Bayes for numbers, categories, unseen levels and variances over n - 1."
    return Equivalent(mixed, notes=[note, *notes], numbers_levels=True, definition=MIXED_BAYES)


def _for_words(learner: NaiveBayes, run: WordRun) -> Equivalent:
    name = "naive_bayes.BernoulliNB" if run.words.bernoulli else "naive_bayes.MultinomialNB"
    notes = []
    if not learner.alpha:
        notes.append(
            f"scikit-learn cannot predict with alpha = 0, so it gets {LEAST_ALPHA:g}. "
            "The answers differ only where every class is ruled out."
        )
    return Equivalent(Call(name, alpha=learner.alpha or LEAST_ALPHA, **priors_keyword(run, "class_prior")), notes=notes)


MIXED_BAYES = Code(
    '''class MixedNB(ClassifierMixin, BaseEstimator):
    """Naive Bayes with bells for the columns in `numbers`, and counts for those in `binary` and `categories`."""

    def __init__(self, bells, counts, numbers, binary, categories, ddof=0):
        self.bells, self.counts, self.ddof = bells, counts, ddof
        self.numbers, self.binary, self.categories = numbers, binary, categories

    def levels(self, X):
        return np.column_stack([X[:, self.binary] > 0.5, X[:, self.categories]]).astype(int)

    def fit(self, X, y):
        X = np.asarray(X, dtype=float)
        self.classes_, sizes = np.unique(y, return_counts=True)
        self.log_priors_ = np.log(self.bells.priors or sizes / len(y))
        self.tables_ = []
        if self.numbers:
            self.scaler_ = StandardScaler().fit(X[:, self.numbers])
            self.bells_ = bells = clone(self.bells).fit(self.scaler_.transform(X[:, self.numbers]), y)
            correction = sizes / np.maximum(sizes - self.ddof, 1)
            bells.var_ = (bells.var_ - bells.epsilon_) * correction[:, None] + bells.epsilon_
        if self.binary or self.categories:
            with np.errstate(divide="ignore"):
                self.tables_ = clone(self.counts).fit(self.levels(X), y).feature_log_prob_
        return self

    def predict_proba(self, X):
        X = np.asarray(X, dtype=float)
        logs = np.tile(self.log_priors_, (len(X), 1))
        if self.numbers:
            logs = self.bells_.predict_joint_log_proba(self.scaler_.transform(X[:, self.numbers]))
        for table, level in zip(self.tables_, self.levels(X).T):
            logs += np.where(level < 0, 0, table[:, level]).T  # an unseen level tells nothing
        logs[np.isneginf(logs).all(axis=1)] = self.log_priors_  # every class is ruled out
        return softmax(logs, axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]''',
    (
        NUMPY,
        "from scipy.special import softmax",
        "from sklearn.base import BaseEstimator, ClassifierMixin, clone",
        "from sklearn.preprocessing import StandardScaler",
    ),
)
