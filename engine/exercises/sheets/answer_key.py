"""The answers of a class's problems, as they are written down for marking."""

import math
from collections.abc import Sequence
from decimal import Decimal

from ...tables.writing import csv_bytes, write_csv
from ..exercise import ExerciseQuestion
from .class_set import Variant

KeyRow = tuple[int, str, int, str, float, float]
_TITLES = "variant", "student", "question", "quantity", "answer", "tolerance"


def answer_and_tolerance(question: ExerciseQuestion) -> tuple[float, float]:
    """The answer is rounded to a thousandth of the tolerance or less, which drops a machine's own rounding error."""
    tolerance = question.tolerance or float(f"{1e-6 * abs(question.value) or 1e-6:.2g}")
    return round(question.value, 3 - math.floor(math.log10(tolerance))) + 0.0, tolerance


def in_decimals(value: float) -> str:
    """With no exponent, and a hyphen for a minus sign."""
    return f"{Decimal(repr(value)):f}"


def key_rows(variant: Variant) -> list[KeyRow]:
    return [
        (variant.number, variant.student, number, question.label, *answer_and_tolerance(question))
        for number, question in enumerate(variant.exercise.questions, 1)
    ]


def key_csv(rows: Sequence[KeyRow]) -> bytes:
    return csv_bytes(write_csv(dict(zip(_TITLES, zip(*rows, strict=True), strict=True))))
