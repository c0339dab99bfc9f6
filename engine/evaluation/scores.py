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


def classes_seen(counts: Ints) -> Ints:
    """From a confusion matrix: the classes that have a row, or are predicted for one."""
    return np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1))


def class_ratios(counts: Ints) -> dict[str, Floats]:
    """From a confusion matrix: each class's precision, recall and F1. As in scikit-learn, 0 / 0 counts as 0."""
    actual, predicted = counts.sum(axis=1), counts.sum(axis=0)
    return {
        name: np.divide(counts.diagonal(), below, out=np.zeros(len(counts)), where=below > 0)
        for name, below in {"precision": predicted, "recall": actual, "F1": (actual + predicted) / 2}.items()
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
