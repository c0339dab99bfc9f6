"""Naive Bayes for documents, where each input is the count of one word.

    multinomial:  P(word | class) = (its occurrences in the class + α) / (all words of the class + α·V)
                  p(x | class) ∝ Π P(word | class)^x
    Bernoulli:    P(word | class) = (the class's rows that have it + α) / (the class's rows + 2α)
                  p(x | class) = Π P(word | class) if x > 0, else 1 − P(word | class)

Both logarithms are linear, in the counts or in the words' presence, so thousands of words cost one product.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...data.grid import Grid
from ...data.scaling import CELLS_AT_ONCE
from ...lazy import lazy
from ...pausing import chunks, pause_point


class WordSum(NamedTuple):
    """A sum over words of `base` + `weights` · amount. Both are shaped (classes, words)."""

    weights: Floats
    base: Floats

    def total(self, amounts: Floats, words: slice) -> Floats:
        """Shaped (classes, rows)."""
        return self.weights[:, words] @ amounts.T + self.base[:, words].sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class WordCounts:
    counts: Floats  # (classes, words): occurrences or, for Bernoulli, rows that have the word
    totals: Floats  # what each class's counts are out of: its words or, for Bernoulli, its rows
    alpha: float
    bernoulli: bool

    @classmethod
    def fit(cls, prepared: Floats, target: Ints, sizes: Ints, alpha: float, bernoulli: bool) -> "WordCounts":
        counts, labels = np.zeros((len(sizes), prepared.shape[1])), np.arange(len(sizes))[:, None]
        for rows in chunks(len(prepared), 100 * CELLS_AT_ONCE // (prepared.shape[1] * (len(sizes) + 8))):
            amounts = (prepared[rows] > 0).astype(float) if bernoulli else prepared[rows]
            counts += (target[rows] == labels).astype(float) @ amounts
        return cls(counts, sizes.astype(float) if bernoulli else counts.sum(axis=1), alpha, bernoulli)

    @property
    def outcomes(self) -> int:
        """How many counts share a total, and so how often α is added to it."""
        return 2 if self.bernoulli else self.counts.shape[1]

    @lazy
    def shares(self) -> Floats:
        """P(word | class)."""
        return (self.counts + self.alpha) / (self.totals[:, None] + self.alpha * self.outcomes)

    @lazy
    def absent_shares(self) -> Floats:
        """The factor for a word that a row lacks. Only Bernoulli takes that as evidence."""
        if not self.bernoulli:
            return np.ones(self.counts.shape)
        return (self.totals[:, None] - self.counts + self.alpha) / (self.totals[:, None] + 2 * self.alpha)

    @lazy
    def _logs(self) -> WordSum:
        """The logarithms of the factors that are not 0."""
        present, absent = (np.log(np.where(each > 0, each, 1.0)) for each in (self.shares, self.absent_shares))
        return WordSum(present - absent, absent)

    @lazy
    def _zeros(self) -> WordSum | None:
        """Counts the factors that are 0, from the words' presence. None if no factor can be."""
        present, absent = ((each == 0).astype(float) for each in (self.shares, self.absent_shares))
        return WordSum(present - absent, absent) if present.any() or absent.any() else None

    def log_likelihoods(self, prepared: Floats, words: slice) -> Floats:
        """The log likelihoods of these words, shaped (classes, rows). A count below 0 is taken as 0."""
        counts = prepared[:, words]
        logs = self._logs.total((counts > 0).astype(float) if self.bernoulli else np.maximum(counts, 0), words)
        if self._zeros is not None:
            logs[self._zeros.total((counts > 0).astype(float), words) > 0.5] = -np.inf
        return logs

    def grid_log_likelihoods(self, grid: Grid, words: slice) -> Floats:
        """The same for the points of a grid, shaped (classes, ys, xs)."""
        logs = _over_grid(self._logs, grid, words, not self.bernoulli)
        if self._zeros is not None:
            logs[_over_grid(self._zeros, grid, words, False) > 0.5] = -np.inf
        return logs


def _over_grid(linear: WordSum, grid: Grid, words: slice, by_count: bool) -> Floats:
    """`linear.total` of the counts above 0, or of the words' presence, without making every point's counts.

    Along a line of the grid a word is present over one run of cells. So its term is added where that run begins and
    taken off where it ends, and a running sum gives every cell's total.
    """
    origin, across, up = grid.origin[words], grid.across[words], grid.up[words]
    moves = (across != 0) | (up != 0)
    fixed = np.where(moves, 0.0, np.maximum(origin, 0) if by_count else origin > 0)
    totals = np.empty((len(linear.weights), *grid.shape))
    totals[:] = linear.total(fixed[None], words)[:, :, None]
    origin, across, up, width = origin[moves], across[moves], up[moves], len(grid.xs)
    for band in chunks(len(grid.ys), 2 * CELLS_AT_ONCE // (len(origin) + width)):
        at_zero = origin + grid.ys[band, None] * up  # each word's count where x is 0, shaped (lines, words)
        with np.errstate(all="ignore"):
            crossing = np.where(across != 0, -at_zero / across, np.where(at_zero > 0, -np.inf, np.inf))
        # A rising count is present after its crossing, and a falling one before it.
        cell = np.searchsorted(grid.xs, np.where(across < 0, np.nextafter(crossing, -np.inf), crossing), "right")
        first, stop = np.where(across < 0, 0, cell), np.where(across < 0, cell, width)
        for total, weights in zip(totals[:, band], linear.weights[:, words][:, moves], strict=True):
            pause_point()
            if by_count:
                total += _runs(first, stop, weights * at_zero, width)
                total += _runs(first, stop, weights * across, width) * grid.xs
            else:
                total += _runs(first, stop, weights, width)
    return totals


def _runs(first: Ints, stop: Ints, terms: Floats, width: int) -> Floats:
    """For each line and each of its `width` cells, the sum of the terms whose run from `first` to `stop` covers it."""
    lines, terms = len(first), np.broadcast_to(terms, first.shape).ravel()
    starts = np.arange(lines)[:, None] * (width + 1)
    added, removed = (np.bincount((starts + cell).ravel(), terms, lines * (width + 1)) for cell in (first, stop))
    return (added - removed).reshape(lines, width + 1).cumsum(axis=1)[:, :width]
