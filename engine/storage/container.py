"""The file itself: JSON text, or a ZIP archive of that text and the arrays that are too long for it."""

import json
import stat
import zipfile
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..pausing import chunks, pause_point
from .atomic import replacing
from .entry import damaged, sections_of, unreadable
from .plain import ArrayStore, as_text, padding

FORMAT, VERSION = "fitscope", 2
MOST_TEXT_BYTES, MOST_ARRAY_BYTES = 100_000_000, 2_000_000_000
_TEXT, _ARRAYS = "document.json", "arrays.bin"
_BLOCK = 2**16  # bytes between pause points
_FOREIGN = "It is not a Fitscope document."


def write_sections(path: Path, sections: dict[str, Any], store: ArrayStore, compress: bool = True) -> None:
    """`sections` is plain JSON data, packed with this `store`."""
    # A lone surrogate, as in a badly encoded file name, becomes its JSON escape.
    text = (as_text({"format": FORMAT, "version": VERSION, **sections}) + "\n").encode(errors="backslashreplace")
    _check_sizes(len(text), store.size)
    with replacing(path) as file:
        if not store.arrays:
            file.write(text)
            return
        method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
            with archive.open(_TEXT, "w") as member:
                for block in chunks(len(text), _BLOCK):
                    member.write(text[block])
            with archive.open(_ARRAYS, "w") as member:
                for array in store.arrays:
                    pause_point()
                    for rows in chunks(len(array), _BLOCK * len(array) // max(array.nbytes, 1)):
                        member.write(array[rows].astype(array.dtype.newbyteorder("<")).tobytes())
                    member.write(bytes(padding(array)))


def read_sections(path: Path) -> tuple[dict[str, Any], Array | None]:
    """The sections as plain JSON data, and the bytes of their long arrays. Raises `InputError` with the cause."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("It is a folder or a device, not a file.")
        with path.open("rb") as file:
            start = file.read(4096)
            file.seek(0)
            if start.startswith(b"PK"):
                text, stored_bytes = _unzip(file)
            elif start and b"{" not in start:
                raise InputError(_FOREIGN)
            else:
                _check_sizes(status.st_size, 0)
                text, stored_bytes = file.read(), None
    except OSError as error:
        raise unreadable(error) from error
    return _parse(text), stored_bytes


def _check_sizes(text: int, arrays: int) -> None:
    for size, limit, what in ((text, MOST_TEXT_BYTES, "text"), (arrays, MOST_ARRAY_BYTES, "numbers")):
        if size > limit:
            raise InputError(f"It holds {size / 1e6:,.0f} MB of {what}. A document's limit is {limit / 1e6:,.0f} MB.")


def _unzip(file: BinaryIO) -> tuple[bytes, Array]:
    try:
        with zipfile.ZipFile(file) as archive:
            if _TEXT not in archive.namelist():
                raise InputError(_FOREIGN)
            text, arrays = archive.getinfo(_TEXT), archive.getinfo(_ARRAYS)
            _check_sizes(text.file_size, arrays.file_size)
            return _extract(archive, text).tobytes(), _extract(archive, arrays)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, OSError):
        raise damaged("it is cut short, or a part of it has changed") from None


def _extract(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Array:
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without a bound
        raise zipfile.BadZipFile
    content = np.empty(info.file_size, np.uint8)
    with archive.open(info) as member:  # checks the CRC as it reaches the end
        for block in chunks(len(content), 4 * _BLOCK):
            content[block] = np.frombuffer(member.read(block.stop - block.start), np.uint8)
    return content


def _parse(text: bytes) -> dict[str, Any]:
    if not text:
        raise InputError("The file is empty.")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        if f'"{FORMAT}"'.encode() not in text[:200]:
            raise InputError(_FOREIGN) from None
        where = f" at line {error.lineno:,}" if isinstance(error, json.JSONDecodeError) else ""
        raise damaged(f"its text is cut short or garbled{where}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(_FOREIGN)
    return sections_of(data, VERSION)
