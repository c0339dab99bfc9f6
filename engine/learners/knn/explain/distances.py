"""The distances from one example to the stored points, and which of those are its neighbours."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....explain.expression import Expression, Mark, Number, absolute, largest, sqrt, total
from ....explain.formula import Formula
from ....explain.notation import counted, digits_apart, figure, subscript
from ....explain.sums import MOST_GAPS, shortened, squared_gaps
from ....explain.working import Block, Details, Entry, Row, Rule, Section, ValueTable
from ....lazy import lazy
from .. import leave_one_out
from ..model import KNNModel
from ..search import lengths

MOST_LINES = 10  # more distances than this are only in a table
_MOST_INPUT_COLUMNS = 4
_RULES = {"euclidean": "√(Σ (pᵢ − {}ᵢ)²)", "manhattan": "Σ abs(pᵢ − {}ᵢ)", "chebyshev": "max abs(pᵢ − {}ᵢ)"}


@dataclass(frozen=True, eq=False)
class Neighbours:
    """An example and its k neighbours. A rank counts from the nearest, and a position is among the stored points."""

    model: KNNModel
    example: Floats  # prepared
    keys: Ints
    left_out: int | None = None  # the example's own position, if it is a stored point that may not vote

    @lazy
    def positions(self) -> Ints:
        return self.model.examples.index.rows(self.keys)

    @lazy
    def distances(self) -> Floats:
        examples = self.model.examples
        return lengths(examples.points[self.positions] - self.example, examples.metric)

    @lazy
    def digits(self) -> int:
        """Enough to put the nearest few in order."""
        return digits_apart(self.distances[:MOST_LINES])

    def mark(self, position: int) -> Mark:
        return Mark("row", int(self.model.examples.rows[position]))

    def name(self, position: int) -> str:
        return f"{self.model.examples.rows[position] + 1:,}"

    @property
    def target_title(self) -> str:
        return "y" if self.model.classes is None else "class"

    def target(self, position: int) -> Entry:
        target = self.model.examples.target[position]
        return float(target) if self.model.classes is None else self.model.class_name(target)

    def distance_to(self, position: int) -> Formula:
        return self._distance(f"d(point {self.name(position)})", position, self._target_words(position))

    def ranked_distance(self, rank: int) -> Formula:
        position = self.positions[rank]
        remark = f"point {self.name(position)}, {self._target_words(position)}"
        return self._distance(f"d{subscript(rank + 1)}", position, remark)

    def _target_words(self, position: int) -> str:
        target = self.target(position)
        return f"y = {figure(target)}" if isinstance(target, float) else f"class {target}"

    def _distance(self, name: str, position: int, remark: str) -> Formula:
        point, metric, mark = self.model.examples.points[position], self.model.examples.metric, self.mark(position)
        distance = float(lengths(point - self.example, metric))
        return Formula(name, distance, "", _work(point, self.example, metric, mark), mark, remark, digits=self.digits)

    def next_nearest(self) -> int | None:
        """The key of the nearest point that is not a neighbour, or None if every point is one."""
        examples, k = self.model.examples, len(self.keys)
        if k + (self.left_out is not None) >= len(examples.points):
            return None
        if self.left_out is None:
            return int(examples.index.nearest(self.example[None], k + 1)[0, k])
        return int(leave_one_out.others(examples, np.array([self.left_out]), k + 1)[0, k])


def _work(point: Floats, example: Floats, metric: str, mark: Mark) -> Expression:
    def gap(i: int) -> Expression:
        return absolute(Number(point[i], mark) - example[i])

    if metric == "euclidean":
        return sqrt(squared_gaps(point, example, mark))
    gaps = np.abs(point - example)
    if metric == "manhattan" or len(gaps) == 1:
        return total(shortened(len(gaps), MOST_GAPS, gap, lambda i: gaps[i:].sum()))
    if len(gaps) <= MOST_GAPS:
        return largest(*map(gap, range(len(gaps))))
    # The gap that decides the distance is always among those written out.
    shown = sorted({*range(MOST_GAPS - 2), int(gaps.argmax())})
    rest = np.delete(gaps, shown)
    return largest(*map(gap, shown), Number(rest.max(), remark=f"largest of {len(rest):,} more"))


def distances_section(found: Neighbours) -> Section:
    """The distance to every stored point, in the order of the rows."""
    examples, preparation = found.model.examples, found.model.schema.preparation
    count, symbols = len(examples.points), preparation.quoted_symbols
    width = len(symbols) if len(symbols) <= _MOST_INPUT_COLUMNS else 0
    asked = set(found.positions.tolist())

    def row(position: int) -> Row:
        distance = "left out" if position == found.left_out else found.distance_to(position)
        cells = found.name(position), *examples.points[position, :width].tolist(), found.target(position), distance
        return Row(cells, found.mark(position), position in asked)

    letter = "x" if preparation.scaling.is_identity else "z"
    rule = Rule(
        f"d = {_RULES[examples.metric].format(letter)}",
        f"the {examples.metric.capitalize()} distance from the example {letter} to a stored point p",
    )
    table = ValueTable(("point", *symbols[:width], found.target_title, "d"), count, row)
    blocks: list[Block] = [rule]
    if letter == "z":
        blocks.append("The stored points were standardised with the same means and deviations as the example.")
    if count <= MOST_LINES:
        blocks += [found.distance_to(position) for position in range(count) if position != found.left_out]
    else:
        blocks.append(Details(f"The distance to each of the {counted(count, 'stored point')}", lambda: [table]))
    return Section("Distances", blocks)


def nearest_section(found: Neighbours) -> Section:
    """The k neighbours, nearest first, and how the last of them was told from the next."""
    model, k = found.model, len(found.keys)
    index = model.examples.index

    def row(rank: int) -> Row:
        position = found.positions[rank]
        cells = f"{rank + 1:,}", found.name(position), found.ranked_distance(rank), found.target(position)
        return Row(cells, found.mark(position))

    blocks: list[Block] = []
    if k <= MOST_LINES < len(model.examples.points):
        blocks += map(found.ranked_distance, range(k))
    else:
        blocks.append(ValueTable(("j", "point", "dⱼ", found.target_title), k, row))
    if (key := found.next_nearest()) is not None:
        pair = np.array([found.keys[-1], key])
        (last, following), (last_distance, distance) = index.rows(pair), index.distances(pair)
        if distance == last_distance:
            blocks.append(
                f"Point {found.name(following)} is just as far as point {found.name(last)}. "
                "Of points that are equally far, the earlier row counts as the nearer."
            )
        else:
            far = figure(distance, digits_apart([last_distance, distance]))
            blocks.append(f"The next is point {found.name(following)}, at {far}, and it has no vote.")
    return Section("The nearest point" if k == 1 else f"The {k:,} nearest points", blocks)
