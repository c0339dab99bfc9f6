"""Logistic regression in scikit-learn."""

import math

from ...core import roles
from ...core.equivalent import Equivalent, named, polynomial
from ...core.source import Call
from ...optimizers.descent import SOLVERS
from ...optimizers.settings import takes_batches
from .algorithm import LogisticRun
from .settings import LogisticRegression


@roles.sklearn_equivalent.register
def equivalent(learner: LogisticRegression, run: LogisticRun) -> Equivalent:
    options, notes = named(learner, "C"), []
    if takes_batches(learner):
        options["max_iter"] = 1000
        notes.append(f"There is no {SOLVERS[learner.solver]} here. L-BFGS goes to the minimum that it was heading for.")
    else:
        options |= {"max_iter": learner.max_iter, "tol": learner.tol or 0.0}
    if math.isinf(learner.C):
        notes.append("With no penalty, separable classes have no best weights, so the two stop at different ones.")
    estimator = Call("linear_model.LogisticRegression", **options)
    return Equivalent(estimator, polynomial(learner.degree, learner.standardize), notes)
