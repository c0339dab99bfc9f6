"""Every model's curve on the shared axis, with the playhead."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.comparison.axis import chart_range, fairness
from engine.comparison.pinning import differences, is_race
from engine.evaluation.scoring import scoring_of
from engine.explain.expression import Mark
from gui.compare.context import CompareContext, pin_colour
from gui.compare.playhead import ComparePlayhead
from gui.drawing.baseline import draw_baseline
from gui.drawing.layer import exporting
from gui.drawing.plot import Plot
from gui.drawing.strokes import LEFT, disc, pen, polyline, text_width, write
from gui.widgets.basics import Caption, Card, column, row, tooltip
from gui.widgets.segments import Segments
from gui.widgets.theme import theme, translucent

TRAINING, TEST, LOSS = "training", "test", "loss"  # the charts' ids
_COLUMNS = {TRAINING: "train_score", TEST: "test_score", LOSS: "train_loss"}  # of `Curves`
_NAMES = {TRAINING: "Training", TEST: "Test", LOSS: "Loss"}
_TALL, _KEY_LINE = 340, 20  # pixels
_TIPS = {
    TRAINING: "Each model's score on the training rows.",
    TEST: "Each model's score on the test rows.",
    LOSS: "The training loss. It is offered when all models measure the same one.",
}


class CurveChart(Plot):
    def __init__(self, context: CompareContext, playhead: ComparePlayhead) -> None:
        super().__init__("Curves")
        self._context, self._playhead = context, playhead
        self.lines: dict[int, Floats] = {}  # by pin
        self._old: set[int] = set()  # pins whose line is of earlier data
        self._curves = self.add_layer(self._draw_curves, cached=True)
        self._head = self.add_layer(self._draw_playhead)
        self._place, self._baseline = -1.0, np.nan
        self.axis("bottom").whole_numbers = True
        context.spotlight.changed.connect(self._head.update)
        playhead.changed.connect(self._follow_playhead)

    def show_subject(self, subject: str, title: str) -> None:
        axis = self._playhead.axis
        pins = list(enumerate(self._playhead.pin_states))
        self.lines = {place: axis.line(*pin.history, subject) for place, pin in pins if pin.history}
        self._old = {place for place, pin in pins if not pin.curves_are_current}
        self.set_titles(axis.title, title)
        lines, is_score, self._baseline = list(self.lines.values()), False, np.nan
        if subject != _COLUMNS[LOSS] and self._playhead.results:
            seen = self._playhead.results[0].assessment
            side = seen.test if subject == _COLUMNS[TEST] else seen.train
            is_score, self._baseline = side.scoring.higher_is_better, side.baseline
        self.show_range(chart_range(axis, [*lines, np.array([[0.0, self._baseline]])], is_score))
        self._curves.update()

    def _follow_playhead(self) -> None:
        if self._place != self._playhead.shown_place:
            self._place = self._playhead.shown_place
            self._head.update()

    def _draw_curves(self, painter: QPainter) -> None:
        self.draw_grid(painter, upright=False)
        for place, line in self.lines.items():
            polyline(
                painter,
                self.to_pixels(line),
                pen(theme().border) if place in self._old else pen(pin_colour(place), 1.5),
            )

    def _draw_playhead(self, painter: QPainter) -> None:
        area, colours = self.area, theme()
        x = float(self.to_pixels(np.array([self._playhead.shown_place, 0.0]))[0])
        self.fade_after(painter, x)
        for place, line in self.lines.items():
            if self._context.spotlight.lights(Mark("pin", place)):
                polyline(painter, self.to_pixels(line), pen(colours.glow, 6))
                polyline(painter, self.to_pixels(line), pen(pin_colour(place), 1.8))
        self.draw_upright(painter, x, pen(colours.ink, dashed=True))
        draw_baseline(painter, self, self._baseline)
        if area.height() > _TALL and not exporting():  # an export has a key of its own
            self._draw_key(painter)

    def _draw_key(self, painter: QPainter) -> None:
        """An enlarged chart has no grid or table beside it to name its curves."""
        titles, area = self._context.titles, self.area
        widest = max((text_width(title, 13) for title in titles), default=0)
        key = QRectF(0, 0, min(widest + 40, area.width() / 2), _KEY_LINE * len(titles))
        key.moveBottomRight(area.bottomRight() - QPointF(12, 12))
        painter.fillRect(key, translucent(theme().card, 0.85))
        for place, title in enumerate(titles):
            line = QRectF(key.left(), key.top() + place * _KEY_LINE, key.width(), _KEY_LINE)
            disc(painter, QPointF(line.left() + 12, line.center().y()), 4.5, pin_colour(place))
            write(painter, line.adjusted(24, 0, 0, 0), title, size=13, align=LEFT)

    def keeps_double_click(self, pixel: Floats) -> bool:
        return False  # a click only moves the playhead

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self.dragged(pixel)

    def dragged(self, pixel: Floats) -> None:
        self._playhead.go_to(round(float(self.to_places(pixel)[0])))

    def hovered(self, pixel: Floats | None) -> None:
        nearest, reach = None, 6.0
        for place, line in self.lines.items() if pixel is not None else ():
            assert pixel is not None
            across, down = self.to_pixels(line).T
            gap = abs(np.interp(pixel[0], across, down, right=np.inf) - pixel[1])
            nearest, reach = (place, gap) if gap < reach else (nearest, reach)
        self.setToolTip("" if nearest is None else tooltip(self._context.titles[nearest]))
        self._context.spotlight.point_at(None if nearest is None else Mark("pin", nearest))


class CurveCard(Card):
    def __init__(self, context: CompareContext, playhead: ComparePlayhead) -> None:
        super().__init__()
        self._context, self._playhead = context, playhead
        self.chart, self.note = CurveChart(context, playhead), Caption(right=True)
        self.subjects = Segments(_NAMES, "Curves", _TIPS)
        self.subjects.chosen.connect(lambda chart: context.change_view(chart=chart))
        top = row(self.subjects, self.note, grow=self.note)
        self.fill(column(top, self.chart, spacing=0, grow=self.chart), (10, 6, 10, 2))
        self._shown: object = None
        playhead.changed.connect(self._mirror)
        context.view_changed.connect(self._mirror)

    def _mirror(self) -> None:
        playhead, learners = self._playhead, self._context.learners
        histories = [(state.history, state.curves_are_current) for state in playhead.pin_states]
        state = self._context.view.chart, playhead.axis, learners, histories
        if state == self._shown:
            return
        self._shown = state
        losses = {result.assessment.loss_name for result in playhead.results}
        self.subjects.buttons[LOSS].setEnabled(len(losses) == 1)
        subject = self._context.view.chart
        if subject not in _NAMES or (subject == LOSS and len(losses) > 1):
            self._context.change_view(chart=TRAINING)  # which comes back here
            return
        self.subjects.show_value(subject)
        self.view_id, self.view_title = subject, _NAMES[subject]
        score = scoring_of(self._context.dataset).name
        self.chart.show_subject(_COLUMNS[subject], min(losses, default="loss") if subject == LOSS else score)
        if subject == TEST:
            tested = self._context.dataset.is_test.any()
            self.note.setText("If you choose by test rows, they act as validation." if tested else "No test rows.")
        elif is_race(learners):
            self.note.setText(fairness(playhead.results) or f"Only “{differences(learners)[-1].label}” differs.")
        else:
            self.note.setText("")
