"""The working of the search in one node of a tree: its impurity, its candidate questions, and the winning split."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...arrays import Floats, Ints
from ...core.model import Schema
from ...explain.expression import Expression, Mark, Number, total
from ...explain.formula import Formula
from ...explain.notation import ROUNDING_ERROR, digits_apart, figure, literal, series
from ...explain.sums import shortened
from ...explain.working import Block, Details, Entry, Row, Rule, ValueTable, on_request
from .candidates import Candidate, NodeSearch
from .formulas import (
    NodeMarker,
    answer,
    branches,
    conditions,
    counts,
    gain_formula,
    impurity_formula,
    mean_of,
    node_mark,
    question,
    ratio_formulas,
    split_formulas,
)
from .tree import Tree
from .working import MOST_CLASSES_ACROSS, candidate_mark, class_table

_FEW_CANDIDATES, _FEW_INPUTS = 40, 6  # more than these are listed only on request


def _mean(tree: Tree, node: int) -> float:
    """Of a regression node. Values that cancel, as residuals do, leave only rounding error, which is 0 by hand."""
    mean = float(tree.value[node, 0])
    return 0.0 if mean**2 < 1e-20 * tree.impurity[node] else mean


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

    @property
    def _multiway(self) -> bool:
        return self.search.tree.branches is not None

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
        mean, size = _mean(tree, node), tree.weight[node]
        added = self._sum(rows, Number, lambda values: values)
        q = "" if tree.row_counts is None else " q · "
        return [
            Formula(mean_of(y), mean, f"Σ{q or ' '}{y} / n", added / size, mark),
            Formula(
                f"Σ{q}({y} − {mean_of(y)})²", tree.impurity[node] * size, "", self._squares(tree, node, rows), mark
            ),
        ]

    def _sum(self, rows: Ints, term: Callable[[float], Expression], terms: Callable[[Floats], Floats]) -> Expression:
        """Σ term(y), in which a row counts by its weight. `terms` does the same for many y at once."""
        y, times = self.search.sample.targets[rows], self.search.sample.weights[rows]

        def weighted(i: int) -> Expression:
            return term(y[i]) if times[i] == 1 else Number(times[i]) * term(y[i])

        return total(shortened(len(rows), 4, weighted, lambda i: times[i:] @ terms(y[i:])))

    def _squares(self, tree: Tree, node: int, rows: Ints) -> Expression:
        mean = _mean(tree, node)
        if 0 < tree.impurity[node] <= (ROUNDING_ERROR * mean) ** 2:
            return Number(tree.impurity[node] * tree.weight[node], remark="only rounding error")
        return self._sum(rows, lambda y: (Number(y) - mean) ** 2, lambda y: (y - mean) ** 2)

    # The candidates

    def candidates(self) -> list[Block]:
        """The gain of every question that the node could ask."""
        search, name = self.search, self.criterion
        features, by_ratio = self.schema.preparation.features, search.grower.rules.by_ratio
        numbers = [feature for feature in search.tried if features[feature].level is None]
        rule = f"gain = {name} before − n_(yes) / n · {name} yes − n_(no) / n · {name} no"
        if self._multiway:
            rule = f"gain = {name} before − Σ(n_(branch) / n · {name} of the branch)"
        blocks: list[Block] = [self._introduction(), Rule(rule, "each fraction is a branch's share")]
        if len(search.tried) == len(numbers) == 1:
            return [*blocks, self._all_thresholds(numbers)]
        if self._multiway:
            blocks += on_request("Each input in full", self._each_input, len(search.tried) <= _FEW_INPUTS)
            if not by_ratio:
                blocks += ["All the gains:", self._best_of_inputs(("question", "gain"), self._gain_row)]
            if name == "entropy" and not by_ratio:
                blocks.append(Details("The gain ratios, which C4.5 would compare", self._ratios))
        else:
            blocks += ["The best question about each input:", self._best_of_inputs(self._columns, self._row)]
        if by_ratio:
            blocks += ["The largest gain ratio wins:", *self._ratios()]
        if numbers:
            few = len(search.rows) * len(numbers) <= _FEW_CANDIDATES
            blocks += ["Every threshold:"] if few else []
            blocks += on_request("Every threshold", lambda: [self._all_thresholds(numbers)], few)
        return blocks

    def _introduction(self) -> str:
        search, features, sentences = self.search, self.schema.preparation.features, []
        if len(search.tried) < len(search.sample.columns):
            sentences.append(
                f"The node draws {len(search.tried):,} of the {len(search.sample.columns):,} inputs at random."
            )
        if any(features[feature].level is None for feature in search.tried):
            sentences.append("A threshold lies halfway between two neighbouring values of an input.")
        if (least := search.grower.rules.min_samples_leaf) > 1:
            sentences.append(f"A question must leave at least {least:,} points in each branch that has any.")
        if self._lists_classes:
            assert self.schema.classes is not None
            amounts = "weights" if search.tree.is_weighted else "counts"
            sentences.append(f"Each branch lists its {amounts} of {series(list(map(str, self.schema.classes)))}.")
        return " ".join([*sentences, "Of equal questions, the first wins."])

    @property
    def _lists_classes(self) -> bool:
        return 1 < self.search.grower.outputs <= MOST_CLASSES_ACROSS

    @property
    def _columns(self) -> tuple[str, ...]:
        sides = ("yes side", "no side") if self._lists_classes else ("n_(yes)", "n_(no)")
        return "question", *sides, f"{self.criterion} yes", f"{self.criterion} no", "gain"

    def _best_of_inputs(self, columns: Sequence[str], write: Callable[[Candidate], Row]) -> ValueTable:
        search = self.search

        def row(place: int) -> Row:
            scan = search.scan(search.tried[place])
            if len(scan.cuts):
                return write(search.candidate(scan, scan.best))
            feature = self.schema.preparation.features[scan.feature]
            name = self.schema.preparation.names[feature.source] if scan.labels else feature.name
            return Row((f"{name}: no split", *["–"] * (len(columns) - 1)))

        around = 0 if search.winner is None else search.tried.index(search.winner)
        return ValueTable(columns, len(search.tried), row, around)

    def _each_input(self) -> list[Block]:
        """For each input that can part the points: the branches of its best question, and its gain."""
        blocks: list[Block] = []
        for scan in map(self.search.scan, self.search.tried):
            if len(scan.cuts):
                candidate = self.search.candidate(scan, scan.best)
                asked = question(self.schema, candidate.stump, 0)
                blocks += [
                    self._branch_table(candidate, asked),
                    replace(self._gain(candidate), name=f"gain({literal(asked)})", rule=""),
                ]
        return blocks

    def _branch_table(self, candidate: Candidate, asked: str) -> ValueTable:
        stump, mark = candidate.stump, candidate_mark(candidate.stump)
        sides = branches(self.schema, stump, 0)

        def row(place: int) -> Row:
            node, said = sides[place]
            held = [self._holding(stump, node)] if self._lists_classes else []
            return Row((said, *held, stump.weight[node], self._side_impurity(candidate, node, said, mark)), mark)

        columns = literal(asked), *(["by class"] if self._lists_classes else []), "n_(branch)", self.criterion
        return ValueTable(columns, len(sides), row)

    def _gain(self, candidate: Candidate) -> Formula:
        """With enough digits to tell it from the winner's."""
        gain = gain_formula(self.schema, candidate.stump, 0, lambda _: candidate_mark(candidate.stump))
        return replace(gain, digits=digits_apart([gain.result, self.search.tree.gain[self.search.node]]))

    def _gain_row(self, candidate: Candidate) -> Row:
        cells = question(self.schema, candidate.stump, 0), self._gain(candidate)
        return Row(cells, candidate_mark(candidate.stump), candidate.wins)

    def _ratios(self) -> list[Block]:
        def row(candidate: Candidate) -> Row:
            cells, mark, wins = self._gain_row(candidate)
            return Row(
                (*cells, *ratio_formulas(candidate.stump, 0, lambda _: candidate_mark(candidate.stump))), mark, wins
            )

        return [
            Rule("split information = −Σ share · log₂ share", "over the branches' shares of the n points"),
            Rule("gain ratio = gain / split information"),
            self._best_of_inputs(("question", "gain", "split information", "gain ratio"), row),
        ]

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
        stump, mark = candidate.stump, candidate_mark(candidate.stump)
        sides = branches(self.schema, stump, 0)
        cells = (
            question(self.schema, stump, 0),
            *(self._holding(stump, side.node) for side in sides),
            *(self._side_impurity(candidate, side.node, side.answer, mark) for side in sides),
            self._gain(candidate),
        )
        return Row(cells, mark, candidate.wins)

    def _holding(self, tree: Tree, node: int) -> Entry:
        return ", ".join(map(figure, counts(tree, node))) if self._lists_classes else float(tree.weight[node])

    def _side_impurity(self, candidate: Candidate, node: int, side: str, mark: Mark) -> Formula:
        stump = candidate.stump
        formula = impurity_formula(stump, node, self.criterion, side, mark=lambda _: mark, target=self.target)
        if self._has_classes or not stump.weight[node]:
            return formula
        return replace(formula, work=self._squares(stump, node, candidate.rows[node]) / stump.weight[node])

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
        for side, impurity in zip(sides, impurities, strict=False):
            if not self._has_classes and tree.weight[side.node]:
                rows = np.intersect1d(self.search.rows, tree.rows_at(side.node, self.search.prepared), True)
                blocks += [f"Where the answer is {side.answer}:", *self._spread(side.node, rows)]
            blocks.append(impurity)
        ratios = ratio_formulas(tree, node, self.mark) if self.search.grower.rules.by_ratio else ()
        return [*blocks, gain, *ratios]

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
