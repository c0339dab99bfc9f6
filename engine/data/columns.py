"""A data set's columns as people read and type them."""

from dataclasses import dataclass, replace
from math import isnan, nan

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..explain.notation import spell_date
from ..pausing import pause_point
from ..tables import Kind, Table
from ..tables.cells import is_missing_value
from ..tables.dates import read_date
from ..tables.typed_numbers import AmbiguousNumberError, read_typed_number, write_number
from ..tables.wording import quoted
from .dataset import Dataset
from .inputs import LARGEST_VALUE, Inputs, Levels


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a data set, which can write its values as text and read what a user types."""

    name: str
    values: Array  # numbers, seconds, or positions in `levels`
    levels: Levels = None
    is_date: bool = False

    @property
    def kind(self) -> Kind:
        return "text" if self.levels is not None else "date" if self.is_date else "number"

    def spell(self, value: float) -> str:
        """The value as text. A missing value is the empty string."""
        if isnan(value):
            return ""
        if self.levels is not None:
            return self.levels[int(value)]
        return spell_date(value) if self.is_date else write_number(value)

    def read(self, text: str) -> tuple[float, Levels]:
        """The value that was typed, and the column's levels with any new label added. Empty text is a missing value."""
        text = text.strip()
        if self.levels is None:
            return nan if is_missing_value(text) else self._date(text) if self.is_date else self._number(text), None
        if not text:
            return nan, self.levels
        alike = [text] if text in self.levels else [level for level in self.levels if level.lower() == text.lower()]
        return (self.levels.index(alike[0]), self.levels) if alike else (len(self.levels), (*self.levels, text))

    def _number(self, text: str) -> float:
        try:
            value = read_typed_number(text)
        except AmbiguousNumberError:
            raise
        except ValueError:
            raise InputError(f"{self.name} must be a number, not {quoted(text)}.") from None
        if not abs(value) <= LARGEST_VALUE:
            raise InputError(f"{self.name} must be finite and within ±{LARGEST_VALUE:g}.")
        return value

    def _date(self, text: str) -> float:
        found = read_date(text)
        readings = {reading for reading in (found[:2] if found else ()) if not isnan(reading)}
        if len(readings) != 1:
            raise InputError(f"{self.name} must be a date such as 2024-03-25, not {quoted(text)}.")
        return readings.pop()

    def cells(self) -> Array:
        """The values in the form that a `Table` holds: numbers, or labels with None for a missing one."""
        pause_point()
        if self.levels is None:
            return self.values.view()
        return np.array([*self.levels, None], object)[np.nan_to_num(self.values, nan=-1).astype(int)]


def input_column(inputs: Inputs, position: int, dates: tuple[str, ...]) -> Column:
    name = inputs.names[position]
    return Column(name, inputs.values[:, position], inputs.levels[position], name in dates)


def input_columns(inputs: Inputs, dates: tuple[str, ...]) -> list[Column]:
    return [input_column(inputs, position, dates) for position in range(len(inputs.names))]


def target_column(dataset: Dataset) -> Column:
    return Column(dataset.target_name, dataset.target, dataset.classes, dataset.target_name in dataset.dates)


def target_columns(dataset: Dataset) -> list[Column]:
    """All of them, in the order of a model's outputs."""
    if dataset.other_targets is None:
        return [target_column(dataset)]
    named = zip(dataset.target_names, dataset.all_targets.T, strict=True)
    return [Column(name, values, None, name in dataset.dates) for name, values in named]


def with_cell(inputs: Inputs, row: int, position: int, text: str, dates: tuple[str, ...]) -> Inputs:
    value, found = input_column(inputs, position, dates).read(text)
    values, levels = inputs.values.copy(), list(inputs.levels)
    values[row, position], levels[position] = value, found
    return replace(inputs, values=values, levels=tuple(levels))


def as_table(columns: list[Column]) -> Table:
    """The columns as a table. A repeated name gets a number, as in "x (2)"."""
    named: dict[str, Column] = {}
    for column in columns:
        name, copy = column.name, 1
        while name in named:
            copy += 1
            name = f"{column.name} ({copy})"
        named[name] = column
    return Table({name: each.cells() for name, each in named.items()}, {name: c.kind for name, c in named.items()})


def table_column(table: Table, name: str) -> Column:
    """One column of a table. Text is stored as positions among its sorted labels."""
    values = table.column(name)
    if table.kinds[name] != "text":
        return Column(name, values, None, table.kinds[name] == "date")
    pause_point()
    cells = values.tolist()
    levels = tuple(sorted(set(cells) - {None}))
    position = {None: nan, **{level: float(i) for i, level in enumerate(levels)}}
    pause_point()
    return Column(name, np.fromiter(map(position.__getitem__, cells), float, len(cells)), levels)
