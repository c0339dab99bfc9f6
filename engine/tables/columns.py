"""Deciding whether a column holds numbers, dates or text, and reading its cells."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import compress
from math import isinf

import numpy as np

from ..arrays import Array, Flags, Floats
from ..explain.notation import DAY, counted
from ..pausing import chunks
from .cells import MISSING_LABELS, is_missing_value
from .dates import COMPACT, SHORT_YEAR, read_date, to_datetime
from .durations import DURATIONS, THREE_FIELDS, read_duration
from .grid import RawColumn
from .month_dates import YEAR_OF_DAYS, are_years, month_and_number, read_month_date
from .numerals import THOUSANDS, Readings, read_number
from .options import AmbiguityError, Interpretation
from .roles import ColumnRole
from .spreadsheet import plain_cell
from .table import Kind
from .wording import listed, quoted

_NOTHING = Readings(np.nan, np.nan)
_INFINITE = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
_LEADING_ZERO = re.compile(r"0[0-9]+")
_TWO_CAPITALS = re.compile(r"[A-Z]{2}")
_IN_QUOTES = re.compile("b?'[^']*'|‘[^‘’]*’")
_FRACTION = re.compile(r"([-+−]?)(0|[1-9][0-9]{0,2}) ?/ ?([1-9][0-9]{0,2})")
_MOST_ROWS_WITH_FRACTIONS = 30  # as in an exercise from a book
_REGIONS = frozenset(["EU", "EMEA", "APAC", "LATAM", "ASIA", "MENA", "ANZ"])
_DAY_NUMBER = re.compile(r"[0-9]{5}(?:[.,][0-9]+)?")
_DAY_NUMBER_OF_1970 = 25_569
_WORDS_AT_ONCE = 1000
_WORDS_TO_PROBE = 200
_FRACTIONS, _PLAIN = "plain fractions", "plain numbers"


@dataclass
class ParsedColumn:
    """A column whose kind is known. `readings` has a row for each word and a column for each convention."""

    name: str
    raw: RawColumn
    kind: Kind = "text"
    readings: Floats = field(default_factory=lambda: np.empty((0, 2)))
    units: list[str] = field(default_factory=list)  # of each word
    month_years: bool | None = None
    notes: list[str] = field(default_factory=list)

    def words(self, which: Flags) -> list[str]:
        return [self.raw.words[index] for index in np.flatnonzero(which).tolist()]

    def cells(self, which: Flags) -> str:
        return counted(int(self.raw.counts[which].sum()), "cell")

    def note(self, rest: str) -> None:
        self.notes.append(f"In {quoted(self.name)}, {rest}")


def classify(
    name: str, raw: RawColumn, kind: Kind | None, month_years: bool | None, fractions: bool | None
) -> ParsedColumn:
    """Decide a column's kind, unless `kind` gives it.

    `month_years` says whether Jan-15 is in 2015, and `fractions` whether 1/3 is a number.
    """
    column = ParsedColumn(name, raw)
    if kind == "text" or (kind is None and _is_plainly_text(raw)):
        return column
    missing = np.array(_each(is_missing_value, raw.words), bool)
    if fractions is None:
        fractions = kind == "number" or (kind is None and _are_fractions(name, raw, missing))
    attempts: list[tuple[Kind, Callable[[str], Readings | None]]] = [
        ("number", _read_number_or_fraction if fractions else _read_number),
        ("date", _read_chosen_date if kind else read_date),
    ]
    months = [] if kind == "number" else _month_dates(raw)
    if months:
        column.month_years = are_years(months) if month_years is None else month_years
        attempts[1] = (
            "date",
            lambda word: read_month_date(word, year=column.month_years is not False) or read_date(word),
        )
    for attempt, read in attempts:
        if kind not in (None, attempt) or (attempt == "date" and not kind and raw.number_count > len(raw.codes)):
            continue
        if not kind and raw.number_count == 0 and _rarely(read, raw.words):
            continue
        readings, word_units = _read_all(read, raw.words)
        if THREE_FIELDS in word_units:  # beside 1h 30m, 45m is not in metres
            readings, word_units = _read_all(_read_duration_first, raw.words)
        units = set(word_units) - {""}
        readable = ~np.isnan(readings[:, 0]) | ~np.isnan(readings[:, 1])
        stray = ~readable & ~missing
        good = int(raw.counts[readable].sum()) + (raw.number_count if attempt == "number" else 0)
        bad = int(raw.counts[stray].sum())
        if "%" in units and _has_plain_fractions(raw, readings, word_units):  # beside 12%, 0.5 may well mean 50%
            units.add(_FRACTIONS)
        # A bare 45 may be minutes or seconds, and beside 1.2K it may or may not be thousands.
        if units & (DURATIONS | THOUSANDS) and _bare_numbers(raw, readings, word_units).any():
            units.add(_PLAIN)
        if len(units) > 1 and units != DURATIONS and not kind:
            if good > bad:
                column.note(f"the numbers have different units ({listed(sorted(units))}), so all are read as text.")
            continue
        if kind or _are_strays(raw, readable, stray, good, bad):
            if attempt == "date" and months and column.month_years is None:
                raise _year_or_day(name, months[0])
            column.kind, column.readings, column.units = attempt, readings, word_units
            _note_losses(column, stray, missing, units - {_FRACTIONS, _PLAIN})
            return column
        if good and 2 * good >= bad:
            column.note(
                f"{counted(good, 'cell')} could be {attempt}s, but {bad:,} could not "
                f"({listed(column.words(stray))}), so all are read as text. "
                f"Set its kind to {attempt} to count those as missing."
            )
    return column


def _are_fractions(name: str, raw: RawColumn, missing: Flags) -> bool:
    """Whether a short column holds fractions. With no sign or plain number among them, only the user can tell."""
    if len(raw.values) > _MOST_ROWS_WITH_FRACTIONS:
        return False
    words = [word for word in compress(raw.words, ~missing) if _read_number(word) is None]
    if not words or not all(map(_FRACTION.fullmatch, words)):
        return False
    if raw.number_count or len(words) < (~missing).sum() or not all(word[0].isdigit() for word in words):
        return True
    question = f"In {quoted(name)}, is {quoted(words[0])} a fraction, or a label such as a day and month?"
    choices = Interpretation("A fraction", {"fractions": True}), Interpretation("A label", {"fractions": False})
    raise AmbiguityError(question, name, words[0], choices)


def _read_number_or_fraction(word: str) -> Readings | None:
    if not (match := _FRACTION.fullmatch(word)):
        return _read_number(word)
    value = int(match[2]) / int(match[3]) * (1 if match[1] in ("", "+") else -1)
    return Readings(value, value)


def _month_dates(raw: RawColumn) -> list[str]:
    """The words such as Jan-15, if the column has them near its start."""
    if not any(map(month_and_number, raw.words[:_WORDS_TO_PROBE])):
        return []
    return list(compress(raw.words, _each(month_and_number, raw.words)))


def _year_or_day(name: str, word: str) -> AmbiguityError:
    year, day = (to_datetime(each.first) for year in (True, False) if (each := read_month_date(word, year=year)))
    month, date = f"{year:%B %Y}", f"{day.day} {day:%B}"
    choices = Interpretation(month, {"month_years": True}), Interpretation(date, {"month_years": False})
    return AmbiguityError(f"In {quoted(name)}, does {quoted(word)} mean {month} or {date}?", name, word, choices)


def _bare_numbers(raw: RawColumn, readings: Floats, units: list[str]) -> Floats:
    """The sizes of the numbers that have no unit, other than 0."""
    sizes = np.abs(np.append(np.delete(raw.values, raw.word_rows), readings[[not unit for unit in units]]))
    return sizes[sizes > 0]


def _has_plain_fractions(raw: RawColumn, readings: Floats, units: list[str]) -> bool:
    return bool((_bare_numbers(raw, readings, units) < 1).any())


def _is_plainly_text(raw: RawColumn) -> bool:
    """Whether every cell is None, "-" or the like, which are labels where no number stands beside them."""
    only_marks = not raw.number_count and all(map(is_missing_value, raw.words))
    return only_marks and not MISSING_LABELS.issuperset(raw.words)


def _each(function: Callable[[str], object], words: list[str]) -> list[object]:
    return [result for part in chunks(len(words), 5 * _WORDS_AT_ONCE) for result in map(function, words[part])]


def _rarely(read: Callable[[str], Readings | None], words: list[str]) -> bool:
    """Whether a sample shows that few words can be read this way, so that trying them all is a waste."""
    probe = words[:: len(words) // 200 + 1]
    return len(words) > _WORDS_AT_ONCE and 10 * sum(read(word) is not None for word in probe) < len(probe)


def _read_all(read: Callable[[str], Readings | None], words: list[str]) -> tuple[Floats, list[str]]:
    readings = np.empty((len(words), 2))
    units: list[str] = []
    for part in chunks(len(words), _WORDS_AT_ONCE // 2):
        if found := [read(word) or _NOTHING for word in words[part]]:
            readings[part, 0], readings[part, 1], names = zip(*found, strict=True)
            units += names
    return readings, units


def _read_number(word: str) -> Readings | None:
    # Spreadsheets keep a number's spelling as '007 or ="007".
    readings = read_number(word.removeprefix("'") if word[:2] != '="' else word[2:].removesuffix('"'))
    if readings is None:
        return read_duration(word)
    return None if isinf(readings.first) or isinf(readings.second) else readings


def _read_duration_first(word: str) -> Readings | None:
    return read_duration(word, one_part=True) or _read_number(word)


def _read_chosen_date(word: str) -> Readings | None:
    """A date in a column that the user set to dates. Here 20240131, 2024 and the day number 45322 count too."""
    if _DAY_NUMBER.fullmatch(word):
        seconds = round((float(word.replace(",", ".")) - _DAY_NUMBER_OF_1970) * DAY)
        return Readings(seconds, seconds)
    return read_date(f"{word}-01-01" if len(word) == 4 else COMPACT.sub(r"\1-\2-\3", word))


def _are_strays(raw: RawColumn, readable: Flags, stray: Flags, good: int, bad: int) -> bool:
    """Whether the words among the values are accidents, and not labels such as 1, 2, 3 and "more"."""
    if not bad:
        return good > 0 or MISSING_LABELS.issuperset(raw.words)
    if good < 2 * bad:
        return False
    if bad == 1 or 50 * bad <= good:
        return True
    if all(_INFINITE.fullmatch(raw.words[index]) for index in np.flatnonzero(stray)):
        return True
    distinct = len(np.unique(np.delete(raw.values, raw.word_rows)[:10_000])) + int(readable.sum())
    varied = distinct > 10 or 2 * distinct > good
    return varied and (4 * bad <= good or int(stray.sum()) <= 3)


def _note_losses(column: ParsedColumn, stray: Flags, missing: Flags, units: set[str]) -> None:
    words = column.raw.words
    if stray.any():
        column.note(
            f"{column.cells(stray)} could not be read as a {column.kind} and will count as missing: "
            f"{listed(column.words(stray))}. Set its kind to text to keep every cell."
        )
    _note_marks(column, missing)
    if THREE_FIELDS in units:
        column.note("times are read as numbers of seconds: 1:02:03 is 3,723.")
    elif units & DURATIONS:
        column.note("times are read as numbers of their smaller part, minutes or seconds: 3:10 is 190.")
    elif units:
        column.note(f"{listed(sorted(units))} was taken off the numbers, which are otherwise as written.")
    if column.kind == "number":
        if example := next(filter(_LEADING_ZERO.fullmatch, words), None):
            column.note(f"{quoted(example)} is read as a number. Set its kind to text to keep leading zeros.")
    elif column.month_years is False:
        column.note(f"days without a year are placed in {YEAR_OF_DAYS}.")
    elif any(map(SHORT_YEAR.match, column.words(~stray & ~missing)[:_WORDS_AT_ONCE])):
        column.note("years of two digits are read as 1969 to 2068.")


def _note_marks(column: ParsedColumn, missing: Flags) -> None:
    if missing.any():
        marks = [word for word in column.words(missing) if word]
        how = ["empty"] if len(marks) < int(missing.sum()) else []
        if marks:
            how.append(f"marked {listed(marks)}")
        verb = "is" if column.raw.counts[missing].sum() == 1 else "are"
        column.note(f"{column.cells(missing)} {verb} missing ({' or '.join(how)}).")


def _label(word: str) -> str:
    """The label in a standard form, so that labels which look the same are equal."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word).replace("\u00a0", " ")
    return plain_cell(word) if "'" in word else word


def _without_quotes(words: list[str], marks: frozenset[str]) -> list[str] | None:
    """The words, if quotes stand round every label, as in a workbook or a printed Python list."""
    labels = (word for word in words if word not in marks)
    if not all(map(_IN_QUOTES.fullmatch, labels)) or marks.issuperset(words):
        return None
    return [word if word in marks else word.removeprefix("b")[1:-1].strip() for word in words]


def _are_codes(labels: set[str]) -> bool:
    """Whether these are countries or regions, among which NA is Namibia or North America."""
    if len(labels) > 1 and all(map(_TWO_CAPITALS.fullmatch, labels)):
        return True
    return bool(labels & _REGIONS) and all(map(str.isupper, labels))


def cells_of(raw: RawColumn) -> Array:
    """The cells of a column of words as they were written, less the apostrophes that writing would put back."""
    words = _each(lambda word: plain_cell(word) if "'" in word else word, raw.words)
    return np.array(words, object).take(raw.codes)


def labels_of(column: ParsedColumn, role: ColumnRole) -> Array:
    """The values of a text column."""
    words = column.raw.words
    marks = role.missing or MISSING_LABELS
    if not role.labels and "NA" in marks and "NA" in words and _are_codes(set(words) - marks):
        marks -= {"NA"}
        column.note("“NA” is kept as a label, because the others are such codes too.")
    if role.labels and (unknown := [word for word in words if word not in role.labels and word not in marks]):
        column.note(f"the header does not declare {listed(unknown)}. Each is kept as a label.")
    if not role.labels and not role.left_out and (bare := _without_quotes(words, marks)):
        column.note(f"labels such as {quoted(next(word for word in words if word not in marks))} lost their quotes.")
        words = bare
    missing = np.array(_each(marks.__contains__, words), bool)
    _note_marks(column, missing)
    labels = np.array(_each(_label, words), object)
    changed = labels != np.array(words, object)
    if changed.any():
        column.note(
            f"{column.cells(changed)} such as {quoted(words[changed.argmax()])} lost an apostrophe that "
            "guarded against formulas, or got the usual form of a space or an accent."
        )
    labels[missing] = None
    return labels.take(column.raw.codes)
