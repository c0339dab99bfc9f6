"""On a plane that follows the inputs, every node is a rectangle. So surfaces are painted, not predicted."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array, Floats, Ints
from ...data.grid import Grid
from ...pausing import chunks
from .model import Joined, Tree


def boxes(trees: Sequence[Tree], grid: Grid) -> Floats:
    """Each node's left, right, bottom and top, shaped (4, nodes of all the trees). It holds left < x ≤ right.

    A node that the plane misses, or that is cut off from its root, has left ≥ right.
    """
    assert grid.axes is not None
    feature, threshold, left, roots, _ = Joined.of(trees)
    upright = feature == grid.axes[1]
    # A question about any other input sends the whole plane one way.
    fixed = np.where(grid.origin.take(feature) <= threshold, np.inf, -np.inf)
    cut = np.where(upright | (feature == grid.axes[0]), threshold, fixed)
    # Lower sides are kept negated, so that every side of a child is the lesser of its parent's and its own.
    asks = threshold < np.inf
    asking = asks.nonzero()[0]
    yes, side = left.take(asking), 2 * upright.take(asking)
    sides = np.full((len(left), 4), np.inf)
    sides[yes, side + 1], sides[yes + 1, side] = cut.take(asking), -cut.take(asking)
    above = np.arange(len(left))
    above[yes] = above[yes + 1] = asking
    sides[above == np.arange(len(left))] = -np.inf
    sides[roots] = np.inf
    # Each pass doubles how many ancestors a node has heard from.
    for _ in range(max(int(tree.depth[-1]) for tree in trees).bit_length()):
        np.minimum(sides, sides.take(above, axis=0), out=sides)
        above = above.take(above)
    return sides.T * [[-1], [1], [-1], [1]]


def leaf_cells(trees: Sequence[Tree], grid: Grid) -> tuple[Ints, Ints]:
    """The leaves that cover any of the grid, and for each its first and stop column, then first and stop row."""
    leaves = np.concatenate([tree.threshold for tree in trees]) == np.inf
    box = boxes(trees, grid).compress(leaves, axis=1)
    spans = np.concatenate([grid.xs.searchsorted(box[:2], "right"), grid.ys.searchsorted(box[2:], "right")])
    seen = (spans[0] < spans[1]) & (spans[2] < spans[3])
    return leaves.nonzero()[0][seen], spans.compress(seen, axis=1)


def paint(tree: Tree, values: Array, grid: Grid) -> Array:
    """The value of the leaf at each point of the grid, shaped (*grid.shape, outputs)."""
    if grid.axes is None:
        bands = chunks(len(grid.ys), 200_000 // (len(grid.xs) * (len(grid.origin) + 4)))
        reached = np.concatenate([tree.leaf_of(grid.rows(band)) for band in bands])
        return values.take(reached.reshape(grid.shape), axis=0)
    leaves, spans = leaf_cells([tree], grid)
    # Rows of the grid between two cuts are alike, so only the first of each band is painted.
    starts_band = np.zeros(len(grid.ys) + 1, dtype=int)
    starts_band[spans[2:]] = 1
    band = starts_band.cumsum() - 1
    spans[2:] = band.take(spans[2:])
    reached = np.empty((band[-1], len(grid.xs)), dtype=int)
    for part in chunks(len(leaves), 5000):
        for leaf, left, right, bottom, top in zip(leaves[part].tolist(), *spans[:, part].tolist(), strict=True):
            reached[bottom:top, left:right] = leaf
    return values.take(reached, axis=0).take(band[:-1], axis=0)


def mark_corners(corners: Floats, trees: Sequence[Tree], votes: Floats, columns: Ints, grid: Grid) -> None:
    """Add each leaf's votes at two corners of its rectangle and take them off at the other two.

    `corners` is shaped (outputs, rows + 1, columns + 1). `votes` has a row for each node of the trees, which goes
    to the outputs from that tree's entry in `columns` on. `fill` then gives the sum of any number of trees.
    """
    leaves, (left, right, bottom, top) = leaf_cells(trees, grid)
    planes = columns.repeat([len(tree) for tree in trees]).take(leaves) * corners[0].size
    bottom, top = planes + bottom * corners.shape[2], planes + top * corners.shape[2]
    places = np.concatenate([bottom + left, top + right, bottom + right, top + left])
    for output, amounts in enumerate(votes.take(leaves, axis=0).T):
        np.add.at(corners[output:].reshape(-1), places, np.concatenate([amounts, amounts, -amounts, -amounts]))


def fill(corners: Floats) -> Floats:
    """Shaped (outputs, rows, columns)."""
    sums = corners[:, :-1, :-1].cumsum(axis=2)
    # Whole rows at a time: NumPy's own running sum down columns is several times slower.
    for below, row in zip(sums.swapaxes(0, 1), sums.swapaxes(0, 1)[1:], strict=False):
        row += below
    return sums
