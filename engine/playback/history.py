"""Losses, scores and weights along a run, sampled evenly and measured only when there is time."""

from dataclasses import fields
from time import perf_counter

import numpy as np

from ..arrays import Floats
from ..core.curves import Curves
from ..evaluation.assessment import Assessment, Assessor
from .timeline import Timeline

CHARTED_WEIGHTS = 120


def charted(seen: Assessment, weights: Floats) -> Floats:
    """One step's values for `Curves`: the two losses, the two scores, and then the first weights."""
    figures = [seen.train.loss, seen.test.loss, seen.train.score, seen.test.score]
    return np.concatenate([figures, weights[:CHARTED_WEIGHTS]])


class History:
    def __init__(self, timeline: Timeline, assessor: Assessor, time_offset: float = 0.0) -> None:
        self._timeline, self._assessor, self._time_offset = timeline, assessor, time_offset
        self._most = 400 if len(timeline.run.prepared) <= 2000 else 100
        self._samples: dict[int, Floats] = {}
        self._curves: Curves | None = None
        self.complete = False

    def _wanted(self) -> list[int]:
        timeline = self._timeline
        stride, last = timeline.slow_stride, timeline.frontier.index
        while last // stride > self._most:
            stride *= 2
        steps = list(range(0, last + 1, stride))
        return [*steps, last] if timeline.finished and steps[-1] != last else steps

    def catch_up(self, deadline: float) -> None:
        """Measure what is missing: at least one sample, then more until `deadline`."""
        wanted = self._wanted()
        kept = {index: self._samples[index] for index in wanted if index in self._samples}
        if len(kept) < len(self._samples):
            self._samples = kept
            self._curves = None
        for index in wanted:
            if index not in self._samples:
                self._samples[index] = self._measure(index)
                self._curves = None
                if perf_counter() > deadline:
                    break
        self.complete = len(self._samples) == len(wanted)

    def _measure(self, index: int) -> Floats:
        state = self._timeline.state(index)
        return charted(self._assessor.assess(state), self._timeline.run.weights(state))

    @property
    def curves(self) -> Curves | None:
        """The samples so far. It is the same object until there is a new sample."""
        if self._curves is None and self._samples:
            steps = sorted(self._samples)
            table = np.array([self._samples[index] for index in steps])
            times = np.array(steps) / self._timeline.run.steps_per_epoch + self._time_offset
            self._curves = Curves(np.array(steps), times, *table[:, :4].T, table[:, 4:])  # type: ignore[call-arg]
        return self._curves


def lead_up(earlier: Curves | None, curves: Curves, time: float) -> Curves | None:
    """The past of a run that continues at `time`: any `earlier` curves, and then `curves` up to that time."""
    kept = curves.times <= time + 1e-9
    if kept.sum() < 2:
        return earlier
    parts = [getattr(curves, field.name)[kept] for field in fields(Curves)]
    if earlier is not None and earlier.weights.shape[1] == curves.weights.shape[1]:
        parts = [np.concatenate([getattr(earlier, f.name), new]) for f, new in zip(fields(Curves), parts, strict=True)]
    return Curves(*parts)
