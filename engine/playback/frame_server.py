"""The worker's side of playback: it computes the frame that the window asks for."""

from collections.abc import Hashable
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from ..core import roles
from ..errors import InputError
from .frames import END, Ending, Frame, Job, Picture, Position, Probe, Request, Scene
from .recording import Recording
from .stored import RestoredModel

LOOK_AHEAD_SECONDS = 3.0  # of work past the playhead, for the curves' future and the run's true length
_LEAST_SHARE = 0.25  # of a slice, for training, while a picture still fits in the rest


class FrameServer:
    """Answers each `Request` with a `Frame`, working only for the request's time. Use it from a single thread."""

    def __init__(self) -> None:
        self._recording: Recording | None = None
        self._restored: RestoredModel | None = None
        self._seconds_ahead = self._picture_seconds = 0.0
        self._forget_pictures()

    def serve(self, request: Request) -> Frame:
        began = perf_counter()
        try:
            with np.errstate(all="ignore"):  # a diverging run must not fill the console
                self._take(request.job)
                return self._serve(request, began)
        except InputError as error:
            return Frame(request, refusal=str(error))

    def _take(self, job: Job) -> None:
        if self._recording and self._recording.job == job:
            return
        self._forget_pictures()
        self._seconds_ahead = 0.0
        if not (self._recording and self._recording.take(job)):
            self._recording = self._restored = None  # frees the old run's memory before the new one needs its own
            self._picture_seconds = 0.0
            self._recording = Recording(job)

    @property
    def recording(self) -> Recording:
        assert self._recording is not None
        return self._recording

    def _forget_pictures(self) -> None:
        self._picture: Picture | None = None
        self._picture_key: Hashable = None
        self._answers: dict[Probe, tuple[Hashable, Any]] = {}
        self._ending: Ending | None = None

    def _serve(self, request: Request, began: float) -> Frame:
        timeline, goal = self.recording.timeline, self._goal_in_run(request)
        early_goal = self._early_goal(request)
        goal = early_goal or goal
        behind = goal.step > timeline.frontier.index and not timeline.finished
        moved = behind or self._picture is None or self._picture.position != self._clamp(goal)
        picture_seconds = self._picture_seconds if moved and (request.partial or not behind) else 0.0
        seconds = request.seconds - picture_seconds
        if seconds < _LEAST_SHARE * request.seconds:
            # Such a picture misses its frame anyway, and must not starve a run that is playing at full speed.
            seconds = picture_seconds / 2 if behind else _LEAST_SHARE * request.seconds
        deadline = began + seconds

        if behind:
            if request.partial:
                self.recording.history.catch_up(began + seconds / 3)
            timeline.grow(goal.step - 1, deadline)
            if not timeline.finished:
                timeline.step(timeline.frontier.index + 1)  # its explanation needs the state before it
            self._seconds_ahead = 0.0
        arrived = timeline.finished or goal.step <= timeline.frontier.index
        position = self._clamp(goal)
        # Where replay is slow, show the nearest checkpoint at once, and catch up.
        replayed = timeline.approach(position.step, deadline) if arrived and timeline.stride > 1 else position.step
        replaying = replayed < position.step
        if replaying:
            position = Position(replayed)
            arrived = False
        if arrived and early_goal:
            self.recording.history.catch_up(deadline)
        elif arrived:
            self._work_ahead(deadline)
        settled = (
            arrived
            and not early_goal
            and self.recording.history.complete
            and (timeline.finished or self._seconds_ahead >= LOOK_AHEAD_SECONDS)
        )
        shown = arrived or replaying or request.partial
        picture = self._paint(request, position, settled, arrived) if shown else None
        curves = self.recording.history.curves
        if settled and curves is not None and not (self._ending and self._ending.state is timeline.frontier):
            self._ending = Ending(self.recording.job, timeline.run, timeline.frontier, curves)
        at_limit = timeline.finished and not timeline.frontier.stopped
        return Frame(
            request,
            picture=picture,
            arrived=arrived,
            early=early_goal is not None,
            reached=timeline.frontier.index,
            length=timeline.frontier.index if timeline.finished else timeline.run.limit,
            finished=timeline.finished,
            extendable=at_limit and self.recording.job.learner.longer() is not None,
            busy=not settled,
            curves=curves,
            picture_seconds=self._picture_seconds,
            ending=self._ending if settled else None,
            remark=self._restored.notice if self._restored and request.stored else None,
        )

    def _goal_in_run(self, request: Request) -> Position:
        """The request's goal, converted to this run's steps."""
        run, goal = self.recording.timeline.run, request.goal
        if goal == END or request.steps_per_epoch in (0, run.steps_per_epoch):
            return Position(goal.step, min(goal.phase, run.phase_count - 1))
        return Position(round(goal.step * run.steps_per_epoch / request.steps_per_epoch))

    def _early_goal(self, request: Request) -> Position | None:
        """A step to show instead of the end, while edits come too quickly for whole runs."""
        timeline = self.recording.timeline
        steps = timeline.run.steps_in_a_hurry
        if steps and request.hurried and request.goal == END and not request.partial and not request.stored:
            return Position(steps) if timeline.frontier.index <= steps < timeline.run.limit else None
        return None

    def _clamp(self, goal: Position) -> Position:
        last = self.recording.timeline.frontier.index
        return Position(last) if goal.step > last or (goal.step == last and self.recording.timeline.finished) else goal

    def _work_ahead(self, deadline: float) -> None:
        now = perf_counter()
        if not self.recording.timeline.finished and self._seconds_ahead < LOOK_AHEAD_SECONDS and now < deadline:
            # Learn the run's length first if that is quick, as it decides which steps the curves need.
            share = 1.0 if self._seconds_ahead < 0.2 else 0.7
            self.recording.timeline.grow(END.step, now + share * (deadline - now))
            self._seconds_ahead += perf_counter() - now
        if perf_counter() < deadline or self._picture is not None:
            self.recording.history.catch_up(deadline)

    def _stored_scene(self, request: Request, scene: Scene, arrived: bool) -> Scene | None:
        """The scene with the file's model in it, unless the run has given that same model again."""
        if request.stored is None:
            self._restored = None
            return None
        if self._restored is None or self._restored.stored is not request.stored:
            self._restored = RestoredModel(request.stored, scene.run, scene.dataset)
        restored = self._restored
        step = restored.step_instead_of(scene.step if arrived else None, scene.assessment)
        return replace(scene, step=step, phase=0, assessment=restored.assessment, memory={}) if step else None

    def _paint(self, request: Request, position: Position, settled: bool, arrived: bool) -> Picture:
        key = position, request.hurried, settled, request.focus, request.probes, request.stored, arrived
        if self._picture is not None and key == self._picture_key:
            return self._picture
        began = perf_counter()
        step = self.recording.timeline.step(position.step)
        old = self._picture
        known = old.assessment if old and old.step is step and not old.shows_stored else None
        scene = self.recording.scene(
            step, phase=position.phase, assessment=known, hurried=request.hurried, settled=settled
        )
        stored = self._stored_scene(request, scene, arrived)
        version = position, request.hurried, settled, stored and request.stored
        answers = {}
        for probe in request.probes:
            kept = self._answers.get(probe)
            seen = stored if stored and probe.sees_stored else scene
            answers[probe] = kept if kept and kept[0] == version else (version, probe.function(seen, *probe.arguments))
        if position.phase:
            explanation = roles.explain_phase(step.run, step.state, position.phase, request.focus)
        else:
            explanation = step.explain(request.focus)
        results = {probe.function: answer for probe, (_, answer) in answers.items()}
        self._answers, self._picture_key = answers, key
        shown = (stored or scene).assessment
        self._picture = Picture(
            self.recording.job, step, position.phase, explanation, shown, results, request.hurried, stored is not None
        )
        self._picture_seconds = perf_counter() - began
        return self._picture
