"""The canvas of a learner's tab: the plot of the data, with the model over it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal

from engine.arrays import Floats, Ints
from engine.explain.expression import Mark
from engine.explain.notation import in_full
from engine.pictures.rows import placed_rows
from engine.pictures.surface import surface
from engine.pictures.why import why
from engine.playback.frames import Picture, Probe
from gui.tab.canvas.data_canvas import GRIP, DataCanvas
from gui.tab.canvas.overlay import Handle, Overlay
from gui.tab.canvas.painting import Painting
from gui.tab.canvas.sharpness import Sharpness
from gui.tab.context import TabContext

_BARE = Overlay()


class Canvas(DataCanvas):
    marks_changed = Signal()  # anything that is drawn over the data

    context: TabContext
    painting: Painting

    def __init__(self, context: TabContext) -> None:
        super().__init__(context)
        self.overlay = Overlay()
        self.judging_overlay: Overlay | None = None  # draws in the overlay's place
        self.held_handles: list[Handle] | None = None  # while one is dragged, they stay where they were
        self._sharpness = Sharpness()
        self.painting = Painting(self)
        self.box.sigRangeChanged.connect(self._range_changed)
        self.asked.connect(context.player.refresh)
        context.player.pictured.connect(self._show)

    def probes(self) -> list[Probe]:
        asked = [Probe(why, (self.why_place,))] if self.why_place else []
        if self.context.dataset.projection.rows:
            return [Probe(placed_rows, (self.context.view.threshold,), sees_stored=True), *asked]
        return [Probe(surface, (self.shown, self._sharpness.cells), sees_stored=True), *asked]

    def needs(self, probe: Probe) -> bool:
        """Whether an overlay's question is worth asking. With Rows on show, none about the plane is."""
        return not (self.context.dataset.projection.rows and self.shown in probe.arguments)

    def singled_out(self, picture: Picture) -> Ints | None:
        """The rows that a judging page picks out, or else those that are selected."""
        picked = self.judging_overlay.singled_out(picture) if self.judging_overlay else None
        return self.selected_rows if picked is None else picked

    @property
    def marks(self) -> Overlay:
        """The overlay to draw. The learner's own would mislead over a stored model, or on an axis of labels."""
        dataset, picture = self.context.dataset, self.context.picture
        if picture and picture.shows_stored:
            return _BARE
        misleads = dataset.projection.is_banded(dataset) and not (picture and self.overlay.suits_labels(picture))
        return self.judging_overlay or (_BARE if misleads else self.overlay)

    @property
    def rings_mistakes(self) -> bool:
        always = self.overlay.rings_mistakes and self.context.dataset.classes is not None
        return (always or super().rings_mistakes) and self.judging_overlay is None

    def legend(self) -> list[str]:
        parts, picture = super().legend(), self.painting.picture
        if picture is None:
            return parts
        curve = picture.answer(surface) if self.context.dataset.projection.shows_curve else None
        if curve and curve.out_of_view:
            parts.insert(0, "the curve is out of view")
        kept = picture.step.model.schema.threshold
        if kept is not None:
            parts.insert(0, f"kept threshold: {in_full(kept)}")
        if self.rings_mistakes:
            parts.append("red ring: wrong")
        return [*parts, self.marks.legend(picture)]

    def _show(self, picture: Picture | None) -> None:
        drawn = picture.answer(surface) if picture else None
        if drawn:
            self._sharpness.learn(drawn)

    def _range_changed(self) -> None:
        self.context.player.refresh(moving=True)

    # The pointer

    def rows_at(self, pixel: Floats, reach: float) -> Ints:
        """Of rows in one place, the mistakes come first."""
        rows, picture = super().rows_at(pixel, reach), self.painting.picture
        if len(rows) > 1 and picture and picture.job.dataset is self.context.dataset:
            return rows[np.argsort(~np.isin(rows, picture.assessment.wrong_rows), kind="stable")]
        return rows

    def mark_at(self, pixel: Floats) -> Mark | None:
        mark, picture = super().mark_at(pixel), self.painting.picture
        return self.marks.mark_at(self.to_places(pixel), picture) if mark is None and picture else mark

    @property
    def handles(self) -> list[Handle]:
        picture = self.painting.picture
        return self.held_handles or (self.marks.handles(picture) if picture else [])

    def _handle_at(self, pixel: Floats, handles: list[Handle]) -> int | None:
        near = (i for i, handle in enumerate(handles) if np.hypot(*(self.to_pixels(handle.place) - pixel)) <= GRIP)
        return next(near, None)

    def _grab(self, pixel: Floats) -> None:
        handles = self.handles
        held = self._handle_at(pixel, handles)
        if held is None:
            super()._grab(pixel)
        else:
            self.held_handles = handles
            self._drag = partial(self._drag_handle, held, object())

    def _drag_handle(self, index: int, gesture: object, pixel: Floats) -> None:
        assert self.held_handles is not None
        handle = self.held_handles[index] = Handle(self.to_places(pixel), self.held_handles[index].drag)
        handle.drag(handle.place, gesture)

    def released(self) -> None:
        self.held_handles = None
        super().released()

    def hovered(self, pixel: Floats | None) -> None:
        super().hovered(pixel)
        if self.pointer is not None:
            on_handle = self._handle_at(self.pointer, self.handles) is not None
            self.viewport().setCursor(Qt.CursorShape.SizeAllCursor if on_handle else self.tool.cursor)
