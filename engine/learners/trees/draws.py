"""The inputs that a node draws at random.

A node's seed comes from its parent's, so its draws depend only on the tree's seed and on its place in the tree.
"""

from typing import Any

import numpy as np

from ...arrays import Ints
from ...compiled import allocates_nothing

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # the step of SplitMix64


def _scramble(seed: Any) -> Any:
    """The mixing function of SplitMix64, for unsigned 64-bit numbers."""
    seed = (seed ^ seed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    seed = (seed ^ seed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return seed ^ seed >> np.uint64(31)


def tree_seeds(random_state: int, count: int) -> Ints:
    """The seed of the root of each of `count` trees."""
    return _scramble(np.arange(1, count + 1, dtype=np.uint64) + (random_state << 32))


def child_seed(seed: Any, branch: int) -> Any:
    """The seed of a node's first, second, … child, counted from 0."""
    return _scramble(seed + np.uint64(branch + 1) * _GOLDEN)


@allocates_nothing
def shuffle_inputs(seed: Any, features: Ints, lots: Ints) -> None:
    """Fill `features` with every input, in the order drawn: each input gets a lot, and the least lot is first."""
    for feature in range(len(features)):
        features[feature] = feature
        lots[feature] = _scramble(seed ^ _scramble(np.uint64(feature + 1)))
    # Shell sort, as NumPy's sorts take seconds to compile.
    gap = len(features)
    while gap > 1:
        gap = gap // 3 + 1
        for end in range(gap, len(features)):
            feature, i = features[end], end
            while i >= gap and lots[features[i - gap]] > lots[feature]:
                features[i] = features[i - gap]
                i -= gap
            features[i] = feature
