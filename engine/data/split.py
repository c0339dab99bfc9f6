"""Which rows are held out for testing, and which fold each of the others is in."""

import numpy as np

from ..arrays import Flags, Ints
from ..errors import InputError


def split(groups: Ints, share: float, seed: int, twins: Ints | None = None) -> Flags:
    """Mark `share` of each group as test rows, but always leave a group one row to train on.

    `twins` gives the first row that each row is a copy of. A copy goes to the side of that row.
    """
    if twins is not None:
        firsts, places = np.unique(twins, return_inverse=True)
        return split(groups[firsts], share, seed)[places]
    order = np.random.default_rng([seed, 2]).permutation(len(groups))
    is_test = np.zeros(len(groups), dtype=bool)
    for group in np.flatnonzero(np.bincount(groups)):
        members = order[groups[order] == group]
        is_test[members[: min(int(share * len(members) + 0.5), len(members) - 1)]] = True
    return is_test


def deal(count: int, folds: int, twins: Ints | None) -> Ints:
    """The folds of `count` rows that are dealt out in turn. A copy goes to the fold of the row that it repeats."""
    if twins is None:
        return np.arange(count) % folds
    firsts, places = np.unique(twins, return_inverse=True)
    if len(firsts) < folds:
        raise InputError(
            f"{folds} folds need {folds} different training rows. Without copies, there are {len(firsts)}."
        )
    return places % folds


def share_out(already: int, count: int, share: float) -> Flags:
    """Which of a brush stroke's next `count` points are test points, after `already` points. The first never is."""
    return np.diff(np.floor(np.arange(already, already + count + 1) * share + 1e-9)) > 0
