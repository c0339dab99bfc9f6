"""How columns go with the target and with each other. All of it comes from the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..arrays import Floats, Ints
from ..data.columns import Column
from ..data.dataset import Dataset
from ..data.viewport import Viewport
from ..explain.notation import fixed_point
from ..pausing import chunks, pause_point
from ..picking import staggered
from ..pictures.cloud import MOST_IN_A_CLOUD, Cloud
from .distributions import Target, tally

MOST_CORRELATED = 26  # each has a letter
_GROUPS = 10
_ROWS_AT_ONCE = 4000
_LABEL_SPREAD = 0.6  # of the band that a label has on an axis


def strength(column: Column, target: Target) -> float:
    """The share of the target's variance, or of its Gini impurity, that goes if the rows are grouped by this column.

    The groups are its labels, or the tenths of its numbers, and its gaps. As in adjusted R², what so many groups
    would remove by luck does not count, so that numbers and categories can be compared.
    """
    groups = _groups(column)
    rows, count = len(groups), int(groups.max(initial=0)) + 1
    if rows <= count:
        return 0.0
    if target.class_count:
        counts = tally(groups, count, target)[0]
        left = rows - (np.square(counts).sum(axis=1) / counts.sum(axis=1)).sum()
        whole = rows - np.square(counts.sum(axis=0)).sum() / rows
    else:
        centred = target.values - target.values.mean()
        left = np.square(centred - (np.bincount(groups, centred) / np.bincount(groups))[groups]).sum()
        whole = centred @ centred if np.ptp(target.values) else 0
    return max(float(1 - (left / (rows - count)) / (whole / (rows - 1))), 0.0) if whole else 0.0


def _groups(column: Column) -> Ints:
    """Numbered from 0, with none empty."""
    values, gaps = column.values, np.isnan(column.values)
    if column.levels is None and not gaps.all():
        ordered = np.sort(values[~gaps])
        cuts = np.unique(ordered)
        if len(cuts) > min(_GROUPS, len(ordered) // 2):  # groups of one row would say nothing
            parts = min(_GROUPS, max(len(ordered) // 5, 2))
            cuts = ordered[np.arange(1, parts) * len(ordered) // parts - 1]
        values = np.searchsorted(cuts, values).astype(float)
    codes = np.where(gaps, 0, values + 1).astype(int)
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


@dataclass(frozen=True, eq=False)
class Correlations:
    names: tuple[str, ...]  # of the columns
    titles: tuple[str, ...]  # what was correlated, such as "Sex = male"
    r: Floats  # Pearson's, over the rows that have both values; NaN where either does not vary
    candidates: int  # how many columns could have been correlated


def can_correlate(column: Column) -> bool:
    """Two labels count as 0 and 1. More have no order."""
    return column.levels is None or len(column.levels) == 2


def correlations(candidates: dict[str, Column], rows: Ints) -> Correlations:
    """The correlations of the first `MOST_CORRELATED` columns, in these rows."""
    columns = dict(islice(candidates.items(), MOST_CORRELATED))
    size = len(columns)
    values = np.empty((len(rows), size), order="F")
    for place, column in enumerate(columns.values()):
        pause_point()
        values[:, place] = _standardised(column.values[rows])
    counts, sums, squares, products = np.zeros((4, size, size))
    for part in chunks(len(rows), _ROWS_AT_ONCE):
        present, filled = 1.0 - np.isnan(values[part]), np.nan_to_num(values[part])
        counts += present.T @ present
        sums += filled.T @ present
        squares += np.square(filled).T @ present
        products += filled.T @ filled
    spreads = counts * squares - sums**2
    spreads[spreads <= 1e-12 * counts * squares] = np.nan
    r = (counts * products - sums * sums.T) / np.sqrt(spreads * spreads.T)
    titles = (each.name if each.levels is None else f"{each.name} = {each.levels[1]}" for each in columns.values())
    return Correlations(tuple(columns), tuple(titles), r.clip(-1, 1), len(candidates))


def _standardised(values: Floats) -> Floats:
    """About 0 and within ±1, so that sums of squares lose no digits."""
    if np.isnan(values).all():
        return values
    centred = values - np.nanmean(values)
    return centred / (np.nanmax(np.abs(centred)) or 1)


def scatter(dataset: Dataset, columns: Sequence[Column]) -> tuple[Cloud, str]:
    """Two columns against each other, and a caption. Rows are spread over a label's band, so that none is hidden."""
    training = np.flatnonzero(~dataset.is_test)
    places = np.column_stack([column.values[training] for column in columns])
    whole = ~np.isnan(places).any(axis=1)
    drawn = np.flatnonzero(whole)[staggered(int(whole.sum()), MOST_IN_A_CLOUD)]
    places = places[drawn]
    for axis, column in enumerate(columns):
        if column.levels is not None:
            places[:, axis] += np.random.default_rng(axis).uniform(-0.5, 0.5, len(places)) * _LABEL_SPREAD
    parts = [f"Training rows only: {len(drawn):,}" + (f" of {whole.sum():,}" if len(drawn) < whole.sum() else "")]
    if not whole.all():
        parts.append(f"{(~whole).sum():,} with a gap left out")
    if all(map(can_correlate, columns)):
        r = correlations(dict(zip("xy", columns, strict=True)), training).r[0, 1]
        if not np.isnan(r):
            parts.append(f"r = {signed(r)}")
    titles = columns[0].name, columns[1].name
    return Cloud(dataset, training[drawn], places, titles, Viewport.around(places)), "  ·  ".join(parts)


def signed(r: float) -> str:
    """A correlation as it is printed."""
    return fixed_point(r, 2)
