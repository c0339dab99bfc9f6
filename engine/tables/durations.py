"""Durations and times of day, as numbers."""

import re

from .numerals import Readings

# Three fields are counted in seconds. Two are counted in the smaller field, be that minutes or seconds.
THREE_FIELDS, TWO_FIELDS = "h:mm:ss", "m:ss"
DURATIONS = frozenset([THREE_FIELDS, TWO_FIELDS])

_SECONDS = r"([0-5]\d(?:[.,]\d{1,9})?)"
_COLONS = re.compile(rf"(-?)(\d{{1,9}}):(?:([0-5]\d):)?{_SECONDS}", re.ASCII)
# As Python and pandas write them: "-1 day, 23:00:00" is an hour less than nothing.
_WITH_DAYS = re.compile(rf"(-?\d{{1,9}}) days?,? \+?(\d\d?):([0-5]\d):{_SECONDS}", re.ASCII)
_CLOCK = re.compile(rf"(0?[1-9]|1[0-2]):([0-5]\d)(?::{_SECONDS})?\s?([ap])\.?m\.?", re.ASCII | re.IGNORECASE)
_AMOUNT = r"(\d{1,9}(?:\.\d{1,9})?)"
_WORDED = re.compile(
    rf"(?:{_AMOUNT} ?d(?:ays?)?,? ?)?(?:{_AMOUNT} ?h(?:rs?|ours?)?,? ?)?"
    rf"(?:{_AMOUNT} ?m(?:ins?|inutes?)?,? ?)?(?:{_AMOUNT} ?s(?:ecs?|econds?)?)?",
    re.ASCII,
)
_ISO = re.compile(rf"P(?=.*T\d)(?:{_AMOUNT}D)?T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?", re.ASCII)


def read_duration(text: str, *, one_part: bool = False) -> Readings | None:
    """The length of `3:10:05`, `3:10`, `1h 30m` or `PT90M`, or the time since midnight of `3:10 pm`.

    `45m` may be metres, so it is a duration only with `one_part`.
    """
    unit = THREE_FIELDS
    if match := _COLONS.fullmatch(text):
        sign, first, middle, last = match.groups()
        value = _seconds(None, first, middle, last) if middle else _seconds(None, None, first, last)
        value, unit = -value if sign else value, THREE_FIELDS if middle else TWO_FIELDS
    elif match := _WITH_DAYS.fullmatch(text) or _ISO.fullmatch(text):
        value = _seconds(*match.groups())
    elif match := _CLOCK.fullmatch(text):
        hours, minutes, seconds, half = match.groups()
        value = _seconds(None, str(int(hours) % 12 + (12 if half in "pP" else 0)), minutes, seconds)
    elif (match := _WORDED.fullmatch(text)) and sum(map(bool, match.groups())) >= (1 if one_part else 2):
        value = _seconds(*match.groups())
    else:
        return None
    return Readings(value, value, unit)


def _seconds(*fields: str | None) -> float:
    """From days, hours, minutes and seconds."""
    days, hours, minutes, seconds = (float((field or "0").replace(",", ".")) for field in fields)
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
