"""The parts of a working that any tree has: a node's impurity, its candidate questions, and the way to a leaf."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...core.model import Schema
from ...explain.explanation import Formula
from ...explain.expression import Expression, Mark, Number, total
from ...explain.notation import counted, digits_apart, figure, series
from ...explain.sums import shortened
from ...explain.working import Block, Details, Entry, Row, Rule, ValueTable
from .candidates import Candidate, NodeSearch
from .formulas import (
    NodeMarker,
    answer,
    asked_formula,
    branches,
    conditions,
    counts,
    gain_formula,
    impurity_formula,
    mean_of,
    node_mark,
    question,
    split_formulas,
)
from .tree import Tree

MOST_CLASSES_ACROSS = 4
_FEW_CANDIDATES, _FEW_QUESTIONS = 40, 12  # more than these are listed only on request


def on_request(title: str, blocks: Callable[[], Sequence[Block]], few: bool) -> list[Block]:
    """Blocks that are folded away under a title, unless they are few."""
    return list(blocks()) if few else [Details(title, blocks)]


def class_table(schema: Schema, tree: Tree, node: int, mark: Mark | None) -> ValueTable:
    """How much of each class a node holds, and its share p."""
    assert schema.classes is not None
    classes, held, size = schema.classes, counts(tree, node), tree.weight[node]

    def row(label: int) -> Row:
        share = Formula("p", tree.value[node, label], "", Number(held[label]) / size, mark)
        return Row((str(classes[label]), held[label], share), mark)

    return ValueTable(("class", "weight" if tree.is_weighted else "points", "p"), len(held), row, 0, ("n", size, ""))


def path_blocks(schema: Schema, tree: Tree, path: list[int], prepared: Floats) -> list[Block]:
    """Every question that one row meets."""

    def asked() -> list[Block]:
        return [asked_formula(schema, tree, node, child, prepared) for node, child in pairwise(path)]

    return on_request(f"The {counted(len(path) - 1, 'question')}", asked, len(path) <= _FEW_QUESTIONS)


@dataclass(frozen=True, eq=False)
class NodeWorking:
    """Writes out the search in one node."""

    schema: Schema
    search: NodeSearch
    mark: NodeMarker = node_mark
    target: str = "y"  # the symbol of the numbers that a regression tree learns

    @property
    def criterion(self) -> str:
        return self.search.grower.criterion_name

    @property
    def _has_classes(self) -> bool:
        return self.search.grower.outputs > 1

    # The node

    def impurity(self, side: str = "before") -> list[Block]:
        """The node's class shares or mean, and from them its impurity."""
        tree, node = self.search.tree, self.search.node
        impurity = impurity_formula(tree, node, self.criterion, side, mark=self.mark, target=self.target)
        if self._has_classes:
            return [class_table(self.schema, tree, node, self.mark(node)), impurity]
        return [*self._spread(node, self.search.rows), impurity]

    def _spread(self, node: int, rows: Ints) -> list[Block]:
        """A regression node's mean, and the sum of squares about it."""
        tree, y, mark = self.search.tree, self.target, self.mark(node)
        mean, size = tree.value[node, 0], tree.weight[node]
        added = self._sum(rows, Number, lambda values: values)
        return [
            Formula(mean_of(y), mean, f"Σ {y} / n", added / size, mark),
            Formula(f"Σ({y} − {mean_of(y)})²", tree.impurity[node] * size, "", self._squares(rows, mean), mark),
        ]

    def _sum(self, rows: Ints, term: Callable[[float], Expression], terms: Callable[[Floats], Floats]) -> Expression:
        """Σ term(y), in which a row counts as often as it was drawn. `terms` does the same for many y at once."""
        y, times = self.search.sample.targets[rows], self.search.sample.weights[rows]

        def weighted(i: int) -> Expression:
            return term(y[i]) if times[i] == 1 else Number(times[i]) * term(y[i])

        return total(shortened(len(rows), 4, weighted, lambda i: times[i:] @ terms(y[i:])))

    def _squares(self, rows: Ints, mean: float) -> Expression:
        return self._sum(rows, lambda y: (Number(y) - mean) ** 2, lambda y: (y - mean) ** 2)

    # The candidates

    def candidates(self) -> list[Block]:
        """The gain of every question that the node could ask."""
        search, name = self.search, self.criterion
        blocks: list[Block] = [
            self._introduction(),
            Rule(f"gain = {name} before − n_(yes) / n · {name} yes − n_(no) / n · {name} no"),
        ]
        if len(search.tried) == 1:
            return [*blocks, self._all_thresholds(search.tried)]
        blocks += ["The best question about each input:", self._best_of_inputs()]
        features = self.schema.preparation.features
        numbers = [feature for feature in search.tried if features[feature].level is None]
        if numbers:
            few = len(search.rows) * len(numbers) <= _FEW_CANDIDATES
            blocks += ["Every threshold:"] if few else []
            blocks += on_request("Every threshold", lambda: [self._all_thresholds(numbers)], few)
        return blocks

    def _introduction(self) -> str:
        search, features, sentences = self.search, self.schema.preparation.features, []
        if len(search.tried) < len(search.sample.columns):
            sentences.append(f"The node draws {len(search.tried):,} of the {len(features):,} inputs at random.")
        if any(features[feature].level is None for feature in search.tried):
            sentences.append("A threshold lies halfway between two neighbouring values of an input.")
        if (least := search.grower.rules.min_samples_leaf) > 1:
            sentences.append(f"A question must leave at least {least:,} points on each side.")
        if self._lists_classes:
            assert self.schema.classes is not None
            amounts = "weights" if search.tree.is_weighted else "counts"
            sentences.append(f"Each side lists its {amounts} of {series(list(map(str, self.schema.classes)))}.")
        return " ".join([*sentences, "Of equal questions, the first wins."])

    @property
    def _lists_classes(self) -> bool:
        return 1 < self.search.grower.outputs <= MOST_CLASSES_ACROSS

    @property
    def _columns(self) -> tuple[str, ...]:
        sides = ("yes side", "no side") if self._lists_classes else ("n_(yes)", "n_(no)")
        return "question", *sides, f"{self.criterion} yes", f"{self.criterion} no", "gain"

    def _best_of_inputs(self) -> ValueTable:
        search = self.search

        def row(place: int) -> Row:
            scan = search.scan(search.tried[place])
            if len(scan.cuts):
                return self._row(search.candidate(scan, scan.best))
            name = self.schema.preparation.features[scan.feature].name
            return Row((f"{name}: no split", *["–"] * (len(self._columns) - 1)))

        around = 0 if search.winner is None else search.tried.index(search.winner)
        return ValueTable(self._columns, len(search.tried), row, around)

    def _all_thresholds(self, inputs: list[int]) -> ValueTable:
        search, starts, around = self.search, [0], 0
        scan = lru_cache(maxsize=2)(search.scan)  # all scans together could be as large as the table
        for feature in inputs:
            if feature == search.winner:
                around = starts[-1] + scan(feature).best
            starts.append(starts[-1] + len(scan(feature).cuts))

        def row(place: int) -> Row:
            at = int(np.searchsorted(starts, place, "right")) - 1
            return self._row(search.candidate(scan(inputs[at]), place - starts[at]))

        return ValueTable(self._columns, starts[-1], row, around)

    def _row(self, candidate: Candidate) -> Row:
        stump, search = candidate.stump, self.search
        mark = Mark("threshold", (int(stump.feature[0]), float(stump.threshold[0])))
        sides = branches(self.schema, stump, 0)
        gain = gain_formula(self.schema, stump, 0, lambda _: mark)
        cells = (
            question(self.schema, stump, 0),
            *(self._holding(stump, side.node) for side in sides),
            *(self._side_impurity(candidate, side.node, side.answer, mark) for side in sides),
            replace(gain, digits=digits_apart([gain.result, search.tree.gain[search.node]])),
        )
        return Row(cells, mark, candidate.wins)

    def _holding(self, tree: Tree, node: int) -> Entry:
        return ", ".join(map(figure, counts(tree, node))) if self._lists_classes else float(tree.weight[node])

    def _side_impurity(self, candidate: Candidate, node: int, side: str, mark: Mark) -> Formula:
        stump = candidate.stump
        formula = impurity_formula(stump, node, self.criterion, side, mark=lambda _: mark, target=self.target)
        if self._has_classes:
            return formula
        return replace(formula, work=self._squares(candidate.rows[node], stump.value[node, 0]) / stump.weight[node])

    # The winner

    def split(self) -> list[Block]:
        """What each side of the winning question holds, and its gain in full."""
        tree, node = self.search.tree, self.search.node
        sides = branches(self.schema, tree, node)

        def row(place: int) -> Row:
            child = sides[place].node
            held = [self._holding(tree, child)] if self._lists_classes else []
            predicted = answer(self.schema, tree.value[child])
            return Row((sides[place].answer, *held, tree.weight[child], predicted), self.mark(child))

        columns = "answer", *(["by class"] if self._lists_classes else []), "n", "predicts"
        blocks: list[Block] = [
            f"The node asks “{question(self.schema, tree, node)}?”",
            ValueTable(columns, len(sides), row),
        ]
        *impurities, gain = split_formulas(self.schema, tree, node, self.criterion, self.mark)[1:]
        for side, impurity in zip(sides, impurities, strict=True):
            if not self._has_classes:
                rows = np.intersect1d(self.search.rows, tree.rows_at(side.node, self.search.prepared), True)
                blocks += [f"Where the answer is {side.answer}:", *self._spread(side.node, rows)]
            blocks.append(impurity)
        return [*blocks, gain]

    # A whole tree

    def whole_tree(self) -> list[Block]:
        """For a tree of an ensemble: the search at its root, and then its other questions."""
        tree = self.search.tree
        if not tree.asks[0]:
            return [*self.impurity(""), "No question is asked, so the tree is one leaf."]
        blocks = [*self.impurity(), *self.candidates(), *self.split()]
        asking = np.flatnonzero(tree.asks)[1:]
        if not len(asking):
            return blocks

        def row(place: int) -> Row:
            node = int(asking[place])
            impurity = impurity_formula(tree, node, self.criterion, mark=self.mark, target=self.target)
            cells = conditions(self.schema, tree, node), question(self.schema, tree, node), tree.weight[node], impurity
            return Row((*cells, gain_formula(self.schema, tree, node, self.mark)), self.mark(node))

        table = ValueTable(("where", "question", "n", self.criterion, "gain"), len(asking), row)
        return [*blocks, "The nodes below choose their questions in the same way:", table]
