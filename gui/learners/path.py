"""The Path page of a linear model: every weight against the penalty, over the cross-validated error."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent

from engine.arrays import Floats
from engine.errors import InputError
from engine.explain.expression import Mark
from engine.explain.notation import figure, rounded
from engine.learners.linear.path import FOLDS, PathRule, PenaltyPath, penalty_path
from engine.playback.frames import END, Picture
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import (
    LEFT,
    RIGHT,
    around,
    disc,
    pen,
    point,
    polygon,
    polyline,
    segment,
    write,
    write_wrapped,
)
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.segments import Segments
from gui.widgets.theme import class_colour, theme, translucent
from gui.work.client import Client

_KINDS = {"Ridge": 0.0, "Net": 0.5, "Lasso": 1.0}
_LINE, _WIDEST_NAME, _RIGHT, _SNAP = 14, 130, 50, 4  # pixels
_MOST_NAMED, _MOST_DRAWN = 12, 100


class PathPage(Diagram, Page):
    id = "path"
    title = "Path"
    hint = "Drag to set the penalty."
    enough_room = 760, 440

    def __init__(self, context: TabContext, rule: PathRule) -> None:
        super().__init__("Path of the penalty", context.spotlight)
        self._context, self._rule, self._client = context, rule, Client(context.pacer, self)
        self.path: PenaltyPath | None = None
        self._asked: tuple[Any, Any] | None = None
        self._refusal, self._span = "", (0.0, 1.0)
        self._gesture: object = None
        self.offer = self.kinds = Segments({name: name for name in _KINDS}, "Kind of penalty")
        self.kinds.chosen.connect(lambda name: self._change("Change the kind of penalty", l1_ratio=_KINDS[name]))
        context.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._client.set_active(True)
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._client.set_active(False)

    def show_picture(self, picture: Picture | None) -> None:
        self._follow()

    def _follow(self) -> None:
        """The path does not depend on the penalty's strength, so it stays while that is dragged."""
        if not self.isVisible():
            return
        learner, dataset = self._rule.essentials(self._context.learner), self._context.dataset
        self.kinds.show_value({0.0: "Ridge", 1.0: "Lasso"}.get(self._context.learner.l1_ratio, "Net"))
        if self._asked is None or self._asked[0] != learner or not self._asked[1].trains_like(dataset):
            self._asked = learner, dataset
            self._client.start(partial(penalty_path, self._rule, learner, dataset), self._found, self._refused)
        self.redraw()

    def _found(self, path: PenaltyPath) -> None:
        self.path, self._refusal = path, ""
        self.redraw()

    def _refused(self, error: InputError) -> None:
        self.path, self._refusal = None, str(error)
        self.redraw()

    def across(self, strengths: Any) -> Any:
        """Where strengths are drawn, on a logarithmic axis with the strongest at the right."""
        assert self.path is not None
        weakest, strongest = self.path.strengths[[-1, 0]]
        return np.interp(np.log(np.clip(strengths, weakest, strongest)), np.log([weakest, strongest]), self._span)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        path, colours = self.path, theme()
        if path is None:
            write_wrapped(painter, area, self._refusal or "Working out the path…", colours.muted, 13)
            return
        left = min(max(7 * max(map(len, path.names)) + 14, 88), _WIDEST_NAME, area.width() / 3)
        self._span = left, area.width() - _RIGHT
        height, width = area.height() - 2 * _LINE - 14, self._span[1] - left
        upper = QRectF(left, _LINE + 2, width, 0.62 * height)
        lower = QRectF(left, upper.bottom() + 8, width, 0.38 * height)
        painter.setOpacity(0.4 if self._client.busy else 1.0)
        self._draw_axis(painter, path, upper, lower)
        self._draw_weights(painter, path, upper)
        self._draw_errors(painter, path, lower)
        painter.setOpacity(1.0)
        self._draw_cursor(painter, upper, lower)

    def _draw_axis(self, painter: QPainter, path: PenaltyPath, upper: QRectF, lower: QRectF) -> None:
        colours, low, high = theme(), *np.log10(path.strengths[[-1, 0]])
        decades = 10.0 ** np.arange(np.ceil(low), high)
        for strength in decades[:: 1 + int(len(decades) * 46 / max(upper.width(), 1))]:
            x = self.across(strength)
            for panel in upper, lower:
                polyline(painter, np.array([[x, panel.top()], [x, panel.bottom()]]), pen(colours.grid))
            value = figure(self._rule.converted(strength), 1)
            write(painter, around(x, lower.bottom() + 10, 64), value, colours.muted, 11)
        corner = QRectF(0, lower.bottom() + 1, upper.left() - 22, 18)
        write(painter, corner, self._rule.symbol, colours.muted, 12, RIGHT)

    def _level(self, painter: QPainter, panel: QRectF, values: Floats) -> Callable[[Any], Any]:
        """Write the ends of a panel's upright axis, and return the function from its values to pixels."""
        low, high = float(values.min()), float(values.max())

        def up(value: Any) -> Any:
            return panel.bottom() - 5 - (value - low) / (high - low or 1.0) * (panel.height() - 10)

        clear_of_ends = low < 0 < high and min(up(low) - up(0), up(0) - up(high)) > _LINE
        for value in (low, 0.0, high) if clear_of_ends else (low, high):
            label = QRectF(panel.right() + 4, up(value) - 8, _RIGHT - 4, 16)
            write(painter, label, figure(value, 2 if low <= 0 or abs(value) < 0.1 else 3), theme().muted, 11, LEFT)
        return up

    def _draw_weights(self, painter: QPainter, path: PenaltyPath, panel: QRectF) -> None:
        colours, xs = theme(), self.across(path.strengths)
        up = self._level(painter, panel, np.append(path.weights, 0.0))
        polyline(painter, np.array([[panel.left(), up(0)], [panel.right(), up(0)]]), pen(colours.faint))
        write(painter, QRectF(0, 0, panel.left() - 8, _LINE), f"weights {path.letter}", colours.muted, 11, RIGHT)
        ranked = np.argsort(-np.abs(path.weights).sum(axis=0), kind="stable")[:_MOST_DRAWN].tolist()
        named = ranked[: min(_MOST_NAMED, max(int(panel.height() // _LINE), 1))]
        for line in ranked[len(named) :]:
            polyline(painter, np.column_stack([xs, up(path.weights[:, line])]), pen(colours.faint))
        named.sort(key=lambda line: -path.weights[-1, line])
        ends = up(path.weights[-1, named])
        for line, end, y in zip(named, ends, _spread(ends, panel.top() + 6, panel.bottom() - 6), strict=True):
            mark = Mark("weight", int(path.positions[line]))
            colour, lit = class_colour(sorted(named).index(line)), self.spotlight.lights(mark)
            polyline(painter, np.column_stack([xs, up(path.weights[:, line])]), pen(colour, 3.5 if lit else 1.8))
            segment(painter, (panel.left() - 8, y), (panel.left(), end), pen(colour))
            label = QRectF(0, y - _LINE / 2, panel.left() - 10, _LINE)
            write(painter, label, path.names[line], colour, 11, RIGHT, bold=True)
            self.hotspots.append(Hotspot(label, mark, tip=path.names[line]))

    def _draw_errors(self, painter: QPainter, path: PenaltyPath, panel: QRectF) -> None:
        colours, xs, errors, spread = theme(), self.across(path.strengths), path.errors, path.standard_errors
        if errors is None or spread is None or path.choices is None:
            write(painter, QRectF(0, panel.top(), panel.right(), panel.height()), path.reason, colours.muted, 11)
            return
        title = [f"{FOLDS}-fold", *path.error_name.split()]
        for line, words in enumerate(title):
            label = QRectF(0, panel.center().y() + (line - len(title) / 2) * _LINE, panel.left() - 4, _LINE)
            write(painter, label, words, colours.muted, 11, RIGHT)
        # An overfitted end can be so high that it would flatten the rest.
        low, ceiling = errors - spread, 1.5 * (errors[0] + spread[0])
        band = np.clip(np.concatenate([low, (errors + spread)[::-1]]), 0.8 * errors.min(), ceiling)
        up = self._level(painter, panel, band)
        polygon(painter, np.column_stack([[*xs, *xs[::-1]], up(band)]), translucent(colours.muted, 0.18))
        polyline(painter, np.column_stack([xs, up(np.where(errors > ceiling, np.nan, errors))]), pen(colours.ink, 1.8))
        best, simplest = path.choices
        level = up(errors[best] + spread[best])
        polyline(painter, np.array([[xs[best], level], [xs[simplest], level]]), pen(colours.muted, 1.2, dashed=True))
        for place, words, fill in (simplest, "1 s.e.", colours.card), (best, "min", colours.ink):
            centre = point(np.array([xs[place], up(errors[place])]))
            disc(painter, centre, 4, fill, pen(colours.ink, 1.5))
            # Apart, as the two may be one point.
            shift = 0 if xs[simplest] - xs[best] > 36 else -14 if words == "min" else 18
            x = max(centre.x() + shift, panel.left() + 12)
            write(painter, around(x, centre.y() - 13, 44), words, size=11, bold=True)

    def _draw_cursor(self, painter: QPainter, upper: QRectF, lower: QRectF) -> None:
        value, colour = getattr(self._context.learner, self._rule.setting), theme().positive
        x = self.across(self._rule.converted(value))
        polyline(painter, np.array([[x, upper.top()], [x, lower.bottom()]]), pen(colour, 2))
        label = around(min(max(x, upper.left() + 34), upper.right() - 6), _LINE / 2, 100, _LINE)
        write(painter, label, f"{self._rule.symbol} = {figure(value, 3)}", colour, 12, bold=True)

    def _unmagnified(self, pixel: Floats) -> float:
        return float(pixel[0]) / self.magnification

    def keeps_double_click(self, pixel: Floats) -> bool:
        return self._span[0] <= self._unmagnified(pixel) <= self._span[1]

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        if self._unmagnified(pixel) >= self._span[0] - _SNAP:
            self._gesture = object()
            self.dragged(pixel)

    def dragged(self, pixel: Floats) -> None:
        if self.path is None or self._gesture is None:
            return
        x, strengths = self._unmagnified(pixel), self.path.strengths
        strength = np.exp(np.interp(x, self._span, np.log(strengths[[-1, 0]])))
        for place in self.path.choices or ():
            if abs(self.across(strengths[place]) - x) <= _SNAP:
                strength = strengths[place]
        self._change("Drag the penalty", **{self._rule.setting: rounded(self._rule.converted(float(strength)), 3)})

    def released(self) -> None:
        self._gesture = None

    def _change(self, title: str, **changes: float) -> None:
        """The path is of finished fits, so the playhead goes to the end."""
        self._context.change_settings(title, self._gesture, **changes)
        self._context.player.go_to(END)


def _spread(wanted: Floats, top: float, bottom: float) -> Floats:
    """Heights for labels, in order and a line apart, as near as may be to those that are `wanted`."""
    steps = _LINE * np.arange(len(wanted))
    pushed_down = np.maximum.accumulate(wanted - steps)
    pushed_up = np.minimum.accumulate((wanted - steps)[::-1])[::-1]
    return np.clip((pushed_down + pushed_up) / 2, top, max(bottom - steps[-1], top)) + steps
