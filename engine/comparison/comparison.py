"""Fits and draws the pinned learners, a slice of time at a time, as the data and the playhead change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from time import perf_counter
from typing import Any

import numpy as np

from ..core.curves import Curves
from ..core.learner import Learner
from ..data.dataset import Dataset
from ..data.problem import Problem
from ..errors import InputError
from ..parallel import in_parallel
from .axis import Place
from .disagreement import Disagreement, disagreement
from .pinned_run import CellPicture, CellView, FinishedFit, PinnedRun

# In seconds:
_SLICE = 0.004  # for one learner, before the next has its turn
_CURVE_PAUSE = 0.4  # between showings of a curve that is still being measured


@dataclass(frozen=True)
class ComparisonRequest:
    """What the Compare tab wants to show."""

    learners: tuple[Learner[Any], ...]
    dataset: Dataset
    view: CellView
    place: Place = Place()
    pair: tuple[Learner[Any], ...] = ()  # the two whose disagreement is wanted
    editing: bool = False  # the data is changing quickly


@dataclass(frozen=True)
class PinState:
    """What is known of one learner. Until it is `current`, the result, picture and curves are of earlier data."""

    refusal: str | None = None
    current: bool = False
    reached: int = 0  # steps of the fit so far
    result: FinishedFit | None = None
    picture: CellPicture | None = None
    history: tuple[FinishedFit, Curves] | None = None

    @property
    def curves_are_current(self) -> bool:
        return self.current and self.history is not None and self.history[0] is self.result


@dataclass(frozen=True, eq=False)
class ComparisonState:
    """What there is to show so far."""

    pin_states: Mapping[Learner[Any], PinState] = field(default_factory=dict)
    disagreement: Disagreement | None = None
    drawn: bool = True  # every picture is the one that was asked for
    charted: bool = True  # and every curve is complete


class _PinWork:
    """Keeps one pinned learner's fit, picture and curves up to date as the data changes."""

    def __init__(self, learner: Learner[Any], dataset: Dataset) -> None:
        self.learner, self.dataset = learner, dataset
        self.state = PinState()
        self.run: PinnedRun | None = None
        self.served_at = self._charted_at = 0.0
        self._begun_at = perf_counter()

    def follow(self, request: ComparisonRequest) -> None:
        old, new = self.dataset, request.dataset
        if old is new:
            return
        alike = old.lies_like(new)
        unseen = self.run is not None and not (self.state.picture and self.state.picture.dataset is old)
        if alike and request.editing and unseen:
            return  # or a slow learner would show nothing all through a drag
        self.dataset, self._begun_at = new, perf_counter()
        if self.run and old.trains_like(new):
            self.run.show_on(new)
            picture = self.state.picture if alike else None
            self.state = replace(self.state, current=self.state.current and old.learns_like(new), picture=picture)
        else:
            self.run = None
            self.state = replace(self.state, refusal=None, current=False, reached=0) if alike else PinState()

    def is_drawn(self, request: ComparisonRequest) -> bool:
        state, picture = self.state, self.state.picture
        if state.refusal or not (state.current and state.result and picture):
            return state.refusal is not None
        step = request.place.step_in(state.result)
        return picture.dataset is self.dataset and picture.view == request.view and picture.step == step

    def draw(self, request: ComparisonRequest, problem_of: Callable[[Dataset], Problem]) -> None:
        self.served_at = perf_counter()
        try:
            self.run = run = self.run or PinnedRun(self.learner, self.dataset, problem_of(self.dataset))
            if run.result is None:
                run.fit(self.served_at + _SLICE)
            self.state = replace(self.state, reached=run.reached)
            if run.result is not None:
                picture = run.picture(request.place.step_in(run.result), request.view)
                self.state = replace(self.state, current=True, result=run.result, picture=picture)
        except InputError as error:
            self.run, self.state = None, PinState(refusal=str(error), current=True)

    @property
    def needs_curves(self) -> bool:
        run, shown = self.run, self.state.history
        if run is None or not self.state.current:
            return False
        history = run.recording.history
        return not (history.complete and shown and shown[1] is history.curves)

    def measure_curves(self, deadline: float) -> None:
        run = self.run
        assert run is not None and run.result is not None
        history = run.recording.history
        history.catch_up(deadline)
        due = history.complete or perf_counter() - max(self._charted_at, self._begun_at) > _CURVE_PAUSE
        if due and history.curves is not None:
            self.state = replace(self.state, history=(run.result, history.curves))
            self._charted_at = perf_counter()


class Comparison:
    """The work on all pinned learners. Use it from a single thread."""

    def __init__(self) -> None:
        self._pins: dict[Learner[Any], _PinWork] = {}
        self._disagreement: Disagreement | None = None
        self._problem_of = lru_cache(maxsize=1)(Dataset.training_problem)  # one copy of a table's rows serves all

    def serve(self, request: ComparisonRequest, seconds: float) -> ComparisonState:
        """Work on the request for about this long. Call it again until the state is `charted`."""
        began = perf_counter()
        self._pins = {each: self._pins.get(each) or _PinWork(each, request.dataset) for each in request.learners}
        pins = self._pins.values()
        for pin in pins:
            pin.follow(request)
        with np.errstate(all="ignore"):  # a diverging run must not fill the console
            # Curves get a share even while the pictures are busy, or playing would starve them.
            shared = not request.editing and self._uncharted()
            self._draw(request, began + seconds * (0.7 if shared else 1.0))
            self._compare(request)
            if not request.editing:
                self._chart(max(began + seconds, perf_counter() + _SLICE / 4))
        drawn = all(pin.dataset is request.dataset and pin.is_drawn(request) for pin in pins)
        pin_states = {learner: pin.state for learner, pin in self._pins.items()}
        return ComparisonState(pin_states, self._disagreement, drawn, drawn and not self._uncharted())

    def _uncharted(self) -> list[_PinWork]:
        return [pin for pin in self._pins.values() if pin.needs_curves]

    def _draw(self, request: ComparisonRequest, deadline: float) -> None:
        """Each pin gets a short slice of time in turn, so that a slow learner holds up no other."""
        while waiting := [pin for pin in self._pins.values() if not pin.is_drawn(request)]:
            waiting.sort(key=lambda pin: pin.served_at)
            _each_until(deadline, waiting, lambda pin: pin.draw(request, self._problem_of))
            if perf_counter() > deadline:
                return

    def _chart(self, deadline: float) -> None:
        """The quickest learners' curves come first."""
        waiting = sorted(self._uncharted(), key=lambda pin: pin.state.result.seconds if pin.state.result else 0.0)
        _each_until(deadline, waiting, lambda pin: pin.measure_curves(deadline))

    def _compare(self, request: ComparisonRequest) -> None:
        pictures = [picture for learner in request.pair if (picture := self._pins[learner].state.picture)]
        if len(pictures) < 2:
            self._disagreement = None
            return
        first, second = pictures
        known = self._disagreement is not None and self._disagreement.pictures == (first, second)
        # Until both have caught up, the one before stays.
        if not known and first.dataset is second.dataset and first.view.viewport == second.view.viewport:
            self._disagreement = disagreement((first, second))


def _each_until(deadline: float, pins: Sequence[_PinWork], work: Callable[[_PinWork], None]) -> None:
    """Work on the pins, on all cores. Only the first is begun after the deadline."""
    list(in_parallel(lambda pin: work(pin) if pin is pins[0] or perf_counter() < deadline else None, pins))
