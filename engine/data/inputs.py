"""Whatever users pass as `X`, as one matrix with names."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import Array, Flags, Floats
from ..errors import InputError
from ..explain.notation import subscript
from ..lazy import lazy
from ..pausing import pause_point
from ..tables.sentences import are_sentences
from .labels import MISSING_LABEL
from .treatments import AS_LABELS, AS_NUMBERS, AS_WORDS, Treatment

LARGEST_VALUE = 1e100  # squares and their sums stay finite

Levels = tuple[str, ...] | None


@dataclass(frozen=True, eq=False)
class Inputs:
    names: tuple[str, ...]
    values: Floats  # (rows, columns); NaN is missing; a text column holds positions in its levels
    levels: tuple[Levels, ...]  # None for a column of numbers
    named: bool = True  # the names are the user's, so columns can be matched by them
    dates: tuple[str, ...] = ()  # the columns whose numbers are seconds since 1970, for wording only
    treatments: Mapping[str, Treatment] = field(default_factory=dict)  # by name; `treatment` gives the defaults

    @classmethod
    def of_numbers(cls, values: Floats, names: tuple[str, ...] | None = None) -> "Inputs":
        width = values.shape[1]
        return cls(names or default_names(width), values, (None,) * width, named=names is not None)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_one_number(self) -> bool:
        return self.levels == (None,)

    @lazy
    def _sum_of_squares(self) -> float:
        """One quick pass that shows both gaps (it is NaN) and values that may be too large."""
        return float(np.vdot(self.values, self.values))

    @property
    def has_gaps(self) -> bool:
        return math.isnan(self._sum_of_squares)

    def checked(self) -> "Inputs":
        """Itself, unless a value is infinite or too large."""
        if not self._sum_of_squares < LARGEST_VALUE**2:
            check_size(self.values, [f"Input “{name}”" for name in self.names])
        return self

    def treatment(self, position: int) -> Treatment:
        chosen, is_text = self.treatments.get(self.names[position]), self.levels[position] is not None
        if chosen is None:
            return AS_LABELS if is_text else AS_NUMBERS
        return chosen.suiting(is_text)

    def treated(self, treatments: Mapping[str, Treatment]) -> "Inputs":
        """With these treatments for the named columns."""
        return replace(self, treatments={**self.treatments, **treatments}) if treatments else self

    @lazy
    def sentences(self) -> tuple[int, ...]:
        """The positions of the text columns whose words are counted."""
        return tuple(i for i, name in enumerate(self.names) if name in self.treatments and self.treatment(i).words)

    @lazy
    def logged(self) -> tuple[int, ...]:
        """The positions of the columns whose logarithm is taken."""
        return tuple(i for i, name in enumerate(self.names) if name in self.treatments and self.treatment(i).logarithm)

    @lazy
    def categories(self) -> tuple[int, ...]:
        """The positions of the text columns whose cells are labels."""
        return tuple(i for i, levels in enumerate(self.levels) if levels and i not in self.sentences)

    @lazy
    def plain_numbers(self) -> Flags:
        """Which columns are numbers that a learner sees as they are, or only standardised."""
        return np.array([levels is None and i not in self.logged for i, levels in enumerate(self.levels)], bool)

    @lazy
    def are_word_counts(self) -> bool:
        """Whether there are sentences, and every other column can pass for a count too."""
        return bool(self.sentences) and not self.logged and not (self.values < 0).any()

    def with_sentences_found(self) -> "Inputs":
        """With word counts for each text column that reads like sentences, unless it already has a treatment."""
        found = {}
        for name, column, texts in zip(self.names, self.values.T, self.levels, strict=True):
            if not texts or name in self.treatments:
                continue
            if are_sentences(name, texts, int((~np.isnan(column)).sum()), len(self.names) == 1):
                found[name] = AS_WORDS
        return self.treated(found)

    @property
    def fill_labels(self) -> bool:
        """Whether the gaps of every category take its commonest label."""
        positions = self.texts_with_gaps or self.categories
        return bool(positions) and all(self.treatment(i).gaps == "commonest" for i in positions)

    def with_labels_filled(self, fill: bool) -> "Inputs":
        return self.treated({self.names[i]: Treatment("commonest" if fill else "label") for i in self.categories})

    @lazy
    def texts_with_gaps(self) -> tuple[int, ...]:
        """The positions of the categories in which some label is missing."""
        return tuple(i for i in self.categories if np.isnan(self.values[:, i]).any())

    def labels(self, position: int) -> Levels:
        """A column's levels, and then the missing label if the column's gaps count as one."""
        levels = self.levels[position]
        if levels is None or position not in self.texts_with_gaps or MISSING_LABEL in levels:
            return levels
        return (*levels, MISSING_LABEL) if self.treatment(position).gaps == "label" else levels

    def gap_code(self, position: int) -> int | None:
        """The position among `labels` that a gap in this column has. None if gaps are filled, or there are none."""
        labels = self.labels(position) or () if self.treatment(position) == AS_LABELS else ()
        return labels.index(MISSING_LABEL) if MISSING_LABEL in labels else None

    def take(self, rows: Any) -> "Inputs":
        return replace(self, values=self.values[rows])


@lru_cache(maxsize=4)
def default_names(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{subscript(i + 1)}" for i in range(count))


def is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA refuses to be true or false
        return True


def as_inputs(X: Any, kept: bool = True) -> Inputs:
    """Rows, a 1-D sequence (one input), or named columns (a dict or a data frame).

    What is to be `kept` is a copy.
    """
    if isinstance(X, Inputs):
        return X
    if isinstance(X, Mapping) or hasattr(X, "columns"):
        source = X.columns if isinstance(getattr(X, "columns", None), Mapping) else X
        columns = [_as_array(column) for _, column in source.items()]
        return _from_columns(tuple(str(name) for name in source), columns, named=True)
    table = _as_array(X)
    if table.ndim == 1:
        table = table[:, None]
    if table.ndim != 2:
        raise InputError(f"The inputs must be rows of values, but they have {table.ndim} dimensions.")
    names = default_names(table.shape[1])
    if table.dtype.kind in "biuf" and names:
        return Inputs.of_numbers(np.array(table, dtype=float, order="C", copy=kept or None)).checked()
    return _from_columns(names, list(table.T), named=False)


def as_row(x: Any) -> Inputs:
    """One example: its values in order, a dict by name, or a single number."""
    if isinstance(x, Inputs):
        inputs = x
    elif hasattr(x, "items") and not hasattr(x, "columns"):
        inputs = as_inputs({name: value if np.ndim(value) else [value] for name, value in x.items()})
    else:
        inputs = as_inputs(x if np.ndim(x) == 2 else [x])
    if len(inputs) != 1:
        raise InputError(f"One example can be explained at a time, but {len(inputs)} were given.")
    return inputs


def unmasked(values: Any) -> Any:
    """NumPy drops a mask when it converts an array, which would turn missing cells into values."""
    if hasattr(values, "mask") and isinstance(values, np.ma.MaskedArray) and values.mask.any():
        return np.where(values.mask, None, values.data.astype(object))  # type: ignore[call-overload]
    return values


def in_seconds(column: Array) -> Floats:
    """NumPy's dates (since 1970) or durations, whatever unit they are stored in."""
    return (column - np.datetime64(0, "s") if column.dtype.kind == "M" else column) / np.timedelta64(1, "s")


def _as_array(values: Any) -> Array:
    if isinstance(values, list | tuple) and values and isinstance(values[0], str):
        return np.array(values, dtype=object)  # as text, NumPy would give every cell the room of the longest
    try:
        array = np.asarray(unmasked(values))
    except ValueError:
        raise InputError("Every row must have the same number of values.") from None
    # NumPy turns the numbers in a mixed list into text.
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" else array


def _from_columns(names: tuple[str, ...], columns: list[Array], named: bool) -> Inputs:
    if not columns:
        raise InputError("There are no inputs to learn from.")
    if len(set(names)) < len(names):
        raise InputError("Two input columns have the same name.")
    if any(column.ndim != 1 or len(column) != len(columns[0]) for column in columns):
        raise InputError("Every column must be a list of the same length.")
    values = np.empty((len(columns[0]), len(columns)))
    levels = []
    for position, (name, column) in enumerate(zip(names, columns, strict=True)):
        pause_point()
        values[:, position], found = _encode(name, column)
        levels.append(found)
    return Inputs(names, values, tuple(levels), named).checked()


def _encode(name: str, column: Array) -> tuple[Floats, Levels]:
    if column.dtype.kind in "biuf":
        return column, None
    if column.dtype.kind in "Mm":
        return in_seconds(column), None
    cells = column.tolist()
    try:
        present = [cell for cell in set(cells) if not is_missing(cell)]
    except TypeError:
        raise InputError(f"Input “{name}” must hold numbers or text.") from None
    numbers = {cell for cell in present if isinstance(cell, Real | Decimal | np.bool_)}
    if len(numbers) == len(present):
        codes, levels = {cell: float(cell) for cell in present}, None
    elif all(isinstance(cell, date) for cell in present):
        codes, levels = {cell: _seconds(cell) for cell in present}, None
    elif numbers:
        stray = next(cell for cell in cells if cell not in numbers and not is_missing(cell))
        raise InputError(
            f"Input “{name}” mixes numbers with text, such as “{stray!s:.40}”. Make it all one or the other."
        )
    elif column.dtype.kind == "c":
        raise InputError(f"Input “{name}” holds complex numbers.")
    else:
        levels = tuple(sorted({str(cell) for cell in present}))
        position = {level: float(i) for i, level in enumerate(levels)}
        codes = {cell: position[str(cell)] for cell in present}
    return np.array([codes.get(cell, np.nan) for cell in cells], dtype=float), levels


def _seconds(moment: date) -> float:
    """Since 1970. A time with no zone is taken as UTC."""
    exact = moment if isinstance(moment, datetime) else datetime(moment.year, moment.month, moment.day)
    return (exact if exact.tzinfo else exact.replace(tzinfo=UTC)).timestamp()


def check_labels(inputs: Inputs) -> None:
    """Refuse measurements that arrive as text, as `csv.reader` gives them: each would become a category."""
    for name, levels in zip(inputs.names, inputs.levels, strict=True):
        if levels is None:
            continue
        try:
            numbers = np.array([level for level in levels if level.strip()], dtype=float)
        except ValueError:
            continue
        fractional = len(numbers) > 20 and (numbers != numbers.round()).any()
        if fractional or len(numbers) > max(2, len(inputs) / 2):
            raise InputError(f"Input “{name}” holds numbers as text. Convert them to numbers first.")


def check_size(values: Floats, titles: list[str]) -> None:
    """Refuse infinities and numbers too large to square. `titles` name the columns."""
    too_large = (values > LARGEST_VALUE) | (values < -LARGEST_VALUE)
    if too_large.any():
        row, column = np.argwhere(too_large)[0]
        raise InputError(
            f"{titles[column]} is {values[row, column]:g} in row {row + 1}. "
            f"Values must be finite and within ±{LARGEST_VALUE:g}."
        )
