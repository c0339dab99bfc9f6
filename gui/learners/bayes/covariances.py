"""The discriminants' covariances, as matrices whose cells are shaded by the correlation."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.explain.expression import Mark
from engine.explain.notation import figure
from engine.learners.bayes.discriminants.pictures import Matrices, matrices
from engine.learners.bayes.discriminants.settings import Discriminant
from engine.playback.frames import Picture, Probe
from gui.drawing.diagram import Hotspot
from gui.drawing.markers import draw_class
from gui.drawing.strokes import LEFT, RIGHT, box, tint, write
from gui.learners.bayes.priors import PRIORS_HEIGHT, PriorsPage
from gui.tab.context import TabContext
from gui.widgets.theme import signed_colour, theme

# In pixels:
_TITLE, _HEAD, _GAP = 24, 18, 14
_NUMBERED, _NAMED, _LARGEST = 40, 13, 130  # the width of a cell


class CovariancesPage(PriorsPage):
    id = "covariances"
    title = "Covariances"
    enough_room = 900, 460
    hint = "Shaded by the correlation within a class."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Covariances", context.spotlight)

    def suits(self, context: TabContext) -> bool:
        return isinstance(context.learner, Discriminant)

    def probes(self) -> list[Probe]:
        return [Probe(matrices)]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (picture := self.picture) is None:
            return
        self.draw_priors(painter, picture, area.width())
        area, found = area.adjusted(0, PRIORS_HEIGHT, 0, 0), picture.answer(matrices)
        if found is None or not picture.step.state.stopped:
            note = "No input varies." if picture.step.state.stopped else "The covariances come at step 3."
            write(painter, area, note if matrices in picture.answers else "", theme().muted, 13)
            return
        count, model = len(found.covariances), picture.step.model
        if len(found.names) < len(model.columns) or count < len(model.covariances):
            note = (
                f"{len(found.names)} of {len(model.columns):,} inputs, {count} of {len(model.covariances):,} matrices"
            )
            write(painter, QRectF(0, area.bottom() - 16, area.width(), 16), note, theme().muted, 11, RIGHT)
            area.adjust(0, 0, 0, -16)
        across = max(range(1, count + 1), key=lambda n: min(area.width() / n, area.height() / math.ceil(count / n)))
        width, height = (area.width() + _GAP) / across - _GAP, area.height() / math.ceil(count / across)
        for matrix in range(count):
            line, place = divmod(matrix, across)
            panel = QRectF(place * (width + _GAP), area.top() + line * height, width, height)
            self._draw_matrix(painter, panel, picture, found, matrix)

    def _draw_matrix(self, painter: QPainter, panel: QRectF, picture: Picture, found: Matrices, matrix: int) -> None:
        colours, model, size = theme(), picture.step.model, len(found.names)
        tall = min((panel.height() - _TITLE - _HEAD - 4) / size, 0.75 * _LARGEST)
        names = min(7 * max(map(len, found.names)) + 10, 0.3 * panel.width()) if tall >= _NAMED else 0
        wide = min((panel.width() - names) / size, max(tall * 4 / 3, 1.5 * _NUMBERED), _LARGEST)
        left = panel.center().x() - (size * wide - names) / 2
        title = QRectF(left, panel.center().y() - (size * tall + _TITLE + _HEAD) / 2, panel.right() - left, _TITLE)
        mark = None if model.is_linear else Mark("class", matrix)
        if mark is None:
            write(painter, title, "Σ, shared", align=LEFT, bold=True)
        else:
            if self.spotlight.lights(mark):
                box(painter, QRectF(left - 3, title.top(), size * wide + 3, _TITLE), colours.glow)
            draw_class(painter, np.array([left + 5, title.center().y()]), picture.step.run.problem.class_ids[matrix])
            write(painter, title.adjusted(14, 0, 0, 0), f"Σ for {model.class_name(matrix)}", align=LEFT, bold=True)
        top, numbered = title.bottom() + _HEAD, wide >= _NUMBERED and tall >= _NAMED
        for i, name in enumerate(found.names):
            if names:
                write(painter, QRectF(left - names, top + i * tall, names - 6, tall), name, colours.muted, 11, RIGHT)
            if numbered:
                write(painter, QRectF(left + i * wide, title.bottom(), wide - 2, _HEAD), name, colours.muted, 11)
            for j, r in enumerate(found.correlations[matrix, i].tolist()):
                cell = QRectF(left + j * wide, top + i * tall, wide - min(wide / 10, 2), tall - min(tall / 10, 2))
                shade = tint(signed_colour(r), colours.card, 0.06 + round(abs(r) * 20) / 40)
                painter.fillRect(cell, QColor(colours.chosen) if i == j else shade)
                value = found.covariances[matrix, i, j]
                if numbered:
                    write(painter, cell, figure(value, 4 if wide >= 56 else 2), size=15 if wide > 90 else 11)
                    tip = f"Σ({name}, {found.names[j]}) = {figure(value)}, a correlation of {figure(r, 2)}"
                    self.hotspots.append(Hotspot(cell, mark, tip=tip))
        if not numbered:
            self.hotspots.append(Hotspot(QRectF(left, top, size * wide, size * tall), mark, tip="Enlarge for numbers."))
