"""Refuse a workbook that would not fit in memory, before it is loaded.

calamine keeps a sheet as a full rectangle, so two cells far apart, or one repeated a billion
times, cost gigabytes however small the file is.
"""

import re
import struct
from collections.abc import Iterator
from typing import BinaryIO
from zipfile import ZipFile

from ..errors import InputError
from ..pausing import pause_point
from .decoding import NOT_A_TABLE
from .limits import MAX_CELLS, MAX_UNPACKED_BYTES

# Cells that close at once (<c …/>) have only a format, and take no room.
_XLSX_CELL = re.compile(rb"""<(?:\w{1,20}:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*|/?)>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")
# The records of an XLS file that begin with a cell's row and column.
_XLS_CELLS = {0x006, 0x0BD, 0x0D6, 0x0FD, 0x203, 0x204, 0x205, 0x27E}
_XLS_PASSWORD = 0x02F
_XLS_COLUMNS = 256
_PIECE_BYTES = 1 << 17


def check_xls(file: BinaryIO) -> None:
    """The format's own limits keep a sheet small enough, but one damaged byte can put a cell beyond them."""
    from olefile import OleFileIO  # type: ignore[import-untyped]

    with OleFileIO(file) as storage:
        data = next((storage.openstream(name).read() for name in ("Workbook", "Book") if storage.exists(name)), b"")
    position = next_pause = 0
    while position + 8 <= len(data):
        if position >= next_pause:
            pause_point()
            next_pause += _PIECE_BYTES
        kind, length, _, column = struct.unpack_from("<4H", data, position)
        if kind == _XLS_PASSWORD:
            return
        if kind in _XLS_CELLS and column >= _XLS_COLUMNS:
            raise InputError(f"The workbook is damaged: it has a cell in column {column + 1:,}.")
        position += 4 + length


def check_unpacked_size(file: BinaryIO) -> None:
    with ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
                f"{MAX_UNPACKED_BYTES / 1e6:,.0f} MB. Save the sheet as CSV and open that."
            )
        names = [name for name in archive.namelist() if name.lower().endswith(".xml")]
        if "content.xml" in names:
            _check_ods(_pieces(archive, "content.xml"))
        elif any(name.lower().endswith("workbook.xml") for name in names):
            for name in names:
                _check_xlsx(_pieces(archive, name))
        else:
            raise InputError(NOT_A_TABLE)


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    """XML in pieces that end between tags. A part that is longer than it claims fails its checksum."""
    rest = b""
    with archive.open(name) as part:
        while piece := part.read(_PIECE_BYTES):
            pause_point()
            whole, bracket, tail = (rest + piece).rpartition(b"<")
            rest = (bracket + tail)[:_PIECE_BYTES]
            yield whole
    yield rest


def _check_xlsx(pieces: Iterator[bytes]) -> None:
    height = width = 0
    for piece in pieces:
        if cells := _XLSX_CELL.findall(piece):
            letters, rows = zip(*cells, strict=True)
            height = max(height, *map(int, set(rows)))
            width = max(width, *map(_column_number, set(letters)))
            _check_area(height, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


def _check_ods(pieces: Iterator[bytes]) -> None:
    row = column = width = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeat = int(match[1]) if b"repeated" in attributes and (match := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                row = column = width = 0
            elif tag == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                if b"value" in attributes or b"formula" in attributes:
                    width = max(width, column)
                    _check_area(row, width)


def _check_area(height: int, width: int) -> None:
    if (height - 1) * width > MAX_CELLS:
        raise InputError(
            f"A sheet reaches row {height:,} and column {width:,}, and the limit is {MAX_CELLS:,} cells. "
            "Delete any cells that lie far from the table, or save a part of it and open that."
        )
