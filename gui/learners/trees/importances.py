"""Each input's share of the impurity that the questions remove, as bars."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.notation import counted, percent
from engine.playback.frames import Probe, Scene
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, RIGHT, box, write
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import theme


class ImportancePage(Diagram, Page):
    id = "importance"
    title = "Importance"
    enough_room = 700, 300
    hint = "From training points only, so inputs with many values gain."

    def __init__(self, context: TabContext, measure: Callable[[Scene], Floats]) -> None:
        super().__init__("Importance of each input", context.spotlight)
        self._measure = measure

    def suits(self, context: TabContext) -> bool:
        inputs = context.dataset.inputs
        return len(inputs.names) > 1

    def probes(self) -> list[Probe]:
        return [Probe(self._measure)]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        shares, colours = self.picture.answer(self._measure) if self.picture else None, theme()
        if shares is None or self.picture is None:
            return
        heading = "Each input's share of all the impurity removed" if shares.any() else "No impurity is removed yet"
        write(painter, QRectF(0, 2, area.width(), 18), heading, colours.muted, 12, LEFT)
        preparation, fitting = self.picture.step.run.schema.preparation, max(int(area.height() - 30) // 20, 2)
        shares = np.bincount([feature.source for feature in preparation.features], shares).astype(float)
        # Bars keep their places while all of them fit.
        shown = np.arange(len(shares)) if len(shares) <= fitting else np.argsort(-shares, kind="stable")[: fitting - 1]
        bars = [(preparation.names[i], shares[i]) for i in shown]
        if len(shown) < len(shares):
            bars.append((counted(len(shares) - len(shown), "other"), np.delete(shares, shown).sum()))
        pitch = min((area.height() - 30) / len(bars), 64)
        left = min(max(7 * len(name) for name, _ in bars) + 18, area.width() * 0.4)
        for place, (name, share) in enumerate(bars):
            track = QRectF(left, 30 + pitch * (place + 0.2), area.width() - left - 56, pitch * 0.6)
            line = QRectF(0, track.center().y() - 9, area.width(), 18)
            write(painter, line.adjusted(0, 0, left - 8 - area.width(), 0), name, align=RIGHT)
            box(painter, track, colours.grid, radius=3)
            box(painter, track.adjusted(0, 0, (share - 1) * track.width(), 0), colours.negative, radius=3)
            write(painter, line.adjusted(0, 0, -4, 0), percent(share), align=RIGHT)
            self.hotspots.append(Hotspot(line, tip=name))
