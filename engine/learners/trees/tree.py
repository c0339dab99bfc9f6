"""A tree of questions as flat arrays, and the way that rows go down it."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...arrays import Flags, Floats, Ints, IntVector, Matrix, OutIntVector, Vector
from ...compiled import compiled
from ...lazy import lazy
from ...pausing import chunks, pause_point

HAS_LABEL = 0.5  # a label's prepared column is 1 in the rows that have it, and 0 in the others
_ROWS_AT_ONCE, _ROWS_TOGETHER = 100_000, 16


@dataclass(frozen=True, eq=False)
class Tree:
    """A tree as arrays with one entry for each node, level by level. A node asks "is input `feature` ≤ `threshold`?".

    A node's children lie side by side: yes leads to node `left`, and no to `left` + 1. A leaf has an infinite
    threshold and leads to itself. In a multiway tree, a node may instead have `branches` children, one for each label
    of an input. Those labels have the prepared columns from `feature` on.
    """

    feature: Ints
    threshold: Floats
    left: Ints
    depth: Ints
    weight: Floats  # of the training rows that reach the node; their number, unless rows are weighted
    value: Floats  # (nodes, outputs): the class shares, or the mean
    impurity: Floats
    gain: Floats  # the fall in impurity that the node's question brings
    gap: Floats | None = None  # between the training values either side of the threshold; older files lack it
    branches: Ints | None = None  # only in a multiway tree; 0 for a node with a threshold
    row_counts: Ints | None = None  # only with class weights: how many training rows reach the node

    def __len__(self) -> int:
        return len(self.left)

    @lazy
    def asks(self) -> Flags:
        """Whether each node asks a question. Those that do not are leaves."""
        return self.threshold < np.inf

    @lazy
    def parent(self) -> Ints:
        """Each node's parent. It is −1 for the root, and for nodes that `keeping` has cut off."""
        parent, asking = np.full(len(self), -1), np.flatnonzero(self.asks)
        parent[self.children_of(asking)] = asking.repeat(self.child_counts[asking])
        return parent

    @lazy
    def child_counts(self) -> Ints:
        return self.asks * (2 if self.branches is None else self.branches.clip(2))

    def has_labels(self, node: int) -> bool:
        """Whether a node's question has a branch for each label."""
        return self.branches is not None and bool(self.branches[node])

    def answering(self, node: int) -> int:
        """The node whose training rows give this node's value: itself, or the parent of an empty branch."""
        return node if self.weight[node] else int(self.parent[node])

    def children(self, node: int) -> range:
        return range(self.left[node], self.left[node] + self.child_counts[node])

    def children_of(self, nodes: Ints) -> Ints:
        """The children of all these nodes, family by family."""
        counts = self.child_counts[nodes]
        return (self.left[nodes] + counts - counts.cumsum()).repeat(counts) + np.arange(counts.sum())

    @property
    def is_weighted(self) -> bool:
        """Whether a node's weight is a sum of class weights or a share of 1, and not a count of rows."""
        return self.row_counts is not None or bool(self.weight[0] < 1.5 and (len(self) > 1 or self.impurity[0]))

    @lazy
    def sizes(self) -> Floats:
        """How many training rows reach each node, whatever their class weights."""
        return self.weight if self.row_counts is None else self.row_counts.astype(float)

    @lazy
    def nodes(self) -> Ints:
        """The nodes that can be reached from the root."""
        return np.append(0, np.flatnonzero(self.parent >= 0))

    @property
    def leaves(self) -> Ints:
        return self.nodes[~self.asks[self.nodes]]

    @property
    def height(self) -> int:
        return int(self.depth[self.nodes[-1]])

    def keeping(self, questions: Flags) -> "Tree":
        """The top of this tree, with the same node numbers. A kept question's parent must be kept too."""
        threshold, left = np.where(questions, self.threshold, np.inf), np.arange(len(self))
        return replace(self, threshold=threshold, left=np.where(questions, self.left, left))

    def path_to(self, node: int) -> list[int]:
        """The nodes on the way from the root to this one."""
        path = [node]
        while self.parent[path[-1]] >= 0:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def leaf_of(self, prepared: Floats) -> Ints:
        """The leaf that each row reaches. A row stops early at a node that has no branch for its label."""
        reached = np.zeros(len(prepared), np.int64)
        for rows in chunks(len(prepared), _ROWS_AT_ONCE):
            if self.branches is None:
                _walk(self.feature, self.threshold, self.left, prepared[rows], reached[rows])
            else:
                _walk_multiway(self.feature, self.threshold, self.left, self.branches, prepared[rows], reached[rows])
        return reached

    def rows_at(self, node: int, prepared: Floats) -> Ints:
        """Which rows pass through a node."""
        rows, path = np.arange(len(prepared)), self.path_to(node)
        for above, below in pairwise(path):
            branch = below - self.left[above]
            if self.has_labels(above):
                rows = rows[prepared[rows, self.feature[above] + branch] > HAS_LABEL]
            else:
                rows = rows[(prepared[rows, self.feature[above]] > self.threshold[above]) == branch]
        return rows

    def totals(self, amounts: Floats) -> Floats:
        """For each node, its own amount plus those of all the nodes below it."""
        totals, asking = amounts.astype(float), np.flatnonzero(self.asks)
        for level in np.split(asking, np.flatnonzero(np.diff(self.depth[asking])) + 1)[::-1]:
            pause_point()
            counts = self.child_counts[level]
            totals[level] += np.add.reduceat(totals[self.children_of(level)], counts.cumsum() - counts)
        return totals

    @lazy
    def leaf_counts(self) -> Ints:
        """How many leaves each node's branch has."""
        return self.totals((~self.asks).astype(float)).astype(int)

    def decreases(self, width: int) -> Floats:
        """How much of the root's impurity the questions about each input remove.

        What a multiway question removes is shared among its labels by their numbers of rows.
        """
        features, removed = self.feature, self.gain * self.weight * self.asks / self.weight[0]
        if self.branches is not None:
            children = self.nodes[1:]
            parents = self.parent[children]
            features = self.feature[parents] + (children - self.left[parents]) * (self.branches[parents] > 0)
            removed = removed[parents] * self.weight[children] / self.weight[parents]
        return np.bincount(features, removed, width).astype(float)


def check_tree(feature: Ints, threshold: Floats, left: Ints, width: int) -> None:
    """Compiled code does not check its indices, so a tree from a damaged file must not get past this."""
    sound = 0 < len(left) == len(feature) == len(threshold)
    for node in range(len(left) if sound else 0):
        sound &= 0 <= feature[node] < width and threshold[node] == threshold[node]  # and so not NaN
        sound &= (left[node] == node) if threshold[node] == np.inf else (node < left[node] < len(left) - 1)
    if not sound:
        raise ValueError("The tree is damaged, or it was grown on other inputs.")


@compiled(work=lambda feature, threshold, left, prepared, reached: len(left) + 20 * len(prepared))
def _walk(feature: IntVector, threshold: Vector, left: IntVector, prepared: Matrix, reached: OutIntVector) -> None:
    """Move each row down from the node in `reached`, until it is in a leaf."""
    check_tree(feature, threshold, left, prepared.shape[1])
    # Each step must wait for the one before, so a few rows take turns: the processor works on them side by side.
    for first in range(0, len(prepared), _ROWS_TOGETHER):
        x, at = prepared[first : first + _ROWS_TOGETHER], reached[first : first + _ROWS_TOGETHER]
        moving = True
        while moving:
            moving = False
            for row in range(len(at)):
                node = np.uint64(at[row])
                child = left[node] + (x[row, np.uint64(feature[node])] > threshold[node])
                moving |= child != at[row]
                at[row] = child


@compiled(work=lambda feature, threshold, left, branches, prepared, reached: len(left) + 20 * len(prepared))
def _walk_multiway(
    feature: IntVector, threshold: Vector, left: IntVector, branches: IntVector, prepared: Matrix, reached: OutIntVector
) -> None:
    check_tree(feature, threshold, left, prepared.shape[1])
    sound = len(branches) == len(left)
    for node in range(len(left) if sound else 0):
        if left[node] != node:
            sound &= 0 <= branches[node] <= min(prepared.shape[1] - feature[node], len(left) - left[node])
    if not sound:
        raise ValueError("The tree is damaged, or it was grown on other inputs.")
    for row in range(len(prepared)):
        node, child = -1, 0
        while child != node:
            node = child
            if left[node] == node or not branches[node]:
                child = left[node] + (prepared[row, feature[node]] > threshold[node])
                continue
            for label in range(branches[node]):
                if prepared[row, feature[node] + label] > HAS_LABEL:
                    child = left[node] + label
        reached[row] = node


def shares_of(amounts: Floats) -> Floats:
    """The amounts, scaled to add up to 1, unless all are 0."""
    return amounts / (amounts.sum() or 1.0)
