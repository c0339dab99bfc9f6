"""The format of LIBSVM and SVMlight: on each line a label, then `index:value` for the inputs that are not 0."""

import re
from collections.abc import Iterator
from itertools import islice

from ..errors import InputError
from ..pausing import pause_point
from .body import Body
from .cells import BATCH_CELLS, Cell, FileRow
from .decoding import Text
from .layout import TableLayout
from .limits import MAX_COLUMNS, check_shape
from .options import Options, Progress
from .roles import ColumnRole
from .wording import quoted

_NUMBER = r"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?+\d++)?+|nan|inf)"
_LINE = re.compile(rf"([^\s:]++)(?:\s++qid:\d++)?+((?:\s++\d++:{_NUMBER})*+)", re.ASCII | re.IGNORECASE)
_LABEL = re.compile(rf"{_NUMBER}(?:,\d+)*|\w+", re.IGNORECASE)
_TIME = re.compile(r"\s+\d+:[0-5]\d")
_INDEX = re.compile(r"\s0*(\d+):")
_NAME = re.compile(r"Feature (\d{1,4})")
_LINES_TO_JUDGE = 20


def is_libsvm(text: Text) -> bool:
    matches = [_LINE.fullmatch(line) for _, line in islice(_lines(text), _LINES_TO_JUDGE)]
    pairs = [match[2] for match in matches if match and _LABEL.fullmatch(match[1])]
    # "1 3:10" may as well be a rank and a time.
    return 2 * len(pairs) > len(matches) and not all(_TIME.fullmatch(each) for each in pairs if each)


class LibsvmSource:
    separator: str | None = None
    positional = False

    def __init__(self, text: Text, options: Options) -> None:
        self._text = text
        # New rows have the training table's columns, even those that are 0 throughout.
        indexes = {int(match[1]) for match in map(_NAME.fullmatch, options.get("like") or {}) if match}
        for rows, (number, line) in enumerate(_lines(text), 1):
            found = _INDEX.findall(line)
            if found and (len(max(found, key=len)) > 9 or max(map(int, found)) >= MAX_COLUMNS):
                raise InputError(
                    f"Line {number:,} has feature {quoted(max(found, key=lambda index: (len(index), index)))}, which "
                    f"would give the table more than {MAX_COLUMNS:,} columns, the limit. Select fewer features first."
                )
            indexes.update(map(int, found))
            if rows % 200 == 0:
                pause_point()
                check_shape(rows, max(indexes, default=0) + 1)
        self._first = 0 if 0 in indexes else 1
        names: list[Cell] = [f"Feature {index}" for index in range(self._first, max(indexes, default=0) + 1)]
        roles = [ColumnRole("number")] * len(names) + [ColumnRole(is_target=True)]
        self.layout: TableLayout | None = TableLayout([*names, "label"], len(roles), 0, 1, [], roles)

    def sample(self) -> list[FileRow]:
        return []

    def feed(self, body: Body, progress: Progress) -> None:
        width = body.layout.width
        lines, zeros = _lines(self._text, progress), ["0"] * width
        while batch := list(islice(lines, BATCH_CELLS // width + 1)):
            body.grid.add_sparse(zeros, [self._row(number, line, width) for number, line in batch])
            pause_point()

    def _row(self, number: int, line: str, width: int) -> dict[int, str]:
        match = _LINE.fullmatch(line)
        if not match:
            raise InputError(f"Line {number:,} should be a label and then pairs such as 3:0.5, but is {quoted(line)}.")
        if "," in match[1]:
            raise InputError(f"Line {number:,} has several labels, {quoted(match[1])}. Fitscope predicts only one.")
        parts = match[2].replace(":", " ").split()
        row = {int(index[-9:]) - self._first: value for index, value in zip(parts[::2], parts[1::2], strict=True)}
        if 2 * len(row) < len(parts):
            raise InputError(f"Line {number:,} gives one feature twice: {quoted(line)}.")
        row[width - 1] = match[1]
        return row


def _lines(text: Text, progress: Progress = lambda share: None) -> Iterator[tuple[int, str]]:
    """The lines that hold a row, with their numbers and without their comments."""
    lines = (line for block in text.blocks(progress=progress) for line in block.split("\n")[:-1])
    bare = (line.partition("#")[0].strip() for line in lines)
    return ((number, line) for number, line in enumerate(bare, 1) if line)
