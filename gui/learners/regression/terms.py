"""Every coefficient of a fit: with its standard error where that is valid, and else alone."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.explain.expression import Mark
from engine.explain.notation import counted, figure
from engine.learners.linear.uncertainty.pictures import summary_working
from engine.learners.regression.explain.summary import explain_summary
from engine.playback.frames import Picture
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, RIGHT, box, write
from gui.learners.linear.summary_page import SummaryPage, end_switch
from gui.learners.linear.term_names import write_term_names
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.basics import label
from gui.widgets.theme import theme

_LINE, _NARROWEST, _FIGURE = 18, 200, 70  # pixels


class TermsPage(SummaryPage):
    def __init__(self, context: TabContext) -> None:
        super().__init__(context, _Coefficients(context), partial(summary_working, explain_summary))
        self.confidence = end_switch(
            context, "confidence_band", "confidence", "Draw where the true curve may be, with 95% confidence."
        )
        self.prediction = end_switch(
            context, "prediction_band", "prediction", "Draw where 95% of new points are expected to fall."
        )
        self.add_controls(label("Bands", "muted"), self.confidence, self.prediction)

    def show_picture(self, picture: Picture | None) -> None:
        super().show_picture(picture)
        if picture:
            dataset = picture.job.dataset
            for switch in (self.confidence, self.prediction):
                switch.setEnabled(dataset.projection.shows_curve and not dataset.projection.is_banded(dataset))


class _Coefficients(Diagram, Page):
    enough_room = 600, 360
    hint = "What one more unit of an input adds to ŷ, with the others held still."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Coefficients", context.spotlight)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        terms = self.picture.step.model.named_coefficients() if self.picture else []
        lines = max(int(area.height() - 6) // _LINE, 2)
        columns = max(min(-(-len(terms) // lines), int(area.width()) // _NARROWEST), 1)
        shown = terms if len(terms) <= lines * columns else terms[: lines * columns - 1]
        width = area.width() / columns

        def cell(place: int) -> QRectF:
            return QRectF(place // lines * width + 4, 4 + place % lines * _LINE, width - 16, _LINE)

        for place, (name, value) in enumerate(shown):
            rect, mark = cell(place), Mark("weight", place)
            if self.spotlight.lights(mark):
                box(painter, rect, theme().result)
            write(painter, rect, figure(value), align=RIGHT)
            self.hotspots.append(Hotspot(rect, mark, tip=f"{name}: {figure(value, 10)}"))
        if self.picture:
            cells = [cell(place).adjusted(0, 0, -_FIGURE, 0) for place in range(len(shown))]
            preparation = self.picture.step.model.schema.preparation
            write_term_names(painter, cells, [name for name, _ in shown], preparation, colour=theme().muted)
        if len(shown) < len(terms):
            rest = f"and {counted(len(terms) - len(shown), 'more term')}"
            write(painter, cell(len(shown)), rest, theme().muted, align=LEFT)
