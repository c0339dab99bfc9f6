"""Choosing decimal point or comma, and day or month first. Cells that allow only one decide, or else the user."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats
from .cells import as_text
from .columns import ParsedColumn
from .dates import to_datetime
from .options import AmbiguityError, Interpretation
from .wording import quoted

MARKS = (".", ",")
_NAMES = {"number": ("a decimal point", "a decimal comma"), "date": ("the day first", "the month first")}


def shown_by(column: ParsedColumn) -> set[int]:
    """The conventions (0 or 1, as in `Readings`) that some cell of the column needs."""
    unreadable = np.isnan(column.readings)
    return {side for side in (0, 1) if (unreadable[:, 1 - side] & ~unreadable[:, side]).any()}


@dataclass(frozen=True)
class Convention:
    """What the user chose, and what the table's columns of one kind show between them."""

    chosen: int | None
    shown: set[int]

    @property
    def usual(self) -> int | None:
        return self.chosen if self.chosen is not None else min(self.shown) if len(self.shown) == 1 else None


def values_of(column: ParsedColumn, convention: Convention, earlier: int | None) -> tuple[Floats, int | None]:
    """The values of a column of numbers or dates, and the convention that it follows, if it shows one.

    `earlier` is the convention of this column in a table that this one is read like.
    """
    first, second = column.readings.T
    doubtful: Flags = (first != second) & ~np.isnan(first) & ~np.isnan(second)
    own = shown_by(column)
    names = _NAMES[column.kind]
    settled = min(own) if len(own) == 1 else convention.chosen if own else convention.usual
    if doubtful.any():
        index = int(doubtful.argmax())
        model = "the rest of the table"
        if earlier is not None and convention.chosen is not None:
            settled = convention.chosen
        elif earlier is not None:
            if (own or convention.shown) - {earlier}:
                raise _question(column, index, f"The training table had {names[earlier]}, but these rows do not. ")
            settled, model = earlier, "the training table"
        if settled is None:
            raise _question(column, index)
        if not own and convention.chosen is None:
            column.note(f"{quoted(column.raw.words[index])} is read with {names[settled]}, like {model}.")
    side = settled or 0
    if len(own) == 2:
        column.note(f"some cells have {names[0]} and some {names[1]}. Each is read as it is written.")
    preferred, other = column.readings[:, side], column.readings[:, 1 - side]
    column.raw.values[column.raw.word_rows] = np.where(np.isnan(preferred), other, preferred)[column.raw.codes]
    values = column.raw.values
    if column.kind == "number" and 2**53 < abs(values[0]) < 1e22:
        column.note("numbers are rounded to about 16 digits. If they are codes, set its kind to text.")
    return values, settled


def _question(column: ParsedColumn, index: int, reason: str = "") -> AmbiguityError:
    value, readings = column.raw.words[index], column.readings[index].tolist()
    if column.kind == "date":
        first, second = (f"{moment.day} {moment:%B} {moment.year}" for moment in map(to_datetime, readings))
        choices = (
            Interpretation(f"Day first: {first}", {"day_first": True}),
            Interpretation(f"Month first: {second}", {"day_first": False}),
        )
    else:
        first, second = map(as_text, readings)
        choices = (
            Interpretation(f"Decimal point: {first}", {"decimal": "."}),
            Interpretation(f"Decimal comma: {second}", {"decimal": ","}),
        )
    question = f"{reason}In {quoted(column.name)}, does {quoted(value)} mean {first} or {second}?"
    return AmbiguityError(question, column.name, value, choices)
