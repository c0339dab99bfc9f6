"""The picture that a table opens on, and the axes of its slice."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..pausing import pause_point
from ..picking import leading, stride
from .dataset import Dataset
from .projection import Projection
from .slices import axis_inputs

_MOST_INPUTS_BY_COLUMNS = 30  # a table with more numbers is sliced along its principal components
_MOST_LABELS_ON_AN_AXIS = 12
_CELLS_AT_ONCE = 300_000


def opening_projection(dataset: Dataset) -> Projection:
    """Rows, wherever the slice would hide more inputs than it shows."""
    axes = _telling_axes(dataset)
    hides_most = len(dataset.inputs.names) > 2 * (len(axes.columns) or 2) or bool(dataset.inputs.sentences)
    return replace(axes, rows=hides_most, colour=dataset.projection.colour)


def _telling_axes(dataset: Dataset) -> Projection:
    """The inputs that say most about the target in the training rows."""
    levels, classifies = dataset.inputs.levels, dataset.classes is not None
    if dataset.inputs.sentences:
        across, up, *_ = *axis_inputs(dataset), None, None  # for when the user leaves the components
        return Projection(across or 0, up if classifies else None, "components")
    if len(levels) == 1:
        return Projection(0, None, "strip" if classifies else "columns")
    if len(levels) == 2 and classifies:
        return Projection()
    if classifies and dataset.inputs.plain_numbers.sum() > _MOST_INPUTS_BY_COLUMNS:
        return Projection(kind="components")
    best = leading(_relevance(dataset)).tolist()
    return Projection(*sorted(best[:2])) if classifies else Projection(best[0], None)


def _relevance(dataset: Dataset) -> Floats:
    """The share of the target's variance that each input explains alone: by a line, or by a mean for each label.

    A class counts as a column of 0 and 1. The share is adjusted R², so many labels are no advantage.
    """
    rows = np.flatnonzero(~dataset.is_test)
    rows = rows[:: stride(len(rows) * max(len(dataset.inputs.names), len(dataset.classes or ())), _CELLS_AT_ONCE)]
    values, target = dataset.inputs.values[rows], dataset.target[rows]
    targets = target[:, None] if dataset.classes is None else target[:, None] == np.unique(target)
    targets = targets - targets.sum(axis=0) / max(len(rows), 1)
    means = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
    centred = np.nan_to_num(values - means)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    explained, terms = np.square(targets.T @ centred).sum(axis=0), np.ones(values.shape[1])
    for position, levels in enumerate(dataset.inputs.levels):
        if levels is not None and len(levels) > _MOST_LABELS_ON_AN_AXIS:
            explained[position] = -np.inf
        elif levels is not None:
            labels, groups = np.unique(values[:, position], return_inverse=True)
            explained[position], terms[position] = _between_groups(targets, groups), len(labels) - 1
    unexplained = 1 - explained / max(float(np.square(targets).sum()), 1e-300)
    adjusted = 1 - unexplained * max(len(rows) - 1, 1) / np.maximum(len(rows) - 1 - terms, 0.5)
    return np.where(centred.any(axis=0), adjusted, -np.inf)


def _between_groups(centred: Floats, groups: Ints) -> float:
    """The sum of squares between the groups' means."""
    pause_point()
    sums = np.array([np.bincount(groups, column) for column in centred.T])
    return float((np.square(sums) / np.bincount(groups)).sum())
