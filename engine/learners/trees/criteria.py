"""Measures of impurity, and what each threshold would gain by them.

    Gini = 1 − Σ p²        entropy = −Σ p·log₂ p        squared error = mean (y − ȳ)²
    gain = impurity − (share yes · impurity yes + share no · impurity no)

With a node's rows in order of one input, running sums give the gain at every threshold at once.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Floats, Ints
from ...pausing import pause_point


class Sample(NamedTuple):
    """The rows in some nodes. A row has one entry for each tree that uses it."""

    rows: Ints
    nodes: Ints
    targets: Array
    weights: Ints | None  # whole numbers from 1, whose running sums are exact and quick

    def taking(self, entries: Ints, nodes: Ints) -> "Sample":
        weights = None if self.weights is None else self.weights.take(entries)
        return Sample(self.rows.take(entries), nodes, self.targets.take(entries), weights)

    def weighted(self, values: Floats) -> Floats:
        return values if self.weights is None else values * self.weights


class Cuts:
    """A cut after every entry, once the entries are lined up node by node. Arrays are shaped (tries, entries)."""

    def __init__(self, sample: Sample, order: Ints, sizes: Ints, starts: Ints, counts: tuple[Floats, Floats]) -> None:
        self._sizes, self._starts = sizes, starts
        self.targets = sample.targets.take(order)
        self.weights = None if sample.weights is None else sample.weights.take(order)
        self.yes, self.no = counts  # the weight on each side
        if self.weights is not None:
            yes = self.running(self.weights.copy())
            self.yes, self.no = yes.astype(float), self.beyond(yes).astype(float)

    def spread(self, by_node: Array) -> Array:
        return by_node.repeat(self._sizes, axis=-1)

    def means(self, weighted: Floats) -> Floats:
        weight = self._sizes if self.weights is None else np.add.reduceat(self.weights[0], self._starts)
        return np.add.reduceat(weighted[0], self._starts) / weight

    def running(self, terms: Array) -> Array:
        """Sums that start afresh in each node, in the place of the terms."""
        later = self._starts[1:]
        if terms.dtype.kind == "i":
            if len(later):
                terms[:, later] -= np.add.reduceat(terms[0], self._starts)[:-1]
            return np.add.accumulate(terms, axis=1, out=terms)
        # Here rounding error would carry into the next node, so what has built up is taken off afterwards.
        np.add.accumulate(terms, axis=1, out=terms)
        if len(later):
            terms[:, later[0] :] -= terms.take(later - 1, axis=1).repeat(self._sizes[1:], axis=1)
        return terms

    def beyond(self, running: Ints) -> Ints:
        """What a running sum has still to add in its node."""
        return self.spread(running[0].take(self._starts + self._sizes - 1)) - running

    def class_weights(self, classes: int) -> Iterator[Ints]:
        """For each of the first so many classes, its weight on the yes side."""
        for label in range(classes):
            pause_point()
            own = (self.targets == label).astype(np.int64)
            yield self.running(own if self.weights is None else np.multiply(own, self.weights, out=own))

    def variance_gains(self, squares: Floats) -> Floats:
        """For a variance, weight · gain = S² · (yes + no) / (yes · no), where S sums one side's deviations."""
        squares *= (self.yes + self.no) / np.maximum(self.yes * self.no, 1.0)
        return squares


class Criterion(ABC):
    name: str

    @abstractmethod
    def summarise(self, sample: Sample, weight: Floats) -> tuple[Floats, Floats]:
        """Each node's value, shaped (nodes, outputs), and its impurity."""

    @abstractmethod
    def gains(self, cuts: Cuts, value: Floats) -> Floats:
        """The node's weight · the gain, for every cut."""


class SquaredError(Criterion):
    name = "squared error"

    def summarise(self, sample: Sample, weight: Floats) -> tuple[Floats, Floats]:
        # Measuring from one of the node's own targets makes equal targets give exactly 0.
        anchor = np.empty(len(weight))
        anchor[sample.nodes] = sample.targets
        offsets = sample.targets - anchor.take(sample.nodes)
        mean = np.bincount(sample.nodes, sample.weighted(offsets), len(weight)) / weight
        offsets -= mean.take(sample.nodes)
        squares = np.bincount(sample.nodes, sample.weighted(offsets * offsets), len(weight))
        return (anchor + mean)[:, None], squares / weight

    def gains(self, cuts: Cuts, value: Floats) -> Floats:
        deviations = cuts.targets - cuts.spread(value[:, 0])
        if cuts.weights is not None:
            deviations *= cuts.weights
        # The mean is rounded, which tells when targets are large and close. What that leaves over is shared out.
        left_over = cuts.means(deviations)
        sums = cuts.running(deviations)
        sums -= cuts.yes * cuts.spread(left_over)
        return cuts.variance_gains(np.square(sums, out=sums))


class _OfClasses(Criterion):
    def __init__(self, classes: int) -> None:
        self.classes = classes

    def shares(self, sample: Sample, weight: Floats) -> Floats:
        cells = np.bincount(sample.nodes * self.classes + sample.targets, sample.weights, len(weight) * self.classes)
        return cells.reshape(-1, self.classes) / weight[:, None]


class Gini(_OfClasses):
    """Gini impurity is the sum of the variances of the classes, each written as 1 or 0."""

    name = "Gini"

    def summarise(self, sample: Sample, weight: Floats) -> tuple[Floats, Floats]:
        shares = self.shares(sample, weight)
        return shares, np.vecdot(shares, 1 - shares)

    def gains(self, cuts: Cuts, value: Floats) -> Floats:
        # The classes' deviations add up to 0, so the others give the last one's.
        deviations = (
            weights - cuts.yes * cuts.spread(value[:, label])
            for label, weights in enumerate(cuts.class_weights(self.classes - 1))
        )
        last = next(deviations)
        squares = last * last
        for deviation in deviations:
            last += deviation
            squares += np.square(deviation, out=deviation)
        squares += np.square(last, out=last)
        return cuts.variance_gains(squares)


class Entropy(_OfClasses):
    name = "entropy"

    def summarise(self, sample: Sample, weight: Floats) -> tuple[Floats, Floats]:
        shares = self.shares(sample, weight)
        return shares, 0.0 - np.vecdot(shares, np.log2(np.maximum(shares, 1e-300)))

    def gains(self, cuts: Cuts, value: Floats) -> Floats:
        gains = _parting(cuts.yes, cuts.no)
        for weights in cuts.class_weights(self.classes):
            gains = gains - _parting(weights.astype(float), cuts.beyond(weights).astype(float))
        return gains


def _parting(yes: Floats, no: Floats) -> Floats:
    """The bits needed to say which side each of these rows is on."""
    return _times_log(yes + no) - _times_log(yes) - _times_log(no)


def _times_log(counts: Floats) -> Floats:
    return counts * np.log2(np.maximum(counts, 1.0))


def criterion_named(name: str, classes: int) -> Criterion:
    return SquaredError() if name == "squared_error" else Gini(classes) if name == "gini" else Entropy(classes)
