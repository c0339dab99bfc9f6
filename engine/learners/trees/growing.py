"""Growing a tree: find the best question for a node, part its rows by the answer, and do the same for each side.

The rows are sorted once by each input. A node owns one stretch of each sorted list. Parting a stretch keeps the order
on both sides, so nothing is sorted again. Nodes are split in the order that they are made, which is level by level.
"""

from typing import Annotated, NamedTuple

import numpy as np

from ...arrays import Array, Floats, Ints, Layout, OutFlagVector, OutIntVector, OutMatrix, OutVector, Vector
from ...compiled import allocates_nothing, compiled
from ...pausing import chunks, pause_point
from .criteria import CRITERIA, NAMES, summarise
from .draws import child_seeds, shuffle_inputs
from .search import OutSeeds, Rules, Scratch, TreeSample, best_question, halfway, try_inputs
from .tree import Tree

NO_LIMIT = 2**31
CELLS_AT_ONCE = 1_000_000  # rows × inputs between pause points: about 5 ms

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
    sample: TreeSample, rules: Rules, rows: SortedRows, nodes: Nodes, scratch: Scratch, node: int, count: int
) -> tuple[int, int]:
    """Of the `count` nodes so far, take those from `node` on, until it is time to pause. Return both numbers anew.

    A very large node takes several calls. `scratch.tried` and `rows.parted` say how far it has come.
    """
    cells = 0
    while node < count and cells < CELLS_AT_ONCE:
        start, stop, value = nodes.start[node], nodes.stop[node], nodes.value[node]
        order, cells_an_input = rows.order[:, start:stop], (stop - start) * max(len(value) // 4, 1)
        inputs_at_once = max(CELLS_AT_ONCE // cells_an_input, 1)

        if not scratch.tried[0]:  # it starts as a leaf
            summary = summarise(rules.criterion, sample.targets, sample.weights, order[-1], value, scratch.sums)
            nodes.weight[node], nodes.impurity[node] = summary
            nodes.feature[node], nodes.threshold[node], nodes.left[node] = 0, np.inf, node
            nodes.gain[node] = nodes.gap[node] = 0.0
        weight, impurity = nodes.weight[node], nodes.impurity[node]

        large_enough = stop - start >= max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        if nodes.left[node] == node and impurity > 0 and large_enough and nodes.depth[node] < rules.max_depth:
            if rules.max_features and not scratch.tried[0]:
                shuffle_inputs(nodes.seed[node], scratch.features, scratch.lots)
            if not try_inputs(sample, rules, order, weight, value, scratch, inputs_at_once):
                break
            feature, yes, gain = best_question(sample, rules, order, weight, value, impurity, scratch)
            if yes:
                x = sample.columns[feature]
                below, above = x[order[feature, yes - 1]], x[order[feature, yes]]
                nodes.feature[node], nodes.threshold[node], nodes.left[node] = feature, halfway(below, above), count
                nodes.gain[node], nodes.gap[node] = gain, above - below
                nodes.start[count], nodes.stop[count] = start, start + yes
                nodes.start[count + 1], nodes.stop[count + 1] = start + yes, stop
                nodes.depth[count] = nodes.depth[count + 1] = nodes.depth[node] + 1
                nodes.seed[count], nodes.seed[count + 1] = child_seeds(nodes.seed[node])
                count += 2
                for i, row in enumerate(order[feature]):
                    rows.says_no[row] = i >= yes
                # The last level asks no questions, so it needs only the list by row number.
                rows.parted[0] = len(order) - 1 if nodes.depth[node] + 1 == rules.max_depth else 0
            cells += cells_an_input * len(order)

        if nodes.left[node] != node and not _part(rows, start, stop, nodes.feature[node], inputs_at_once):
            break
        cells += stop - start
        scratch.tried[0] = 0
        node += 1
    return node, count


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
    return Rules(CRITERIA[criterion], max_depth or NO_LIMIT, min_samples_split, min_samples_leaf, max_features)


class Grower:
    """Grows any number of trees on the same inputs, which it sorts once. Several threads may use it together."""

    def __init__(self, prepared: Floats, classes: int, rules: Rules) -> None:
        """`classes` is 0 for trees that predict numbers."""
        self.rules, self.outputs, self.criterion_name = rules, classes or 1, NAMES[rules.criterion]
        count, width = prepared.shape
        self.columns, self._order = np.empty((width, count)), np.empty((width + 1, count), np.uint32)
        for part in chunks(width, 100_000 // count):
            self.columns[part] = prepared[:, part].T
            self._order[part] = self.columns[part].argsort()
        self._order[-1] = np.arange(count)
        self._ones = np.ones(count)

    def sample(self, targets: Array, weights: Array | None = None) -> TreeSample:
        """Without `weights`, each row counts once."""
        return TreeSample(
            self.columns, np.asarray(targets, float), self._ones if weights is None else np.asarray(weights, float)
        )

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
        feature, left, depth, start, stop = np.empty((5, most), np.int64)
        threshold, weight, impurity, gain, gap = np.empty((5, most))
        value, seeds = np.empty((most, self.outputs)), np.empty(most, np.uint64)
        nodes = Nodes(feature, threshold, left, depth, weight, value, impurity, gain, gap, start, stop, seeds)
        depth[0], start[0], stop[0], seeds[0] = 0, 0, size, seed
        scratch, done, count = Scratch.sized(size, width, self.outputs), 0, 1
        while done < count:
            pause_point()
            done, count = _grow_nodes(sample, self.rules, rows, nodes, scratch, done, count)
        fields: list[Array] = [array[:count].copy() for array in nodes[:-3]]
        return Tree(*fields)
