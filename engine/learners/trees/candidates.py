"""The search in one node, run again after the tree has grown, to show the questions that lost as well."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...lazy import lazy
from ...pausing import pause_point
from .draws import child_seed, shuffle_inputs
from .growing import Grower
from .search import TIE, Scratch, TreeSample, gains_of_input, halfway, summary_of
from .tree import HAS_LABEL, Tree


class InputScan(NamedTuple):
    """All the questions that a node could ask about one input."""

    feature: int  # its first prepared column
    labels: int  # how many it has, if it offers one question with a branch for each; otherwise 0
    rows: Ints  # the node's, in order of the input
    values: Floats  # of the input, for those rows
    cuts: Ints  # each question's threshold comes after this place in `rows`
    gains: Floats
    best: int  # the place in `cuts` of the question that stands for the input, if it has any

    def thresholds(self, places: Ints) -> tuple[Floats, Floats]:
        """The thresholds of some of the questions, and the gaps that they lie in."""
        below, above = self.values[self.cuts[places]], self.values[self.cuts[places] + 1]
        return np.array(list(map(halfway, below, above))), above - below


class Candidate(NamedTuple):
    """One question that a node could ask."""

    stump: Tree  # the node with this question, and its children
    rows: list[Ints]  # of each node of the stump
    wins: bool


@dataclass(frozen=True, eq=False)
class NodeSearch:
    """The candidates of one node. Each input is searched only when it is asked about."""

    grower: Grower
    sample: TreeSample  # that the tree grew from
    prepared: Floats
    tree: Tree
    node: int
    seed: int | np.integer = 0  # of the tree

    @lazy
    def rows(self) -> Ints:
        """The node's training rows."""
        rows = self.tree.rows_at(self.node, self.prepared)
        return rows[self.sample.weights[rows] > 0]

    @lazy
    def tried(self) -> list[int]:
        """The inputs that the node chose from, in the order that it tried them."""
        width, at_once = len(self.sample.columns), self.grower.rules.max_features
        if not at_once:
            return self.grower.features.tolist()
        seed, inputs, path = np.uint64(self.seed), np.arange(width), self.tree.path_to(self.node)
        with np.errstate(over="ignore"):  # seeds wrap round
            for child in path[1:]:
                seed = child_seed(seed, child - self.tree.left[self.tree.parent[child]])
            shuffle_inputs(seed, inputs, np.empty(width, np.uint64))
        inputs = self.grower.features[inputs]
        first_usable = next((place for place, each in enumerate(inputs.tolist()) if len(self.scan(each).cuts)), width)
        return inputs[: (first_usable // at_once + 1) * at_once].tolist()

    @property
    def winner(self) -> int | None:
        """The input that the node asks about."""
        return int(self.tree.feature[self.node]) if self.tree.asks[self.node] else None

    def scan(self, feature: int) -> InputScan:
        pause_point()
        grower, weight = self.grower, self.tree.weight[self.node]
        column = int(grower.features.searchsorted(feature))
        rows = grower.in_order(column, self.rows)
        scratch = Scratch.sized(len(rows), 0, grower.outputs)
        scratch.gains[:] = -np.inf
        if len(rows):
            gains_of_input(self.sample, grower.rules, column, rows, np.empty(grower.outputs), scratch)
        cuts = np.flatnonzero(scratch.gains[:-1] > -np.inf)
        gains, margin = scratch.gains[cuts] / weight, TIE * self.tree.impurity[self.node]
        best = int(np.argmax(gains >= gains.max() - margin)) if len(cuts) else 0
        values = self.sample.columns[column, rows]
        return InputScan(
            feature, int(grower.labels[column]), rows, values, cuts, np.where(gains > margin, gains, 0.0), best
        )

    def candidate(self, scan: InputScan, place: int) -> Candidate:
        """The question at this place in `scan.cuts`."""
        starts = scan.values.searchsorted(np.arange(1, scan.labels)) if scan.labels else [scan.cuts[place] + 1]
        groups = [self.rows, *np.split(scan.rows, starts)]
        count, criterion = len(groups), self.grower.rules.criterion
        value, sums = np.empty((count, self.grower.outputs)), np.empty(self.grower.outputs)
        weight, impurity, gain, gap = np.zeros((4, count))
        for node, rows in enumerate(groups):
            if len(rows):
                weight[node], impurity[node] = summary_of(criterion, self.sample, rows, value[node], sums)
            else:
                value[node] = value[0]
        feature, threshold, left = np.zeros(count, int), np.full(count, np.inf), np.arange(count)
        if scan.labels:
            threshold[0] = HAS_LABEL
        else:
            (threshold[0],), (gap[0],) = scan.thresholds(np.array([place]))
        feature[0], left[0], gain[0] = scan.feature, 1, scan.gains[place]
        stump = Tree(feature, threshold, left, np.arange(count).clip(max=1), weight, value, impurity, gain, gap)
        if self.tree.row_counts is not None:
            stump = replace(stump, row_counts=np.array([len(rows) for rows in groups]))
        if scan.labels:
            stump = replace(stump, branches=np.array([scan.labels, *[0] * scan.labels]))
        return Candidate(stump, groups, scan.feature == self.winner and threshold[0] == self.tree.threshold[self.node])
