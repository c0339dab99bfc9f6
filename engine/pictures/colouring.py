"""A data set's rows in a few groups by one column, for colouring dots."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Array, Ints
from ..data.columns import Column, input_column
from ..data.dataset import Dataset
from ..data.whole_table import unused_columns
from ..explain.notation import digits_apart, figure, spell_day
from ..picking import leading

MOST_GROUPS = 7
REST = MOST_GROUPS  # the group of missing values, and of the rarest labels
_RANGES = 5


@dataclass(frozen=True, eq=False)
class Colouring:
    """Each row's group, and the groups' titles for a key."""

    column: str
    groups: Ints
    titles: dict[int, str]
    ordered: bool  # the groups are rising numbers


def colour_columns(dataset: Dataset) -> tuple[str, ...]:
    """The inputs, and then the table's unused columns."""
    return *dataset.inputs.names, *(dataset.original.unused if dataset.original else ())


def colouring(dataset: Dataset, name: str | None) -> Colouring | None:
    """None if the data has no such column."""
    if name is None or name not in colour_columns(dataset):
        return None
    names = dataset.inputs.names
    if name in names:
        column = input_column(dataset.inputs, names.index(name), dataset.dates)
    else:
        (column,) = unused_columns(dataset, [name])
    known = ~np.isnan(column.values)
    distinct, codes, counts = np.unique(column.values[known], return_inverse=True, return_counts=True)
    groups, rest = np.full(len(dataset), REST), [] if known.all() else ["missing"]
    if column.levels is None and len(distinct) > MOST_GROUPS:
        groups[known], titles = _ranges(column, column.values[known])
    else:
        commonest = np.sort(leading(counts, MOST_GROUPS))
        group_of = np.full(len(distinct), REST)
        group_of[commonest] = np.arange(len(commonest))
        groups[known], titles = group_of[codes], [column.spell(value) for value in distinct[commonest]]
        if len(distinct) > MOST_GROUPS:
            rest.insert(0, "other")
    key = dict(enumerate(titles))
    if rest:
        key[REST] = " or ".join(rest)
    return Colouring(name, groups, key, column.levels is None and len(titles) > 2)


def _ranges(column: Column, values: Array) -> tuple[Ints, list[str]]:
    """Ranges that hold about as many rows each, and their titles."""
    cuts = np.unique(np.quantile(values, np.arange(1, _RANGES) / _RANGES, method="nearest"))
    cuts = cuts[cuts > values.min()]
    if not len(cuts):
        cuts = values[values > values.min()].min(keepdims=True)
    digits = digits_apart(cuts.tolist(), 3)
    ends = [spell_day(cut) if column.is_date else figure(cut, digits) for cut in cuts.tolist()]
    titles = [f"< {ends[0]}", *(f"{low} to {high}" for low, high in pairwise(ends)), f"≥ {ends[-1]}"]
    return cuts.searchsorted(values, "right"), titles
