"""The one axis that runs of different kinds are played and charted along."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..core.curves import Curves
from ..data.viewport import Viewport
from ..picking import stride, strided_to_end
from .pinned_run import FinishedFit

PER_CENT = 100
_MOST_SAMPLES = 140


class Place(NamedTuple):
    """Where the playhead is."""

    place: float = math.inf  # at infinity it follows the end of every run
    counted: bool = False  # in each run's own units, not in per cent of its length

    def step_in(self, result: FinishedFit) -> int:
        steps = self.place * (result.steps_per_unit if self.counted else result.length / PER_CENT)
        return result.length if self.place == math.inf else min(round(steps), result.length)


@dataclass(frozen=True)
class SharedAxis:
    unit: str | None = None  # None is per cent of each run
    end: float = PER_CENT

    @property
    def title(self) -> str:
        return self.unit or "% of each model's own run"

    @property
    def meaning(self) -> str:
        if self.unit is None:
            return "Each model plays the same share of its own run. An epoch and a tree are not the same work."
        return f"All models are at the same {self.unit}, until they end. That need not be the same work."

    def line(self, result: FinishedFit, curves: Curves, subject: str) -> Floats:
        """One of a run's curves along this axis, thinned so that many can be told apart."""
        places = curves.times if self.unit else curves.steps * (PER_CENT / max(result.length, 1))
        kept = strided_to_end(len(curves), stride(len(curves), _MOST_SAMPLES))
        return np.column_stack([places, getattr(curves, subject)])[kept].astype(float)


def counted_axis(results: Sequence[FinishedFit], one_kind: bool) -> SharedAxis | None:
    """Counts can be compared if they count the same thing, or if one kind of learner makes them all."""
    units = sorted({result.unit for result in results})
    if not units or (len(units) > 1 and not one_kind):
        return None
    return SharedAxis(" or ".join(units), max(math.ceil(max(result.span for result in results)), 1))


def fairness(results: Sequence[FinishedFit]) -> str:
    """Sentences that say whether the runs of a race have the same first weights and the same batches."""
    weights, batches = {result.first_weights for result in results}, {result.first_batch for result in results}
    facts = []
    if len(results) > 1 and None not in weights:
        facts.append("Same first weights." if len(weights) == 1 else "The first weights differ.")
    if len(results) > 1 and None not in batches:
        sizes = {len(batch or b"") for batch in batches}
        facts.append(
            "Same batches." if len(batches) == 1 else f"Batches differ in {'size' if len(sizes) > 1 else 'order'}."
        )
    return " ".join(facts)


def chart_range(axis: SharedAxis, lines: Sequence[Floats], is_score: bool) -> Viewport:
    """For curves shaped (samples, 2). One run that blows up must not flatten the others."""
    heights = [line[np.isfinite(line[:, 1]), 1] for line in lines]
    heights = [each for each in heights if len(each)]
    if is_score:
        lowest = min((float(each.min()) for each in heights), default=0.0)
        low, high = min(math.floor(max(lowest, -1.0) * 10) / 10, 0.9), 1.0
    else:
        highest = max((float(min(each.max(), 2 * each[0])) for each in heights), default=0.0)
        low, high = 0.0, highest if 1e-100 < highest < 1e100 else 1.0
    room = 0.05 * (high - low)
    return Viewport(-0.01 * axis.end, 1.01 * axis.end, low - room, high + room)
