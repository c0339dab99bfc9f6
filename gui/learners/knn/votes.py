"""The neighbours of one place in order of distance, and their vote."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.explain.expression import Mark
from engine.explain.notation import digits_apart, figure, percent, spell_day
from engine.learners.knn.pictures import Neighbourhood, neighbourhood
from engine.playback.frames import Picture
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.markers import draw_points
from gui.drawing.strokes import LEFT, RIGHT, box, pen, segments, tint, write
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import class_colour, theme, translucent

# In pixels:
_NAMES, _COLUMN, _HEAD, _FOOT = 96, 62, 24, 58
_TALLEST, _READABLE = 34, 13


class VotesPage(Diagram, Page):
    id = "neighbours"
    title = "Neighbours"
    hint = "Move over the canvas to ask anywhere. Click with Why? to hold a place."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Neighbours", context.spotlight)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        found = self.picture.answer(neighbourhood) if self.picture else None
        if found and self.picture:
            self._draw_list(painter, area.adjusted(0, 0, 0, -_FOOT), self.picture, found)
            self._draw_result(painter, area.adjusted(0, area.height() - _FOOT + 6, 0, 0), self.picture, found)

    def _draw_list(self, painter: QPainter, area: QRectF, picture: Picture, found: Neighbourhood) -> None:
        dataset, colours, count, asked = picture.job.dataset, theme(), len(found.rows), len(found.votes)
        height = min(max(area.height() - _HEAD, 1) / count, _TALLEST)
        titles = ["distance", *["y"] * (dataset.classes is None), "vote"] if height >= _READABLE else []
        right = area.width() - 6 - _COLUMN * len(titles)
        titles_of_axes = dataset.projection.titles(dataset)
        x, y = (
            spell_day(value) if title in dataset.dates else figure(value)
            for value, title in zip(found.place, titles_of_axes, strict=True)
        )
        where = x if len(dataset.projection.columns) == 1 else f"({x}, {y})"
        where = where if found.example is None else f"point {found.example + 1}"
        write(painter, QRectF(6, 0, right, _HEAD), f"Nearest to {where}", align=LEFT, bold=True)
        self._cells(painter, right, QRectF(0, 0, 0, _HEAD), titles, colours.muted)
        middles = _HEAD + height * (np.arange(count) + 0.5)
        digits = digits_apart(found.distances if titles else ())
        for rank, row in enumerate(found.rows.tolist() if height >= 2 else ()):
            rect, mark = QRectF(0, middles[rank] - height / 2, area.width(), height), Mark("row", row)
            self.hotspots.append(Hotspot(rect, mark))
            if self.spotlight.lights(mark) or rank + 1 == asked < count:
                box(painter, rect, colours.glow if self.spotlight.lights(mark) else colours.result)
            if titles:
                write(painter, QRectF(6, rect.top(), _NAMES - 8, height), f"point {row + 1}", align=LEFT)
                cells = [figure(found.distances[rank], digits)]
                if dataset.classes is None:
                    cells.append(figure(dataset.target[row]))
                self._cells(painter, right, rect, [*cells, figure(found.votes[rank]) if rank < asked else ""])
        if not titles:
            write(painter, QRectF(6, _HEAD, _NAMES, 14), "nearest", colours.muted, 11, LEFT)
            write(painter, QRectF(6, area.height() - 14, _NAMES, 14), f"number {count:,}", colours.muted, 11, LEFT)
            write(
                painter,
                QRectF(0, 0, right, _HEAD),
                f"distance, up to {figure(found.distances[-1])}",
                colours.muted,
                12,
                RIGHT,
            )

        lengths = found.distances / (found.distances[-1] or 1.0) * max(right - _NAMES - 10, 0)
        starts, ends = (np.column_stack([_NAMES + x, middles]) for x in (np.zeros(count), lengths))
        class_ids = None if dataset.classes is None else dataset.target[found.rows]
        for class_id in [None] if class_ids is None else np.unique(class_ids).tolist():
            own = slice(None) if class_ids is None else class_ids == class_id
            colour = colours.negative if class_id is None else class_colour(class_id)
            stroke = pen(tint(colour, colours.card, 0.55), min(max(height * 0.6, 1), 3))
            segments(painter, starts[own], ends[own], stroke)
        draw_points(painter, ends, class_ids, radius=round(min(max(height * 0.4, 2), 5.5), 1))
        top = _HEAD + asked * height
        painter.fillRect(QRectF(0, top, area.width(), (count - asked) * height), translucent(colours.card, 0.72))

    def _cells(self, painter: QPainter, left: float, line: QRectF, texts: list[str], colour: str | None = None) -> None:
        for i, text in enumerate(texts):
            write(painter, QRectF(left + i * _COLUMN, line.top(), _COLUMN, line.height()), text, colour, align=RIGHT)

    def _draw_result(self, painter: QPainter, area: QRectF, picture: Picture, found: Neighbourhood) -> None:
        colours, classes = theme(), picture.job.dataset.classes
        bar = QRectF(6, area.top(), area.width() - 12, 26)
        write(painter, QRectF(6, bar.bottom() + 2, bar.width(), 22), found.sentence, align=LEFT)
        if classes is None:
            box(painter, bar, colours.result)
            write(painter, bar, f"ŷ = {figure(found.outputs[0])}", size=13, bold=True)
            return
        left = bar.left()
        for class_id, share in zip(picture.step.run.problem.class_ids.tolist(), found.outputs.tolist(), strict=True):
            part = QRectF(left, bar.top(), share * bar.width(), bar.height())
            left = part.right()
            if part.width() > 2:
                text = f"{classes[class_id]}  {percent(share)}"
                self.hotspots.append(Hotspot(part, tip=text))
                box(painter, part.adjusted(0, 0, -2, 0), tint(class_colour(class_id), colours.card, 0.5))
                write(painter, part, text if part.width() > 64 else "", bold=True)
