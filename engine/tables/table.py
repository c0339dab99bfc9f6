"""The `Table` that reading a file gives."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypedDict

import numpy as np

from ..arrays import Array, Flags
from ..errors import InputError
from ..explain import markup
from ..explain.notation import counted, cut_short
from .cells import as_text
from .dates import to_datetime
from .wording import listed, quoted

Kind = Literal["number", "date", "text"]


class Spelling(TypedDict, total=False):
    """How a column was written, as plain data that can be saved. What its cells did not show is absent."""

    kind: Kind
    decimal: str  # "." or ","; the other one groups thousands
    unit: str  # such as "%", "kg" or "h:mm:ss", and "" for bare numbers
    day_first: bool
    month_years: bool  # whether Jan-15 is in 2015


@dataclass(frozen=True)
class Declared:
    """What a file says of its own columns. `left_out` has a sentence for each column that is not to be an input."""

    target: str | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Named columns in file order, and how they were understood.

    Numbers and dates (seconds since 1970 UTC) are floats with NaN for missing. Text is an object
    array with None for missing. `notes` say what was skipped, renamed or retyped, and why.
    """

    columns: dict[str, Array] = field(repr=False)
    kinds: dict[str, Kind]
    notes: tuple[str, ...] = ()
    has_header: bool = True
    skip_rows: int = 0
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str = "."
    day_first: bool | None = None
    format: str | None = None  # "ARFF", "Orange" or "LIBSVM", whose layout is not guessed
    declared: Declared = field(default_factory=Declared)
    spellings: Mapping[str, Spelling] = field(default_factory=dict, repr=False)
    formatted: frozenset[str] = frozenset()  # columns of numbers or dates whose values lose some of what was written
    reread: Callable[[Sequence[str]], dict[str, Array]] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for values in self.columns.values():
            values.flags.writeable = False

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __repr__(self) -> str:
        return f"Table of {counted(len(self), 'row')}: {cut_short(', '.join(self.columns))}"

    def _repr_html_(self) -> str:
        cells = [_spelt(values[: markup.MOST_ROWS], self.kinds[name]) for name, values in self.columns.items()]
        table = markup.plain_table(list(self.columns), list(zip(*cells, strict=True)), len(self))
        return markup.output(table, *map(markup.paragraph, self.notes[: markup.MOST_ROWS]))

    def column(self, name: str) -> Array:
        """Like `columns[name]`, but an unknown name gets a message for the user."""
        check_column(name, self.columns)
        return self.columns[name]

    def missing(self, name: str) -> Flags:
        """Which cells of a column are missing."""
        return is_missing(self.column(name))

    def written(self, *names: str) -> dict[str, Array]:
        """The cells of these columns as text, as the file spelt them. An empty cell is "".

        This goes through the file's contents again, so ask for all the columns at once.
        """
        for name in names:
            check_column(name, self.columns)
        if self.reread and names:
            return self.reread(names)
        return {name: _spelt(self.columns[name], self.kinds[name]) for name in names}


def _spelt(values: Array, kind: Kind) -> Array:
    texts, present = np.full(len(values), "", object), ~is_missing(values)
    cells = values[present].tolist()
    texts[present] = [to_datetime(cell).isoformat() if kind == "date" else as_text(cell) for cell in cells]
    return texts


def is_missing(values: Array) -> Flags:
    return (values != values) | (values == None) if values.dtype == object else values != values  # noqa: E711


def check_column(name: str, names: Collection[str]) -> None:
    if name not in names:
        raise InputError(f"There is no column {quoted(name)}. The table has {listed(names)}.")
