"""The whole working of a step or a prediction, as a careful student would hand it in.

A working is numbered sections of blocks. Large parts are given as functions, which are called only for what is looked
at. Symbols are written as in `maths.py`, and users' own words inside them go through `literal`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from .expression import Mark
from .formula import Formula
from .notice import Remedy

FIRST_ROWS = 14  # a table of about so many is shown whole; a longer one is cut until the reader asks for more
_MOST_DETAILS = 16  # in a list


class Rule(NamedTuple):
    """Mathematics with no numbers put in, such as "w ← w − η · δ · a". As a table's cell, it is a symbol."""

    text: str
    remark: str = ""


# Text is shown as it is. A formula shows its result, and its work when it is pointed at.
Entry = str | float | Rule | Formula


class Row(NamedTuple):
    cells: Sequence[Entry]
    mark: Mark | None = None  # lit with the matching point, link or curve
    chosen: bool = False  # the winner, or the row that the step is about


@dataclass(frozen=True)
class ValueTable:
    """Many like values. Keep to about eight columns: a table that would be wider has a row for each value instead."""

    columns: Sequence[str]  # symbols
    count: int
    row: Callable[[int], Row]
    around: int = 0  # a row that is in view from the start
    footer: Sequence[Entry] = ()  # such as the columns' sums

    @classmethod
    def of(cls, columns: Sequence[str], rows: Sequence[Row], footer: Sequence[Entry] = ()) -> "ValueTable":
        around = next((place for place, row in enumerate(rows) if row.chosen), 0)
        return cls(columns, len(rows), rows.__getitem__, around, footer)


@dataclass(frozen=True)
class Details:
    """Blocks that are worked out only when the reader opens them."""

    title: str
    blocks: Callable[[], Sequence["Block"]]
    printed: bool = True  # if not, they stay closed even in text and print, where there would be no end of them


# A string is a paragraph of plain text. A remedy is a button, such as one that switches to plain descent.
Block = str | Rule | Formula | ValueTable | Details | Remedy


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


def on_request(title: str, blocks: Callable[[], Sequence[Block]], few: bool) -> list[Block]:
    """Blocks that are folded away under a title, unless they are few."""
    return list(blocks()) if few else [Details(title, blocks)]


def each_on_demand(
    places: range, plural: str, title: Callable[[int], str], blocks: Callable[[int], Sequence[Block]], printed: bool
) -> list[Block]:
    """Details for each of many like things, such as rows. They are in groups, and groups of groups, if need be."""
    if len(places) <= _MOST_DETAILS:
        return [Details(title(place), partial(blocks, place), printed) for place in places]
    size = 10
    while len(places) > size * _MOST_DETAILS:
        size *= 10
    return [
        Details(
            f"{plural} {group.start + 1:,} to {group.stop:,}",
            partial(each_on_demand, group, plural, title, blocks, printed),
            printed,
        )
        for group in (places[start : start + size] for start in range(0, len(places), size))
    ]


def formulas_in(blocks: Sequence[Block], most_rows: int) -> Iterator[Formula]:
    """In reading order, with those in details and in the first rows of tables."""
    for block in blocks:
        if isinstance(block, Formula):
            yield block
        elif isinstance(block, Details) and block.printed:
            yield from formulas_in(block.blocks(), most_rows)
        elif isinstance(block, ValueTable):
            places = sorted({*range(min(block.count, most_rows)), block.around}) if block.count else []
            for cells in (*(block.row(place).cells for place in places), block.footer):
                yield from (cell for cell in cells if isinstance(cell, Formula))
