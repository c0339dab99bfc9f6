"""The menus' commands for tables. Some depend on which tab is in view."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from engine.data.import_preview import ImportChoices
from engine.data.table_editing import new_table
from engine.document.view_state import PREDICT, VALUES, ViewState
from engine.document.workspace import with_table
from engine.evaluation.examples import exported_table
from gui.tab.panels.progress_card import WEIGHT_TABLE
from gui.tab.panels.weights_table import has_weights
from gui.tab.window import TabWindow
from gui.tables.sources import Source
from gui.widgets.questions import Question


def _in_place(view: ViewState) -> ViewState:
    """The view with every card in sight."""
    return replace(view, working=None, enlarged=None)


class TableMenu:
    def __init__(self, window: TabWindow) -> None:
        self._window, self._tables = window, window.tables

    def add_to(self, file_menu: QMenu, edit_menu: QMenu) -> None:
        file_menu.addAction("Open table…", QKeySequence("Ctrl+T"), self._tables.choose_table)
        file_menu.addAction("Type a table", QKeySequence("Ctrl+Shift+T"), self.type_table)
        self._tables.list_samples(file_menu.addMenu("Open sample"))
        file_menu.addAction("Predict new examples", self.predict)
        file_menu.addAction("Export data…", QKeySequence("Ctrl+E"), self.export_data)
        edit_menu.addSeparator()
        edit_menu.addAction("Paste table", QKeySequence(QKeySequence.StandardKey.Paste), self.paste)
        edit_menu.addAction("Predict another column…", self._tables.choose_columns)
        edit_menu.addAction("Edit weights", QKeySequence("Ctrl+Shift+W"), self.edit_weights)
        document = self._window.document
        self.by_hand = edit_menu.addAction("By hand", QKeySequence("Ctrl+B"), self._tables.switch_by_hand)
        self.by_hand.setCheckable(True)
        document.changed.connect(lambda: self.by_hand.setChecked(document.dataset.by_hand))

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

    def type_table(self) -> None:
        """Begin an empty table, at the name of its first column."""
        document = self._window.document
        document.leave_screen()
        tab = self._window.tab
        document.edit("Type a table", with_table(document.workspace, new_table(tab.context.dataset)))
        tab.context.show_view(replace(_in_place(tab.context.view), card=VALUES, selected=None, why=None))
        assert tab.values is not None
        tab.values.rename(0)

    def edit_weights(self) -> None:
        document = self._window.document
        document.leave_screen()
        tab = self._window.tab
        if tab.context.picture and not has_weights(tab.context.picture):
            tab.context.complained.emit(f"{tab.context.learner.title} has no weights that can be typed.")
        else:
            tab.context.show_view(_in_place(tab.context.view))
            tab.progress.choose(WEIGHT_TABLE)

    def predict(self) -> None:
        document = self._window.document
        document.leave_screen()
        self._window.tab.open_card(PREDICT)

    def export_data(self) -> None:
        """With predictions, if a learner's tab is in view and its learner takes the data."""
        document, tab = self._window.document, self._window.tab
        dataset, context = document.dataset, tab.context
        stem, frame = Path(dataset.source or "drawing").stem, context.player.frame
        if document.screen or (frame and frame.refusal and frame.request.job == context.job):
            title = "Export the data with its split (there is no model to predict)"
            self._tables.export(title, f"{stem} with split.csv", partial(exported_table, dataset, None))
        else:
            tab.export_predictions("Export the data", f"{stem} with predictions.csv", partial(exported_table, dataset))
