"""The SVM on the canvas: margins, support vectors, slack and the working pair."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from engine import SVM
from engine.arrays import Floats, Ints
from engine.learners.svm.pictures import Margins, Shares, SingleMachine, margins, shares
from engine.pictures.surface import Surface
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import CIRCLE, draw_rings, marker_radius, stamp
from gui.drawing.strokes import pen, polyline, segments, tint
from gui.learners.svm.gap import GapPage
from gui.learners.svm.machines import MachinesPage, chosen_machine
from gui.learners.svm.multipliers import MultipliersPage, draw_pair
from gui.learners.svm.shares import SharesPage, share_colour
from gui.tab.canvas.canvas import Canvas
from gui.tab.canvas.painting import MOST_DRAWN, drawn_rows
from gui.tab.context import TabContext
from gui.tab.pointing import asked_place
from gui.tab.view import LearnerView
from gui.widgets.theme import class_colour, theme, translucent

_MOST_SPOKES = 40


class SVMView(LearnerView):
    title = "SVM"
    heading = "Inside the SVM"
    learners = (SVM(standardize=False, epsilon=0.3),)  # a tube wide enough to see
    opens_finished = True
    draws_boundary = False

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.multipliers, self.gap = MultipliersPage(context), GapPage(context)
        self.shares, self.machines = SharesPage(context), MachinesPage(context)
        self.pages = self.multipliers, self.gap, self.shares, self.machines
        canvas.pointer_moved.connect(self._follow_pointer)

    def _follow_pointer(self) -> None:
        if self.shares.isVisible():
            self.context.player.refresh()

    def probes(self) -> list[Probe]:
        place = asked_place(self.canvas) if self.shares.isVisible() else self.canvas.why_place
        dataset = self.context.dataset
        if place is None and self.shares.isVisible() and not self.canvas.isVisible() and len(dataset):
            x, y = dataset.coordinates[dataset.is_test.argmin()].tolist()  # there is no canvas to point at
            place = x, y
        asked = [Probe(shares, (place,))] if place else []
        return [Probe(margins, (self.canvas.shown, chosen_machine(self.context))), *asked]

    def _pixels(self, picture: Picture, rows: Ints) -> Floats:
        """Not a number for the rows of a crowd that are not drawn."""
        dataset = picture.job.dataset
        pixels = self.canvas.painting.pixels_of(dataset, rows)
        if len(dataset) > MOST_DRAWN:
            pixels[~np.isin(rows, drawn_rows(dataset))] = np.nan
        return pixels

    def _alone(self, picture: Picture) -> SingleMachine | None:
        found = picture.answer(margins)
        return found.alone if found else None

    def surface(self, picture: Picture) -> Surface | None:
        alone = self._alone(picture)
        return alone.surface if alone else super().surface(picture)

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        found, canvas, colours = picture.answer(margins), self.canvas, theme()
        if found is None:
            return
        if found.alone is None:
            self._draw_lines(painter, picture, found)
        radius, loose = marker_radius(len(picture.job.dataset)), self._pixels(picture, found.slack)
        if found.feet is None:
            pink = tint(colours.positive, colours.card, 0.45).name()
            stamp(painter, loose, CIRCLE, radius * 1.3 + 1.5, pink, pink)
        else:
            feet = found.feet_on_screen(picture.job.dataset.coordinates[found.slack], canvas.pixel_size)
            segments(painter, loose, canvas.to_pixels(feet), pen(colours.positive, 1.5 if len(loose) < 150 else 1.0))
        draw_rings(painter, self._pixels(picture, found.support), radius * 1.3 + 2, colours.ink, min(radius / 4, 1.1))
        asked = picture.answer(shares)
        if asked:
            self._draw_spokes(painter, picture, asked)

    def _draw_lines(self, painter: QPainter, picture: Picture, found: Margins) -> None:
        canvas, colours = self.canvas, theme()
        for class_id, edge in found.edges:
            colour = colours.positive if class_id is None else class_colour(class_id)
            polyline(painter, canvas.to_pixels(edge), pen(colour, 1.5, dashed=True))
        surface = self.surface(picture)
        if surface and surface.shades is not None:
            width = 1.6 if len(found.edges) == 2 else 1.0
            polyline(painter, canvas.to_pixels(surface.line), pen(colours.ink, width))

    def _draw_spokes(self, painter: QPainter, picture: Picture, asked: Shares) -> None:
        """A line to each support vector, as wide as its share."""
        centre = self.canvas.to_pixels(np.array([asked.place]))
        ends = self.canvas.painting.pixels_of(picture.job.dataset, asked.rows[:_MOST_SPOKES])
        for end, value in zip(ends, asked.values, strict=False):
            width = 5 * abs(value) / (abs(asked.values[0]) or 1.0)
            if width > 0.25:
                segments(painter, centre, end[None], pen(translucent(share_colour(asked, value), 0.5), width))

    def draw_over(self, painter: QPainter, picture: Picture) -> None:
        dataset, found, alone = picture.job.dataset, picture.answer(margins), self._alone(picture)
        if found and alone:
            veil = translucent(theme().card, 0.62).name(QColor.NameFormat.HexArgb)
            stamp(
                painter,
                self._pixels(picture, alone.other_rows),
                CIRCLE,
                marker_radius(len(dataset)) * 1.15,
                veil,
                veil,
                0,
            )
            self._draw_lines(painter, picture, found)  # over the veil
        if not self.canvas.why_place and (alone is None or alone.in_training):
            draw_pair(painter, self.canvas.painting.pixels_of(dataset, picture.explanation.marked("row")))

    def legend(self, picture: Picture) -> str:
        alone = self._alone(picture)
        return f"{f'only {alone.name}    ' if alone else ''}ring: support vector    pink: slack"
