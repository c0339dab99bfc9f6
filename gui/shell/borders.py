"""Remembers where the user has dragged the borders between cards. Tabs that are laid out alike share them."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gui.files.preferences import Preferences
from gui.tab.window import TabWindow
from gui.widgets.panes import Splitter


class Borders(QObject):
    def __init__(self, window: TabWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        window.tab_built.connect(self._adopt)

    def reset(self) -> None:
        self._preferences.forget_shares()
        for splitter in self._window.findChildren(Splitter):
            splitter.use_shares(splitter.usual_shares)

    def _adopt(self, tab: QWidget) -> None:
        for splitter in tab.findChildren(Splitter):
            if splitter.objectName():
                splitter.use_shares(self._preferences.shares(splitter.objectName()))
                splitter.splitterMoved.connect(partial(self._remember, splitter))

    def _remember(self, moved: Splitter, *_place: int) -> None:
        name, shares = moved.objectName(), moved.sizes()
        self._preferences.set_shares(name, shares)
        for splitter in self._window.findChildren(Splitter, name):
            if splitter is not moved:
                splitter.use_shares(shares)
