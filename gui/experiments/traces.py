"""Charts of whole runs: their costs on the way, their paths on one surface, and where they end."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.experiments.chart_axes import ChartAxis, whole_percent
from engine.experiments.race import RaceReport, time_unit
from engine.experiments.report import Report
from engine.experiments.seeds import validation_score, validation_score_name
from engine.explain.notation import figure
from gui.drawing.hit_testing import distance_to_line
from gui.drawing.markers import CIRCLE, draw_rings, stamp
from gui.drawing.runs import draw_run_marker, run_colour
from gui.drawing.strokes import LEFT, RIGHT, around, box, disc, pen, point, polyline, write
from gui.experiments.charts import ResultChart, lit_result
from gui.tab.cost_marks import draw_terrain
from gui.widgets.theme import theme, translucent

_REACH = 14  # pixels


class _LineChart(ResultChart):
    """A line, or a single point, for each result."""

    def lines(self, report: Report) -> dict[int, Floats]:
        """In pixels, by the result's position."""
        raise NotImplementedError

    def result_at(self, pixel: Floats, report: Report) -> int | None:
        distances = {position: distance_to_line(line, pixel) for position, line in self.lines(report).items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest is not None and distances[nearest] < _REACH else None

    def draw_lines(self, painter: QPainter, report: Report, dotted: bool = False) -> None:
        lit = lit_result(self.spotlight)
        for position, line in sorted(self.lines(report).items(), key=lambda each: each[0] == lit):
            colour = run_colour(position)
            if position == lit:
                polyline(painter, line, pen(theme().glow, 7))
            polyline(painter, line, pen(colour, 1.8))
            if dotted:
                stamp(painter, line, CIRCLE, 1.8, colour, colour, 0.5)
            draw_run_marker(painter, line[-1], position)


def _near(pixels: Floats) -> Floats:
    return np.clip(np.nan_to_num(pixels, nan=-9999), -9999, 9999)


class CostCurves(_LineChart):
    name = "Training cost of each run"

    def chart_axes(self, report: Report) -> tuple[ChartAxis, str, ChartAxis, str]:
        traces = [result.trace for result in report.results if result.trace]
        longest = max((trace.times[-1] for trace in traces), default=1.0)
        first = min((trace.times[1] for trace in traces if len(trace.times) > 1), default=1.0)
        across = ChartAxis.decades(first / 2, longest) if longest > 30 * first else ChartAxis.linear([max(longest, 1)])
        ceiling = 3 * max((trace.costs[0] for trace in traces), default=1.0)  # a diverging run leaves by the top
        costs = np.concatenate([np.empty(0), *(np.minimum(trace.costs, ceiling or np.inf) for trace in traces)])
        return across, time_unit(report), ChartAxis.fitting(costs), "training cost"

    def lines(self, report: Report) -> dict[int, Floats]:
        start = self.across.value_at(self.across.low)  # step 0 lies at the edge of a logarithmic axis
        return {
            position: _near(self.pixels(np.maximum(result.trace.times, start), result.trace.costs))
            for position, result in enumerate(report.results)
            if result.trace
        }

    def draw(self, painter: QPainter, report: Report) -> None:
        self.draw_levels(painter)
        self.draw_lines(painter, report)
        if isinstance(report, RaceReport):
            self._draw_key(painter, [result.label for result in report.results])

    def _draw_key(self, painter: QPainter, names: Sequence[str]) -> None:
        right = self.area.width()
        width = 7 * max(map(len, names)) + 26
        box(painter, QRectF(right - width, 0, width, 18 * len(names) + 4), translucent(theme().card, 0.85))
        for position, name in enumerate(names):
            draw_run_marker(painter, np.array([right - 9, 18 * position + 11]), position)
            write(painter, QRectF(0, 18 * position + 2, right - 20, 18), name, align=RIGHT)


class RacePaths(_LineChart):
    name = "Paths on the cost surface"

    def chart_axes(self, report: Report) -> tuple[ChartAxis, str, ChartAxis, str]:
        assert isinstance(report, RaceReport)
        if report.terrain is None:
            return ChartAxis.of_labels([""]), "", ChartAxis.of_labels([""]), ""
        viewport, titles = report.terrain.viewport, report.terrain.titles
        return ChartAxis(*viewport[:2], ()), titles[0], ChartAxis(*viewport[2:], ()), titles[1]

    def lines(self, report: Report) -> dict[int, Floats]:
        assert isinstance(report, RaceReport)
        return {i: _near(self.to_pixels(path)) for i, path in enumerate(report.paths) if path is not None}

    def draw(self, painter: QPainter, report: Report) -> None:
        assert isinstance(report, RaceReport)
        colours = theme()
        if report.terrain is None:
            box(painter, self.area, colours.window)
            write(painter, self.area, "The cost surface appears once the paths are known.", colours.muted)
            return
        draw_terrain(painter, self, report.terrain)
        self.draw_lines(painter, report, dotted=True)
        start = next(iter(self.lines(report).values()))[0]
        disc(painter, point(start), 4.5, colours.card, pen(colours.ink, 1.5))
        write(painter, around(start[0], start[1] + 14, 40), "start", size=11)
        strip = QRectF(0, 0, self.area.width(), 20)
        painter.fillRect(strip, translucent(colours.card, 0.7))
        write(painter, strip.adjusted(6, 0, -6, 0), report.terrain.caption, size=11, align=LEFT)


class SeedEnds(_LineChart):
    """Each seed's last training cost against its validation score."""

    name = "Where each seed ends"

    def _ends(self, report: Report) -> dict[int, tuple[float, float]]:
        return {
            position: (result.trace.costs[-1], validation_score(report.measure, result))
            for position, result in enumerate(report.results)
            if result.trace and result.scored
        }

    def chart_axes(self, report: Report) -> tuple[ChartAxis, str, ChartAxis, str]:
        ends = np.array(list(self._ends(report).values())).reshape(-1, 2)
        across = ChartAxis.linear(ends[:, 0], from_zero=False)
        up = ChartAxis.linear(ends[:, 1], whole_percent if report.measure.scoring.is_share else figure, from_zero=False)
        return across, "training cost at the end", up, validation_score_name(report.measure)

    def lines(self, report: Report) -> dict[int, Floats]:
        return {position: _near(self.pixels([x], [y])) for position, (x, y) in self._ends(report).items()}

    def draw(self, painter: QPainter, report: Report) -> None:
        self.draw_levels(painter)
        lit = lit_result(self.spotlight)
        labelled: list[QRectF] = []
        for position, (pixel,) in self.lines(report).items():
            if position == lit:
                draw_rings(painter, pixel[None], 9, theme().glow, 5)
            draw_run_marker(painter, pixel, position)
            rect = around(pixel[0], pixel[1] - 15, 46, 14)
            if not any(rect.intersects(other) for other in labelled):
                write(painter, rect, report.results[position].label, theme().muted, 11)
                labelled += [rect, around(pixel[0], pixel[1], 12, 12)]
