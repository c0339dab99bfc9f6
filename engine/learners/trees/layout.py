"""Where to draw each node of a tree, and which nodes to draw of a tree that is too large to read."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...lazy import lazy
from ...pausing import pause_point
from .tree import Tree


@dataclass(frozen=True, eq=False)
class Outline:
    """The nodes of a diagram, and their places."""

    tree: Tree  # without the questions of folded nodes
    mirrored: Flags  # the nodes whose two children are drawn the other way round, so that "yes" is on the left

    @lazy
    def levels(self) -> list[Ints]:
        """The nodes at each depth, from left to right."""
        tree, levels = self.tree, [np.array([0])]
        while len(children := tree.children_of(levels[-1])):
            pause_point()
            parents = tree.parent[children]
            levels.append(np.where(self.mirrored[parents], 2 * tree.left[parents] + 1 - children, children))
        return levels

    @lazy
    def nodes(self) -> Ints:
        """In reading order."""
        return np.concatenate(self.levels)

    @lazy
    def across(self) -> Floats:
        """Each node's place, from 0, or NaN if it is not drawn. Neighbours are at least 1 apart."""
        tree, places = self.tree, np.full(len(self.tree), np.nan)
        places[0] = 0.0
        # Children hang under their parents and push each other apart; then parents move over their children.
        for _ in range(2):
            for level in self.levels[1:]:
                pause_point()
                parents = tree.parent[level]
                offsets = level - tree.left[parents] - (tree.child_counts[parents] - 1) / 2
                places[level] = _apart(places[parents] + np.where(self.mirrored[parents], -offsets, offsets))
            for level in self.levels[-2::-1]:
                pause_point()
                asks, first = tree.asks[level], tree.left[level]
                moves = (places[first] + places[first + tree.child_counts[level] - asks]) / 2 - places[level]
                # A leaf has no children to follow, so it keeps beside its siblings.
                family = np.cumsum(np.diff(tree.parent[level], prepend=-1) != 0)
                usual = np.bincount(family, moves) / np.bincount(family, asks).clip(1)
                places[level] = _apart(places[level] + np.where(asks, moves, usual[family]))
        return places - np.nanmin(places)

    @lazy
    def slots(self) -> Floats:
        """How many nodes the diagram is wide and high."""
        return np.array([np.nanmax(self.across) + 1, len(self.levels)])

    def opening(self, nodes: set[int]) -> "Outline":
        """With every branch folded, except at these nodes."""
        unfolded = np.zeros(len(self.tree), bool)
        for node in sorted(nodes):  # parents come first
            unfolded[node] = not node or unfolded[self.tree.parent[node]]
        return Outline(self.tree.keeping(unfolded), self.mirrored)

    def top(self, slots: Floats) -> set[int]:
        """The nodes to unfold, so as to show as many whole levels as fit in `slots`. The root is always one."""
        opened = {0}
        for level, below in zip(self.levels[1:], self.levels[2:], strict=False):
            more = opened | set(level.tolist())
            if len(below) > slots[0] or (self.opening(more).slots > slots).any():
                break
            opened = more
        return opened


def _apart(wanted: Floats) -> Floats:
    """Midway between pushing crowded neighbours to the right and pushing them to the left."""
    steps = np.arange(len(wanted))
    slack = wanted - steps
    return (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2 + steps
