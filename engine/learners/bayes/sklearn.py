"""Naive Bayes in scikit-learn."""

from ...core import roles
from ...core.equivalent import MIXED_BAYES, SCALER, Equivalent, class_order, named
from ...core.source import Call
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
