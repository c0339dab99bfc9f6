"""The rows of a text table."""

from collections.abc import Callable, Iterator

from ..pausing import pause_point
from .alignment import split_at
from .body import SUMMARY, Body
from .cells import BATCH_CELLS, FileRow
from .decoding import Text
from .dialects import DECLARATION, SEPARATORS, find_dialect
from .layout import TableLayout
from .limits import check_shape
from .options import SPACES, Options
from .plain_blocks import PlainBlocks
from .records import Lines, Records


class TextSource:
    layout: TableLayout | None = None

    def __init__(self, text: Text, options: Options) -> None:
        self._text = text
        self._skip_rows = options.get("skip_rows") or 0
        self._quoted_breaks = options.get("quoted_breaks")
        head = next(text.blocks(self._skip_rows), "")
        self.dialect = find_dialect(head.split("\n", self._skip_rows)[-1], options.get("separator"))
        self.separator: str | None = self.dialect.separator
        self.positional = self.separator == SPACES and not self.dialect.cuts
        self._declared = bool(DECLARATION.match(head))

    def sample(self) -> list[FileRow]:
        blocks = self._text.blocks(self._skip_rows)
        return [row for rows in self._batches(Lines(next(blocks, ""), blocks), 0) for row in rows]

    def feed(self, body: Body, progress: Callable[[float], None]) -> None:
        separator, blocks = self.dialect.separator, self._text.blocks(self._skip_rows, progress)
        regular = separator in SEPARATORS and not self.dialect.cuts and any(body.grid.plan.numeric)
        shortcut = PlainBlocks(body.grid, separator, self.dialect.quote) if regular else None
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
                lines = Lines(block, blocks)
                for rows in self._batches(lines, done, body):
                    body.add_rows(rows)
                done += lines.taken
                # Rows that are skipped count for something too.
                check_shape(done // 3, 1)

    def _batches(self, lines: Lines, done: int, body: Body | None = None) -> Iterator[list[FileRow]]:
        """The rows of `lines`, a few milliseconds' work at a time. `done` lines came before them."""
        rows: list[FileRow] = []
        size = 0
        separator, cuts, quote = self.dialect.separator, self.dialect.cuts, self.dialect.quote
        records = Records(lines, separator, quote, self._quoted_breaks, body.layout.width if body and done else 0)
        while lines.taken < len(lines.lines):
            number = done + lines.taken + 1
            # A title or a comment may hold a lone quotation mark.
            line = lines.lines[lines.taken]
            if number <= self._skip_rows or (line.startswith("# ") and line.count('"') % 2):
                rows.append(FileRow(number, [next(lines).strip()]))
                continue
            cells = split_at(next(lines), cuts) if cuts else records.next(number)
            if len(cells) > BATCH_CELLS:
                check_shape(0, len(cells))
            if not (number == 1 and self._declared):
                rows.append(FileRow(number, list(map(str.strip, cells))))
            size += len(cells) + 5
            if size > BATCH_CELLS:
                yield rows
                pause_point()
                rows, size = [], 0
        yield rows
        if body and records.strays:
            body.count("quote", records.strays[0], len(records.strays))


def _has_comment(block: str) -> bool:
    return "#" in block and (block.startswith("#") or "\n#" in block)
