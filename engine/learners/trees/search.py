"""The search for the best question, in all nodes of a level at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Floats, Ints
from ...pausing import chunks, pause_point
from .criteria import Criterion, Cuts, Sample

# One sort of whole numbers orders the entries by node, then by input: node | rank | entry.
_BITS = 21
_ENTRY = 2**_BITS - 1
MOST_ROWS = 2_000_000
CELLS_AT_ONCE = 50_000  # entries × inputs: a few milliseconds' work, which fits in the processor's cache
_TIE = 1e-11  # gains closer than this share of the node's impurity are equal
_EITHER_SIDE = np.array([[0], [1]])
BARRED = -1e300  # the gain where there can be no threshold


class Columns:
    """The training inputs with the rank of each value in its column. Equal values share a rank."""

    def __init__(self, prepared: Floats) -> None:
        self.count, self.width = prepared.shape
        self.cells = prepared.ravel()
        self.ranks = np.zeros((self.width, self.count), dtype=np.int64)
        for column, ranks in zip(prepared.T, self.ranks, strict=True):
            pause_point()
            order = column.argsort()
            ascending = column.take(order)
            ranks[order[1:]] = (ascending[1:] != ascending[:-1]).cumsum() << _BITS

    def at(self, rows: Ints, features: Ints) -> Floats:
        return self.cells.take(rows * self.width + features)


class Best(NamedTuple):
    """For each node: weight · gain (negative if nothing parts its rows), and the values either side of the cut."""

    gain: Floats
    feature: Ints
    below: Floats
    above: Floats

    @classmethod
    def of(cls, parts: Iterable[Array]) -> "Best":
        return cls(*parts)


class Search:
    """`sizes` counts each node's entries, and `value` is the criterion's summary of them."""

    def __init__(
        self, columns: Columns, criterion: Criterion, sample: Sample, sizes: Ints, value: Floats, least: int
    ) -> None:
        self._columns, self._criterion, self._sample, self._sizes = columns, criterion, sample, sizes
        self._places = np.arange(len(sample.rows))
        self._keys = sample.nodes << 2 * _BITS | self._places
        self._value, self._starts = value, sizes.cumsum() - sizes
        yes = self._places - (self._starts - 1.0).repeat(sizes)
        self._counts = yes, sizes.repeat(sizes) - yes
        self._too_few = (self._counts[1] if least == 1 else np.minimum(*self._counts)) < least

    def scan(self, features: Ints) -> tuple[Ints, Floats]:
        """The entries in order of each input within each node, and weight · gain for a cut after each.

        `features` is shaped (tries, nodes), or (tries, 1) if all nodes try the same. Results are (tries, entries).
        """
        sample, ranks = self._sample, self._columns.ranks
        if features.shape[1] == 1:
            keys = ranks.take(features * self._columns.count + sample.rows)
        else:
            keys = ranks.take((features * self._columns.count).take(sample.nodes, axis=1) + sample.rows)
        keys |= self._keys
        keys.sort()
        order = keys & _ENTRY
        gains = self._criterion.gains(Cuts(sample, order, self._sizes, self._starts, self._counts), self._value)
        keys >>= _BITS
        np.copyto(gains[:, :-1], BARRED, where=keys[:, 1:] == keys[:, :-1])
        np.copyto(gains, BARRED, where=self._too_few)
        return order, gains

    def best(self, features: Ints, impurity: Floats) -> Best:
        """`impurity` is weighted. A tie goes to the input tried first, then to the lower threshold."""
        slack = impurity * _TIE
        groups = chunks(len(features), CELLS_AT_ONCE // len(self._places))
        best = self._best_of(features[next(groups)], slack)
        for group in groups:
            rival = self._best_of(features[group], slack)
            better = (rival.gain > best.gain + slack) | (best.gain < 0)
            best = Best.of(np.where(better, new, old) for new, old in zip(rival, best, strict=True))
        return best

    def _best_of(self, features: Ints, slack: Floats) -> Best:
        order, gains = self.scan(features)
        peaks = np.maximum.reduceat(gains, self._starts, axis=1)
        peak = np.maximum.reduce(peaks)
        enough = peak - slack
        winner = (peaks >= enough).argmax(axis=0)
        offset = winner * len(self._places)
        ties = (gains.take(offset.repeat(self._sizes) + self._places) >= enough.repeat(self._sizes)).nonzero()[0]
        cut = offset + ties.take(ties.searchsorted(self._starts)) + _EITHER_SIDE
        feature = features.take(winner) if features.shape[1] == 1 else features[winner, np.arange(len(winner))]
        below, above = self._columns.at(self._sample.rows.take(order.take(cut)), feature)
        # What is left of a gain of 0 after rounding is 0 again.
        return Best(peak * ((peak > slack) | (peak == BARRED)) + 0.0, feature, below, above)


def halfway(below: Floats, above: Floats) -> Floats:
    """The threshold between two values: their mean as it is written by hand, but always short of `above`."""
    unit = 10.0 ** (14 - np.floor(np.log10(np.maximum(np.maximum(-below, above), 1e-280))))
    middle = np.rint((below + above) / 2 * unit) / unit + 0.0
    return np.where((below <= middle) & (middle < above), middle, below)
