"""Keeps all compared learners up with the data and the playhead, a slice of time at a time."""

from collections.abc import Callable, Mapping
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
from .axis import Place
from .disagreement import Disagreement, disagreement
from .entrant import Entrant, Result, Tile, View

# In seconds:
_SLICE = 0.004  # for one learner, before the next has its turn
_CURVE_PAUSE = 0.4  # between showings of a curve that is still being measured


@dataclass(frozen=True)
class Order:
    learners: tuple[Learner[Any], ...]
    dataset: Dataset
    view: View
    playhead: Place = Place()
    pair: tuple[Learner[Any], ...] = ()  # the two whose disagreement is wanted
    editing: bool = False  # the data is changing quickly


@dataclass(frozen=True)
class Entry:
    """What is known of one learner. Until it is `current`, the result, tile and curves are of earlier data."""

    refusal: str | None = None
    current: bool = False
    reached: int = 0  # steps of the fit so far
    result: Result | None = None
    tile: Tile | None = None
    trace: tuple[Result, Curves] | None = None

    @property
    def trace_is_current(self) -> bool:
        return self.current and self.trace is not None and self.trace[0] is self.result


@dataclass(frozen=True, eq=False)
class Standing:
    entries: Mapping[Learner[Any], Entry] = field(default_factory=dict)
    disagreement: Disagreement | None = None
    drawn: bool = True  # every tile is as ordered
    traced: bool = True  # and every curve is whole


class _Lane:
    """One learner, through changes of data."""

    def __init__(self, learner: Learner[Any], dataset: Dataset) -> None:
        self.learner, self.dataset = learner, dataset
        self.entry = Entry()
        self.entrant: Entrant | None = None
        self.served_at = self._charted_at = 0.0
        self._begun_at = perf_counter()

    def follow(self, order: Order) -> None:
        old, new = self.dataset, order.dataset
        if old is new:
            return
        alike = old.lies_like(new)
        unseen = self.entrant is not None and not (self.entry.tile and self.entry.tile.dataset is old)
        if alike and order.editing and unseen:
            return  # or a slow learner would show nothing all through a drag
        self.dataset, self._begun_at = new, perf_counter()
        if self.entrant and old.learns_like(new):
            self.entrant.show_on(new)
            self.entry = replace(self.entry, tile=self.entry.tile if alike else None)
        else:
            self.entrant = None
            self.entry = replace(self.entry, refusal=None, current=False, reached=0) if alike else Entry()

    def is_drawn(self, order: Order) -> bool:
        entry, tile = self.entry, self.entry.tile
        if entry.refusal or not (entry.current and entry.result and tile):
            return entry.refusal is not None
        return tile.dataset is self.dataset and (tile.view, tile.step) == (
            order.view,
            order.playhead.step_in(entry.result),
        )

    def draw(self, order: Order, deadline: float, problem_of: Callable[[Dataset], Problem]) -> None:
        try:
            self.entrant = entrant = self.entrant or Entrant(self.learner, self.dataset, problem_of(self.dataset))
            if entrant.result is None:
                entrant.fit(deadline)
            self.entry = replace(self.entry, reached=entrant.reached)
            if entrant.result is not None:
                tile = entrant.tile(order.playhead.step_in(entrant.result), order.view)
                self.entry = replace(self.entry, current=True, result=entrant.result, tile=tile)
        except InputError as error:
            self.entrant, self.entry = None, Entry(refusal=str(error), current=True)

    @property
    def needs_trace(self) -> bool:
        entrant, trace = self.entrant, self.entry.trace
        if entrant is None or not self.entry.current:
            return False
        history = entrant.recording.history
        return not (history.complete and trace and trace[1] is history.curves)

    def trace(self, deadline: float) -> None:
        entrant = self.entrant
        assert entrant is not None and entrant.result is not None
        history = entrant.recording.history
        history.catch_up(deadline)
        due = history.complete or perf_counter() - max(self._charted_at, self._begun_at) > _CURVE_PAUSE
        if due and history.curves is not None:
            self.entry, self._charted_at = replace(self.entry, trace=(entrant.result, history.curves)), perf_counter()


class Contest:
    """Use one from a single thread."""

    def __init__(self) -> None:
        self._lanes: dict[Learner[Any], _Lane] = {}
        self._disagreement: Disagreement | None = None
        self._problem_of = lru_cache(maxsize=1)(Dataset.training_problem)  # one copy of a table's rows serves all

    def serve(self, order: Order, seconds: float) -> Standing:
        began = perf_counter()
        self._lanes = {each: self._lanes.get(each) or _Lane(each, order.dataset) for each in order.learners}
        lanes = self._lanes.values()
        for lane in lanes:
            lane.follow(order)
        with np.errstate(all="ignore"):  # a wild run must not fill the console
            # Curves get a share even while the pictures are busy, or playing would starve them.
            shared = not order.editing and self._untraced()
            self._draw(order, began + seconds * (0.7 if shared else 1.0))
            self._compare(order)
            while not order.editing and (waiting := self._untraced()):
                quickest = min(waiting, key=lambda lane: lane.entry.result.seconds if lane.entry.result else 0.0)
                quickest.trace(max(began + seconds, perf_counter() + _SLICE / 4))
                if perf_counter() > began + seconds:
                    break
        drawn = all(lane.dataset is order.dataset and lane.is_drawn(order) for lane in lanes)
        entries = {learner: lane.entry for learner, lane in self._lanes.items()}
        return Standing(entries, self._disagreement, drawn, drawn and not self._untraced())

    def _untraced(self) -> list[_Lane]:
        return [lane for lane in self._lanes.values() if lane.needs_trace]

    def _draw(self, order: Order, deadline: float) -> None:
        """In turn, so that a slow learner holds up no other."""
        while waiting := [lane for lane in self._lanes.values() if not lane.is_drawn(order)]:
            lane = min(waiting, key=lambda lane: lane.served_at)
            lane.served_at = perf_counter()
            lane.draw(order, lane.served_at + _SLICE, self._problem_of)
            if perf_counter() > deadline:
                return

    def _compare(self, order: Order) -> None:
        tiles = [tile for learner in order.pair if (tile := self._lanes[learner].entry.tile)]
        if len(tiles) < 2:
            self._disagreement = None
            return
        first, second = tiles
        known = self._disagreement is not None and self._disagreement.tiles == (first, second)
        # Until both have caught up, the one before stays.
        if not known and first.dataset is second.dataset and first.view.viewport == second.view.viewport:
            self._disagreement = disagreement((first, second))
