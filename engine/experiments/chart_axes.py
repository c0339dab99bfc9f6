"""The axes of the experiments' charts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..explain.notation import figure
from ..pictures.ticks import number_ticks

_WIDE = 12  # values that span more than this factor are spaced by their logarithms


@dataclass(frozen=True)
class ChartAxis:
    """Lays values out between `low` and `high`, which are places on the chart."""

    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    logarithmic: bool = False

    def place(self, values: Any) -> Floats:
        values = np.asarray(values, dtype=float)
        return np.log10(np.maximum(values, 1e-300)) if self.logarithmic else values

    def value_at(self, place: float) -> float:
        return 10**place if self.logarithmic else place

    def titled(self, title: str) -> str:
        return f"{title}, log scale" if self.logarithmic else title

    @classmethod
    def of_labels(cls, labels: Sequence[str]) -> "ChartAxis":
        return cls(-0.5, len(labels) - 0.5, tuple((float(i), label) for i, label in enumerate(labels)))

    @classmethod
    def linear(cls, values: Any, write: Callable[[float], str] | None = None, from_zero: bool = True) -> "ChartAxis":
        values = _finite(values)
        low, high = 0.0 if from_zero else values.min(initial=np.inf), values.max(initial=0.0)
        low = min(low, high)
        span = high - low if high - low > 1e-3 * high else 0.1 * high or 0.1
        decade = 10.0 ** np.floor(np.log10(span / 5))
        step = next(each * decade for each in (1, 2, 5, 10) if each * decade >= span / 6)
        high = (max(high, low + span) if from_zero else high) + span * 0.12
        low -= span * (0.04 if from_zero else 0.12)
        ticks = np.arange(max(np.ceil(low / step), 0), np.floor(high / step) + 1) * step
        texts = map(write, ticks.tolist()) if write else number_ticks(ticks.tolist())
        return cls(float(low), float(high), tuple(zip(ticks.tolist(), texts, strict=True)))

    @classmethod
    def decades(cls, low: float, high: float) -> "ChartAxis":
        bottom, top = float(np.log10(low)), float(np.log10(high))
        room, span = max(0.06 * (top - bottom), 0.05), top - bottom
        firsts = (1, 2, 5) if span < 2.2 else (1,)
        powers = range(int(np.floor(bottom)) - 1, int(top) + 2, int(span / 7) + 1)
        bottom, top = bottom - room, top + 2 * room  # a label may stand over the highest value
        values = [first * 10.0**power for power in powers for first in firsts]
        values = [value for value in values if value and bottom <= np.log10(value) <= top]
        return cls(bottom, top, tuple(zip(np.log10(values).tolist(), number_ticks(values), strict=True)), True)

    @classmethod
    def fitting(cls, values: Any, depth: float = 1e-3) -> "ChartAxis":
        """Logarithmic if the values need it. It then reaches down to `depth` times their median, at most."""
        values = _finite(values)
        positive = values[values > 0]
        if not len(positive) or positive.max() < _WIDE * positive.min():
            return cls.linear(values)
        return cls.decades(max(positive.min(), depth * float(np.median(positive))), positive.max())


def _finite(values: Any) -> Floats:
    values = np.asarray(values, dtype=float).ravel()
    return values[np.isfinite(values)]


def whole_percent(share: float) -> str:
    return f"{figure(100 * share)}%" if share <= 1 + 1e-9 else ""


def darkness(errors: Floats) -> Floats:
    """From 0 for the least error to 1 for the worst, with the most contrast among the good ones."""
    known = _finite(errors)
    if not len(known):
        return np.zeros(len(errors))
    low = known.min()
    reach = min(known.max() - low, max(3 * (np.median(known) - low), 2 * low)) or known.max() - low or 1.0
    return np.sqrt(np.clip((errors - low) / reach, 0, 1))
