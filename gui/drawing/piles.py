"""Points that lie in exactly the same place, where one marker would hide the rest."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Flags, Floats, Ints

# With more piles than this each is small, and the markers on top of them are a fair sample.
MOST_PILES = 200
_GROWTH, _LARGEST = 0.2, 2.5  # a pile's radius is a marker's times its count to this power, up to this many times


@dataclass(frozen=True, eq=False)
class Piles:
    pixels: Floats  # (piles, 2)
    counts: Ints  # (piles, classes)
    only_test: Flags
    radii: Floats
    piled: Flags  # for each point, whether it is in one

    @classmethod
    def among(cls, pixels: Floats, class_ids: Ints, is_test: Flags, radius: float) -> "Piles | None":
        """None if no two points coincide, or if there are too many piles to draw."""
        # Most plots have no two points even in one column, and that is quicker to see.
        if np.diff(np.sort(pixels[:, 0])).all():
            return None
        places, place_of, sizes = np.unique(_spots(pixels), return_inverse=True, return_counts=True)
        is_pile = (sizes > 1) & (np.abs(places) < 1e9)
        if not 0 < is_pile.sum() <= MOST_PILES:
            return None
        places, sizes, piled = places[is_pile], sizes[is_pile], is_pile[place_of]
        pile_of = (np.cumsum(is_pile) - 1)[place_of[piled]]
        counts = np.zeros((len(places), class_ids.max() + 1), int)
        np.add.at(counts, (pile_of, class_ids[piled]), 1)
        only_test = np.bincount(pile_of, is_test[piled]) == sizes
        # A pile grows with its count, but not over the next.
        gaps = np.abs(places[:, None] - places)
        np.fill_diagonal(gaps, np.inf)
        radii = np.minimum(radius * np.minimum(sizes**_GROWTH, _LARGEST), np.maximum(gaps.min(axis=1) / 2, radius))
        return cls(np.column_stack([places.real, places.imag]), counts, only_test, (radii * 2).round() / 2, piled)

    def holding(self, pixels: Floats) -> tuple[Flags, Flags]:
        """Which piles lie at one of these pixels, and which of the pixels have a pile."""
        ours, theirs = _spots(self.pixels), _spots(pixels)
        nearest = np.searchsorted(ours, theirs).clip(max=len(ours) - 1)
        piled = ours[nearest] == theirs
        return np.bincount(nearest[piled], minlength=len(ours)) > 0, piled


def _spots(pixels: Floats) -> Array:
    """Each pixel as one complex number, which NumPy sorts much faster than a row."""
    return np.ascontiguousarray(pixels, float).view(complex)[:, 0]
