"""The equation, and the sums of squares as figures and as bars."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.core.squares import SumsOfSquares
from engine.explain.expression import Mark
from engine.explain.notation import amount
from engine.learners.regression.pictures import MOST_GRIPS, sums
from engine.learners.regression.settings import HIGHEST_DESCENT_DEGREE
from engine.playback.frames import Picture
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, RIGHT, box, pen, write
from gui.tab.context import TabContext
from gui.tab.switches import Switch, SwitchGroup
from gui.tab.view import Page
from gui.widgets.basics import STRETCH, column, holder, label, row
from gui.widgets.theme import maths_font, theme

_LABEL_AND_GAPS = 50  # pixels
SUMS = {
    "sst": ("SST", "Σ(y − ȳ)²", "total"),
    "ssr": ("SSR", "Σ(ŷ − ȳ)²", "explained"),
    "sse": ("SSE", "Σ(y − ŷ)²", "left over"),
}


def sum_colour(name: str) -> str:
    return {"sst": theme().negative, "ssr": theme().classes[2], "sse": theme().classes[3]}[name]


class SquaresPage(QWidget, Page):
    id = "squares"
    title = "Squares"

    def __init__(self, context: TabContext) -> None:
        super().__init__()
        labels = {name: SUMS[name][0] for name in ("sse", "ssr", "sst")}
        self.drawn = SwitchGroup(context, labels, "Sum drawn on the plot")
        self.as_squares = Switch(
            context, "as_squares", "as squares", "Draw each distance as the square that is summed."
        )
        self.compare = Switch(
            context, "low_degrees", "Degrees 1–3", "Overlay the exact linear, quadratic and cubic fits."
        )
        self.diagram = SquaresDiagram(context, self)
        self.controls = holder(
            row(label("Draw", "muted"), self.drawn, self.as_squares, STRETCH, self.compare, spacing=4)
        )
        self.setLayout(column(self.diagram, self.controls, spacing=2, grow=self.diagram))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Beside a lesson in a small window, the controls would overlap, so the least used one gives way.

        Under a yellow card on a small projector, they would cover the bars, so they all do.
        """
        self.controls.setVisible(self.height() >= self.diagram.minimumHeight() + self.controls.sizeHint().height())
        needed = sum(each.sizeHint().width() for each in (self.drawn, self.as_squares, self.compare))
        self.compare.setVisible(self.compare.isChecked() or self.width() > needed + _LABEL_AND_GAPS)

    def show_picture(self, picture: Picture | None) -> None:
        learner = picture.job.learner if picture else None
        one_number = picture is None or picture.job.dataset.inputs.is_one_number
        self.compare.setEnabled(one_number)
        draggable = one_number and getattr(learner, "degree", 0) < MOST_GRIPS
        self.hint = "Drag the curve by its grips, then press Play." if draggable else ""
        if getattr(learner, "solver", None) == "auto":
            self.hint = (
                f"Automatic: descent up to degree {HIGHEST_DESCENT_DEGREE}. {self.hint}"
                if getattr(learner, "degree", 0) <= HIGHEST_DESCENT_DEGREE
                else f"Automatic: the exact fit, as descent crawls above degree {HIGHEST_DESCENT_DEGREE}."
            )
        self.diagram.redraw()


class SquaresDiagram(Diagram):
    enough_room = 660, 300
    least_height = 140

    def __init__(self, context: TabContext, page: SquaresPage) -> None:
        super().__init__("Equation and sums of squares", context.spotlight)
        self._page = page

    def draw(self, painter: QPainter, area: QRectF) -> None:
        picture = self._page.picture
        found = picture.answer(sums) if picture else None
        if picture is None or found is None:
            return
        equation = picture.step.model.equation()
        head = 1.7 if len(equation) < 32 and area.height() < 200 else 2.7  # lines that the equation takes
        line = min(area.height() / (head + 8.3), 25)
        room = QRectF(0, 2, area.width(), (head - 0.1) * line)
        for size in (18, 14, 11) if len(equation) < 48 else (14, 11):
            painter.setFont(maths_font(size))
            metrics = painter.fontMetrics()
            lines = max(int(room.height() + 3) // metrics.height(), 1)
            length = room.width() * (lines - 0.2 * (lines - 1))  # wrapping wastes the ends of lines
            if metrics.horizontalAdvance(equation) <= length:
                break
        painter.setPen(QColor(theme().ink))
        shown = metrics.elidedText(equation, Qt.TextElideMode.ElideRight, int(length))
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, shown)
        self.hotspots.append(Hotspot(room, tip=equation[:2000]))
        self._draw_table(painter, QRectF(0, head * line, area.width(), line), found)
        self._draw_bars(painter, QRectF(0, (head + 5.35) * line, area.width() - 4, line * 0.85), found[0])

    def _draw_table(self, painter: QPainter, line: QRectF, sides: tuple[SumsOfSquares, SumsOfSquares | None]) -> None:
        colours = theme()

        def figures(rect: QRectF, texts: list[str], tone: str | None = None) -> None:
            for text, inset in zip(texts, (108, 8), strict=True):
                write(painter, rect.adjusted(0, 0, -inset, 0), text, tone, 13 if tone is None else 12, RIGHT)

        figures(line, ["training", "test"], colours.muted)
        for name, (title, rule, meaning) in {**SUMS, "r2": ("R²", "1 − SSE / SST", "")}.items():
            line = line.translated(0, line.height())
            if name in SUMS:
                mark = Mark("squares", name)
                if self.spotlight.lights(mark):
                    box(painter, line, colours.result)
                box(painter, QRectF(6, line.center().y() - 5, 10, 10), sum_colour(name), radius=2)
                self.hotspots.append(Hotspot(line, mark, partial(self._page.drawn.buttons[name].click)))
            write(painter, line.adjusted(24, 0, 0, 0), title, size=13, align=LEFT, bold=True)
            write(painter, line.adjusted(66, 0, 0, 0), rule, size=13, align=LEFT)
            write(painter, line.adjusted(160, 0, -190, 0), meaning, colours.muted, 12, LEFT)
            figures(line, [amount(getattr(side, name) if side else None) for side in sides])

    def _draw_bars(self, painter: QPainter, bar: QRectF, train: SumsOfSquares) -> None:
        """SST above SSR + SSE. Whichever is shorter is made up by the remainder."""
        colours = theme()
        scale = bar.width() / (max(train.sst, train.sse + train.ssr) or 1.0)
        lower = bar.translated(0, bar.height() + 3)
        for rect, names in ((bar, ["sst"]), (lower, ["ssr", "sse"])):
            x = 0.0
            for name in names:
                part = QRectF(x, rect.top(), getattr(train, name) * scale, rect.height())
                painter.fillRect(part, sum_colour(name))
                write(painter, part, SUMS[name][0] if part.width() > 30 else "", colours.card, 11, bold=True)
                self.hotspots.append(Hotspot(part, Mark("squares", name)))
                x = part.right()
            if bar.width() - x > 1:
                rest = QRectF(x + 0.5, rect.top() + 0.5, bar.width() - x - 1, rect.height() - 1)
                box(painter, rest, None, pen(colours.muted, dashed=True), 0)
                write(painter, rest, "remainder" if rest.width() > 70 else "", colours.muted, 11)
        sign = "−" if train.remainder < 0 else "+"
        why = ", which the best unpenalised fit makes 0" if bar.width() > 420 else " (the remainder)"
        rest_text = f" {sign} {amount(abs(train.remainder))}{why}"
        text = "SST = SSR + SSE" + (rest_text if train.remainder else ", as at every unpenalised best fit")
        write(painter, lower.translated(0, bar.height() + 2), text, colours.muted, 12, LEFT)
