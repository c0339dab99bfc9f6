"""Dates as people spell them. A time without a zone is taken as UTC."""

import re
from datetime import UTC, datetime, timedelta
from math import nan

from .numerals import Readings

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# English, German, French and Spanish. Three letters are enough, unless two months share them.
_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)?)?", re.ASCII)
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)? ?(?:([-+])(\d\d):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR = r"(?P<year>\d{4}|\d\d)"
MONTH_NAME = r"(?P<month>[^\W\d]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_EITHER_ORDER = re.compile(rf"(\d\d?)([-/])(\d\d?)\2{_YEAR}")
_ONE_ORDER = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月(?P<day>\d\d?)日",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"{_DAY}[-/ ]?{MONTH_NAME},?[-/ ]?{_YEAR}",
        rf"{MONTH_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{MONTH_NAME}[-/ ]{_DAY}",
        rf"{MONTH_NAME}[-/ ](?P<year>\d{{4}})",
        r"(?P<year>(?:1[6-9]|2[01])\d\d)[-/](?P<month>\d\d)",
        r"(?P<month>\d\d)/(?P<year>(?:1[6-9]|2[01])\d\d)",
    )
]
_TWO_DIGITS = re.compile(r"\d\d")
SHORT_YEAR = re.compile(r"(?!.*\d{4})")
COMPACT = re.compile(r"^(\d{4})(\d\d)(\d\d)$")


def read_date(text: str) -> Readings | None:
    """Seconds since 1970 with the day first and with the month first, or None for what is no date."""
    if len(text) > 60 or not _TWO_DIGITS.search(text):
        return None
    if _ISO.fullmatch(text):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return None
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        return Readings(seconds, seconds)
    text = _WEEKDAY.sub("", " ".join(text.lower().split()))
    time = 0.0
    if clock := _TIME.search(text):
        text, time = text[: clock.start()], _time_of_day(clock)
    day_first = month_first = nan
    if match := _EITHER_ORDER.fullmatch(text):
        one, _, two, year = match.groups()
        day_first, month_first = midnight(year, two, one) + time, midnight(year, one, two) + time
    elif match := next(filter(None, (pattern.fullmatch(text) for pattern in _ONE_ORDER)), None):
        day_first = month_first = midnight(**match.groupdict()) + time
    return Readings(day_first, month_first) if day_first == day_first or month_first == month_first else None


def midnight(year: str, month: str, day: str = "1") -> float:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    try:
        return datetime(century + int(year), MONTHS.get(month) or int(month), int(day), tzinfo=UTC).timestamp()
    except ValueError:
        return nan


def _time_of_day(clock: re.Match[str]) -> float:
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = clock.groups("0")
    hour, second = int(hours), float(seconds.replace(",", "."))
    if hour > (24 if half == "0" else 12) or int(minutes) > 59 or second >= 61:
        return nan
    if half != "0":
        hour = hour % 12 + (12 if half == "p" else 0)
    zone = int(sign + zone_hours) * 60 + int(sign + zone_minutes)
    return (hour * 60 + int(minutes) - zone) * 60 + second


def to_datetime(seconds: float) -> datetime:
    """A date column's value as a time in UTC. Unlike `fromtimestamp`, this reaches before 1970 on Windows."""
    return _EPOCH + timedelta(seconds=seconds)
