"""A sheet that answers to the pointer and the keys: it lights marks, selects lines, and shows the work of cells."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter

from engine.explain.expression import Mark
from engine.explain.formula import Formula
from engine.explain.lines import MORE_TERMS, EquationLine, Line, Place, as_text, equation_line, lines_between
from gui.drawing.boxes import paint, stacked
from gui.drawing.sheet.equations import Equation
from gui.drawing.sheet.strips import Part
from gui.drawing.strokes import box, pen
from gui.tab.working.sheet import WorkingSheet
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import theme

_BUBBLE_PADDING = 10
Key = Qt.Key


class Reader(WorkingSheet):
    acted = Signal(object, QPoint)  # an `Action`, and where on the screen it was asked for
    copy_wanted = Signal()

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__("Working")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._spotlight = spotlight
        self._anchor: Place | None = None  # the selection runs from here to the cursor
        self._cursor: Place | None = None
        self._by_keys = False  # the cursor was last moved by the keyboard
        self._pointer: QPointF | None = None
        self._link: Place | None = None  # under the pointer
        self.bubble: tuple[QRectF, Sequence[Formula]] | None = None  # the work on show, and what it belongs to
        spotlight.changed.connect(self.update)

    # The selection

    @property
    def selection(self) -> tuple[Place, Place] | None:
        if self._anchor is None or self._cursor is None:
            return None
        return min(self._anchor, self._cursor), max(self._anchor, self._cursor)

    def selected_lines(self) -> list[Line]:
        return lines_between(self.lines, *self.selection) if self.selection else []

    def select(self, cursor: Place | None, anchor: Place | None = None) -> None:
        self._cursor, self._anchor = cursor, anchor or cursor
        self.update()

    def select_all(self) -> None:
        if self.lines:
            self.select(self.lines[-1].place[:1], self.lines[0].place)

    def scroll_to(self, mark: Mark) -> None:
        """Bring the first formula for this mark into view."""
        equations = (line for line in self.lines if isinstance(line, EquationLine))
        place = next((line.place for line in equations if line.formula and line.formula.mark == mark), None)
        if rect := next((rect for part, rect in self.parts() if part.place == place), None):
            self.area.ensureVisible(0, round(self.to_widget(rect.center()).y()), 0, self.area.height() // 2)

    def _is_selected(self, part: Part) -> bool:
        if part.link:
            return part.place == self._link
        ends = self.selection
        return ends is not None and ends[0] <= part.place and part.place[: len(ends[1])] <= ends[1]

    # The pointer

    def _under(self, point: QPointF) -> tuple[Part | None, Mark | None, float]:
        """The part and the mark at a point, and the top of their strip."""
        at = self.strip_at(point.y())
        if at is None:
            return None, None, 0.0
        strip, inside = self.strips[at], point - QPointF(0, self.tops[at])
        part = next((part for part in strip.parts if part.rect.contains(inside)), None)
        marks = (region.mark for region in strip.regions() if region.mark and region.rect.contains(inside))
        return part, next(marks, part.mark if part else None), self.tops[at]

    def _point(self, point: QPointF | None) -> None:
        self._pointer = point
        part, mark, top = (None, None, 0.0) if point is None else self._under(point)
        cells = [(rect.translated(0, top), [formula]) for rect, formula in part.cells] if part else []
        bubble = next((cell for cell in cells if point is not None and cell[0].contains(point)), None)
        link = part.place if part and part.link else None
        self._spotlight.point_at(None if mark == MORE_TERMS else mark)
        self.setCursor(Qt.CursorShape.PointingHandCursor if link or mark == MORE_TERMS else Qt.CursorShape.ArrowCursor)
        if (bubble, link) != (self.bubble, self._link):
            self.bubble, self._link = bubble, link
            self.update()

    def lines_changed(self) -> None:
        if self._by_keys and self.hasFocus():
            self._point_at_cursor()
        elif self._pointer is not None:
            self._point(self._pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, self._by_keys = self.to_sheet(event.position()), False
        self._point(point)
        if event.buttons() & Qt.MouseButton.LeftButton and self._anchor is not None:
            part = self._under(point)[0]
            if part and not part.link:
                self.select(part.place, self._anchor)
            self.area.ensureVisible(0, round(event.position().y()), 0, 10)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        part, mark, _ = self._under(self.to_sheet(event.position()))
        self._by_keys = False
        if event.button() != Qt.MouseButton.LeftButton:
            if part and not part.link and not self._is_selected(part):
                self.select(part.place)
        elif part and part.action and (part.link or mark == MORE_TERMS):
            self.select(None)
            self.acted.emit(part.action, event.globalPosition().toPoint())
        else:
            extends = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.select(part.place if part else None, self._anchor if extends else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def hideEvent(self, event: QEvent) -> None:
        self._by_keys = False
        self._point(None)

    def focusOutEvent(self, event: QEvent) -> None:
        if self._by_keys:
            self.hideEvent(event)
        self.update()

    # The keys

    def _at_cursor(self) -> tuple[Part, QRectF] | None:
        return next((each for each in self.parts() if each[0].place == self._cursor), None)

    def _move_cursor(self, way: int, extends: bool) -> None:
        parts = self.parts()
        places = list(dict.fromkeys(part.place for part, _ in parts))
        if not places:
            return
        if self._cursor in places:
            place = places[min(max(places.index(self._cursor) + way, 0), len(places) - 1)]
        else:
            top = self.area.verticalScrollBar().value() / theme().zoom
            place = next((part.place for part, rect in parts if rect.top() >= top), places[-1])
        self._by_keys = True
        self.select(place, self._anchor if extends else None)
        self._point_at_cursor()
        if found := self._at_cursor():
            self.area.ensureVisible(0, round(self.to_widget(found[1].center()).y()), 0, 70)

    def _point_at_cursor(self) -> None:
        """Do for the part at the cursor what the pointer would, and tell a screen reader of it."""
        self.bubble = None
        if found := self._at_cursor():
            part, rect = found
            self.bubble = (rect, [formula for _, formula in part.cells]) if part.cells else None
            lines = lines_between(self.lines, part.place, part.place)[:1]
            formula = getattr(lines[0], "formula", None) if lines else None
            self._spotlight.point_at(formula.mark if formula else part.mark)
            self.setAccessibleDescription(part.link or as_text(lines).strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, bar = event.key(), self.area.verticalScrollBar()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif key in (Key.Key_Up, Key.Key_Down):
            self._move_cursor(
                1 if key == Key.Key_Down else -1, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )
        elif key in (Key.Key_PageUp, Key.Key_PageDown) and theme().zoom == 1:  # on the projector, they are a clicker's
            bar.setValue(bar.value() + round(0.9 * bar.pageStep()) * (1 if key == Key.Key_PageDown else -1))
        elif key in (Key.Key_Return, Key.Key_Enter) and (found := self._at_cursor()) and found[0].action:
            self.acted.emit(found[0].action, self.mapToGlobal(self.to_widget(found[1].bottomLeft()).toPoint()))
        else:
            event.ignore()

    # Painting

    def draw(self, painter: QPainter, wanted: range) -> None:
        colours = theme()
        for at in wanted:
            self.strips[at].paint(painter, self.tops[at], colours, self._spotlight.lights, self._is_selected)
        if self._by_keys and self.hasFocus() and (found := self._at_cursor()):
            box(painter, found[1].adjusted(0.5, 0.5, -0.5, -0.5), None, pen(colours.test))
        if self.bubble:
            self._draw_bubble(painter, *self.bubble)

    def _draw_bubble(self, painter: QPainter, cell: QRectF, formulas: Sequence[Formula]) -> None:
        """Under its cell, or over it where the view ends."""
        colours, room = theme(), self.measure.width - 2 * _BUBBLE_PADDING
        work = stacked([Equation.of(equation_line((), formula)).within(room) for formula in formulas], 8)
        rect = QRectF(0, cell.bottom() + 3, work.width + 2 * _BUBBLE_PADDING, work.height + 2 * _BUBBLE_PADDING)
        rect.moveLeft(max(min(cell.center().x() - rect.width() / 2, self.measure.width - rect.width()), 0))
        if rect.bottom() * colours.zoom > self.area.verticalScrollBar().value() + self.area.viewport().height():
            rect.moveBottom(cell.top() - 3)
        box(painter, cell, None, pen(colours.muted))
        box(painter, rect, colours.card, pen(colours.muted), 7)
        paint(painter, work, rect.left() + _BUBBLE_PADDING, round(rect.top() + _BUBBLE_PADDING + work.ascent), colours)
