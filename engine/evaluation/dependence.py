"""Partial dependence: the mean prediction when every row is given the same value of one input."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from ..data.columns import Column, input_column
from ..errors import InputError
from ..parallel import in_parallel
from ..pausing import pause_point
from ..picking import leading, stride
from .importance import HeldOut, Importance

MOST_VALUES, MOST_LABELS, MOST_CLASSES = 20, 10, 6
MOST_ROWS = 200  # of one fold


@dataclass(frozen=True, eq=False)
class Dependence:
    column: Column
    values: Floats  # of the input: numbers, or positions among its labels
    outputs: Floats  # (folds, values, curves): each fold's model on the rows that it did not learn from
    class_ids: Ints  # the class of each curve; none for a regression
    title: str  # of the outputs
    leaves_out_labels: bool = False

    @property
    def means(self) -> Floats:
        return self.outputs.mean(axis=0)


def dependence(importance: Importance, position: int) -> Dependence:
    """On the folds and models that gave `importance`. Raises `InputError` for an input that has no values to try."""
    first = importance.folds[0]
    training = first.dataset  # a fold holds all the training rows, and no others
    column = input_column(training.inputs, position, training.dates)
    if position in training.inputs.sentences:
        raise InputError(f"{column.name} is sentences, which have no order to draw along.")
    values = _values_to_try(column)
    class_ids, title = np.arange(0), f"mean predicted {training.target_name}"
    if training.classes is not None:
        output = "probability" if first.predictions.are_probabilities else "score"
        if (positive := training.positive_class) is not None:
            class_ids = np.array([positive])
            title = f"mean {output} of {training.target_name} = {training.classes[positive]}"
        else:
            counts = np.bincount(training.target)
            commonest = leading(counts, min(MOST_CLASSES, int(np.count_nonzero(counts))))
            class_ids, title = np.sort(commonest), f"mean {output} of each class"
    # A fold that never saw one of these classes has no output for it.
    folds = [fold for fold in importance.folds if np.isin(class_ids, fold.class_ids).all()]
    outputs = np.array(list(in_parallel(partial(_mean_outputs, position, values, class_ids), folds)))
    if not outputs.size or not np.isfinite(outputs).all():
        raise InputError(f"The folds' models cannot predict across the values of {column.name}.")
    cut = column.levels is not None and len(np.unique(column.values[~np.isnan(column.values)])) > len(values)
    return Dependence(column, values, outputs, class_ids, title, cut)


def _values_to_try(column: Column) -> Floats:
    """The commonest labels; every number if there are few; or else even steps from the 5th to the 95th percentile."""
    known = column.values[~np.isnan(column.values)]
    if not len(known):
        raise InputError(f"{column.name} is missing in every training row.")
    distinct, counts = np.unique(known, return_counts=True)
    if column.levels is not None:
        return np.sort(distinct[leading(counts, MOST_LABELS)])
    if len(distinct) <= MOST_VALUES:
        return distinct
    low, high = np.percentile(known, [5, 95])
    return np.linspace(low, high, MOST_VALUES) if low < high else np.linspace(distinct[0], distinct[-1], MOST_VALUES)


def _mean_outputs(position: int, values: Floats, class_ids: Ints, fold: HeldOut) -> Floats:
    inputs = fold.dataset.inputs.take(fold.rows[:: stride(len(fold.rows), MOST_ROWS)])
    columns = [fold.class_ids.tolist().index(each) for each in class_ids.tolist()] or [0]
    means = []
    for value in values:
        pause_point()
        cells = inputs.values.copy()
        cells[:, position] = value
        means.append(fold.outputs(fold.model.prepare(replace(inputs, values=cells)))[:, columns].mean(axis=0))
    return np.array(means)
