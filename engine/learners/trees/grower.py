"""CART: ask the question that gains most, then do the same on each side. Many trees grow together, level by level."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Array, Flags, Floats, Ints
from ...pausing import chunks, pause_point
from .criteria import Criterion, Sample
from .model import Tree
from .search import BARRED, Best, Columns, Search, halfway

_NO_SEEDS = np.empty(0, dtype=np.uint64)


@dataclass(frozen=True)
class Limits:
    depth: int | None = None
    to_split: int = 2  # the fewest rows in a node that asks a question
    in_leaf: int = 1
    tries: int | None = None  # inputs drawn at random for each node; None takes all, in order


class Grower:
    def __init__(self, prepared: Floats, criterion: Criterion, limits: Limits) -> None:
        self.columns, self.criterion, self.limits = Columns(prepared), criterion, limits
        self._in_order = np.arange(self.columns.width)[:, None]

    def sample(self, targets: Array, weights: Ints | None) -> Sample:
        """The roots' rows. Both arguments are shaped (trees, rows), or (1, rows) for targets that all trees share."""
        count = self.columns.count
        if weights is None:
            nodes = np.arange(len(targets)).repeat(count)
            rows = np.arange(len(nodes)) - nodes * count
            return Sample(rows, nodes, targets.ravel(), None)
        used = np.flatnonzero(weights > 0)
        nodes = used // count
        rows = used - nodes * count
        return Sample(rows, nodes, targets.take(rows if len(targets) == 1 else used), weights.take(used))

    def grow(self, sample: Sample, seeds: Array = _NO_SEEDS) -> list[Tree]:
        """Drawing inputs takes one seed a tree. A tree does not depend on which others grow beside it."""
        limits, count = self.limits, int(sample.nodes[-1]) + 1
        summaries, questions, asked = [], list[Best](), []
        first, nodes = 0, count
        while True:
            pause_point()
            sizes = np.bincount(sample.nodes, minlength=nodes)
            weight = (sizes if sample.weights is None else np.bincount(sample.nodes, sample.weights, nodes)).astype(
                float
            )
            value, impurity = self.criterion.summarise(sample, weight)
            summaries.append((weight, value, impurity))
            if len(questions) == limits.depth:
                break
            mixed = (impurity > 0) & (sizes >= max(limits.to_split, 2 * limits.in_leaf))
            sample, asking = _within(sample, mixed)
            if not len(asking):
                break
            seeds = seeds if limits.tries is None else seeds.take(asking)
            best = self._choose(sample, sizes[asking], value.take(asking, axis=0), (weight * impurity)[asking], seeds)
            if best.gain.min() < 0:
                sample, parted = _within(sample, best.gain >= 0)
                if not len(parted):
                    break
                asking, best = asking[parted], Best.of(part[parted] for part in best)
                seeds = seeds if limits.tries is None else seeds[parted]
            questions.append(best)
            asked.append(asking + first)
            no = self.columns.at(sample.rows, best.feature.take(sample.nodes)) > best.below.take(sample.nodes)
            sample = Sample(sample.rows, 2 * sample.nodes + no, sample.targets, sample.weights)
            first, nodes = first + nodes, 2 * len(asking)
            if limits.tries is not None:
                seeds = _scramble(seeds[:, None] + _SIDES).ravel()
        return _assemble(count, summaries, questions, asked)

    def inputs_tried(self, seeds: Array) -> Ints:
        """Every input, in the order that each node draws them, shaped (inputs, nodes)."""
        if self.limits.tries is None:
            return self._in_order
        width, drawn = self.columns.width, []
        for part in chunks(len(seeds), 200_000 // width):
            lots = _scramble(seeds[part, None] ^ _scramble(np.arange(1, width + 1, dtype=np.uint64)))
            drawn.append(lots.argsort().astype(np.int32))
        return np.concatenate(drawn).T

    def _choose(self, sample: Sample, sizes: Ints, value: Floats, impurity: Floats, seeds: Array) -> Best:
        features, least = self.inputs_tried(seeds), self.limits.in_leaf
        tries = self.limits.tries or len(features)
        best = Search(self.columns, self.criterion, sample, sizes, value, least).best(features[:tries], impurity)
        # A node whose inputs cannot part its rows draws again, until none are left.
        stuck = np.arange(len(sizes))
        for start in range(tries, len(features), tries):
            sample, still = _within(sample, best.gain[stuck] == BARRED)
            stuck = stuck[still]
            if not len(stuck):
                break
            search = Search(self.columns, self.criterion, sample, sizes[stuck], value[stuck], least)
            again = search.best(features[start : start + tries, stuck], impurity[stuck])
            for whole, part in zip(best, again, strict=True):
                whole[stuck] = part
        return best


def _within(sample: Sample, wanted: Flags) -> tuple[Sample, Ints]:
    """The entries of the wanted nodes, which are numbered afresh, and those nodes' former numbers."""
    kept = wanted.nonzero()[0]
    if len(kept) in (0, len(wanted)):
        return sample, kept
    entries = wanted.take(sample.nodes).nonzero()[0]
    numbers = np.empty(len(wanted), dtype=int)
    numbers[kept] = np.arange(len(kept))
    return sample.taking(entries, numbers.take(sample.nodes.take(entries))), kept


_SIDES = np.array([0x9E3779B97F4A7C15, 0x3C6EF372FE94F82A], dtype=np.uint64)


def _scramble(seeds: Array) -> Array:
    """SplitMix64's mixing. A node's seed comes from its parent's, so its draws depend on nothing but its place."""
    seeds = (seeds ^ seeds >> 30) * 0xBF58476D1CE4E5B9
    seeds = (seeds ^ seeds >> 27) * 0x94D049BB133111EB
    return seeds ^ seeds >> 31


def tree_seeds(seed: int, first: int, count: int) -> Array:
    return _scramble(np.arange(first + 1, first + count + 1, dtype=np.uint64) + (seed << 32))


def _assemble(
    count: int, summaries: list[tuple[Floats, Floats, Floats]], questions: list[Best], asked: list[Ints]
) -> list[Tree]:
    """From levels that run across all trees to one set of arrays a tree."""
    weight, value, impurity = map(np.concatenate, zip(*summaries, strict=True))
    sizes, total = [len(level[0]) for level in summaries], len(weight)
    depth = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
    feature, threshold, left = np.zeros(total, dtype=int), np.full(total, np.inf), np.arange(total)
    gain, gap = np.zeros(total), np.zeros(total)
    if questions:
        asking, best = np.concatenate(asked), Best.of(map(np.concatenate, zip(*questions, strict=True)))
        feature[asking], threshold[asking] = best.feature, halfway(best.below, best.above)
        gap[asking] = best.above - best.below
        gain[asking], left[asking] = best.gain / weight[asking], np.arange(count, total, 2)
    if count == 1:
        return [Tree(feature, threshold, left, depth, weight, value, impurity, gain, gap)]
    pause_point()
    owner, start = np.arange(total, dtype=np.uint16), count
    for level in asked:
        owner[start : start + 2 * len(level)] = owner.take(level).repeat(2)
        start += 2 * len(level)
    order, bounds = owner.argsort(kind="stable"), np.append(0, np.bincount(owner).cumsum())
    place = np.empty(total, dtype=int)
    place[order] = np.arange(total) - bounds.take(owner.take(order))
    arrays: list[Array] = [
        a.take(order, axis=0) for a in (feature, threshold, place[left], depth, weight, value, impurity, gain, gap)
    ]
    return [Tree(*[array[start:stop] for array in arrays]) for start, stop in pairwise(bounds.tolist())]
