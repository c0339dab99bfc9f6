"""Compare's playhead. It moves all pinned models together, and asks the worker for their pictures."""

import math
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

from engine.comparison.axis import Place, SharedAxis, counted_axis
from engine.comparison.comparison import Comparison, ComparisonRequest, ComparisonState, PinState
from engine.comparison.pinned_run import CellView, FinishedFit
from engine.core.learner import Learner
from engine.errors import InputError
from gui.compare.context import CompareContext
from gui.work.playhead import QUICK, Playhead

# In seconds:
_PLAY_TIME = 8.0  # of the whole axis, at the usual speed
_PATIENCE = 0.5  # how long work on older data may go on before it is cancelled


class ComparePlayhead(Playhead):
    def __init__(self, context: CompareContext, view: Callable[[bool], CellView]) -> None:
        """`view` is told whether the picture is moving."""
        super().__init__(context.pacer, context)
        self._context, self._view = context, view
        self._comparison = Comparison()
        self.state = ComparisonState()
        self.axis = SharedAxis()
        self.counted: SharedAxis | None = None  # on offer if the runs' own units can be compared
        self.place = math.inf
        self.speed = 1.0
        self._prefers_shares = False
        self._picked: tuple[Learner[Any], ...] = ()
        self._sent: ComparisonRequest | None = None
        self._answered: ComparisonRequest | None = None
        self._sent_at = self._clock = self._edited_at = 0.0
        context.changed.connect(self._follow_data)
        context.pins_changed.connect(self._follow_pins)

    # What is shown

    @property
    def pin_states(self) -> list[PinState]:
        """In the order of the pins."""
        return [self.state.pin_states.get(learner) or PinState() for learner in self._context.learners]

    @property
    def results(self) -> list[FinishedFit]:
        return [state.result for state in self.pin_states if state.result]

    @property
    def fitted(self) -> list[Learner[Any]]:
        """The learners whose fit to the present data has ended, the quickest first."""
        seconds = {}
        for learner, state in zip(self._context.learners, self.pin_states, strict=True):
            if state.refusal or (state.picture and state.picture.dataset.learns_like(self._context.dataset)):
                seconds[learner] = state.result.seconds if state.result else 0.0
        return sorted(seconds, key=seconds.__getitem__)

    @property
    def shown_place(self) -> float:
        return min(self.place, self.axis.end)

    @property
    def pair(self) -> tuple[Learner[Any], ...]:
        """The two that the user picked, or else the first two that accept the data."""
        able = [each for each, state in zip(self._context.learners, self.pin_states, strict=True) if not state.refusal]
        return tuple(dict.fromkeys(each for each in (*self._picked, *able) if each in able))[:2]

    @property
    def editing(self) -> bool:
        return self._hurried and perf_counter() - self._edited_at < QUICK

    def awaits(self, state: PinState) -> bool:
        """Whether the pin is shown as still learning. During a drag its last picture stands in."""
        return not state.current and not (state.picture and self.editing)

    @property
    def drawn(self) -> bool:
        """The cells show what was last asked for, at full sharpness."""
        return self.state.drawn and not self._hurried and self._answered == self._request()

    @property
    def at_rest(self) -> bool:
        return not self.pin_states or (self.drawn and self.state.charted and not self.playing)

    @property
    def refusal(self) -> str | None:
        return None if self.pin_states else "No learners are pinned yet."

    @property
    def unit_name(self) -> str:
        return self.axis.unit or "per cent"

    @property
    def last_place(self) -> int:
        return math.ceil(self.axis.end) if self.results else 0

    # What the user does

    def pick(self, *pair: Learner[Any]) -> None:
        self._picked = pair
        self.refresh()
        self.changed.emit()

    def go_to(self, place: float) -> None:
        self.playing = False
        self.place = math.inf if place >= self.axis.end else max(place, 0.0)
        self.refresh(moving=True)
        self.changed.emit()

    def step(self, count: int) -> None:
        self.go_to((math.floor if count > 0 else math.ceil)(self.shown_place) + count)

    def to_start(self) -> None:
        self.go_to(0)

    def to_end(self) -> None:
        self.go_to(math.inf)

    def show_place(self, place: float) -> None:
        self.place = math.inf if place >= self.last_place else place
        self.refresh()

    def bookmark(self) -> Callable[[], None]:
        return partial(self.show_place, self.place)

    def play(self) -> None:
        if self._context.learners:
            self.place = 0.0 if self.place >= self.axis.end else self.place
            self.playing, self._clock = True, perf_counter()
            self.refresh()
            self.changed.emit()

    def pause(self) -> None:
        if self.playing:
            self.go_to(round(self.shown_place))

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def prefer_shares(self, shares: bool) -> None:
        self._prefers_shares = shares
        self._choose_axis()
        self.refresh()
        self.changed.emit()

    def _choose_axis(self) -> None:
        old, self.axis = self.axis, SharedAxis() if self._prefers_shares or not self.counted else self.counted
        if old.unit != self.axis.unit and self.place < math.inf:
            self.place *= self.axis.end / old.end

    def _follow_data(self) -> None:
        self._edited_at = perf_counter()
        self.refresh(moving=True)

    def _follow_pins(self) -> None:
        self.refresh()
        self.changed.emit()

    # Turns on the worker

    def _request(self) -> ComparisonRequest:
        context = self._context
        place = Place(self.place, counted=self.axis.unit is not None)
        view = self._view(self._hurried or self.playing)
        return ComparisonRequest(context.learners, context.dataset, view, place, self.pair, self.editing)

    def _send(self, seconds: float) -> None:
        now, sent, context = perf_counter(), self._sent, self._context
        if self._client.busy and sent:
            overtaken = sent.dataset is not context.dataset or sent.learners != context.learners
            if not overtaken or now - self._sent_at < _PATIENCE:
                return
        if self.playing and self.results:
            self.place += min(now - self._clock, 0.1) * self.speed * self.axis.end / _PLAY_TIME
            if self.place >= self.axis.end:
                self.place, self.playing = math.inf, False
        self._clock = self._sent_at = now
        self._sent = self._request()
        self._client.start(partial(self._comparison.serve, self._sent, seconds), self._show, self._fail)

    def _fail(self, error: InputError) -> None:
        self._comparison, self.playing = Comparison(), False
        refusal = PinState(str(error), current=True)
        self.state = ComparisonState(dict.fromkeys(self._context.learners, refusal))
        self.changed.emit()

    def _show(self, result: ComparisonState) -> None:
        self.state, self._answered = result, self._sent
        pin_states, learners = self.pin_states, self._context.learners
        if all(state.result or state.refusal for state in pin_states):
            self.counted = counted_axis(self.results, len(set(map(type, learners))) == 1)
            self._choose_axis()
            self.playing &= bool(self.results)
        if self.playing or not result.charted or self._answered != self._request():
            self._ask_for_turn(wait_for_frame=self.playing or self._hurried)
        self.changed.emit()
