"""The part of the plane that a plot shows."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .scaling import is_constant


def power_of_two(value: float) -> float:
    """The smallest power of two that is at least `value`. Such a coarse limit keeps an axis still for most steps."""
    return float(2.0 ** np.ceil(np.log2(max(value, 1e-90))))


class Viewport(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, places: Floats, margin: float = 0.08, empty: float = 4.5) -> "Viewport":
        """A viewport that shows all finite places, shaped (places, 2), with a margin."""
        places = places[np.isfinite(places).all(axis=1)]
        if not len(places):
            return cls(-empty, empty, -empty, empty)
        low, high = places.min(axis=0), places.max(axis=0)
        room = np.where(is_constant(low, high), np.maximum(np.abs(low) * 0.1, 1.0), (high - low) * margin)
        room = np.maximum(room, np.maximum(np.abs(low) * 1e-12, 1e-100))
        (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
        return cls(left, right, bottom, top)

    @property
    def size(self) -> Floats:
        return np.array([self.right - self.left, self.top - self.bottom])

    @property
    def centre(self) -> Floats:
        return np.array([self.left + self.right, self.bottom + self.top]) / 2

    def holds(self, places: Floats) -> bool:
        return bool((np.abs(places - self.centre) <= self.size / 2).all())

    def shifted(self, by: Floats) -> "Viewport":
        x, y = by.tolist()
        return Viewport(self.left + x, self.right + x, self.bottom + y, self.top + y)

    def zoomed(self, factor: float, about: Floats) -> "Viewport":
        """The viewport scaled about a place, or unchanged if floating-point numbers could not draw the result."""
        size = self.size * factor
        if (size < np.maximum(np.abs(about) * 1e-11, 1e-99)).any() or size.max() > 1e99:
            return self
        (left, bottom), (right, top) = (about + (self.centre - about) * factor + np.outer([-0.5, 0.5], size)).tolist()
        return Viewport(left, right, bottom, top)

    def axes(self, cells: int) -> tuple[Floats, Floats]:
        """The middles of `cells` equal parts of each side."""
        shares = (np.arange(cells) + 0.5) / cells
        return self.left + shares * (self.right - self.left), self.bottom + shares * (self.top - self.bottom)


def is_range(low: float, high: float) -> bool:
    """Whether these ends are in order, and far enough apart for an axis."""
    return high - low > max(abs(low) * 1e-15, 1e-110)
