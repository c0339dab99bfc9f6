"""The path that a run's weights take across a terrain."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..core.run import State, WeightedRun
from ..pausing import pause_point
from ..picking import stride
from ..playback.timeline import Timeline
from .terrain import MOST_NUMBERS, Terrain

# The first and the latest steps are drawn one by one. Between them, samples would hide a zigzag, so they are thin.
_MOST_FIRST_STEPS, _MOST_LATEST_STEPS, _MOST_WHILE_MOVING = 300, 200, 24
_MOST_SAMPLES = 200
_REPLAY_WORK = 20_000_000  # rows times parameters, for the steps of one picture


@dataclass(frozen=True, eq=False)
class PathSoFar:
    """A run's places up to one step, each shaped (places, 2)."""

    opening: Floats  # each of the first steps that come before the trail, and ending where `lead_in` begins
    lead_in: Floats  # samples of the steps between those, ending where the trail begins
    trail: Floats  # each of the latest steps, ending here

    @property
    def head(self) -> Floats:
        return self.trail[-1]


class Track:
    """The weights along one timeline: at each of its first steps, and then at samples as far as it has got."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._first: list[Floats] = [self.run.weights(timeline.state(0))]
        self._after_first: State = timeline.state(0)
        self._terrain: Terrain | None = None
        self._places: dict[int, Floats] = {}  # on that terrain, by step
        self._sampled: tuple[tuple[int, int], list[int], Floats] | None = None
        self._cost: tuple[int, float] | None = None  # at the step that was last asked about

    @property
    def run(self) -> WeightedRun[Any, Any]:
        assert isinstance(self.timeline.run, WeightedRun)
        return self.timeline.run

    def cost_at(self, state: State) -> float:
        if self._cost is None or self._cost[0] != state.index:
            self._cost = state.index, self.run.objective(state)
        return self._cost[1]

    def _affordable(self, most: int, hurried: bool) -> int:
        """How many steps can be replayed at once."""
        size = len(self._first[0])
        work = max(size * len(self.run.prepared) // self.run.steps_per_epoch, 1)
        return min(_MOST_WHILE_MOVING if hurried else most, _REPLAY_WORK // work + 1, MOST_NUMBERS // 8 // size + 1)

    def record_first_steps(self, hurried: bool) -> None:
        last = min(self._affordable(_MOST_FIRST_STEPS, hurried), self.timeline.frontier.index)
        while len(self._first) <= last:
            pause_point()
            self._after_first = self.run.advance(self._after_first, 1)
            self._first.append(self.run.weights(self._after_first))

    def _steps(self) -> list[int]:
        """The first steps, some of the timeline's checkpoints, and its furthest step."""
        timeline, last = self.timeline, self.timeline.frontier.index
        most = max(min(_MOST_SAMPLES, MOST_NUMBERS // 8 // len(self._first[0])), 2)
        gap = timeline.stride * stride(last // timeline.stride, most)
        return sorted({*range(len(self._first)), *range(0, last, gap), last})

    def _weights(self, step: int) -> Floats:
        return self._first[step] if step < len(self._first) else self.run.weights(self.timeline.state(step))

    def outline(self, count: int) -> Floats:
        """The weights at up to `count` steps, which thin out, as most of the change comes early."""
        steps = self._steps()
        picked = np.unique(np.geomspace(1, len(steps), count).round().astype(int) - 1)
        return np.array([self._weights(steps[position]) for position in picked])

    def samples(self, terrain: Terrain) -> tuple[list[int], Floats]:
        """The sampled steps and their places. They are the same objects until the run gets further."""
        if terrain is not self._terrain:
            self._terrain, self._places, self._sampled = terrain, {}, None
        version = len(self._first), self.timeline.frontier.index
        if self._sampled is None or self._sampled[0] != version:
            steps = self._steps()
            self._sampled = version, steps, terrain.place_of(np.array([self._weights(step) for step in steps]))
        return self._sampled[1:]

    def up_to(self, index: int, terrain: Terrain, hurried: bool) -> PathSoFar:
        """The path to a step that the timeline has reached."""
        steps, places = self.samples(terrain)
        recorded = len(self._first)
        if index < recorded:
            return PathSoFar(places[:1], places[:1], places[: index + 1])
        begin = max(index - self._affordable(_MOST_LATEST_STEPS, hurried), recorded - 1)
        trail = self._latest(range(begin, index + 1), terrain)
        between = places[recorded - 1 : np.searchsorted(steps, begin)]
        return PathSoFar(places[:recorded], np.vstack([between, trail[0]]), trail)

    def _latest(self, steps: range, terrain: Terrain) -> Floats:
        known, state = self._places, None
        for index in steps:
            if index in known:
                state = None
                continue
            pause_point()
            state = self.timeline.state(index) if state is None else self.run.advance(state, 1)
            known[index] = terrain.place_of(self.run.weights(state))
        for index in known.keys() - steps:
            del known[index]
        return np.array([known[index] for index in steps])
