"""The window's tabs, and the document that they show. Files, lessons and exports work through this."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGraphicsView, QMainWindow, QStackedWidget

from engine.data.presets import OPENING_PRESETS, preset_dataset
from engine.document.snapshot import Snapshot, TabPlace
from engine.document.view_state import INSIDE, ViewState
from engine.document.workspace import Workspace
from engine.playback.frames import END, START
from gui.tab.base import Screen, Tab
from gui.tab.learner_tab import LearnerTab
from gui.tab.panes import Panes
from gui.tab.places import go_to_place, leave_stored_model_for_why, place_of
from gui.tab.view import LearnerView
from gui.tables.actions import TableActions
from gui.widgets.basics import Caption
from gui.widgets.overflow import Overflow
from gui.widgets.tab_bar import TabBar
from gui.work.document import Document
from gui.work.pacer import Pacer

# Compare opens on these tabs' learners, which draw very different shapes and are all quick.
_LINE_UP = ("MLP", "Regression", "Logistic", "Tree", "SVM", "kNN")


def opening_workspace(views: Sequence[type[LearnerView]]) -> Workspace:
    datasets = {task: preset_dataset(name) for task, name in OPENING_PRESETS.items()}
    learners = {view.title: view.learners for view in views}
    return Workspace(datasets, learners, line_up=tuple(tab for tab in _LINE_UP if tab in learners))


class TabWindow(QMainWindow):
    """Shows whichever tab the document is on. `gui.shell.window.MainWindow` adds the header and the menus."""

    tab_built = Signal(object)

    def __init__(self, views: Sequence[type[LearnerView]], screens: Sequence[type[Screen]]) -> None:
        super().__init__()
        self._views = {view.title: view for view in views}
        self._tabs: dict[str, LearnerTab] = {}  # each is built when it is first shown
        self._screen_kinds = {screen.title: screen for screen in screens}
        self._screens: dict[str, Screen] = {}
        self._places: dict[str, TabPlace] = {}  # from the document, for tabs that have not been shown since
        self._saved_views: dict[str, ViewState] = {}  # likewise
        self._unvisited = set(self._views)
        self._page: Tab | None = None
        self.defaults = opening_workspace(views)
        self.document = Document(self.defaults, self)
        self.pacer = Pacer(self)
        self.tables = TableActions(self, self.document, self.pacer)
        self.status = Caption("muted", right=True)
        self.tab_bar = TabBar("Learners", self._views, self._choose_tab)
        self.screen_bar = TabBar("Screens", self._screen_kinds, self._choose_screen)
        self.screen_bar.setUsesScrollButtons(False)
        self._stack = QStackedWidget()
        overflow = Overflow(self._stack)
        overflow.offered.connect(lambda width: self._page and self._page.use_width(width))
        self.setCentralWidget(overflow)
        self.document.changed.connect(self._show_tab)
        self.document.finish_wanted.connect(lambda: self.tab.player.go_to(END))

    @property
    def tab(self) -> LearnerTab:
        """The learner's tab that is in view, or was last."""
        title = self.document.tab
        if title not in self._tabs:
            self._tabs[title] = tab = LearnerTab(self._views[title], self.document, self.pacer, self._stack)
            self._add_page(tab)
            leave_stored_model_for_why(tab)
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
        self.tab_built.emit(page)
        for plot in page.findChildren(QGraphicsView):
            plot.setAcceptDrops(False)  # or it would swallow dropped files

    def snapshot(self) -> Snapshot:
        visited = {title: place_of(tab) for title, tab in self._tabs.items() if title not in self._unvisited}
        document = self.document
        places = self._places | visited
        views = {title: panes.holder.view for title, panes in self._panes().items()} | self._saved_views
        where = document.tab, document.task, places, document.screen
        return Snapshot(document.workspace, *where, document.experiments, views)

    def _panes(self) -> dict[str, Panes]:
        pages: dict[str, Tab] = {**self._tabs, **self._screens}
        return {title: page.panes for title, page in pages.items() if page.panes}

    def restore(self, snapshot: Snapshot, saved: bool = True) -> None:
        """Replace all the work and its history, without asking."""
        self.tab.canvas.released()
        self._places, self._unvisited = dict(snapshot.places), set(self._views)
        self._saved_views = dict(snapshot.views)
        for panes in self._panes().values():
            panes.enlarge(None)
        known = snapshot.screen in self._screen_kinds
        self.document.replace(snapshot if known else replace(snapshot, screen=None), saved)

    def _choose_tab(self, title: str) -> None:
        """If the new tab cannot use the open table, say so. The next tab that can use it goes back to it."""
        document = self.document
        old = document.dataset
        document.go_to(title, document.tasks.task_of(title))
        self.tab.context.mention_if_left(old)

    def _choose_screen(self, title: str) -> None:
        """Unless it has been given a task of its own, it takes up the work of the tab that the user comes from."""
        self.document.go_to_screen(title, self.document.tasks.task_of(title, self.document.task))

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
            unit = "step" if context.dataset.by_hand else view.unit
            opening = TabPlace(context.job, END if view.opens_finished else START, unit=unit)
            go_to_place(self.tab, self._places.pop(title, opening))
        if page.panes and (saved := self._saved_views.pop(screen or title, None)):
            page.panes.holder.change_view(card=INSIDE)  # a card that is opened afresh takes up the new document
            page.panes.holder.show_view(replace(saved, why=None, selected=None))
        if old is not page and isinstance(old, LearnerTab) and isinstance(page, LearnerTab):
            page.context.follow()
            page.canvas_card.take_over_from(old.canvas_card)
