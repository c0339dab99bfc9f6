"""The plot of the data with the model over it, and the pointer's dealings with them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal

from engine.arrays import Floats
from engine.data import editing
from engine.data.dataset import Dataset
from engine.data.viewport import Viewport
from engine.explain.expression import Mark
from engine.pictures.surface import surface
from engine.pictures.why import Query, why
from engine.playback.frames import Picture, Probe
from gui.drawing.plot import Plot
from gui.tab.canvas.overlay import Handle, Overlay
from gui.tab.canvas.painting import Painting, drawn_rows
from gui.tab.canvas.sharpness import Sharpness
from gui.tab.canvas.tools import POINTING_REACH, TOOLS, BrushTool, Tool, WhyTool
from gui.tab.context import TabContext

_GRIP, _SAME_PLACE = 10, 1.5  # pixels
_FEW_POINTS = 30
_LOPSIDED = 25  # past this ratio of the data's sides, one scale for both axes would hide one of them
_ZOOM_A_NOTCH = 0.85
_BARE = Overlay()


class Canvas(Plot):
    pointer_moved = Signal()
    asked = Signal()  # the place of "Why?" has changed

    def __init__(self, context: TabContext) -> None:
        super().__init__("Canvas")
        self.context = context
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.overlay = Overlay()
        self.guest: Overlay | None = None  # draws in the overlay's place
        self.tools = {tool: tool(self) for tool in TOOLS}
        self.tool: Tool = self.tools[BrushTool]
        self.label = 0  # the class that is drawn
        self.shows_truth = False
        self.pointer: Floats | None = None  # a pixel
        self.why_place: tuple[float, float] | None = None
        self.held_handles: list[Handle] | None = None  # while one is dragged, they stay where they were
        self._drag: Callable[[Floats], None] | None = None
        self._sharpness = Sharpness()
        self._framed: tuple[object, object] = None, None
        self._dataset = context.dataset
        self.painting = Painting(self)
        self.choose(BrushTool)
        self.box.sigRangeChanged.connect(self._range_changed)
        context.changed.connect(self._follow_data)
        context.player.pictured.connect(self._show)
        self._follow_data()

    def probes(self) -> list[Probe]:
        asked = [Probe(why, (self.why_place,))] if self.why_place else []
        return [Probe(surface, (self.shown, self._sharpness.cells), sees_stored=True), *asked]

    def choose(self, tool: type[Tool]) -> None:
        self.tool.release()
        self._drag, self.tool = None, self.tools[tool]
        self.viewport().setCursor(self.tool.cursor)
        self.ask_why(None)

    def ask_why(self, place: tuple[float, float] | None) -> None:
        self.why_place = place
        self.context.player.refresh()
        self.asked.emit()

    def ask_about_row(self, row: int) -> None:
        if row < len(self.context.dataset):
            self.ask_why(Query.of_row(self.context.dataset, row))
            self.context.spotlight.select(Mark("row", row))

    @property
    def marks(self) -> Overlay:
        """The learner's own would mislead over a stored model, or where an axis shows labels in bands."""
        dataset, picture = self.context.dataset, self.context.picture
        if picture and picture.shows_stored:
            return _BARE
        return self.guest or (_BARE if dataset.projection.is_banded(dataset) else self.overlay)

    @property
    def rings_mistakes(self) -> bool:
        """For “Why?”, among few points, and on a slice, where the shading does not tell whether a point is right."""
        dataset = self.context.dataset
        wanted = self.overlay.rings_mistakes or dataset.source is not None or isinstance(self.tool, WhyTool)
        return (wanted or len(dataset) <= _FEW_POINTS) and dataset.classes is not None and self.guest is None

    def show_truth(self, shown: bool) -> None:
        self.shows_truth = shown
        self.redraw()

    def _show(self, picture: Picture | None) -> None:
        drawn = picture.answer(surface) if picture else None
        if drawn:
            self._sharpness.learn(drawn)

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
        self._set(wanted)

    def _set(self, viewport: Viewport) -> None:
        self.box.setRange(xRange=viewport[:2], yRange=viewport[2:], padding=0)

    def _range_changed(self) -> None:
        self.context.player.refresh(moving=True)

    def pan(self, pixels: Floats) -> None:
        self._set(self.shown.shifted(pixels * self.pixel_size * (-1, 1)))

    def scrolled(self, pixel: Floats, notches: float) -> None:
        self._set(self.shown.zoomed(_ZOOM_A_NOTCH**notches, self.to_places(pixel)))

    # The pointer

    def tidy_place(self, pixels: Floats) -> Floats:
        places, (across, up) = self.to_places(pixels), self.pixel_size.tolist()
        return np.stack([editing.tidy(places[..., 0], across), editing.tidy(places[..., 1], up)], axis=-1)

    def distances(self, pixel: Floats) -> Floats:
        return editing.distances(self.context.dataset.coordinates, self.to_places(pixel), self.pixel_size)

    def row_at(self, pixel: Floats, reach: float = _GRIP) -> int | None:
        """Of a crowd, only the rows that are drawn can be pointed at. Of rows in one place, a mistake comes first."""
        rows = drawn_rows(self.context.dataset)
        distances = editing.distances(self.context.dataset.coordinates[rows], self.to_places(pixel), self.pixel_size)
        if not len(rows) or distances.min() > reach:
            return None
        near, picture = distances <= distances.min() + _SAME_PLACE, self.painting.picture
        piled = rows[near][distances[near].argsort(kind="stable")]
        if len(piled) > 1 and picture and picture.job.dataset is self.context.dataset:
            return int(piled[np.isin(piled, picture.assessment.wrong_rows).argmax()])  # the nearest, if none is wrong
        return int(piled[0])

    @property
    def handles(self) -> list[Handle]:
        picture = self.painting.picture
        return self.held_handles or (self.marks.handles(picture) if picture else [])

    def _handle_at(self, pixel: Floats, handles: list[Handle]) -> int | None:
        near = (i for i, handle in enumerate(handles) if np.hypot(*(self.to_pixels(handle.place) - pixel)) <= _GRIP)
        return next(near, None)

    def _inside(self, pixel: Floats) -> bool:
        return self.area.contains(float(pixel[0]), float(pixel[1]))

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        if not self._inside(pixel):
            return
        self.pointer, handles = pixel, self.handles
        held = self._handle_at(pixel, handles)
        if button != Qt.MouseButton.LeftButton:
            self._drag = lambda to: self.pan(to - (pixel if self.pointer is None else self.pointer))
        elif held is not None:
            self.held_handles = handles
            self._drag = partial(self._drag_handle, held, object())
        else:
            self._drag = self.tool.drag
            self.tool.press(pixel)

    def _drag_handle(self, index: int, gesture: object, pixel: Floats) -> None:
        assert self.held_handles is not None
        handle = self.held_handles[index] = Handle(self.to_places(pixel), self.held_handles[index].drag)
        handle.drag(handle.place, gesture)

    def dragged(self, pixel: Floats) -> None:
        if self._drag:
            pixel = np.clip(pixel, 0, (self.area.width(), self.area.height()))
            self._drag(pixel)
            self.pointer = pixel
            self.context.spotlight.point_at(None)
            self.pointer_moved.emit()

    def released(self) -> None:
        self.tool.release()
        self._drag = self.held_handles = None
        self.pointer_moved.emit()

    def hovered(self, pixel: Floats | None) -> None:
        self.pointer = pixel if pixel is not None and self._inside(pixel) else None
        mark, picture = None, self.painting.picture
        if self.pointer is not None:
            row = self.row_at(self.pointer, POINTING_REACH)
            if row is not None:
                mark = Mark("row", row)
            elif picture:
                mark = self.marks.mark_at(self.to_places(self.pointer), picture)
            on_handle = self._handle_at(self.pointer, self.handles) is not None
            self.viewport().setCursor(Qt.CursorShape.SizeAllCursor if on_handle else self.tool.cursor)
        self.context.spotlight.point_at(mark)
        self.pointer_moved.emit()
