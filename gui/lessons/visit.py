"""One visit to one page: its live figures, the student's prediction, and whether its task is done."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from engine.document.view_state import ViewState, id_in_words
from engine.errors import InputError
from engine.lessons.checks import all_hold, strays
from engine.lessons.figures import BEFORE, UNDEFINED, FigureValue, Situation, is_slow, measure
from engine.lessons.lesson import LessonPage
from engine.playback.frames import Job, Position
from gui.lessons.staging import move_to, set_stage
from gui.tab.window import TabWindow
from gui.work.client import Client

Readings = dict[str, FigureValue]
Place = tuple[str, Job, Position]


class PageVisit(QObject):
    changed = Signal()
    completed = Signal()

    def __init__(self, window: TabWindow) -> None:
        super().__init__(window)
        self._window, self._client = window, Client(window.pacer, self)
        self.page: LessonPage | None = None
        # Much of what a page can check, such as the view that is open, has no signal of its own.
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self.update)
        self.changed.connect(lambda: window.document.hide_advice(self.predicting))
        self._clear()

    def _clear(self) -> None:
        self._client.cancel()
        self.choice: int | None = None
        self.done = False
        self.readings: Readings = {}
        self.final: Readings = {}  # as they were when it was done, so that the conclusion stays true
        self.strays: list[str] = []
        self.trouble = ""
        self.elsewhere = False  # the window is on a tab that the page is not about
        self._before: Readings | None = None
        self._slow: tuple[Place | None, Readings] = None, {}
        self._asked: Place | None = None

    def begin(self, page: LessonPage) -> None:
        self._clear()
        self.page = page
        if missing := set_stage(self._window, page.stage):
            self.trouble = f"This page asks for “{id_in_words(missing[0]):.60}”, which is not on offer here."
        self._timer.start()
        names = {name.removeprefix(BEFORE) for name in page.figures if name.startswith(BEFORE)}
        if names:
            place = page.stage.snapshot.tab, page.stage.job, page.stage.place.playhead
            self._work_out(place, page.stage.view, names, opening=True)
        else:
            self._before = {}
        self.changed.emit()

    def stop(self) -> None:
        self._timer.stop()
        self._clear()
        self.page = None
        self._window.document.hide_advice(False)

    @property
    def predicting(self) -> bool:
        return self.page is not None and self.page.question is not None and self.choice is None

    def choose(self, choice: int) -> None:
        self.choice = choice
        self.changed.emit()
        self.update()

    def reset(self) -> None:
        if self.page:
            set_stage(self._window, self.page.stage)

    def show_me(self) -> None:
        if self.page and self.page.task:
            move_to(self._window, self.page.task.solution, "Show me")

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
        goal = page.task.solution if page.task else page.stage
        here = document.screen or document.tab
        start, end = (stage.snapshot.screen or stage.snapshot.tab for stage in (page.stage, goal))
        self.elsewhere, settled = here not in (start, end), False
        if not self.elsewhere:
            readings, settled = self._read(page)
            self.readings = readings | (self._before or {})
        self.strays = []
        if page.task and here == end and not document.screen:
            self.strays = strays(self._window.tab.context.job, goal.job, page.task.free)
        settled = settled and QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton  # not in the middle of a drag
        ready = settled and self._before is not None and here == end and not (self.predicting or self.strays)
        if ready and not self.done and all_hold(page.task.conditions if page.task else (), self.readings):
            self.done, self.final = True, self.readings
            self.completed.emit()
        if old != (self.readings, self.strays, self.elsewhere, self.done):
            self.changed.emit()
