"""A block of cells as spreadsheets put it on the clipboard: tabs between cells, and a line for each row."""

import csv
import io
import re
from collections.abc import Iterable

from ..errors import InputError
from ..pausing import pause_point
from .spreadsheet import safe_cell

MOST_CELLS = 100_000
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?")


def write_block(rows: Iterable[Iterable[str]]) -> str:
    """Text that a spreadsheet would run as a formula is made safe."""
    text = io.StringIO()
    writer = csv.writer(text, dialect="excel-tab", lineterminator="\n")
    for row in rows:
        pause_point()
        writer.writerow(cell if _NUMBER.fullmatch(cell) else safe_cell(cell) for cell in row)
    return text.getvalue()


def read_block(text: str) -> list[list[str]]:
    """The rows that are not empty."""
    if text.count("\t") + text.count("\n") > MOST_CELLS:
        raise InputError(f"Up to {MOST_CELLS:,} cells can be pasted into the table. Use Edit > Paste table for more.")
    try:
        return [row for row in csv.reader(io.StringIO(text, newline=""), dialect="excel-tab") if any(row)]
    except csv.Error as error:
        raise InputError(f"The cells cannot be pasted: {error}.") from None
