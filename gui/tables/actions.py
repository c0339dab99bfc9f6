"""Opens tables and samples as the document's data, and saves tables as CSV."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu, QProgressBar, QProgressDialog, QWidget

from engine.data.dataset import Dataset
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.shape import Shape
from engine.data.table_summary import TableSummary
from engine.data.whole_table import data_table
from engine.document.workspace import fitting_tab, with_table
from engine.errors import InputError
from engine.storage.atomic import replacing
from engine.storage.names import portable_name
from engine.tables import AmbiguityError, Options, Table, read_table, write_csv
from engine.tables.writing import csv_bytes
from gui.tables.preview import Preview
from gui.tables.sources import SAMPLES, SampleTable, Source
from gui.widgets.basics import configured, label, tooltip
from gui.widgets.feedback import show_share
from gui.widgets.questions import Answer, Question, ask_to_replace, choose_file, quoted
from gui.work.client import Client
from gui.work.document import Document
from gui.work.pacer import Pacer
from gui.work.worker import Task

TABLE_FILTER = (
    "Tables (*.csv *.tsv *.tab *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods"
    " *.arff *.libsvm *.svm *.svmlight *_scale *.scale *.t)"
)
_PROGRESS_DELAY = 300  # milliseconds before progress is shown


class TableActions(QObject):
    def __init__(self, window: QWidget, document: Document, pacer: Pacer) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.client = Client(pacer, self)
        self.preview: Preview | None = None
        self.folder: Callable[[], Path] = Path.home  # where file dialogs start; then, that of the last table

    @classmethod
    def of(cls, widget: QWidget) -> "TableActions":
        """The table actions of the window that holds this widget."""
        actions = widget.window().findChild(cls)
        assert actions is not None
        return actions

    @property
    def _dataset(self) -> Dataset:
        return self._document.dataset

    def list_samples(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for sample in SAMPLES:
            action = menu.addAction(f"{sample.title}: {sample.summary}", partial(self.open_sample, sample))
            action.setToolTip(tooltip(f"Data: {sample.credit}"))

    # Opening

    def ask_for_table(self, title: str, chosen: Callable[[Path], None]) -> None:
        choose_file(self._window, title, self.folder(), [TABLE_FILTER, "All files (*)"], chosen)

    def choose_table(self) -> None:
        self.ask_for_table("Open a table", self.open_path)

    def open_path(self, path: str | Path) -> None:
        folder = Path(path).absolute().parent
        self.folder = lambda: folder
        self.show_preview(Source.of_file(path), ImportChoices())

    def choose_columns(self) -> None:
        """Preview the present data, to predict another of its columns or to learn from others."""
        dataset = self._dataset
        if not len(dataset):
            Question(self._window, "There are no columns to choose from", "Open a table or draw some points first.")
            return
        import_choices = ImportChoices.behind(dataset)
        self.show_preview(
            Source(dataset.source or "Your drawing", lambda **_: data_table(dataset), True), import_choices
        )

    def open_sample(self, sample: SampleTable) -> None:
        like, import_choices = self._dataset, ImportChoices(sample.target, pictures=sample.pictures)
        split = like.test_share, like.split_seed

        def load() -> Dataset:
            draft = ImportPreview.of(TableSummary.of(read_table(sample.path)), import_choices, sample.title, *split)
            if draft.dataset is None:
                raise InputError(draft.refusal)
            return draft.dataset

        self.run(f"Opening {sample.title}…", load, self._use, partial(self.tell, f"{sample.title} could not be opened"))

    def show_preview(self, source: Source, import_choices: ImportChoices) -> None:
        self._cancel_earlier_work()
        self.preview = Preview(self._window, self.client, source, self._dataset, import_choices)
        self.preview.opened.connect(self._use)
        self.preview.finished.connect(lambda: setattr(self, "preview", None))
        self.preview.open()

    def _cancel_earlier_work(self) -> None:
        if self.preview:
            self.preview.reject()
        self.client.cancel()

    def _use(self, dataset: Dataset) -> None:
        document, shape = self._document, Shape.of(dataset)
        workspace, preferred = document.workspace, document.tab
        if shape.are_word_counts and dataset.source != self._dataset.source:
            preferred = next((tab for tab in workspace.learners if workspace.learner(tab).made_for_words), preferred)
        tab = fitting_tab(workspace, preferred, dataset.task, shape)
        if tab is None:
            Question(self._window, "The table was not opened", f"No tab can do {dataset.task}.")
            return
        if document.screen:
            document.go_to_screen(document.screen, dataset.task)
        else:
            document.go_to(tab, dataset.task)
        document.edit(f"Open {dataset.source}", with_table(document.workspace, dataset))

    def switch_by_hand(self) -> None:
        document, on = self._document, not self._dataset.by_hand
        title = "Work by hand" if on else "Stop working by hand"
        document.edit(title, document.workspace.with_by_hand(document.task, on))

    # Exporting

    def export(self, title: str, name: str, make: Callable[[], Table]) -> None:
        def chosen(typed: Path) -> None:
            path = typed if typed.suffix else typed.with_suffix(".csv")
            again = Answer("Choose another name", partial(self.export, title, name, make))
            ask_to_replace(self._window, typed, [path], partial(self.save, path, make), again)

        choose_file(self._window, title, self.folder() / portable_name(name), ["CSV (*.csv)"], chosen, saving=True)

    def save(self, path: Path, make: Callable[[], Table]) -> None:
        def write() -> None:
            table = make()
            content = csv_bytes(write_csv(table.columns, table.kinds))
            with replacing(path) as file:
                file.write(content)

        self.run(
            f"Saving {path.name}…", write, lambda _: None, partial(self.tell, f"{quoted(path.name)} was not saved")
        )

    # Long work

    def run(
        self,
        title: str,
        work: Task,
        done: Callable[[Any], object],
        refused: Callable[[InputError], object],
    ) -> None:
        """Work that takes more than a moment shows its progress, and can be cancelled."""
        self._cancel_earlier_work()
        self.client.start(work, done, refused)
        _ProgressDialog(self._window, title, self.client)

    def tell(self, headline: str, error: InputError, answer: Callable[[Options], object] | None = None) -> None:
        """With `answer`, the reader's question gets a button for each of its two choices."""
        if answer and isinstance(error, AmbiguityError):
            one, other = (Answer(choice.label, partial(answer, choice.options)) for choice in error.choices)
            Question(self._window, "How should this be read?", error.question, one, Answer("Cancel"), other)
        else:
            Question(self._window, headline, str(error))


class _ProgressDialog(QProgressDialog):
    """Lasts as long as the client's present work."""

    def __init__(self, parent: QWidget, title: str, client: Client) -> None:
        super().__init__(parent)
        self._client = client
        self.setLabel(label(title))
        configured(self, windowTitle="Fitscope", windowModality=Qt.WindowModality.WindowModal)
        self._bar = configured(QProgressBar(), textVisible=False, maximum=0)
        self.setBar(self._bar)
        self.setMinimumDuration(_PROGRESS_DELAY)
        client.changed.connect(self._follow)
        self.canceled.connect(client.cancel)

    def _follow(self) -> None:
        show_share(self._bar, self._client.share)  # a modal dialog's own `setValue` would run the event loop
        if not self._client.busy:
            self._client.changed.disconnect(self._follow)
            self.reset()
            self.deleteLater()
