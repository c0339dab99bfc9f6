"""Learners as scikit-learn estimators. scikit-learn is optional, so only `as_estimator` loads it."""

from importlib.util import find_spec
from typing import Any

from ..core.learner import Learner
from ..errors import InputError


def as_estimator(learner: Learner[Any]) -> Any:
    """A scikit-learn estimator whose parameters are the learner's settings, for pipelines, searches and the like.

    Fitscope still does the learning. After `fit`, the estimator's `model_` is the model that the learner's `fit` gives.
    """
    if not isinstance(learner, Learner):
        raise InputError(f"as_estimator needs a learner, such as KNN(n_neighbors=3), not {learner!r:.60}.")
    if find_spec("sklearn") is None:
        raise ModuleNotFoundError(
            "as_estimator needs scikit-learn. Install it: pip install scikit-learn", name="sklearn"
        )
    from .adapter import estimator_class

    learner_class: Any = type(learner)
    return estimator_class(learner_class)(**{each.name: getattr(learner, each.name) for each in learner.settings()})
