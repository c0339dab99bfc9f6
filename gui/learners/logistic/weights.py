"""The Terms page: a bar for each weight, with a column a class if there are many, or the standard errors."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QResizeEvent

from engine.explain.expression import Mark
from engine.explain.notation import figure
from engine.learners.linear.uncertainty.pictures import summary_working
from engine.learners.logistic.explain.summary import explain_summary
from engine.learners.logistic.pictures import weight_table
from engine.playback.frames import Picture, Probe
from gui.drawing.diagram import Diagram
from gui.drawing.markers import draw_class
from gui.drawing.strokes import LEFT, RIGHT, around, box, write
from gui.learners.linear.summary_page import SummaryPage, end_switch
from gui.learners.linear.term_names import write_term_names
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import signed_colour, theme, translucent

_HEADER, _LEAST_ROW, _MOST_ROW, _WIDEST_NAME = 24, 17, 40, 120  # pixels
_ROOM_FOR_FIGURES = 72
_MOST_CLASSES = 10


class WeightsPage(SummaryPage):
    def __init__(self, context: TabContext) -> None:
        self.bars = WeightBars(context)
        super().__init__(context, self.bars, partial(summary_working, explain_summary))
        self.errors = end_switch(
            context, "standard_errors", "Standard errors", "Show the table of standard errors, tests and intervals."
        )
        self.confidence = end_switch(
            context, "confidence_band", "Confidence band", "Shade where the boundary may be, with 95% confidence."
        )
        self.add_controls(self.errors, self.confidence)

    @property
    def wants_table(self) -> bool:
        return self.errors.isChecked()

    @property
    def wants_summary(self) -> bool:
        return self.errors.isChecked() or self.confidence.isChecked()


class WeightBars(Diagram, Page):
    enough_room = 600, 360

    def __init__(self, context: TabContext) -> None:
        self._context = context
        super().__init__("Weights", context.spotlight)

    def probes(self) -> list[Probe]:
        return [Probe(weight_table, ((self.room[1] - _HEADER) // _LEAST_ROW,))]

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._context.player.refresh()

    def show_picture(self, picture: Picture | None) -> None:
        table = picture.answer(weight_table) if picture else None
        if picture and table:
            terms, units = picture.step.model.matrix.shape
            notes = []
            if len(table.terms) < terms:
                notes.append(f"The {len(table.terms) - 1} largest of {terms - 1:,} terms.")
            if units > _MOST_CLASSES:
                notes.append(f"The first {_MOST_CLASSES} classes.")
            if not picture.step.model.schema.preparation.scaling.is_identity:
                notes.append(f"Weights {picture.step.model.symbol('w')}, on standardised terms.")
            self.hint = " ".join([*notes, "Click a weight to follow or change it."])
        self.redraw()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        table = self.picture.answer(weight_table) if self.picture else None
        if not (self.picture and table):
            return
        model, colours = self.picture.step.model, theme()
        units, class_ids = model.matrix.shape[1], self.picture.step.run.problem.class_ids
        height = min((area.height() - _HEADER) / len(table.terms), _MOST_ROW)
        margin = min(7 * max(map(len, table.names)) + 16, _WIDEST_NAME)
        width = (area.width() - margin) / min(units, _MOST_CLASSES)
        top = _HEADER + (area.height() - _HEADER - height * len(table.terms)) / 2
        cells = [QRectF(0, top + line * height, margin - 10, height) for line in range(len(table.names))]
        write_term_names(painter, cells, table.names, model.schema.preparation, RIGHT)
        for unit in range(min(units, _MOST_CLASSES)):
            left = margin + unit * width
            header = QRectF(left, top - _HEADER, width, _HEADER)
            if units > 1:
                name = model.class_name(unit)
                room = min(7 * len(name) + 6, width - 16) if width > 50 or len(name) < 3 else 0
                words = around(header.center().x() + 6, header.center().y(), room)
                draw_class(painter, np.array([words.left() - 6, words.center().y()]), class_ids[unit])
                write(painter, words, name)
            else:
                lower, upper = header.adjusted(0, 0, -width / 2 - 8, 0), header.adjusted(width / 2 + 8, 0, 0, 0)
                write(painter, lower, f"← towards {model.class_name(0)}", colours.muted, 11, RIGHT)
                write(painter, upper, f"towards {model.class_name(1)} →", colours.muted, 11, LEFT)
            for line, term in enumerate(table.terms.tolist()):
                cell, position = QRectF(left + 2, top + line * height, width - 4, height), term * units + unit
                weight, mark = float(model.matrix[term, unit]), Mark("weight", position)
                self._draw_bar(painter, cell, weight, table.reach, mark)
                tip = f"{model.weight_name(position)} = {figure(weight)}"
                self.hotspots.append(self.selecting(cell, mark, tip))
            painter.fillRect(QRectF(round(left + width / 2), top, 1, height * len(table.terms)), colours.faint)

    def _draw_bar(self, painter: QPainter, cell: QRectF, weight: float, reach: float, mark: Mark) -> None:
        assert self.picture is not None
        if self.spotlight.lights(mark):
            box(painter, cell, theme().glow)
        elif mark in self.picture.explanation.highlights:
            box(painter, cell, translucent(theme().glow, 0.3))
        half, middle, thickness = cell.width() / 2 - 3, cell.center(), min(cell.height() - 6, 18)
        bar = QRectF(middle.x(), middle.y() - thickness / 2, half * max(min(weight / reach, 1), -1), thickness)
        box(painter, bar.normalized(), signed_colour(weight), radius=2)
        if cell.width() >= _ROOM_FOR_FIGURES:
            # On the side that the bar leaves free.
            free = QRectF(cell.left() if weight > 0 else middle.x() + 6, cell.top(), half - 3, cell.height())
            text = figure(weight) if half > 70 else f"{weight:.2f}".replace("-", "−")
            write(painter, free, text, size=11, align=RIGHT if weight > 0 else LEFT)
