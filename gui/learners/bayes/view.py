"""Naive Bayes and the discriminants on the canvas: each class's bells along the axes, and its ellipses."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.learners.bayes import NaiveBayes
from engine.learners.bayes.discriminants import LDA, QDA
from engine.learners.bayes.discriminants.pictures import projection
from engine.learners.bayes.pictures import Footprint, footprint
from engine.playback.frames import Picture, Probe
from gui.drawing.hit_testing import distance_to_line
from gui.drawing.strokes import pen, segments
from gui.learners.bayes.covariances import CovariancesPage
from gui.learners.bayes.likelihoods import LikelihoodsPage
from gui.learners.bayes.projection import ProjectionPage
from gui.learners.bayes.shapes import CROWD, draw_outline, fill_outline, is_lit
from gui.learners.bayes.words import WordsPage
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.view import LearnerView
from gui.widgets.theme import class_colour, theme, translucent

_BELL_HEIGHT = 48  # pixels
_GRIP, _TICK = 5, 7


class NaiveBayesView(LearnerView):
    title = "Naive Bayes"
    heading = "What each class looks like"
    learners = (NaiveBayes(), LDA(), QDA())
    opens_finished = True

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.likelihoods, self.words = LikelihoodsPage(context), WordsPage(context)
        self.projection, self.covariances = ProjectionPage(context), CovariancesPage(context)
        self.pages = self.likelihoods, self.words, self.projection, self.covariances

    def probes(self) -> list[Probe]:
        return [Probe(footprint, (self.canvas.shown,)), Probe(projection)]

    def bells(self, found: Footprint) -> Iterator[tuple[int, int, Floats]]:
        """Each bell's input, class and pixels. They stand on the bottom and left edges."""
        for side, curves in enumerate(found.sides):
            if curves:
                pixels = self.canvas.to_pixels(np.stack([curves.values] * 2, axis=-1))
                rise = curves.heights * _BELL_HEIGHT + 1
                pixels[..., 1 - side] = rise if side else self.canvas.area.height() - rise
                yield from ((curves.source, label, bell) for label, bell in enumerate(pixels))

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        found, spotlight = picture.answer(footprint), self.context.spotlight
        if found is None:
            return
        class_ids = picture.step.run.problem.class_ids
        roomy = len(class_ids) <= CROWD
        for label, (inner, *outer) in enumerate(found.rings):
            lit = any(is_lit(spotlight, curves.source, label) for curves in found.sides if curves)
            draw_outline(painter, self.canvas.to_pixels(inner), class_ids[label], lit, 2 if roomy and outer else 1)
            for ring in outer if roomy or lit else ():
                draw_outline(painter, self.canvas.to_pixels(ring), class_ids[label], False, 1)
        self._draw_projection(painter, picture)
        bells = list(self.bells(found))
        # On paper first, or a bell over another class's ground would turn muddy.
        for _, _, pixels in bells if roomy else ():
            fill_outline(painter, pixels, translucent(theme().card, 0.9))
        for source, label, pixels in bells:
            lit = is_lit(spotlight, source, label)
            if roomy or lit:
                fill_outline(painter, pixels, translucent(class_colour(class_ids[label]), 0.4))
            draw_outline(painter, pixels, class_ids[label], lit, 1.6 if roomy else 1)

    def _draw_projection(self, painter: QPainter, picture: Picture) -> None:
        """LDA's first direction, with a tick where each training point falls on it."""
        found = picture.answer(projection)
        if found is None or found.line is None:
            return
        (centre, step), along = found.line, found.places[:, :1]
        middle, further = self.canvas.to_pixels(np.array([centre, centre + step]))
        unit = (further - middle) / (np.hypot(*(further - middle)) or 1.0)
        reach, tick = unit * (self.canvas.area.width() + self.canvas.area.height()), unit[::-1] * (-_TICK, _TICK)
        segments(painter, (middle - reach)[None], (middle + reach)[None], pen(theme().ink, 1.2, dashed=True))
        feet, class_ids = self.canvas.to_pixels(centre + along * step), picture.step.run.problem.class_ids
        for label, class_id in enumerate(class_ids):
            own = feet[found.labels == label]  # neighbouring classes take opposite sides, so neither hides the other
            segments(painter, own, own + (tick if label % 2 else -tick), pen(class_colour(class_id)))

    def draw_over(self, painter: QPainter, picture: Picture) -> None:
        found = picture.answer(footprint)
        if found and found.centres is not None:
            centres = self.canvas.to_pixels(found.centres)
            for colour, reach, width in (theme().card, 7, 4), (theme().ink, 6, 1.8):
                for arm in reach * np.eye(2):
                    segments(painter, centres - arm, centres + arm, pen(colour, width))

    def mark_at(self, place: Floats, picture: Picture) -> Mark | None:
        found, pixel = picture.answer(footprint), self.canvas.to_pixels(place)
        if found is None:
            return None
        lines = [(Mark("likelihood", (source, label)), pixels) for source, label, pixels in self.bells(found)]
        for label, rings in enumerate(found.rings):
            drawn = rings if len(found.rings) <= CROWD else rings[:1]
            lines += [(Mark("class", label), self.canvas.to_pixels(ring)) for ring in drawn]
        gaps = [distance_to_line(pixels, pixel) for _, pixels in lines]
        return lines[gaps.index(min(gaps))][0] if gaps and min(gaps) <= _GRIP else None

    def legend(self, picture: Picture) -> str:
        found = picture.answer(footprint)
        if not (found and found.rings):
            return ""
        if found.centres is None:
            return "lines: mean ± σ"
        ellipses = "ellipses: σ and 2σ" if len(found.rings) <= CROWD else "ellipses: σ"
        projected = picture.answer(projection)
        return f"{ellipses}    dashed: projection" if projected and projected.line is not None else ellipses
