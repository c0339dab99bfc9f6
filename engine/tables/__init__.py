"""Read tables as people save them, propose what to learn from them, and write them. See docs/tables.md."""

from .dates import to_datetime
from .labels import case_variants, merge_case
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_LINE_LENGTH, MAX_ROWS, MAX_UNPACKED_BYTES
from .options import NO_SEPARATOR, SPACES, AmbiguityError, Interpretation, Options
from .proposal import Proposal, propose
from .reading import read_pasted, read_table
from .spreadsheet import safe_cell
from .table import Declared, Kind, Spelling, Table
from .writing import write_csv

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_LINE_LENGTH",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "NO_SEPARATOR",
    "SPACES",
    "AmbiguityError",
    "Declared",
    "Interpretation",
    "Kind",
    "Options",
    "Proposal",
    "Spelling",
    "Table",
    "case_variants",
    "merge_case",
    "propose",
    "read_pasted",
    "read_table",
    "safe_cell",
    "to_datetime",
    "write_csv",
]
