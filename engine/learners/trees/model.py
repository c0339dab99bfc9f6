"""A tree of questions as flat arrays, and the way that rows go down it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...lazy import lazy
from ...pausing import pause_point


@dataclass(frozen=True, eq=False)
class Tree:
    """One entry a node, level by level from the root. A node asks "is input `feature` ≤ `threshold`?".

    Yes leads to node `left` and no to `left` + 1. A leaf leads to itself, as its threshold is infinite.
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

    def __len__(self) -> int:
        return len(self.left)

    @lazy
    def asks(self) -> Flags:
        return self.threshold < np.inf

    @lazy
    def parent(self) -> Ints:
        """−1 for the root, and for nodes that `keeping` has cut off."""
        parent, asking = np.full(len(self), -1), np.flatnonzero(self.asks)
        parent[self.left[asking]] = parent[self.left[asking] + 1] = asking
        return parent

    @lazy
    def nodes(self) -> Ints:
        """Those that can be reached from the root."""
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
        """From the root to the node."""
        path = [node]
        while self.parent[path[-1]] >= 0:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def leaf_of(self, prepared: Floats) -> Ints:
        return descend([self], prepared)[0]

    def rows_at(self, node: int, prepared: Floats) -> Ints:
        """Which rows pass through a node."""
        rows, path = np.arange(len(prepared)), self.path_to(node)
        for above, below in pairwise(path):
            yes = prepared[rows, self.feature[above]] <= self.threshold[above]
            rows = rows[yes if below == self.left[above] else ~yes]
        return rows

    def decreases(self, width: int) -> Floats:
        """How much of the root's impurity the questions about each input remove."""
        removed = self.gain * self.weight * self.asks / self.weight[0]
        return np.bincount(self.feature, removed, width).astype(float)


class Joined(NamedTuple):
    """The questions of several trees, numbered through, so that all can be followed at once."""

    feature: Ints
    threshold: Floats
    left: Ints
    roots: Ints
    height: int  # no tree is deeper

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> "Joined":
        height = max(int(tree.depth[-1]) for tree in trees)
        if len(trees) == 1:
            return cls(trees[0].feature, trees[0].threshold, trees[0].left, np.zeros(1, dtype=int), height)
        sizes = np.array([len(tree) for tree in trees])
        roots = sizes.cumsum() - sizes
        return cls(
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.left for tree in trees]) + roots.repeat(sizes),
            roots,
            height,
        )


def descend(trees: Sequence[Tree], prepared: Floats) -> Ints:
    """The leaf that each row reaches in each tree, shaped (trees, rows)."""
    feature, threshold, left, roots, height = Joined.of(trees)
    count, width = prepared.shape
    cells, row_starts = prepared.ravel(), np.arange(0, count * width, width)
    if len(trees) > 1:
        row_starts = np.tile(row_starts, len(trees))
    reached = at = roots.repeat(count)
    moving: Ints | slice = slice(None)
    for level in range(1, height + 1):
        at = left.take(at) + (cells.take(row_starts + feature.take(at)) > threshold.take(at))
        # Setting aside the rows that have arrived costs about a level, so it is done now and then.
        if level % 4 == 0 and level < height:
            pause_point()
            reached[moving] = at
            going = (threshold.take(at) < np.inf).nonzero()[0]
            moving = going if isinstance(moving, slice) else moving.take(going)
            at, row_starts = at.take(going), row_starts.take(going)
            if not len(at):
                break
    reached[moving] = at
    return reached.reshape(len(trees), count) - roots[:, None]


def batches(trees: Sequence[Tree], rows: int = 0) -> Iterator[slice]:
    """Cover the trees in groups of a few milliseconds' work, with a pause point between them."""
    start = work = 0
    for position, tree in enumerate(trees):
        if work > 30_000:
            yield slice(start, position)
            pause_point()
            start, work = position, 0
        work += rows + len(tree)
    if trees:
        yield slice(start, len(trees))


def shares_of(amounts: Floats) -> Floats:
    """Scaled to add up to 1, unless all are 0."""
    return amounts / (amounts.sum() or 1.0)
