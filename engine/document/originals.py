"""Reading and writing an `Original`: a table's unused columns and rows, and how the table was written."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, get_args

import numpy as np

from ..arrays import Array, Ints
from ..data.inputs import Inputs
from ..data.original import ADDED, Cells, Original
from ..pausing import chunks
from ..storage.entry import Entry, damaged
from ..tables import Kind, Spelling

_MOST_LISTED = 1_000_000  # characters; more go into arrays, as a document's text has the lower limit
_CELLS_AT_ONCE = 20_000


def write_original(original: Original) -> dict[str, Any]:
    """The original as plain data. Nothing is written of rows that the user has removed."""
    present = np.union1d(original.rows[original.rows != ADDED], original.unlabelled_rows)
    written = original.written(present)
    characters = sum(sum(map(len, part)) + len(part) for cells in written.values() for part in _parts(cells))
    columns = []
    for name, spelling in original.spellings.items():
        column: dict[str, Any] = {"name": name, **spelling}
        if name in original.unused:
            column["unused"] = True
        if name in written:
            column["cells"] = written[name].tolist() if characters <= _MOST_LISTED else _packed(written[name])
        columns.append(column)
    return {
        "columns": columns,
        "rows": np.where(original.rows == ADDED, ADDED, np.searchsorted(present, original.rows)),
        "unlabelled": {
            "rows": np.searchsorted(present, original.unlabelled_rows),
            "values": original.unlabelled.values,
        },
    }


def write_texts(texts: Sequence[str]) -> list[str] | dict[str, Array]:
    """A list, or arrays if the texts are long."""
    return list(texts) if sum(map(len, texts)) <= _MOST_LISTED else _packed(np.array(texts, object))


def read_texts(entry: Entry) -> Array:
    is_list = isinstance(entry.value, list)
    return _read_cells(entry, len(entry.value if is_list else entry["lengths"].array("i", None)))


def _parts(cells: Array) -> Any:
    return (cells[part].tolist() for part in chunks(len(cells), _CELLS_AT_ONCE))


def _packed(cells: Array) -> dict[str, Array]:
    text = b"".join("".join(part).encode(errors="surrogatepass") for part in _parts(cells))
    lengths = np.fromiter((len(cell) for part in _parts(cells) for cell in part), np.int32, len(cells))
    return {"utf8": np.frombuffer(text, np.uint8), "lengths": lengths}


def read_original(entry: Entry, inputs: Inputs, unlabelled: Inputs) -> Original:
    """The original that `entry` holds. The caller has already read its `unlabelled` rows."""
    rows = entry.only("columns", "rows", "unlabelled")["rows"].array("i", len(inputs))
    others = entry["unlabelled"].only("rows", "values")["rows"].array("i", len(unlabelled))
    present: Ints = np.sort(np.append(rows[rows != ADDED], others))
    entry["rows"].require(np.array_equal(present, np.arange(len(present))), "each of the table's rows once")
    spellings, unused, cells = {}, [], {}
    for column in entry["columns"].each():
        column.only("name", "kind", "decimal", "unit", "day_first", "month_years", "unused", "cells")
        name = column["name"].text()
        column.require(name not in spellings, "a column with a name of its own")
        spellings[name] = _read_spelling(column)
        if column.get("unused", False).flag():
            column.require(
                name not in inputs.names and "cells" in column.value, "a column that has cells and is not an input"
            )
            unused.append(name)
        if "cells" in column.value:
            cells[name] = _read_cells(column["cells"], len(present))
    return Original(spellings, tuple(unused), Cells(cells), rows, unlabelled, others)


def _read_spelling(column: Entry) -> Spelling:
    spelling = Spelling(kind=column["kind"].one_of(get_args(Kind)))
    if "decimal" in column.value:
        spelling["decimal"] = column["decimal"].one_of((".", ","))
    if "unit" in column.value:
        spelling["unit"] = column["unit"].text()
    if "day_first" in column.value:
        spelling["day_first"] = column["day_first"].flag()
    if "month_years" in column.value:
        spelling["month_years"] = column["month_years"].flag()
    return spelling


def _read_cells(entry: Entry, count: int) -> Array:
    if isinstance(entry.value, list):
        entry.require(len(entry.value) == count and set(map(type, entry.value)) <= {str}, "a text for each row")
        return np.array(entry.value, object)
    content, lengths = entry.only("utf8", "lengths")["utf8"].value, entry["lengths"].array("i", count)
    entry["utf8"].require(isinstance(content, np.ndarray) and content.dtype == np.uint8, "an array of bytes")
    try:
        text = content.tobytes().decode(errors="surrogatepass")
    except UnicodeError:
        raise damaged(f"{entry.path} must be UTF-8 text") from None
    entry.require((lengths >= 0).all() and lengths.sum() == len(text), "as long as its cells together")
    ends, cells = np.append(0, np.cumsum(lengths)), np.empty(count, object)
    for part in chunks(count, _CELLS_AT_ONCE):
        cells[part] = [text[start:end] for start, end in pairwise(ends[part.start : part.stop + 1].tolist())]
    return cells
