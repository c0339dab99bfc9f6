"""The rows of a sheet in an XLSX, XLS or ODS workbook."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import islice
from typing import BinaryIO

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ..errors import InputError
from ..pausing import pause_point
from .body import Body
from .cells import BATCH_CELLS, Cell, FileRow, filled
from .layout import TableLayout
from .limits import check_shape
from .options import Options
from .wording import listed, quoted
from .workbook_size import check_unpacked_size, check_xls

_SAMPLE_ROWS = 100


class WorkbookSource:
    separator: str | None = None
    positional = False
    layout: TableLayout | None = None

    def __init__(self, file: BinaryIO, packed: bool, options: Options) -> None:
        self._skip_rows = options.get("skip_rows") or 0
        with _explaining_damage():
            if packed:
                check_unpacked_size(file)
            else:
                check_xls(file)
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as book:
                sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
                self.sheets = tuple(sheet.name for sheet in sheets)
                visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
                self._load(book, self._candidates(options.get("sheet"), visible))
        # Titles take a few rows more than the data; the exact count comes as it is read.
        check_shape(self._sheet.height - _SAMPLE_ROWS - self._skip_rows, self._sheet.width)

    def _candidates(self, wanted: str | int | None, visible: list[str]) -> list[str]:
        if wanted is None:
            return visible or list(self.sheets)
        if isinstance(wanted, int) and 0 <= wanted < len(self.sheets):
            return [self.sheets[wanted]]
        if wanted not in self.sheets:
            raise InputError(f"There is no sheet {quoted(str(wanted))}. The workbook has {listed(self.sheets, 8)}.")
        return [str(wanted)]

    def _load(self, book: CalamineWorkbook, names: list[str]) -> None:
        """Take the first sheet that could be a table, and not a cover page; or else the fullest."""
        best = -1
        for name in names:
            pause_point()
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.height * sheet.width > best:
                best = sheet.height * sheet.width
                self._sheet = sheet
            if sheet.width > 1 and sheet.height > 2:
                self._sheet = sheet
                break
        if best <= 0:
            raise InputError(f"The sheet {quoted(names[0])} is empty." if names else "The workbook has no sheets.")
        self.sheet = self._sheet.name

    def _rows(self) -> Iterator[FileRow]:
        with _explaining_damage():
            rows: Iterator[Sequence[object]] = self._sheet.iter_rows(preserve_errors=True)
            for line, cells in enumerate(rows, 1):
                yield FileRow(line, [cell if type(cell) is float else _cell(cell) for cell in cells])

    def sample(self) -> list[FileRow]:
        rows: list[FileRow] = []
        for row in self._rows():
            pause_point()
            if filled(row.cells):
                rows.append(row)
            if len(rows) >= _SAMPLE_ROWS + self._skip_rows:
                break
        return rows

    def feed(self, body: Body, progress: Callable[[float], None]) -> None:
        rows = self._rows()
        while batch := list(islice(rows, BATCH_CELLS // (self._sheet.width + 5))):
            body.add_rows(batch)
            progress(batch[-1].line / (self._sheet.total_height + 1))
            pause_point()


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value)
    if isinstance(value, CellError):
        return "#N/A"
    return value.isoformat() if isinstance(value, date) else str(value)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one and open that.") from None
    except BaseException as error:
        # zipfile, zlib and calamine raise many kinds of error, and a Rust panic is not an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError("The workbook is damaged, or is not an XLSX, XLS or ODS file.") from error
