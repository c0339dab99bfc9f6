"""Twins: rows that were listed more than once. A model that learns one of them has seen the answer to the others.

Rows also repeat by chance, where the columns allow few different rows. Those are separate cases, and are no twins.
"""

import numpy as np

from ..arrays import Array, Floats, Ints
from ..pausing import chunks, pause_point
from ..picking import spaced
from .inputs import Inputs

_FEWEST_REPEATED, _LEAST_SHARE = 10, 0.02  # different rows that repeat; and their copies, as a share of all rows
_BEYOND_CHANCE = 10  # times the pairs of equal rows that unrelated columns would give
_FEW_VALUES = 12
_FIRST_COLUMNS, _CELLS_AT_ONCE = 6, 300_000


def find_twins(inputs: Inputs, target: Array) -> Ints | None:
    """For each row, the first row with the same inputs and target. None if rows hardly repeat, or do so by chance."""
    width, target_hashes = len(inputs.names), _hashes(target.astype(float), -1)
    least = max(_FEWEST_REPEATED, _LEAST_SHARE * len(target))
    # In most tables a few columns already tell the rows apart.
    hashes = np.sort(target_hashes + _row_hashes(inputs.values, spaced(width, _FIRST_COLUMNS)))
    if np.count_nonzero(hashes[1:] == hashes[:-1]) < least:
        return None
    hashes = target_hashes + _row_hashes(inputs.values, np.arange(width))
    _, firsts, groups, counts = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    if len(target) - len(firsts) < least or np.count_nonzero(counts > 1) < _FEWEST_REPEATED:
        return None
    return None if _repeat_by_chance(inputs, target, hashes, firsts, counts) else firsts[groups]


def _repeat_by_chance(inputs: Inputs, target: Array, hashes: Array, firsts: Ints, counts: Ints) -> bool:
    """Where rows meet by chance, they also just miss: a repeated row has a neighbour that differs in one input."""
    repeated, has_neighbour = counts > 1, np.zeros(len(firsts), bool)
    chance, most_values = _chance_of_a_match(np.unique(target, return_counts=True)[1]), 0
    for position, column in enumerate(inputs.values.T):
        pause_point()
        values, frequencies = np.unique(column, return_counts=True)
        most_values = max(most_values, len(values))
        if position in inputs.sentences or _is_finely_measured(values, len(firsts)):
            chance = 0.0
            continue
        chance *= _chance_of_a_match(frequencies)
        others = hashes[firsts] - _hashes(column[firsts], position)
        _, alike, sizes = np.unique(others, return_inverse=True, return_counts=True)
        has_neighbour |= sizes[alike] > 1
    if _chance_of_a_match(counts) < _BEYOND_CHANCE * chance or has_neighbour[repeated].mean() > 0.5:
        return True
    # Related categories change together, so their rows may repeat with no neighbour. Most rows are then still single.
    return bool(most_values <= _FEW_VALUES and repeated.mean() < 0.5)


def _chance_of_a_match(counts: Ints) -> float:
    """The chance that two different rows have the same value, given how often each value occurs."""
    total = int(counts.sum())
    return float((counts * (counts - 1.0)).sum() / (total * (total - 1)))


def _is_finely_measured(values: Floats, different_rows: int) -> bool:
    """Whether nearly every row has a value of its own, with room for many more between them."""
    steps = np.diff(values[~np.isnan(values)])
    return bool(len(steps) >= 0.9 * different_rows and np.median(steps) > 20 * steps.min())


def _row_hashes(values: Floats, positions: Ints) -> Array:
    """Sums of their cells' hashes, so that a column can be taken out again."""
    parts = chunks(len(values), _CELLS_AT_ONCE // len(positions))
    return np.concatenate([_hashes(values[rows].take(positions, axis=1), positions).sum(axis=1) for rows in parts])


def _hashes(values: Floats, positions: Ints | int) -> Array:
    """64 bits for each value in its column, mixed as in SplitMix64. All gaps are alike, and so are 0 and −0."""
    bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    bits += (np.atleast_1d(positions) + 2).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))
