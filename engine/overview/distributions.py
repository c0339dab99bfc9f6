"""A column's values counted in bins or by label, and each count split by class or set against the target."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..arrays import Array, Floats, Ints
from ..data.columns import Column
from ..data.labels import MISSING_LABEL
from ..explain.notation import DAY, ROUNDING_ERROR, counted, digits_apart, figure, spell_day
from ..pausing import chunks
from ..picking import leading
from ..pictures.ticks import tick_spacing
from ..tables.sentences import words_of

MOST_BINS, MOST_BARS = 24, 12
_TEXTS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class Target:
    """The target in the rows that are counted."""

    values: Array
    class_count: int | None  # None for numbers


@dataclass(frozen=True, eq=False)
class Distribution:
    labels: tuple[str, ...]  # of each bin, label or word
    counts: Ints  # (labels, classes); one column if there are no classes
    means: Floats | None = None  # of a target that is a number; NaN where there are no rows
    ends: tuple[str, str] | None = None  # of a histogram's axis; None for labels and words
    overlap: bool = False  # a row may be in several bars, as it has several words

    @property
    def totals(self) -> Ints:
        return self.counts.sum(axis=1)

    def first(self, count: int) -> "Distribution":
        """At most `count` bars. The last then stands for all the labels that are left, but further words just go."""
        if len(self.labels) <= count:
            return self
        if self.overlap:
            means = None if self.means is None else self.means[:count]
            return Distribution(self.labels[:count], self.counts[:count], means, overlap=True)
        kept, totals = count - 1, self.totals
        labels = *self.labels[:kept], "all others"
        counts = np.vstack([self.counts[:kept], self.counts[kept:].sum(axis=0)])
        if self.means is None:
            return Distribution(labels, counts)
        rest = np.nansum(self.means[kept:] * totals[kept:]) / max(float(totals[kept:].sum()), 1)
        return Distribution(labels, counts, np.append(self.means[:kept], rest))

    def upright(self) -> "Distribution":
        """Its bars side by side, as in a histogram, where there is no room for a line each."""
        return replace(self, ends=(self.labels[0], self.labels[-1]))

    def describe(self, place: int, classes: tuple[str, ...] | None, target_name: str) -> str:
        """One bar, in words."""
        counts = self.counts[place]
        text = f"{self.labels[place]}: {counted(int(counts.sum()), 'row')}"
        if self.means is not None and counts.any():
            return f"{text}, with a mean {target_name} of {figure(self.means[place])}"
        if not classes or len(counts) != len(classes) or not counts.any():
            return text
        shares = [
            f"{classes[i]}: {counts[i]:,} ({counts[i] / counts.sum():.0%})" for i in leading(counts, 6) if counts[i]
        ]
        return f"{text}. {target_name} is {', '.join(shares)}"


def tally(groups: Ints, size: int, target: Target | None) -> tuple[Ints, Floats | None]:
    """The `counts` and `means` of rows that are each in one of `size` groups."""
    if target and target.class_count:
        width = target.class_count
        return np.bincount(groups * width + target.values, minlength=size * width).reshape(size, width), None
    counts = np.bincount(groups, minlength=size)
    if target is None:
        return counts[:, None], None
    return counts[:, None], np.bincount(groups, target.values, size) / np.where(counts, counts, np.nan)


def histogram(column: Column, target: Target | None) -> Distribution | None:
    """Bins of a round width, or one for each of a few whole numbers. None if there are no values."""
    present = ~np.isnan(column.values)
    values = column.values[present]
    if not len(values):
        return None
    low, high = float(values.min()), float(values.max())
    is_constant = math.isclose(low, high, rel_tol=ROUNDING_ERROR, abs_tol=1e-300)
    if is_constant or (high - low < MOST_BINS and (values == values.round()).all()):
        bins = np.zeros(len(values), int) if is_constant else (values - low).astype(int)
        labels = _spelt(column, low + np.arange(bins.max() + 1))
        ends = labels[0], labels[-1]
    else:
        rough = (high - low) / min(max(2 * math.sqrt(len(values)), 5), MOST_BINS)
        unit = DAY if column.is_date and rough > DAY else 1  # or some bins would hold more days than others
        width = tick_spacing(rough / unit) * unit
        # The nudge keeps 0.3 out of the bin that ends at 3 × 0.1.
        steps = np.floor(values / width + 1e-9)
        bins = (steps - steps.min()).astype(int)
        edges = _spelt(column, (steps.min() + np.arange(bins.max() + 2)) * width)
        labels = tuple(f"{start} to under {end}" for start, end in pairwise(edges))
        ends = edges[0], edges[-1]
    target = target and Target(target.values[present], target.class_count)
    return Distribution(labels, *tally(bins, len(labels), target), ends)


def _spelt(column: Column, values: Floats) -> tuple[str, ...]:
    if column.is_date:
        return tuple(
            map(spell_day if np.ptp(values) >= DAY * max(len(values) - 1, 1) else column.spell, values.tolist())
        )
    digits = digits_apart(values)
    return tuple(figure(value, digits) for value in values.tolist())


def label_bars(column: Column, target: Target | None, in_order: bool = False) -> Distribution | None:
    """A bar for each label, and one for gaps. Of more than a few labels, the commonest come first."""
    levels = (*(column.levels or ()), MISSING_LABEL)
    codes = np.nan_to_num(column.values, nan=len(levels) - 1).astype(int)
    sizes = np.bincount(codes, minlength=len(levels))
    order = np.flatnonzero(sizes)
    if not len(order):
        return None
    if len(order) > 5 and not in_order:
        order = order[leading(sizes[order], MOST_BARS + 1)]
    places = np.full(len(levels), len(order) - 1)  # the last is cut off, together with all that have no bar
    places[order] = np.arange(len(order))
    bars = Distribution(tuple(levels[code] for code in order), *tally(places[codes], len(order), target))
    return bars if in_order else bars.first(MOST_BARS)


def word_bars(column: Column, target: Target) -> Distribution | None:
    """The rows that have each of the words that say most about the target: by χ², or by the variance explained."""
    texts, numbers = column.levels or (), dict[str, int]()
    present = np.flatnonzero(~np.isnan(column.values))
    found, lengths = [], list[int]()
    for part in chunks(len(present), _TEXTS_AT_ONCE):
        bags = [dict.fromkeys(words_of(texts[code])) for code in column.values[present[part]].astype(int).tolist()]
        found.append(np.array([numbers.setdefault(word, len(numbers)) for bag in bags for word in bag], int))
        lengths += map(len, bags)
    if not numbers:
        return None
    repeated = Target(target.values[present].repeat(lengths), target.class_count)
    counts, means = tally(np.concatenate(found), len(numbers), repeated)
    if means is None:
        expected = np.outer(
            counts.sum(axis=1), np.bincount(target.values, minlength=counts.shape[1]) / len(column.values)
        )
        surprise = (np.square(counts - expected) / np.maximum(expected, 1)).sum(axis=1)
    else:
        surprise = (counts[:, 0] - 1) * np.square(means - target.values.mean())
    best, words = leading(surprise, MOST_BARS), list(numbers)
    return Distribution(
        tuple(words[i] for i in best), counts[best], None if means is None else means[best], overlap=True
    )
