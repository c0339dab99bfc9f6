"""The rows of a text table."""

import csv
import re
from collections.abc import Callable, Iterator

from ..errors import InputError
from ..pausing import pause_point
from .body import SUMMARY, Body
from .cells import BATCH_CELLS, Row
from .decoding import Text
from .dialects import DECLARATION, SEPARATORS, find_dialect
from .layout import Layout
from .limits import check_shape
from .options import SPACES, Options
from .plain_blocks import PlainBlocks

_SPACE_AFTER_QUOTE = re.compile(r'" +')


class TextSource:
    layout: Layout | None = None

    def __init__(self, text: Text, options: Options) -> None:
        self._text = text
        self._skip_rows = options.get("skip_rows") or 0
        head = next(text.blocks(self._skip_rows), "")
        self.dialect = find_dialect(head.split("\n", self._skip_rows)[-1], options.get("separator"))
        self.separator: str | None = self.dialect.separator
        self.positional = self.separator == SPACES and not self.dialect.cuts
        self._declared = bool(DECLARATION.match(head))

    def sample(self) -> list[Row]:
        blocks = self._text.blocks(self._skip_rows)
        return [row for rows in self._batches(_Lines(next(blocks, ""), blocks), 0) for row in rows]

    def feed(self, body: Body, progress: Callable[[float], None]) -> None:
        separator, blocks = self.dialect.separator, self._text.blocks(self._skip_rows, progress)
        regular = separator in SEPARATORS and not self.dialect.cuts and any(body.grid.plan.numeric)
        shortcut = PlainBlocks(body.grid, separator) if regular else None
        done = 0
        for block in blocks:
            last_line = block.rfind("\n", 0, -1) + 1
            usable = done >= body.layout.first_line and not SUMMARY.match(block, last_line) and not _has_comment(block)
            if usable and not block.strip(separator + " \n"):
                # A spreadsheet may save a million empty rows under the data.
                body.skip_empty(done + 1, block.count("\n"))
                done += block.count("\n")
            elif shortcut and usable and (converted := shortcut.convert(block)):
                body.add_block(converted)
                done += converted.values.shape[1]
            else:
                lines = _Lines(block, blocks)
                for rows in self._batches(lines, done):
                    body.add_rows(rows)
                done += lines.taken
                # Rows that are skipped count for something too.
                check_shape(done // 3, 1)

    def _batches(self, lines: "_Lines", done: int) -> Iterator[list[Row]]:
        """The rows of `lines`, a few milliseconds' work at a time. `done` lines came before them."""
        rows: list[Row] = []
        size = 0
        records = self.dialect.split(lines)
        while lines.taken < len(lines.lines):
            start = lines.taken
            number = done + start + 1
            # A title or a comment may hold a lone quotation mark.
            line = lines.lines[start]
            if number <= self._skip_rows or (line.startswith("# ") and line.count('"') % 2):
                rows.append(Row(number, [next(lines).strip()]))
                continue
            try:
                cells = next(records)
                if lines.taken > start + 1 or lines.overrun:
                    self._check_quotes(lines.lines[start : lines.taken])
            except csv.Error:
                raise InputError(
                    f"Line {number:,} opens a quotation mark that is not closed, or has a cell of more than "
                    f"{csv.field_size_limit():,} characters. Mend that line and open the file again."
                ) from None
            if len(cells) > BATCH_CELLS:
                check_shape(0, len(cells))
            if not (number == 1 and self._declared):
                rows.append(Row(number, list(map(str.strip, cells))))
            size += len(cells) + 5
            if size > BATCH_CELLS:
                yield rows
                pause_point()
                rows, size = [], 0
        yield rows

    def _check_quotes(self, lines: list[str]) -> None:
        """A stray quotation mark swallows the rows after it, so a record of several lines must be exact."""
        separator = self.dialect.separator or "\0"
        if separator != SPACES:
            lines = [_SPACE_AFTER_QUOTE.sub('"', line) for line in lines]
        else:
            lines = [line.replace("\t", " ") for line in lines]
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))


def _has_comment(block: str) -> bool:
    return "#" in block and (block.startswith("#") or "\n#" in block)


class _Lines:
    """The lines of a block, and of the next ones if a quoted cell runs on into them."""

    def __init__(self, block: str, following: Iterator[str]) -> None:
        self.lines = _split_lines(block)
        self.taken = 0
        self.overrun = False
        self._following = following

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.taken == len(self.lines):
            self.lines += _split_lines(next(self._following, ""))
            if self.taken == len(self.lines):
                self.overrun = True
                raise StopIteration
        self.taken += 1
        return self.lines[self.taken - 1]


def _split_lines(block: str) -> list[str]:
    # `splitlines` would also break at form feeds and other characters that a cell may hold.
    return [line + "\n" for line in block.split("\n")[:-1]]
