"""Where to draw each node of a tree."""

from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ...pausing import pause_point
from .tree import Tree


def lay_out(tree: Tree) -> Floats:
    """Each node's place across, from 0, or NaN if it is cut off. Nodes of one level are in order, at least 1 apart."""
    nodes, places = tree.nodes, np.full(len(tree), np.nan)
    bounds = tree.depth[nodes].searchsorted(np.arange(tree.height + 2))
    levels = [nodes[start:stop] for start, stop in pairwise(bounds)]
    places[0] = 0.0
    # Children hang under their parents and push each other apart; then parents move over their children.
    for _ in range(2):
        for level in levels[1:]:
            pause_point()
            places[level] = _apart(places[tree.parent[level]] + np.arange(len(level)) % 2 - 0.5)
        for level in levels[-2::-1]:
            pause_point()
            asks, yes = tree.asks[level], tree.left[level]
            moves = (places[yes] + places[yes + asks]) / 2 - places[level]
            # A leaf has no children to follow, so it keeps beside its sibling.
            sibling = np.minimum(np.arange(len(level)) ^ 1, len(level) - 1)
            places[level] = _apart(places[level] + np.where(asks, moves, moves[sibling]))
    return places - np.nanmin(places)


def _apart(wanted: Floats) -> Floats:
    """Midway between pushing crowded neighbours to the right and pushing them to the left."""
    steps = np.arange(len(wanted))
    slack = wanted - steps
    return (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2 + steps
