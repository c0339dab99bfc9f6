"""The window's commands for exports."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from gui.files.actions import FileActions, finish_typing
from gui.tab.learner_tab import LearnerTab
from gui.widgets.questions import Question

if TYPE_CHECKING:
    from gui.export.dialog import ExportDialog
    from gui.export.exporter import Exporter
    from gui.export.kinds import ExportKind

_COPIED = "Picture copied"
_MESSAGE_TIME = 2500  # milliseconds


class ExportActions(QObject):
    """The rest of the package is imported when it is first used, to keep start-up short."""

    def __init__(self, files: FileActions) -> None:
        super().__init__(files.window)
        self._files, self._window = files, files.window
        self._exporter: Exporter | None = None
        self._folder: Path | None = None
        self._kind = ""  # of the last export
        self.dialog: ExportDialog | None = None
        files.window.installEventFilter(self)
        files.window.tab_built.connect(self._follow_tab)

    def add_to(self, file_menu: QMenu, edit_menu: QMenu) -> None:
        file_menu.addAction("Export picture, animation or code…", QKeySequence("Ctrl+Shift+E"), self.open_dialog)
        file_menu.addAction("Print the working…", QKeySequence("Ctrl+P"), self.print_working)
        file_menu.addAction("Sheets for a class…", self.make_sheets)
        edit_menu.addAction("Copy picture", QKeySequence("Ctrl+Shift+C"), self.copy_picture)

    @property
    def exporter(self) -> "Exporter":
        from gui.export.exporter import Exporter

        self._exporter = self._exporter or Exporter(self._window.pacer, self)
        return self._exporter

    def _follow_tab(self, tab: QObject) -> None:
        if isinstance(tab, LearnerTab):
            tab.print_wanted.connect(self.print_working)

    def print_working(self) -> None:
        from gui.export.working import WorkingKind

        if isinstance(self._window.tab_in_view, LearnerTab):
            self._kind = WorkingKind.title
            self.open_dialog()
        else:
            Question(
                self._window, "There is no working here", "Go to a learner's tab to print the working of its steps."
            )

    def make_sheets(self) -> None:
        from gui.export.sheets.kind import SheetsKind

        self._open(SheetsKind)

    def open_dialog(self) -> None:
        self._open(None)

    def _open(self, only: "type[ExportKind] | None") -> None:
        self._window.tab_in_view.once_uncovered(partial(self._show_dialog, only))

    def _show_dialog(self, only: "type[ExportKind] | None") -> None:
        from gui.export.dialog import ExportDialog

        if self.dialog:
            return
        finish_typing()
        window, tab = self._window, self._window.tab_in_view
        tab.hold_still()
        document = self._files.path
        name = f"{document.stem if document else ''} {window.document.screen or window.document.tab}"
        folder = self._folder or self._files.folder()
        self.dialog = dialog = ExportDialog(window, self.exporter, tab, folder, name, only)
        dialog.saved.connect(lambda path: setattr(self, "_folder", path.parent))
        dialog.finished.connect(self._closed)
        if self._kind in dialog.kinds:
            dialog.chooser.show_value(self._kind)
        dialog.refresh()
        dialog.open()

    def _closed(self) -> None:
        assert self.dialog is not None
        self._kind, self.dialog = self.dialog.chooser.value, None

    def copy_picture(self) -> None:
        self._window.tab_in_view.once_uncovered(self._copy_picture)

    def _copy_picture(self) -> None:
        """The view under the pointer, or else the first."""
        from gui.export.figures import figures_of

        window, tab = self._window, self._window.tab_in_view
        figures = figures_of(tab)
        title = next(
            (title for title, figure in figures.items() if figure.source.underMouse() and figure.source is not tab),
            next(iter(figures)),
        )

        def tell(_result: None) -> None:
            window.status.setText(_COPIED)
            QTimer.singleShot(_MESSAGE_TIME, self, self._files.show_state)

        steps = self.exporter.copy_picture(tab, title)
        self.exporter.start(steps, tell, lambda cause: Question(window, "Nothing was copied", cause))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close and self._exporter:
            self._exporter.cancel()  # or a half-written file would stay
        return False
