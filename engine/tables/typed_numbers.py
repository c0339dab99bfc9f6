"""The one reader of numbers that a person types. What could mean two things is asked about, never guessed."""

import math
import re

from ..errors import InputError
from .numerals import read_number

_INFINITY = re.compile(r"([-+−]?)(?:∞|inf|infinity)", re.IGNORECASE)
# No number in a list is written 000 or 050, so these digits belong to the one before.
_THOUSANDS = r"0[0-9]{2}\b"


class AmbiguousNumberError(InputError):
    """Text with two readings. The message gives the way to type each."""

    def __init__(self, text: str, mark: str, thousands: float, decimal: float) -> None:
        super().__init__(
            f"“{text}” can be read in two ways. Type {write_number(thousands)} if the {mark} marks thousands, "
            f"or {write_number(decimal)} if it is a decimal {mark}."
        )


def read_typed_number(text: str, whole: bool = False) -> float:
    """Such as 2,300.50, 2.300,50, 0,5, 1 000, 1/3, −2, 1e-3 or ∞. A single point is a decimal point.

    Raises `AmbiguousNumberError` for the like of 1,200, and `ValueError` for what is no number.
    `whole` says that a count is wanted, in which a comma before three digits can only mark thousands.
    """
    above, slash, below = text.partition("/")
    if not slash:
        return _read_one(text.strip(), whole)
    numerator, denominator = _read_one(above.strip(), whole), _read_one(below.strip(), whole)
    if denominator == 0 or math.isinf(denominator):
        raise ValueError(f"{text!r} has no value")
    return numerator / denominator


def _read_one(text: str, whole: bool) -> float:
    if infinity := _INFINITY.fullmatch(text):
        return math.inf if infinity[1] in ("", "+") else -math.inf
    readings = read_number(text)
    # A ledger's ways to write a negative, (5) and 5-, are slips when typed.
    if readings is None or readings.unit or text.endswith((")", "-")):
        raise ValueError(f"{text!r} is not a number")
    with_point, with_comma = readings.first, readings.second
    if math.isnan(with_point):
        return with_comma
    if math.isnan(with_comma) or with_point == with_comma:
        return with_point
    if abs(with_point) > abs(with_comma) and not whole:
        raise AmbiguousNumberError(text, "comma", with_point, with_comma)
    if abs(with_point) < abs(with_comma) and whole:
        raise AmbiguousNumberError(text, "point", with_comma, with_point)
    return with_point


def write_number(value: float) -> str:
    """In a form that reads back without a question."""
    return "∞" if value == math.inf else f"{value:.12g}"


def split_typed_list(text: str, whole: bool = False) -> list[str]:
    """The values of a list. Semicolons and ", " always part them; spaces and bare commas do if nothing else does."""
    pieces = [piece.strip() for piece in re.split(r";|,\s|,$", text.strip()) if piece.strip()]
    values = []
    for piece in pieces:
        if len(pieces) > 1 and is_typed_number(piece, whole):
            values.append(piece)
            continue
        for word in re.split(rf"\s+(?!\s|{_THOUSANDS})", piece):
            if not whole and word.count(",") == 1 and is_typed_number(word, whole):
                values.append(word)
            else:
                values += filter(None, re.split(rf",(?!{_THOUSANDS})", word))
    return values


def is_typed_number(text: str, whole: bool = False) -> bool:
    """Whether it is a number, and with `whole` a whole one. Text that could be read in two ways counts."""
    try:
        return read_typed_number(text, whole).is_integer() or not whole
    except ValueError as error:
        return isinstance(error, AmbiguousNumberError)
