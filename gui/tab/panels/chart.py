"""Losses, scores or weights over a run, with the playhead."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.core.curves import Curves
from engine.data.presets import data_name
from engine.data.viewport import Viewport
from engine.explain.expression import Mark
from engine.explain.notation import amount
from engine.playback.frames import Frame, Picture, Position
from gui.drawing.baseline import draw_baseline
from gui.drawing.plot import Plot
from gui.drawing.strokes import LEFT, box, disc, pen, point, polyline, write
from gui.tab.context import TabContext
from gui.widgets.basics import tooltip
from gui.widgets.theme import theme, translucent

LOSS, WEIGHTS, SCORES = "loss", "weights", "scores"  # the charts' ids
_MOST_WEIGHT_POINTS = 4000
_MOST_NAMED_WEIGHTS = 4


def _table(curves: Curves, subject: str) -> Floats:
    """One column a curve."""
    if subject == WEIGHTS:
        return curves.weights
    pair = (curves.train_loss, curves.test_loss) if subject == LOSS else (curves.train_score, curves.test_score)
    return np.column_stack(pair)


def _round_up(value: float) -> float:
    """Coarse limits keep the axis still while the curves grow."""
    if not 1e-300 < value < 1e300:
        return 1.0
    decade = 10 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10.001) if step * decade >= value)


@dataclass(frozen=True)
class _EarlierRun:
    curves: Curves
    kind: object  # curves of another kind of run would mislead


class Chart(Plot):
    def __init__(self, context: TabContext) -> None:
        super().__init__("Chart")
        self._context = context
        self.subject = LOSS
        self.curves: Curves | None = None
        self.earlier_run: _EarlierRun | None = None
        self._past: Curves | None = None
        self._kind: object = None
        self._end = 1.0
        self._gesture: object = None
        self._lines = self.add_layer(self._draw_curves, cached=True)
        self._head = self.add_layer(self._draw_playhead)
        context.player.framed.connect(self._follow)
        context.changed.connect(self._keep_earlier_run)
        context.spotlight.changed.connect(self._head.update)

    def show_subject(self, subject: str) -> None:
        self.subject = subject
        self._rescale()

    def _keep_earlier_run(self) -> None:
        """The run before an edit stays for comparison, through the whole of a gesture."""
        picture, job = self._context.picture, self._context.job
        same_data = picture is not None and picture.job.dataset.learns_like(job.dataset)
        if picture and same_data and picture.job.learner == job.learner and picture.job.origin is job.origin:
            return  # only the canvas's axes have changed, so it is the same run
        if picture and data_name(picture.job.dataset) != data_name(self._context.dataset):
            self.earlier_run = None  # a run on other data is nothing to compare with
        elif self._context.document.gesture is not self._gesture and self.curves is not None:
            self.earlier_run = _EarlierRun(self.curves, self._kind)
        self._gesture = self._context.document.gesture

    def _follow(self, frame: Frame) -> None:
        picture = self._context.picture
        if picture is None or (frame.picture and frame.curves is not None and frame.curves is not self.curves):
            self.curves = frame.curves if picture else None
            if picture:
                run, origin = picture.step.run, picture.origin
                self._past = origin.past if origin else None
                self._kind = picture.assessment.loss_name, run.units.common, picture.assessment.train.scoring
                # A limit that is far off would squeeze the curves into a corner.
                steps = frame.length if frame.finished else min(frame.length, _round_up(2 * frame.reached))
                self._end = (origin.time if origin else 0.0) + max(steps, 1) / run.steps_per_epoch
            self._rescale()
        if frame.picture:
            self._head.update()

    def _rescale(self) -> None:
        picture = self._context.picture
        if picture and self.curves is not None:
            run, scoring = picture.step.run, picture.assessment.train.scoring
            title = {LOSS: picture.assessment.loss_name, WEIGHTS: "weight", SCORES: scoring.name}
            self.set_titles(run.units.largest, title[self.subject])
            self.axis("bottom").whole_numbers = True
            values = np.concatenate([_table(each, self.subject).ravel() for each in (self.curves, self._past) if each])
            if self.subject == SCORES:
                values = np.append(values, picture.assessment.train.baseline)
            values = values[np.isfinite(values)]
            low, high = float(values.min(initial=0.0)), float(values.max(initial=0.0))
            low, high = -_round_up(-low) if low < 0 else 0.0, _round_up(high)
            if self.subject == SCORES and scoring.higher_is_better:
                low, high = max(low, -1.0), 1.0
            room = 0.04 * (high - low)
            self.show_range(Viewport(-0.01 * self._end, 1.01 * self._end, low - room, high + room))
        self._lines.update()

    def _colours(self, count: int) -> list[str]:
        colours = theme()
        if self.subject != WEIGHTS:
            return [colours.ink, colours.test]
        if count <= _MOST_NAMED_WEIGHTS:
            return [colours.ink, colours.positive, colours.test, colours.faint][:count]
        assert self.curves is not None
        return [colours.positive if last > 0 else colours.negative for last in self.curves.weights[-1]]

    def _pixels(self, curves: Curves, column: int, every: int = 1) -> Floats:
        kept = np.unique([*range(0, len(curves), every), len(curves) - 1]) if every > 1 else slice(None)
        return self.to_pixels(np.column_stack([curves.times[kept], _table(curves, self.subject)[kept, column]]))

    @property
    def _earlier_curves(self) -> Curves | None:
        """Those of the run before, if they can be set beside the present ones."""
        earlier = self.earlier_run
        return earlier.curves if earlier and earlier.kind == self._kind and self.subject != WEIGHTS else None

    def _draw_curves(self, painter: QPainter) -> None:
        self.draw_grid(painter, upright=False)
        if self.curves is None:
            return
        if (earlier := self._earlier_curves) is not None:
            polyline(painter, self._pixels(earlier, 0), pen(theme().faint, 1.0, dashed=True))
        count = _table(self.curves, self.subject).shape[1]
        few = count <= _MOST_NAMED_WEIGHTS
        for curves in (self._past, self.curves):
            if curves is not None and _table(curves, self.subject).shape[1] == count:
                every = 1 + len(curves) * count // _MOST_WEIGHT_POINTS
                for column, colour in reversed(list(enumerate(self._colours(count)))):
                    stroke = pen(colour, 1.8) if few else pen(translucent(colour, 0.6))
                    polyline(painter, self._pixels(curves, column, every), stroke)

    def _readings(self, picture: Picture) -> list[tuple[str, float]]:
        if self.subject == WEIGHTS:
            weights = picture.weights
            few = len(weights) <= _MOST_NAMED_WEIGHTS
            return [(picture.step.run.weight_name(i), weight) for i, weight in enumerate(weights)] if few else []
        sides = {"train": picture.assessment.train, "test": picture.assessment.test}
        return [(name, side.loss if self.subject == LOSS else side.score) for name, side in sides.items()]

    def _mark(self, column: int) -> Mark:
        return Mark("weight", column) if self.subject == WEIGHTS else Mark("curve", ("train", "test")[column])

    def _test_ends_higher(self) -> bool:
        assert self.curves is not None
        train, test = _table(self.curves, self.subject)[-1]
        return bool(test > train)

    def _top_of_readings(self, height: int) -> float:
        """Where they hide least of the curves' ends. It is the same for a whole run, so they do not jump."""
        assert self.curves is not None
        room, table = self.area.height() - height, _table(self.curves, self.subject)
        usual = min(self.area.height() * 0.55, room) if self.subject == SCORES else 2.0
        if not height or room < 8:
            return usual
        times = np.linspace(0.7, 1, 12) * self.curves.times[-1]
        values = np.concatenate([np.interp(times, self.curves.times, each) for each in table.T])
        ys = self.to_pixels(np.column_stack([np.zeros(len(values)), values]))[:, 1]
        return min((usual, room / 2, room - 2), key=lambda top: np.count_nonzero((top < ys) & (ys < top + height)))

    def _draw_playhead(self, painter: QPainter) -> None:
        picture, area, colours = self._context.picture, self.area, theme()
        if picture is None or self.curves is None:
            return
        x = float(np.clip(self.to_pixels(np.array([picture.time, 0.0]))[0], 0, area.width()))
        self.fade_after(painter, x)
        count = _table(self.curves, self.subject).shape[1]
        palette = self._colours(count)
        for column in range(count):
            if self._context.spotlight.lights(self._mark(column)):
                polyline(painter, self._pixels(self.curves, column), pen(colours.glow, 6))
                polyline(painter, self._pixels(self.curves, column), pen(palette[column], 1.8))
        self.draw_upright(painter, x, pen(colours.ink, dashed=True))
        if self.subject == SCORES:
            draw_baseline(painter, self, picture.assessment.train.baseline)
        on_right = x < area.width() - 130
        readings = [(*reading, colour) for reading, colour in zip(self._readings(picture), palette, strict=False)]
        readings = [each for each in readings if not math.isnan(each[1])]
        if self.subject != WEIGHTS and len(readings) == 2 and self._test_ends_higher():
            readings.reverse()
        texts = [f"{name} {amount(value, 3)}" for name, value, _ in readings]
        width = 24 + 6.4 * max(map(len, texts), default=0)
        top = self._top_of_readings(16 * len(readings))
        for line, ((name, value, colour), text) in enumerate(zip(readings, texts, strict=True)):
            rect = QRectF(x + 6 if on_right else x - 6 - width, top + 16 * line, width, 16)
            box(painter, rect, translucent(colours.card, 0.85))
            write(painter, rect.adjusted(15, 0, 0, 0), text, colour, 12, LEFT)
            on_curve = point(np.clip(self.to_pixels(np.array([picture.time, value])), -9, 9999))
            for centre in (on_curve, QPointF(rect.left() + 7, rect.center().y())):  # hollow for test, as on the canvas
                disc(painter, centre, 2.8, colours.card if name == "test" else colour, pen(colour, 1.4))
        if self._earlier_curves is not None:
            rect = QRectF(area.width() - 130 if x < area.width() / 2 else area.width() / 6, 3, 128, 14)
            if abs(rect.center().x() - x) > 190:  # clear of the readings
                box(painter, rect, translucent(colours.card, 0.85))
                write(painter, rect, "dashed: the run before", colours.muted, 11)
        if self.subject == WEIGHTS and len(picture.weights) > count:
            text = f"the first {count} of {len(picture.weights):,}"
            write(painter, QRectF(4, 0, 300, 14), text, colours.muted, 11, LEFT)

    def keeps_double_click(self, pixel: Floats) -> bool:
        return False  # a click only moves the playhead

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self.dragged(pixel)

    def dragged(self, pixel: Floats) -> None:
        picture = self._context.picture
        if picture:
            steps = (self.to_places(pixel)[0] - picture.time) * picture.step.run.steps_per_epoch
            self._context.player.go_to(Position(max(picture.step.index + round(steps), 0)))

    def hovered(self, pixel: Floats | None) -> None:
        mark, picture = None, self._context.picture
        if pixel is not None and self.curves is not None:
            time, value = self.to_places(pixel)
            heights = np.array(
                [np.interp(time, self.curves.times, each) for each in _table(self.curves, self.subject).T]
            )
            gaps = np.nan_to_num(np.abs(heights - value) / self.pixel_size[1], nan=np.inf)
            mark = self._mark(int(gaps.argmin())) if gaps.min(initial=np.inf) < 6 else None
        self._context.spotlight.point_at(mark)
        weight, name = self._context.spotlight.pointed_index("weight"), ""
        if picture and weight is not None and weight < len(picture.weights):
            name = picture.step.run.weight_name(weight)
        self.setToolTip(tooltip(name))
