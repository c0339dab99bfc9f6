"""The menus' commands for tables. Some depend on which tab is in view."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from engine.data.import_preview import ImportChoices
from engine.document.view_state import PREDICT
from engine.evaluation.examples import exported_table
from gui.tab.window import TabWindow
from gui.tables.sources import Source
from gui.widgets.questions import Question


class TableMenu:
    def __init__(self, window: TabWindow) -> None:
        self._window, self._tables = window, window.tables

    def add_to(self, file_menu: QMenu, edit_menu: QMenu) -> None:
        file_menu.addAction("Open table…", QKeySequence("Ctrl+T"), self._tables.choose_table)
        self._tables.list_samples(file_menu.addMenu("Open sample"))
        file_menu.addAction("Predict new examples", self.predict)
        file_menu.addAction("Export data…", QKeySequence("Ctrl+E"), self.export_data)
        edit_menu.addSeparator()
        edit_menu.addAction("Paste table", QKeySequence(QKeySequence.StandardKey.Paste), self.paste)
        edit_menu.addAction("Choose target and inputs…", self._tables.choose_columns)

    def paste(self) -> None:
        """The table becomes the new examples if the Predict card is in view, and the data otherwise."""
        clipboard, tab = QApplication.clipboard().mimeData(), self._window.tab
        files = [url.toLocalFile() for url in clipboard.urls() if url.isLocalFile()] if clipboard else []
        text = clipboard.text() if clipboard else ""
        source = Source.of_file(files[0]) if files else Source.of_text(text)
        if not files and not text.strip():
            Question(self._window, "There is no table to paste", "Copy some rows from a spreadsheet first.")
        elif tab.predictions and tab.predictions.isVisible():
            tab.predictions.load(source)
        else:
            self._tables.show_preview(source, ImportChoices())

    def predict(self) -> None:
        document = self._window.document
        document.go_to(document.tab, document.task)
        self._window.tab.open_card(PREDICT)

    def export_data(self) -> None:
        """With predictions, if a learner's tab is in view and its learner takes the data."""
        document, tab = self._window.document, self._window.tab
        dataset, context = document.workspace.datasets[document.task], tab.context
        stem, frame = Path(dataset.source or "drawing").stem, context.player.frame
        if document.screen or (frame and frame.refusal and frame.request.job == context.job):
            title = "Export the data with its split (there is no model to predict)"
            self._tables.export(title, f"{stem} with split.csv", partial(exported_table, dataset, None))
        else:
            tab.export_predictions("Export the data", f"{stem} with predictions.csv", partial(exported_table, dataset))
