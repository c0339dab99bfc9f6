"""The main window: a header of tabs over the tab in view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QGraphicsView, QMainWindow, QMenuBar, QStackedWidget

from engine.data.presets import OPENING_PRESETS, preset_dataset
from engine.document.snapshot import Snapshot, TabPlace
from engine.document.view_state import REFERENCE
from engine.document.workspace import Workspace
from engine.playback.frames import END, START
from gui.export.actions import ExportActions
from gui.files.actions import FileActions, finish_typing
from gui.files.places import go_to_place, make_way_for_stored_models, place_of
from gui.lessons.actions import LessonActions
from gui.shell.about import add_help
from gui.shell.appearance import Appearance
from gui.shell.focus_order import prepare_for_tab
from gui.shell.registry import SCREENS, VIEWS
from gui.shell.tab_bar import TabBar
from gui.tab.base import Screen, Tab
from gui.tab.learner_tab import LearnerTab
from gui.tab.view import LearnerView
from gui.tables.actions import TableActions
from gui.widgets.basics import STRETCH, Caption, column, configured, label, row
from gui.widgets.questions import Question
from gui.work.document import Document
from gui.work.pacer import Pacer
from gui.work.playhead import TRANSPORT_KEYS

_NO_THREADS = (
    "Fitscope cannot work in the background",
    "The system would not start a thread, perhaps for want of memory. Training and saving still work, but the window "
    "will wait for them. Save your work and close other programs, then start Fitscope again.",
)
_CLICKER_KEYS = {Qt.Key.Key_PageDown: Qt.Key.Key_Right, Qt.Key.Key_PageUp: Qt.Key.Key_Left}


def opening_workspace(views: Sequence[type[LearnerView]]) -> Workspace:
    datasets = {task: preset_dataset(name) for task, name in OPENING_PRESETS.items()}
    return Workspace(datasets, {view.title: view.learners for view in views})


def _dropped_file(dragged: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()), None)


def _accept_as_copy(event: QDropEvent) -> None:
    event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the sender would delete the file
    event.accept()


class MainWindow(QMainWindow):
    def __init__(self, views: Sequence[type[LearnerView]] = VIEWS, screens: Sequence[type[Screen]] = SCREENS) -> None:
        super().__init__()
        configured(self, acceptDrops=True)
        self._views = {view.title: view for view in views}
        self._tabs: dict[str, LearnerTab] = {}  # each is built when it is first shown
        self._screen_kinds = {screen.title: screen for screen in screens}
        self._screens: dict[str, Screen] = {}
        self._places: dict[str, TabPlace] = {}  # from the document, for tabs that have not been shown since
        self._unvisited = set(self._views)
        self._page: Tab | None = None
        self._may_close = False
        self.defaults = opening_workspace(views)
        self.document = Document(self.defaults, self)
        self.pacer = Pacer(self)
        self.status = Caption("muted", right=True)
        self.tables = TableActions(self)
        self.exports = ExportActions(self)
        self.files = FileActions(self)
        self.lessons = LessonActions(self)
        self.tab_bar = TabBar("Learners", self._views, self._choose_tab)
        self.screen_bar = TabBar(
            "Screens", self._screen_kinds, lambda title: self.document.go_to_screen(title, self.document.task)
        )
        self.screen_bar.setUsesScrollButtons(False)
        self._stack = QStackedWidget()
        # The menu bar of macOS would make shortcuts of the keys that the Run menu only names.
        self.menus = configured(QMenuBar(), nativeMenuBar=False)
        header = configured(QFrame(), objectName="header", minimumWidth=700)
        menus = column(STRETCH, self.menus, STRETCH)
        self.brand = label("Fitscope", "brand")
        parts = self.brand, menus, 8, self.tab_bar, self.status, self.screen_bar
        header.setLayout(row(12, *parts, 4, spacing=6, grow=self.status))
        self.setMenuWidget(header)  # above a lesson's panel too, so that every tab still fits
        self.setCentralWidget(self._stack)
        self._add_menus()
        self.files.show_state()
        self.resize(1440, 900)
        self.files.preferences.restore_size(self)
        self.document.changed.connect(self._show_tab)
        self.pacer.thread_refused.connect(lambda: Question(self, *_NO_THREADS), Qt.ConnectionType.QueuedConnection)
        self.document.finish_wanted.connect(lambda: self.tab.player.go_to(END))
        self.document.go_to(self.document.tab, self.document.task)

    @property
    def tab(self) -> LearnerTab:
        """The learner's tab that is in view, or was last."""
        title = self.document.tab
        if title not in self._tabs:
            self._tabs[title] = tab = LearnerTab(self._views[title], self.document, self.pacer, self._stack)
            self._add_page(tab)
            make_way_for_stored_models(tab)
        return self._tabs[title]

    @property
    def screen_in_view(self) -> Screen | None:
        title = self.document.screen
        if title is not None and title not in self._screens:
            self._screens[title] = self._screen_kinds[title](self.document, self.pacer)
            self._add_page(self._screens[title])
        return None if title is None else self._screens[title]

    @property
    def tab_in_view(self) -> Tab:
        return self.screen_in_view or self.tab

    def _add_page(self, page: Tab) -> None:
        self._stack.addWidget(page)
        if self.appearance.projector.isChecked():
            self.appearance.dress(page)
        for plot in page.findChildren(QGraphicsView):
            plot.setAcceptDrops(False)  # or it would swallow dropped files

    def snapshot(self) -> Snapshot:
        visited = {title: place_of(tab) for title, tab in self._tabs.items() if title not in self._unvisited}
        document = self.document
        places = self._places | visited
        return Snapshot(document.workspace, document.tab, document.task, places, document.screen, document.experiments)

    def restore(self, snapshot: Snapshot, saved: bool = True) -> None:
        """Replace all the work and its history, without asking."""
        self.tab.canvas.released()
        self._places, self._unvisited = dict(snapshot.places), set(self._views)
        known = snapshot.screen in self._screen_kinds
        self.document.replace(snapshot if known else replace(snapshot, screen=None), saved)

    def _add_menus(self) -> None:
        file, edit, run, view, help = map(self.menus.addMenu, ("File", "Edit", "Run", "View", "Help"))
        self.appearance = Appearance(self, view)
        add_help(self, help)
        self.files.add_to(file)
        undo, redo = self.document.histories.createUndoAction(self), self.document.histories.createRedoAction(self)
        undo.setShortcut(QKeySequence("Ctrl+Z"))
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        edit.addActions([undo, redo])
        file.addSeparator()
        self.tables.add_to(file, edit)
        self.exports.add_to(file, edit)
        file.addSeparator()
        self.lessons.add_to(file)
        file.addSeparator()
        file.addAction("Quit", QKeySequence("Ctrl+Q"), self.close)
        for key, (title, _) in TRANSPORT_KEYS.items():
            run.addAction(f"{title}\t{QKeySequence(key).toString()}", partial(self._command, key))

    def show_reference(self) -> None:
        self.document.go_to(self.document.tab, self.document.task)
        self.tab.toggle_card(REFERENCE)

    def _command(self, key: int) -> None:
        if playhead := self.tab_in_view.playhead:
            TRANSPORT_KEYS[key][1](playhead)
        elif key == Qt.Key.Key_Space:
            self.tab_in_view.space()

    def _choose_tab(self, title: str) -> None:
        """An open table is never left behind without a word, and is taken up again after a tab that refused it."""
        document = self.document
        datasets, old = document.workspace.datasets, document.workspace.datasets[document.task]
        table = next((each for each in datasets.values() if each.source), None)
        refused = table and not old.source and table.task not in document.workspace.learner(document.tab).tasks
        document.go_to(title, table.task if table and refused and not document.screen else document.task)
        self.tab.context.mention_if_left(old)

    def _show_tab(self) -> None:
        title, screen = self.document.tab, self.document.screen
        old, page = self._page, self.tab_in_view
        if old is not page:
            if old:
                old.set_active(False)
            self._page = page
            self._stack.setCurrentWidget(page)
            self.tab_bar.mark(None if screen else title)
            self.screen_bar.mark(screen)
            page.set_active(True)
        if title in self._unvisited and not screen:
            self._unvisited.remove(title)
            context, view = self.tab.context, self._views[title]
            context.follow()
            opening = TabPlace(context.job, END if view.opens_finished else START, unit=view.unit)
            go_to_place(self.tab, self._places.pop(title, opening))
        if old is not page and isinstance(old, LearnerTab) and isinstance(page, LearnerTab):
            page.context.follow()
            page.canvas_card.take_over_from(old.canvas_card)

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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _CLICKER_KEYS:
            self._command(_CLICKER_KEYS[Qt.Key(event.key())])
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
        self.files.aside.end()
        self.tab_in_view.set_active(False)
        self.pacer.stop()
        self.files.autosave.stop()
        if not self.appearance.projector.isChecked():
            self.files.preferences.remember_size(self)
        super().closeEvent(event)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
