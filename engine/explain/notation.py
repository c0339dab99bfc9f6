"""How numbers and indices are written."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

DIGITS = 4
MOST_DIGITS = 15  # that a float always holds
ROUNDING_ERROR = 1e-13  # as a share of a number's size
DAY, YEAR = 86_400, 31_556_952  # seconds; a year on average
FIRST_DATE, LAST_DATE = -62_135_596_800, 253_402_300_799  # the years 1 to 9999, in seconds since 1970

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# Unicode's marks for a piece of text that stands apart from what is round it.
LITERAL_START, LITERAL_END = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"


def literal(text: object) -> str:
    """A user's own word, such as a class or a column, inside a symbol or a rule. It is never read as mathematics."""
    return f"{LITERAL_START}{without_quoting(str(text))}{LITERAL_END}"


def without_quoting(text: str) -> str:
    """Plain text, from text with `literal` parts."""
    return text.replace(LITERAL_START, "").replace(LITERAL_END, "")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def weight_symbol(letter: str, scaled: bool) -> str:
    """A weight on standardised inputs has a tilde, so that the plain letter is always in the user's units."""
    return f"{letter}\N{COMBINING TILDE}" if scaled else letter


def power(base: str, exponent: int) -> str:
    return base if exponent == 1 else base + superscript(exponent)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def series(parts: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def upper_first(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def cut_short(text: str, most: int = 300) -> str:
    """At most `most` characters, of which the last is an ellipsis if any were cut."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def rounded(value: float, digits: int = DIGITS) -> float:
    """To `digits` significant digits, but a number of everyday size keeps its whole part."""
    return float(round(value)) if 10**digits <= abs(value) < 1e12 else float(f"{value:.{digits}g}")


def digits_apart(values: Iterable[float], least: int = DIGITS) -> int:
    """The fewest digits at which no two of these read the same, unless only rounding error parts them."""
    ascending = sorted(float(value) for value in values if math.isfinite(value))
    pairs = [(a, b) for a, b in pairwise(ascending) if not math.isclose(a, b, rel_tol=ROUNDING_ERROR)]
    tried = range(least, MOST_DIGITS)
    return next((d for d in tried if all(rounded(a, d) != rounded(b, d) for a, b in pairs)), MOST_DIGITS)


def digits_within(value: float, error: float, least: int = DIGITS) -> int:
    """The fewest digits at which the printed value is no further than `error` from the real one."""
    return next((d for d in range(least, 17) if abs(rounded(value, d) - value) <= error), 17)


def digits_against(value: float, limit: float) -> int:
    """The digits that show whether a value is below, at or above a limit that is written `in_full`."""
    if math.isclose(value, limit, rel_tol=ROUNDING_ERROR):
        return digits_within(limit, ROUNDING_ERROR * abs(limit))
    return digits_apart([value, limit])


def in_full(value: float) -> str:
    """A setting as it was typed."""
    return figure(value, MOST_DIGITS)


class Precise(float):
    """A table's number that needs `digits` digits to be told from the one it is read against."""

    digits: int

    def __new__(cls, value: float, digits: int = DIGITS) -> "Precise":
        number = super().__new__(cls, value)
        number.digits = digits
        return number


def updated(olds: Iterable[float], news: Iterable[float]) -> list[Precise]:
    """The new values, each with enough digits to show that it has moved."""
    return [Precise(new, digits_apart([old, new])) for old, new in zip(olds, news, strict=True)]


def figure(value: float | None, digits: int = DIGITS) -> str:
    """A number as it is printed. What is undefined is a dash."""
    if value is None or math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    short = rounded(float(value), digits) + 0.0  # adding zero drops the sign of −0
    if abs(short) >= 1e12:
        text = f"{short:.{digits}g}"
    else:
        text = str(int(short)) if short.is_integer() else repr(short)
    return _typeset(text)


def _typeset(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")


def amount(value: float | None, digits: int = DIGITS) -> str:
    """For costs and sums of squares. Unlike a time or a price, a huge one says nothing with its last digits."""
    if value is not None and 1e7 <= abs(value) < 1e12:
        return _typeset(f"{value:.{digits}g}")
    return figure(value, digits)


def decimals(value: float) -> str:
    """For R²: three of them, so that it keeps its width. A wild value gets its size only."""
    if abs(value) >= 1000:
        return _typeset(f"{value:.1g}")
    return fixed_point(value, 3) if abs(value) < 10 else figure(value, 3)


def fixed_point(value: float, places: int) -> str:
    """With exactly so many decimals. What is undefined is a dash."""
    return "–" if math.isnan(value) else _typeset(f"{round(value, places) + 0.0:.{places}f}")


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def spell_date(seconds: float) -> str:
    """Seconds since 1970 as ISO 8601 in UTC, without a time of midnight. What is outside the calendar is a dash."""
    try:
        return (datetime(1970, 1, 1) + timedelta(seconds=round(seconds))).isoformat(" ").removesuffix(" 00:00:00")
    except (OverflowError, ValueError):
        return "–"


def spell_day(seconds: float) -> str:
    return spell_date(seconds // 1).partition(" ")[0]
