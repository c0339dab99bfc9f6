"""The order in which a grown tree's questions are added, and then pruned away."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...pausing import pause_point
from .tree import Tree

NEVER = 2**31


class PrunedBranch(NamedTuple):
    """A branch that pruning makes a leaf. A cost is Σ share of the rows · impurity, over leaves."""

    node: int
    leaves: int
    leaf_cost: float
    branch_cost: float
    alpha: float


@dataclass(frozen=True, eq=False)
class StepOrder:
    """A fully grown tree, and the node that each step splits or prunes."""

    grown: Tree
    splits: Ints  # the node split at each step from 1
    pruned: tuple[PrunedBranch, ...]  # the steps after those
    added: Ints  # the step at which each node gets its question
    removed: Ints  # and loses it

    @classmethod
    def of(cls, grown: Tree, most_leaves: int | None, alpha: float) -> "StepOrder":
        splits = np.flatnonzero(grown.asks) if most_leaves is None else _best_first(grown, most_leaves)
        added, removed = np.full((2, len(grown)), NEVER)
        added[splits] = np.arange(1, len(splits) + 1)
        pruned = _weakest_links(grown.keeping(added < NEVER), alpha, removed, len(splits)) if alpha else ()
        return cls(grown, splits, pruned, added, removed)

    def __len__(self) -> int:
        return len(self.splits) + len(self.pruned)

    def tree_at(self, step: int) -> Tree:
        return tree_at(self.grown, self.added, self.removed, step)

    def node_of(self, step: int) -> int:
        """The node that a step from 1 changes."""
        cut = self.pruned_at(step)
        return cut.node if cut else int(self.splits[step - 1])

    def pruned_at(self, step: int) -> PrunedBranch | None:
        """The branch that a step prunes, or None if it splits a node."""
        return self.pruned[step - len(self.splits) - 1] if step > len(self.splits) else None


def tree_at(grown: Tree, added: Ints, removed: Ints, step: int) -> Tree:
    """A grown tree with only the questions that it has after a step."""
    return grown.keeping((added <= step) & (step < removed))


def _best_first(tree: Tree, most: int) -> Ints:
    """The questions of a tree with up to `most` leaves. The next is the one that fits and removes most impurity."""
    removes, splits = tree.gain * tree.weight, list[int]()
    waiting = [(0.0, 0)] if tree.asks[0] else []
    leaves = 1
    while waiting and leaves < most:
        pause_point()
        node = heapq.heappop(waiting)[1]
        if leaves + tree.child_counts[node] - 1 > most:
            continue
        leaves += tree.child_counts[node] - 1
        splits.append(node)
        for child in tree.children(node):
            if tree.asks[child]:
                heapq.heappush(waiting, (-removes[child], child))
    return np.array(splits, dtype=int)


def costs(tree: Tree) -> Floats:
    """What each node costs as a leaf."""
    return tree.impurity * tree.weight / tree.weight[0]


def savings(tree: Tree) -> Floats:
    """How much less each node costs as a branch than as a leaf."""
    return tree.totals(tree.gain * tree.weight * tree.asks / tree.weight[0])


def _weakest_links(tree: Tree, limit: float, removed: Ints, step: int) -> tuple[PrunedBranch, ...]:
    """Cut the branch of least α = (its cost as a leaf − its cost now) / (leaves − 1), while α ≤ `limit`.

    Writes into `removed` the step, counting on from `step`, at which each question goes.
    """
    cost, saving, parent = costs(tree).tolist(), savings(tree).tolist(), tree.parent.tolist()
    extra_leaves = (tree.leaf_counts - 1).tolist()
    waiting = [(saving[node] / extra_leaves[node], node) for node in np.flatnonzero(tree.asks).tolist()]
    heapq.heapify(waiting)
    pruned: list[PrunedBranch] = []
    while waiting and waiting[0][0] <= limit:
        pause_point()
        listed, node = heapq.heappop(waiting)
        if not extra_leaves[node]:
            continue
        # Cutting a weaker branch below a node only raises its α, so an α is brought up to date when it is read.
        alpha = saving[node] / extra_leaves[node]
        if alpha > listed:
            heapq.heappush(waiting, (alpha, node))
            continue
        lost, count = saving[node], extra_leaves[node]
        branch_cost, below = 0.0, [node]
        for gone in below:
            if extra_leaves[gone]:
                extra_leaves[gone], removed[gone] = 0, step + len(pruned) + 1
                below += tree.children(gone)
            else:
                branch_cost += cost[gone]
        pruned.append(PrunedBranch(node, count + 1, cost[node], branch_cost, alpha))
        while (node := parent[node]) >= 0:
            saving[node] -= lost
            extra_leaves[node] -= count
    return tuple(pruned)
