"""The canvas's tools. Each turns a gesture into edits that are undone as one."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer

from engine.arrays import Floats
from engine.data import editing
from engine.data.dataset import Dataset
from engine.data.split import share_out
from engine.errors import InputError

if TYPE_CHECKING:
    from gui.tab.canvas.data_canvas import DataCanvas

POINTING_REACH = 7  # pixels; the point that is lit is the one that “Why?” takes


class Tool:
    id: str
    title: str
    help: str
    cursor = Qt.CursorShape.CrossCursor
    radius = 0.0  # pixels; shown as a circle round the pointer
    edits = True

    def __init__(self, canvas: "DataCanvas") -> None:
        self.canvas, self.context = canvas, canvas.context
        self._gesture = object()

    @staticmethod
    def obstacle(dataset: Dataset) -> str | None:
        """Why the tool cannot be used on this data, if it cannot."""
        return None

    @classmethod
    def obstacle_on(cls, dataset: Dataset) -> str | None:
        """The same, for the picture that is on show."""
        if dataset.projection.rows and cls.edits:
            return "In Rows, the model decides where a row lies."
        return cls.obstacle(dataset)

    def press(self, pixel: Floats) -> None:
        self._gesture = object()
        self.drag(pixel)

    def drag(self, pixel: Floats) -> None: ...

    def release(self) -> None: ...

    def _commit(self, title: str, dataset: Dataset) -> None:
        self.context.edit_data(title, dataset, self._gesture)

    def _add(self, title: str, places: Floats, is_test: np.ndarray | None = None) -> None:
        try:
            self._commit(title, editing.add_points(self.context.dataset, places, self.canvas.label, is_test))
        except InputError as error:
            self.context.complained.emit(str(error))


class PointTool(Tool):
    id = "point"
    title = "Point"
    help = "Click to add one training point."
    obstacle = staticmethod(editing.cannot_draw)

    def press(self, pixel: Floats) -> None:
        self._gesture = object()
        self._add("Add point", self.canvas.tidy_place(pixel)[None])


class BrushTool(Tool):
    id = "brush"
    title = "Brush"
    help = "Hold and drag to spray points. They are shared between training and test."
    radius = 26.0
    obstacle = staticmethod(editing.cannot_draw)

    def __init__(self, canvas: "DataCanvas") -> None:
        super().__init__(canvas)
        self._generator = np.random.default_rng()
        self._pixel: Floats = np.zeros(2)
        self._last: Floats = self._pixel
        self._count = 0
        self._timer = QTimer(canvas, interval=30)
        self._timer.timeout.connect(self._spray)

    def press(self, pixel: Floats) -> None:
        super().press(pixel)
        self._last, self._count = pixel, 0
        self._spray()
        self._timer.start()

    def drag(self, pixel: Floats) -> None:
        self._pixel = pixel

    def release(self) -> None:
        if self._timer.isActive() and (self._pixel != self._last).any():
            self._spray()
        self._timer.stop()

    def _spray(self) -> None:
        # A quick stroke still leaves an unbroken trail.
        count = 1 + int(np.hypot(*(self._pixel - self._last)) / 9)
        trail = np.linspace(self._pixel, self._last, count, endpoint=False)
        pixels = editing.spray(self._generator, trail, np.full(2, self.radius), count)
        sides = share_out(self._count, count, self.context.dataset.held_out_share)
        self._last, self._count = self._pixel, self._count + count
        self._add("Brush stroke", self.canvas.tidy_place(pixels), sides)


class MoveTool(Tool):
    id = "move"
    title = "Move"
    help = "Drag a point to move it, or the background to pan."
    cursor = Qt.CursorShape.OpenHandCursor
    obstacle = staticmethod(editing.cannot_move)

    def press(self, pixel: Floats) -> None:
        self._gesture, self._row, self._pixel = object(), self.canvas.row_at(pixel), pixel
        self._count = len(self.context.dataset)
        if self._row is not None:
            self._grip = self.canvas.to_pixels(self.context.dataset.coordinates[self._row]) - pixel

    def drag(self, pixel: Floats) -> None:
        if self._row is None:
            self.canvas.pan(pixel - self._pixel)
        elif len(self.context.dataset) == self._count:  # an undo in mid-drag may have taken the point away
            x, y = self.canvas.tidy_place(pixel + self._grip)
            self._commit("Move point", editing.move_point(self.context.dataset, self._row, (x, y)))
        self._pixel = pixel


class EraseTool(Tool):
    id = "erase"
    title = "Erase"
    help = "Drag over points to remove them."
    radius = 18.0
    obstacle = staticmethod(editing.cannot_erase)

    def press(self, pixel: Floats) -> None:
        self._last = pixel
        super().press(pixel)

    def drag(self, pixel: Floats) -> None:
        trail = np.linspace(self._last, pixel, 2 + int(np.hypot(*(pixel - self._last)) / self.radius * 2))
        self._last = pixel
        near = np.any([self.canvas.distances(spot) <= self.radius for spot in trail], axis=0)
        self._commit("Erase", editing.erase(self.context.dataset, near))


class WhyTool(Tool):
    id = "why"
    title = "Why?"
    help = "Click or drag anywhere to work out the prediction there."
    cursor = Qt.CursorShape.WhatsThisCursor
    edits = False

    def drag(self, pixel: Floats) -> None:
        row = self.canvas.row_at(pixel, POINTING_REACH)
        if row is not None and self.context.dataset.source is not None:
            self.canvas.ask_about_row(row)
            return
        x, y = self.canvas.tidy_place(pixel) if row is None else self.context.dataset.coordinates[row]
        self.canvas.ask_why((float(x), float(y)))


TOOLS: tuple[type[Tool], ...] = (PointTool, BrushTool, MoveTool, EraseTool, WhyTool)
