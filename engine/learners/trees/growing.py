"""Growing a tree: find the best question for a node, part its rows by the answer, and do the same for each side.

The rows are sorted once by each input. A node owns one stretch of each sorted list. Parting a stretch keeps the order
on both sides, so nothing is sorted again. Nodes are split in the order that they are made, which is level by level.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np

from ...arrays import Array, Flags, Floats, Ints, Layout, OutFlagVector, OutIntVector, OutMatrix, OutVector, Vector
from ...compiled import allocates_nothing, compiled
from ...pausing import chunks, pause_point
from .criteria import CRITERIA, NAMES, summarise
from .draws import child_seed, shuffle_inputs
from .search import OutSeeds, Rules, Scratch, TreeSample, best_question, halfway, try_inputs
from .tree import HAS_LABEL, Tree

NO_LIMIT = 2**31
CELLS_AT_ONCE = 1_000_000  # rows × inputs between pause points: about 5 ms
_SAME_SHARE = 1e-10

# Row numbers are unsigned, so that compiled code need not allow for negative indices.
RowLists = Annotated[Ints, Layout(np.uint32, 2)]
OutRowLists = Annotated[Ints, Layout(np.uint32, 2, written=True)]
OutRows = Annotated[Ints, Layout(np.uint32, 1, written=True)]


class Nodes(NamedTuple):
    """A tree while it grows: the fields of `Tree`, with room for more nodes, and three that only growing needs."""

    feature: OutIntVector
    threshold: OutVector
    left: OutIntVector
    depth: OutIntVector
    weight: OutVector
    value: OutMatrix
    impurity: OutVector
    gain: OutVector
    gap: OutVector
    branches: OutIntVector
    start: OutIntVector  # the node's rows are order[:, start:stop]
    stop: OutIntVector
    seed: OutSeeds


class SortedRows(NamedTuple):
    """The rows of all nodes, and room to part them in."""

    order: OutRowLists  # a list for each input, in order of that input; then one in order of row number
    says_no: OutFlagVector  # for each row
    spare: OutRows
    parted: OutIntVector  # one number: how many lists of the node are parted so far


def _growing_work(sample: TreeSample, rules: Rules, rows: SortedRows, nodes: Nodes, *_: object) -> float:
    return 10 * rows.order.size * min(rules.max_depth, 10) * nodes.value.shape[1]


@compiled(work=_growing_work)
def _grow_nodes(
    sample: TreeSample, rules: Rules, rows: SortedRows, nodes: Nodes, scratch: Scratch, node: int, count: int, room: int
) -> tuple[int, int]:
    """Of the `count` nodes so far, take those from `node` on, until it is time to pause. Return both numbers anew.

    A very large node takes several calls. `scratch.tried` and `rows.parted` say how far it has come.
    It also returns once there are more nodes than `room`, as the next one's children might not fit.
    """
    cells = 0
    while node < count <= room and cells < CELLS_AT_ONCE:
        start, stop, value = nodes.start[node], nodes.stop[node], nodes.value[node]
        order, cells_an_input = rows.order[:, start:stop], max(stop - start, 1) * max(len(value) // 4, 1)
        inputs_at_once = max(CELLS_AT_ONCE // cells_an_input, 1)

        if not scratch.tried[0]:  # it starts as a leaf
            nodes.weight[node] = nodes.impurity[node] = nodes.gain[node] = nodes.gap[node] = 0.0
            if start < stop:  # an empty branch keeps its parent's value
                summary = summarise(rules.criterion, sample.targets, sample.weights, order[-1], value, scratch.sums)
                nodes.weight[node], nodes.impurity[node] = summary
            nodes.feature[node], nodes.threshold[node], nodes.left[node], nodes.branches[node] = 0, np.inf, node, 0
        weight, impurity = nodes.weight[node], nodes.impurity[node]

        large_enough = stop - start >= max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        if nodes.left[node] == node and impurity > 0 and large_enough and nodes.depth[node] < rules.max_depth:
            if rules.max_features and not scratch.tried[0]:
                shuffle_inputs(nodes.seed[node], scratch.features, scratch.lots)
            if not try_inputs(sample, rules, order, weight, value, impurity, scratch, inputs_at_once):
                break
            feature, yes, gain = best_question(sample, rules, order, weight, value, impurity, scratch)
            if yes:
                nodes.feature[node], nodes.left[node], nodes.gain[node] = feature, count, gain
                nodes.branches[node] = labels = sample.labels[feature]
                if labels:
                    _branch_by_label(nodes, node, sample.columns[feature], order[feature])
                else:
                    _branch_in_two(nodes, node, sample.columns[feature], order[feature], yes, rows.says_no)
                for branch in range(max(labels, 2)):
                    nodes.depth[count], nodes.seed[count] = nodes.depth[node] + 1, child_seed(nodes.seed[node], branch)
                    count += 1
                # The last level asks no questions, so it needs only the list by row number.
                rows.parted[0] = len(order) - 1 if nodes.depth[node] + 1 == rules.max_depth else 0
            cells += cells_an_input * len(order)

        if nodes.branches[node]:
            if not _part_by_label(rows, nodes, node, sample.columns[nodes.feature[node]], inputs_at_once):
                break
        elif nodes.left[node] != node and not _part(rows, start, stop, nodes.feature[node], inputs_at_once):
            break
        cells += stop - start
        scratch.tried[0] = 0
        node += 1
    return node, count


@allocates_nothing
def _branch_in_two(nodes: Nodes, node: int, x: Floats, rows: Ints, yes: int, says_no: Flags) -> None:
    """Give the first `yes` of a node's rows, which are in order of `x`, to one child, and the rest to the other."""
    below, above, child = x[rows[yes - 1]], x[rows[yes]], nodes.left[node]
    nodes.threshold[node], nodes.gap[node] = halfway(below, above), above - below
    nodes.start[child], nodes.stop[child + 1] = nodes.start[node], nodes.stop[node]
    nodes.stop[child] = nodes.start[child + 1] = nodes.start[node] + yes
    for i, row in enumerate(rows):
        says_no[row] = i >= yes


@allocates_nothing
def _branch_by_label(nodes: Nodes, node: int, x: Floats, rows: Ints) -> None:
    """Give each label's rows to a child of its own. `rows` are in order of `x`, which numbers the labels."""
    nodes.threshold[node], i = HAS_LABEL, 0
    for label in range(nodes.branches[node]):
        child = nodes.left[node] + label
        nodes.start[child] = nodes.start[node] + i
        while i < len(rows) and x[rows[i]] == label:
            i += 1
        nodes.stop[child] = nodes.start[node] + i
        for output in range(nodes.value.shape[1]):
            nodes.value[child, output] = nodes.value[node, output]


@allocates_nothing
def _part_by_label(rows: SortedRows, nodes: Nodes, node: int, x: Floats, most: int) -> bool:
    """As `_part`, for a branch for each label. A child's `stop` moves on as it gets its rows."""
    start, stop, first = nodes.start[node], nodes.stop[node], nodes.left[node]
    for each in range(rows.parted[0], min(rows.parted[0] + most, len(rows.order))):
        rows.parted[0] += 1
        for child in range(first, first + nodes.branches[node]):
            nodes.stop[child] = nodes.start[child]
        for row in rows.order[each, start:stop]:
            child = first + int(x[row])
            rows.spare[nodes.stop[child]] = row
            nodes.stop[child] += 1
        for i in range(start, stop):
            rows.order[each, i] = rows.spare[i]
    return bool(rows.parted[0] == len(rows.order))


@allocates_nothing
def _part(rows: SortedRows, start: int, stop: int, feature: int, most: int) -> bool:
    """In up to `most` more lists, bring the rows that answer yes to the front. Return whether all lists are done."""
    for each in range(rows.parted[0], min(rows.parted[0] + most, len(rows.order))):
        rows.parted[0] += 1
        if each == feature:  # its own order already has them in front
            continue
        stretch = rows.order[each, start:stop]
        front = back = np.uint64(0)
        for row in stretch:
            # Writing to both sides is quicker than an `if`, whose outcome the processor could not foresee.
            no = np.uint64(rows.says_no[row])
            stretch[front] = rows.spare[back] = row
            front += np.uint64(1) - no
            back += no
        no_side = stretch[int(front) :]
        for i in range(len(no_side)):
            no_side[i] = rows.spare[i]
    return bool(rows.parted[0] == len(rows.order))


@compiled(work=lambda order, *_: order.size)
def _keep_weighted(order: RowLists, weights: Vector, kept: OutRowLists) -> None:
    """Copy each list without the rows whose weight is 0."""
    for each in range(len(order)):
        count = 0
        for row in order[each]:
            if count < kept.shape[1]:
                kept[each, count] = row
            count += weights[row] > 0


def rules_for(
    criterion: str, max_depth: int | None, min_samples_split: int, min_samples_leaf: int, max_features: int = 0
) -> Rules:
    """The rules that a learner's settings stand for."""
    depth, by_ratio = max_depth or NO_LIMIT, criterion == "gain_ratio"
    return Rules(CRITERIA[criterion], depth, min_samples_split, min_samples_leaf, max_features, by_ratio)


class Grower:
    """Grows any number of trees on the same inputs, which it sorts once. Several threads may use it together."""

    def __init__(self, prepared: Floats, classes: int, rules: Rules, labels: Sequence[int] = ()) -> None:
        """`classes` is 0 for trees that predict numbers.

        `labels` is for multiway trees: how many labels, and so prepared columns, each input has, or 0 for a number.
        """
        self.rules, self.outputs, self.criterion_name = rules, classes or 1, NAMES[rules.criterion]
        self.labels = np.array(labels, np.int64) if labels else np.zeros(prepared.shape[1], np.int64)
        self.features = np.arange(prepared.shape[1])  # the first prepared column of each input
        self._most_labels = max(labels, default=0)
        if self._most_labels:
            self.features = self.labels.clip(1).cumsum() - self.labels.clip(1)
            prepared = _with_numbered_labels(prepared, self.features, self.labels)
        count, width = prepared.shape
        self.columns, self._order = np.empty((width, count)), np.empty((width + 1, count), np.uint32)
        for part in chunks(width, 100_000 // count):
            self.columns[part] = prepared[:, part].T
            self._order[part] = self.columns[part].argsort()
        self._order[-1] = np.arange(count)
        self._ones = np.ones(count)
        self.row_weights: Floats | None = None  # class weights, which multiply the weights of every tree

    def sample(self, targets: Array, weights: Array | None = None) -> TreeSample:
        """Without `weights`, each row counts once."""
        weights = self._ones if weights is None else np.asarray(weights, float)
        if self.row_weights is not None:
            weights = weights * self.row_weights
        return TreeSample(self.columns, np.asarray(targets, float), weights, self.labels)

    def in_order(self, feature: int, rows: Ints) -> Ints:
        """Some rows in order of one input, as a node that holds them has them."""
        order, wanted = self._order[feature], np.zeros(len(self._ones), bool)
        wanted[rows] = True
        return order[wanted[order]].astype(np.int64)

    def grow(self, targets: Array, weights: Array | None = None, seed: int | np.integer = 0) -> Tree:
        """One tree. Rows of weight 0 are left out, and `seed` decides which inputs each node draws."""
        sample, (width, all_rows) = self.sample(targets, weights), self.columns.shape
        size = all_rows if weights is None else int(np.count_nonzero(weights))
        order, spare = np.empty((width + 1, size), np.uint32), np.empty(size, np.uint32)
        rows = SortedRows(order, np.empty(all_rows, bool), spare, np.zeros(1, np.int64))
        for part in chunks(width + 1, CELLS_AT_ONCE // all_rows):
            if size == all_rows:
                rows.order[part] = self._order[part]
            else:
                _keep_weighted(self._order[part], sample.weights, rows.order[part])

        most = 2 * min(size, 2 ** min(self.rules.max_depth, 30))
        feature, left, depth, branches, start, stop = np.empty((6, most), np.int64)
        threshold, weight, impurity, gain, gap = np.empty((5, most))
        value, seeds = np.empty((most, self.outputs)), np.empty(most, np.uint64)
        nodes = Nodes(feature, threshold, left, depth, weight, value, impurity, gain, gap, branches, start, stop, seeds)
        depth[0], start[0], stop[0], seeds[0] = 0, 0, size, seed
        scratch, done, count = Scratch.sized(size, width, self.outputs), 0, 1
        while done < count:
            pause_point()
            if self._most_labels:  # empty branches make more nodes than rows can account for
                nodes = _with_room(nodes, count + self._most_labels + 2)
            room = len(nodes.left) - self._most_labels - 2 if self._most_labels else most
            done, count = _grow_nodes(sample, self.rules, rows, nodes, scratch, done, count, room)
        fields: list[Array] = [array[:count].copy() for array in nodes[:-4]]
        tree = Tree(*fields)
        if self.row_weights is not None:
            tree = replace(tree, value=_with_exact_ties(tree.value), row_counts=(nodes.stop - nodes.start)[:count])
        if self._most_labels:
            return replace(tree, feature=self.features[tree.feature], branches=nodes.branches[:count].copy())
        return tree


def _with_exact_ties(shares: Floats) -> Floats:
    """Sums of class weights are rounded, which must not decide between classes that weigh the same."""
    largest = shares.max(axis=1, keepdims=True)
    return np.where(shares >= largest * (1 - _SAME_SHARE), largest, shares)


def _with_numbered_labels(prepared: Floats, features: Ints, labels: Ints) -> Floats:
    """One column for each input, in which a label is its position among the input's labels."""
    columns = prepared[:, features]
    for column in np.flatnonzero(labels):
        pause_point()
        columns[:, column] = prepared[:, features[column] : features[column] + labels[column]].argmax(axis=1)
    return columns


def _with_room(nodes: Nodes, needed: int) -> Nodes:
    if needed <= len(nodes.left):
        return nodes
    longer: list[Array] = [np.resize(array, (2 * needed, *array.shape[1:])) for array in nodes]
    return Nodes(*longer)
