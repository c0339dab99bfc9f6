"""The plot of the data and the tools that edit it, with no model. Compare uses it as it is."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, Signal

from engine.arrays import Floats, Ints
from engine.data import editing
from engine.data.dataset import Dataset
from engine.data.row_set import rows_of_mark
from engine.data.viewport import Viewport
from engine.explain.expression import Mark
from engine.pictures.why import Query
from gui.drawing.plot import Plot
from gui.tab.canvas.painting import DataPainting, drawn_rows
from gui.tab.canvas.tools import POINTING_REACH, TOOLS, BrushTool, Tool, WhyTool
from gui.tab.data_context import DataContext

GRIP, _SAME_PLACE = 10, 1.5  # pixels
_FEW_POINTS = 30
_LOPSIDED = 25  # past this ratio of the data's sides, one scale for both axes would hide one of them
_ZOOM_A_NOTCH = 0.85


class DataCanvas(Plot):
    pointer_moved = Signal()
    asked = Signal()  # the place of "Why?" or the tool has changed

    def __init__(self, context: DataContext) -> None:
        super().__init__("Canvas")
        self.context = context
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.tools = {tool: tool(self) for tool in TOOLS}
        self.tool: Tool = self.tools[BrushTool]
        self.label = 0  # the class that is drawn
        self.pointer: Floats | None = None  # a pixel
        # These two mirror the view state.
        self.shows_truth = False
        self.why_place: tuple[float, float] | None = None
        self._drag: Callable[[Floats], None] | None = None
        self._framed: tuple[object, object] = None, None
        self._dataset = context.dataset
        self.painting = DataPainting(self)
        self.viewport().setCursor(self.tool.cursor)
        context.view_changed.connect(self._mirror_view)
        context.changed.connect(self._follow_data)
        self._follow_data()

    def choose(self, tool: type[Tool]) -> None:
        self.context.change_view(tool=tool.id, why=None)

    def ask_why(self, place: tuple[float, float] | None) -> None:
        self.context.change_view(why=place)

    def ask_about_row(self, row: int) -> None:
        if row < len(self.context.dataset):
            self.context.change_view(why=Query.of_row(self.context.dataset, row), selected=Mark("row", row))

    def _mirror_view(self) -> None:
        view, tool = self.context.view, self.tool
        if view.tool != tool.id:
            usable = {each.id: each for each in self.tools.values() if not each.obstacle_on(self.context.dataset)}
            if view.tool not in usable:
                self.context.change_view(tool=tool.id)  # which comes back here
                return
            tool.release()
            self._drag, self.tool = None, usable[view.tool]
            self.viewport().setCursor(self.tool.cursor)
        if view.truth != self.shows_truth:
            self.shows_truth = view.truth
            self.redraw()
        if view.why is not self.why_place or tool is not self.tool:
            self.why_place = view.why
            self.asked.emit()

    @property
    def selected_rows(self) -> Ints | None:
        """The rows that are selected together, if any are."""
        flags = rows_of_mark(self.context.spotlight.selected, self.context.dataset)
        return None if flags is None else np.flatnonzero(flags)

    @property
    def rings_mistakes(self) -> bool:
        """Mistakes are ringed for “Why?”, among few points, and on a table, where the shading may not show them."""
        dataset = self.context.dataset
        wanted = dataset.source is not None or isinstance(self.tool, WhyTool) or len(dataset) <= _FEW_POINTS
        return wanted and dataset.classes is not None

    def legend(self) -> list[str]:
        """A few words on each kind of mark."""
        dataset, parts = self.context.dataset, []
        tested, drawn = int(dataset.is_test.sum()), len(drawn_rows(dataset))
        if drawn < len(dataset):
            parts.append(f"a sample of {drawn:,} is drawn")
        if dataset.classes is None and not dataset.projection.shows_curve:
            training, test = f"{dataset.target_name}: pink high, grey low", "thick purple edge: test"
        else:
            training, test = f"filled: training ({len(dataset) - tested:,})", f"hollow: test ({tested:,})"
        return [*parts, training, test] if tested else [*parts, training]

    # The part of the plane in view

    def _follow_data(self) -> None:
        dataset = self.context.dataset
        projection, (old, self._dataset) = dataset.projection, (self._dataset, dataset)
        titles = projection.titles(dataset)
        self.set_titles(*titles)
        for side, title, labels in zip(("bottom", "left"), titles, projection.labels(dataset), strict=True):
            self.axis(side).show_as(labels, title in dataset.dates)
        recipe = dataset.recipe and (dataset.recipe.preset, dataset.recipe.noise)
        # Drawing and clearing never move the view; other data does.
        subject = dataset.task, dataset.source, dataset.target_name, dataset.inputs.names, projection.columns
        if self._has_shifted(dataset, old) or subject != self._framed[0] or (recipe and recipe != self._framed[1]):
            self.fit()
            self.ask_why(None)
        elif isinstance(self.why_place, Query) and self.why_place.row is not None and dataset is not old:
            same_rows = len(dataset) == len(old)
            self.ask_why(Query.of_row(dataset, self.why_place.row) if same_rows else None)
        self._framed = subject, recipe
        if self.context.spotlight.lit("rows") and (len(dataset), dataset.source) != (len(old), old.source):
            self.context.spotlight.select(None)

    def _has_shifted(self, dataset: Dataset, old: Dataset) -> bool:
        """Whether a table lies somewhere else now, as another of the same name and columns may."""
        if dataset is old or dataset.source is None or self._drag or not len(dataset):
            return False
        now, before = Viewport.around(dataset.coordinates), Viewport.around(old.coordinates)
        return bool((np.abs(np.subtract(now, before)) > 0.06 * np.repeat(before.size, 2)).any())

    def fit(self) -> None:
        dataset = self.context.dataset
        drawing, labels = dataset.source is None, dataset.projection.labels(dataset)
        wanted = Viewport.around(
            dataset.coordinates,
            0.06 if not drawing else 0.9 if dataset.exhaustive else 0.5 if len(dataset) <= 12 else 0.1,
        )
        if labels[0]:
            wanted = wanted._replace(left=-0.5, right=len(labels[0]) - 0.5)
        if labels[1]:
            wanted = wanted._replace(bottom=-0.5, top=len(labels[1]) - 0.5)
        # A table's columns have unrelated units.
        self.box.setAspectLocked(drawing and bool(wanted.size.max() < _LOPSIDED * wanted.size.min()))
        self.set_range(wanted)

    def pan(self, pixels: Floats) -> None:
        self.set_range(self.shown.shifted(pixels * self.pixel_size * (-1, 1)))

    def scrolled(self, pixel: Floats, notches: float) -> None:
        self.set_range(self.shown.zoomed(_ZOOM_A_NOTCH**notches, self.to_places(pixel)))

    # The pointer

    def tidy_place(self, pixels: Floats) -> Floats:
        places, (across, up) = self.to_places(pixels), self.pixel_size.tolist()
        return np.stack([editing.tidy(places[..., 0], across), editing.tidy(places[..., 1], up)], axis=-1)

    def distances(self, pixel: Floats) -> Floats:
        return editing.distances(self.context.dataset.coordinates, self.to_places(pixel), self.pixel_size)

    def rows_at(self, pixel: Floats, reach: float) -> Ints:
        """The nearest row within reach, and any others in the same place. Only rows that are drawn count."""
        rows = drawn_rows(self.context.dataset)
        distances = editing.distances(self.context.dataset.coordinates[rows], self.to_places(pixel), self.pixel_size)
        if not len(rows) or distances.min() > reach:
            return rows[:0]
        near = distances <= distances.min() + _SAME_PLACE
        return rows[near][distances[near].argsort(kind="stable")]

    def row_at(self, pixel: Floats, reach: float = GRIP) -> int | None:
        rows = self.rows_at(pixel, reach)
        return int(rows[0]) if len(rows) else None

    def mark_at(self, pixel: Floats) -> Mark | None:
        """What to light when the pointer is here."""
        row = self.row_at(pixel, POINTING_REACH)
        return None if row is None else Mark("row", row)

    def _inside(self, pixel: Floats) -> bool:
        return self.area.contains(float(pixel[0]), float(pixel[1]))

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        if not self._inside(pixel):
            return
        self.pointer = pixel
        if button == Qt.MouseButton.LeftButton:
            self._grab(pixel)
        else:
            self._drag = lambda to: self.pan(to - (pixel if self.pointer is None else self.pointer))

    def _grab(self, pixel: Floats) -> None:
        self._drag = self.tool.drag
        self.tool.press(pixel)

    def dragged(self, pixel: Floats) -> None:
        if self._drag:
            pixel = np.clip(pixel, 0, (self.area.width(), self.area.height()))
            self._drag(pixel)
            self.pointer = pixel
            self.context.spotlight.point_at(None)
            self.pointer_moved.emit()

    def released(self) -> None:
        self.tool.release()
        self._drag = None
        self.pointer_moved.emit()

    def hovered(self, pixel: Floats | None) -> None:
        self.pointer = pixel if pixel is not None and self._inside(pixel) else None
        self.context.spotlight.point_at(None if self.pointer is None else self.mark_at(self.pointer))
        self.pointer_moved.emit()
