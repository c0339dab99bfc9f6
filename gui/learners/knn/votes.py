"""The neighbours of one place in order of distance, and their vote."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.data.dataset import Dataset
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
_TALLEST, _READABLE = 34, 13  # of a line
_NARROWEST, _WIDE, _GUTTER = 300, 560, 20  # of a column of lines
_LARGE = 420  # a list this high has taller lines


def _where(dataset: Dataset, found: Neighbourhood) -> str:
    if found.example is not None:
        return f"point {found.example + 1}"
    x, y = (
        spell_day(value) if title in dataset.dates else figure(value)
        for value, title in zip(found.place, dataset.projection.titles(dataset), strict=True)
    )
    return x if len(dataset.projection.columns) == 1 else f"({x}, {y})"


class VotesPage(Diagram, Page):
    id = "neighbours"
    title = "Neighbours"
    enough_room = 900, 420
    hint = "Move over the canvas to ask anywhere. Click with Why? to hold a place."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Neighbours", context.spotlight)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        found = self.picture.answer(neighbourhood) if self.picture else None
        if found and self.picture:
            self._draw_list(painter, area.adjusted(0, 0, 0, -_FOOT), self.picture, found)
            self._draw_result(painter, area.adjusted(0, area.height() - _FOOT + 6, 0, 0), self.picture, found)

    def _draw_list(self, painter: QPainter, area: QRectF, picture: Picture, found: Neighbourhood) -> None:
        """A long list is folded into columns, if that makes every line readable."""
        count, dataset = len(found.rows), picture.job.dataset
        columns = math.ceil(count / max((area.height() - _HEAD) // _READABLE, 1))
        if columns * _NARROWEST > area.width():
            columns = 1
        lines, width = math.ceil(count / columns), (area.width() + _GUTTER) / columns - _GUTTER
        tallest = _TALLEST if area.height() < _LARGE else 2 * _TALLEST
        height = min(max(area.height() - _HEAD, 1) / lines, tallest)
        for column, first in enumerate(range(0, count, lines)):
            left, ranks = column * (width + _GUTTER), range(first, min(first + lines, count))
            self._draw_column(painter, QRectF(left, 0, width, area.height()), dataset, found, ranks, height)

    def _draw_column(
        self, painter: QPainter, area: QRectF, dataset: Dataset, found: Neighbourhood, ranks: range, height: float
    ) -> None:
        colours, count, asked, left = theme(), len(found.rows), len(found.votes), area.left()
        shows_target = dataset.classes is None or area.width() >= _WIDE
        titles = ["distance", "vote"] if height >= _READABLE else []
        if titles and shows_target:
            titles.insert(1, "y" if dataset.classes is None else "class")
        right = area.right() - 6 - _COLUMN * len(titles)
        if not ranks.start:
            heading = f"Nearest to {_where(dataset, found)}"
            write(painter, QRectF(6, 0, right, _HEAD), heading, align=LEFT, bold=True)
        self._cells(painter, right, QRectF(0, 0, 0, _HEAD), titles, colours.muted)
        middles = _HEAD + height * (np.arange(len(ranks)) + 0.5)
        digits = digits_apart(found.distances if titles else ())
        for rank, middle in zip(ranks if height >= 2 else (), middles, strict=False):
            row = int(found.rows[rank])
            rect, mark = QRectF(left, middle - height / 2, area.width(), height), Mark("row", row)
            self.hotspots.append(Hotspot(rect, mark))
            if self.spotlight.lights(mark) or rank + 1 == asked < count:
                box(painter, rect, colours.glow if self.spotlight.lights(mark) else colours.result)
            if titles:
                write(painter, QRectF(left + 6, rect.top(), _NAMES - 8, height), f"point {row + 1}", align=LEFT)
                cells = [figure(found.distances[rank], digits), figure(found.votes[rank]) if rank < asked else ""]
                if shows_target:
                    target = dataset.target[row]
                    cells.insert(1, figure(target) if dataset.classes is None else dataset.classes[target])
                self._cells(painter, right, rect, cells)
        if not titles:
            write(painter, QRectF(6, _HEAD, _NAMES, 14), "nearest", colours.muted, 11, LEFT)
            write(painter, QRectF(6, area.height() - 14, _NAMES, 14), f"number {count:,}", colours.muted, 11, LEFT)
            reach = f"distance, up to {figure(found.distances[-1])}"
            write(painter, QRectF(0, 0, right, _HEAD), reach, colours.muted, 12, RIGHT)

        own_ranks, start = slice(ranks.start, ranks.stop), left + _NAMES
        lengths = found.distances[own_ranks] / (found.distances[-1] or 1.0) * max(right - start - 10, 0)
        starts, ends = (np.column_stack([start + x, middles]) for x in (np.zeros(len(ranks)), lengths))
        class_ids = None if dataset.classes is None else dataset.target[found.rows[own_ranks]]
        for class_id in [None] if class_ids is None else np.unique(class_ids).tolist():
            own = slice(None) if class_ids is None else class_ids == class_id
            colour = colours.negative if class_id is None else class_colour(class_id)
            stroke = pen(tint(colour, colours.card, 0.55), min(max(height * 0.6, 1), 3))
            segments(painter, starts[own], ends[own], stroke)
        draw_points(painter, ends, class_ids, radius=round(min(max(height * 0.4, 2), 5.5), 1))
        done = min(max(asked - ranks.start, 0), len(ranks))
        to_come = QRectF(left, _HEAD + done * height, area.width(), (len(ranks) - done) * height)
        painter.fillRect(to_come, translucent(colours.card, 0.72))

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
