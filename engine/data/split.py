"""Which rows are held out for testing."""

import numpy as np

from ..arrays import Flags, Ints


def split(groups: Ints, share: float, seed: int) -> Flags:
    """Mark `share` of each group as test rows, but always leave a group one row to train on."""
    order = np.random.default_rng([seed, 2]).permutation(len(groups))
    is_test = np.zeros(len(groups), dtype=bool)
    for group in np.flatnonzero(np.bincount(groups)):
        members = order[groups[order] == group]
        is_test[members[: min(int(share * len(members) + 0.5), len(members) - 1)]] = True
    return is_test


def share_out(already: int, count: int, share: float) -> Flags:
    """Which of a brush stroke's next `count` points are test points, after `already` points. The first never is."""
    return np.diff(np.floor(np.arange(already, already + count + 1) * share + 1e-9)) > 0
