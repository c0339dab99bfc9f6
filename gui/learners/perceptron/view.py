"""The perceptron on the canvas: its line, where that was before, and its weight vector."""

import math
from functools import partial

import numpy as np
from PySide6.QtGui import QPainter

from engine import Perceptron
from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.learners.perceptron.algorithm import PerceptronRun
from engine.learners.perceptron.pictures import boundaries, weights_through
from engine.playback.frames import Picture, Probe
from gui.drawing.strokes import around, arrow, pen, polyline, write
from gui.learners.perceptron.unit import UnitPage
from gui.tab.canvas.canvas import Canvas
from gui.tab.canvas.overlay import Handle
from gui.tab.context import TabContext
from gui.tab.cost import WeightSpacePage
from gui.tab.view import LearnerView
from gui.widgets.theme import class_colour, theme


def _weighs_the_axes(picture: Picture) -> bool:
    """Whether the weights are those of the canvas's two axes, in their units."""
    run = picture.step.run
    on_inputs = picture.job.dataset.projection.columns == (0, 1)
    return on_inputs and run.prepared.shape[1] == 2 and run.schema.preparation.scaling.is_identity


class PerceptronView(LearnerView):
    title = "Perceptron"
    heading = "Inside the unit"
    learners = (Perceptron(learning_rate=0.03, max_iter=100, random_state=3),)  # starts far from the answer
    rings_mistakes = True
    draws_boundary = False

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.unit_page = UnitPage(context, canvas)
        self.pages = self.unit_page, WeightSpacePage(context)

    def probes(self) -> list[Probe]:
        return [Probe(boundaries, (self.canvas.shown,))]

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        found, canvas = picture.answer(boundaries), self.canvas
        if found is None:
            return
        for former in filter(None, found.former):
            polyline(painter, canvas.to_pixels(former.across(canvas.shown)), pen(theme().muted, 1.5, dashed=True))
        for unit, line in enumerate(found.now):
            if line is None:
                continue
            colour = theme().ink if len(found.now) == 1 else class_colour(picture.step.run.problem.class_ids[unit])
            ends = canvas.to_pixels(line.across(canvas.shown))
            if self.context.spotlight.lights(Mark("unit", unit)):
                polyline(painter, ends, pen(theme().glow, 8))
            polyline(painter, ends, pen(colour, 2.2))

    def draw_over(self, painter: QPainter, picture: Picture) -> None:
        found, canvas = picture.answer(boundaries), self.canvas
        for unit, line in enumerate(found.now if found else ()):
            if found and line:
                colour = (
                    theme().positive if len(found.now) == 1 else class_colour(picture.step.run.problem.class_ids[unit])
                )
                seen = line.on_screen(canvas.pixel_size)
                foot = seen.foot(canvas.shown.centre)
                start = canvas.to_pixels(foot)
                along = canvas.to_pixels(foot + seen.outward) - start
                # True to scale, unless that would be too short to see or too long to fit.
                direction, length = along / (np.hypot(*along) or 1.0), np.clip(np.hypot(*along), 34, 110)
                arrow(painter, start, start + direction * length, colour, 2.5)
                label, reach = ("w", 11) if self.arrow_is_w(picture) else ("fires", 20)
                x, y = np.clip(start + direction * (length + reach), -99, 9999)
                write(painter, around(x, y, 44), label, colour, 14, bold=True)

    def arrow_is_w(self, picture: Picture) -> bool:
        """The arrow is square to the line on screen. So is w, but only on its own two axes at one scale."""
        across, up = self.canvas.pixel_size
        return _weighs_the_axes(picture) and math.isclose(across, up, rel_tol=0.01)

    def legend(self, picture: Picture) -> str:
        return "dashed: the line before"

    def mark_at(self, place: Floats, picture: Picture) -> Mark | None:
        found, pixel = picture.answer(boundaries), self.canvas.to_pixels(place)
        for unit, line in enumerate(found.now if found else ()):
            foot = line.on_screen(self.canvas.pixel_size).foot(place) if line else None
            if foot is not None and np.hypot(*(self.canvas.to_pixels(foot) - pixel)) < 5:
                return Mark("unit", unit)
        return None

    def handles(self, picture: Picture) -> list[Handle]:
        found, shown = picture.answer(boundaries), self.canvas.shown
        handles = []
        for unit, line in enumerate(found.now if found and _weighs_the_axes(picture) else ()):
            if line:
                grips = line.stretch(shown.centre, 0.6 * shown.size.min())
                handles += [Handle(grip, partial(self._drag, picture, unit, grips, i)) for i, grip in enumerate(grips)]
        return handles

    def _drag(self, picture: Picture, unit: int, grips: Floats, index: int, place: Floats, gesture: object) -> None:
        run = picture.step.run
        assert isinstance(run, PerceptronRun)
        weights = weights_through(run, picture.weights, unit, np.where(np.arange(2)[:, None] == index, place, grips))
        if weights is not None:
            self.context.continue_from("Drag the line", picture, weights, gesture)
