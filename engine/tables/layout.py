"""Where the table starts, whether it has a header, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from ..errors import InputError
from ..explain.notation import counted
from ..pausing import pause_point
from .cells import Cell, FileRow, as_text, filled, is_time, joined, look_of
from .limits import check_shape
from .numerals import UNIT, read_number
from .options import AmbiguityError, Interpretation, Options
from .roles import ColumnRole
from .spreadsheet import plain_cell
from .wording import listed, quoted

_UNIT_CELL = re.compile(rf"\(.*\)|\[.*\]|{UNIT}|years?|days?|[kMm]?(?:W|V|A|Hz|Pa|J|N)|K")
_PROFILE_ROWS = 30


@dataclass(frozen=True)
class TableLayout:
    """Where a table's data starts, and its header, which has a cell for each column or is None."""

    header: list[Cell] | None
    width: int
    skip_rows: int
    first_line: int
    notes: list[str]
    roles: list[ColumnRole] = field(default_factory=list)  # for each column, if the file declares them
    row_names: bool = False


def find_layout(sample: list[FileRow], options: Options) -> TableLayout:
    skip_rows = options.get("skip_rows")
    rows = [row for row in sample if filled(row.cells) and row.line > (skip_rows or 0)]
    if not rows:
        raise InputError(f"There is nothing after row {skip_rows:,}." if skip_rows else "The table is empty.")
    check_shape(0, max(filled(row.cells) for row in rows))
    shape = _Shape([row for row in rows if not _is_comment(row)] or rows)
    start = 0 if skip_rows is not None else _first_row(rows, shape)
    top, body = _without_comment_sign(rows[start], shape), rows[start + 1 :]
    has_header = options.get("header")
    if has_header is None:
        has_header = shape.is_header(top, body)
    notes = title_notes(sample, top.line)
    if not has_header:
        notes.append("There is no header, so the columns are numbered.")
        width = max(len(row.cells) for row in rows[start:] if not _is_comment(row) or row is rows[start])
        return TableLayout(None, width, top.line - 1, top.line, notes)
    header, last = shape.padded(top), top
    if options.get("header") is None and any(look_of(cell) == "value" for cell in header):
        notes.append(f"Row {top.line:,} is read as the header, although it has numbers or dates in it.")
    row_names = False
    if len(header) > len(top.cells):
        said = options.get("row_names")
        row_names = _are_row_names(top, body, shape.width) if said is None else said
        if row_names:
            notes.append("The header is one name short, so the first column is read as row names.")
        else:
            header = [*top.cells, ""]
    if len(body) > 1 and shape.is_units(body[0]):
        last = body[0]
        notes.append(f"Skipped row {last.line:,}, which gives units: {quoted(joined(last.cells))}.")
    return TableLayout(header, len(header), top.line - 1, last.line + 1, notes, row_names=row_names)


def title_notes(sample: list[FileRow], first_line: int) -> list[str]:
    titles = [joined(row.cells) for row in sample if filled(row.cells) and row.line < first_line]
    return [f"Skipped {counted(len(titles), 'row')} above the table: {listed(titles, 2)}."] if titles else []


def _are_row_names(header: FileRow, below: list[FileRow], width: int) -> bool:
    """Whether the name that a header lacks is the first, as R writes tables, and not the last."""
    cells = [as_text(row.cells[0]) for row in below if len(row.cells) == width]
    if not cells or len(set(cells)) < len(cells) or "" in cells:
        return False
    if not all(map(read_number, cells)):
        return True
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    steps = {int(two) - int(one) for one, two in pairwise(cells)}
    if steps <= {1} and (len(cells) > 2 or cells[:1] in (["0"], ["1"])):
        return True
    name = as_text(header.cells[0])
    question = f"The header is one name short. Is {quoted(cells[0])} the name of its row, or its {quoted(name)}?"
    choices = (
        Interpretation("The row's name", {"row_names": True}),
        Interpretation(f"Its {quoted(name)}", {"row_names": False}),
    )
    raise AmbiguityError(question, name, cells[0], choices)


class _Shape:
    """What the rows of data look like, judged from the end of the sample, where no title is."""

    def __init__(self, rows: list[FileRow]) -> None:
        several = [row for row in rows if filled(row.cells) > 1]
        if len(several) > 1 or 2 * len(several) >= len(rows):
            rows = several
        self.body = [row.cells for row in rows[max(len(rows) // 3, 1) :][-_PROFILE_ROWS:] or rows]
        lengths = Counter(map(len, self.body))
        self.width = max(lengths, key=lambda length: (lengths[length], length))
        self.filled = sorted(map(filled, self.body))[len(self.body) // 2]
        self.value_columns = []
        for index in range(self.width):
            pause_point()
            looks = Counter(map(look_of, self.column(index)))
            if looks["value"] and looks["value"] >= looks["word"]:
                self.value_columns.append(index)

    def column(self, index: int) -> list[Cell]:
        return [cells[index] for cells in self.body if index < len(cells)]

    def padded(self, row: FileRow) -> list[Cell]:
        """A header's cells, with a blank over row names. An empty extra field is a stray separator."""
        extra = self.column(self.width - 1)
        short = len(row.cells) == self.width - 1 and min(map(len, self.body)) >= self.width
        if short and filled(extra) and (2 * filled(extra) >= len(extra) or self._first_column_differs()):
            return ["", *row.cells]
        return row.cells

    def _first_column_differs(self) -> bool:
        return len(set(self.column(0))) == len(self.body)

    def over_values(self, row: FileRow) -> dict[int, Cell]:
        """The row's cells in the columns of numbers and dates, except missing ones."""
        pause_point()
        cells = self.padded(row)
        present = (index for index in self.value_columns if index < len(cells))
        return {index: cells[index] for index in present if look_of(cells[index]) != "missing"}

    def is_wide(self, row: FileRow) -> bool:
        count = filled(row.cells)
        if self.filled == 2 and count == 1:
            return len(row.cells) > 1 and row.cells[0] == ""
        return 2 * count > self.filled or (count > 1 and 2 * count == self.filled)

    def names_values(self, row: FileRow) -> bool:
        cells = self.over_values(row)
        return bool(cells) and all(self._is_name(cell, index) for index, cell in cells.items())

    def _is_name(self, cell: Cell, index: int) -> bool:
        """A word over values, or a date or a time over numbers."""
        return look_of(cell) == "word" or (is_time(cell) and not any(map(is_time, self.column(index))))

    def is_units(self, row: FileRow) -> bool:
        if set(row.cells) <= {"", "-", "–"} and self.width > 1:
            return bool(self.value_columns)
        cells = self.over_values(row).values()
        units = sum(bool(_UNIT_CELL.fullmatch(as_text(cell))) for cell in cells)
        return self.names_values(row) and 2 * units >= len(cells)

    def is_header(self, row: FileRow, below: list[FileRow]) -> bool:
        if not below:
            return all(look_of(cell) != "value" for cell in row.cells)
        cells = self.over_values(row)
        if not cells:
            # Labels come again further down; names do not.
            again = {(i, cell) for other in below for i, cell in enumerate(other.cells[:50]) if cell != ""}
            labels = [(i, cell) for i, cell in enumerate(row.cells[:50]) if cell != "" and i not in self.value_columns]
            return 2 * sum(pair in again for pair in labels) < max(len(labels), 1)
        words = [index for index, cell in cells.items() if self._is_name(cell, index)]
        if 2 * len(words) >= len(cells):
            return True
        numbers = [as_text(cell) for index, cell in cells.items() if index not in words]
        return self._are_numbered_names(numbers, corner=row.cells[0] == "") or (
            bool(words) and all(number.isdecimal() for number in numbers) and len(set(numbers)) == len(numbers)
        )

    def _are_numbered_names(self, names: list[str], corner: bool) -> bool:
        """Whether these are 0, 1, 2… or years, over values that are something else."""
        if len(names) < 2 or not all(name.isdecimal() and len(name) <= 4 for name in names):
            return False
        numbers = list(map(int, names))
        below = [as_text(cell) for index in self.value_columns[-2:] for cell in self.column(index)]
        if numbers == list(range(len(numbers))):
            whole = sum(cell.lstrip("-").isdecimal() for cell in below)
            return corner or (len(numbers) > 2 and 4 * whole < len(below))
        years = all(1800 <= one < two <= 2100 for one, two in pairwise(numbers))
        return years and not any(cell.isdecimal() and 1700 <= float(cell) <= 2200 for cell in below)


def _is_comment(row: FileRow) -> bool:
    first = as_text(row.cells[0])
    return first.startswith("# ") or (first.startswith("#") and (first == "#" or filled(row.cells) == 1))


def _without_comment_sign(row: FileRow, shape: _Shape) -> FileRow:
    """NumPy and others write the header as a comment."""
    first = as_text(row.cells[0])
    if first == "#" and len(row.cells) > shape.width:
        return FileRow(row.line, row.cells[1:])
    return row


def _first_row(rows: list[FileRow], shape: _Shape) -> int:
    """The index of the header, or else of the first row of data."""
    wide = [
        index
        for index, row in enumerate(rows)
        if shape.is_wide(row) and not (_is_comment(row) and len(_without_comment_sign(row, shape).cells) != shape.width)
    ]
    if not wide:
        return 0
    header = None
    data_rows = 0
    for index in wide:
        row = _without_comment_sign(rows[index], shape)
        if not shape.names_values(row):
            data_rows += 1
            if data_rows > 2:
                break
        elif header is None:
            if not data_rows or _outranks(row, rows[index - 1], shape):
                header, data_rows = index, 0
        elif row.cells != rows[header].cells and _outranks(row, rows[header], shape):
            header, data_rows = index, 0
    if header is not None:
        return header
    start = next((index for index in wide if not _is_comment(rows[index])), wide[0])
    if not shape.value_columns and start + 1 < len(rows) and _is_caption(rows[start], rows[start + 1], shape):
        start += 1
    # A row with many cells missing is not a title, and nor is a header with many blank names.
    while start and len(rows[start - 1].cells) == shape.width and rows[start - 1].line == rows[start].line - 1:
        above = rows[start - 1]
        looks = list(map(look_of, shape.over_values(above).values()))
        blank_names = filled(above.cells) > 1 and "word" in looks and not shape.is_header(rows[start], rows)
        if _is_comment(above) or not (blank_names or (looks and "word" not in looks)):
            break
        start -= 1
    return start


def _is_caption(row: FileRow, following: FileRow, shape: _Shape) -> bool:
    """Whether `row` is set apart from `following` as a title is."""
    return (
        _is_comment(row)
        or as_text(row.cells[0]).endswith(":")
        or len(shape.padded(row)) != len(shape.padded(following))
    )


def _outranks(row: FileRow, earlier: FileRow, shape: _Shape) -> bool:
    """Whether `row` is the header, and `earlier` only a title with separators in it."""
    if shape.is_units(row) and shape.names_values(earlier) and not _is_caption(earlier, row, shape):
        return False
    if _is_caption(earlier, row, shape):
        return len(shape.padded(row)) == shape.width or len(earlier.cells) != shape.width
    names = list(shape.over_values(row).values())
    if len(set(names)) > 1 and shape.names_values(earlier) and filled(row.cells) > filled(earlier.cells):
        return True
    if len(set(names)) < len(names) or filled(row.cells) < filled(earlier.cells):
        return False
    # One word in the only column of numbers is more likely a stray than a name.
    apart = row.line > earlier.line + 1 or filled(row.cells) > filled(earlier.cells)
    half_worded = not shape.names_values(earlier) and look_of(earlier.cells[0]) == "word"
    return len(names) > 1 and (apart or half_worded)


def name_columns(layout: TableLayout, kept: list[int]) -> tuple[list[str], list[str]]:
    """A distinct name for each kept column, and notes on those that were changed."""
    if layout.header is None:
        return [f"Column {place}" for place in range(1, len(kept) + 1)], []
    given = [" ".join(plain_cell(as_text(layout.header[index])).split("\n")).lstrip("\ufeff") for index in kept]
    taken = set(given)
    uses: Counter[str] = Counter()
    names, notes = [], []
    for place, original in enumerate(given, 1):
        name = stem = original or f"Column {place}"
        if uses[stem] or not original:
            while name in taken:
                uses[stem] = max(uses[stem], 1) + 1
                name = f"{stem} ({uses[stem]})"
            reason = f"repeats the name {quoted(original)}" if original else "has no name"
            notes.append(f"Column {place} {reason}, so it is called {quoted(name)}.")
        uses[stem] = max(uses[stem], 1)
        taken.add(name)
        names.append(name)
    return names, notes
