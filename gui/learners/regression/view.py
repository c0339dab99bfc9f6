"""The regression on the canvas: residuals or squares, the exact fit, and grips on the curve."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine import Regression
from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.learners.regression.algorithm import RegressionRun
from engine.learners.regression.path import RegressionPath
from engine.learners.regression.pictures import COMPARED_DEGREES, compared_curves, exact_curve, grips, sums
from engine.playback.frames import END, START, Picture, Probe
from gui.drawing.strokes import LEFT, RIGHT, pen, polyline, segments, unsmoothed, write
from gui.learners.path import PathPage
from gui.learners.regression.bands import UncertaintyOverlay
from gui.learners.regression.residuals import ResidualsPage
from gui.learners.regression.squares import SquaresPage, sum_colour
from gui.learners.regression.terms import TermsPage
from gui.tab.canvas.canvas import Canvas
from gui.tab.canvas.overlay import Handle
from gui.tab.context import TabContext
from gui.tab.cost import CostPage
from gui.tab.view import LearnerView
from gui.widgets.theme import class_colour, theme, translucent

_MOST_SEGMENTS, _MOST_SQUARES = 400, 120


class RegressionView(LearnerView):
    title = "Regression"
    heading = "Inside the fit"
    learners = (Regression(solver="auto"),)

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.squares = SquaresPage(context)
        self.path = PathPage(context, RegressionPath())
        self.terms, self.residuals = TermsPage(context), ResidualsPage(context)
        self.pages = self.squares, self.terms, CostPage(context), self.path, self.residuals
        self._uncertainty = UncertaintyOverlay(canvas, self.terms, self.residuals)
        self._learner = context.learner
        context.changed.connect(self._show_exact_fit)

    def _show_exact_fit(self) -> None:
        """An exact fit has one step, and the flat line before it says nothing of the new settings."""
        before, self._learner, player = self._learner, self.context.learner, self.context.player
        if self._learner != before and not self._learner.descends and player.goal == START:
            player.go_to(END)

    def probes(self) -> list[Probe]:
        probes, shown = [Probe(sums)], (self.canvas.shown,)
        if self.context.dataset.projection.shows_curve:
            probes += [Probe(exact_curve, shown), Probe(grips), *self._uncertainty.probes()]
            if self.squares.compare.isChecked():
                probes.append(Probe(compared_curves, shown))
        return probes

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        if not picture.job.dataset.projection.shows_curve:
            return
        self._uncertainty.draw(painter, picture)
        self._draw_gaps(painter, picture)
        exact = picture.answer(exact_curve)
        if exact is not None:
            polyline(painter, self.canvas.to_pixels(exact), pen(theme().muted, 1.5, dashed=True))
        for line, (degree, curve) in enumerate((picture.answer(compared_curves) or {}).items()):
            polyline(painter, self.canvas.to_pixels(curve), pen(class_colour(line), 1.6))
            write(
                painter, QRectF(8, 4 + 16 * line, 120, 16), COMPARED_DEGREES[degree], class_colour(line), 12, LEFT, True
            )

    def _draw_gaps(self, painter: QPainter, picture: Picture) -> None:
        """The distances that the chosen sum squares."""
        found, canvas, train = picture.answer(sums), self.canvas, picture.assessment.train
        if found is None:
            return
        name = next(iter(self.context.spotlight.lit("squares")), self.squares.drawn.value)
        mean = np.full(len(train.rows), found[0].mean)
        ends = {
            "sse": (train.target, train.outputs[:, 0]),
            "sst": (train.target, mean),
            "ssr": (train.outputs[:, 0], mean),
        }
        x, colour = picture.job.dataset.coordinates[train.rows, 0], sum_colour(str(name))
        as_squares = self.squares.as_squares.isChecked()
        every = -(-len(x) // (_MOST_SQUARES if as_squares else _MOST_SEGMENTS))
        starts, stops = (
            np.clip(canvas.to_pixels(np.column_stack([x, y])[::every]), -9999, 9999) for y in ends[str(name)]
        )
        if name != "sse":
            level = float(np.clip(canvas.to_pixels(np.array([0.0, found[0].mean]))[1], -99, 9999))
            polyline(painter, np.array([[0, level], [canvas.area.width(), level]]), pen(theme().muted, 1.2))
            write(painter, QRectF(0, level - 18, canvas.area.width() - 6, 16), "mean ȳ", theme().muted, 12, RIGHT)
        if as_squares:
            with unsmoothed(painter):
                painter.setPen(pen(translucent(colour, 0.4)))
                painter.setBrush(translucent(colour, 0.07))
                corners = zip(
                    starts[:, 0].tolist(), starts[:, 1].tolist(), (stops - starts)[:, 1].tolist(), strict=True
                )
                painter.drawRects(
                    [QRectF(left, top, side, side).normalized() for left, top, side in corners if not math.isnan(left)]
                )
        segments(painter, starts, stops, pen(translucent(colour, 0.75)))

    def legend(self, picture: Picture) -> str:
        exact = "dashed: the exact fit" if picture.answer(exact_curve) is not None else ""
        return f"{self._uncertainty.legend(picture)}   {exact}".strip()

    def mark_at(self, place: Floats, picture: Picture) -> Mark | None:
        """A residual stands for its point."""
        if not picture.job.dataset.projection.shows_curve:
            return None
        train, reach = picture.assessment.train, 3 * self.canvas.pixel_size[0]
        near = np.abs(picture.job.dataset.coordinates[train.rows, 0] - place[0]) < reach
        rows = train.rows[near & ((train.target > place[1]) != (train.outputs[:, 0] > place[1]))]
        return Mark("row", int(rows[0])) if len(rows) else None

    def handles(self, picture: Picture) -> list[Handle]:
        places = picture.answer(grips)
        return (
            []
            if places is None
            else [Handle(grip, partial(self._drag, picture, places, i)) for i, grip in enumerate(places)]
        )

    def _drag(self, picture: Picture, places: Floats, index: int, place: Floats, gesture: object) -> None:
        run, moved = picture.step.run, places.copy()
        assert isinstance(run, RegressionRun)
        moved[index] = place
        # Grips that pass each other would fling the curve away.
        if (np.diff(moved[:, 0]) > 0.1 * np.diff(places[:, 0])).all():
            self.context.continue_from("Drag the curve", picture, run.through(moved[:, 0], moved[:, 1]), gesture)
