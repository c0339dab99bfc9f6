"""One visit to one page: its live figures, the student's work on it, and whether its task is done."""

from collections.abc import Mapping
from dataclasses import replace
from time import monotonic
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from engine.document.view_state import ViewState, id_in_words
from engine.errors import InputError
from engine.exercises.practice import Practice
from engine.lessons.capture import capture
from engine.lessons.checks import all_hold, strays
from engine.lessons.figures import BEFORE, UNDEFINED, FigureValue, Situation, is_slow, measure
from engine.lessons.lesson import Lesson, LessonPage
from engine.lessons.stage import StageReader
from engine.lessons.work import PageWork, Work, gaps_of, practice_with
from engine.playback.frames import Job, Position
from gui.files.actions import finish_typing
from gui.lessons.staging import move_to, scene_in, set_stage, view_in
from gui.tab.window import TabWindow
from gui.work.client import Client

Readings = dict[str, FigureValue]
Place = tuple[str, Job, Position]
_KEEP_EVERY = 1.0  # seconds, at most, while the scene keeps changing


class PageVisit(QObject):
    changed = Signal()
    worked = Signal(object)  # `work` has changed; with any new stored data that its scene names

    def __init__(self, window: TabWindow) -> None:
        super().__init__(window)
        self._window, self._client = window, Client(window.pacer, self)
        self.page: LessonPage | None = None
        # Much of what a page can check, such as the view that is open, has no signal of its own.
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self.update)
        self.changed.connect(lambda: window.document.hide_advice(self.predicting))
        self._kept: object = None  # the signature of the scene when it was last kept
        self._kept_at = 0.0
        self._heard: set[object] = set()  # the tabs whose practice is followed
        self._clear()

    def _clear(self) -> None:
        self._client.cancel()
        self.work = PageWork()
        self.records_only = False  # the lesson has no answers to judge by
        self.is_own = True  # and not a hand-in, which is only looked at
        self._practice: Practice | None = None
        self.done = False
        self.readings: Readings = {}
        self.final: Readings = {}  # as they were when it was done, so that the conclusion stays true
        self.strays: list[str] = []
        self.trouble = ""
        self.elsewhere = False  # the window is on a tab that the page is not about
        self._before: Readings | None = None
        self._slow: tuple[Place | None, Readings] = None, {}
        self._asked: Place | None = None

    def begin(self, lesson: Lesson, position: int, work: Work, is_own: bool = True) -> None:
        """The page opens as the student left it."""
        self.stop()
        page = lesson.pages[position]
        self.work, self.records_only, self.is_own = work.page(position), lesson.for_students, is_own
        if self.work == PageWork(done=True) and page.asks:  # from before answers were kept, so it is taken afresh
            self.work = PageWork()
        self._start = page.stage
        if self.work.scene is not None:
            try:
                self._start = StageReader(self._window.defaults, {**work.stored, **lesson.stored}).read(self.work.scene)
            except InputError as error:
                self.trouble = f"The scene that was kept cannot be opened. {error}"
        if missing := set_stage(self._window, self._start):
            self.trouble = f"This page asks for “{id_in_words(missing[0]):.60}”, which is not on offer here."
        self.page = page
        self._practise()
        self._kept, self._kept_at = self._signature(), 0.0
        self._timer.start()
        names = {name.removeprefix(BEFORE) for name in page.figures if name.startswith(BEFORE)}
        if names:
            place = page.stage.snapshot.tab, page.stage.job, page.stage.place.playhead
            self._work_out(place, page.stage.view, names, opening=True)
        else:
            self._before = {}
        self.changed.emit()

    def stop(self) -> None:
        self.keep_scene()
        self._timer.stop()
        self._clear()
        self.page = None
        self._window.document.hide_advice(False)

    @property
    def predicting(self) -> bool:
        return bool(self.page and self.page.question and not self.work.answer and self.is_own)

    # The student's work

    def _change(self, stored: Mapping[str, str] | None = None, **changes: Any) -> None:
        work = replace(self.work, **changes)
        if self.is_own and work != self.work:
            self.work = work
            self.worked.emit(stored or {})

    def answer(self, given: str) -> None:
        self._change(answer=given, answer_hinted=self.work.hinted)
        self.changed.emit()
        self.update()

    def take_hint(self) -> None:
        self._change(hinted=True)
        self.changed.emit()

    def show_me(self) -> None:
        if self.page and self.page.task and self.page.task.solution:
            if not self.work.done:
                self._change(shown=True)
            move_to(self._window, self.page.task.solution, "Show me")
            self.changed.emit()

    def record(self) -> None:
        """Make the scene in the window the answer to the task."""
        finish_typing()
        self._capture(done=True)
        self.update()
        self.changed.emit()

    def reset(self) -> None:
        if self.page:
            self._start, self._practice = self.page.stage, None  # or closing it would count its gaps as shown
            set_stage(self._window, self._start)
            self._practise()

    def keep_scene(self) -> None:
        """Unless the page is done, and so has its scene."""
        page = self.page
        if page and (page.task or page.question) and not self.work.is_settled and self._signature() != self._kept:
            self._capture()

    def _signature(self) -> object:
        """Differs whenever the scene does, and costs nothing."""
        window, document = self._window, self._window.document
        return document.screen, document.tab, window.tab.context.job, window.tab.player.goal, view_in(window)

    def _capture(self, **changes: Any) -> None:
        self._kept, self._kept_at = self._signature(), monotonic()
        if not self.is_own:
            return
        try:
            scene, stored = capture(scene_in(self._window), view_in(self._window), self._start)
        except InputError as error:
            self.trouble = f"This scene cannot be kept. {error}"
            self.changed.emit()
        else:
            self._change(stored, scene=scene, **changes)

    def _practise(self) -> None:
        if self.page and (exercise := self.page.practice):
            tab = self._window.tab
            self._practice = tab.practise(exercise, practice_with(exercise, self.work.gaps))
            assert tab.working is not None
            if tab not in self._heard:
                self._heard.add(tab)
                tab.working.practice_changed.connect(self._take_practice)
                # Queued, as the problem also closes for a moment while a page is turned or reset.
                tab.working.practising.switched.connect(self._keep_problem_open, Qt.ConnectionType.QueuedConnection)
            self._window.document.history.clear()

    def _keep_problem_open(self) -> None:
        """An edit closes the problem and so uncovers its answers, which would not count as shown."""
        practice, working = self._practice, self._window.tab.working
        if not (self.page and self.is_own and practice) or practice.finished:
            return
        on_its_tab = self._window.document.tab == self.page.stage.snapshot.tab
        if on_its_tab and working and working.practising.practice is not practice:
            self.reset()
            self.trouble = "The problem has been put back. To change it, first finish it or stop practising."
            self.changed.emit()

    def _take_practice(self, practice: Practice) -> None:
        if practice is self._practice:
            self._change(gaps=gaps_of(practice), done=practice.finished)
            self.update()
            self.changed.emit()

    # Figures and checks

    def _work_out(self, place: Place, view: ViewState, names: set[str], opening: bool = False) -> None:
        def keep(readings: Readings) -> None:
            if opening:
                self._before = {BEFORE + name: reading for name, reading in readings.items()}
            else:
                self._slow = place, readings
            self.update()

        def refused(error: InputError) -> None:
            self.trouble = str(error)
            keep(dict.fromkeys(names, UNDEFINED))
            self.changed.emit()

        self._asked = None if opening else place
        self._client.start(lambda: measure(names, Situation.replayed(*place, view)), keep, refused)

    def _slow_readings(self, place: Place, view: ViewState, names: set[str]) -> Readings | None:
        if not names or self._slow[0] == place:
            return self._slow[1] if names else {}
        if self._before is not None and self._asked != place:
            self._work_out(place, view, names)
        return None

    def _read(self, page: LessonPage) -> tuple[Readings, bool]:
        """The figures, and whether they are complete and belong to a picture at rest."""
        window, document = self._window, self._window.document
        names = {name for name in page.figures if not name.startswith(BEFORE)}
        if document.screen:  # no one run is in view, so they are those of the learner's finished run
            place = document.tab, document.workspace.job(document.tab, document.task), page.stage.place.playhead
            found = self._slow_readings(place, ViewState(), names)
            return found or {}, found is not None
        player, slow = window.tab.player, set(filter(is_slow, names))
        picture, view = player.picture, window.tab.context.view
        if picture is None:
            refused = player.frame is not None and player.frame.refusal is not None and player.up_to_date
            return dict.fromkeys(names if refused else (), UNDEFINED), refused
        if picture.job != player.job or not (player.up_to_date or player.playing):
            return {name: self.readings[name] for name in names - slow if name in self.readings}, False
        now = Situation(document.tab, picture.job, picture.step, picture.phase, picture.assessment, view)
        quick = measure(names - slow, now)
        found = None if player.playing else self._slow_readings((now.tab, now.job, picture.position), view, slow)
        return quick | (found or {}), found is not None

    def update(self) -> None:
        page, document = self.page, self._window.document
        if page is None:
            return
        old = self.readings, self.strays, self.elsewhere, self.done
        here, task = document.screen or document.tab, page.task
        end = (task.ends_on or here) if task else page.stage.title
        self.elsewhere, settled = here not in (page.stage.title, end), False
        if not self.elsewhere:
            readings, settled = self._read(page)
            self.readings = readings | (self._before or {})
        self.strays = []
        if task and here == task.ends_on and not document.screen:
            self.strays = strays(self._window.tab.context.job, page.goal.job, task.free)
        dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        ready = settled and not dragging and self._before is not None and here == end
        if not self.done and self._is_done(page, ready):
            self.done, self.final = True, self.readings
            if task and not self.work.is_settled:
                self._capture(done=True)
            elif not task:
                self.keep_scene()
                self._change(done=True)
        elif not dragging and monotonic() > self._kept_at + _KEEP_EVERY:
            self.keep_scene()
        if old != (self.readings, self.strays, self.elsewhere, self.done):
            self.changed.emit()

    def _is_done(self, page: LessonPage, ready: bool) -> bool:
        """`ready` is whether the figures are those of the right tab, at rest."""
        if page.question and not self.work.answer:
            return False
        if self.records_only and not page.practice:
            return self.work.done or not page.task
        if page.practice:
            return ready and self.work.done
        return ready and not self.strays and all_hold(page.task.conditions if page.task else (), self.readings)
