"""The window's commands for tables: open, paste, samples, predict and export."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QProgressBar, QProgressDialog, QWidget

from engine.core.model import Model
from engine.data.dataset import Dataset
from engine.data.draft import Draft, Wishes
from engine.data.survey import Survey
from engine.data.whole_table import data_table
from engine.document.view_state import PREDICT
from engine.document.workspace import fitting_tab, with_table
from engine.errors import InputError
from engine.evaluation.examples import exported_table
from engine.export.finished import finished_model
from engine.playback.frames import END
from engine.storage.atomic import replacing
from engine.tables import AmbiguityError, Options, Table, read_table, write_csv
from gui.tables.preview import Preview
from gui.tables.sources import SAMPLES, Sample, Source
from gui.widgets.basics import configured, label, tooltip
from gui.widgets.questions import Answer, Question, choose_file, quoted
from gui.work.client import Client
from gui.work.worker import Task

if TYPE_CHECKING:
    from gui.shell.window import MainWindow

TABLE_FILTER = (
    "Tables (*.csv *.tsv *.tab *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods"
    " *.arff *.libsvm *.svm *.svmlight *_scale *.scale *.t)"
)
_PATIENCE = 300  # milliseconds before progress is shown


class TableActions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.client = Client(window.pacer, self)
        self.preview: Preview | None = None
        self._folder = Path.cwd()

    @classmethod
    def of(cls, widget: QWidget) -> "TableActions":
        """Those of the window that a widget is in."""
        actions = widget.window().findChild(cls)
        assert actions is not None
        return actions

    @property
    def _dataset(self) -> Dataset:
        document = self._window.document
        return document.workspace.datasets[document.task]

    def add_to(self, file_menu: QMenu, edit_menu: QMenu) -> None:
        file_menu.addAction("Open table…", QKeySequence("Ctrl+T"), self.choose_table)
        self.list_samples(file_menu.addMenu("Open sample"))
        file_menu.addAction("Predict new examples", self.predict)
        file_menu.addAction("Export data…", QKeySequence("Ctrl+E"), self.export_data)
        edit_menu.addSeparator()
        edit_menu.addAction("Paste table", QKeySequence(QKeySequence.StandardKey.Paste), self.paste)
        edit_menu.addAction("Choose target and inputs…", self.choose_columns)

    def list_samples(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for sample in SAMPLES:
            action = menu.addAction(f"{sample.title}: {sample.summary}", partial(self.open_sample, sample))
            action.setToolTip(tooltip(f"Data: {sample.credit}"))

    # Opening

    def ask_for_table(self, title: str, chosen: Callable[[Path], None]) -> None:
        choose_file(self._window, title, self._folder, [TABLE_FILTER, "All files (*)"], chosen)

    def choose_table(self) -> None:
        self.ask_for_table("Open a table", self.open_path)

    def open_path(self, path: str | Path) -> None:
        self._folder = Path(path).absolute().parent
        self._show_preview(Source.of_file(path), Wishes())

    def paste(self) -> None:
        """Into the new examples while they are in view; else as the data."""
        clipboard, tab = QApplication.clipboard().mimeData(), self._window.tab
        files = [url.toLocalFile() for url in clipboard.urls() if url.isLocalFile()] if clipboard else []
        text = clipboard.text() if clipboard else ""
        source = Source.of_file(files[0]) if files else Source.of_text(text)
        if not files and not text.strip():
            Question(self._window, "There is no table to paste", "Copy some rows from a spreadsheet first.")
        elif tab.predictions and tab.predictions.isVisible():
            tab.predictions.load(source)
        else:
            self._show_preview(source, Wishes())

    def choose_columns(self) -> None:
        """Preview the present data, to predict another of its columns or to learn from others."""
        dataset = self._dataset
        if not len(dataset):
            Question(self._window, "There are no columns to choose from", "Open a table or draw some points first.")
            return
        wishes = Wishes.behind(dataset)
        self._show_preview(Source(dataset.source or "Your drawing", lambda **_: data_table(dataset), True), wishes)

    def open_sample(self, sample: Sample) -> None:
        like, wishes = self._dataset, Wishes(sample.target, pictures=sample.pictures)
        split = like.test_share, like.split_seed

        def load() -> Dataset:
            draft = Draft.of(Survey.of(read_table(sample.path)), wishes, sample.title, *split)
            if draft.dataset is None:
                raise InputError(draft.refusal)
            return draft.dataset

        self.run(f"Opening {sample.title}…", load, self._use, partial(self.tell, f"{sample.title} could not be opened"))

    def _show_preview(self, source: Source, wishes: Wishes) -> None:
        self._make_way()
        self.preview = Preview(self._window, self.client, source, self._dataset, wishes)
        self.preview.opened.connect(self._use)
        self.preview.finished.connect(lambda: setattr(self, "preview", None))
        self.preview.open()

    def _make_way(self) -> None:
        if self.preview:
            self.preview.reject()
        self.client.cancel()

    def _use(self, dataset: Dataset) -> None:
        document = self._window.document
        tab = fitting_tab(document.workspace, document.tab, dataset.task)
        if tab is None:
            Question(self._window, "The table was not opened", f"No tab can do {dataset.task}.")
            return
        if document.screen:
            document.go_to_screen(document.screen, dataset.task)
        else:
            document.go_to(tab, dataset.task)
        document.edit(f"Open {dataset.source}", with_table(document.workspace, dataset))

    # Exporting

    def predict(self) -> None:
        document = self._window.document
        document.go_to(document.tab, document.task)
        self._window.tab.open_card(PREDICT)

    def export_data(self) -> None:
        """With predictions, if a learner's tab is in view and its learner takes the data."""
        dataset, context = self._dataset, self._window.tab.context
        stem, frame = Path(dataset.source or "drawing").stem, context.player.frame
        if self._window.document.screen or (frame and frame.refusal and frame.request.job == context.job):
            title = "Export the data with its split (there is no model to predict)"
            self.export(title, f"{stem} with split.csv", partial(exported_table, dataset, None))
        else:
            self.export_predictions("Export the data", f"{stem} with predictions.csv", partial(exported_table, dataset))

    def export_predictions(self, title: str, name: str, make: Callable[[Model], Table]) -> None:
        """From the finished model of the tab in view. If the playhead is partway, the user may pick that step."""
        tab = self._window.tab
        player, job = tab.player, tab.context.job
        player.pause()
        step = player.picture.step if player.picture and player.picture.job == job else None
        ended = step if step and step.run.ended(step.state) else None

        def finished() -> None:
            self.export(f"{title}, from the finished model", name, lambda: make(finished_model(job, ended)))

        if step is None or ended or step.index == 0 or player.goal == END:
            finished()
            return
        partway = partial(self.export, f"{title}, from the model at the playhead", name, lambda: make(step.model))
        Question(
            self._window,
            "Which model should predict?",
            f"The playhead is before the end of training: {tab.transport.place.text()}.",
            Answer("The finished model", finished),
            Answer("Cancel"),
            Answer("The model at the playhead", partway),
        )

    def export(self, title: str, name: str, make: Callable[[], Table]) -> None:
        def chosen(path: Path) -> None:
            path = path if path.suffix else path.with_suffix(".csv")
            if not os.path.lexists(path):
                self.save(path, make)
                return
            replace = Answer("Replace", partial(self.save, path, make))
            headline = f"Replace {quoted(path.name)}?"
            Question(self._window, headline, "A file of this name exists.", Answer("Cancel"), risky=replace)

        choose_file(self._window, title, self._folder / name, ["CSV (*.csv)"], chosen, saving=True)

    def save(self, path: Path, make: Callable[[], Table]) -> None:
        def write() -> None:
            table = make()
            content = write_csv(table.columns, table.kinds).encode("utf-8-sig")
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
        self._make_way()
        self.client.start(work, done, refused)
        _Progress(self._window, title, self.client)

    def tell(self, headline: str, error: InputError, answer: Callable[[Options], object] | None = None) -> None:
        """With `answer`, the reader's question gets a button for each of its two choices."""
        if answer and isinstance(error, AmbiguityError):
            one, other = (Answer(choice.label, partial(answer, choice.options)) for choice in error.choices)
            Question(self._window, "How should this be read?", error.question, one, Answer("Cancel"), other)
        else:
            Question(self._window, headline, str(error))


class _Progress(QProgressDialog):
    """Lasts as long as the client's present work."""

    def __init__(self, parent: QWidget, title: str, client: Client) -> None:
        super().__init__(parent)
        self._client = client
        self.setLabel(label(title))
        configured(self, windowTitle="Fitscope", windowModality=Qt.WindowModality.WindowModal)
        self._bar = configured(QProgressBar(), textVisible=False, maximum=0)
        self.setBar(self._bar)
        self.setMinimumDuration(_PATIENCE)
        client.changed.connect(self._follow)
        self.canceled.connect(client.cancel)

    def _follow(self) -> None:
        share = self._client.share
        # Set on the bar: a modal dialog's own `setValue` runs the event loop.
        configured(self._bar, maximum=0 if share is None else 100, value=round(100 * (share or 0)))
        if not self._client.busy:
            self._client.changed.disconnect(self._follow)
            self.reset()
            self.deleteLater()
