"""What each input would gain in one node: a table if any has labels, and a chart of every threshold of each number."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.explain.notation import amount, digits_apart, figure, spell_day
from engine.learners.trees.formulas import THRESHOLD_DIGITS, spell_threshold
from engine.learners.trees.pictures import GainCurve, Gains, gains
from engine.playback.frames import Probe
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.markers import CIRCLE, stamp
from gui.drawing.strokes import LEFT, RIGHT, around, box, disc, pen, point, polyline, segment, write
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme

_PANEL_WIDTH, _PANEL_HEIGHT = 260, 180  # pixels that one input's chart needs


class GainsPage(Diagram, Page):
    id = "gains"
    title = "Gains"
    hint = "Point at a threshold to see it on the canvas."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Gain against threshold", context.spotlight)
        self._first, self._stride = 0.0, 2
        self._first_row = self._table_bottom = 0.0
        self.plotted: list[tuple[QRectF, GainCurve, Floats]] = []

    def probes(self) -> list[Probe]:
        return [Probe(gains, (self.spotlight.selected,))]

    def scrolled(self, pixel: Floats, notches: float) -> None:
        if pixel[1] < self._table_bottom:
            self._first_row -= 2 * notches
        else:
            self._first -= self._stride * notches
        self.redraw()

    def hotspot_at(self, pixel: Floats) -> Hotspot | None:
        for rect, curve, pixels in self.plotted:
            if rect.contains(point(pixel)) and len(pixels):
                threshold = float(curve.places[np.abs(pixels[:, 0] - pixel[0]).argmin(), 0])
                return Hotspot(rect, Mark("threshold", (curve.feature, threshold)))
        return super().hotspot_at(pixel)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        found, self.plotted = self.picture.answer(gains) if self.picture else None, []
        if found is None:
            return
        may_scroll = len(found.curves) > (1 if found.columns else 2)  # so the heading leaves room to say so
        heading = QRectF(0, 2, area.width() - (110 if may_scroll else 0), 18)
        write(painter, heading, found.title, theme().muted, 12, LEFT)
        self._table_bottom = self._draw_table(painter, area, found) if found.columns else 0.0
        if found.curves:
            self._draw_charts(painter, area.adjusted(0, max(self._table_bottom, 24), 0, 0), found)
        elif not found.columns:
            write(painter, area, "No question parts these points.", theme().muted)

    def _draw_table(self, painter: QPainter, area: QRectF, found: Gains) -> float:
        """A row for each input, with its best question. Returns where the table ends."""
        colours, count, by_ratio = theme(), len(found.columns), found.columns[0].ratio is not None
        room = area.height() * (0.56 if found.curves else 1) - 44
        pitch = float(np.clip(room / count, 18, 44))
        fitting = min(max(int(room / pitch + 1e-6), 1), count)
        self._first_row = float(np.clip(self._first_row, 0, count - fitting))
        first, size = int(self._first_row), 14 if pitch > 36 and area.width() > 700 else 12
        titles = ("gain", "ratio") if by_ratio else ("gain",)
        bar_left, numbers_left = min(0.42 * area.width(), 320), area.width() - 66 * len(titles) - 8
        extent = f"question ({first + 1}–{first + fitting} of {count:,}: scroll)" if fitting < count else "question"
        write(painter, QRectF(8, 24, numbers_left, 18), extent, colours.muted, 11, LEFT)
        for place, title in enumerate(titles):
            write(painter, QRectF(numbers_left + 66 * place, 24, 66, 18), title, colours.muted, 11, RIGHT)
        top = max(each.merit for each in found.columns) or 1.0
        for place, each in enumerate(found.columns[first : first + fitting]):
            line = QRectF(0, 44 + pitch * place, area.width(), pitch - 2)
            if each.wins or self.spotlight.lights(each.mark):
                box(painter, line, colours.glow if self.spotlight.lights(each.mark) else colours.result)
            write(
                painter,
                QRectF(8, line.top(), bar_left - 16, line.height()),
                f"{each.question}?",
                None,
                size,
                LEFT,
                each.wins,
            )
            length = (numbers_left - bar_left - 4) * each.merit / top
            bar = QRectF(bar_left, line.center().y() - pitch / 5, length, pitch / 2.5)
            box(painter, bar, colours.positive if each.wins else colours.negative, radius=3)
            for column, value in enumerate((each.gain, each.ratio)[: len(titles)]):
                cell = QRectF(numbers_left + 66 * column, line.top(), 66, line.height())
                write(painter, cell, amount(value), None, size, RIGHT, each.wins)
            self.hotspots.append(Hotspot(line, each.mark, tip=each.question))
        return 44 + pitch * fitting

    def _draw_charts(self, painter: QPainter, area: QRectF, found: Gains) -> None:
        count = len(found.curves)
        rows = min(count, max(int(area.height()) // _PANEL_HEIGHT, 1 if found.columns else 2))
        columns = min(-(-count // rows), max(int(area.width()) // _PANEL_WIDTH, 1))
        rows, self._stride = min(rows, -(-count // columns)), columns * rows if rows == 1 else max(columns, 2)
        self._first = float(np.clip(self._first, 0, max(count + -count % self._stride - columns * rows, 0)))
        first = int(self._first) // self._stride * self._stride
        curves = found.curves[first : first + columns * rows]
        more = f"{first + 1}–{first + len(curves)} of {count:,}: scroll" if count > len(curves) else ""
        write(painter, QRectF(0, 2, area.width() - 4, 18), more, theme().muted, 11, RIGHT)
        width, height = area.width() / columns, area.height() / rows
        top = max(curve.peak for curve in found.curves)
        for place, curve in enumerate(curves):
            cell = QRectF(width * (place % columns), area.top() + height * (place // columns), width, height)
            self._draw_panel(painter, cell.adjusted(52, 20, -10, -20), curve, found, top)

    def _draw_panel(self, painter: QPainter, rect: QRectF, curve: GainCurve, found: Gains, top: float) -> None:
        assert self.picture is not None
        colours, is_date = theme(), self.picture.step.model.schema.preparation.features[curve.feature].is_date
        winner = found.winner if found.winner and found.winner[0] == curve.feature else None

        def to_pixels(places: Floats) -> Floats:
            shares = (places - (curve.low, 0)) / (curve.high - curve.low or 1.0, top or 1.0)
            return shares * (rect.width(), -rect.height()) + (rect.left(), rect.bottom())

        levels = [(rect.top(), top, colours.grid)] if top else []
        for y, value, colour in [*levels, (rect.bottom(), 0, colours.faint)]:
            segment(painter, (rect.left(), y), (rect.right(), y), pen(colour))
            write(painter, QRectF(rect.left() - 52, y - 8, 47, 16), amount(value, 2), colours.muted, 11, RIGHT)
        write(painter, around(rect.left() - 18, rect.center().y(), 30), "gain", colours.muted, 11)
        below = QRectF(rect.left(), rect.bottom() + 2, rect.width(), 16)
        ends = curve.low, curve.high
        low, high = (spell_day(end) if is_date else figure(end, digits_apart(ends)) for end in ends)
        write(painter, below, low, colours.muted, 11, LEFT)
        write(painter, below, high, colours.muted, 11, RIGHT)
        margin = 7 * max(len(low), len(high)) + 4
        write(painter, below.adjusted(margin, 0, -margin, 0), curve.name, colours.ink, 12, bold=bool(winner))
        pixels, colour = to_pixels(curve.places), colours.positive if winner else colours.negative
        self.plotted.append((rect.adjusted(0, -10, 0, 10), curve, pixels))
        if not len(pixels):
            write(painter, rect, "no threshold is possible", colours.muted)
        polyline(painter, pixels, pen(colour, 1.6))
        if len(pixels) <= 40:
            stamp(painter, pixels, CIRCLE, 2.5, colour, colours.card, 0.5)
        pointed = [
            key[1] for key in self.spotlight.lit("threshold") if isinstance(key, tuple) and key[0] == curve.feature
        ]
        readings = curve.places[np.isin(curve.places[:, 0], pointed)].tolist()
        if winner and not readings:
            readings = [winner[1:]]
        for threshold, gain in readings:
            pixel = to_pixels(np.array([threshold, gain]))
            segment(painter, pixel, (pixel[0], rect.bottom()), pen(colours.ink, dashed=True))
            disc(painter, point(pixel), 4.5, colour, pen(colours.card, 1.5))
            place = spell_threshold(threshold, curve.gap_at(threshold), is_date, THRESHOLD_DIGITS)
            text = f"{'' if pointed else 'best: '}≤ {place} gains {amount(gain)}"
            width = min(6.1 * len(text) + 12, rect.width())
            x = float(np.clip(pixel[0], rect.left() + width / 2, rect.right() - width / 2))
            chip = around(x, pixel[1] - 14, width, 16)
            box(painter, chip, colours.glow if pointed else colours.result)
            write(painter, chip, text, size=11)
