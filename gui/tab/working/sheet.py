"""The widget that shows a working's strips. It keeps the reader's place as the lines change."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from time import perf_counter

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from engine.explain.lines import Line
from gui.drawing.sheet.layout import laying_out, strips_of
from gui.drawing.sheet.strips import Measure, Part, Strip
from gui.drawing.strokes import smooth_painter
from gui.widgets.basics import configured
from gui.widgets.theme import theme

SIDE, _FOOT, _BAR = 10, 24, 8  # pixels left and right of the lines, under them, and for the scroll bar
_SLICE, _BETWEEN_SLICES = 0.003, 8  # seconds of laying out at a time while a run plays; milliseconds


class _Area(QScrollArea):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # Left and Right belong to the transport


class WorkingSheet(QWidget):
    """The scrolling working. Put `area` in a layout. Places are in the strips' pixels, before the projector's zoom."""

    def __init__(self, name: str) -> None:
        super().__init__(mouseTracking=True, accessibleName=name)
        self.lines: Sequence[Line] = ()
        self.strips: list[Strip] = []
        self.tops = [0.0]  # of each strip, and then of what would come next
        self.measure = Measure(0)
        self._zoom = theme().zoom  # at which the scroll bar was last set
        self._pending: tuple[Sequence[Line], Iterator[Strip | None], list[Strip]] | None = None
        self._waiting: Sequence[Line] | None = None  # newer lines, for when the pending ones are done
        self._timer = QTimer(self, interval=_BETWEEN_SLICES)
        self._timer.timeout.connect(self._lay_out_some)
        self.area = configured(_Area(), widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.verticalScrollBar().setSingleStep(28)
        self.area.setWidget(self)

    def show_lines(self, lines: Sequence[Line], gradually: bool = False) -> None:
        """`gradually` spreads the laying out over several frames, and leaves the old lines up meanwhile."""
        if not gradually:
            self._timer.stop()
            self._pending = self._waiting = None
            self._take(lines, strips_of(lines, self.measure) if self.measure.width > 0 else [])
        elif self._pending:
            self._waiting = lines
        else:
            self._pending = lines, laying_out(lines, self.measure), []
            self._timer.start()

    def start_afresh(self) -> None:
        """For a different working: forget the sizes that kept the last one steady."""
        width = self.area.width() - _BAR  # the same with the scroll bar as without, or lines would move as it comes
        self.measure = Measure(max(width / theme().zoom - 2 * SIDE, 200))

    def _lay_out_some(self) -> None:
        assert self._pending is not None
        (lines, work, strips), deadline = self._pending, perf_counter() + _SLICE
        for strip in work:
            if strip:
                strips.append(strip)
            if perf_counter() > deadline:
                return
        self._timer.stop()
        waiting, self._pending, self._waiting = self._waiting, None, None
        self._take(lines, strips)
        if waiting is not None:
            self.show_lines(waiting, gradually=True)

    def _take(self, lines: Sequence[Line], strips: list[Strip]) -> None:
        bar, zoom = self.area.verticalScrollBar(), theme().zoom
        scrolled, self._zoom = bar.value() / self._zoom, zoom
        at = self.strip_at(scrolled)
        anchor = None if at is None or not scrolled else (self.strips[at].place, self.tops[at])
        self.lines, self.strips = lines, strips
        self.tops = list(accumulate((strip.height for strip in strips), initial=0.0))
        if anchor:
            same = [top for strip, top in zip(strips, self.tops, strict=False) if strip.place == anchor[0]]
            scrolled += min((top - anchor[1] for top in same), key=abs, default=0.0)
        self.setMinimumHeight(round((self.tops[-1] + _FOOT) * zoom))
        self.resize(self.width(), max(self.minimumHeight(), self.area.viewport().height()))
        bar.setValue(round(scrolled * zoom))
        self.lines_changed()
        self.update()

    def lines_changed(self) -> None:
        """For a subclass."""

    def _refit(self) -> None:
        measure = self.measure
        self.start_afresh()
        if self.measure.width == measure.width:
            self.measure = measure
        else:
            self.show_lines(self._waiting or (self._pending[0] if self._pending else self.lines))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:  # as the projector's zoom does
            self._refit()

    def strip_at(self, y: float) -> int | None:
        at = bisect_right(self.tops, y) - 1
        return at if 0 <= at < len(self.strips) else None

    def parts(self) -> list[tuple[Part, QRectF]]:
        """In reading order, each with its rectangle on the sheet."""
        placed = zip(self.strips, self.tops, strict=False)
        return [(part, part.rect.translated(0, top)) for strip, top in placed for part in strip.parts]

    def to_sheet(self, position: QPointF) -> QPointF:
        return position / theme().zoom - QPointF(SIDE, 0)

    def to_widget(self, point: QPointF) -> QPointF:
        return (point + QPointF(SIDE, 0)) * theme().zoom

    def paintEvent(self, event: QPaintEvent) -> None:
        zoom = theme().zoom
        first = max(bisect_right(self.tops, event.rect().top() / zoom) - 1, 0)
        end = min(bisect_right(self.tops, (event.rect().bottom() + 1) / zoom), len(self.strips))
        with smooth_painter(self, zoom) as painter:
            painter.translate(SIDE, 0)
            self.draw(painter, range(first, end))

    def draw(self, painter: QPainter, wanted: range) -> None:
        """Paint the strips at these positions."""
        raise NotImplementedError
