"""The one playhead of all compared models, and the turns on the worker that keep up with it."""

import math
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

from engine.comparison.axis import Axis, Place, counted_axis
from engine.comparison.contest import Contest, Entry, Order, Standing
from engine.comparison.entrant import Result, View
from engine.core.learner import Learner
from engine.errors import InputError
from gui.compare.context import CompareContext
from gui.work.playhead import QUICK, Playhead

# In seconds:
_PLAY_TIME = 8.0  # of the whole axis, at the usual speed
_PATIENCE = 0.5  # with work that an edit has overtaken


class Conductor(Playhead):
    def __init__(self, context: CompareContext, view: Callable[[bool], View]) -> None:
        """`view` is told whether the picture is moving."""
        super().__init__(context.pacer, context)
        self._context, self._view = context, view
        self._contest = Contest()
        self.standing = Standing()
        self.axis = Axis()
        self.counted: Axis | None = None  # on offer if the runs' own units can be compared
        self.place = math.inf
        self.speed = 1.0
        self._prefers_shares = False
        self._picked: tuple[Learner[Any], ...] = ()
        self._sent: Order | None = None
        self._answered: Order | None = None
        self._sent_at = self._clock = self._edited_at = 0.0
        context.changed.connect(self._follow_data)
        context.pins_changed.connect(self._follow_pins)

    # What is shown

    @property
    def entries(self) -> list[Entry]:
        """One a pin."""
        return [self.standing.entries.get(learner) or Entry() for learner in self._context.learners]

    @property
    def results(self) -> list[Result]:
        return [entry.result for entry in self.entries if entry.result]

    @property
    def fitted(self) -> list[Learner[Any]]:
        """The learners whose fit to the present data has ended, the quickest first."""
        seconds = {}
        for learner, entry in zip(self._context.learners, self.entries, strict=True):
            if entry.refusal or (entry.tile and entry.tile.dataset.learns_like(self._context.dataset)):
                seconds[learner] = entry.result.seconds if entry.result else 0.0
        return sorted(seconds, key=seconds.__getitem__)

    @property
    def shown_place(self) -> float:
        return min(self.place, self.axis.end)

    @property
    def pair(self) -> tuple[Learner[Any], ...]:
        """The two that the user picked, or else the first two that accept the data."""
        able = [each for each, entry in zip(self._context.learners, self.entries, strict=True) if not entry.refusal]
        return tuple(dict.fromkeys(each for each in (*self._picked, *able) if each in able))[:2]

    @property
    def editing(self) -> bool:
        return self._hurried and perf_counter() - self._edited_at < QUICK

    def awaits(self, entry: Entry) -> bool:
        """What is known of it is of other data. In a drag, a moment's lag is no cause to say so."""
        return not entry.current and not (entry.tile and self.editing)

    @property
    def drawn(self) -> bool:
        """The cells show what was last asked for, at full sharpness."""
        return self.standing.drawn and not self._hurried and self._answered == self._order()

    @property
    def at_rest(self) -> bool:
        return not self.entries or (self.drawn and self.standing.traced and not self.playing)

    @property
    def refusal(self) -> str | None:
        return None if self.entries else "No learners are pinned yet."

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
        old, self.axis = self.axis, Axis() if self._prefers_shares or not self.counted else self.counted
        if old.unit != self.axis.unit and self.place < math.inf:
            self.place *= self.axis.end / old.end

    def _follow_data(self) -> None:
        self._edited_at = perf_counter()
        self.refresh(moving=True)

    def _follow_pins(self) -> None:
        self.refresh()
        self.changed.emit()

    # Turns on the worker

    def _order(self) -> Order:
        context, playhead = self._context, Place(self.place, self.axis.unit is not None)
        view = self._view(self._hurried or self.playing)
        return Order(context.learners, context.dataset, view, playhead, self.pair, self.editing)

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
        self._sent = self._order()
        self._client.start(partial(self._contest.serve, self._sent, seconds), self._show, self._fail)

    def _fail(self, error: InputError) -> None:
        self._contest, self.playing = Contest(), False
        refusal = Entry(str(error), current=True)
        self.standing = Standing(dict.fromkeys(self._context.learners, refusal))
        self.changed.emit()

    def _show(self, result: Standing) -> None:
        self.standing, self._answered = result, self._sent
        entries, learners = self.entries, self._context.learners
        if all(entry.result or entry.refusal for entry in entries):
            self.counted = counted_axis(self.results, len(set(map(type, learners))) == 1)
            self._choose_axis()
            self.playing &= bool(self.results)
        if self.playing or not result.traced or self._answered != self._order():
            self._ask_for_turn(wait_for_frame=self.playing or self._hurried)
        self.changed.emit()
