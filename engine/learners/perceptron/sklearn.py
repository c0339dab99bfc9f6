"""The scikit-learn estimator that matches a perceptron."""

import numpy as np

from ...core import roles
from ...core.equivalent import OTHER_DRAWS, Equivalent, class_order, column_order, named, scaled
from ...core.source import Call
from .algorithm import PerceptronRun
from .settings import Perceptron


@roles.sklearn_equivalent.register
def sklearn_equivalent(learner: Perceptron, run: PerceptronRun) -> Equivalent:
    first, order = run.first().weights, class_order(run.problem.classes)
    first = np.vstack([first[:-1], first[-1] - run.threshold])
    if len(order) > 2:
        first = first[:, order]
    elif order == [1, 0]:  # scikit-learn's one unit fires for the other class
        first = 0.0 - first
    options = {"eta0": learner.learning_rate, "tol": None, **named(learner, "max_iter", "shuffle", "random_state")}
    name, notes = "linear_model.Perceptron", ["It starts from Fitscope's first weights."]
    if learner.rule == "step":
        notes[0] += (
            " A sum that is exactly at the threshold is always a mistake in scikit-learn, but fires in Fitscope, "
            "so the two runs can part there."
        )
    elif learner.rule == "delta":
        name = "linear_model.SGDClassifier"
        options = {"loss": "squared_error", "penalty": None, "learning_rate": "constant", **options}
    if not run.learns_bias:
        options["fit_intercept"] = False
        notes.append("A fixed threshold is an intercept of the opposite sign that is never changed.")
    if learner.shuffle:
        notes.append(OTHER_DRAWS)
    start = {
        "coef_init": first[column_order(run.schema.preparation)].T.tolist(),
        "intercept_init": first[-1].tolist(),
    }
    # With more than two classes, its `class_weight` would weigh only each unit's own class.
    estimator, weighs_rows = Call(name, **options), run.class_weights is not None
    return Equivalent(estimator, scaled(learner.standardize), notes, fit_keywords=start, weighs_rows=weighs_rows)
