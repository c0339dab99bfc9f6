"""Trees on a grid. If its axes are inputs, every node is a rectangle, so leaves are painted and not predicted."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from ...arrays import Array, Floats, Ints, IntVector, Layout, Matrix, OutIntMatrix, Vector
from ...compiled import allocates_nothing, compiled
from ...data.grid import Grid
from ...pausing import chunks, pause_point
from .tree import HAS_LABEL, Tree, check_tree

OutPlanes = Annotated[Floats, Layout(np.float64, 3, written=True)]  # shaped (outputs, rows, columns)


class TreeOnGrid(NamedTuple):
    """A tree's questions, and a grid whose axes are inputs."""

    feature: IntVector
    threshold: Vector
    left: IntVector
    origin: Vector  # the values of the other inputs
    across: int  # the input along each axis, or −1
    up: int
    xs: Vector
    ys: Vector


def _on_grid(tree: Tree, grid: Grid) -> TreeOnGrid:
    assert grid.axes is not None
    across, up = grid.axes[0], -1 if grid.axes[1] is None else grid.axes[1]
    return TreeOnGrid(tree.feature, tree.threshold, tree.left, grid.origin, across, up, grid.xs, grid.ys)


@allocates_nothing
def _first_above(values: Floats, start: int, stop: int, threshold: float) -> int:
    """Binary search in `values[start:stop]`."""
    while start < stop:
        middle = (start + stop) // 2
        if values[middle] <= threshold:
            start = middle + 1
        else:
            stop = middle
    return start


@compiled(work=lambda on, spans: 20 * len(spans))
def _find_spans(on: TreeOnGrid, spans: OutIntMatrix) -> None:
    check_tree(on.feature, on.threshold, on.left, len(on.origin))
    spans[0, 1], spans[0, 3] = len(on.xs), len(on.ys)
    for node in range(len(spans)):
        yes, feature, threshold = on.left[node], on.feature[node], on.threshold[node]
        if yes == node:
            continue
        for side in range(4):
            spans[yes, side] = spans[yes + 1, side] = spans[node, side]
        if feature == on.up:
            spans[yes, 3] = spans[yes + 1, 2] = _first_above(on.ys, spans[node, 2], spans[node, 3], threshold)
        elif feature == on.across:
            spans[yes, 1] = spans[yes + 1, 0] = _first_above(on.xs, spans[node, 0], spans[node, 1], threshold)
        else:  # a question about any other input sends the whole grid one way
            spans[yes, 1] = spans[yes + 1, 0] = spans[node, 1 if on.origin[feature] <= threshold else 0]


def _spans(tree: Tree, grid: Grid) -> Ints:
    """The cells of each node: its first and stop column, then its first and stop row. Shaped (nodes, 4)."""
    spans = np.zeros((len(tree), 4), np.int64)
    _find_spans(_on_grid(tree, grid), spans)
    return spans


def boxes(tree: Tree, grid: Grid) -> Floats:
    """Each node's left, right, bottom and top on the grid's plane, shaped (4, nodes). It holds left < x ≤ right.

    A node that the plane misses, or that is cut off from its root, has left ≥ right.
    """
    assert grid.axes is not None
    edges = np.unique(np.append(tree.threshold, [-np.inf, np.inf]))
    return edges[_spans(tree, Grid.along(grid.origin, grid.axes, edges[1:], edges[1:])).T]


def multiway_boxes(tree: Tree, origin: Floats, axes: Sequence[int | None], bands: Floats) -> Floats:
    """As `boxes`, for a multiway tree, whose nodes are rectangles even where an axis shows labels.

    `axes` are the first prepared columns of the inputs on show, and `origin` has the values of the others. `bands`
    gives each label's column the two edges of its band along an axis, shaped (2, columns).
    """
    assert tree.branches is not None
    sides, level = np.zeros((4, len(tree))), np.array([0])
    sides[:, 0] = -np.inf, np.inf, -np.inf, np.inf
    while len(level := tree.children_of(level)):
        pause_point()
        parents = tree.parent[level]
        feature, threshold, branch = tree.feature[parents], tree.threshold[parents], level - tree.left[parents]
        by_label = tree.branches[parents] > 0
        column = feature + branch * by_label
        low = np.where(by_label, bands[0, column], np.where(branch, threshold, -np.inf))
        high = np.where(by_label, bands[1, column], np.where(branch, np.inf, threshold))
        met = np.where(by_label, origin[column] > HAS_LABEL, (origin[column] > threshold) == branch)
        own = sides[:, parents]
        for axis, shown in enumerate(axes):
            along = feature == shown
            own[2 * axis, along] = np.maximum(own[2 * axis], low)[along]
            own[2 * axis + 1, along] = np.minimum(own[2 * axis + 1], high)[along]
            met |= along
        sides[:, level] = np.where(met, own, 0.0)
    return sides


@compiled(work=lambda left, spans, values, planes, as_corners: 4 * values.size + (0 if as_corners else planes.size))
def _draw_leaves(left: IntVector, spans: OutIntMatrix, values: Matrix, planes: OutPlanes, as_corners: bool) -> None:
    if len(values) != len(left) or values.shape[1] != len(planes):
        raise ValueError("The tree is damaged.")
    for node in range(len(left)):
        first, stop, bottom, top = spans[node, 0], spans[node, 1], spans[node, 2], spans[node, 3]
        if left[node] != node or first == stop or bottom == top:
            continue
        for output in range(len(planes)):
            plane, value = planes[output], values[node, output]
            if as_corners:
                plane[bottom, first] += value
                plane[bottom, stop] -= value
                plane[top, first] -= value
                plane[top, stop] += value
            else:
                plane[bottom:top, first:stop] = value


def paint(tree: Tree, values: Array, grid: Grid) -> Floats:
    """From `values` shaped (nodes, outputs), that of the leaf at each point, shaped (*grid.shape, outputs)."""
    if grid.axes is None or tree.branches is not None:
        bands = chunks(len(grid.ys), 200_000 // (len(grid.xs) * (len(grid.origin) + 4)))
        reached = np.concatenate([tree.leaf_of(grid.rows(band)) for band in bands])
        return values.take(reached.reshape(grid.shape), axis=0)
    planes = np.empty((values.shape[1], *grid.shape))
    _draw_leaves(tree.left, _spans(tree, grid), values, planes, False)
    return planes.transpose(1, 2, 0)


def mark_corners(corners: Floats, tree: Tree, votes: Floats, grid: Grid) -> None:
    """Add each leaf's votes at two corners of its rectangle, and subtract them at the other two.

    `corners` is shaped (outputs, rows + 1, columns + 1). From it, `fill` gives the sum of any number of trees at once.
    """
    _draw_leaves(tree.left, _spans(tree, grid), votes, corners, True)


@compiled(work=lambda corners, sums: sums.size)
def _running_sums(corners: OutPlanes, sums: OutPlanes) -> None:
    for output in range(len(sums)):
        for row in range(sums.shape[1]):
            along = 0.0
            for column in range(sums.shape[2]):
                along += corners[output, row, column]
                sums[output, row, column] = along + sums[output, row - 1, column] if row else along


def fill(corners: Floats) -> Floats:
    """In each cell, the sum of all marks to its left and below it. Shaped (outputs, rows, columns)."""
    sums = np.empty(corners[:, 1:, 1:].shape)
    for outputs in chunks(len(sums), 16):
        _running_sums(corners[outputs], sums[outputs])
    return sums
