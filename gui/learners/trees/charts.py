"""Charts of an ensemble's errors and vote weights, against the number of trees."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.explain.notation import amount
from engine.learners.trees.ensemble.pictures import tree_chart
from engine.learners.trees.ensemble.settings import Ensemble
from engine.playback.frames import Picture, Position, Probe
from gui.drawing.plot import Plot
from gui.drawing.strokes import RIGHT, disc, pen, point, polyline, write
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme


class TreeChartPage(Plot, Page):
    def __init__(self, context: TabContext) -> None:
        super().__init__(self.title)
        self._context = context
        self.axis("bottom").whole_numbers = True
        self.add_layer(self._draw)
        context.spotlight.changed.connect(self.redraw)

    def probes(self) -> list[Probe]:
        return [Probe(tree_chart)]

    def show_picture(self, picture: Picture | None) -> None:
        found = picture.answer(tree_chart) if picture else None
        if found:
            self.set_titles("tree", found.title)
            self.show_range(found.viewport)
        self.redraw()

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self.dragged(pixel)

    def dragged(self, pixel: Floats) -> None:
        self._context.player.go_to(Position(max(round(self.to_places(pixel)[0]), 0)))

    def _draw(self, painter: QPainter) -> None:
        picture, colours, area = self.picture, theme(), self.area
        found = picture.answer(tree_chart) if picture else None
        if picture is None or found is None:
            return
        self.draw_grid(painter, upright=False)
        tones = {
            name: colours.test if name == "test" else colours.ink if name == "ε" else colours.positive
            for name in found.curves
        }
        for name, places in found.curves.items():
            if self._context.spotlight.lights(Mark("curve", name)):
                polyline(painter, self.to_pixels(places), pen(colours.glow, 6))
            polyline(painter, self.to_pixels(places), pen(tones[name], 1.8))
        x = float(self.to_pixels(np.array([picture.step.index, 0.0]))[0])
        self.fade_after(painter, x)
        self.draw_upright(painter, x, pen(colours.ink, dashed=True))
        right = area.width() - 18 if x < area.width() - 150 else x - 8  # clear of the playhead's line
        for line, (name, value) in enumerate(found.readings.items()):
            disc(painter, point(self.to_pixels(np.array([picture.step.index, value]))), 3, tones[name])
            write(
                painter,
                QRectF(0, 16 * line, right, 16),
                f"{name} {amount(value, 3)}",
                tones[name],
                12,
                RIGHT,
            )


class OutOfBagPage(TreeChartPage):
    id = "out_of_bag"
    title = "Out of bag"
    hint = "Each training point is judged only by the trees that never drew it."

    def suits(self, context: TabContext) -> bool:
        return isinstance(context.learner, Ensemble) and context.learner.has_out_of_bag


class AlphaPage(TreeChartPage):
    id = "alpha"
    title = "Vote weights"
    hint = "The lower a tree's weighted error ε, the larger the weight α of its vote."

    def suits(self, context: TabContext) -> bool:
        return isinstance(context.learner, Ensemble) and context.learner.has_alphas
