"""Read a table from a file or from pasted text."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Unpack

from ..errors import InputError
from .arff import ArffSource, is_arff
from .assembly import assemble
from .decoding import NOT_A_TABLE, Text, detect_encoding
from .libsvm import LibsvmSource, is_libsvm
from .limits import check_bytes
from .options import Options, Progress, check_options
from .table import Table
from .text_source import TextSource
from .wording import listed, quoted

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Text that would otherwise split into a table of nonsense.
_OTHER_FORMAT = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*(?:%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|[\[\s]*\{\s*")', re.IGNORECASE
)


def read_table(path: str | os.PathLike[str], *, progress: Progress | None = None, **options: Unpack[Options]) -> Table:
    """Read CSV, TSV, columns aligned by spaces, a workbook, ARFF, Orange's .tab or LIBSVM's format.

    The contents tell which, not the name.
    `progress` gets the share done, from 0 to 1. Raises `AmbiguityError` where only the user can
    tell what is meant, and `InputError` for what cannot be read.
    """
    check_options(options)
    path = Path(path)
    name = quoted(path.name or str(path))
    report = _RisingProgress(progress)
    try:
        if not path.is_file():
            problem = (
                "is a folder" if path.is_dir() else "is not an ordinary file" if path.exists() else "was not found"
            )
            raise InputError(f"{name} {problem}. Choose a file that holds a table.")
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            start = file.read(64)
            file.seek(0)
            if _OTHER_FORMAT.match(start):
                raise InputError(NOT_A_TABLE)
            if start.startswith((_ZIP, _OLE)):
                table = _read_workbook(file, start.startswith(_ZIP), options, report)
            else:
                table = _read_text(file.read(), options, report)
    except OSError as error:
        raise InputError(f"{name} could not be read: {error.strerror or error}.") from error
    report.finish()
    return table


def read_pasted(text: str, *, progress: Progress | None = None, **options: Unpack[Options]) -> Table:
    """Read a table from text, as `read_table` does from a file."""
    check_options(options)
    check_bytes(len(text))
    report = _RisingProgress(progress)
    table = _read_text(text.encode(errors="replace"), options | {"encoding": "utf-8"}, report)
    report.finish()
    return replace(table, encoding=None)


def _read_text(data: bytes, options: Options, progress: Progress) -> Table:
    encoding = options.get("encoding") or detect_encoding(data)
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise InputError(f"There is no text encoding called {quoted(encoding)}.") from None
    try:
        table = _read_format(Text(data, encoding), options, progress)
    except UnicodeError as error:
        raise InputError(
            f"Part of the file is not {encoding} text. Choose another encoding, or save it again as UTF-8."
        ) from error
    notes = table.notes
    if not (options.get("encoding") or encoding.lower().startswith(("utf", "ascii"))):
        notes += (f"The text was read as {encoding}. If letters look wrong, choose another encoding.",)
    return replace(table, encoding=encoding, notes=notes)


def _read_format(text: Text, options: Options, progress: Progress) -> Table:
    with_point = options | {"decimal": "."}
    if is_arff(text):
        return replace(assemble(ArffSource(text), with_point, progress), format="ARFF")
    if options.get("separator") is None and is_libsvm(text):
        return replace(assemble(LibsvmSource(text, options), with_point, progress), format="LIBSVM")
    return assemble(TextSource(text, options), options, progress)


def _read_workbook(file: BinaryIO, packed: bool, options: Options, progress: Progress) -> Table:
    from .workbook_source import WorkbookSource

    source = WorkbookSource(file, packed, options)
    table = assemble(source, options, progress)
    notes = table.notes
    if options.get("sheet") is None and (others := [name for name in source.sheets if name != source.sheet]):
        notes = (f"Read the sheet {quoted(source.sheet)}. The workbook also has {listed(others)}.", *notes)
    return replace(table, sheets=source.sheets, sheet=source.sheet, notes=notes)


class _RisingProgress:
    """Reports progress that never goes back, even when the rows are read twice."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress or (lambda share: None)
        self._share = 0.0

    def __call__(self, share: float) -> None:
        self._share = max(self._share, 0.95 * min(share, 1.0))
        self._progress(self._share)

    def finish(self) -> None:
        self._progress(1.0)
