"""The blocks that the workings of both linear models use."""

from collections.abc import Callable, Sequence
from typing import Any

from ...arrays import Floats
from ...explain.expression import Mark
from ...explain.formula import Formula
from ...explain.working import Block, Details, Row, Rule, ValueTable
from ...optimizers.descent import DescentRun

MOST_LINES = 8  # of like formulas; more go in a table


def terms_written(rows: int) -> int:
    """Of a sum over rows: all those of a small example, and else as many as fit on a line."""
    return rows if rows <= 4 else 3


def lines_or_table(formula: Callable[[int], Formula], count: int, around: int = 0) -> list[Block]:
    """A few like formulas in full, or many as a table whose values show their work."""
    if count <= MOST_LINES:
        return [formula(place) for place in range(count)]

    def row(place: int) -> Row:
        line = formula(place)
        return Row((Rule(line.name), Rule(line.rule), line), line.mark)

    return [ValueTable(("name", "rule", "value"), count, row, around)]


def weights_table(parameters: Floats, symbol: Callable[[int], str], order: Sequence[int]) -> Block:
    """The parameters at the positions `order`: across if they are few, and else a row each."""
    if len(order) <= MOST_LINES:
        return ValueTable.of([symbol(at) for at in order], [Row([parameters[at] for at in order])])

    def row(place: int) -> Row:
        at = order[place]
        return Row((Rule(symbol(at)), parameters[at]), Mark("weight", at))

    return Details(f"The {len(order):,} weights", lambda: [ValueTable(("weight", "value"), len(order), row)])


def rows_sentence(run: DescentRun[Any], used: int | None = None) -> str:
    """How many training rows there are, and how many of them a step `used`."""
    rows = len(run.inputs)
    sentence = f"There {'is' if rows == 1 else 'are'} m = {rows:,} training row{'' if rows == 1 else 's'}."
    if used is None or used == rows:
        return sentence
    return f"{sentence} This step uses a batch of {used:,}, and its means are over that batch."
