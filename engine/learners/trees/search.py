"""The search for a node's best question, of the form "is this input ≤ this threshold?".

Take the node's rows in order of one input, and move them from the no side to the yes side, one at a time. Between any
two different values lies a threshold, whose gain follows from the sums on the two sides. The question with the largest
gain wins. A tie goes to the input that was tried first, and then to the lower threshold.

In a multiway tree, an input of labels offers one question, which has a branch for each label. With gain ratio, each
input offers the question that gains most, and the largest ratio wins.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ...arrays import Floats, Ints, IntVector, Layout, Matrix, OutIntVector, OutVector, Vector
from ...compiled import allocates_nothing, compiled
from .criteria import (
    ENTROPY,
    GINI,
    SQUARED_ERROR,
    entropy_gain,
    error_gain,
    gini_gain,
    information,
    largest,
    squared_error_gain,
    summarise,
)

TIE = 1e-11  # gains that differ by less than this share of the node's impurity are equal
_POWERS_OF_TEN = 10.0 ** np.arange(-300.0, 301.0)

OutSeeds = Annotated[Ints, Layout(np.uint64, 1, written=True)]


class TreeSample(NamedTuple):
    """What one tree learns from."""

    columns: Matrix  # shaped (inputs, rows)
    targets: Vector  # a number, or the position of a class
    weights: Vector  # how much each row counts. Whole numbers keep the running sums exact
    labels: IntVector  # for each input: how many labels its column numbers from 0, or 0 if it is split by thresholds


class Rules(NamedTuple):
    """How a tree chooses its questions, and when it stops."""

    criterion: int
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    max_features: int  # how many inputs each node draws at random; 0 tries them all, in order
    by_ratio: bool  # whether gain ratio decides between the inputs


class Scratch(NamedTuple):
    """The arrays that the search writes as it goes. They are used again for each node."""

    sums: OutVector  # over the node, as `summarise` gives them
    yes_sums: OutVector  # the weight of each class on the yes side
    branch_value: OutVector  # the class shares, or the mean, of one label's rows
    gains: OutVector  # of each threshold of one input
    peaks: OutVector  # the largest gain, or its ratio, of each input tried
    features: OutIntVector  # the inputs, in the order that they are tried
    lots: OutSeeds  # for `shuffle_inputs`
    tried: OutIntVector  # one number: how many inputs the node has tried so far

    @classmethod
    def sized(cls, rows: int, width: int, outputs: int) -> "Scratch":
        sums, yes_sums, value = np.empty((3, outputs))
        features, lots = np.arange(width), np.empty(width, np.uint64)
        return cls(sums, yes_sums, value, np.empty(rows), np.empty(width), features, lots, np.zeros(1, np.int64))


@allocates_nothing
def try_thresholds(
    sample: TreeSample, rules: Rules, feature: int, rows: Ints, weight: float, value: Floats, scratch: Scratch
) -> float:
    """Set `scratch.gains[i]` to weight · gain for a threshold after `rows[i]`, and return the largest.

    `rows` are in order of the input. The gain is −∞ where there can be no threshold.
    """
    x, sums, yes_sums = sample.columns[feature], scratch.sums, scratch.yes_sums
    for label in range(len(yes_sums)):
        yes_sums[label] = 0.0
    yes = deviation = 0.0
    mean, rounding = value[0], sums[0] / weight
    peak = -math.inf
    for i in range(len(rows) - 1):
        row = rows[i]
        yes += sample.weights[row]
        no = weight - yes
        if rules.criterion == SQUARED_ERROR:
            deviation += sample.weights[row] * (sample.targets[row] - mean)
        else:
            yes_sums[np.uint32(sample.targets[row])] += sample.weights[row]

        if x[row] == x[rows[i + 1]] or min(i + 1, len(rows) - i - 1) < rules.min_samples_leaf:
            gain = -math.inf
        elif rules.criterion == SQUARED_ERROR:
            gain = squared_error_gain(yes, no, deviation - yes * rounding)
        elif rules.criterion == GINI:
            gain = gini_gain(yes, no, yes_sums, value)
        elif rules.criterion == ENTROPY:
            gain = entropy_gain(yes, no, yes_sums, sums)
        else:
            gain = error_gain(yes_sums, sums)
        scratch.gains[i] = gain
        peak = max(peak, gain)
    return peak


@allocates_nothing
def try_labels(
    sample: TreeSample, rules: Rules, feature: int, rows: Ints, weight: float, impurity: float, scratch: Scratch
) -> tuple[float, float]:
    """Weight · gain, and the split information, of a branch for each label. `rows` are in order of the input.

    The gain is −∞ if all rows have one label, or if a label has too few.
    """
    x, gain, split_information, start = sample.columns[feature], weight * impurity, 0.0, 0
    for stop in range(1, len(rows) + 1):
        if stop < len(rows) and x[rows[stop]] == x[rows[start]]:
            continue
        if not rules.min_samples_leaf <= stop - start < len(rows):
            return -math.inf, 1.0
        branch_weight, branch_impurity = summarise(
            rules.criterion, sample.targets, sample.weights, rows[start:stop], scratch.branch_value, scratch.yes_sums
        )
        gain -= branch_weight * branch_impurity
        split_information += information(branch_weight / weight)
        start = stop
    return gain, split_information


@allocates_nothing
def try_inputs(
    sample: TreeSample,
    rules: Rules,
    order: Ints,
    weight: float,
    value: Floats,
    impurity: float,
    scratch: Scratch,
    most: int,
) -> bool:
    """Note the largest gain of up to `most` more inputs, and return whether the node has now tried enough of them.

    `order[feature]` lists the node's rows in order of that input.
    """
    features, peaks, margin = scratch.features, scratch.peaks, weight * impurity * TIE
    for i in range(scratch.tried[0], min(scratch.tried[0] + most, len(features))):
        rows, split_information = order[features[i]], 1.0
        if sample.labels[features[i]]:
            peaks[i], split_information = try_labels(sample, rules, features[i], rows, weight, impurity, scratch)
        else:
            peaks[i] = try_thresholds(sample, rules, features[i], rows, weight, value, scratch)
            if rules.by_ratio and peaks[i] > margin:
                yes = 0.0
                for row in rows[: _first_reaching(scratch.gains, peaks[i] - margin) + 1]:
                    yes += sample.weights[row]
                split_information = information(yes / weight) + information((weight - yes) / weight)
        if rules.by_ratio and peaks[i] > margin:
            peaks[i] /= split_information
        scratch.tried[0] = tried = i + 1
        # If the inputs that were drawn cannot part the rows, as many again are drawn.
        if rules.max_features and tried % rules.max_features == 0 and largest(peaks[:tried]) > -math.inf:
            return True
    return bool(scratch.tried[0] == len(features))


@allocates_nothing
def best_question(
    sample: TreeSample, rules: Rules, order: Ints, weight: float, value: Floats, impurity: float, scratch: Scratch
) -> tuple[int, int, float]:
    """The best of the inputs tried, how many rows answer yes, and the gain.

    If no input parts the rows, 0 answer yes. If the best has a branch for each label, all do.
    """
    features, peaks, tried = scratch.features, scratch.peaks, scratch.tried[0]
    best = largest(peaks[:tried])
    if best == -math.inf:
        return 0, 0, 0.0

    margin = weight * impurity * TIE
    winner = 0
    while peaks[winner] < best - margin:
        winner += 1
    feature = features[winner]
    rows = order[feature]
    if sample.labels[feature]:
        best, yes = try_labels(sample, rules, feature, rows, weight, impurity, scratch)[0], len(rows)
    else:
        if winner != tried - 1:  # later inputs have written over its gains
            try_thresholds(sample, rules, feature, rows, weight, value, scratch)
        if rules.by_ratio:
            best = largest(scratch.gains[: len(rows) - 1])
        yes = _first_reaching(scratch.gains, best - margin) + 1
    return feature, yes, best / weight if best > margin else 0.0


@allocates_nothing
def _first_reaching(gains: Floats, least: float) -> int:
    i = 0
    while gains[i] < least:
        i += 1
    return i


def halfway(below: float, above: float) -> float:
    """The threshold between two values: their mean, rounded to 15 digits as by hand, but always less than `above`."""
    unit = _POWERS_OF_TEN[314 - math.floor(math.log10(max(-below, above, 1e-280)))]
    middle = np.rint((below + above) / 2 * unit) / unit + 0.0
    return middle if below <= middle < above else below


@compiled(work=lambda criterion, sample, rows, value, sums: 2 * len(rows) + len(value))
def summary_of(
    criterion: int, sample: TreeSample, rows: IntVector, value: OutVector, sums: OutVector
) -> tuple[float, float]:
    """`summarise` for any rows, to show a question that lost."""
    return summarise(criterion, sample.targets, sample.weights, rows, value, sums)


@compiled(work=lambda sample, rules, feature, rows, value, scratch: 10 * len(rows) * len(value))
def gains_of_input(
    sample: TreeSample, rules: Rules, feature: int, rows: IntVector, value: OutVector, scratch: Scratch
) -> None:
    """`try_thresholds` for any rows, to show the search after the tree has grown. Labels have only the first gain."""
    weight, impurity = summarise(rules.criterion, sample.targets, sample.weights, rows, value, scratch.sums)
    if sample.labels[feature]:
        scratch.gains[0] = try_labels(sample, rules, feature, rows, weight, impurity, scratch)[0]
    else:
        try_thresholds(sample, rules, feature, rows, weight, value, scratch)
