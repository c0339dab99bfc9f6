"""Numbers as people spell them."""

import re
from math import nan
from typing import NamedTuple

CURRENCY = r"(?:US|R|A|C)?\$|[€£¥₹₩₽₺]|EUR|USD|GBP|CHF|kr|zł"
THOUSANDS = {"k", "K"}  # as in an income of 125K
UNIT = rf"{CURRENCY}|%|‰|°[CF]?|[kcmµn]?m[²³]?|[kmµ]?g|lbs?|m?[lL]|m?s|min|h|km/h|m/s|mph|[kK]"

_FORMATTED_NUMBER = re.compile(
    rf"([-+]?)\s*({CURRENCY})?\s*([-+]?)((?:[0-9]|[.,][0-9])[0-9.,' ]*?)"
    rf"([eE][-+]?[0-9]+)?(-?)\s*({UNIT})?"
)
_LOOKALIKES = str.maketrans("−–’\u00a0\u202f\u2009", "--'   ") | {
    # The full-width forms of ASCII, as typed on East Asian keyboards.
    0xFEE0 + code: code
    for code in range(0x21, 0x7F)
}


def _digits_pattern(mark: str, group: str) -> re.Pattern[str]:
    # The second form of grouping is India's: 12,34,567.
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}"
    if mark == ",":
        whole = whole.rpartition("|")[0]
    return re.compile(rf"(?:{whole})(?:[{mark}][0-9]*)?")


_WITH_POINT, _WITH_COMMA = _digits_pattern(".", ","), _digits_pattern(",", ".")
_POINT_TO_PLAIN = str.maketrans("", "", ",' ")
_COMMA_TO_PLAIN = str.maketrans(",", ".", ".' ")

# Numbers that need no second look, by decimal mark. While the mark is unknown only whole numbers qualify.
_WHOLE = r"-?(?:0|[1-9][0-9]*)"
PLAIN = {
    ".": re.compile(rf"{_WHOLE}(?:\.[0-9]*)?(?:[eE][-+]?[0-9]{{1,2}})?"),
    ",": re.compile(rf"{_WHOLE}(?:,[0-9]*)?(?:[eE][-+]?[0-9]{{1,2}})?"),
    None: re.compile(_WHOLE),
}


class Readings(NamedTuple):
    """A cell's value under each of two conventions, or NaN where it cannot be read that way."""

    first: float
    second: float
    unit: str = ""


def read_number(text: str) -> Readings | None:
    """The value with a decimal point and with a decimal comma, or None for what is no number."""
    if not text.isascii():
        text = text.translate(_LOOKALIKES)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    match = _FORMATTED_NUMBER.fullmatch(text) if len(text) < 400 else None
    if match is None:
        return None
    before, currency, after, digits, exponent, behind, unit = match.groups("")
    sign = before + after + behind
    if len(sign) > 1 or (currency and unit):
        return None
    point = comma = nan
    if _WITH_POINT.fullmatch(digits) and not (exponent and "," in digits):
        point = float(sign + digits.translate(_POINT_TO_PLAIN) + exponent)
    if _WITH_COMMA.fullmatch(digits) and not (exponent and "." in digits):
        comma = float(sign + digits.translate(_COMMA_TO_PLAIN) + exponent)
    return Readings(point, comma, currency or unit) if point == point or comma == comma else None
