"""Bring a column's numbers to one unit: its own, or that of the table that it is read like."""

import re
from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from .cells import as_text
from .columns import ParsedColumn
from .durations import DURATIONS, THREE_FIELDS, TWO_FIELDS
from .options import AmbiguityError, Factors, Interpretation
from .wording import quoted

# The units that convert into one another, each with its size. No unit at all is a plain fraction.
_SIZES: tuple[Mapping[str, float], ...] = (
    {"kg": 1, "g": 1e-3, "mg": 1e-6, "µg": 1e-9, "lb": 0.45359237, "lbs": 0.45359237},
    {"km": 1e3, "m": 1, "cm": 1e-2, "mm": 1e-3, "µm": 1e-6, "nm": 1e-9},
    {"l": 1, "L": 1, "ml": 1e-3, "mL": 1e-3},
    {"h": 3600, "min": 60, "s": 1, "ms": 1e-3, THREE_FIELDS: 1},
    {"m/s": 1, "km/h": 1 / 3.6, "mph": 0.44704},
    {"": 1, "%": 1e-2, "‰": 1e-3},
    {"$": 1, "US$": 1, "USD": 1},
    {"€": 1, "EUR": 1},
    {"£": 1, "GBP": 1},
)


def unit_suffix(unit: str) -> str:
    """The unit as it is written after a number."""
    return unit if unit in ("", "%", "‰") else f" {unit}"


def to_one_unit(column: ParsedColumn, values: Floats, wanted: str | None, factors: Factors) -> str:
    """Convert `values` in place to one unit, and return it. Without `wanted`, only durations are converted."""
    present = set(column.units) - {""}
    if wanted is None:
        wanted = THREE_FIELDS if present == DURATIONS else min(present) if len(present) == 1 else ""
        if present != DURATIONS:
            return wanted
    units = np.full(len(values), "", object)
    units[column.raw.word_rows] = np.array(column.units, object)[column.raw.codes]
    for unit in sorted((present | {""}) - {wanted}):
        rows = np.flatnonzero((units == unit) & (np.abs(values) > 0))
        if not len(rows):
            continue
        factor = factors.get(column.name, {}).get(unit)
        if factor is None:
            factor = _factor(column, values, rows.tolist(), unit, wanted, factors)
        values[rows] *= factor
    return wanted


def _factor(column: ParsedColumn, values: Floats, rows: list[int], unit: str, wanted: str, factors: Factors) -> float:
    """The factor that converts the values in `rows` from `unit` to `wanted`. Raises if the user must decide."""
    value, largest = float(values[rows[0]]), float(np.abs(values[rows]).max())
    word = np.flatnonzero(column.raw.word_rows == rows[0])
    cell = column.raw.words[column.raw.codes[word[0]]] if len(word) else as_text(value)
    name = quoted(column.name)

    def asked(question: str, *answers: tuple[str, float]) -> AmbiguityError:
        known = factors.get(column.name, {})
        choices = (
            Interpretation(label, {"factors": {**factors, column.name: {**known, unit: by}}}) for label, by in answers
        )
        return AmbiguityError(question, column.name, cell, tuple(choices))

    if not unit and (wanted not in ("%", "‰") or largest > 1):
        return 1.0
    if (unit, wanted) == (TWO_FIELDS, THREE_FIELDS):
        if largest > 24 * 60:  # too late for a time of day
            return 1.0
        question = f"In {name}, is {quoted(cell)} minutes and seconds, or hours and minutes?"
        raise asked(question, ("Minutes and seconds", 1.0), ("Hours and minutes", 60.0))
    if (unit, wanted) == (THREE_FIELDS, TWO_FIELDS):
        question = f"{name} has {quoted(cell)}, but the training table had times of two parts. What were those?"
        raise asked(question, ("Minutes and seconds", 1.0), ("Hours and minutes", 1 / 60))
    had = f"was in {wanted}" if wanted else "had no unit"
    conflict = f"{name} has {quoted(cell)}, but in the training table it {had}."
    if not wanted and re.search(rf"(?<![^\W_]){re.escape(unit)}(?![^\W_])", column.name):
        return 1.0
    sizes = next((sizes for sizes in _SIZES if unit in sizes and wanted in sizes), None)
    if sizes is None:
        raise InputError(f"{conflict} Write the new rows as the training table was written.")
    factor = sizes[unit] / sizes[wanted]
    if factor == 1:
        return 1.0
    suffix = unit_suffix("s" if wanted == THREE_FIELDS else wanted)
    converted, kept = f"{value * factor:.6g}{suffix}", f"{value:.6g}{suffix}"
    raise asked(
        f"{conflict} Does it mean {converted} or {kept}?", (f"Convert: {converted}", factor), (f"Keep: {kept}", 1.0)
    )
