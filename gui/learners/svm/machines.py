"""One machine for each pair of classes, as a table to choose from."""

from functools import partial
from itertools import combinations

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.explain.expression import Mark
from engine.explain.notation import counted
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.markers import draw_points
from gui.drawing.strokes import LEFT, box, pen, write
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme

_MACHINE = "machine"


def chosen_machine(context: TabContext) -> int | None:
    return context.spotlight.selected_index(_MACHINE)


class MachinesPage(Diagram, Page):
    id = "machines"
    title = "Machines"
    hint = "Support vectors in each pair's machine. Click one to see it alone."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Machines", context.spotlight)

    def suits(self, context: TabContext) -> bool:
        return len(context.dataset.classes or ()) > 2

    def _choose(self, mark: Mark) -> None:
        self.spotlight.select(None if self.spotlight.selected == mark else mark)

    @property
    def magnification(self) -> float:
        count = max(len(self.picture.job.dataset.classes or ()) - 1, 3) if self.picture else 3
        return self.filling(76 + 150 * count, 28 + 76 * count)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.picture is None or self.picture.step.model.classes is None:
            return
        model, colours = self.picture.step.model, theme()
        class_ids, names = self.picture.step.run.problem.class_ids, [str(name) for name in model.classes]
        count, left, top = len(names) - 1, 76.0, 28.0
        width, height = min((area.width() - left) / count, 150), min((area.height() - top) / count, 76)
        roomy = width > 34 and height > 20
        indent, gap = (width / 4, 4) if roomy else (0, 1)
        for i in range(count):
            self._name(painter, QRectF(4, top + i * height, left - 6, height), class_ids[i], names[i])
            heading = QRectF(left + i * width, 4, width, top - 6)
            self._name(painter, heading.adjusted(indent, 0, 0, 0), class_ids[i + 1], names[i + 1])
        for number, (row, column) in enumerate(combinations(range(count + 1), 2)):
            rect = QRectF(left + (column - 1) * width, top + row * height, width - gap, height - gap)
            mark, started = Mark(_MACHINE, number), number < len(model.machines)
            in_training = number == len(model.machines) - 1 and not self.picture.step.state.stopped
            fill = (
                colours.glow if self.spotlight.selected == mark else colours.result if in_training else colours.chosen
            )
            vectors = len(model.machines[number].support) if started else 0
            if started:
                tip = f"{names[row]} against {names[column]}: {counted(vectors, 'support vector')}"
                self.hotspots.append(Hotspot(rect, mark, partial(self._choose, mark), tip))
            if not roomy:
                painter.fillRect(rect, QColor(fill if started else colours.window))
                continue
            edge = colours.ink if self.spotlight.lights(mark) else colours.border
            box(painter, rect, fill if started else None, pen(edge), 6)
            if not started:
                write(painter, rect, "waiting" if width > 56 else "", colours.faint, 11)
            elif width > 100 and height > 50:
                write(painter, rect.adjusted(0, 0, 0, -16), f"{vectors:,}", size=16, bold=True)
                write(painter, rect.adjusted(0, 22, 0, 0), "support vectors", colours.muted, 11)
            else:
                write(painter, rect, f"{vectors:,}")

    def _name(self, painter: QPainter, rect: QRectF, class_id: int, name: str) -> None:
        radius = min(4.6, min(rect.width(), rect.height()) / 2.2)
        centre = np.array([[rect.left() + min(rect.width() / 2, 8), rect.center().y()]])
        draw_points(painter, centre, np.array([class_id]), radius=radius)
        if rect.width() > 30 and rect.height() > 13:
            write(painter, rect.adjusted(18, 0, 0, 0), name, align=LEFT)
