"""One tab's playhead: what it should show, and the requests that get it there."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.core.run import Run
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.explain.expression import Mark
from engine.playback.frame_server import FrameServer
from engine.playback.frames import END, START, Frame, Job, Picture, Position, Probe, Request
from engine.playback.stepping import Unit, in_units, stepped, units_of
from engine.playback.stored import StoredModel
from gui.work.pacer import Pacer
from gui.work.playhead import QUICK, Playhead

FLAT_OUT = math.inf
_MOST_CELLS_KEPT = 500_000  # a smaller run stays, so that it need not be trained again after Undo
# In seconds:
_GRACE = 0.5  # in a drag, a run has this long to answer before a newer edit cancels it; else nothing would show
_FIRST_PREVIEW = 0.4  # after this, catching up shows some of the steps on its way
_PREVIEW_GAP = 0.15  # at least, between those previews
_PROGRESS_GAP = 0.05  # between reports of how far it has got
_TRAINING_TO_PREVIEW = 15  # the ratio of their times, at least


class Player(Playhead):
    framed = Signal(object)  # a Frame
    pictured = Signal(object)  # a new Picture, or None for a new reason why there is no run

    def __init__(
        self, pacer: Pacer, parent: QObject, job: Job, probes: Callable[[], list[Probe]], goal: Position
    ) -> None:
        super().__init__(pacer, parent)
        self.job, self.goal = job, goal
        self.frame: Frame | None = None
        self.picture: Picture | None = None
        self.stored: StoredModel | None = None  # a file's model at the goal, until the user moves on
        self.speed = 10.0  # units a second
        self._speed_chosen = False
        self.eases_in = False  # whether a run without epochs, too, begins slowly
        self._unit: Unit = "step"
        self._probes = probes
        self._focus: Mark | None = None
        self._server = FrameServer()
        self.goal_epoch = 0  # steps an epoch in the run that the goal was set in
        self._sent: Request | None = None
        self._sent_goal: Position | None = None  # the user's goal at the time
        self._arrived = False  # at the goal, for the job that was sent
        self._was_moving = False  # the request that was sent plays on from the goal
        self._sent_at = self._job_sent_at = self._clock = self._waiting_since = 0.0
        self._preview_due = self._progress_due = 0.0
        self._owed = 0.0  # units of play not yet taken

    # What is shown

    @property
    def run(self) -> Run[Any, Any] | None:
        return self.picture.step.run if self.picture else None

    @property
    def unit(self) -> Unit:
        return self._unit if self.run is None or self._unit in units_of(self.run) else "step"

    @property
    def position(self) -> Position:
        """Where the playhead is, or is on its way to."""
        frame = self.frame
        if frame and frame.picture and frame.arrived and frame.request.goal == self.goal:
            return frame.picture.position
        return min(self.goal, Position(frame.length)) if frame else START

    @property
    def up_to_date(self) -> bool:
        frame = self.frame
        if frame is None or not frame.arrived:
            return False
        return (frame.request.job, frame.request.goal, frame.request.stored) == (self.job, self.goal, self.stored)

    @property
    def behind(self) -> bool:
        """The picture has been out of date for long enough to say so."""
        return not self._arrived and perf_counter() - self._waiting_since > (_GRACE if self._hurried else QUICK)

    @property
    def at_rest(self) -> bool:
        settled = self.up_to_date and self.frame is not None and not self.frame.busy
        return settled and not self.playing and not self._hurried and self._pacer.idle

    @property
    def refusal(self) -> str | None:
        return self.frame.refusal if self.frame else None

    @property
    def unit_name(self) -> str:
        return units_of(self.run)[self.unit] if self.run else "step"

    @property
    def last_place(self) -> int:
        return in_units(self.run, self.frame.length, self.unit) if self.run and self.frame else 0

    @property
    def reached_place(self) -> int:
        return in_units(self.run, self.frame.reached, self.unit) if self.run and self.frame else 0

    # What the user does

    def set_job(self, job: Job) -> None:
        if job != self.job:
            self.job, self.stored = job, None
            self.refresh(moving=True)

    def release_run(self, dataset: Dataset) -> None:
        """For a hidden tab: free the memory of a run on a large table, if `dataset` has replaced that table."""
        held = self._sent.job.dataset if self._sent else None
        if held and held.inputs.values.size > _MOST_CELLS_KEPT and not held.learns_like(dataset):
            self._client.cancel()
            self._server = FrameServer()
            self.frame = self.picture = self._sent = None
            self.pictured.emit(None)
            self.framed.emit(Frame(Request(replace(self.job, dataset=dataset), self.goal)))

    def set_focus(self, focus: Mark | None) -> None:
        self._focus = focus
        self.refresh()  # what is pointed at may change the probes too

    def refresh(self, moving: bool = False) -> None:
        super().refresh(moving)
        if self.picture is None:  # the first picture is sharp
            self._hurried = False

    def seek(self, goal: Position) -> None:
        last = self.frame.length if self.frame and self.frame.finished and self.frame.request.job == self.job else None
        # At the end, the playhead follows the end of whatever run comes next.
        self.goal, self.stored = END if last and goal.step >= last else goal, None
        self.goal_epoch = self.run.steps_per_epoch if self.run else 0
        self.refresh(moving=True)

    def go_to(self, goal: Position) -> None:
        self.pause()
        self.seek(goal)

    def to_start(self) -> None:
        self.go_to(START)

    def to_end(self) -> None:
        self.go_to(END)

    def show_place(self, place: int) -> None:
        if self.run:
            self.resume(END if place >= self.last_place else stepped(self.run, START, self.unit, place), 0, None)

    def bookmark(self) -> Callable[[], None]:
        return partial(self.resume, self.goal, self.goal_epoch, self.stored)

    def resume(self, goal: Position, goal_epoch: int, stored: StoredModel | None) -> None:
        """Take up a saved place."""
        self.pause()
        self.goal, self.goal_epoch, self.stored = goal, goal_epoch, stored
        self._sent_goal, self._hurried = None, False
        self.refresh()

    def leave_stored(self) -> None:
        if self.stored:
            self.stored = None
            self.refresh()

    def step(self, count: int) -> None:
        if self.run:
            self.go_to(stepped(self.run, self.position, self.unit, count))
        else:
            self.refresh()  # after an error, try again

    def play(self) -> None:
        if (
            self.frame
            and self.frame.finished
            and self.frame.request.job == self.job
            and self.position.step >= self.frame.length
        ):
            self.seek(START)
        self.stored = None
        self.playing, self._clock, self._owed = True, perf_counter(), 0.0
        self._suit_speed()
        self.refresh()
        self.changed.emit()

    def pause(self) -> None:
        if self.playing:
            self.playing = False
            self._rest.start()
            self.refresh()
            self.changed.emit()

    def hold_place(self) -> None:
        """Stay at this step even if it is the last and the run then grows."""
        self.goal, self.goal_epoch = self.position, 0

    def set_speed(self, speed: float) -> None:
        self.speed, self._speed_chosen, self._owed = speed, True, 0.0
        self.changed.emit()

    def set_unit(self, unit: Unit) -> None:
        self._unit = unit
        self._suit_speed()
        if self.picture:
            self.pictured.emit(self.picture)  # what is worth marking depends on the unit
        self.changed.emit()

    def _suit_speed(self) -> None:
        """Until the user chooses, a run (or, step by step, a few epochs) takes several seconds."""
        if self._speed_chosen or not self.run or not self.frame:
            return
        steps, epoch = self.frame.length, self.run.steps_per_epoch
        units = {"phase": 0, "step": min(steps, 3 * epoch) if self.run.units.epoch else steps, "epoch": steps / epoch}
        self.speed = min(max(units[self.unit] / 7, 1.5), 60.0)

    def _pace(self) -> float:
        """Until the user chooses a speed, playing gathers it gradually, as the first samples change the most."""
        if self._speed_chosen or self.unit != "step" or not (self.run and (self.run.units.epoch or self.eases_in)):
            return self.speed
        return min(self.speed, 4 + 0.8 * self.position.step)

    # Turns on the worker

    def _send(self, seconds: float) -> None:
        now, sent = perf_counter(), self._sent
        job = self.job
        if sent and job != sent.job and not self._arrived and self._hurried and now - self._job_sent_at < _GRACE:
            job = sent.job
        new_job = sent is None or job != sent.job
        if self._client.busy and not new_job and (self.goal == self._sent_goal or now - self._sent_at < QUICK):
            self._tell_progress()
            return
        if new_job or self.goal != self._sent_goal:
            self._waiting_since = now if self._arrived or sent is None else self._waiting_since
            self._job_sent_at = now if new_job else self._job_sent_at
            self._arrived = False

        goal, epoch, moving = self.goal, self.goal_epoch, self.playing and self._arrived and self.run is not None
        if moving and self.run:
            self._owed += min(now - self._clock, 0.1) * self._pace() if self.speed < FLAT_OUT else 0.0
            count, self._owed = divmod(self._owed, 1.0)
            goal = END if self.speed == FLAT_OUT else stepped(self.run, self.position, self.unit, int(count))
            epoch = 0
        self._clock = self._sent_at = now
        hurried = self._hurried or (self.playing and self.speed > 1 / QUICK)
        waited = now - max(self._job_sent_at, self._waiting_since)
        partway = moving or (not self._arrived and waited > _FIRST_PREVIEW and now > self._preview_due)
        self._hurried = hurried
        self._sent = Request(
            job,
            goal,
            epoch,
            partway,
            hurried or (not self._arrived and partway),
            self._focus,
            tuple(self._probes()),
            seconds,
            self.stored if job == self.job else None,
        )
        self._sent_goal, self._was_moving = self.goal, moving
        self._client.start(partial(self._server.serve, self._sent), self._show, self._fail)

    def _tell_progress(self) -> None:
        if perf_counter() > self._progress_due:
            self._progress_due = perf_counter() + _PROGRESS_GAP
            if self.frame and not self.frame.arrived and self.frame.picture is None:
                self.framed.emit(self.frame)
            self.changed.emit()

    def _fail(self, error: InputError) -> None:
        assert self._sent is not None
        self._server = FrameServer()
        self._show(Frame(self._sent, refusal=str(error)))

    def _show(self, frame: Frame) -> None:
        picture, untouched = frame.picture, self.goal == self._sent_goal
        self._arrived = frame.arrived or self._was_moving
        if picture is None and not frame.arrived:  # catching up: leave nearly all the time to the training
            self.frame = frame
            self._tell_progress()
            self._ask_for_turn(wait_for_frame=False)
            return
        if picture and not self._arrived:
            self._preview_due = perf_counter() + max(_PREVIEW_GAP, _TRAINING_TO_PREVIEW * frame.picture_seconds)
        if self._was_moving and picture and untouched:
            ended = frame.finished and picture.step.index == frame.length
            self.goal = self._sent_goal = END if ended else picture.position
            self.goal_epoch = picture.step.run.steps_per_epoch
            frame = replace(frame, request=replace(frame.request, goal=self.goal), arrived=True)
            if ended and frame.request.job == self.job:
                self.pause()
        if frame.refusal and frame.request.job == self.job:
            self.pause()
        new_refusal = frame.refusal and not (self.frame and self.frame.refusal == frame.refusal)
        self.frame = frame
        if new_refusal or (picture and picture is not self.picture):
            self.picture = picture
            self.pictured.emit(picture)
        if frame.finished and not (self.playing or self._hurried):
            self._suit_speed()
        self.framed.emit(frame)
        self.changed.emit()
        stale_probes = frame.request.probes != tuple(self._probes()) or frame.request.focus != self._focus
        blurred = frame.request.hurried and not self._hurried
        if frame.busy or self.playing or not self.up_to_date or stale_probes or blurred:
            self._ask_for_turn(wait_for_frame=self.playing or self._hurried)
