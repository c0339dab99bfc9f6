"""An experiment's models as pictures: a row of thumbnails, and fans of fits."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPixmap

from engine.arrays import Floats
from engine.experiments.report import ModelResult, Report, spread_over
from engine.experiments.resampling import Fan, FanReport
from engine.experiments.thumbnails import Thumbnail
from engine.explain.expression import Mark
from engine.explain.notation import amount
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.layer import exporting
from gui.drawing.markers import draw_points
from gui.drawing.runs import run_colour
from gui.drawing.strokes import (
    LEFT,
    RIGHT,
    box,
    pen,
    polyline,
    surface_image,
    text_width,
    write,
)
from gui.experiments.charts import RESULT, Opener, lit_result
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import theme, translucent

T = TypeVar("T")
MOST_THUMBNAILS, _GAP, _CAPTION = 8, 10, 36
_TIP = "Click to open it in its tab."


def _pixels(thumbnail: Thumbnail, rect: QRectF, places: Floats) -> Floats:
    view = thumbnail.surface.viewport
    with np.errstate(all="ignore"):
        shares = (places - (view.left, view.top)) / (view.size * (1, -1))
        return shares * (rect.width(), rect.height()) + (rect.left(), rect.top())


def _draw_ground(painter: QPainter, rect: QRectF, thumbnail: Thumbnail) -> None:
    if thumbnail.surface.shades is not None:
        painter.drawImage(rect, surface_image(thumbnail.surface))


def _draw_data(painter: QPainter, rect: QRectF, thumbnail: Thumbnail) -> None:
    radius = round(min(rect.width() / 70, 2.6) + (0.7 if len(thumbnail.places) < 60 else 0.0), 1)
    draw_points(painter, _pixels(thumbnail, rect, thumbnail.places), thumbnail.class_ids, radius=max(radius, 1.2))


def _draw_thumbnail(painter: QPainter, rect: QRectF, thumbnail: Thumbnail) -> None:
    _draw_ground(painter, rect, thumbnail)
    _draw_data(painter, rect, thumbnail)
    stroke = pen(theme().positive, 2) if thumbnail.surface.shades is None else pen(translucent(theme().ink, 0.6))
    polyline(painter, _pixels(thumbnail, rect, thumbnail.surface.line), stroke)


class _Pictures(Diagram):
    def __init__(self, name: str, spotlight: Spotlight, open_result: Opener) -> None:
        super().__init__(name, spotlight)
        self._open = open_result
        self.report: Report | None = None
        self._kept: dict[int, tuple[object, QPixmap]] = {}

    def show_report(self, report: Report) -> None:
        self.report = report
        self.redraw()

    def frame(
        self,
        painter: QPainter,
        rect: QRectF,
        position: int,
        subject: T | None,
        draw: Callable[[QPainter, QRectF, T], None],
    ) -> None:
        """One result's picture, which is drawn again only for another `subject`. None is a blank."""
        assert self.report is not None
        colours, result, mark = theme(), self.report.results[position], Mark(RESULT, position)
        density, rect = abs(painter.deviceTransform().m11()), QRectF(rect.toRect())
        if rect.isEmpty():  # as on a small projector with all its settings out
            return
        if subject is None:
            box(painter, rect, colours.window)
            write(painter, rect, "no fit" if result.refusal else "", colours.warning, 11)
        elif exporting():
            painter.save()
            painter.setClipRect(rect)
            painter.translate(rect.topLeft())
            draw(painter, QRectF(0, 0, rect.width(), rect.height()), subject)
            painter.restore()
        else:
            key = subject, rect.size(), density, colours
            if position not in self._kept or self._kept[position][0] != key:
                pixmap = QPixmap((rect.size() * density).toSize())
                pixmap.setDevicePixelRatio(density)
                pixmap.fill(colours.card)
                with QPainter(pixmap) as inner:
                    inner.setRenderHints(painter.renderHints())
                    draw(inner, QRectF(0, 0, rect.width(), rect.height()), subject)
                self._kept[position] = key, pixmap
            painter.drawPixmap(rect.topLeft(), self._kept[position][1])
        edge = pen(colours.ink, 2) if position == self.report.best else pen(colours.border)
        if self.spotlight.lights(mark):
            edge = pen(colours.glow, 4)
        box(painter, rect, None, edge, 3)
        self.hotspots.append(Hotspot(rect, mark, partial(self._open, position), "" if result.refusal else _TIP))


def _best_grid(area: QRectF, count: int) -> tuple[int, float, float, float]:
    """The columns, their pitch, and a picture's width and height, in the grid that gives the largest pictures."""
    grids = []
    for columns in range(count, 0, -1):
        height = area.height() / -(-count // columns) - _CAPTION - 4
        pitch = min((area.width() - 4 + _GAP) / columns, 2 * height)
        width = min(pitch - _GAP, 1.4 * height)
        grids.append((columns, pitch, width, min(height, 1.2 * width)))
    return max(grids, key=lambda grid: min(grid[2:]))


class ThumbnailRow(_Pictures):
    def __init__(self, spotlight: Spotlight, open_result: Opener) -> None:
        super().__init__("The models", spotlight, open_result)

    def _positions(self, report: Report) -> list[int]:
        """A result that is pointed at in the chart takes a place here, if it has a picture."""
        lit = lit_result(self.spotlight)
        if report.pictured is not None:
            return list(report.pictured)
        usual = spread_over(len(report.results), MOST_THUMBNAILS, report.best)
        return usual if lit in usual else spread_over(len(report.results), MOST_THUMBNAILS, report.best, lit)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.report is None:
            return
        positions = self._positions(self.report)
        columns, pitch, width, height = _best_grid(area, len(positions))
        rows, drop = -(-len(positions) // columns), height + _CAPTION + 4
        left, top = (area.width() - pitch * columns) / 2, (area.height() - rows * drop) / 2 + 2
        results = [self.report.results[position] for position in positions]
        room = all(0 < text_width(result.title, bold=True) < pitch - 4 for result in results)
        for place, (position, result) in enumerate(zip(positions, results, strict=True)):
            down, across = divmod(place, columns)
            rect = QRectF(left + (across + 0.5) * pitch - width / 2, top + down * drop, width, height)
            self.frame(painter, rect, position, result.thumbnail, _draw_thumbnail)
            line = QRectF(left + across * pitch, rect.bottom() + 3, pitch, 17)
            name = result.title if room and self.report.across else result.label
            write(painter, line, name, run_colour(position) if result.trace else None, bold=True)
            self._note(painter, line.translated(0, 16), self.report, result)

    @staticmethod
    def _note(painter: QPainter, line: QRectF, report: Report, result: ModelResult) -> None:
        score = report.measure.write(result.validation) if result.scored else ""
        if result.trace and not score and result.remark != "diverged":
            score = f"cost {amount(result.trace.costs[-1], 3)}"
        text = " · ".join(filter(None, [score, result.remark]))
        write(painter, line, text, theme().test if result.scored else theme().muted, 11)


def _draw_fan(painter: QPainter, rect: QRectF, fan: Fan) -> None:
    colours, curve = theme(), fan.mean.surface.shades is None
    _draw_ground(painter, rect, fan.mean)
    stroke = pen(translucent(colours.positive, 0.4) if curve else translucent(colours.ink, 0.35))
    for line in fan.lines:
        polyline(painter, _pixels(fan.mean, rect, line), stroke)
    _draw_data(painter, rect, fan.mean)
    if curve:
        polyline(painter, _pixels(fan.mean, rect, fan.mean.surface.line), pen(colours.ink, 2))


class Fans(_Pictures):
    def __init__(self, spotlight: Spotlight, open_result: Opener) -> None:
        super().__init__("Fans of fits", spotlight, open_result)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        report = self.report
        if not isinstance(report, FanReport):
            return
        pitch = (area.width() - 4 + 2 * _GAP) / len(report.fans)
        for position, fan in enumerate(report.fans):
            rect = QRectF(2 + position * pitch, 24, pitch - 2 * _GAP, area.height() - 24 - 46)
            heading = QRectF(rect.left(), 2, rect.width(), 20)
            write(painter, heading, report.results[position].label, size=13, align=LEFT, bold=True)
            self.frame(painter, rect, position, fan, _draw_fan)
            if fan:
                name = "share wrong" if report.measure.counts_mistakes else "squared error"
                write(painter, heading, f"{name} {report.measure.write(fan.error)}", theme().muted, align=RIGHT)
                self._draw_parts(painter, QRectF(rect.left(), rect.bottom() + 6, rect.width(), 18), report, fan)

    def _draw_parts(self, painter: QPainter, line: QRectF, report: FanReport, fan: Fan) -> None:
        """Bias and variance as bars, to one scale in all fans."""
        colours = theme()
        for name, part, colour in (
            ("bias² + noise", fan.bias, colours.negative),
            ("variance", fan.variance, colours.positive),
        ):
            write(painter, line, name, colours.muted, 11, LEFT)
            length = max((line.width() - 140) * min(part / report.bar_reach, 1), 1.5)
            box(painter, QRectF(line.left() + 80, line.top() + 4, length, 10), colour, radius=2)
            if part > report.bar_reach:  # broken, to show that it is longer than drawn
                painter.fillRect(QRectF(line.left() + 66 + length, line.top(), 3, line.height()), colours.card)
            figures = line.adjusted(86 + length, 0, 0, 0)
            write(painter, figures, report.measure.write(part), size=11, align=LEFT)
            line = line.translated(0, 18)
