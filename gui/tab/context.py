"""What the parts of a learner's tab share, and the edits that they can make."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from engine.arrays import Floats
from engine.core import roles
from engine.core.learner import Learner
from engine.core.run import WeightedRun
from engine.data.dataset import Dataset
from engine.data.row_set import flags_of, mark_of_rows
from engine.explain.notice import Remedy
from engine.pictures.judging import confusions
from engine.playback.frames import START, Job, Origin, Picture, Position, Probe
from engine.playback.history import lead_up
from gui.tab.data_context import DataContext
from gui.work.document import Document
from gui.work.pacer import Pacer
from gui.work.player import Player


class TabContext(DataContext):
    """Adds the tab's learner and the player of its run. `changed` is emitted when `job` changes."""

    def __init__(
        self,
        tab: str,
        document: Document,
        pacer: Pacer,
        probes: Callable[[], list[Probe]],
        goal: Position,
        parent: QObject,
    ) -> None:
        super().__init__(document, pacer, parent)
        self.tab = tab
        self._use_job(document.workspace.job(tab, document.task))
        self.player = Player(pacer, self, self.job, probes, goal)
        self.spotlight.changed.connect(lambda: self.player.set_focus(self.spotlight.selected))

    @property
    def learner(self) -> Any:
        return self.job.learner

    @property
    def picture(self) -> Picture | None:
        """What is on screen. After an edit it belongs to the old job for a moment: use its own `job.dataset`."""
        return self.player.picture

    def follow(self) -> None:
        if self.document.tab != self.tab:
            self.player.release_run(self.document.workspace.datasets[self.dataset.task])
            return
        job = self.document.workspace.job(self.tab, self.document.task)
        if job != self.job:
            if job.dataset.by_hand and not self.dataset.by_hand:
                self.player.set_unit("step")
            other_scores = type(job.learner) is not type(self.learner) or not job.dataset.learns_like(self.dataset)
            self._use_job(job)
            self.player.set_job(job)
            if other_scores:
                self.view = replace(self.view, threshold=None)
            self.changed.emit()

    def _use_job(self, job: Job) -> None:
        self.job = job
        self.dataset, self.tasks = job.dataset, job.learner.tasks

    def choose_task(self, task: str) -> None:
        self.document.go_to(self.tab, task)

    def mention_if_left(self, old: Dataset) -> None:
        """Say that the old table is still open, if this tab cannot use it. Otherwise it would seem to be lost."""
        if old.source and self.document.task != old.task:
            if old.task in self.tasks:
                reason = f"Choose {old.task.capitalize()} to use it here."
            else:
                reason = f"This learner predicts only {'numbers' if old.classes else 'classes'}."
            self.complained.emit(f"{old.source} is still open. {reason}")

    def use_learner(self, title: str, learner: Learner[Any], gesture: object = None) -> None:
        if learner != self.learner:
            self.document.edit(title, self.document.workspace.with_learner(self.tab, learner), gesture)

    def reset_settings(self, default: Learner[Any]) -> None:
        self.document.edit("Reset settings", self.document.workspace.with_defaults(self.tab, default))

    def change_settings(self, title: str, gesture: object = None, **changes: Any) -> None:
        """Raises `InputError`, and changes nothing, if a value is not allowed."""
        self.use_learner(title, self.learner.changed(**changes), gesture)

    def try_threshold(self, threshold: float | None) -> None:
        """Show this threshold on Rows and ROC without keeping it. None goes back to the model's own."""
        self.change_view(threshold=threshold)
        self.player.refresh(moving=True)

    def keep_threshold(self) -> None:
        """Make the threshold that is being tried the learner's own. If none is, go back to the usual one."""
        tried = self.view.threshold
        title = "Use the usual threshold" if tried is None else "Keep the threshold"
        self.change_settings(title, decision_threshold=tried)
        self.try_threshold(None)

    def open_card(self, card: str) -> None:
        """Rows that are selected together stay so, as every card can show them."""
        mark, found = self.view.selected, self.picture.answer(confusions) if self.picture else None
        if mark and mark.kind == "confusion" and found and isinstance(mark.key, tuple):
            mark = mark_of_rows(flags_of(found[mark.key[0]].rows_in(*mark.key[1:]), self.dataset))
        super().open_card(card)
        if mark and mark.kind == "rows":
            self.change_view(selected=mark)

    def apply(self, remedy: Remedy) -> None:
        if remedy.learner is None:
            self.change_settings(remedy.label, **remedy.changes)
            return
        for tab in self.document.workspace.learners:
            for learner in self.document.workspace.choices(tab, self.document.task):
                if remedy.suggests(learner):
                    self.document.go_to(tab, self.document.task)
                    changed = self.document.workspace.with_learner(tab, learner.changed(**remedy.changes))
                    self.document.edit(remedy.label, changed)

    def train_longer(self) -> None:
        longer = self.learner.longer()
        if longer:
            self.player.hold_place()
            self.use_learner("Train longer", longer)
            self.player.play()

    def continue_from(self, title: str, picture: Picture, parameters: Floats, gesture: object = None) -> None:
        """Start a new run at these parameters. Its curves carry on from the picture's place."""
        if not picture.job.dataset.learns_like(self.dataset):
            # Its weights may have been trained on what are now test rows.
            self.complained.emit("These weights belong to the earlier data. Wait for the picture to catch up.")
            return
        run, frame, earlier = picture.step.run, self.player.frame, picture.origin
        assert isinstance(run, WeightedRun)
        current = self.job.origin
        if gesture is not None and gesture is self.document.gesture and current:
            past = current.past
        else:
            past = earlier.past if earlier else None
            if frame and frame.curves is not None:
                past = lead_up(past, frame.curves, picture.time)
        self._start_at(title, Origin(run.start_at(parameters), past, picture.time), gesture)

    def use_first_weights(self, title: str, picture: Picture, parameters: Floats) -> None:
        """Run again from these parameters instead of the run's first. The playhead keeps its place."""
        run, earlier = picture.step.run, picture.origin
        assert isinstance(run, WeightedRun)
        if picture.job.dataset.learns_like(self.dataset):
            origin = replace(earlier, start=run.start_at(parameters)) if earlier else Origin(run.start_at(parameters))
            self.document.edit(title, self.document.workspace.with_origin(self.tab, self.dataset.task, origin))

    def use_layers(self, title: str, picture: Picture, layers: Sequence[Floats]) -> None:
        """Give the network these layers, and start from their weights. Raises `InputError` for too large a shape."""
        if picture.job.dataset.learns_like(self.dataset):
            learner, start = roles.with_layers(self.learner, picture.step.run, layers)
            workspace = self.document.workspace.with_learner(self.tab, learner)
            self.document.edit(title, workspace.with_origin(self.tab, self.dataset.task, Origin(start)))
            self.player.go_to(START)

    def start_afresh(self) -> None:
        self._start_at("Start afresh", None)

    def _start_at(self, title: str, origin: Origin | None, gesture: object = None) -> None:
        self.document.edit(title, self.document.workspace.with_origin(self.tab, self.dataset.task, origin), gesture)
        self.player.go_to(START)
