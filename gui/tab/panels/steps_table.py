"""The run as a lecturer would list it on the board. Only the rows in view are ever computed.

It draws its own rows: Qt's table keeps a record for each, which is too much for a hundred million steps.
"""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from engine.core.roles import Cell
from engine.explain.notation import Precise, figure
from engine.playback.frames import Frame, Position, Probe
from engine.playback.step_rows import MOST_COPIED_ROWS, StepRows, step_rows, step_rows_text
from gui.drawing.strokes import RIGHT, pen, write
from gui.tab.context import TabContext
from gui.widgets.basics import configured
from gui.widgets.popups import popup_menu
from gui.widgets.theme import font, theme

ROW = 20
_LAST_ROW = 2**31 - 1000  # a scroll bar's limit


def _text(cell: Cell, digits: int) -> str:
    if isinstance(cell, Precise):
        return figure(cell, max(cell.digits, digits))
    return cell if isinstance(cell, str) else figure(cell, digits)


class StepsTable(QAbstractScrollArea):
    def __init__(self, context: TabContext) -> None:
        super().__init__()
        configured(self, accessibleName="Steps", frameShape=QFrame.Shape.NoFrame)
        copy = QKeySequence(QKeySequence.StandardKey.Copy).toString(QKeySequence.SequenceFormat.NativeText)
        self.setToolTip(f"Click a row to go to that step. Drag or Shift-click to select rows; {copy} copies them.")
        self._context = context
        self.step_rows = StepRows((), {})
        self.selection: tuple[int, int] | None = None  # the steps at its two ends
        self._widths: list[float] = []
        self._following = True  # the rows in view keep up with the playhead
        self._step = 0
        self._copying: Probe | None = None
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        context.player.framed.connect(self._follow)
        context.view_changed.connect(self.viewport().update)  # for the number of digits

    @property
    def _rows_in_view(self) -> int:
        return max(int((self.height() - 8) / theme().zoom) // ROW - 1, 1)

    def probes(self) -> list[Probe]:
        first = None if self._following else self.verticalScrollBar().sliderPosition() + 1
        return [Probe(step_rows, (first, self._rows_in_view)), *filter(None, [self._copying])]

    def _scrolled(self) -> None:
        self._following = False
        self._context.player.refresh(moving=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._context.player.refresh()

    def _follow(self, frame: Frame) -> None:
        picture = self._context.picture
        found = picture.answer(step_rows) if picture else StepRows((), {})
        if found is None:
            return
        text = picture.answer(step_rows_text) if picture and self._copying else None
        if text is not None:
            self._copying = None
            QApplication.clipboard().setText(text)
        step = picture.step.index if picture else 0
        if found is self.step_rows and step == self._step:
            return
        if step != self._step and step not in found.rows:
            self._following = True
            self._context.player.refresh()
        if found.titles != self.step_rows.titles:
            self._widths = [0.0] * len(found.titles)
        self.step_rows, self._step = found, step
        bar = self.verticalScrollBar()
        bar.setRange(0, min(max(frame.reached - self._rows_in_view, 0), _LAST_ROW))
        bar.setPageStep(self._rows_in_view)
        if self._following:
            bar.setValue(min(min(found.rows, default=1) - 1, _LAST_ROW))
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width = theme(), int(self.viewport().width() / theme().zoom)
        digits, rows = self._context.view.digits, self.step_rows.rows.values()
        lines = [list(self.step_rows.titles), *([_text(cell, digits) for cell in row] for row in rows)]
        with QPainter(self.viewport()) as painter:
            painter.scale(colours.zoom, colours.zoom)
            painter.setFont(font(12))
            measure = painter.fontMetrics().horizontalAdvance
            # Columns only ever widen, so that nothing jumps during playback.
            longest = ((title, max(cells, key=len, default="")) for title, *cells in zip(*lines, strict=True))
            needed = [min(max(map(measure, texts)) + 11, 220) for texts in longest]
            self._widths = [max(pair) for pair in zip(self._widths, needed, strict=True)]
            spare = max(width - sum(self._widths), 0) / max(len(needed), 1)
            self.horizontalScrollBar().setRange(0, max(int(sum(self._widths)) - width, 0))
            self.horizontalScrollBar().setPageStep(width)
            low, high = sorted(self.selection or (0, 0))
            for line, (step, texts) in enumerate(zip([None, *self.step_rows.rows], lines, strict=True)):
                if step is not None and (step == self._step or low <= step <= high):
                    painter.fillRect(
                        0, line * ROW, width, ROW, colours.result if step == self._step else colours.chosen
                    )
                x = -float(self.horizontalScrollBar().value())
                ink = colours.muted if step is None or step > self._step else colours.ink
                for text, room in zip(texts, self._widths, strict=True):
                    write(painter, QRectF(x, line * ROW, room + spare - 4, ROW), text, ink, 12, RIGHT)
                    x += room + spare
            painter.setPen(pen(colours.border))
            painter.drawLine(0, ROW - 1, width, ROW - 1)

    def _step_at(self, event: QMouseEvent) -> int | None:
        steps, line = list(self.step_rows.rows), int(event.position().y() / theme().zoom // ROW) - 1
        return steps[line] if 0 <= line < len(steps) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        step = self._step_at(event)
        if step is None or event.button() != Qt.MouseButton.LeftButton:
            return
        self._following = False
        if self.selection and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.mouseMoveEvent(event)
        else:
            self.selection = step, step
            self._context.player.go_to(Position(step))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step = self._step_at(event)
        if step is not None and self.selection:
            self.selection = self.selection[0], step
            self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = popup_menu(self)
        menu.addAction("Copy rows", self.copy).setEnabled(self.selection is not None)
        menu.addAction("Select all", self.select_all)
        menu.popup(event.globalPos())

    def select_all(self) -> None:
        frame = self._context.player.frame
        self.selection = (1, frame.reached) if frame else None
        self.viewport().update()

    def copy_all(self) -> None:
        self.select_all()
        self.copy()

    def copy(self) -> None:
        low, high = sorted(self.selection or (self._step, self._step))
        if high - low >= MOST_COPIED_ROWS:
            reason = f"Up to {MOST_COPIED_ROWS:,} steps can be copied at once, but {high - low + 1:,} are selected."
            self._context.complained.emit(reason)
        else:
            self._copying = Probe(step_rows_text, (low, high))
            self._context.player.refresh()
