"""LDA's projection: the training rows along the one or two directions that best part the classes."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine import LDA
from engine.arrays import Floats
from engine.data.viewport import Viewport
from engine.explain.expression import Mark
from engine.explain.notation import percent
from engine.learners.bayes.discriminants.pictures import Projected, projection
from engine.playback.frames import Picture
from gui.drawing.hit_testing import row_near
from gui.drawing.markers import draw_points, draw_rings
from gui.drawing.plot import Plot
from gui.drawing.strokes import LEFT, pen, write
from gui.learners.bayes.shapes import draw_outline, fill_outline
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import class_colour, theme, translucent


class ProjectionPage(Plot, Page):
    """The view asks for the projection, as the canvas draws it too."""

    id = "projection"
    title = "Projection"
    hint = "Along the directions that best part the classes."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Projection")
        self._spotlight = context.spotlight
        self.found: Projected | None = None
        self.add_layer(self._draw)
        context.spotlight.changed.connect(self.redraw)

    def suits(self, context: TabContext) -> bool:
        return isinstance(context.learner, LDA)

    def show_picture(self, picture: Picture | None) -> None:
        self.found = found = picture.answer(projection) if picture else None
        if found:
            titles = [
                f"{n} discriminant ({percent(s)})" for n, s in zip(("first", "second"), found.shares, strict=False)
            ]
            self.set_titles(*(titles if len(titles) == 2 else ("discriminant", "prior × density")))
            self.axis("left").setStyle(showValues=len(titles) == 2)  # the strips under the bells have no density
            self.show_range(Viewport(*found.extent))
        self.redraw()

    def _draw(self, painter: QPainter) -> None:
        found, picture, colours = self.found, self.picture, theme()
        if picture is None or found is None:
            if picture and projection in picture.answers:
                note = "The means come at step 2." if picture.step.model.means is None else "The means are all equal."
                write(painter, self.area, note, colours.muted, 13)
            return
        class_ids = picture.step.run.problem.class_ids
        for label, outline in enumerate(self.to_pixels(found.outlines)):
            fill_outline(painter, outline, translucent(class_colour(class_ids[label]), 0.18))
            draw_outline(painter, outline, class_ids[label], self._spotlight.lights(Mark("class", label)), 2)
        pixels = self.to_pixels(found.places)
        draw_points(painter, pixels, class_ids[found.labels], radius=3.2 if self.area.height() < 400 else 4.5)
        lit = self._spotlight.lit_indices("row")
        draw_rings(painter, pixels[np.isin(found.rows, lit)], 8, colours.ink, 2)
        if found.boundary is not None:
            x = float(self.to_pixels(np.array([found.boundary, 0]))[0])
            self.draw_upright(painter, x, pen(colours.ink, 1.4))
            write(painter, QRectF(x + 5, 2, 80, 16), "boundary", align=LEFT)

    def hovered(self, pixel: Floats | None) -> None:
        mark = None
        if self.found and pixel is not None:
            mark = row_near(self.to_pixels(self.found.places), self.found.rows, pixel)
        self._spotlight.point_at(mark)
