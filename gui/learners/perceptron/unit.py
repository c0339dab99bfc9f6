"""The unit as a diagram, with the current sample's numbers on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine import Perceptron
from engine.data.presets import default_recipe, generate
from engine.explain.expression import Mark
from engine.explain.notation import counted, digits_against, digits_apart, figure, in_full
from engine.learners.perceptron.algorithm import PerceptronRun
from engine.learners.perceptron.explain.sample import WorkedSample, shown_weights
from engine.learners.perceptron.pictures import current_sample
from engine.playback.frames import START, Picture, Probe
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import RIGHT, around, arrow, box, disc, pen, polyline, segments, write
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.basics import button, column
from gui.widgets.theme import signed_colour, theme

TEXTBOOK = Perceptron(threshold=1.0, initial_weights=(0.3, 0.3), learning_rate=0.1, max_iter=100)
_RADIUS = 23
_USUAL_SIZE = 520, 300  # in a larger card the whole drawing is magnified
_LEAST_PITCH = 36  # pixels from one input to the next
_FEWEST_SHOWN = 4  # inputs


class UnitPage(QWidget, Page):
    id = "unit"
    title = "Unit"
    hides_results = True

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self.diagram = UnitDiagram(context, self)
        self.textbook = self.offer = button(
            "Textbook AND", self._load_textbook, "The AND gate with threshold 1, weights 0.3 and 0.3, and rate 0.1."
        )
        self.setLayout(column(self.diagram))

    def probes(self) -> list[Probe]:
        return [Probe(current_sample, (self._canvas.why_place,))]

    def show_picture(self, picture: Picture | None) -> None:
        has_grips = picture and self._canvas.isVisible() and self._canvas.overlay.handles(picture)
        self.hint = f"Click a weight to type it{', or drag the line by its grips' if has_grips else ''}."
        self.diagram.redraw()

    def _load_textbook(self) -> None:
        context = self._context
        gate = generate(default_recipe("and", context.dataset.split_seed), context.dataset.test_share)
        context.document.edit(
            "Textbook AND", context.document.workspace.with_new_data(gate).with_data_settings(TEXTBOOK)
        )
        context.player.set_unit("step")
        context.player.go_to(START)


class UnitDiagram(Diagram):
    least_height = 160

    def __init__(self, context: TabContext, page: Page) -> None:
        super().__init__("The unit", context.spotlight)
        self._page = page

    @property
    def magnification(self) -> float:
        """Many inputs need the height more than they need large type."""
        inputs = self._page.picture.step.run.prepared.shape[1] if self._page.picture else 0
        return self.filling(_USUAL_SIZE[0], max(_USUAL_SIZE[1], _LEAST_PITCH * (inputs + 2)))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (picture := self._page.picture) is None:
            return
        run, sample, colours = picture.step.run, picture.answer(current_sample), theme()
        assert isinstance(run, PerceptronRun)
        unit = sample.unit if sample else 0
        if (selected := self.spotlight.selected_index("weight")) is not None:
            unit = selected % run.layout[1]
        middle = area.height() / 2 + 6
        stride = max(area.width() * 0.165, 62)  # from the sum to the gate, and on to the output
        total = QPointF(area.width() - 32 - 2 * stride, middle)
        self._draw_inputs(painter, area, picture, sample, unit, total)
        if run.layout[1] > 1:
            name = picture.step.model.class_name(unit)
            write(
                painter,
                QRectF(area.width() * 0.25, 2, area.width() * 0.75 - 4, 16),
                f"the unit for {name}, one of {run.layout[1]}",
                colours.muted,
                12,
                RIGHT,
            )

        gate, output = total + QPointF(stride + 3, 0), total + QPointF(2 * stride, 0)
        for start, end, gap in ((total, gate, 25), (gate, output, _RADIUS)):
            arrow(painter, np.array(start.toTuple()), np.array([end.x() - gap, middle]), colours.muted, 1.6)
        mark = Mark("unit", unit)
        text = figure(sample.sums[unit], digits_against(sample.sums[unit], run.threshold)) if sample else "Σ"
        hides_sum = sample is not None and self.spotlight.hides(mark, sample.sums[unit])
        hides_output = hides_sum or (sample is not None and self.spotlight.hides(None, sample.errors[unit]))
        self._node(painter, total, "?" if hides_sum else text, self.spotlight.lights(mark), 31)
        self.hotspots.append(Hotspot(around(total.x(), middle, 62, 62), mark))
        box(painter, around(gate.x(), middle, 48, 42), colours.card, pen(colours.ink, 1.4), 7)
        step = np.array([[-15, 10], [0, 10], [0, -10], [15, -10]]) + gate.toTuple()
        polyline(painter, step, pen(colours.ink, 1.8))
        if sample and not hides_output:
            fires = sample.outputs[unit] > 0
            disc(painter, gate + (QPointF(8, -10) if fires else QPointF(-8, 10)), 4, colours.positive)
        self._node(
            painter, output, "?" if hides_output else figure(sample.outputs[unit]) if sample else "", False, _RADIUS
        )
        for place, title in ((total, "sum"), (gate, f"≥ {in_full(run.threshold)} ?"), (output, "output")):
            write(painter, around(place.x(), middle - 44, 90), title, colours.muted)
        if sample and sample.row is not None:
            # The verdict goes under what the rule judges: the output, or the sum itself.
            x = output.x() if run.learner.rule == "step" else total.x() + 20  # clear of the weights
            error = sample.errors[unit]
            target, verdict = f"target {figure(sample.targets[unit])}", f"error {figure(error)}"
            if run.learner.rule == "sign":
                mistake = "sum 0: a mistake" if sample.sums[unit] == run.threshold == 0 else "a mistake"
                target, verdict = f"y = {figure(sample.targets[unit])}", mistake if error else "right"
            write(painter, around(x, middle + 44, 120), target, colours.muted)
            tone = colours.warning if error else colours.muted
            if not hides_output:
                write(painter, around(x, middle + 62, 120), verdict, tone, bold=bool(error))

    def _node(self, painter: QPainter, centre: QPointF, text: str, lit: bool, radius: float) -> None:
        disc(painter, centre, radius, theme().glow if lit else theme().card, pen(theme().ink, 1.4))
        write(
            painter,
            around(centre.x(), centre.y(), 2 * radius + 20),
            text,
            size=13 if 8 * len(text) < 2 * radius else 11 if 6.4 * len(text) < 2 * radius else 9,
        )

    def _draw_inputs(
        self, painter: QPainter, area: QRectF, picture: Picture, sample: WorkedSample | None, unit: int, total: QPointF
    ) -> None:
        run, colours = picture.step.run, theme()
        assert isinstance(run, PerceptronRun)
        features = run.schema.preparation.features
        most = max(int((area.height() - 16) / _LEAST_PITCH) - 1, _FEWEST_SHOWN)
        shown = shown_weights(run, most)
        after = picture.step.state.weights[:, unit]
        learned = sample is not None and sample.row is not None
        before = picture.step.before.weights[:, unit] if learned and picture.step.before else after
        pitch = min((area.height() - 16) / len(shown), 104)
        radius, symbols = min(_RADIUS, pitch / 2 - 3), run.schema.preparation.symbols
        longest = max(len(symbols[i]) for i in shown if i < len(symbols))
        x = max(area.width() * 0.13, 56, min(7 * longest + radius + 5, area.width() * 0.27))  # room for the names
        largest = np.abs(before).max() or 1.0
        if len(features) > most:
            write(
                painter,
                around(total.x(), area.height() - 10, 200),
                f"and {counted(len(features) - most, 'more input')}",
                colours.muted,
            )
        links = [
            (i, total.y() + (place - (len(shown) - 1) / 2) * pitch, Mark("weight", i * run.layout[1] + unit))
            for place, i in enumerate(shown)
        ]
        for i, y, mark in links:
            start, end = np.array([[x, y]]), np.array([total.toTuple()])
            if self.spotlight.lights(mark):
                segments(painter, start, end, pen(colours.glow, 12))
            segments(painter, start, end, pen(signed_colour(before[i]), 1 + 4 * abs(before[i]) / largest))
        for i, y, mark in links:  # over all the links
            is_bias = i == len(features)
            point_mark = Mark("row", sample.row) if sample and learned and not is_bias else None
            text = "1" if is_bias else figure(sample.inputs[i], 4 if radius == _RADIUS else 2) if sample else ""
            self._node(painter, QPointF(x, y), text, self.spotlight.lights(point_mark), radius)
            self.hotspots.append(Hotspot(around(x, y, 2 * radius, 2 * radius), point_mark))
            name = QRectF(0, y - 9, x - radius - 5, 18)
            write(painter, name, "bias" if is_bias else symbols[i], colours.muted, 13, RIGHT)
            self.hotspots.append(Hotspot(name, tip="" if is_bias else features[i].name))

            is_hidden = learned and self.spotlight.hides(mark, after[i])
            changed = is_hidden or after[i] != before[i]
            symbol, room = run.weight_name(i * run.layout[1]).partition(" ")[0], total.x() - x - radius - 35
            roomy = [(least, f"{symbol} = ", " → ") for least in (4, 3, 2)]
            for least, lead, to in (*roomy, (2, f"{symbol} ", "→"), (2, "", "→")):
                digits = digits_apart([before[i], after[i]], least)
                new = "?" if is_hidden else figure(after[i], digits)
                text = lead + figure(before[i], digits) + (to + new if changed else "")
                if (width := 14 + 6.4 * len(text)) <= room:
                    break
            # A few chips close up as the links do, though never so far as to touch. Many stay beside their inputs.
            closing = max(0.55, min(24 / pitch, 1)) if len(shown) <= _FEWEST_SHOWN + 1 else 1.0
            rise = (y - total.y()) * closing
            chip = around(x + radius + 2 + room / 2, total.y() + rise, width, min(pitch - 1, 22))
            fill = colours.glow if self.spotlight.lights(mark) else colours.result if changed else colours.card
            box(painter, chip, fill, pen(colours.border), 6)
            write(painter, chip, text)
            self.hotspots.append(self.selecting(chip, mark, "Click to type this weight."))
