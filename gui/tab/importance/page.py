"""The page that every learner shares. It works the importances out in the background, and only while it is in view."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent

from engine.arrays import Floats
from engine.errors import InputError
from engine.evaluation.dependence import Dependence, dependence
from engine.evaluation.importance import Importance, held_out_importance
from engine.explain.expression import Mark
from engine.explain.notation import counted, percent
from engine.playback.frames import Picture, Probe, Scene
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.strokes import LEFT, write, write_wrapped
from gui.tab.context import TabContext
from gui.tab.importance.bars import Bar, draw_bars
from gui.tab.importance.dependence import draw_dependence
from gui.tab.switches import Switch
from gui.tab.view import Page
from gui.widgets.theme import theme
from gui.work.client import Client

COLUMN = "column"  # the kind of mark; its key is the input's position
_HEADING, _LEAST_PITCH, _BARS_SHARE = 22, 19, 0.54
Impurity = Callable[[Scene], Floats]  # each prepared column's share of the impurity removed


class ImportancePage(Diagram, Page):
    id = "importance"
    title = "Importance"
    enough_room = 760, 340

    def __init__(self, context: TabContext, impurity: Impurity | None) -> None:
        super().__init__("Importance of each input", context.spotlight)
        self._context, self._impurity = context, impurity
        self._client, self._curve_client = Client(context.pacer, self), Client(context.pacer, self)
        self.importance: Importance | None = None
        self.dependence: Dependence | None = None
        self._asked: tuple[Any, Any] | None = None  # the learner and the data set
        self._asked_curve: tuple[Importance, int] | None = None
        self._refusal = self._no_curve = ""
        if impurity:
            help = "Show each input's share of the impurity that the questions remove, instead of shuffling."
            self.offer = Switch(context, "impurity", "By impurity", help)
        self._client.changed.connect(self.redraw)
        context.changed.connect(self._follow)
        context.view_changed.connect(self._follow)

    def suits(self, context: TabContext) -> bool:
        dataset = context.dataset
        return len(dataset.inputs.names) > 1 and (dataset.source is not None or self._impurity is not None)

    @property
    def by_impurity(self) -> bool:
        return self._impurity is not None and "impurity" in self._context.view.switches

    @property
    def busy(self) -> bool:
        return self._client.busy or self._curve_client.busy

    @property
    def chosen(self) -> int:
        """The input whose curve is drawn: the one that was clicked, or else the most important."""
        assert self.importance is not None
        clicked, order = self.spotlight.selected_index(COLUMN), self.importance.order
        return clicked if clicked is not None and 0 <= clicked < len(order) else order[0]

    def probes(self) -> list[Probe]:
        return [Probe(self._impurity)] if self._impurity else []

    def show_picture(self, picture: Picture | None) -> None:
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._client.set_active(False)

    def _follow(self) -> None:
        self.hint = "Finished models, on held-out folds. Click a bar."
        if self.by_impurity:
            self.hint = "From training points only, so inputs with many values gain."
        wanted = self.isVisible() and not self.by_impurity
        self._client.set_active(wanted)
        learner, dataset = self._context.learner, self._context.dataset
        if wanted and (self._asked is None or self._asked[0] != learner or not self._asked[1].learns_like(dataset)):
            self._asked, self._refusal = (learner, dataset), ""
            old = self.importance.dataset if self.importance else dataset
            if (old.inputs.names, old.classes) != (dataset.inputs.names, dataset.classes):
                self._forget()
            task = partial(held_out_importance, learner.finished_at_once(), dataset, self._client.report)
            self._client.start(task, self._found, self._refused)
        if wanted and self.importance and self._asked_curve != (self.importance, self.chosen):
            self._asked_curve = self.importance, self.chosen
            self._curve_client.start(partial(dependence, *self._asked_curve), self._found_curve, self._refused_curve)
        self.redraw()

    def _forget(self) -> None:
        self._curve_client.cancel()
        self.importance, self.dependence, self._no_curve = None, None, ""

    def _found(self, importance: Importance) -> None:
        self.importance = importance
        self._follow()

    def _refused(self, error: InputError) -> None:
        self._forget()
        self._refusal = str(error)

    def _found_curve(self, found: Dependence) -> None:
        self.dependence, self._no_curve = found, ""
        self.redraw()

    def _refused_curve(self, error: InputError) -> None:
        self.dependence, self._no_curve = None, str(error)
        self.redraw()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.by_impurity:
            self._draw_impurity(painter, area)
        elif self.importance is None:
            write_wrapped(
                painter, area, self._refusal or f"Shuffling each input… {self._client.share or 0:.0%}", theme().muted
            )
        else:
            painter.setOpacity(0.4 if self._client.busy else 1.0)
            self._draw_shuffled(painter, area, self.importance)
            painter.setOpacity(1.0)

    def _draw_shuffled(self, painter: QPainter, area: QRectF, found: Importance) -> None:
        scoring, names = found.scoring, found.dataset.inputs.names
        change = "Fall" if scoring.higher_is_better else "Rise"
        unit = " points" if scoring.is_share else ""
        heading = f"{change} in {scoring.abbreviation or scoring.name} when an input is shuffled"
        _head(painter, area, f"{heading}, from {scoring.write(found.score)} (baseline {scoring.write(found.baseline)})")
        room = QRectF(0, _HEADING, area.width() * _BARS_SHARE, area.height() - _HEADING)
        fitting = _fitting(room)
        shown = found.order if len(names) <= fitting else found.order[: fitting - 1]
        bars = []
        for position in shown:
            mean, spread = float(found.means[position]), float(found.spreads[position])
            text = f"{scoring.write_spread(mean)} ± {scoring.write_spread(spread)}".replace("-", "−")
            bars.append(Bar(names[position], mean, text, spread, is_chosen=position == self.chosen))
        if len(shown) < len(names):
            bars.append(Bar(counted(len(names) - len(shown), "other"), 0.0, "less"))
        for position, bar, line in zip(shown, bars, draw_bars(painter, room, bars), strict=False):
            mark = Mark(COLUMN, position)
            tip = f"{bar.name}: {bar.text}{unit}, the mean ± the standard deviation over the folds and shuffles."
            self.hotspots.append(self.selecting(line, mark, tip))
        beside = QRectF(room.right() + 10, room.top(), area.width() - room.width() - 10, room.height())
        if self.dependence:
            draw_dependence(painter, beside, self.dependence, found.dataset.classes)
            tip = "The mean prediction if every held-out row had this value. The pale marks span the folds."
            self.hotspots.append(Hotspot(beside, tip=tip))
        else:
            write_wrapped(painter, beside, self._no_curve, theme().muted)

    def _draw_impurity(self, painter: QPainter, area: QRectF) -> None:
        shares = self.picture.answer(self._impurity) if self.picture and self._impurity else None
        if shares is None or self.picture is None:
            return
        heading = "Each input's share of all the impurity removed" if shares.any() else "No impurity is removed yet"
        _head(painter, area, heading)
        preparation, room = self.picture.step.run.schema.preparation, area.adjusted(0, _HEADING, 0, 0)
        names, fitting = preparation.given_names, _fitting(room)
        shares = np.bincount(preparation.feature_origins, shares, len(names)).astype(float)
        # Bars keep their places while all of them fit.
        shown = np.arange(len(shares)) if len(shares) <= fitting else np.argsort(-shares, kind="stable")[: fitting - 1]
        named = [(names[i], float(shares[i])) for i in shown]
        if len(shown) < len(shares):
            named.append((counted(len(shares) - len(shown), "other"), float(np.delete(shares, shown).sum())))
        bars = [Bar(name, share, percent(share)) for name, share in named]
        for bar, line in zip(bars, draw_bars(painter, room, bars, reach=1.0), strict=True):
            self.hotspots.append(Hotspot(line, tip=bar.name))


def _fitting(room: QRectF) -> int:
    return max(int(room.height()) // _LEAST_PITCH, 2)


def _head(painter: QPainter, area: QRectF, words: str) -> None:
    write(painter, QRectF(0, 1, area.width(), 18), words, theme().muted, 12, LEFT)
