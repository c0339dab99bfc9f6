"""Charts of an experiment's results. Pointing at one lights it everywhere, and a click opens it."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.data.viewport import Viewport
from engine.experiments.chart_axes import ChartAxis, darkness
from engine.experiments.heat_map import HeatReport
from engine.experiments.report import Report
from engine.explain.expression import Mark
from gui.drawing.baseline import draw_baseline
from gui.drawing.markers import CIRCLE, draw_star, stamp
from gui.drawing.plot import Plot
from gui.drawing.strokes import LEFT, around, box, pen, point, polygon, polyline, segments, text_width, tint, write
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import theme, translucent

RESULT = "result"  # the kind of mark; its key is the result's position in the report
Opener = Callable[[int], None]


def lit_result(spotlight: Spotlight) -> int | None:
    return next(iter(spotlight.lit_indices(RESULT)), None)


def draw_legend(painter: QPainter, left: float, top: float, entries: Sequence[tuple[str, str]]) -> None:
    """Names and their colours, in a row."""
    for name, colour in entries:
        width = text_width(name) + 4
        box(painter, QRectF(left - 4, top, width + 24, 18), translucent(theme().card, 0.85))
        box(painter, QRectF(left, top + 4, 10, 10), colour, radius=3)
        write(painter, QRectF(left + 15, top, width, 18), name, align=LEFT)
        left += width + 28


class ResultChart(Plot):
    """A chart of an experiment's results. Override `chart_axes`, `draw` and `result_at`."""

    name: str  # for screen readers

    def __init__(self, spotlight: Spotlight, open_result: Opener) -> None:
        super().__init__(self.name)
        self.spotlight, self._open = spotlight, open_result
        self.report: Report | None = None
        self.across = self.up = ChartAxis(0, 1, ())
        self.add_layer(self._draw)
        spotlight.changed.connect(self.redraw)

    def chart_axes(self, report: Report) -> tuple[ChartAxis, str, ChartAxis, str]:
        """Across and up, each with its title."""
        raise NotImplementedError

    def draw(self, painter: QPainter, report: Report) -> None:
        raise NotImplementedError

    def result_at(self, pixel: Floats, report: Report) -> int | None:
        position = round(float(self.to_places(pixel)[0]))
        return position if 0 <= position < len(report.results) else None

    def show_report(self, report: Report) -> None:
        self.report = report
        across, across_title, up, up_title = self.chart_axes(report)
        for side, old, new in (("bottom", self.across, across), ("left", self.up, up)):
            if new != old:
                self.axis(side).setTicks([list(new.ticks)] if new.ticks else None)
        self.across, self.up = across, up
        self.set_titles(across.titled(across_title), up.titled(up_title))
        self.show_range(Viewport(across.low, across.high, up.low, up.high))
        self.redraw()

    def pixels(self, across: object, up: object) -> Floats:
        """Values under a logarithmic axis lie on its floor."""
        heights = np.maximum(self.up.place(up), self.up.low)
        return self.to_pixels(np.column_stack([self.across.place(across), heights]))

    def _draw(self, painter: QPainter) -> None:
        if self.report:
            self.draw(painter, self.report)

    def draw_levels(self, painter: QPainter) -> None:
        heights = [place for place, _ in self.up.ticks]
        starts, ends = (
            self.to_pixels(np.column_stack([np.full(len(heights), x), heights])).round() + 0.5
            for x in (self.across.low, self.across.high)
        )
        segments(painter, starts, ends, pen(theme().grid))

    def error_pixels(self, across: object, errors: object, report: Report) -> Floats:
        return self.pixels(across, report.measure.shown(np.asarray(errors, dtype=float)))

    def mark_baseline(self, painter: QPainter, report: Report) -> None:
        measure = report.measure
        height = float(self.up.place(measure.shown(measure.baseline)))
        draw_baseline(painter, self, height, f"{measure.guess}: {measure.write(measure.baseline)}")

    def _pointed(self, pixel: Floats | None) -> int | None:
        if pixel is None or self.report is None or not self.area.contains(point(pixel)):
            return None
        return self.result_at(pixel, self.report)

    def hovered(self, pixel: Floats | None) -> None:
        position = self._pointed(pixel)
        self.spotlight.point_at(None if position is None else Mark(RESULT, position))
        self.viewport().setCursor(Qt.CursorShape.ArrowCursor if position is None else Qt.CursorShape.PointingHandCursor)

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        position = self._pointed(pixel)
        if position is not None and button == Qt.MouseButton.LeftButton:
            self._open(position)

    def light_column(self, painter: QPainter, position: float) -> None:
        left, right = self.to_pixels(np.array([[position - 0.5, 0], [position + 0.5, 0]]))[:, 0]
        box(painter, QRectF(left, 0, right - left, self.area.height()), translucent(theme().glow, 0.3))


class ErrorCurves(ResultChart):
    """Training and validation error, result by result."""

    name = "Training and validation error"

    def chart_axes(self, report: Report) -> tuple[ChartAxis, str, ChartAxis, str]:
        labels = [result.label for result in report.results]
        errors = [error for result in report.results for error in (result.training, result.validation)]
        return ChartAxis.of_labels(labels), report.across, report.measure.chart_axis(errors), report.measure.name

    def draw(self, painter: QPainter, report: Report) -> None:
        colours, results, noun = theme(), report.results, report.measure.noun
        if (lit := lit_result(self.spotlight)) is not None:
            self.light_column(painter, lit)
        self.draw_levels(painter)
        self.mark_baseline(painter, report)
        scored = [i for i, result in enumerate(results) if result.scored]
        lows, highs = (
            self.error_pixels(scored, [end(results[i].errors[:, 1]) for i in scored], report) for end in (min, max)
        )
        polygon(painter, np.clip([*lows, *highs[::-1]], -5000, 5000), translucent(colours.test, 0.12))
        positions = np.arange(len(results))
        training = self.error_pixels(positions, [result.training for result in results], report)
        validation = self.error_pixels(positions, [result.validation for result in results], report)
        for pixels, colour, fill in ((training, colours.ink, colours.ink), (validation, colours.test, colours.card)):
            polyline(painter, pixels, pen(colour, 2))
            stamp(painter, pixels, CIRCLE, 3.6, fill, colour, 1.6)
        for i, result in enumerate(results):
            if result.refusal:
                write(painter, around(training[i, 0], self.area.height() - 12, 50), "no fit", colours.warning, 11)
        if report.best is not None:
            x, y = validation[report.best]
            draw_star(painter, validation[report.best][None])
            write(painter, around(x, y - 22, 70), report.measure.write(results[report.best].validation), bold=True)
        entries = [(f"training {noun}", colours.ink), (f"validation {noun}", colours.test)]
        draw_legend(painter, self.area.width() / 2 - 90 - 6 * len(noun), 0, entries)


class HeatChart(ResultChart):
    name = "Heat map of validation error"

    def chart_axes(self, report: Report) -> tuple[ChartAxis, str, ChartAxis, str]:
        assert isinstance(report, HeatReport)
        return ChartAxis.of_labels(report.columns), report.across, ChartAxis.of_labels(report.rows), report.up

    def result_at(self, pixel: Floats, report: Report) -> int | None:
        x, y = self.to_places(pixel).round().astype(int).tolist()
        width = len(self.across.ticks)
        return y * width + x if 0 <= x < width and 0 <= y < len(self.up.ticks) else None

    def _cell(self, position: int) -> QRectF:
        y, x = divmod(position, len(self.across.ticks))
        return self.to_rect(Viewport(x - 0.5, x + 0.5, y - 0.5, y + 0.5)).adjusted(1, 1, -1, -1)

    def draw(self, painter: QPainter, report: Report) -> None:
        colours = theme()
        assert isinstance(report, HeatReport)
        errors = np.array([result.validation for result in report.results])
        for position, estimate in enumerate(report.estimates):
            if np.isnan(errors[position]) and estimate is not None and not report.results[position].refusal:
                errors[position] = estimate
        for position, (result, depth) in enumerate(zip(report.results, darkness(errors).tolist(), strict=True)):
            cell, known = self._cell(position), not np.isnan(errors[position])
            share = round(0.06 + 0.84 * depth, 2) if known else 0.0
            painter.fillRect(cell, tint(colours.test, colours.card, share) if known else colours.window)
            if cell.width() > 34 and cell.height() > 13 and (known or result.refusal):
                text = report.measure.write(result.validation) if result.scored else "no fit" if not known else "…"
                ink = colours.card if share > 0.62 else colours.ink
                write(painter, cell, text, ink, 11, bold=position == report.best)
        if report.best is not None:
            cell = self._cell(report.best)
            box(painter, cell, None, pen(colours.ink, 2), 2)
            draw_star(painter, np.array([[cell.left() + 9, cell.top() + 9]]), 5)
        if (lit := lit_result(self.spotlight)) is not None:
            box(painter, self._cell(lit), None, pen(colours.glow, 3), 2)


class PairChart(ResultChart):
    """Two bars a learner: unscaled and standardised."""

    name = "Validation error, unscaled and standardised"

    def chart_axes(self, report: Report) -> tuple[ChartAxis, str, ChartAxis, str]:
        names = [result.learner.title.replace(" ", "\n") for result in report.results[::2]]
        errors = [result.validation for result in report.results]
        up = report.measure.chart_axis(errors)
        title = (
            f"validation {report.measure.name}"
            if report.measure.score_id
            else f"validation error: {report.measure.name}"
        )
        return ChartAxis.of_labels(names), "", up, title

    def result_at(self, pixel: Floats, report: Report) -> int | None:
        position = int(np.floor(2 * self.to_places(pixel)[0] + 1))
        return position if 0 <= position < len(report.results) else None

    def draw(self, painter: QPainter, report: Report) -> None:
        colours, lit = theme(), lit_result(self.spotlight)
        self.draw_levels(painter)
        fills = colours.faint, colours.test
        for position, result in enumerate(report.results):
            pair, side = divmod(position, 2)
            height = report.measure.shown(result.validation)
            ends = self.pixels([pair - 0.44 + 0.45 * side, pair - 0.01 + 0.45 * side], [height, 0])
            (left, top), (right, bottom) = ends.tolist()
            if result.scored:
                bar = QRectF(left, min(top, bottom - 1.5), right - left, max(bottom - top, 1.5))
                box(painter, bar, fills[side], pen(colours.glow, 3) if position == lit else None, 2)
                text = report.measure.write(result.validation)
                write(painter, around((left + right) / 2, top - 10, 60), text, size=11 if right - left > 38 else 10)
            elif result.refusal:
                write(painter, around((left + right) / 2, bottom - 10, 60), "no fit", colours.warning, 11)
        self.mark_baseline(painter, report)
        draw_legend(painter, self.area.width() - 210, 0, list(zip(("unscaled", "standardised"), fills, strict=True)))
