"""The measures of impurity, and what a question gains by each.

    Gini = 1 − Σ p²        entropy = −Σ p·log₂ p        squared error = mean (y − ȳ)²
    error = 1 − the largest p
    gain = impurity − Σ share of a branch · its impurity
    gain ratio = gain in entropy / split information,  where split information = −Σ share · log₂ share

Each gain of a threshold is multiplied by the node's weight, and rearranged so that it needs only running sums over the
yes side. These functions are compiled as part of `search.py` and `growing.py`.
"""

import math

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import allocates_nothing

GINI, ENTROPY, SQUARED_ERROR, ERROR = range(4)
# By the value of the setting:
CRITERIA = {"gini": GINI, "entropy": ENTROPY, "gain_ratio": ENTROPY, "squared_error": SQUARED_ERROR, "error": ERROR}
NAMES = {GINI: "Gini", ENTROPY: "entropy", SQUARED_ERROR: "squared error", ERROR: "error"}


@allocates_nothing
def summarise(
    criterion: int, targets: Floats, weights: Floats, rows: Ints, value: Floats, sums: Floats
) -> tuple[float, float]:
    """Return the weight and the impurity of a node's rows, and write their class shares, or their mean, to `value`.

    `sums` gets the weight of each class, or Σ (y − mean), which rounding can keep from being 0.
    """
    weight = impurity = 0.0
    if criterion == SQUARED_ERROR:
        # Measuring from one of the node's own targets makes equal targets give exactly 0.
        origin = targets[rows[-1]]
        offset = left_over = 0.0
        for row in rows:
            weight += weights[row]
            offset += weights[row] * (targets[row] - origin)
        offset /= weight
        mean = origin + offset
        for row in rows:
            deviation = targets[row] - origin - offset
            impurity += weights[row] * (deviation * deviation)
            left_over += weights[row] * (targets[row] - mean)
        value[0], sums[0] = mean, left_over
        return weight, impurity / weight

    for label in range(len(sums)):
        sums[label] = 0.0
    for row in rows:
        weight += weights[row]
        sums[np.uint32(targets[row])] += weights[row]
    for label in range(len(sums)):
        p = value[label] = sums[label] / weight
        if criterion == GINI:
            impurity += p * (1 - p)
        elif criterion == ENTROPY:
            impurity += information(p)
    if criterion == ERROR:
        impurity = (weight - largest(sums)) / weight
    return weight, impurity


def information(share: float) -> float:
    """One term of an entropy, in bits."""
    return -share * math.log2(share) if share > 0 else 0.0


@allocates_nothing
def largest(values: Floats) -> float:
    found = -math.inf
    for value in values:
        found = max(found, value)
    return found


def squared_error_gain(yes: float, no: float, deviation: float) -> float:
    """`yes` and `no` are the weights of the two sides, and `deviation` is Σ (y − ȳ) over the yes side."""
    return deviation * deviation * ((yes + no) / (yes * no))


@allocates_nothing
def gini_gain(yes: float, no: float, yes_sums: Floats, shares: Floats) -> float:
    """Gini is the squared error added over the classes, with y = 1 for a row of the class and 0 for any other."""
    squares = last = 0.0
    for label in range(len(shares) - 1):
        deviation = yes_sums[label] - yes * shares[label]
        squares += deviation * deviation
        last -= deviation  # the deviations of all classes add up to 0
    return (squares + last * last) * ((yes + no) / (yes * no))


@allocates_nothing
def entropy_gain(yes: float, no: float, yes_sums: Floats, sums: Floats) -> float:
    """The bits that are needed to tell each row's side, less those that are still needed once its class is known."""
    gain = _bits(yes, no)
    for label in range(len(sums)):
        gain -= _bits(yes_sums[label], sums[label] - yes_sums[label])
    return gain


@allocates_nothing
def error_gain(yes_sums: Floats, sums: Floats) -> float:
    """The weight that is right if each side picks its own heaviest class, less that which is right now."""
    right_on_no_side = 0.0
    for label in range(len(sums)):
        right_on_no_side = max(right_on_no_side, sums[label] - yes_sums[label])
    return largest(yes_sums) + right_on_no_side - largest(sums)


def _bits(yes: float, no: float) -> float:
    if yes <= 0 or no <= 0:
        return 0.0
    return (yes + no) * math.log2(yes + no) - yes * math.log2(yes) - no * math.log2(no)
