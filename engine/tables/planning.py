"""Guess from the first rows which columns hold numbers. A wrong guess only costs a second reading."""

from ..pausing import pause_point
from .cells import FileRow, is_missing_value
from .grid import ReadingPlan
from .layout import TableLayout
from .numerals import PLAIN, read_number

_ROWS = 25


def plan_from(
    sample: list[FileRow], layout: TableLayout, separator: str | None, decimal: str | None
) -> tuple[ReadingPlan, set[str]]:
    """The plan, and the decimal marks that the sample's columns of numbers show beyond doubt."""
    rows = [row.cells for row in sample if row.line >= layout.first_line][:_ROWS]
    numeric = []
    marks = set()
    for index in range(layout.width):
        pause_point()
        cells = [row[index] for row in rows if index < len(row)]
        texts = [cell for cell in cells if isinstance(cell, str)]
        given = [text for text in texts if not is_missing_value(text)]
        plain = [text for text in given if PLAIN["."].fullmatch(text) or PLAIN[","].fullmatch(text)]
        kind = layout.roles[index].kind if layout.roles else None
        numeric.append(kind == "number" if kind else len(plain) + len(cells) - len(texts) > len(given) - len(plain))
        if len(plain) == len(given) and kind in (None, "number"):
            for readings in filter(None, map(read_number, plain)):
                marks |= {mark for mark, other in ((",", readings.first), (".", readings.second)) if other != other}
    if decimal is None and len(marks) < 2:
        # Where semicolons separate, 1.234 is as likely to be a thousand and more.
        decimal = min(marks) if marks else None if separator == ";" else "."
    return ReadingPlan(tuple(numeric), decimal), marks
