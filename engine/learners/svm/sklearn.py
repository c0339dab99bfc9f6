"""The scikit-learn estimator that matches an SVM."""

import math

from ...core import roles
from ...core.equivalent import Equivalent, class_weight_keyword, named, scaled, with_scaled_target
from ...core.source import Call
from ...data.tasks import REGRESSION
from .algorithm import SVMRun
from .settings import SVM


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: SVM, run: SVMRun) -> Equivalent:
    shape = {"linear": (), "rbf": ("gamma",), "poly": ("gamma", "degree", "coef0")}[learner.kernel]
    options = named(learner, "kernel", "C", *shape, tol=1e-3, max_iter=None) | class_weight_keyword(run)
    if learner.task == REGRESSION:
        options["epsilon"] = learner.epsilon
    elif run.problem.class_count > 2:
        options["break_ties"] = True
    notes = []
    if math.isinf(learner.C):
        options["C"] = 1e10
        notes.append("A C that no multiplier reaches gives the hard margin. If that is very thin, it can take long.")
    if "max_iter" in options:
        notes.append("Its solver takes other steps, so a run that is cut short ends elsewhere.")
    machine = Call("svm.SVR" if learner.task == REGRESSION else "svm.SVC", **options)
    if learner.task == REGRESSION and learner.standardize_target:
        machine = with_scaled_target(machine)
    return Equivalent(machine, scaled(learner.standardize), notes)
