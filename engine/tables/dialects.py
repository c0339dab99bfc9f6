"""How the lines of a text table divide into cells."""

import re
from collections import Counter
from dataclasses import dataclass

from ..errors import InputError
from ..pausing import pause_point
from .alignment import find_cuts, split_at
from .cells import look_of
from .options import NO_SEPARATOR, SPACES, AmbiguityError, Interpretation
from .records import Lines, Records
from .wording import quoted

_ROWS_TO_JUDGE = 5
# In order of preference.
SEPARATORS = ("\t", ";", ",", "|", SPACES)
# What a cell looks like when the line was split at the wrong character.
_UNSPLIT = re.compile(r'[,;\t|"]|\S {2,}\S|^[-+.\d]+ [-+.\d ]+$')
_QUOTED = re.compile(r'"[^"]*"')
_ROUND_A_CELL = r"(?:^|[,;\t|] ?){0}[^{0}\n]*+{0}(?=[,;\t|]|$)"
_OPENING_APOSTROPHE = re.compile(r"(?:^|[,;\t|] ?)'(?![,;\t|]|$)", re.MULTILINE)
DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    cuts: list[float] | None = None
    quote: str = '"'


def find_dialect(head: str, separator: str | None) -> Dialect:
    lines = [line + "\n" for line in head.split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    quote = _quotation_mark("".join(lines))
    if separator is None:
        declared = DECLARATION.match(head)
        separator = declared[1] if declared and declared[1] != '"' else _best_separator(lines, quote)
    if separator == SPACES and lines and not _splits_evenly(lines, quote):
        return Dialect(SPACES, find_cuts([line[:-1] for line in lines]), quote)
    return Dialect(separator, quote=quote)


def _quotation_mark(text: str) -> str:
    """The apostrophe, if it stands round more cells than the double mark does, and seldom opens any other."""
    if "'" not in text:
        return '"'
    single, double = (len(re.findall(_ROUND_A_CELL.format(mark), text, re.MULTILINE)) for mark in "'\"")
    return "'" if single > double and 2 * single > len(_OPENING_APOSTROPHE.findall(text)) else '"'


def _rows(lines: list[str], dialect: Dialect) -> list[list[str]]:
    pause_point()
    if dialect.cuts:
        return [split_at(line, dialect.cuts) for line in lines]
    # A stray quotation mark must not hide the separator, so the lines that it leaves open are also tried one by one.
    for quoted_breaks in (None, False):
        source = Lines("".join(lines), iter(()))
        records, rows = Records(source, dialect.separator, dialect.quote, quoted_breaks), []
        try:
            while source.taken < len(lines):
                rows.append(records.next(source.taken + 1))
        except InputError:
            if len(rows) < _ROWS_TO_JUDGE:
                continue
        return rows
    return []


def _best_separator(lines: list[str], quote: str) -> str:
    scores = {mark: _score(lines, Dialect(mark, quote=quote)) for mark in SEPARATORS}
    if lines and max(scores.values()) < 0.7 and (cuts := find_cuts([line[:-1] for line in lines])):
        scores[SPACES] = max(scores[SPACES], _score(lines, Dialect(SPACES, cuts)))
    if scores[SPACES] > 0.4 and _commas_are_in_numbers(lines):
        scores[","] = 0.0
    best = max(scores, key=scores.__getitem__)
    rows = _rows(lines, Dialect(best, quote=quote))
    if not scores[best]:
        return NO_SEPARATOR
    if len(rows[0]) == 1 or best == SPACES:
        # One column can hold 1,5 or 2 May 2024, or a few labels with a comma in them.
        values = [line.strip() for line in lines[1:]]
        looks = {look_of(value) for value in values}
        if looks and "word" not in looks and (len(rows[0]) == 1 or len(rows[0]) != len(rows[-1])):
            if best == "," and all(len(row) == 2 for row in rows[1:]):
                raise _one_column_or_two(lines[0].strip(), values[0])
            return NO_SEPARATOR
        if len(rows[0]) == 1 and scores[best] < 0.3:
            return NO_SEPARATOR
    return best


def _commas_are_in_numbers(lines: list[str]) -> bool:
    words = (word for line in lines[-30:] for word in _QUOTED.sub("", line).split()[:30])
    return all(look_of(word) == "value" and word[0] != "," != word[-1] for word in words if "," in word)


def _one_column_or_two(name: str, value: str) -> AmbiguityError:
    choices = (
        Interpretation("One number", {"separator": NO_SEPARATOR}),
        Interpretation("Two columns", {"separator": ","}),
    )
    return AmbiguityError(f"Under {quoted(name)}, is {quoted(value)} one number or two columns?", name, value, choices)


def _score(lines: list[str], dialect: Dialect) -> float:
    """High where the lines split into equally many cells, and the cells look whole."""
    rows = _rows(lines, dialect)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width = max(widths, key=lambda width: (widths[width], width))
    even = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in even[:2] + even[2:][-8:] for cell in row[:30]]
    unsplit = sum(bool(_UNSPLIT.search(cell)) and look_of(cell) == "word" for cell in cells) / len(cells)
    # A line that splits unevenly is still better evidence than one that does not split.
    score = (len(even) + widths.total()) / (2 * len(rows)) * (1 - 0.6 * unsplit)
    if dialect.separator != SPACES:
        return score
    # Prose has spaces too: ask for numbers, quotes or wide gaps, and for even lines.
    tabular = any(look_of(cell) == "value" for cell in cells) or "  " in lines[-1] or '" "' in lines[-1]
    if 2 * sum("\t" in line and "  " not in line for line in lines) > len(lines):
        score *= 0.7
    return 0.75 * score * (len(even) / len(rows)) ** 0.5 if tabular or len(even) == len(rows) > 1 else 0.0


def _splits_evenly(lines: list[str], quote: str) -> bool:
    return len({len(row) for row in _rows(lines, Dialect(SPACES, quote=quote))}) == 1
