"""Splitting lines into records of cells, even where a quotation mark is never closed."""

import csv
import re
from collections.abc import Iterator

from ..errors import InputError
from .cells import look_of
from .options import SPACES, AmbiguityError, Interpretation
from .wording import quoted

# Looking for the mark that closes a stray one means reading lines twice, which must not go on for ever.
_MOST_REREADINGS = 30
_LINES_TO_JUDGE = 200


class Lines:
    """The lines of a block, and of the next ones if a quoted cell runs on into them."""

    def __init__(self, block: str, following: Iterator[str]) -> None:
        self.lines = _split_lines(block)
        self.taken = 0
        self._following = following

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        if self.taken == len(self.lines):
            self.lines += _split_lines(next(self._following, ""))
            if self.taken == len(self.lines):
                raise StopIteration
        self.taken += 1
        return self.lines[self.taken - 1]


def _split_lines(block: str) -> list[str]:
    # `splitlines` would also break at form feeds and other characters that a cell may hold.
    return [line + "\n" for line in block.split("\n")[:-1]]


class Records:
    """Reads as `csv` does. A quotation mark that would join rows together is kept as text, or else asked about."""

    def __init__(self, lines: Lines, separator: str, quote: str, quoted_breaks: bool | None, width: int = 0) -> None:
        self._lines, self._quote, self._quoted_breaks = lines, quote, quoted_breaks
        # Text with a NUL in it has been refused, so splitting at one splits nothing.
        self._separator = separator or "\0"
        self._width = width  # of the table, or else of the record before
        self._width_is_known = bool(width)
        self._reread = 0
        self.strays: list[int] = []  # the numbers of the lines that kept such a mark
        self._reader = self._csv(lines)
        mark = re.escape(self._separator)
        inside = rf"(?:[^{quote}]|{quote}{quote})*+|(?:[^{quote}\\]|\\.)*+|[^{mark}]*"
        self._cell = re.compile(rf" *+(?:{quote}({inside}){quote} *|([^{mark}]*))(?:{mark}|(\Z))")

    def _csv(self, lines: Iterator[str]) -> Iterator[list[str]]:
        if self._separator == SPACES:
            lines = (line + "\n" for line in map(self._bare, lines))
        return csv.reader(lines, delimiter=self._separator, quotechar=self._quote, skipinitialspace=True, strict=True)

    def _bare(self, line: str) -> str:
        return line.replace("\t", " ").strip() if self._separator == SPACES else line[:-1]

    def next(self, number: int) -> list[str]:
        """The record that starts at the next line, which is line `number` of the file."""
        lines, start = self._lines, self._lines.taken
        try:
            cells = next(self._reader)
        except csv.Error:
            cells = self._irregular(number, start)
        else:
            if lines.taken > start + 1 and self._joins_rows(number, lines.lines[start : lines.taken], cells):
                cells = self._alone(number, start)
            elif len(cells) < self._width and self._separator == "\t":
                # A stray mark that closes on its own line joins cells.
                apart = lines.lines[start].split("\t")
                if len(apart) == self._width and lines.taken == start + 1:
                    cells = apart
                    self.strays.append(number)
        if not self._width_is_known:
            self._width = len(cells)
        return cells

    def _irregular(self, number: int, start: int) -> list[str]:
        """The cells of a record that has text after a closing quotation mark, or no closing mark."""
        lines, quote = self._lines, self._quote
        line = lines.lines[start]
        if len(line) <= csv.field_size_limit():
            is_open = any(cell.startswith(quote) and cell.count(quote) % 2 for cell in self._split(line, raw=True))
            if not is_open:
                return self._alone(number, start, stray=False)
            if cells := self._with_padding(number, start):
                return cells
            # Between tabs, few programs quote anything; and an apostrophe starts many a word.
            if self._quoted_breaks is False or self._separator == "\t" or quote == "'":
                return self._alone(number, start)
        raise _unclosed(number)

    def _with_padding(self, number: int, start: int) -> list[str] | None:
        """The record, if it has several lines and its only fault is spaces after closing marks."""
        lines = self._lines
        self._rewind(number, start)
        trimmed = (re.sub(rf"{self._quote} +(?={re.escape(self._separator)}|$)", self._quote, line) for line in lines)
        try:
            cells = next(self._csv(trimmed))
        except csv.Error:
            return None
        joins_rows = self._joins_rows(number, lines.lines[start : lines.taken], cells)
        return self._alone(number, start) if joins_rows else cells

    def _joins_rows(self, number: int, lines: list[str], cells: list[str]) -> bool:
        """Whether the lines of this record are rows of their own."""
        if self._quoted_breaks is not None:
            return not self._quoted_breaks
        if self._quote == "'":
            return True
        if any("\n" in cell and self._quote in cell for cell in cells):
            return False  # whatever doubled the marks inside meant the ones outside
        first = self._split(lines[0])
        rest = [line for line in lines[1:_LINES_TO_JUDGE] if line.strip()]
        if len(first) < 2 or len(first) not in (len(cells), self._width):
            return False
        values = [index for index, cell in enumerate(first) if look_of(cell.strip()) == "value"]
        # A comma with a space after it is prose, unless the file's own commas are so.
        spaced = self._separator + " "
        prose = self._separator in ",;" and not values and spaced not in lines[0].partition(self._quote)[0]
        rows = [self._split(line) for line in rest if not (prose and spaced in line)]
        alike = sum(len(row) == len(first) and all(look_of(row[at].strip()) != "word" for at in values) for row in rows)
        if 2 * alike <= len(rest):
            return False
        if self._separator == "\t":
            return True
        line = lines[0].strip()
        question = (
            f"Line {number:,} opens a quotation mark that closes on line {number + len(lines) - 1:,}: {quoted(line)}. "
            f"Are these {len(lines):,} lines rows of their own, or one row with line breaks in a cell?"
        )
        choices = (
            Interpretation("Rows of their own", {"quoted_breaks": False}),
            Interpretation("One row", {"quoted_breaks": True}),
        )
        raise AmbiguityError(question, "", line, choices)

    def _alone(self, number: int, start: int, *, stray: bool = True) -> list[str]:
        """The cells of one line. Reading goes on from the next."""
        self._rewind(number, start + 1)
        if stray:
            self.strays.append(number)
        return self._split(self._lines.lines[start])

    def _rewind(self, number: int, taken: int) -> None:
        self._reread += self._lines.taken - taken
        if self._reread > _MOST_REREADINGS * len(self._lines.lines):
            raise _unclosed(number)
        self._lines.taken = taken
        self._reader = self._csv(self._lines)  # the old one may have met the end of the file

    def _split(self, line: str, *, raw: bool = False) -> list[str]:
        """Only marks that stand round a whole cell quote it. With `raw`, only the other cells are given."""
        cells, quote = [], self._quote
        for match in self._cell.finditer(self._bare(line)):
            if match[1] is None:
                cells.append(match[2])
            elif not raw:
                cells.append(match[1].replace(quote * 2, quote).replace("\\" + quote, quote))
            if match[3] is not None:
                break
        return cells


def _unclosed(number: int) -> InputError:
    return InputError(
        f"Line {number:,} opens a quotation mark that is not closed, or has a cell of more than "
        f"{csv.field_size_limit():,} characters. Correct that line and open the file again."
    )
