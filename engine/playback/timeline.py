"""Any step of a run, exactly, from thinned checkpoints and replay."""

from dataclasses import fields, is_dataclass
from time import perf_counter
from typing import Any

import numpy as np

from ..core.run import Run, State, Step
from ..pausing import work_time

MOST_BYTES = 64 * 2**20
_AT_ONCE = 0.03  # seconds
_QUICK_REPLAY = 0.0002  # seconds; checkpoints closer together than this cost more than they save
_FEWEST = 16
# Few checkpoints while replay between them is short anyway, then enough to keep it short.
_SHORT_STRIDE, _FEW, _MANY = 128, 512, 4096


def size_of(value: Any) -> int:
    """The bytes of the arrays that a state holds."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if is_dataclass(value):
        return sum(size_of(getattr(value, field.name)) for field in fields(value))
    return sum(map(size_of, value)) if isinstance(value, tuple | list) else 0


class Timeline:
    """Keeps some states of a run as checkpoints, and recomputes any other step from the nearest one."""

    def __init__(self, run: Run[Any, Any]) -> None:
        self.run = run
        self.frontier: State = run.first()  # the furthest state reached
        self.stride = 1
        self.slow_stride = 1  # the stride when checkpoints last had to be dropped for want of memory
        self.seconds = 0.0  # of processor time, in computing new steps
        self._checkpoints = [self.frontier]  # entry i is step i·stride
        self._state_bytes = size_of(self.frontier)
        self._latest = Step(run, self.frontier, None)
        self._seconds_a_step = 1.0

    @property
    def finished(self) -> bool:
        return self.run.ended(self.frontier)

    def switch_to(self, run: Run[Any, Any]) -> None:
        """Go on with another run, whose first states are those of the present one."""
        self.run = run
        self._latest = Step(run, self._latest.state, self._latest.before)

    def grow(self, until: int, deadline: float) -> None:
        """Compute new steps, up to step `until` or about `deadline`."""
        until = min(until, self.run.limit)
        now = perf_counter()
        while self.frontier.index < until and not self.frontier.stopped and now < deadline:
            index = self.frontier.index
            affordable = (deadline - now) / self._seconds_a_step + 1
            count = int(min(until - index, self.stride - index % self.stride, affordable))
            clock = work_time()
            state = self.run.advance(self.frontier, count)
            self.seconds += work_time() - clock
            self._reach(state)
            began, now = now, perf_counter()
            self._seconds_a_step = (now - began) / count + 1e-9

    def step(self, index: int) -> Step[Any, Any]:
        """The step with this number, which may be at most one past the frontier."""
        if index == 0:
            self._latest = Step(self.run, self._checkpoints[0], None)
        elif index != self._latest.index:
            before = self.state(index - 1)
            state = self.frontier if index == self.frontier.index else self.run.advance(before, 1)
            if index > self.frontier.index:
                self._reach(state)
            self._latest = Step(self.run, state, before)
        return self._latest

    def approach(self, index: int, deadline: float) -> int:
        """Replay towards step `index` until `deadline`, and return the step that can now be shown at once."""
        nearest = self._nearest(max(index - 1, 0)).index
        if index == self._latest.index or (index - nearest) * self._seconds_a_step <= _AT_ONCE:
            return index
        affordable = (deadline - perf_counter()) / self._seconds_a_step
        return self.step(int(min(nearest + max(affordable, 1), index))).index

    def state(self, index: int) -> Any:
        """The state at a step that has been reached already."""
        nearest = self._nearest(index)
        return nearest if nearest.index == index else self.run.advance(nearest, index - nearest.index)

    def _nearest(self, index: int) -> State:
        known = (
            self._checkpoints[index // self.stride],
            self._latest.before,
            self._latest.state,
            self.frontier,
        )
        return max((s for s in known if s is not None and s.index <= index), key=lambda s: s.index)

    def _reach(self, state: State) -> None:
        self.frontier = state
        if state.index % self.stride:
            return
        self._checkpoints.append(state)
        count = len(self._checkpoints)
        if count % 16 == 2:
            self._state_bytes = max(self._state_bytes, size_of(state))
        too_many = count > (_FEW if self.stride < _SHORT_STRIDE else _MANY)
        too_large = count * self._state_bytes > MOST_BYTES and count > 2
        too_close = count > 2 * _FEWEST and 0 < self.seconds < _QUICK_REPLAY * count
        if too_many or too_large or too_close:
            self._checkpoints = self._checkpoints[::2]
            self.stride *= 2
            if too_large:
                self.slow_stride = self.stride
