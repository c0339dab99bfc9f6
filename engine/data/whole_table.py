"""Putting a data set, or new examples, together again with the unused rows and columns of their table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array, Ints
from ..pausing import chunks
from ..tables import AmbiguityError, Spelling, Table, read_pasted, write_csv
from ..tables.cells import BATCH_CELLS, as_text
from ..tables.durations import DURATIONS
from ..tables.units import unit_suffix
from .columns import Column, as_table, input_columns, table_column, target_columns
from .dataset import Dataset
from .inputs import Inputs
from .original import ADDED, Original

_CELLS = "cells"  # the title of a column while it is read again


def all_rows(dataset: Dataset) -> tuple[Inputs, list[Column], Ints, Ints]:
    """The inputs and targets with the rows that have no target, in the table's order. Added rows come last.

    The first array is each row's place in the table. The second is its place in the data set, if below its length.
    """
    original, targets = dataset.original, target_columns(dataset)
    if original is None:
        return dataset.inputs, targets, np.full(len(dataset), ADDED), np.arange(len(dataset))
    rows = np.concatenate([original.rows, original.unlabelled_rows])
    order = np.argsort(np.where(rows == ADDED, np.inf, rows), kind="stable")
    # Edits only ever add labels at the end of a column's levels, so the two sets of codes agree.
    values = np.vstack([dataset.inputs.values, original.unlabelled.values])[order]
    unknown = np.full(len(original.unlabelled), np.nan)
    targets = [replace(each, values=np.append(each.values, unknown)[order]) for each in targets]
    return replace(dataset.inputs, values=values), targets, rows[order], order


def as_written(used: Sequence[Column], original: Original | None, rows: Ints, dataset: Dataset) -> list[Column]:
    """These columns and the unused ones, in the table's order and spelling. `dataset` has the units."""
    written = original.written(rows) if original else {}
    columns = {column.name: _respelt(column, written.get(column.name), dataset.unit(column.name)) for column in used}
    if original is None:
        return list(columns.values())
    columns |= {name: _text_column(name, written[name]) for name in original.unused}
    return [columns[name] for name in dict.fromkeys([*original.spellings, *columns]) if name in columns]


def _text_column(name: str, cells: Array) -> Column:
    return Column(name, np.where(cells == "", np.nan, np.arange(len(cells))), tuple(cells.tolist()))


def _respelt(column: Column, written: Array | None, unit: str) -> Column:
    return column if written is None and not unit else _text_column(column.name, _cells(column, written, unit))


def _cells(column: Column, written: Array | None, unit: str, mark: str = ".") -> Array:
    """The written cells, and the column's values in place of those that are not kept."""
    if unit in DURATIONS:
        unit = ""  # the values are seconds
    suffix = unit_suffix(unit)

    def spell(value: float) -> str:
        return as_text(value).replace(".", mark) + suffix if column.kind == "number" else column.spell(value)

    cells = np.full(len(column.values), "", object) if written is None else written.copy()
    rows = np.flatnonzero((cells == "") & ~np.isnan(column.values))
    for part in chunks(len(rows), BATCH_CELLS):
        cells[rows[part]] = list(map(spell, column.values[rows[part]].tolist()))
    return cells


def data_table(dataset: Dataset) -> Table:
    """The data set as a table with all its columns and rows, so that a target and inputs can be chosen again."""
    inputs, targets, rows, _ = all_rows(dataset)
    used = [*input_columns(inputs, dataset.dates), *targets]
    table, original = as_table(used), dataset.original
    if original is None:
        return table
    written, columns = original.written(rows), dict(zip(table.columns, used, strict=True))
    spellings = {name: original.spellings.get(name, Spelling()) for name in [*original.spellings, *columns]}
    values, kinds = dict(table.columns), dict(table.kinds)
    for name in original.unused:
        again = _read_again(written[name], spellings[name])
        values[name], kinds[name] = again.columns[_CELLS], again.kinds[_CELLS]

    def reread(names: Sequence[str]) -> dict[str, Array]:
        return {
            name: _cells(columns[name], written.get(name), original.unit(name), spellings[name].get("decimal", "."))
            if name in columns
            else written[name]
            for name in names
        }

    order = [name for name in spellings if name in values]
    return Table(
        {name: values[name] for name in order},
        {name: kinds[name] for name in order},
        spellings=spellings,
        reread=reread,
        formatted=frozenset(written),
    )


def unused_columns(dataset: Dataset, names: Sequence[str] | None = None) -> list[Column]:
    """These columns that are ticked out, or all, with a value for each of the data set's rows. Reading them is slow."""
    original = dataset.original
    if not (original and original.unused):
        return []
    _, _, rows, order = all_rows(dataset)
    written, own_rows = original.written(rows), order.argsort()[: len(dataset)]
    columns = []
    for name in original.unused if names is None else names:
        column = table_column(_read_again(written[name], original.spellings.get(name, Spelling())), _CELLS)
        columns.append(replace(column, name=name, values=column.values[own_rows]))
    return columns


def _read_again(cells: Array, spelling: Spelling) -> Table:
    """The cells as the reader first read them. A column of row numbers stops it skipping empty cells."""
    try:
        return read_pasted(
            write_csv({"row": np.arange(len(cells)), _CELLS: cells}),
            header=True,
            footer=False,
            skip_rows=0,
            separator=",",
            decimal=spelling.get("decimal"),
            day_first=spelling.get("day_first"),
            month_years=spelling.get("month_years"),
            kinds={_CELLS: spelling.get("kind", "text")},
        )
    except AmbiguityError:
        # A spelling does not keep whether 3:10 beside 1:02:03 was hours or minutes, so such cells stay text.
        return _read_again(cells, Spelling(kind="text"))
