"""Write columns as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..explain.notation import DAY
from ..pausing import chunks
from .cells import BATCH_CELLS, as_text
from .dates import to_datetime
from .spreadsheet import safe_cell
from .table import Kind, is_missing

# Other separators are quoted too, so that no reader takes them for this file's.
_NEEDS_QUOTES = re.compile(r'[,;|"\s#]')


def write_csv(columns: Mapping[str, Array | Sequence[Any]], kinds: Mapping[str, Kind] | None = None) -> str:
    """The text of a CSV file with a header. Columns that `kinds` calls dates are written in ISO 8601, in UTC.

    Save it with `encoding="utf-8-sig"`, which Excel needs for accents, and `newline=""`.
    """
    arrays = [values if isinstance(values, np.ndarray) else np.array(values, object) for values in columns.values()]
    if len({len(values) for values in arrays}) != 1:
        raise InputError("A table needs at least one column, and its columns must be equally long.")
    spellers = [
        _date_speller(values) if (kinds or {}).get(name) == "date" else _spell
        for name, values in zip(columns, arrays, strict=True)
    ]
    lines = [",".join(_spell(str(name)) for name in columns)]
    for rows in chunks(len(arrays[0]), BATCH_CELLS // len(arrays)):
        cells = [
            ["" if value is None or value != value else spell(value) for value in values[rows].tolist()]
            for spell, values in zip(spellers, arrays, strict=True)
        ]
        # A row with nothing in it would be skipped on reading.
        lines += [",".join(row) if any(row) else "NA" + ",".join(row) for row in zip(*cells, strict=True)]
    return "\r\n".join([*lines, ""])


def csv_bytes(text: str) -> bytes:
    """CSV text as a file holds it: UTF-8 with a byte order mark, which Excel needs for accents."""
    return text.encode("utf-8-sig", "replace")


def _spell(value: Any) -> str:
    if type(value) is float or (isinstance(value, Real) and not isinstance(value, Integral)):
        # A spreadsheet would take -inf for a formula.
        return as_text(float(value)) if value != -np.inf else safe_cell("-inf")
    text = safe_cell(str(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _date_speller(values: Array) -> Callable[[Any], str]:
    if (values[~is_missing(values)] % DAY == 0).all():
        return lambda seconds: to_datetime(seconds).date().isoformat()
    return lambda seconds: to_datetime(seconds).replace(tzinfo=None).isoformat(" ")
