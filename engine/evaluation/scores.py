"""The scores of a set of predictions. One that is undefined says why."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..core.squares import squares

_LEAST_PROBABILITY = float(np.finfo(float).eps)  # as in scikit-learn, so that one sure mistake is not infinite


class Score(NamedTuple):
    value: float | None
    reason: str = ""  # why there is no value


def confusion(actual: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts, with the actual class down and the predicted class across."""
    return np.bincount(actual * classes + predicted, minlength=classes * classes).reshape(classes, classes)


def _mean_ratio(above: Ints, below: Ints, reason: str) -> Score:
    """The mean of above / below, over the classes for which it is defined."""
    defined = below > 0
    return Score(float(np.mean(above[defined] / below[defined]))) if defined.any() else Score(None, reason)


def class_scores(counts: Ints, positive: int | None, name: str = "") -> dict[str, Score]:
    """From a confusion matrix: for the `positive` class, called `name`, or else averaged over the classes."""
    of = slice(None) if positive is None else slice(positive, positive + 1)
    right, actual, predicted = counts.diagonal()[of], counts.sum(axis=1)[of], counts.sum(axis=0)[of]
    return {
        "accuracy": Score(float(counts.trace() / counts.sum())),
        "precision": _mean_ratio(right, predicted, f"no point is predicted to be {name}"),
        "recall": _mean_ratio(right, actual, f"no point is {name}"),
        "F1": _mean_ratio(2 * right, actual + predicted, f"no point is {name}, or predicted to be"),
    }


def true_class_probabilities(probabilities: Floats, target: Ints) -> Floats:
    """Kept just inside 0 and 1. A target of −1 is a class that the model does not know."""
    given = np.where(target >= 0, probabilities[np.arange(len(target)), target], 0.0)
    return np.clip(given, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)


def log_loss(probabilities: Floats, target: Ints) -> Score:
    """The mean of −ln P(true class)."""
    return Score(-float(np.log(true_class_probabilities(probabilities, target)).mean()))


def value_scores(actual: Floats, predicted: Floats) -> dict[str, Score]:
    sums = squares(actual, predicted)
    return {
        "R²": Score(sums.r2, "y does not vary" if len(actual) > 1 else "one point has no spread"),
        "RMSE": Score((sums.sse / len(actual)) ** 0.5),
        "MAE": Score(float(np.abs(actual - predicted).mean())),
        "half MSE": Score(sums.sse / (2 * len(actual))),
        "SSE": Score(sums.sse),
        "SSR": Score(sums.ssr),
        "SST": Score(sums.sst),
    }
