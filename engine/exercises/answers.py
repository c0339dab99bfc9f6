"""Reads what a student types as an answer: a number, a fraction or a small sum."""

import math
import re

from ..errors import InputError
from ..tables.typed_numbers import AmbiguousNumberError, read_typed_number

LONGEST_ANSWER = 120  # characters
_SIGNS = str.maketrans({"−": "-", "–": "-", "·": "*", "×": "*", "÷": "/", "²": "^2", "₂": "2"})
_PIECES = re.compile(r"[\d.,]+(?:e[-+]?\d+)?|log2|[a-z]+|\S")
_FUNCTIONS = {"sqrt": math.sqrt, "√": math.sqrt, "exp": math.exp, "ln": math.log, "log2": math.log2}


def read_answer(text: str) -> float:
    """Such as 0.25, 0,25, 1/4, 25%, 0.5 + 0.1 * (-2) or sqrt(13). Raises `InputError` for anything else."""
    if len(text) > LONGEST_ANSWER:
        raise InputError(f"An answer can have up to {LONGEST_ANSWER} characters.")
    pieces = _PIECES.findall(text.lower().translate(_SIGNS).replace("**", "^"))[::-1]
    try:
        value = _sum(pieces)
        if pieces:
            raise ValueError("something follows the sum")
    except AmbiguousNumberError:
        raise
    except (IndexError, ValueError):
        raise InputError(f"“{text.strip()}” is not a number, a fraction or a sum such as 0.5 + 2 * 0.1.") from None
    except ArithmeticError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text.strip()}” has no finite value.")
    return value


def _take(pieces: list[str], *wanted: str) -> str:
    """The next piece, if it is one of these. The list is in reverse order."""
    return pieces.pop() if pieces and pieces[-1] in wanted else ""


def _sum(pieces: list[str]) -> float:
    value = _product(pieces)
    while sign := _take(pieces, "+", "-"):
        value += _product(pieces) if sign == "+" else -_product(pieces)
    return value


def _product(pieces: list[str]) -> float:
    value = _power(pieces)
    while sign := _take(pieces, "*", "/"):
        value = value * _power(pieces) if sign == "*" else value / _power(pieces)
    return value


def _power(pieces: list[str]) -> float:
    if sign := _take(pieces, "+", "-"):
        return _power(pieces) if sign == "+" else -_power(pieces)
    value = _operand(pieces)
    if _take(pieces, "%"):
        return value / 100
    return math.pow(value, _power(pieces)) if _take(pieces, "^") else value


def _operand(pieces: list[str]) -> float:
    piece = pieces.pop()
    if piece in _FUNCTIONS:
        return _FUNCTIONS[piece](_operand(pieces))
    if piece != "(":
        return math.e if piece == "e" else read_typed_number(piece)
    value = _sum(pieces)
    if not _take(pieces, ")"):
        raise ValueError("a bracket is not closed")
    return value
