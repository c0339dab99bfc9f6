"""A learner's canvas card, in which the Rows picture and the plane take turns."""

from PySide6.QtWidgets import QBoxLayout

from gui.tab.canvas.canvas import Canvas
from gui.tab.canvas.card import CanvasCard
from gui.tab.rows.plot import RowsPlot
from gui.tab.rows.threshold_bar import ThresholdBar


class LearnerCanvasCard(CanvasCard):
    rows: RowsPlot | None = None  # None only while the card is being built

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.rows = rows = RowsPlot(canvas)
        self.threshold = ThresholdBar(canvas.context, lambda: rows.placed)
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        place = layout.indexOf(canvas)
        layout.insertWidget(place + 1, rows, 1)
        layout.insertWidget(place + 2, self.threshold)
        canvas.context.changed.connect(self._take_turns)
        canvas.context.player.pictured.connect(self.write_legend)
        self._take_turns()

    def _take_turns(self) -> None:
        assert self.rows is not None
        shows_rows = self._context.dataset.projection.rows
        shown, hidden = (self.rows, self.canvas) if shows_rows else (self.canvas, self.rows)
        had_keyboard = hidden.hasFocus()
        self.canvas.setFocusProxy(self.rows if shows_rows else None)
        if had_keyboard:
            hidden.clearFocus()  # or hiding it would pass the keyboard to the next control
        hidden.hide()
        shown.show()
        if had_keyboard:
            shown.setFocus()

    def legend_parts(self) -> list[str]:
        return self.rows.legend() if self.rows and self._context.dataset.projection.rows else super().legend_parts()

    def put_key_pointers_away(self) -> None:
        for plot in filter(None, (self.canvas, self.rows)):
            plot.put_key_pointer_away()
