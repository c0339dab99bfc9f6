"""The primal cost from above and the dual from below, closing on the best cost."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.notation import amount, digits_apart, weight_symbol
from engine.learners.svm.pictures import Gap, gap
from engine.playback.frames import Picture, Position, Probe
from gui.drawing.plot import Plot
from gui.drawing.strokes import RIGHT, disc, pen, point, polygon, polyline, segments, unsmoothed, write
from gui.learners.svm.machines import chosen_machine
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme, translucent

_MOST_DIGITS = 9  # that fit beside the formula


class GapPage(Plot, Page):
    id = "duality_gap"
    title = "Duality gap"

    def __init__(self, context: TabContext) -> None:
        super().__init__("Duality gap")
        self._context = context
        self.found: Gap | None = None
        self.axis("bottom").whole_numbers = True
        self.set_titles("pair", "cost")
        self.add_layer(self._draw)

    def probes(self) -> list[Probe]:
        return [Probe(gap, (chosen_machine(self._context),))]

    def show_picture(self, picture: Picture | None) -> None:
        self.found = found = picture.answer(gap) if picture else None
        if found:
            opening = f"{found.machine_name}: the" if found.machine_name else "The"
            self.hint = f"{opening} best cost lies in the gap. Drag to scrub."
            self.show_range(found.viewport)
        self.redraw()

    def _draw(self, painter: QPainter) -> None:
        found, colours, area = self.found, theme(), self.area
        if found is None:
            return
        now = np.minimum(found.now, 100 * found.viewport.top)
        primal, dual, ends = (
            np.clip(self.to_pixels(np.column_stack(places)), -3000, 3000)
            for places in ((found.steps, found.primal), (found.steps, found.dual), ([found.step] * 2, now))
        )
        self.draw_grid(painter, upright=False)
        with unsmoothed(painter):  # the curves cover its edges
            polygon(painter, np.vstack([primal, dual[::-1]]), translucent(colours.glow, 0.35))
        polyline(painter, primal, pen(colours.positive, 1.8))
        polyline(painter, dual, pen(colours.negative, 1.8))
        self.fade_after(painter, ends[0, 0])
        segments(painter, ends[:1], ends[1:], pen(colours.ink, dashed=True))
        for end, colour in zip(ends, (colours.positive, colours.negative), strict=True):
            disc(painter, point(end), 3.5, colour)
        assert self.picture is not None
        w = weight_symbol("w", not self.picture.step.model.schema.preparation.scaling.is_identity)
        cost = f"½‖{w}‖²" + (" with no slack" if found.is_hard else " + C · Σ slack")
        digits = min(digits_apart(found.now, 5), _MOST_DIGITS)
        readings = [
            (f"primal {cost} = {amount(found.now.primal, digits)}", colours.positive),
            (f"dual = {amount(found.now.dual, digits)}", colours.negative),
            (f"gap = {amount(max(found.now.primal - found.now.dual, 0), 3)}", colours.ink),
        ]
        for line, (text, colour) in enumerate(readings):
            write(painter, QRectF(0, 2 + 17 * line, area.width() - 8, 17), text, colour, 12, RIGHT, bold=line == 2)

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self.dragged(pixel)

    def dragged(self, pixel: Floats) -> None:
        if self.found:
            step = np.clip(round(self.to_places(pixel)[0]), self.found.steps[0], self.found.steps[-1])
            self._context.player.go_to(Position(int(step)))
