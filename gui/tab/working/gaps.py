"""The sheet while a student practises: a box for each gap, and a field in the one that is being filled."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.exercises.answers import LONGEST_ANSWER
from engine.exercises.masking import GAP
from engine.exercises.practice import Practice
from engine.explain.lines import Place
from engine.explain.notation import figure
from gui.drawing.strokes import LEFT, RIGHT, box, pen, write
from gui.tab.working.reader import Reader
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import theme

Key = Qt.Key
_SIGNS = {"right": "✓", "method": "(✓)", "wrong": "✗", "shown": "!", "open": ""}
_WAYS: dict[int, int] = {Key.Key_Tab: 1, Key.Key_Down: 1, Key.Key_Backtab: -1, Key.Key_Up: -1}


class GapField(QLineEdit):
    entered = Signal()
    moved = Signal(int)
    hint_wanted = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, maxLength=LONGEST_ANSWER)
        self.hide()
        self.setStyleSheet("min-height: 0; padding: 0 4px;")
        self.ways: tuple[int, ...] = ()  # in which there is another gap; at an end, Tab goes on to the buttons

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.Undo)
            and not self.text()
        ):
            event.ignore()  # with nothing typed, it is the window's Undo, which takes back a new problem
            return True
        if event.type() != QEvent.Type.KeyPress:
            return super().event(event)
        if event.key() in (Key.Key_Return, Key.Key_Enter):
            self.entered.emit()
        elif event.text() == "?":
            self.hint_wanted.emit()
        elif _WAYS.get(event.key()) in self.ways:
            self.moved.emit(_WAYS[event.key()])
        else:
            return super().event(event)
        return True


class GapSheet(Reader):
    gap_clicked = Signal(object)

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__(spotlight)
        self.practice: Practice | None = None
        self.current: Place | None = None
        self.gaps: dict[Place, QRectF] = {}
        self.field = GapField(self)

    def lines_changed(self) -> None:
        super().lines_changed()
        self.gaps = {}
        for strip, top in zip(self.strips, self.tops, strict=False) if self.practice else ():
            for region in strip.regions():
                if region.mark and region.mark.kind == GAP and isinstance(region.mark.key, tuple):
                    self.gaps[region.mark.key] = region.rect.translated(0, top).adjusted(-1, -1, 1, 1)
        rect = self.gaps.get(self.current or ())
        if rect:
            self.field.setGeometry(
                QRectF(self.to_widget(rect.topLeft()), self.to_widget(rect.bottomRight())).toAlignedRect()
            )
        elif self.field.hasFocus():
            self.setFocus()
        self.field.setVisible(rect is not None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.to_sheet(event.position())
        if place := next((place for place, rect in self.gaps.items() if rect.contains(point)), None):
            self.gap_clicked.emit(place)
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A number, or Enter, goes to the gap that is being filled."""
        text = event.text()
        if self.field.isVisible() and text and text in "0123456789.-(\r":
            self.gap_clicked.emit(self.current)
            self.field.insert(text.strip())
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter, wanted: range) -> None:
        super().draw(painter, wanted)
        if self.practice is None:
            return
        colours, hidden = theme(), self.practice.hidden()
        tones = {"right": colours.classes[2], "method": colours.classes[1], "wrong": colours.warning}
        for place, rect in self.gaps.items():
            entry = self.practice.entries[place]
            tone = tones.get(entry.verdict, colours.faint)
            box(painter, rect, colours.chosen if entry.verdict == "shown" else colours.card, pen(tone, 1.3))
            value = entry.value if place in hidden else self.practice.questions[place].value
            inner = rect.adjusted(6, 0, -4, 0)
            write(painter, inner, "" if value is None else figure(value), size=13, align=LEFT)
            write(painter, inner, _SIGNS[entry.verdict], tone, 12, RIGHT, bold=True)
