"""A model's usual score: accuracy for classes, and R² for numbers."""

from typing import Any

import numpy as np

from ..arrays import Array, Floats
from ..data.problem import as_labels, as_values
from ..errors import InputError
from .squares import squares


def accuracy(y: Any, predicted: Array, classes: Array) -> float:
    """The share of rows whose predicted label is the one in `y`."""
    labels, codes = as_labels(y)
    _check_rows(codes, predicted)
    given, known = labels.tolist(), classes.tolist()
    if not set(given) & set(known):
        raise InputError(f"y has none of the model's classes: it has {given[0]!r}, and the model has {known[0]!r}.")
    return float(np.mean([given[code] == label for code, label in zip(codes, predicted.tolist(), strict=True)]))


def mean_r2(y: Any, predicted: Floats) -> float:
    """R², or with several targets the mean of theirs."""
    actual = as_values(y)
    _check_rows(actual, predicted)
    actual, predicted = actual.reshape(len(actual), -1), predicted.reshape(len(actual), -1)
    if actual.shape != predicted.shape:
        raise InputError(f"y has {actual.shape[1]} targets a row, but the model predicts {predicted.shape[1]}.")
    scores = []
    for target, fitted in zip(actual.T, predicted.T, strict=True):
        if (r2 := squares(target, fitted).r2) is None:
            raise InputError("There is no R², because the target does not vary.")
        scores.append(r2)
    return float(np.mean(scores))


def _check_rows(actual: Array, predicted: Array) -> None:
    if len(actual) != len(predicted):
        raise InputError(f"There are {len(predicted)} rows of inputs but {len(actual)} targets.")
    if not len(actual):
        raise InputError("There are no rows to score.")
