"""A month's name with one short number, which is a year in `Jan-15` or a day in `15-Jan`."""

import re
from itertools import pairwise

from .dates import MONTH_NAME, MONTHS, midnight
from .numerals import Readings

# A leap year, so that every day has a place in it.
YEAR_OF_DAYS = "2000"
_MONTH_FIRST = re.compile(rf"{MONTH_NAME}[-/ ]['’]?(?P<number>[0-9][0-9]?)")
_MONTH_LAST = re.compile(rf"(?P<number>[0-9][0-9]?)\.?[-/ ]{MONTH_NAME}")


def month_and_number(text: str) -> tuple[str, str] | None:
    match = _MONTH_FIRST.fullmatch(text) or _MONTH_LAST.fullmatch(text)
    return (match["month"].lower(), match["number"]) if match and match["month"].lower() in MONTHS else None


def read_month_date(text: str, *, year: bool) -> Readings | None:
    if not (parts := month_and_number(text)):
        return None
    month, number = parts
    seconds = midnight(number, month) if year else midnight(YEAR_OF_DAYS, month, number)
    return Readings(seconds, seconds) if seconds == seconds else None


def are_years(words: list[str]) -> bool | None:
    """Whether the numbers in a column of such dates are years. None if they may as well be days."""
    if any("'" in word or "’" in word or not read_month_date(word, year=False) for word in words):
        return True
    parts = [each for each in map(month_and_number, words) if each]
    # Dates that follow one another change their smaller part.
    same_month = sum(one[0] == two[0] for one, two in pairwise(parts))
    same_number = sum(one[1] == two[1] for one, two in pairwise(parts))
    short = any(len(number) == 1 for _, number in parts)
    if words[0][0].isdecimal():
        return None if same_number > same_month else False
    if short:
        return False
    return True if same_number > same_month or (not same_month and "-" in words[0]) else None
