"""Naive Bayes in scikit-learn."""

from ...core import roles
from ...core.equivalent import SCALER, Equivalent, class_order, named
from ...core.source import NUMPY, Call, Code
from .algorithm import LEAST_ALPHA, BayesRun
from .settings import NaiveBayes


@roles.sklearn_equivalent.register
def equivalent(learner: NaiveBayes, run: BayesRun) -> Equivalent:
    count, levels = run.problem.class_count, run.schema.preparation.levels
    priors = [prior / sum(learner.priors) for prior in learner.priors] if learner.priors else [1 / count] * count
    priors = [priors[position] for position in class_order(run.problem.classes)]
    given = learner.priors or not learner.fit_prior
    bells = Call("naive_bayes.GaussianNB", **named(learner, "var_smoothing"), **({"priors": priors} if given else {}))
    notes = ["Standardising makes the smoothing a share of each input's own variance, as in Fitscope."]
    if not any(levels):
        return Equivalent(bells, [SCALER], notes)
    alpha = max(learner.alpha, LEAST_ALPHA)
    counts = Call("naive_bayes.CategoricalNB", alpha=alpha, **({"class_prior": priors} if given else {}))
    if None not in levels:
        notes = []
    notes.insert(0, "scikit-learn has no one naive Bayes for numbers, categories and unseen levels.")
    mixed = Call("MixedNB", bells, counts, numbers=levels.count(None))
    return Equivalent(mixed, notes=notes, numbers_levels=True, number_steps=[SCALER], definition=MIXED_BAYES)


MIXED_BAYES = Code(
    '''class MixedNB(ClassifierMixin, BaseEstimator):
    """Naive Bayes with bells for the first `numbers` columns, and counts for the rest."""

    def __init__(self, bells, counts, numbers):
        self.bells, self.counts, self.numbers = bells, counts, numbers

    def fit(self, X, y):
        self.bells_ = clone(self.bells).fit(X[:, : self.numbers], y) if self.numbers else None
        self.counts_ = clone(self.counts).fit(X[:, self.numbers :], y)
        self.classes_ = self.counts_.classes_
        return self

    def predict_proba(self, X):
        numbers, levels = X[:, : self.numbers], X[:, self.numbers :].astype(int)
        logs = self.counts_.class_log_prior_
        if self.numbers:
            logs = self.bells_.predict_joint_log_proba(numbers)
        for table, level in zip(self.counts_.feature_log_prob_, levels.T):
            logs = logs + np.where(level < 0, 0, table[:, level]).T  # an unseen level tells nothing
        return softmax(logs, axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]''',
    (NUMPY, "from scipy.special import softmax", "from sklearn.base import BaseEstimator, ClassifierMixin, clone"),
)
