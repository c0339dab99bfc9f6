"""The ensembles' tab. The canvas shows what a member saw of the points and, on request, that member alone."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Flags, Floats, Ints
from engine.explain.expression import Mark
from engine.learners.trees.adaboost import AdaBoost
from engine.learners.trees.boosting import GradientBoosting
from engine.learners.trees.ensemble.pictures import close_up, ensemble_importances, row_marks
from engine.learners.trees.forest import RandomForest
from engine.pictures.surface import Surface
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import CIRCLE, class_shape, marker_radius, stamp
from gui.drawing.strokes import around, box, pen, segments, write
from gui.learners.trees.charts import AlphaPage, OutOfBagPage
from gui.learners.trees.gallery import TreesPage, lit_member
from gui.learners.trees.regions import draw_regions, leaf_mark
from gui.tab.canvas.canvas import Canvas
from gui.tab.canvas.painting import drawn_rows
from gui.tab.context import TabContext
from gui.tab.view import LearnerView
from gui.widgets.theme import class_colour, signed_colour, theme, translucent

_LARGEST_HALO = 40  # pixels


def _see_through(colour: str, opacity: float) -> str:
    return translucent(colour, opacity).name(QColor.NameFormat.HexArgb)


class EnsembleView(LearnerView):
    title = "Ensemble"
    heading = "Inside the ensemble"
    learners = (RandomForest(), AdaBoost(), GradientBoosting())
    opens_finished = True

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__(context, canvas)
        self.gallery = TreesPage(canvas)
        self.pages = self.gallery, OutOfBagPage(context), AlphaPage(context)
        self.impurity = ensemble_importances

    def probes(self) -> list[Probe]:
        member = lit_member(self.context.spotlight)
        marks = Probe(row_marks, (member,))
        return [marks] if member is None else [marks, Probe(close_up, (member, self.canvas.shown))]

    def surface(self, picture: Picture) -> Surface | None:
        member = picture.answer(close_up)
        return member.surface if member else super().surface(picture)

    def _drawn(self, picture: Picture, rows: Ints) -> tuple[Flags, Floats]:
        """Which of these rows the canvas draws, and where."""
        dataset = picture.job.dataset
        drawn = np.zeros(len(dataset), dtype=bool)
        drawn[drawn_rows(dataset)] = True
        return drawn[rows], self.canvas.painting.pixels_of(dataset, rows[drawn[rows]])

    def draw_under(self, painter: QPainter, picture: Picture) -> None:
        member, seen, dataset = picture.answer(close_up), picture.answer(row_marks), picture.job.dataset
        if member:
            draw_regions(painter, self.canvas, member.picture, [])
        if seen is None:
            return
        drawn, pixels = self._drawn(picture, seen.rows)
        if seen.predictions is not None:
            ends = np.column_stack([dataset.coordinates[seen.rows[drawn], 0], seen.predictions[drawn]])
            segments(painter, pixels, self.canvas.to_pixels(ends), pen(theme().muted, 1.5 if len(pixels) < 500 else 1))
            return
        marker = marker_radius(len(dataset))
        radii = np.rint(np.minimum(marker * np.sqrt(seen.areas[drawn]), _LARGEST_HALO)).astype(int)
        by_class = seen.signs is None and dataset.classes is not None
        tones = (
            dataset.target[seen.rows] if by_class else np.zeros(len(drawn)) if seen.signs is None else seen.signs > 0
        )
        groups = tones[drawn].astype(int) * (_LARGEST_HALO + 1) + radii
        for group in np.unique(groups[radii > marker + 0.5]).tolist():
            tone, radius = divmod(group, _LARGEST_HALO + 1)
            colour = class_colour(tone) if by_class else signed_colour(tone)
            stamp(
                painter, pixels[groups == group], CIRCLE, radius, _see_through(colour, 0.22), _see_through(colour, 0.5)
            )

    def draw_over(self, painter: QPainter, picture: Picture) -> None:
        member, seen = picture.answer(close_up), picture.answer(row_marks)
        if seen and seen.left_out is not None:
            dataset = picture.job.dataset
            drawn, pixels = self._drawn(picture, seen.left_out)
            class_ids = np.zeros(len(pixels), int) if dataset.classes is None else dataset.target[seen.left_out[drawn]]
            veil = _see_through(theme().card, 0.72)
            for class_id in np.unique(class_ids).tolist():
                stamp(
                    painter,
                    pixels[class_ids == class_id],
                    class_shape(class_id),
                    marker_radius(len(dataset)),
                    veil,
                    "#00000000",
                )
        if member:
            chip = around(self.canvas.area.center().x(), 20, min(7 * len(member.caption) + 20, 400), 24)
            box(painter, chip, theme().card, pen(theme().border), 8)
            write(painter, chip, member.caption)

    def mark_at(self, place: Floats, picture: Picture) -> Mark | None:
        member = picture.answer(close_up)
        return leaf_mark(member.picture, place) if member and member.position == self.gallery.opened else None

    def legend(self, picture: Picture) -> str:
        seen = picture.answer(row_marks)
        return seen.legend if seen else ""
