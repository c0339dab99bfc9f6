"""What the parts of the Compare tab share, and the edits that they can make."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap

from engine.comparison import pinning
from engine.core.learner import Learner
from engine.core.settings import Setting
from engine.data.tasks import CLASSIFICATION, REGRESSION
from engine.document.pins import compared, with_pins
from engine.document.workspace import Pin
from engine.errors import InputError
from gui.drawing.strokes import disc, smooth_painter
from gui.tab.base import COMPARE
from gui.tab.data_context import DataContext
from gui.work.document import Document
from gui.work.pacer import Pacer

# Apart from the classes' colours, which they are seen beside.
_COLOURS = (
    *("#7d8799", "#c8437f", "#7357f6", "#0f8b8d", "#b5651d", "#5b8c1a", "#e2483d"),
    *("#3a7bd5", "#8d6e63", "#a23b7e", "#b89b00", "#4763b0", "#e58bc4", "#3f8550"),
)


def pin_colour(place: int) -> str:
    return _COLOURS[place % len(_COLOURS)]


@cache
def pin_icon(place: int) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with smooth_painter(pixmap) as painter:
        disc(painter, QPointF(24, 24), 14, pin_colour(place))
    return QIcon(pixmap)


class CompareContext(DataContext):
    """Adds the pinned learners."""

    pins_changed = Signal()
    tasks = CLASSIFICATION, REGRESSION

    def __init__(self, document: Document, pacer: Pacer, parent: QObject) -> None:
        super().__init__(document, pacer, parent)
        self.dataset = document.dataset
        self.pins: tuple[Pin, ...] = ()
        self.learners: tuple[Learner[Any], ...] = ()
        self.titles: list[str] = []
        self.follow()

    def follow(self) -> None:
        document = self.document
        if document.screen != COMPARE:
            return
        pins, dataset = compared(document.workspace, document.task), document.dataset
        other_source = dataset.source != self.dataset.source
        if pins != self.pins or other_source:
            self.pins, self.learners = pins, tuple(pin.learner for pin in pins)
            self.titles = pinning.titles(self.learners, mixed_units=dataset.source is not None)
            self.pins_changed.emit()
        if other_source:
            self.spotlight.select(None)
        if dataset is not self.dataset:
            self.dataset = dataset
            self.changed.emit()

    def choose_task(self, task: str) -> None:
        self.document.tasks.keep(COMPARE, task)
        self.document.go_to_screen(COMPARE, task)

    def _set_pins(self, title: str, pins: Sequence[Pin]) -> None:
        """Pins that cannot do this task are out of sight, and stay for the other."""
        workspace = self.document.workspace
        unseen = [pin for pin in workspace.pins if self.document.task not in pin.learner.tasks]
        self.document.edit(title, replace(workspace, pins=(*pins, *unseen)[: pinning.MOST_PINS], line_up=()))

    def add(self, title: str, pins: Sequence[Pin], keeps_line_up: bool = True) -> None:
        """Beside those on show, which may be the opening line-up."""
        workspace = self.document.workspace
        shown = compared(workspace, self.document.task) if keeps_line_up else ()
        try:
            self.document.edit(title, with_pins(workspace, [*shown, *pins]))
        except InputError as error:
            self.complained.emit(f"{error} Unpin some first.")

    def pin_all(self) -> None:
        workspace, task = self.document.workspace, self.document.task
        pins = [Pin(tab, workspace.learner(tab, task)) for tab in workspace.learners]
        self.add("Pin all learners", [pin for pin in pins if task in pin.learner.tasks], keeps_line_up=False)

    def race(self, pin: Pin, setting: Setting, typed: str) -> None:
        """Raises `InputError`, and changes nothing, if the values will not do."""
        runners = pinning.race(pin.learner, setting, typed)
        self._set_pins(f"Race {setting.label}", [Pin(pin.tab, pinning.neutral(runner)) for runner in runners])

    def unpin(self, place: int) -> None:
        self._set_pins(f"Unpin {self.titles[place]}", self.pins[:place] + self.pins[place + 1 :])

    def unpin_all(self) -> None:
        self._set_pins("Unpin all", ())

    def open_pin(self, place: int) -> None:
        """Its tab then shows the finished model that the table scores."""
        pin, title, document = self.pins[place], self.titles[place], self.document
        document.go_to(pin.tab, document.task)
        workspace = document.workspace.with_origin(pin.tab, document.task, None)
        if pinning.neutral(workspace.learner(pin.tab, document.task)) != pin.learner:
            learner = pin.learner.for_task(document.task) if document.task in pin.learner.tasks else pin.learner
            workspace = workspace.with_learner(pin.tab, learner)
        document.edit(f"Open {title}", workspace)
        document.finish_wanted.emit()
