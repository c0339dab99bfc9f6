"""What the parts of the Data tab share: the overview of the data, and the edits of its columns."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from engine.data.column_edits import with_input_ticked
from engine.data.dataset import Dataset
from engine.data.tasks import CLASSIFICATION, REGRESSION
from engine.errors import InputError
from engine.overview.summary import Overview
from gui.tab.base import DATA
from gui.tab.data_context import DataContext
from gui.work.client import Client
from gui.work.document import Document
from gui.work.pacer import Pacer

_AXES = "across=", "up="  # the switches that name the scatter's columns begin with these


class _PendingEdit(NamedTuple):
    title: str
    make: Callable[[Dataset], Dataset]


class OverviewContext(DataContext):
    """After an edit, `overview` is of the earlier data for a moment: use its own `dataset`."""

    surveyed = Signal()  # `overview` has changed
    tasks = CLASSIFICATION, REGRESSION

    def __init__(self, document: Document, pacer: Pacer, parent: QObject) -> None:
        super().__init__(document, pacer, parent)
        self.dataset = document.dataset
        self.overview: Overview | None = None
        self.client, self._editor = Client(pacer, self), Client(pacer, self)
        self._edits: deque[_PendingEdit] = deque()
        document.replaced.connect(self._drop_edits)
        self._survey()

    def follow(self) -> None:
        document = self.document
        dataset = document.dataset
        if document.screen == DATA and dataset is not self.dataset:
            if (dataset.source, dataset.task) != (self.dataset.source, self.dataset.task):
                self.spotlight.select(None)
            self.dataset = dataset
            self._survey()
            self.changed.emit()

    def choose_task(self, task: str) -> None:
        self.document.tasks.use_everywhere(task)
        self.document.go_to_screen(DATA, task)

    def _survey(self) -> None:
        self.client.start(partial(Overview.of, self.dataset), self._take_first, self._complain)

    def _take_first(self, overview: Overview) -> None:
        """Unused columns follow. Their cards keep what they showed until then, so that they do not blink."""
        if len(overview.summaries) < len(overview.names):
            self.client.add(overview.with_unused_columns, self._take, self._complain)
        self._take(overview.with_unused_columns_of(self.overview) if self.overview else overview)

    def _take(self, overview: Overview) -> None:
        self.overview = overview
        self.surveyed.emit()

    def _complain(self, error: InputError) -> None:
        self.complained.emit(str(error))

    # The scatter's columns

    def plot(self, across: str, up: str) -> None:
        self.change_view(switches=(_AXES[0] + across, _AXES[1] + up))

    def plotted(self, overview: Overview) -> tuple[str, str]:
        """The columns that were chosen, if the data has them."""
        chosen = [each.removeprefix(axis) for axis in _AXES for each in self.view.switches if each.startswith(axis)]
        if len(chosen) == 2 and all(name in overview.summaries for name in chosen):
            return chosen[0], chosen[1]
        return overview.telling_pair

    # Edits

    def tick(self, name: str, ticked: bool) -> None:
        title = f"Use {name}" if ticked else f"Leave out {name}"
        self.edit(title, lambda dataset: with_input_ticked(dataset, name, ticked))

    def edit(self, title: str, make: Callable[[Dataset], Dataset]) -> None:
        """One undoable edit. It may read the whole table, so it is made on the worker, after any that are waiting."""
        self._edits.append(_PendingEdit(title, make))
        if len(self._edits) == 1:
            self._make_next()

    def _make_next(self) -> None:
        if self._edits:
            old = self.document.workspace.datasets[self.dataset.task]
            self._editor.add(partial(self._edits[0].make, old), partial(self._apply, old), self._refuse)

    def _apply(self, old: Dataset, new: Dataset) -> None:
        workspace = self.document.workspace
        if workspace.datasets[old.task] is not old:  # the edit was meant for data that has gone
            self._drop_edits()
            return
        if new is not old:
            # Other columns, or columns of another kind, may call for other settings.
            same_columns = _kinds(old) == _kinds(new) and old.source == new.source
            edited = workspace.with_edited_data(new, same_split=False) if same_columns else workspace.with_new_data(new)
            self.document.edit(self._edits[0].title, edited)
        self._edits.popleft()
        self._make_next()

    def _refuse(self, error: InputError) -> None:
        self._edits.popleft()
        self._complain(error)
        self._make_next()

    def _drop_edits(self) -> None:
        self._edits.clear()
        self._editor.cancel()


def _kinds(dataset: Dataset) -> tuple[object, ...]:
    return dataset.inputs.names, dataset.inputs.categories, dataset.inputs.sentences
