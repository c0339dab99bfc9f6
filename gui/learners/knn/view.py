"""The kNN on the canvas: the neighbourhood of the pointer."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine import KNN
from engine.learners.knn.pictures import neighbourhood
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import draw_rings, marker_radius
from gui.drawing.strokes import disc, pen, point, polygon, polyline, segments
from gui.learners.knn.choosing import ChooseKPage
from gui.learners.knn.votes import VotesPage
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.pointing import asked_place
from gui.tab.view import LearnerView
from gui.widgets.theme import class_colour, theme, translucent

_MOST_SPOKES = 60


class KNNView(LearnerView):
    title = "kNN"
    heading = "Nothing is trained"
    learners = (KNN(standardize=False),)
    opens_finished = True

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.votes, self.choose_k = VotesPage(context), ChooseKPage(context)
        self.pages = self.votes, self.choose_k
        canvas.pointer_moved.connect(context.player.refresh)

    def probes(self) -> list[Probe]:
        return [Probe(neighbourhood, (asked_place(self.canvas),))]

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        found, canvas, colours, dataset = picture.answer(neighbourhood), self.canvas, theme(), picture.job.dataset
        if found is None or not len(found.votes):
            return
        outline = np.clip(canvas.to_pixels(found.outline), -20_000, 20_000)
        if len(outline) == 2:
            (left, _), (right, _) = outline
            height = canvas.area.height()
            painter.fillRect(QRectF(left, 0, right - left, height), translucent(colours.glow, 0.22))
            segments(painter, outline * (1, 0), outline * (1, 0) + (0, height), pen(colours.muted))
        elif len(outline):
            polygon(painter, outline, translucent(colours.card, 0.55))
            polyline(painter, outline, pen(colours.ink, 1.3))
        rows, centre = found.rows[: len(found.votes)], canvas.to_pixels(found.place[None])
        ends = canvas.painting.pixels_of(dataset, rows)
        for row, end, vote in zip(rows[:_MOST_SPOKES], ends, found.votes / found.votes.max(), strict=False):
            colour = colours.negative if dataset.classes is None else class_colour(dataset.target[row])
            segments(painter, centre, end[None], pen(colour, 0.6 + vote * (1.4 if len(rows) < 20 else 0.4)))
        radius = marker_radius(len(dataset)) * 1.3 + 2
        if not picture.step.state.stopped:
            draw_rings(painter, ends[-1:], radius + 3, colours.glow, 5)
        if not canvas.why_place:  # which rings them itself
            draw_rings(painter, ends, radius, colours.ink, 1.0)

    def draw_over(self, painter: QPainter, picture: Picture) -> None:
        found = picture.answer(neighbourhood)
        if found and not self.canvas.why_place:
            pixel = self.canvas.to_pixels(found.place)
            if (np.abs(pixel) < 9999).all():
                disc(painter, point(pixel), 3.2, theme().ink, pen(theme().card, 1.2))

    def legend(self, picture: Picture) -> str:
        dataset = picture.job.dataset
        return "ring: neighbour" + ("    other inputs count too" if dataset.projection.is_slice(dataset) else "")
