"""The runs that are kept on a tab's Cost view: the buttons that keep them, and the key that names them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QToolButton, QWidget

from engine.comparison.kept_runs import classic_five, descending_like, run_names, way_down
from engine.core.learner import Learner
from engine.document.pins import MOST_KEPT_RUNS, kept_runs, with_kept_runs
from engine.explain.notation import amount, figure
from engine.optimizers.settings import has_solvers
from engine.pictures.landscape import LandscapePosition, RunPosition
from engine.pictures.penalty import has_penalty_picture
from engine.playback.frames import START, Frame, Job
from gui.drawing.layer import exporting
from gui.drawing.runs import draw_run_marker, run_colour
from gui.drawing.strokes import LEFT, RIGHT, box, write
from gui.tab.context import TabContext
from gui.widgets.basics import configured, flat_button, row, tooltip
from gui.widgets.theme import font, theme, translucent
from gui.work.client import Client

WHOLE_COST = "whole_cost"  # the switch that shows the error and a penalty as one cost


@dataclass(frozen=True, eq=False)
class ShownRun:
    """A row of the key."""

    name: str
    style: int  # its colour and marker
    found: RunPosition | str  # or the reason why it cannot be drawn
    way: Learner[Any] | None  # None for the tab's own run, if that is not kept
    is_own: bool


class KeptRuns(QWidget):
    """The buttons beside the page's hint, and the edits that they and the key make."""

    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context, self._client = context, Client(context.pacer, self)
        self.ways: tuple[Learner[Any], ...] = ()
        self.learners: tuple[Learner[Any], ...] = ()  # the tab's learner, going down in each of those ways
        self.names: list[str] = []  # of those, and then of the tab's own run if it is none of them
        self.keep = _button("Keep run", self._keep, "Keep this path. Then change the solver or its rate, and compare.")
        self.five = _button(
            "Five solvers", self._find_five, "Batch, stochastic, momentum, Adam and Newton, from the same start."
        )
        self.clear = _button("Clear", self._clear, "Remove all the kept runs.")
        self.setLayout(row(self.clear, self.keep, self.five, spacing=10))  # so that no button moves under the pointer
        self._to_play: Job | None = None
        context.player.framed.connect(self._play_when_known)
        context.document.changed.connect(self._mirror)
        self._mirror()

    def _mirror(self) -> None:
        context = self._context
        ways, own = kept_runs(context.document.workspace, context.tab), way_down(context.learner)
        learners = tuple(descending_like(context.learner, way) for way in ways)
        if learners != self.learners:
            context.player.refresh()
        self.ways, self.learners = ways, learners
        self.names = run_names(ways if own in ways else (*ways, own))
        context.player.eases_in = bool(ways)  # the runs differ most in their first steps
        self.keep.setEnabled(own not in ways and len(ways) < MOST_KEPT_RUNS)
        self.five.setVisible(has_solvers(context.learner))
        self.clear.setVisible(bool(ways))

    def shown(self, walk: LandscapePosition) -> list[ShownRun]:
        """The kept runs, and then the tab's own if it is none of them. Empty if no run is kept."""
        if not self.ways or len(walk.kept) != len(self.ways):
            return []
        found = walk.kept
        runs = [ShownRun(self.names[i], i + 1, found[i], way, found[i] is walk.own) for i, way in enumerate(self.ways)]
        return [*runs, *(ShownRun(name, 0, walk.own, None, True) for name in self.names[len(runs) :])]

    def _set(self, title: str, ways: Sequence[Learner[Any]]) -> None:
        document = self._context.document
        document.edit(title, with_kept_runs(document.workspace, self._context.tab, ways))

    def _keep(self) -> None:
        self._set("Keep this run", (*self.ways, self._context.learner))

    def _clear(self) -> None:
        self._set("Clear the kept runs", ())
        self._context.set_switch(WHOLE_COST, False)

    def remove(self, way: Learner[Any]) -> None:
        self._set("Remove a kept run", [each for each in self.ways if each != way])

    def follow(self, way: Learner[Any]) -> None:
        """Make a kept run the tab's own, which the canvas, the working and the playhead then follow."""
        self._context.use_learner("Follow a kept run", descending_like(self._context.learner, way))

    def _find_five(self) -> None:
        job, complained = self._context.job, self._context.complained
        self._client.start(partial(classic_five, job), partial(self._use_five, job), lambda e: complained.emit(str(e)))

    def _use_five(self, job: Job, ways: list[Learner[Any]]) -> None:
        """The tab takes batch descent, which is the slowest as a rule, so that the playhead lasts for them all."""
        context = self._context
        if job == context.job and context.document.tab == context.tab:
            workspace = context.document.workspace.with_learner(context.tab, descending_like(job.learner, ways[0]))
            context.document.edit("Keep five solvers", with_kept_runs(workspace, context.tab, ways))
            if has_penalty_picture(context.player.run):
                context.set_switch(WHOLE_COST, True)  # which is what they go down
            context.player.to_start()
            self._to_play = context.job

    def _play_when_known(self, frame: Frame) -> None:
        """The speed is suited to the run's length, so playing waits for that."""
        if self._to_play is None:
            return
        player = self._context.player
        if self._to_play != player.job or player.goal != START:
            self._to_play = None
        elif player.up_to_date and not frame.busy:
            self._to_play = None
            player.play()


def _button(text: str, action: Callable[[], None], help: str) -> QToolButton:
    result = configured(flat_button(text, "action"), toolTip=tooltip(help))
    result.clicked.connect(lambda: action())
    return result


def _figures(run: ShownRun, symbol: str) -> tuple[str, str]:
    """Its rate, and its cost or whatever matters more."""
    found = run.found
    if isinstance(found, str):
        return "", "cannot run"
    rate = f"η {figure(found.rate)}" if found.rate else ""
    if found.ending == "diverged":
        return rate, "diverged"
    return rate, "behind" if found.behind else f"{symbol}{amount(found.cost, 3)}"


def key_columns(names: Sequence[str], area: QRectF, scale: float) -> tuple[float, float, float, float, float]:
    """The widths of the marker, name, rate, cost and ×. In a small plot the paths need the room more than figures."""
    size, room = round(11 * scale), area.width() / scale
    metrics = QFontMetricsF(font(size, True))
    name = min(max(map(metrics.horizontalAdvance, names)) + size / 2, 0.3 * area.width())
    rate = 5.2 * size if room > 620 else 0.0
    cost = 6.0 * size if room > 440 else 0.0
    return 1.5 * size, name, rate, cost, 1.5 * size


def draw_key(painter: QPainter, runs: Sequence[ShownRun], cost_name: str, area: QRectF, scale: float) -> list[QRectF]:
    """A row for each run, at the top right. Returns the rows, each of which ends in a square that removes its run."""
    colours, size = theme(), round(11 * scale)
    figures = [_figures(run, "J " if cost_name.startswith("J") else "") for run in runs]
    widths = key_columns([run.name for run in runs], area, scale)
    (height, names, rates, costs, _), width = widths, sum(widths)
    left = area.width() - width - 3
    box(painter, QRectF(left, 3, width, height * len(runs) + 4), translucent(colours.card, 0.85))
    rows = [QRectF(left, 5 + height * line, width, height) for line in range(len(runs))]
    for run, rect, (rate, cost) in zip(runs, rows, figures, strict=True):
        if run.is_own:
            box(painter, rect, colours.chosen)
        draw_run_marker(painter, np.array([left + height / 2, rect.center().y()]), run.style, 4 * scale)
        name = QRectF(left + height, rect.top(), names, height)
        colour = colours.faint if isinstance(run.found, str) else run_colour(run.style)
        write(painter, name, run.name, colour, size, LEFT, True)
        if rates:
            write(painter, QRectF(name.right(), rect.top(), rates, height), rate, colours.muted, size, LEFT)
        if costs:
            write(painter, QRectF(name.right() + rates, rect.top(), costs, height), cost, None, size, RIGHT)
        if run.way is not None and not exporting():
            write(painter, remover_of(rect), "×", colours.muted, size + 2)
    return rows


def remover_of(key_row: QRectF) -> QRectF:
    return key_row.adjusted(key_row.width() - key_row.height(), 0, 0, 0)
