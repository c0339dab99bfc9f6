"""The score at one place, built up from each support vector's share."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.explain.expression import Mark
from engine.explain.notation import figure
from engine.learners.svm.pictures import Shares, shares
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, RIGHT, box, pen, segment, write
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import class_colour, signed_colour, theme

_LINE, _NAMES, _FIGURES = 21, 84, 70  # pixels


def share_colour(found: Shares, value: float) -> str:
    """The colour of the class that the share favours."""
    return signed_colour(value) if found.class_ids is None else class_colour(found.class_ids[int(value > 0)])


class SharesPage(Diagram, Page):
    id = "shares"
    title = "Shares"
    hint = "A share is the multiplier times the kernel. Click with Why? to hold a place."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Shares", context.spotlight)

    @property
    def magnification(self) -> float:
        return self.filling(700, 420)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        found, colours = self.picture.answer(shares) if self.picture else None, theme()
        if found is None or self.picture is None:
            write(painter, area, "Point at the canvas to see what makes up the score there.", colours.muted, 13)
            return
        room = max(int(area.height() / _LINE) - 3, 2)
        shown = len(found.rows) if len(found.rows) <= room else room - 1
        lines: list[tuple[str, float, Mark | None]] = [
            (f"point {row + 1}", value, Mark("row", row))
            for row, value in zip(found.rows[:shown].tolist(), found.values.tolist(), strict=False)
        ]
        if shown < len(found.rows):
            lines.append((f"{len(found.rows) - shown:,} more", found.rest(shown), None))
        lines += [("bias b", found.bias, None), ("f(x)", found.score, None)]
        where = f"at ({', '.join(figure(value, 3) for value in found.place)})"
        if self.picture.job.dataset.projection.shows_curve:
            where = f"at {figure(found.place[0], 3)}"
        write(painter, QRectF(6, 0, 2 * _NAMES, _LINE), where, colours.muted, 11, LEFT)
        half = (area.width() - _NAMES - _FIGURES) / 2
        middle, reach = _NAMES + half, max(abs(value) for _, value, _ in lines) or 1.0
        classes = self.picture.job.dataset.classes
        sides = [f"for {classes[i]}" for i in found.class_ids] if classes and found.class_ids else ["lowers", "raises"]
        write(painter, QRectF(_NAMES, 0, half - 8, _LINE), f"← {sides[0]}", colours.muted, 11, RIGHT)
        write(painter, QRectF(middle + 8, 0, half - 8, _LINE), f"{sides[1]} →", colours.muted, 11, LEFT)
        for number, (name, value, mark) in enumerate(lines, 1):
            rect, total = QRectF(0, number * _LINE, area.width(), _LINE), number == len(lines)
            if total or self.spotlight.lights(mark):
                box(painter, rect, colours.result if total else colours.glow)
            self.hotspots.append(Hotspot(rect, mark))
            bar = QRectF(middle, rect.top() + 5, half * value / reach, _LINE - 10).normalized()
            box(painter, bar, share_colour(found, value) if mark or total else colours.faint, radius=2)
            write(painter, QRectF(6, rect.top(), _NAMES - 8, _LINE), name, align=LEFT, bold=total)
            write(painter, rect.adjusted(0, 0, -6, 0), figure(value), align=RIGHT, bold=total)
        bottom = (len(lines) + 1) * _LINE
        segment(painter, (middle, 4), (middle, bottom), pen(colours.muted))
