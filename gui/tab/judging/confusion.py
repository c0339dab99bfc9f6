"""Which classes are taken for which. A cell selects its points on the canvas."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Ints
from engine.data.row_set import flags_of, rows_of_mark
from engine.evaluation.scores import confusion
from engine.explain.expression import Mark
from engine.explain.notation import counted
from engine.pictures.judging import Confusion, confusions
from engine.playback.frames import Picture, Probe
from gui.drawing.diagram import Diagram
from gui.drawing.markers import draw_points
from gui.drawing.strokes import RIGHT, around, box, pen, tint, write
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.judging.page import JudgingPage
from gui.widgets.theme import theme

_SIDES = ("training", "test")
_TOP = 58


class ConfusionPage(Diagram, JudgingPage):
    id = "confusion"
    title = "Confusion"
    hint = "Rows are actual classes, columns are predictions. Click a cell to find its points."
    needs_classes = True

    enough_room = 660, 320

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__("Confusion matrices", context.spotlight)
        self._canvas = canvas

    def probes(self) -> list[Probe]:
        return [Probe(confusions)]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        found = self.picture.answer(confusions) if self.picture else None
        for side, each in enumerate(found or ()):
            half = QRectF(side * area.width() / 2, 0, area.width() / 2, area.height())
            if len(each.rows):
                self._draw_matrix(painter, half, side, each)
            else:
                write(painter, half, "no test points", theme().muted, 13)

    def _draw_matrix(self, painter: QPainter, area: QRectF, side: int, found: Confusion) -> None:
        assert self.picture is not None
        colours, names, counts = theme(), self.picture.job.dataset.classes or (), found.counts
        margin = min(24 + 7 * max(map(len, names)), 84)
        cell = min((area.width() - margin - 14) / len(names), (area.height() - _TOP - 4) / len(names), 76)
        wide = min((area.width() - margin - 14) / len(names), max(cell, 22))  # low cells still hold their counts
        size = wide * len(names)
        left = area.left() + margin + (area.width() - margin - 14 - size) / 2
        title = f"{_SIDES[side]} ({len(found.rows):,})"
        write(painter, around(left + size / 2, 12, 160), title, colours.test if side else colours.ink, 13, bold=True)
        write(painter, around(left + size / 2, 30, 160), "predicted", colours.muted, 11)
        if cell >= 9:
            ids = np.arange(len(names))
            across, down = left + (ids + 0.5) * wide, _TOP + (ids + 0.5) * cell
            draw_points(painter, np.column_stack([across, np.full(len(ids), _TOP - 9)]), ids, radius=4.2)
            draw_points(painter, np.column_stack([np.full(len(ids), left - 9), down]), ids, radius=4.2)
        for actual, name in enumerate(names if cell >= 12 else ()):
            write(painter, QRectF(left - margin, _TOP + actual * cell, margin - 18, cell), name, size=11, align=RIGHT)
        box(painter, QRectF(left, _TOP, size, cell * len(names)), None, pen(colours.border), 0)
        totals, selected = counts.sum(axis=1), self._selected_counts(found)
        # With many classes, only the cells that hold something are worth the time.
        least = 1 if len(names) > 10 else 0
        for actual, predicted in np.argwhere(counts >= least).tolist():
            count, mark = int(counts[actual, predicted]), Mark("confusion", (side, actual, predicted))
            rect = QRectF(left + predicted * wide, _TOP + actual * cell, wide, cell)
            share = round(0.15 + 0.7 * count / totals[actual], 2) if count else 0.0
            painter.fillRect(
                rect.adjusted(1, 1, -1, -1),
                tint(colours.negative if actual == predicted else colours.warning, colours.card, share),
            )
            if cell >= 11 and wide >= 15:
                tone = colours.card if share > 0.55 else colours.ink if count else colours.faint
                write(painter, rect.adjusted(-6, 0, 6, 0), str(count), tone, int(np.clip(cell * 0.42 + 2, 9, 15)))
            if selected is not None and selected[actual, predicted]:
                self._draw_selected(painter, rect, int(selected[actual, predicted]))
            if self.spotlight.lights(mark):
                box(painter, rect, None, pen(colours.glow, 3), 0)
            tip = f"{counted(count, 'point')} of class {names[actual]}, predicted to be {names[predicted]}"
            self.hotspots.append(self.selecting(rect, mark, tip))

    def _selected_counts(self, found: Confusion) -> Ints | None:
        """The matrix of only those rows that are selected in another view."""
        dataset, mark = self._canvas.context.dataset, self.spotlight.selected
        flags = flags_of([mark.key], dataset) if mark and mark.kind == "row" else rows_of_mark(mark, dataset)
        if flags is None or found.rows.max() >= len(flags):
            return None
        chosen = flags[found.rows]
        return confusion(found.actual[chosen], found.predicted[chosen], len(found.counts))

    def _draw_selected(self, painter: QPainter, cell: QRectF, count: int) -> None:
        colours = theme()
        box(painter, cell.adjusted(1, 1, -1, -1), None, pen(colours.glow, 2), 0)
        if cell.height() >= 50:
            chip = QRectF(cell.left() + 4, cell.bottom() - 20, cell.width() - 8, 16)
            box(painter, chip, colours.result)
            write(
                painter, chip, f"{count:,} selected" if chip.width() >= 64 and count < 1000 else f"{count:,}", size=10
            )

    def singled_out(self, picture: Picture) -> Ints | None:
        found, key = picture.answer(confusions), next(iter(self.spotlight.lit("confusion")), None)
        return found[key[0]].rows_in(*key[1:]) if found and isinstance(key, tuple) else None
