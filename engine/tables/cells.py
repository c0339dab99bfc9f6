"""The cells and rows of a file, before their columns are known to hold numbers, dates or text."""

from typing import Literal, NamedTuple

from .dates import read_date
from .durations import read_duration
from .month_dates import month_and_number
from .numerals import PLAIN, read_number

# A workbook's numbers arrive as floats; all else is text, without surrounding spaces.
Cell = str | float
# A few milliseconds of work.
BATCH_CELLS = 8_000

# Among labels, "None" and "-" are classes like any other.
MISSING_LABELS = frozenset(
    ["", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "#N/A", "#NV", "#NULL!"]
)
_MISSING_VALUES = frozenset(
    [mark.lower() for mark in MISSING_LABELS]
    + ["none", "nil", "nat", "missing", "n.a.", "n.a", "n.d.", "nd", "k.a.", "-nan"]
    + ["-", "--", "---", "–", "—", ".", "..", "...", "…", "*", "??"]
    + ["#div/0!", "#value!", "#ref!", "#name?", "#num!"]
)


class FileRow(NamedTuple):
    line: int
    cells: list[Cell]


def is_missing_value(text: str) -> bool:
    """Whether this stands for a missing number or date."""
    return text.lower() in _MISSING_VALUES


def look_of(cell: Cell) -> Literal["value", "missing", "word"]:
    """What a cell looks like: a value (a number, a date or a duration), a mark for a missing value, or a word."""
    if not isinstance(cell, str) or PLAIN["."].fullmatch(cell):
        return "value"
    if is_missing_value(cell):
        return "missing"
    return "value" if read_number(cell) or is_time(cell) else "word"


def is_time(cell: Cell) -> bool:
    """Whether this is a date or a duration."""
    return isinstance(cell, str) and bool(read_date(cell) or read_duration(cell) or month_and_number(cell))


def as_text(cell: Cell) -> str:
    """A number in the fewest digits that read back exactly."""
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")


def filled(cells: list[Cell]) -> int:
    return len(cells) - cells.count("")


def joined(cells: list[Cell]) -> str:
    return " ".join(map(as_text, cells)).strip()
