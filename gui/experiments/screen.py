"""The Experiments tab: it runs the chosen experiment on a learner and data, and shows the results."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QFrame, QProgressBar

from engine.core.learner import Learner
from engine.data.dataset import Dataset, Recipe
from engine.data.presets import OPENING_PRESETS, PRESETS, default_recipe, generate
from engine.errors import InputError
from engine.experiments.catalogue import EXPERIMENTS
from engine.experiments.experiment import Experiment
from engine.experiments.record import ExperimentRecord, same_data
from engine.experiments.report import Report
from engine.experiments.session import ExperimentState, Session
from engine.explain.notation import counted, figure
from gui.experiments.results import ResultsPanel
from gui.experiments.setup import SetUp
from gui.tab.base import Screen
from gui.tab.panes import Panes
from gui.tab.view_holder import ViewHolder
from gui.widgets.basics import Caption, button, column, configured, row
from gui.widgets.panes import GAP
from gui.work.client import Client
from gui.work.document import Document
from gui.work.pacer import Pacer


@dataclass(frozen=True)
class ExperimentSubject:
    """What is experimented on. Choosing it changes nothing in the document."""

    learner: Learner[Any]
    dataset: Dataset

    @property
    def name(self) -> str:
        return f"{self.learner.title} on {_name_of(self.dataset)}"


def _name_of(dataset: Dataset) -> str:
    recipe = dataset.recipe
    if recipe is None:
        return dataset.source or "drawing"
    name = PRESETS[recipe.preset].title
    if recipe.noise != PRESETS[recipe.preset].noise:
        name += f", noise {figure(recipe.noise)}"
    return f"{name}, edited" if recipe.edited else name


class ExperimentsScreen(Screen):
    title = "Experiments"

    def __init__(self, document: Document, pacer: Pacer) -> None:
        super().__init__(document, pacer)
        self.experiment: Experiment = next(iter(EXPERIMENTS.values()))()
        self.subject = self._in_document()
        self._chosen_in: ExperimentSubject | None = None  # the state of the document in which the subject was chosen
        self._begun = False  # on this document
        self._to_keep: Session | None = None  # its results go into the document when it ends or is cancelled
        self._unasked = False  # it began by itself on first opening, so its results are not unsaved work
        # States of the document that came of opening a result. In them the results stay, with this subject.
        self._visited: dict[ExperimentSubject, ExperimentSubject] = {}
        self.shows_textbook = False
        self._active = False
        self._shown: object = None
        self.session: Session | None = None
        self.client = Client(pacer, self)
        self.client.set_active(False)
        self.setup = SetUp(self.run, self._change_option)
        self.panes = Panes(self, ViewHolder(self))
        self.results = ResultsPanel(self.open_result, self.use_textbook, self.panes)
        self.toggle = button("Cancel", self.space)
        self.toggle.setFixedWidth(96)
        self.status = Caption("muted")
        self.status.setFixedWidth(190)
        self.bar = configured(QProgressBar(), textVisible=False, maximum=1000, accessibleName="Progress")
        footer = configured(QFrame(), objectName="transport")
        footer.setLayout(row(self.toggle, self.status, self.bar, spacing=14, grow=self.bar))
        footer.setContentsMargins(GAP, 7, 16, 7)
        body = row(self.setup, self.results, spacing=GAP, grow=self.results)
        body.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(column(body, footer, spacing=0, grow=body))
        self.setup.source.chosen.connect(self.use_textbook)
        self.setup.learner.picked.connect(self._pick_learner)
        self.setup.data.picked.connect(self._pick_data)
        self.client.changed.connect(self._mirror)
        document.changed.connect(self._follow)
        document.replaced.connect(self._forget)

    @property
    def report(self) -> Report | None:
        return self.results.report

    def run(self, name: str, textbook: bool | None = None, **options: Any) -> None:
        """Start one of `EXPERIMENTS`, on its textbook case, on the document's work, or by default as things are set.

        An unknown name or option raises `InputError`. An option that does not suit the learner is refused on screen.
        """
        if name not in EXPERIMENTS:
            raise InputError(f"There is no experiment “{name}”. There are: {', '.join(EXPERIMENTS)}.")
        kind = EXPERIMENTS[name]
        kind.with_options(**options)  # refused before anything changes
        if textbook is False or not self._begun:
            self.subject = self._in_document()
        if textbook is not None or not self._begun:
            self._chosen_in = self._in_document()
        self.shows_textbook = self.shows_textbook if textbook is None else textbook
        if self.shows_textbook:
            case = kind.textbook[self.subject.dataset.task]
            self.subject = ExperimentSubject(case.learner, generate(case.recipe))
            options = options or dict(case.options)
        self._show(kind.with_options(**options))

    def use_textbook(self, textbook: bool) -> None:
        self.run(self.experiment.name, textbook)

    def open_result(self, position: int) -> None:
        """Put its settings and data in its tab, as one edit, and go there."""
        assert self.report is not None
        result, document = self.report.results[position], self.document
        tab = next(tab for tab, each in document.workspace.learners.items() if type(result.learner) in map(type, each))
        dataset = result.data()
        workspace = document.workspace.with_origin(tab, dataset.task, None)
        if dataset is not workspace.datasets[dataset.task]:
            workspace = workspace.with_edited_data(dataset, same_split=False)
        workspace = workspace.with_learner(tab, result.learner)
        up_to_date = not self._caveat()
        document.go_to(tab, dataset.task)
        if up_to_date:
            self._visited.setdefault(self._in_document(), self.subject)  # where Undo leads
        document.edit(f"Open {result.title or result.label}", workspace)
        # The next experiment goes on from the opened settings, but never from thinned or stretched data.
        now = self._in_document()
        self._visited[now] = now if dataset is self.subject.dataset else self.subject
        document.finish_wanted.emit()

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        self._active = active
        self.client.set_active(active)
        self.results.spotlight.point_at(None)
        self._follow()

    def escape(self) -> None:
        self.client.cancel()

    # What is experimented on

    def _learners(self) -> list[Learner[Any]]:
        workspace = self.document.workspace
        tabs = (workspace.choices(tab, self.document.task) for tab in workspace.learners)
        return [learner for tab in tabs for learner in sorted(tab, key=lambda each: each.title)]

    def _in_document(self) -> ExperimentSubject:
        workspace, task = self.document.workspace, self.document.task
        return self._paired(workspace.learner(self.document.tab, task), workspace.datasets[task])

    def _paired(self, learner: Learner[Any], dataset: Dataset) -> ExperimentSubject:
        """With the first learner that can do the data's task, if this one cannot."""
        able = next(each for each in (learner, *self._learners()) if dataset.task in each.tasks)
        return ExperimentSubject(able.for_task(dataset.task), dataset)

    def _forget(self) -> None:
        """Nothing of one document stays on show in the next."""
        self._begun, self._to_keep, self.shows_textbook = False, None, False
        self._visited.clear()
        self.client.cancel()

    def _follow(self) -> None:
        """Results stay until the user asks for others. Only an empty panel takes up the document's work."""
        if not self._active or self.document.screen != self.title:
            return
        now, progress = self._in_document(), self.progress
        if not self._begun and self.document.experiments:
            record = self.document.experiments[-1]
            self.subject, self.shows_textbook = ExperimentSubject(record.learner, record.dataset), record.is_textbook
            self._chosen_in = now if record.is_textbook else None
            self._recall(record)
        elif not self._begun:
            self.subject = now
            just_opened = self._just_opened()
            self.run(self.experiment.name, just_opened)
            self._unasked = just_opened
        elif now in self._visited:
            self.subject, self._chosen_in = self._visited[now], now
            self._offer_subjects()
        elif progress and progress.refusal and now != self._chosen_in:
            self._pick(now.learner, now.dataset)
        else:
            self._offer_subjects()

    def _caveat(self) -> str:
        """Empty if the subject is the document's own, or was chosen with the document as it is now."""
        then, now = self.subject, self._in_document()
        data_alike = then.dataset.learns_like(now.dataset) or same_data(then.dataset, now.dataset)
        settings_alike = then.learner == now.learner
        # An earlier version of the data goes by the same name, so it would pass for the present one.
        mistakable = not data_alike and _name_of(then.dataset) == _name_of(now.dataset)
        if (data_alike and settings_alike) or (now == self._chosen_in and (self.shows_textbook or not mistakable)):
            return ""
        if then.name != now.name:
            return f"These results are for {then.name}, as it was when they were made. Your work is now {now.name}."
        changed = "settings" if data_alike else "data" if settings_alike else "data and settings"
        return f"These results are for other {changed} than you now have in {now.name}."

    def _just_opened(self) -> bool:
        """The opening tab and data are no choice of the user's, and too easy to show any lesson."""
        document, recipe = self.document, self.subject.dataset.recipe
        on_first_tab = document.tab == next(iter(document.workspace.learners))
        return (
            on_first_tab and recipe == default_recipe(OPENING_PRESETS[document.task]) and not document.history.count()
        )

    def _pick_learner(self, learner: Learner[Any]) -> None:
        dataset = self.subject.dataset
        if dataset.task not in learner.tasks:
            dataset = self.document.workspace.datasets[learner.tasks[0]]
        workspace = self.document.workspace
        self._pick(workspace.moved(learner, workspace.datasets[learner.current_task], dataset), dataset)

    def _pick_data(self, data: Dataset | Recipe) -> None:
        dataset = data if isinstance(data, Dataset) else generate(data)
        if dataset.task in self.subject.learner.tasks:
            learner, old = self.subject.learner, self.subject.dataset
        else:
            learner = self._paired(self.subject.learner, dataset).learner
            old = self.document.workspace.datasets[dataset.task]
        self._pick(self.document.workspace.moved(learner, old, dataset), dataset)

    def _pick(self, learner: Learner[Any], dataset: Dataset) -> None:
        old, self.subject = self.subject, self._paired(learner, dataset)
        self.shows_textbook, self._chosen_in = False, self._in_document()
        # Options that name settings do not carry over to another learner.
        self._show(self.experiment if old.learner == self.subject.learner else type(self.experiment)())

    def _offer_subjects(self) -> None:
        subject, learners, datasets = self.subject, self._learners(), self.document.workspace.datasets
        caveat = self._caveat()
        self.results.show_caveat(caveat)
        self.setup.source.show_value(None if caveat and not self.shows_textbook else self.shows_textbook)
        self.setup.learner.offer([(learner.title, learner) for learner in learners], subject.learner.title)
        tasks = {task for learner in learners for task in learner.tasks}
        entries: list[tuple[str, Any]] = [(f"Yours: {_name_of(each)}", each) for each in datasets.values()]
        if entries[0][0] == entries[1][0]:
            entries = [(f"{title} ({each.task})", each) for title, each in entries]
        entries = [entry for entry in entries if entry[1].task in tasks]
        current = next((title for title, each in entries if each is subject.dataset), _name_of(subject.dataset))
        presets = {preset.title: default_recipe(name) for name, preset in PRESETS.items() if preset.task in tasks}
        if current not in (*presets, *(title for title, _ in entries)):
            entries.append((current, subject.dataset))
        self.setup.data.offer([*entries, *presets.items()], current)
        self.results.show_subject(subject.name, subject.dataset.projection.is_slice(subject.dataset))

    # The experiment

    def _show(self, experiment: Experiment) -> None:
        """From the document, if that has its results already."""
        subject, others = self.subject, self._learners()
        for record in self.document.experiments:
            if record.answers(experiment, subject.learner, subject.dataset, others):
                self.document.keep(record, is_work=False)
                self._recall(record)
                return
        self._start(experiment)

    def _recall(self, record: ExperimentRecord) -> None:
        self._to_keep = None
        self._begin(Session.recalled(record))

    def _start(self, experiment: Experiment) -> None:
        self._to_keep = Session(experiment, self.subject.learner, self.subject.dataset, self._learners())
        self._begin(self._to_keep)

    def _begin(self, session: Session) -> None:
        self.experiment, self._begun, self._unasked = session.latest.experiment, True, False
        self._visited.clear()
        self.setup.complain("")
        self.setup.show_chosen(self.experiment.name)
        self._offer_subjects()
        self.session = session
        if session is not self._to_keep:
            self.client.cancel()
        else:
            self.client.start(session.finish, lambda _: None, session.refuse)
        self._mirror()

    @property
    def progress(self) -> ExperimentState | None:
        return self.session.latest if self.session else None

    def _change_option(self, name: str, value: Any) -> None:
        assert self.progress is not None
        shown = self.progress.experiment
        if type(shown) is not type(self.setup.shown):  # the last experiment's options, about to be replaced
            return
        if name.endswith("values") and len(set(value)) < 2:
            self.setup.complain("Give at least two different values.")
        else:
            self._start(shown.changed(name, value))

    def space(self) -> None:
        if self.client.busy:
            self.client.cancel()
        else:
            self._start(self.experiment)

    def _mirror(self) -> None:
        progress, session, running = self.progress, self.session, self.client.busy
        if progress is None or session is None:
            return
        if session is self._to_keep and not running and (record := session.record(self.shows_textbook)):
            self._to_keep = None
            self.document.keep(record, is_work=not self._unasked)
        planned = session.trainer.planned
        fitted = planned if progress.ended and not progress.refusal else min(session.trainer.fitted, planned)
        self.bar.setValue(0 if progress.refusal else round(self.bar.maximum() * fitted / max(planned, 1)))
        count = f"{int(fitted):,} of {counted(planned, 'fit')}"
        if running:
            self.status.setText(count if planned else "")
        elif progress.refusal:
            self.status.setText("")
        else:
            self.status.setText(f"Done: {counted(planned, 'fit')}" if progress.ended else f"Cancelled at {count}")
        if (progress, running) == self._shown:
            return
        if progress.controls is not None or not running:  # until then the old options stay, rather than flicker
            self.setup.show_options(progress.experiment, progress.controls or ())
        self._shown = progress, running
        self.toggle.setText("Cancel" if running else "Run again")
        self.results.show_progress(progress, running, offers_textbook=not (running or self.shows_textbook))
