"""The cost around a run's path, for any learner that moves a vector of weights."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.notation import amount
from engine.pictures.landscape import LandscapePosition, Terrain, walk
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import class_shape, stamp
from gui.drawing.plot import Plot
from gui.drawing.strokes import RIGHT, arrow, disc, pen, point, polyline, shaded_image, write
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme, translucent

_STAR = class_shape(5)
_ARROW = 46  # pixels


def draw_terrain(painter: QPainter, plot: Plot, terrain: Terrain) -> None:
    painter.drawImage(plot.to_rect(terrain.viewport), shaded_image(terrain.shades, (theme().negative,), 0.35))
    polyline(painter, plot.to_pixels(terrain.lines), pen(translucent(theme().negative, 0.4)))


class CostPage(Plot, Page):
    id = "cost"
    title = "Cost"
    marks_best = False  # whether a star marks the lowest cost so far

    def __init__(self, context: TabContext) -> None:
        super().__init__(self.title)
        self._context = context
        self.walk: LandscapePosition | None = None
        self.box.setAspectLocked(True)  # so that the gradient crosses the contours at a right angle
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self._ground = self.add_layer(self._draw_ground, cached=True)
        self._path = self.add_layer(self._draw_path)

    def probes(self) -> list[Probe]:
        area = self.area
        return [Probe(walk, (round(area.width() / area.height(), 1),))]

    def show_picture(self, picture: Picture | None) -> None:
        found = picture.answer(walk) if picture else None
        if found is None and picture is not None:
            self._path.update()
            return  # the old landscape stays until the new one is ready
        new_ground = not (found and self.walk and found.landscape is self.walk.landscape)
        self.walk = found
        if found and new_ground:
            self.hint = f"{found.landscape.caption} Click to start there."
            self.set_titles(*found.landscape.titles)
            self.show_range(found.landscape.viewport)
        (self._ground if new_ground else self._path).update()

    def _draw_ground(self, painter: QPainter) -> None:
        if self.walk:
            landscape = self.walk.landscape
            draw_terrain(painter, self, landscape)
            polyline(painter, self.to_pixels(landscape.path), pen(translucent(theme().positive, 0.3)))

    def _draw_path(self, painter: QPainter) -> None:
        colours, picture = theme(), self.picture
        if not (self.walk and picture and picture.answer(walk)):
            painter.fillRect(self.area, translucent(colours.card, 0.5))
            if picture and not self.walk:
                write(painter, self.area, "The surface appears once the run's path is known.", colours.muted)
            return
        pixels = np.clip(self.to_pixels(self.walk.path), -9999, 9999)
        lead_in, trail = (np.clip(self.to_pixels(part), -9999, 9999) for part in (self.walk.lead_in, self.walk.trail))
        polyline(painter, lead_in, pen(translucent(colours.positive, 0.55)))
        polyline(painter, trail, pen(colours.positive, 1.8))
        disc(painter, point(pixels[0]), 3.5, colours.card, pen(colours.positive, 1.5))
        notes = [f"{self.walk.cost_name} here: {amount(self.walk.cost)}"]
        if self.marks_best:
            best = int(self.walk.losses.argmin())
            stamp(painter, pixels[best : best + 1], _STAR, 8, colours.glow, colours.ink)
            notes.append(f"star, the best so far: {amount(self.walk.losses[best])}")
        downhill = self.walk.downhill
        if downhill is not None and np.hypot(*downhill) > 0:
            arrow(painter, pixels[-1], pixels[-1] + downhill * (1, -1) / np.hypot(*downhill) * _ARROW, colours.ink)
            whose = f"the gradient of a batch of {self.walk.batch:,}" if self.walk.batch else "the gradient"
            notes.append(f"arrow: minus {whose}")
        if len(lead_in) > 1:
            foot = QRectF(0, self.area.height() - 18, self.area.width() - 6, 15)
            write(painter, foot, "bold: each of the latest steps; thin: samples", size=11, align=RIGHT)
        disc(painter, point(pixels[-1]), 5, colours.positive, pen(colours.card, 1.5))
        for line, note in enumerate(notes):
            write(painter, QRectF(0, 3 + 15 * line, self.area.width() - 6, 15), note, size=11, align=RIGHT)

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        if self.picture and self.walk and self.picture.answer(walk) and self.area.contains(point(pixel)):
            parameters = self.walk.landscape.parameters_at(self.to_places(pixel))
            self._context.continue_from("Start from here", self.picture, parameters)


class WeightSpacePage(CostPage):
    """For a rule that does not follow the gradient, so that its last weights need not be its best."""

    id = "weight_space"
    title = "Weight space"
    marks_best = True
