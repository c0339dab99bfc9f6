"""The canvas's layers: the model, the points, and the marks on top."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QImage, QPainter

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.pictures.cloud import MOST_IN_A_CLOUD
from engine.pictures.surface import LEVELS, Surface, truth_line, value_shades
from engine.pictures.why import why
from engine.playback.frames import Picture
from gui.drawing.layer import exporting
from gui.drawing.markers import CIRCLE, Marker, draw_lit_rings, draw_points, draw_rings, marker_radius, stamp_mixed
from gui.drawing.mistakes import draw_mistakes, ring_piled_mistakes
from gui.drawing.piles import Piles
from gui.drawing.strokes import (
    box,
    disc,
    pen,
    point,
    polyline,
    segments,
    surface_image,
    tint,
    write_wrapped,
)
from gui.widgets.theme import Theme, font, theme, translucent

if TYPE_CHECKING:
    from gui.tab.canvas.canvas import Canvas
    from gui.tab.canvas.data_canvas import DataCanvas

MOST_DRAWN = 4000
_SHADES_A_STEP = 8
_truth_line = lru_cache(maxsize=1)(truth_line)


def drawn_rows(dataset: Dataset) -> Ints:
    """All rows, or an even sample of a crowd. A new point does not change which of the others are drawn."""
    return _even_sample(len(dataset))


@lru_cache(maxsize=4)
def _even_sample(count: int) -> Ints:
    rows = np.arange(count)
    if count <= MOST_DRAWN:
        return rows
    share = 2.0 ** -np.ceil(np.log2(count / MOST_DRAWN))
    return rows[(rows * 0.6180339887498949) % 1 < share]


class DataPainting(QObject):
    """Draws the points, and the truth that they were drawn from."""

    def __init__(self, canvas: "DataCanvas") -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.piles: Piles | None = None  # as the points were last drawn

    def draw_data(self, painter: QPainter, radius: float | None = None) -> None:
        canvas, dataset = self._canvas, self._canvas.context.dataset
        radius = radius or marker_radius(len(dataset))
        truth = _truth_line(dataset.recipe, canvas.shown) if canvas.shows_truth and dataset.recipe else None
        if truth is not None:
            polyline(painter, canvas.to_pixels(truth), pen(theme().test, 1.8, dashed=True))
        rows = drawn_rows(dataset)
        class_ids = None if dataset.classes is None else dataset.target[rows]
        pixels = canvas.to_pixels(dataset.coordinates[rows])
        if class_ids is None and not dataset.projection.shows_curve:
            self.piles = None
            self._draw_values(painter, pixels, rows, radius)
        else:
            self.piles = draw_points(painter, pixels, class_ids, dataset.is_test[rows], radius)

    def _draw_values(self, painter: QPainter, pixels: Floats, rows: Ints, radius: float) -> None:
        """A regression seen from above: each point has its target's colour, on the scale of the shading."""
        dataset, colours = self._canvas.context.dataset, theme()
        shades, tested = value_shades(dataset.target[rows], dataset) // _SHADES_A_STEP, dataset.is_test[rows]

        def marker_of(group: int) -> Marker:
            shade, is_test = divmod(group, 2)
            high, strength = divmod(shade * _SHADES_A_STEP + _SHADES_A_STEP // 2, LEVELS)
            fill = tint(colours.positive if high else colours.negative, colours.card, strength / LEVELS).name()
            return Marker(CIRCLE, radius, fill, colours.test if is_test else colours.ink, 1.2 if is_test else 0.6)

        stamp_mixed(painter, pixels, shades.astype(int) * 2 + tested, marker_of)

    def single_out(self, painter: QPainter, dataset: Dataset, rows: Ints) -> None:
        """Fade the canvas, all but these points."""
        rows, radius = rows[rows < len(dataset)], marker_radius(len(dataset))
        rows = rows[:: 1 + len(rows) // MOST_IN_A_CLOUD]
        pixels, class_ids = self.pixels_of(dataset, rows), None if dataset.classes is None else dataset.target[rows]
        painter.fillRect(self._canvas.area, translucent(theme().card, 0.5))
        draw_points(painter, pixels, class_ids, dataset.is_test[rows], radius)
        draw_rings(painter, pixels, radius + 4, theme().ink, 1.2)

    def pixels_of(self, dataset: Dataset, rows: object) -> Floats:
        """Where these rows are drawn. Rows that an edit has removed are left out."""
        wanted = np.asarray(rows, dtype=int)
        return self._canvas.to_pixels(dataset.coordinates[wanted[wanted < len(dataset)]])


class Painting(DataPainting):
    """Draws the model under the points, and the marks over them."""

    _canvas: "Canvas"

    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas)
        self._context = canvas.context
        self._image: tuple[Surface, QImage, Theme] | None = None
        self._dataset = self._context.dataset
        self._dimmed = False
        self._model = canvas.add_layer(self._draw_model)
        self._points = canvas.add_layer(self.draw_data, cached=True)
        canvas.add_layer(self._draw_marks)
        player = self._context.player
        for signal in (player.pictured, self._context.spotlight.changed, canvas.pointer_moved, canvas.asked):
            signal.connect(self.redraw)
        player.changed.connect(self._dim_if_behind)
        self._context.changed.connect(self._follow_data)

    def redraw(self) -> None:
        """Everything but the points, which are kept as an image."""
        self._model.update()
        self._canvas.marks_changed.emit()

    def _follow_data(self) -> None:
        if self._context.dataset is not self._dataset:
            self._dataset = self._context.dataset
            self._points.update()

    def _dim_if_behind(self) -> None:
        if self._dimmed != self._context.player.behind:
            self._dimmed = not self._dimmed
            self.redraw()

    @property
    def picture(self) -> Picture | None:
        """None while the picture is of data that lies differently on the canvas."""
        picture, dataset = self._context.picture, self._context.dataset
        return picture if picture and picture.job.dataset.lies_like(dataset) else None

    def _mistakes(self, picture: Picture) -> Floats:
        """Where the wrong points that are to be marked are drawn."""
        dataset, wrong = picture.job.dataset, picture.assessment.wrong_rows
        if self._dimmed or not self._canvas.rings_mistakes:
            return np.empty((0, 2))
        wrong = wrong[np.isin(wrong, drawn_rows(dataset))] if len(dataset) > MOST_DRAWN else wrong
        return self.pixels_of(dataset, wrong)

    def _draw_model(self, painter: QPainter) -> None:
        canvas, picture, colours = self._canvas, self.picture, theme()
        surface = canvas.marks.surface(picture) if picture else None
        if surface and surface.shades is not None:
            if self._image is None or self._image[0] is not surface or self._image[2] != colours:
                self._image = surface, surface_image(surface), colours
            painter.drawImage(canvas.to_rect(surface.viewport), self._image[1])
            if canvas.marks.draws_boundary or (picture and picture.step.model.schema.threshold is not None):
                polyline(painter, canvas.to_pixels(surface.line), pen(translucent(colours.ink, 0.45)))
        else:
            canvas.draw_grid(painter)
        if picture:
            draw_mistakes(painter, self._mistakes(picture), marker_radius(len(self._dataset)))
            canvas.marks.draw_under(painter, picture)
        if self._dimmed:
            painter.fillRect(canvas.area, translucent(colours.card, 0.55))

    def _draw_marks(self, painter: QPainter) -> None:
        canvas, picture, colours = self._canvas, self.picture, theme()
        radius = marker_radius(len(self._dataset))
        answer = picture.answer(why) if picture and canvas.why_place else None
        surface = canvas.marks.surface(picture) if picture else None
        if surface and surface.shades is None:  # over the points, as a crowd would hide it
            tone = tint(colours.positive, colours.card, 0.45) if self._dimmed else colours.positive
            polyline(painter, canvas.to_pixels(surface.line), pen(tone, 2.5))
        if picture and not self._dimmed:
            dataset = picture.job.dataset
            ring_piled_mistakes(painter, self._mistakes(picture), radius, self.piles)
            canvas.marks.draw_over(painter, picture)
            if (singled_out := canvas.singled_out(picture)) is not None:
                self.single_out(painter, dataset, singled_out)
            rows = (answer.explanation if answer else picture.explanation).marked("row")
            if len(rows) > 1 and not answer and self._context.player.unit == "epoch":
                rows = []  # an epoch's last batch is of no special interest
            if len(rows) == 1:
                draw_rings(painter, self.pixels_of(dataset, rows), radius + 8, colours.glow, 5)
            # This ring would hide a red one, so it takes that colour.
            errs = len(rows) == 1 and canvas.rings_mistakes and rows[0] in picture.assessment.wrong_rows
            tone = colours.warning if errs else colours.ink
            draw_rings(painter, self.pixels_of(dataset, rows), radius + 5, tone, 2 if len(rows) == 1 else 1.2)
        for handle in canvas.handles if picture and not exporting() else ():
            pixel = np.clip(canvas.to_pixels(handle.place), -100, 20_000)
            disc(painter, point(pixel), 7.5, colours.ink, pen(colours.card, 1.5))
            segments(painter, pixel - 4 * np.eye(2), pixel + 4 * np.eye(2), pen(colours.card, 1.5))
        lit = self.pixels_of(self._dataset, self._context.spotlight.lit("row"))
        draw_lit_rings(painter, lit, radius)
        if answer:
            self._draw_query(painter, canvas.to_pixels(np.array(answer.place)))
        if canvas.pointer is not None and canvas.tool.radius and not canvas.held_handles:
            disc(painter, point(canvas.pointer), canvas.tool.radius, None, pen(colours.ink, dashed=True))
        frame = self._context.player.frame
        if frame and frame.refusal:
            self._draw_refusal(painter, frame.refusal if len(self._dataset) else self._context.invitation)

    def _draw_query(self, painter: QPainter, pixel: Floats) -> None:
        pixel = np.clip(pixel, -100, 20_000)
        disc(painter, point(pixel), 9, translucent(theme().card, 0.5), pen(theme().ink, 2))
        arms = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
        segments(painter, pixel + 5 * arms, pixel + 15 * arms, pen(theme().ink, 2))

    def _draw_refusal(self, painter: QPainter, sentence: str) -> None:
        area = self._canvas.area
        painter.setFont(font(13))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        text = painter.boundingRect(area.adjusted(22, 0, -22, 0), flags, sentence)
        text.moveTop(18)
        box(painter, text.adjusted(-14, -7, 14, 7), theme().notice, pen(theme().glow), 8)
        write_wrapped(painter, text.adjusted(-1, 0, 1, 0), sentence, theme().ink, 13)
