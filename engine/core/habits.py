"""What to tell someone who uses a learner or a model as if it were a scikit-learn estimator."""

from typing import Any

# scikit-learn's fitted attributes, each with those of our models that can hold the same, the best first.
_COUNTERPARTS = {
    "coef_": ("coefficients[1:]", "weights", "linear.weights"),
    "coefs_": ("weights",),
    "intercept_": ("coefficients[0]", "bias", "biases", "linear.biases"),
    "intercepts_": ("biases",),
    "classes_": ("classes",),
    "feature_importances_": ("importances",),
    "class_prior_": ("priors",),
    "priors_": ("priors",),
    "means_": ("means",),
    "covariance_": ("covariances",),
    "support_": ("support",),
    "support_vectors_": ("support_vectors",),
    "dual_coef_": ("multipliers",),
    "estimators_": ("members",),
    "estimator_weights_": ("alphas",),
    "oob_score_": ("oob_score",),
    "tree_": ("tree",),
    "get_depth": ("depth",),
    "get_n_leaves": ("leaf_count",),
    "feature_names_in_": ("schema.preparation.given_names",),
}
_OF_THE_RUN = {
    "loss_curve_": "[step.loss for step in learner.steps(X, y)] gives the loss after each step.",
    "n_iter_": "The last of learner.steps(X, y) has the run's length, as its index and epoch.",
}
_OF_A_MODEL = {
    "predict",
    "predict_proba",
    "predict_grid",
    "decision_function",
    "score",
    "explain",
    "working",
    "summary",
}
_OF_AN_ESTIMATOR = {"get_params", "set_params"}


def not_an_estimator(learner: Any) -> str:
    name = type(learner).__name__
    return f"{name} is a Fitscope learner, not a scikit-learn estimator. Give scikit-learn as_estimator(learner)."


def learner_hint(learner: Any, name: str) -> str | None:
    """What to use in place of an attribute that the learner lacks, or None if the name is not a known habit."""
    if name in _OF_AN_ESTIMATOR:
        return f"{not_an_estimator(learner)} For other settings, use learner.changed(...)."
    if name in _OF_THE_RUN:
        return f"A learner has no {name}. {_OF_THE_RUN[name]}"
    if name not in _OF_A_MODEL and name not in _COUNTERPARTS:
        return None
    members = [f"model.{each}" for each in _COUNTERPARTS.get(name, (name,))[:2]]
    return (
        f"A learner has no {name}, because fit does not change it. Use the model that fit returns: "
        f"model = learner.fit(X, y), and then {' or '.join(members)}. "
        "Inside scikit-learn, use as_estimator(learner)."
    )


def model_hint(model: Any, name: str, called: str = "model") -> str | None:
    """The same for a model. `called` is how the user reaches the model."""
    if name == "fit" or name in _OF_AN_ESTIMATOR:
        return f"A model is already fitted, and has no {name}. For scikit-learn, use as_estimator(learner)."
    if name in _OF_THE_RUN:
        return f"A model has no {name}. {_OF_THE_RUN[name]}"
    if name not in _COUNTERPARTS:
        return None
    for path in _COUNTERPARTS[name]:
        if _has(model, path):
            return f"Fitscope's name for {name} is {called}.{path}."
    if name in ("coef_", "feature_importances_"):
        return f"This model has no {name}. permutation_importance({called}, X, y) measures how much each input matters."
    return f"This model has no counterpart of {name}."


def _has(model: Any, path: str) -> bool:
    member = path.partition("[")[0].partition(".")[0]
    if member == "linear":  # it has a meaning only where the scores are linear
        return getattr(model, "is_linear", False)
    return member in dir(model)
