"""What one column looks like: classes or a measurement, and whether it is of any use to learn from."""

from dataclasses import dataclass
from math import isclose

import numpy as np

from ..arrays import Floats
from ..explain.notation import ROUNDING_ERROR
from ..pausing import pause_point
from .column_names import ColumnName
from .labels import label_counts
from .sentences import are_sentences
from .table import Table

MOST_CLASSES = 50
_MOST_INPUT_LABELS = 100
_MOST_CLASS_CODES = 10
# Fewer rows than this cannot show that numbers are identifiers.
_ROWS_TO_JUDGE = 20
_NUMBERS_ROWS = "It only numbers the rows."
_LIKE_AN_ID = "Its whole numbers look like ids."
LIKE_A_NAME = "Most rows have a label of their own, like a name."


@dataclass(frozen=True)
class Profile:
    name: ColumnName
    distinct: int
    is_class: bool
    flaw: str | None = None  # why it is best left out
    is_counter: bool = False  # its flaw is that its whole numbers seem to identify rows
    is_whole: bool = False
    levels: frozenset[object] = frozenset()  # of a class
    has_sentences: bool = False


@np.errstate(over="ignore")  # the gap between two huge numbers may be infinite
def profile(table: Table, name: str, is_first: bool) -> Profile:
    pause_point()
    if table.kinds[name] == "text":
        return _text_profile(table, name)
    words, values = ColumnName.of(name), table.columns[name][~table.missing(name)]
    levels = np.unique(values)
    if table.kinds[name] == "date" or len(levels) < 2 or (levels != np.round(levels)).any():
        only_rounding = len(levels) > 1 and isclose(levels[0], levels[-1], rel_tol=ROUNDING_ERROR)
        distinct = 1 if only_rounding else len(levels)
        return Profile(words, distinct, False, _sameness(distinct))
    # R calls the row numbers of a file that it has read back "X".
    is_from_r = name == "X" and "Y" not in table.columns and len(values) >= _ROWS_TO_JUDGE and levels[0] == 1
    if flaw := _identifies_rows(ColumnName(()) if is_from_r else words, values, levels, is_first):
        return Profile(words, len(levels), False, flaw, is_counter=True, is_whole=True)
    is_declared_number = table.declared.kinds.get(name) == "number" and len(levels) > 2
    is_class = not is_declared_number and _are_class_codes(words, levels, len(values))
    return Profile(words, len(levels), is_class, is_whole=True, levels=frozenset(levels.tolist() if is_class else ()))


def _text_profile(table: Table, name: str) -> Profile:
    counts = label_counts(table, name)
    distinct, present = len(counts), counts.total()
    flaw = _sameness(distinct)
    if distinct == present > 2 or (distinct > 10 and 2 * distinct > present):
        flaw = LIKE_A_NAME
    elif distinct > _MOST_INPUT_LABELS:
        flaw = f"It has {distinct:,} different labels, too many to learn from well."
    sentences = are_sentences(name, list(counts), present, is_only_input=len(table.columns) == 2)
    levels: frozenset[object] = frozenset(() if flaw else counts)
    return Profile(ColumnName.of(name), distinct, True, flaw, levels=levels, has_sentences=sentences)


def _sameness(distinct: int) -> str | None:
    return {0: "It is empty.", 1: "It has the same value in every row."}.get(distinct)


def _are_class_codes(name: ColumnName, levels: Floats, rows: int) -> bool:
    """Whether these whole numbers stand for classes. A few codes may be unused, as in 1, 2, 3, 5, 6, 7."""
    count, span = len(levels), levels[-1] - levels[0] + 1
    if count == 2:
        return rows > 2 or levels.tolist() == [-1, 1]
    if count > MOST_CLASSES or name.says_amount:
        return False
    # LIBSVM's format calls every target a label, so a name alone does not settle a long or scattered list.
    if name.says_class and rows >= 2 * count and (count <= _MOST_CLASS_CODES or span <= 1.5 * count):
        return True
    if levels[0] not in (-1, 0, 1) or rows < 3 * count:
        return False
    return bool(span <= 2 * count if count <= _MOST_CLASS_CODES else name.joined == "target" and span == count)


def _identifies_rows(name: ColumnName, values: Floats, levels: Floats, is_first: bool) -> str | None:
    """Why these whole numbers look like row numbers or ids, if they do."""
    count, low, high = len(values), float(levels[0]), float(levels[-1])
    all_differ = len(levels) == count
    counts_up = all_differ and high - low == count - 1 and count > 2
    # Ids of up to 64 bits lose their last digits as floats, and then seem to repeat.
    if low > 2**53 and high < 2**64 and (name.says_id or not name.says_quantity):
        return _LIKE_AN_ID
    if name.says_id and (len(levels) >= 0.9 * count or len(levels) > MOST_CLASSES):
        return _NUMBERS_ROWS if counts_up else _LIKE_AN_ID
    if name.says_quantity or name.target_points(False) > 0 or 1500 <= low < high <= 2100:  # those are years
        return None
    many, ascends = count >= _ROWS_TO_JUDGE, bool((np.diff(values) > 0).all())
    if counts_up and ((ascends and is_first and low in (0, 1)) or (many and (is_first or low in (0, 1)))):
        return _NUMBERS_ROWS
    # Real ids repeat now and then, as when a patient comes back.
    if not (is_first and many and low >= 0 and len(levels) >= 0.9 * count):
        return None
    if name.may_be_id and np.median(values) >= 1e5:
        return _LIKE_AN_ID
    if not all_differ:
        return None
    if ascends and np.ptp(np.diff(values)) == 0 and low < 1e4:
        return None  # even steps are the settings of an experiment
    # Measurements as close together as this would repeat.
    is_crowded = high - low < max(2 * count, count**2 / 10)
    is_one_length = low >= 1e6 and high < 10 * low
    is_sorted = ascends and (name.may_be_id or high - low < 10 * count or high < 1.1 * low)
    return _LIKE_AN_ID if is_crowded or is_one_length or is_sorted else None
