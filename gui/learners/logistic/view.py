"""Logistic regression's pages, and on the canvas the lines where it becomes sure."""

from PySide6.QtGui import QPainter

from engine.learners.logistic import LogisticRegression
from engine.learners.logistic.path import LogisticPath
from engine.learners.logistic.pictures import SURE, sure_lines
from engine.playback.frames import Picture, Probe
from gui.drawing.strokes import pen, polyline
from gui.learners.logistic.sigmoid import SigmoidPage
from gui.learners.logistic.weights import WeightsPage
from gui.learners.path import PathPage
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.cost import CostPage
from gui.tab.view import LearnerView
from gui.widgets.theme import class_colour


class LogisticView(LearnerView):
    title = "Logistic"
    heading = "From score to probability"
    # So that a run finishes even with a weak penalty, and its digits are those of the minimum.
    learners = (LogisticRegression(tol=1e-8, max_iter=3000),)
    opens_finished = True

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.sigmoid, self.weights, self.cost = SigmoidPage(context, canvas), WeightsPage(context), CostPage(context)
        self.path = PathPage(context, LogisticPath())
        self.pages = self.sigmoid, self.weights, self.cost, self.path

    def probes(self) -> list[Probe]:
        return [Probe(sure_lines, (self.canvas.shown,))]

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        for class_id, line in (picture.answer(sure_lines) or {}).items():
            polyline(painter, self.canvas.to_pixels(line), pen(class_colour(class_id), 1.3, dashed=True))

    def legend(self, picture: Picture) -> str:
        return f"dashed: probability {SURE:.0%}" if picture.answer(sure_lines) else ""
