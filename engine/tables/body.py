"""Telling the rows of data from the comments, subtotals, repeated headers and footers among them."""

import re
from collections import Counter
from collections.abc import Sequence

from ..errors import InputError
from ..explain.notation import counted
from .cells import Cell, FileRow, as_text, filled, joined, look_of
from .grid import Block, CellBuffer
from .layout import TableLayout
from .wording import listed, quoted

# The label of a summary row. Words that may also be data, such as Max, can continue a footer but cannot begin one.
SUMMARY = re.compile(
    r"""[\s,;|"]*(?:(?P<opening>(?:grand )?totals?|totale?s?|sum|summe|gesamt|somme|suma|average|avg|mean|median"""
    r"""|mittelwert|moyenne|promedio|st(?:andar)?d?\.? ?dev(?:iation)?)|min(?:imum)?|max(?:imum)?|count|sd|std)"""
    r"""[.:]?\s*(?:$|[,;|"\t])""",
    re.IGNORECASE,
)
SUBTOTAL = re.compile(r"(?:sub[- ]?totale?s?|sous[- ]total|zwischensumme)\b", re.IGNORECASE)
_RULE = re.compile(r"[-=+|: ]*(?:---|===)[-=+|: ]*")
_LONGEST_FOOTER = 20


class Body:
    """Passes rows of data on to a `CellBuffer`, and counts the rows that it skips."""

    def __init__(
        self, layout: TableLayout, grid: CellBuffer, numeric: Sequence[bool], *, footer: bool, positional: bool
    ) -> None:
        """`numeric` marks the columns of numbers, by which remarks are told from data.

        With `positional`, nothing marks an empty cell, so a short row cannot be filled in.
        """
        self.layout, self.grid, self._numeric = layout, grid, numeric
        self._footer, self._positional = footer, positional
        self._counts: Counter[str] = Counter()
        self._first_lines: dict[str, int] = {}
        # Files that were joined end to end repeat the header. Names that are numbers may be data too.
        header = layout.header or []
        wordy = any(look_of(cell) == "word" for cell in header) and any(numeric)
        self._repeat = (header[0], header[1:]) if wordy else (None, [])
        # Rows that are a footer if no more data follows.
        self._held: list[FileRow] = []
        self._after_gap = False
        self._labels: set[str] = set()  # those that look like a summary's, but have proved to be data

    def add_block(self, block: Block) -> None:
        self.grid.add_rows(self._release())
        self.grid.add(block)
        self._after_gap = False

    def skip_empty(self, line: int, rows: int) -> None:
        self.count("empty", line, rows)
        self._after_gap = True

    def add_rows(self, rows: list[FileRow]) -> None:
        layout, data = self.layout, []
        for row in rows:
            line, cells = row
            if line < layout.first_line:
                continue
            count = filled(cells)
            first = as_text(cells[0]) if cells else ""
            if not count:
                self.skip_empty(line, 1)
            elif first.lstrip("\ufeff") == self._repeat[0] and cells[1:] == self._repeat[1]:
                self.count("header", line)
            elif self._is_decoration(line, first, cells):
                self.count("comment", line)
            elif self._footer and SUBTOTAL.match(first) and any(look_of(cell) == "value" for cell in cells):
                self.count("subtotal", line)
            elif self._footer and self._may_be_footer(first, cells, count):
                self._held.append(row)
                if len(self._held) > _LONGEST_FOOTER:
                    data += self._release()
            else:
                if self._held:
                    data += self._release()
                self._after_gap = False
                data.append(cells if len(cells) == layout.width else self._fitted(row))
        self.grid.add_rows(data)

    def _is_decoration(self, line: int, first: str, cells: list[Cell]) -> bool:
        """Whether this is a comment, or a line ruled under the header."""
        if first.startswith("#"):
            if look_of(first) == "missing":
                return False
            if self._numeric[0]:
                return not first[1:].isdecimal()
            return len(cells) != self.layout.width
        return line == self.layout.first_line and bool(_RULE.fullmatch(joined(cells)))

    def _may_be_footer(self, first: str, cells: list[Cell], count: int) -> bool:
        width = self.layout.width
        if width == 1:
            return False
        label = first or next(as_text(cell) for cell in cells if cell != "")
        summary = SUMMARY.match(label)
        if summary and label not in self._labels and (summary["opening"] or self._held):
            if not any(first and first == row.cells[0] for row in self._held):
                return any(look_of(cell) == "value" for cell in cells)
            return False
        if self._after_gap and self._is_another_header(cells):
            return True
        if count > 1 and len(cells) >= width and not self._after_gap:
            return False
        if look_of(first) != "word":
            return False
        if count > 1:
            # Prose with separators in it.
            return len(cells) != width and (self._after_gap or ":" in first)
        return self._after_gap or len(cells) == 1 or self._numeric[0] or ": " in first

    def _is_another_header(self, cells: list[Cell]) -> bool:
        names = [cell for cell, numeric in zip(cells, self._numeric, strict=False) if numeric]
        return len(set(names)) == len(names) > 1 and all(look_of(name) == "word" for name in names)

    def _release(self) -> list[list[Cell]]:
        held, self._held = self._held, []
        for line, cells in held:
            if self._is_another_header(cells):
                raise InputError(
                    f"A second table seems to start at line {line:,}: {quoted(joined(cells))}. "
                    f"Save each table on its own, or skip {counted(line - 1, 'row')} to read the second."
                )
        # Where "Total" is a label among others, it is one on the last row too.
        self._labels.update(filter(SUMMARY.match, (as_text(row.cells[0]) for row in held)))
        return [self._fitted(row) for row in held]

    def _fitted(self, row: FileRow) -> list[Cell]:
        width = self.layout.width
        line, cells = row
        if filled(cells[width:]) or (self._positional and len(cells) < width):
            raise InputError(
                f"Line {line:,} has {counted(len(cells), 'cell')}, but the table has "
                f"{counted(width, 'column')}: "
                f"{quoted(joined(cells))}. Put quotation marks around text that holds the separator, "
                "write NA for a missing value, or choose another separator."
            )
        if len(cells) < width:
            self.count("short", line)
        return cells[:width] + [""] * (width - len(cells))

    def count(self, what: str, line: int, rows: int = 1) -> None:
        self._counts[what] += rows
        self._first_lines.setdefault(what, line)

    def notes(self) -> list[str]:
        sentences = {
            "empty": "Skipped {rows} with nothing in {them} ({where}).",
            "header": "Skipped {rows} repeating the header ({where}).",
            "comment": "Skipped {rows} of comments or ruled lines ({where}).",
            "subtotal": "Skipped {rows} of subtotals ({where}).",
            "weight": "Ignored the weights of {rows} ({where}). Every row counts the same.",
            "quote": "Kept a stray quotation mark as part of the text in {rows} ({where}).",
            "short": "Found too few cells in {rows} ({where}). The last ones count as missing.",
        }
        notes = [
            sentences[what].format(
                rows=counted(count, "row"),
                them="it" if count == 1 else "them",
                where=f"{'' if count == 1 else 'the first is '}line {self._first_lines[what]:,}",
            )
            for what, count in self._counts.items()
        ]
        if footer := [joined(row.cells) for row in self._held]:
            notes.append(f"Skipped {counted(len(footer), 'row')} of totals or remarks: {listed(footer, 2)}.")
        return notes
