"""The runs that are kept on a tab's Cost view, and the buttons that keep them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QToolButton, QWidget

from engine.comparison.kept_runs import classic_five, descending_like, run_names, way_down
from engine.core.learner import Learner
from engine.document.pins import MOST_KEPT_RUNS, kept_runs, with_kept_runs
from engine.optimizers.settings import has_solvers
from engine.pictures.landscape import LandscapePosition
from engine.pictures.penalty import has_penalty_picture
from engine.playback.frames import START, Frame, Job
from gui.tab.context import TabContext
from gui.tab.run_key import ShownRun
from gui.widgets.basics import configured, flat_button, row, tooltip
from gui.work.client import Client

WHOLE_COST = "whole_cost"  # the switch that shows the error and a penalty as one cost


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
