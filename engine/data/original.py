"""What a table had besides the values that are learned from: its unused columns and rows, and how it was written."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from ..arrays import Array, Ints
from ..pausing import chunks
from ..tables import Kind, Spelling, Table
from ..tables.cells import BATCH_CELLS
from ..tables.numerals import PLAIN
from .inputs import Inputs

ADDED = -1  # in place of the table's row, for a row that the table did not have
_EXACT_DIGITS = 15
T = TypeVar("T")


class Cells:
    """Columns of text, with a cell for each row of a table. They are slow to get, so they are read on first use."""

    def __init__(self, source: Mapping[str, Array] | Callable[[], Mapping[str, Array]]) -> None:
        self._source = source

    def columns(self) -> Mapping[str, Array]:
        source = self._source
        self._source = source = source() if callable(source) else source
        return source


@dataclass(frozen=True, eq=False)
class Original:
    """The parts of a table that no learner sees. They stay with the data, so that exports can include them."""

    spellings: Mapping[str, Spelling]  # of every column, in the table's order
    unused: tuple[str, ...]
    # All cells of the unused columns. Of the others, only cells that say more than their value, such as 02134.
    cells: Cells
    rows: Ints  # the table's row for each row of the data
    unlabelled: Inputs  # the rows that have no target
    unlabelled_rows: Ints
    retyped: frozenset[tuple[str, int]] = frozenset()  # the column and table row of each cell that was edited

    @classmethod
    def of(
        cls, table: Table, used: Mapping[str, str], inputs: Inputs, rows: Ints, labels: Collection[str] = ()
    ) -> "Original":
        """What is left of `table` when the data takes only `rows` of `inputs`, which has every row.

        `used` gives the data's name for each column that it takes. `labels` are those whose numbers become classes.
        """
        names = {name: used.get(name, name) for name in table.columns}
        unused = tuple(name for name in table.columns if name not in used)
        spellings = {
            names[name]: table.spellings.get(name, Spelling()) | {"kind": kind} for name, kind in table.kinds.items()
        }
        for name in labels:
            spellings[name] = Spelling(kind="text")
        others = np.setdiff1d(np.arange(len(table)), rows, assume_unique=True)
        wanted = [name for name in used if name in table.formatted or _has_missing_label(table, name)]
        cells = Cells(partial(_written, table, unused, {name: names[name] for name in wanted}, spellings))
        return cls(spellings, unused, cells if unused or wanted else Cells({}), rows, inputs.take(others), others)

    def unit(self, name: str) -> str:
        return self.spellings.get(name, Spelling()).get("unit", "")

    def take(self, rows: Array) -> "Original":
        return replace(self, rows=self.rows[rows])

    def with_rows_added(self, count: int) -> "Original":
        return replace(self, rows=np.append(self.rows, np.full(count, ADDED)))

    def with_cells_edited(self, row: int, *names: str) -> "Original":
        return replace(self, retyped=self.retyped | {(name, int(self.rows[row])) for name in names})

    def renamed(self, old: str, new: str | None) -> "Original":
        """With another name for a column that is used, or without the column if `new` is None."""

        def moved(by_name: Mapping[str, T]) -> dict[str, T]:
            return {key: value for name, value in by_name.items() if (key := new if name == old else name) is not None}

        retyped = frozenset((key, row) for name, row in self.retyped for key in moved({name: row}))
        cells = Cells(lambda: moved(self.cells.columns()))
        return replace(self, spellings=moved(self.spellings), cells=cells, retyped=retyped)

    def respelt(self, name: str, kind: Kind) -> "Original":
        """With a used column of another kind, of which the table's own text says nothing any more."""
        return replace(self.renamed(name, None), spellings={**self.spellings, name: Spelling(kind=kind)})

    def written(self, rows: Ints) -> dict[str, Array]:
        """The table's own text for these rows. A cell that was added, edited or not kept is the empty string."""
        found = {}
        for name, cells in self.cells.columns().items():
            padded = np.append(cells, np.array([""], object))  # for ADDED
            padded[[row for column, row in self.retyped if column == name]] = ""
            found[name] = padded[rows]
        return found


def _has_missing_label(table: Table, name: str) -> bool:
    return table.kinds[name] == "text" and bool(table.missing(name).any())


def _written(
    table: Table, unused: tuple[str, ...], used: Mapping[str, str], spellings: Mapping[str, Spelling]
) -> dict[str, Array]:
    written = table.written(*unused, *used)
    found = {name: written[name] for name in unused}
    for name, new_name in used.items():
        cells, spelling, kept = written[name], spellings[new_name], table.missing(name)
        # Exports have decimal points and ISO dates. Beside those, 2.500 or 01/02/2024 would change its meaning.
        if spelling["kind"] == "number" and spelling.get("decimal") != ",":
            for rows in chunks(len(cells), BATCH_CELLS):
                kept[rows] |= np.array(list(map(_says_more_than_its_value, cells[rows].tolist())), bool)
        if (kept & (cells != "")).any():
            found[new_name] = np.where(kept, cells, "")
    return found


def _says_more_than_its_value(cell: str) -> bool:
    return not PLAIN["."].fullmatch(cell) or (len(cell) > _EXACT_DIGITS and "." not in cell)
