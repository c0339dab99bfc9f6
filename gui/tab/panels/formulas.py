"""The short form of a working, under the canvas. Its numbers are linked with the other views."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.explain.expression import Mark
from engine.explain.formula import Formula
from engine.explain.maths import parse_tokens
from engine.explain.notation import without_quoting
from gui.drawing.boxes import Box, Region, joined, paint, words
from gui.drawing.line_breaking import in_line, wrapped
from gui.drawing.strokes import smooth_painter
from gui.drawing.typesetting import typeset
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import magnification, theme

_SIZE, _LINE, _BASELINE = 16, 22, 16
_GUTTER, _COLUMN_GRAIN = 28, 100
_ENOUGH_ROOM = 760, 260  # pixels; with more, the type grows
Placed = list[tuple[float, float, Box]]  # each with its left end and its baseline


def _box(formula: Formula, room: float, height: float) -> Box:
    """The formula, or only its name and result if it would not fit."""
    tokens = formula.equation
    whole = wrapped(in_line(parse_tokens(tokens)), _SIZE, room, _LINE)
    if _lines(whole) * _LINE > height:
        whole = typeset(in_line(parse_tokens((*tokens[:2], tokens[-1]))), _SIZE)
    if not formula.remark:
        return whole
    remark = joined([Box(12, 0, 0), words(without_quoting(formula.remark), 12, "muted")])
    if whole.width + remark.width <= room:
        return joined([whole, remark])
    below = _lines(whole) * _LINE
    if below + _LINE > height:
        return whole
    return Box(room, whole.ascent, below + remark.descent, parts=((0, 0, whole), (0, below, remark)))


def _lines(box: Box) -> int:
    return max(round(box.height / _LINE), 1)


def _in_columns(boxes: Sequence[Box], room: float, lines: int, grain: int) -> Placed | None:
    """Down and then across, if they fit so. Columns that begin on a coarse grid do not twitch as numbers change."""
    placed: Placed = []
    left, right, line = 0.0, 0.0, 0
    for box in boxes:
        if line + _lines(box) > lines and line:
            left, line = -(-(right + _GUTTER) // grain) * grain, 0
        if left and left + box.width > room:
            return None
        placed.append((left, line * _LINE + _BASELINE, box))
        right, line = max(right, left + box.width), line + _lines(box)
    return placed


def _in_rows(boxes: Sequence[Box], room: float, lines: int) -> Placed | None:
    """Across and then down, if they fit so."""
    placed: Placed = []
    x, line, end = 0.0, 0, 0
    for box in boxes:
        if x and x + box.width > room:
            x, line = 0.0, end
        placed.append((x, line * _LINE + _BASELINE, box))
        x, end = x + box.width + _GUTTER, max(end, line + _lines(box))
    return placed if end <= lines else None


def _arranged(boxes: Sequence[Box], room: float, lines: int) -> Placed | None:
    in_columns = _in_columns(boxes, room, lines, _COLUMN_GRAIN) or _in_columns(boxes, room, lines, 1)
    return in_columns or _in_rows(boxes, room, lines)


class Formulas(QWidget):
    """A step's main formulas. Where they do not all fit, the first are left out, so that the answer is in view."""

    laid_out = Signal()

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__(mouseTracking=True, accessibleName="Arithmetic")
        self._spotlight = spotlight
        self.formulas: Sequence[Formula] = ()
        self.boxes: Placed = []
        self.setMinimumHeight(_LINE)
        spotlight.changed.connect(self.update)

    def show_formulas(self, formulas: Sequence[Formula]) -> None:
        self.formulas = formulas
        self._lay_out()

    @property
    def _zoom(self) -> float:
        usual = theme().zoom
        return usual * magnification(self.width() / usual, self.height() / usual, _ENOUGH_ROOM)

    def _lay_out(self) -> None:
        zoom = self._zoom
        room, lines = max(self.width() / zoom, 100), max(int(self.height() / zoom) // _LINE, 1)
        boxes: list[Box] = []
        self.boxes = []
        for formula in reversed(self.formulas if self.isVisible() else ()):
            boxes.insert(0, _box(formula, room, lines * _LINE))
            placed = _arranged(boxes, room, lines)
            if placed is None and _lines(boxes[0]) > 1:  # its result alone may still fit
                boxes[0] = _box(formula, room, _LINE)
                placed = _arranged(boxes, room, lines)
            if placed is None:
                break
            self.boxes = placed
        self.laid_out.emit()
        self.update()

    @property
    def placed(self) -> list[tuple[QRectF, Region]]:
        """The results and the linked numbers, each with its rectangle."""
        return [(region.rect, region) for x, y, box in self.boxes for region in box.regions(x, y)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def showEvent(self, event: QEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with smooth_painter(self, self._zoom) as painter:
            for x, y, box in self.boxes:
                paint(painter, box, x, y, colours, lambda mark: mark == self._spotlight.pointed)

    def _mark_at(self, event: QMouseEvent) -> Mark | None:
        point = event.position() / self._zoom
        return next((region.mark for rect, region in self.placed if region.mark and rect.contains(point)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._spotlight.point_at(self._mark_at(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a linked number selects what it stands for. Any other is the card's."""
        mark = self._mark_at(event)
        if mark and event.button() == Qt.MouseButton.LeftButton:
            self._spotlight.select(mark)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._spotlight.point_at(None)
