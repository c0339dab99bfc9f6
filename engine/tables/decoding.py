"""Bytes to text, and text to blocks of whole lines."""

import io
import locale
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from ..errors import InputError
from ..pausing import pause_point
from .limits import MAX_BYTES, MAX_LINE_LENGTH
from .options import Progress

# A table has few words to judge by: among all code pages, "España" and "£" are taken for Polish. So the
# only ones in the contest are Windows-1252 and the one that this computer's own programs save in.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CODE_PAGES = {"cp874", "cp932", "cp936", "cp949", "cp950", *(f"cp{page}" for page in range(1250, 1259))}
_BLOCK_LENGTH = 1 << 18
_HEAD_LINES = 100
_MOST_HEAD_LINES = 10_000
NOT_A_TABLE = (
    "This is not a table, or it is damaged. Fitscope reads CSV, TSV, plain text, XLSX, XLS, ODS, "
    "and the formats of Weka, Orange and LIBSVM."
)


@dataclass(frozen=True)
class Text:
    """A file's contents, which can be gone through any number of times."""

    data: bytes
    encoding: str

    def blocks(self, skip_rows: int = 0, progress: Progress = lambda share: None) -> Iterator[str]:
        """The text in blocks of whole lines. The first block is just long enough to work out the layout from."""
        file = io.BytesIO(self.data)
        with io.TextIOWrapper(file, self.encoding) as text:
            for block in _blocks_of(text, skip_rows):
                yield block
                progress(file.tell() / len(self.data))


def detect_encoding(data: bytes) -> str:
    import chardet

    pause_point()
    allowed = [*_ENCODINGS, *_CODE_PAGES & {locale.getencoding()}]
    # All of it counts, as the only accent may be on the last line.
    encoding = chardet.detect(data.rstrip(b"\x1a"), include_encodings=allowed, max_bytes=MAX_BYTES)["encoding"]
    if encoding is None:
        raise InputError(NOT_A_TABLE)
    return encoding


def _blocks_of(text: TextIO, skip_rows: int) -> Iterator[str]:
    head: list[str] = []
    length = useful = 0
    while useful < _HEAD_LINES and (line := text.readline(MAX_LINE_LENGTH + 1)):
        head.append(_checked(line))
        if len(head) > skip_rows and line.strip(" \t\n,;") and not line.startswith("#"):
            useful += 1
            length += len(line)
            if length > _BLOCK_LENGTH and useful > 10:
                break
        if len(head) > skip_rows + _MOST_HEAD_LINES:
            if not useful:
                raise InputError(f"The first {_MOST_HEAD_LINES:,} lines are empty or comments. Skip or delete them.")
            break
        pause_point()
    block = "".join(head).lstrip("\ufeff")
    while block:
        if "\0" in block:
            raise InputError(f"The text has a NUL character in it. {NOT_A_TABLE}")
        # DOS ends a file with Ctrl-Z.
        block = block.rstrip("\x1a")
        yield block if block.endswith("\n") else block + "\n"
        pause_point()
        block = text.read(_BLOCK_LENGTH) + _checked(text.readline(MAX_LINE_LENGTH + 1))


def _checked(line: str) -> str:
    if len(line) > MAX_LINE_LENGTH:
        raise InputError(f"A line is longer than {MAX_LINE_LENGTH:,} characters, which is the limit.")
    return line
