"""The main window: a header of tabs over the tab in view."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLabel, QMenuBar

from engine.document.view_state import REFERENCE
from gui.export.actions import ExportActions
from gui.files.actions import FileActions, finish_typing
from gui.lessons.actions import LessonActions
from gui.shell.about import add_help
from gui.shell.appearance import Appearance
from gui.shell.borders import Borders
from gui.shell.focus_order import prepare_for_tab
from gui.shell.registry import SCREENS, VIEWS
from gui.shell.table_menu import TableMenu
from gui.tab.base import Screen
from gui.tab.canvas.axes_bar import AxesBar
from gui.tab.view import LearnerView
from gui.tab.window import TabWindow
from gui.widgets.basics import STRETCH, column, configured, label, row
from gui.widgets.panes import SideCard
from gui.widgets.questions import Question
from gui.widgets.screen import bring_within_screen, centre_on_screen
from gui.work.playhead import TRANSPORT_KEYS

_NO_THREADS = (
    "Fitscope cannot work in the background",
    "The system would not start a thread, perhaps because memory is low. Training and saving still work, but the "
    "window will wait for them. Save your work and close other programs, then start Fitscope again.",
)
_CLICKER_KEYS = {Qt.Key.Key_PageDown: Qt.Key.Key_Right, Qt.Key.Key_PageUp: Qt.Key.Key_Left}


def _dropped_file(dragged: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()), None)


def _accept_as_copy(event: QDropEvent) -> None:
    event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the sender would delete the file
    event.accept()


class MainWindow(TabWindow):
    def __init__(self, views: Sequence[type[LearnerView]] = VIEWS, screens: Sequence[type[Screen]] = SCREENS) -> None:
        super().__init__(views, screens)
        configured(self, acceptDrops=True)
        self._may_close = False
        self.table_menu = TableMenu(self)
        self.files = FileActions(self)
        self.tables.folder = self.files.folder
        self.exports = ExportActions(self.files)
        self.lessons = LessonActions(self.files)
        # The menu bar of macOS would make shortcuts of the keys that the Run menu only names.
        self.menus = configured(QMenuBar(), nativeMenuBar=False)
        header = configured(QFrame(), objectName="header", minimumWidth=700)
        menus = column(STRETCH, self.menus, STRETCH)
        self.brand = label("Fitscope", "brand")
        parts = self.brand, menus, 8, self.tab_bar, self.status, self.screen_bar
        header.setLayout(row(12, *parts, 4, spacing=6, grow=self.status))
        self.setMenuWidget(header)  # above a lesson's panel too, so that every tab still fits
        self._add_menus()
        self.lessons.settings_wanted.connect(self.appearance.strips.ask_for)
        self.files.show_state()
        self.resize(1440, 900)
        self.pacer.thread_refused.connect(lambda: Question(self, *_NO_THREADS), Qt.ConnectionType.QueuedConnection)
        self.document.leave_screen()

    def show_on_screen(self) -> None:
        """Where it was last, or else in the middle. In both cases, the whole window is in reach."""
        if not self.files.preferences.restore_size(self):
            centre_on_screen(self)
            if self.size().expandedTo(self.screen().availableSize()) == self.size():
                self.setWindowState(Qt.WindowState.WindowMaximized)  # a laptop has no room to spare
        bring_within_screen(self)
        self.show()

    def _add_menus(self) -> None:
        file, edit, run, view, help = map(self.menus.addMenu, ("File", "Edit", "Run", "View", "Help"))
        self.borders = Borders(self, self.files.preferences)
        view.addAction("The whole working\tW", self._toggle_working)
        view.addAction("Rows, or the plane", self._toggle_rows)
        view.addAction("Fill the window with a card\tF", self._toggle_enlarged)
        view.addAction("Reset the layout", self._reset_layout)
        view.addSeparator()
        self.appearance = Appearance(self, view)
        add_help(self, help)
        self.files.add_to(file)
        undo, redo = self.document.histories.createUndoAction(self), self.document.histories.createRedoAction(self)
        undo.setShortcut(QKeySequence("Ctrl+Z"))
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        edit.addActions([undo, redo])
        file.addSeparator()
        self.table_menu.add_to(file, edit)
        self.exports.add_to(file, edit)
        file.addSeparator()
        self.lessons.add_to(file)
        file.addSeparator()
        file.addAction("Quit", QKeySequence("Ctrl+Q"), self.close)
        for key, (title, _) in TRANSPORT_KEYS.items():
            name = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            run.addAction(f"{title}\t{name}", partial(self._command, key))

    def show_reference(self) -> None:
        self.document.leave_screen()
        self.tab.toggle_card(REFERENCE)

    def _toggle_working(self) -> None:
        if not self.document.screen:
            self.tab.toggle_working()

    def _toggle_rows(self) -> None:
        for bar in self.tab_in_view.findChildren(AxesBar):
            bar.toggle_rows()

    def _toggle_enlarged(self) -> None:
        if panes := self.tab_in_view.panes:
            panes.toggle()

    def _reset_layout(self) -> None:
        if panes := self.tab_in_view.panes:
            panes.enlarge(None)
        self.borders.reset()

    def _command(self, key: int) -> None:
        if playhead := self.tab_in_view.playhead:
            TRANSPORT_KEYS[key][1](playhead)
        elif key == Qt.Key.Key_Space:
            self.tab_in_view.space()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            _accept_as_copy(event)
            QTimer.singleShot(0, self, partial(self.files.open_path, path))  # lets the file manager go first

    def focusNextPrevChild(self, forwards: bool) -> bool:
        prepare_for_tab(self)
        return super().focusNextPrevChild(forwards)

    def _put_errors_away(self) -> bool:
        """Whether the side panel had any message about a refused value."""
        sides = self.tab_in_view.findChildren(SideCard)
        shown = [each for side in sides for each in side.findChildren(QLabel, "error") if each.isVisible()]
        for each in shown:
            each.hide()
        return bool(shown)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        panes = self.tab_in_view.panes
        if event.key() == Qt.Key.Key_Escape and self._put_errors_away():
            return
        if event.key() in _CLICKER_KEYS and self.lessons.is_being_read:
            self.lessons.panel.turn_by(1 if event.key() == Qt.Key.Key_PageDown else -1)
        elif event.key() in _CLICKER_KEYS:
            self._command(_CLICKER_KEYS[Qt.Key(event.key())])
        elif event.key() == Qt.Key.Key_W and event.modifiers() == Qt.KeyboardModifier.NoModifier:
            self._toggle_working()
        elif event.key() == Qt.Key.Key_F and event.modifiers() == Qt.KeyboardModifier.NoModifier:
            self._toggle_enlarged()
        elif event.key() == Qt.Key.Key_Escape and panes and panes.holder.view.enlarged:
            panes.enlarge(None)
        elif event.key() == Qt.Key.Key_Escape and panes and panes.holder.view.working:
            self.tab_in_view.escape()
        elif event.key() == Qt.Key.Key_Escape and self.appearance.projector.isChecked():
            self.appearance.projector.trigger()
        elif event.key() in TRANSPORT_KEYS:
            self._command(event.key())
        elif event.key() == Qt.Key.Key_Escape:
            self.tab_in_view.escape()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        if not self._may_close and self.files.at_risk:
            event.ignore()
            self.files.once_saved(self.close_without_asking)
            return
        self.files.suspension.end()
        self.tab_in_view.set_active(False)
        self.pacer.stop()
        self.files.autosave.stop()
        if not self.appearance.projector.isChecked():
            self.files.preferences.remember_size(self)
        super().closeEvent(event)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
