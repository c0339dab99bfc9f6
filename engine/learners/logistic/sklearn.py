"""Logistic regression in scikit-learn."""

import math
from typing import Any

from ...core import roles
from ...core.equivalent import Equivalent, class_weight_keyword, polynomial
from ...core.source import ByRelease, Call
from ..linear.uncertainty.summary import NOT_IN_SKLEARN
from .algorithm import LogisticRun
from .settings import SOLVERS, LogisticRegression


@roles.sklearn_equivalent.register
def equivalent(learner: LogisticRegression, run: LogisticRun) -> Equivalent:
    notes: list[str] = []
    options: dict[str, Any] = {"solver": "lbfgs", **class_weight_keyword(run)}
    varying = []
    if learner.C != 1:  # scikit-learn 1.8 warns of an infinite C, so a huge one stands for it
        varying.append(ByRelease((1, 10), {"alpha": 1 / learner.C}, {"C": min(learner.C, 1e300)}))
    if learner.l1_ratio and not math.isinf(learner.C):
        options |= {"l1_ratio": learner.l1_ratio, "solver": "saga", "max_iter": 100_000, "tol": 1e-8}
        varying.append(ByRelease((1, 8), before={"penalty": "elasticnet"}))
        notes.append("Its SAGA solver takes other steps, to the minimum that this run was heading for.")
    elif learner.solver == "newton":
        options |= {"solver": "newton-cholesky", "max_iter": learner.max_iter, "tol": learner.tol or 0.0}
        if run.problem.class_count > 2:  # before, that solver fitted each class against the rest
            varying.append(ByRelease((1, 6), {"solver": options.pop("solver")}, {"solver": "newton-cg"}))
    elif learner.solver != "lbfgs":
        options["max_iter"] = 1000
        notes.append(f"It lacks the solver {SOLVERS[learner.solver]}. L-BFGS goes to the same minimum.")
    else:
        options |= {"max_iter": learner.max_iter, "tol": learner.tol or 0.0}
    if learner.initial_weights:
        notes.append("scikit-learn always starts from weights of 0.")
    if math.isinf(learner.C):
        notes.append("With no penalty, separable classes have no best weights, so the two stop at different ones.")
        if run.problem.class_count == 2:
            notes.append(NOT_IN_SKLEARN)
    estimator = Call("linear_model.LogisticRegression", *varying, **options)
    return Equivalent(estimator, polynomial(learner.degree, learner.standardize), notes)
