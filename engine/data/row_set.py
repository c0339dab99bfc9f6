"""Some of a data set's rows, selected together."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags
from ..explain.expression import Mark
from .dataset import Dataset


@dataclass(frozen=True, eq=False)
class RowSet:
    """The key of a mark of the kind "rows". Two are equal only if they are the same object."""

    flags: Flags  # one for each row of the data set


def mark_of_rows(flags: Flags) -> Mark | None:
    return Mark("rows", RowSet(flags)) if flags.any() else None


def rows_of_mark(mark: Mark | None, dataset: Dataset) -> Flags | None:
    """Which rows the mark stands for. None unless it is a set of this data's rows."""
    key = mark.key if mark else None
    return key.flags if isinstance(key, RowSet) and len(key.flags) == len(dataset) else None


def flags_of(rows: object, dataset: Dataset) -> Flags:
    """True for these rows. Any that an edit has removed are left out."""
    flags, wanted = np.zeros(len(dataset), bool), np.asarray(rows, dtype=int)
    flags[wanted[wanted < len(dataset)]] = True
    return flags
