"""Drives the Data tab, whose cards are painted, by the tooltips of their parts."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from tests.gui.user import User


class DataUser(User):
    """Goes to the Data tab of another user's window."""

    def __init__(self, user):
        self.qtbot, self.window, bar = user.qtbot, user.window, user.window.screen_bar
        self.click(bar, bar.tabRect(bar.names.index("Data")).center())
        self.screen = self.window.screen_in_view
        self.grid = self.screen.columns.grid

    @property
    def dataset(self):
        return self.screen.context.dataset

    def settle(self):
        QApplication.processEvents()
        self.wait_until(lambda: self.window.tab_in_view.at_rest)
        QApplication.processEvents()

    def tips(self, diagram=None):
        diagram = diagram or self.grid
        diagram.viewport().repaint()
        return {spot.tip: spot.rect.center() for spot in diagram.hotspots}

    def use(self, tip, diagram=None):
        place = next(place for text, place in self.tips(diagram).items() if text.startswith(tip))
        self.click(diagram or self.grid, place)

    def choose(self, tip, entry):
        self.use(tip)
        menu = next(menu for menu in self.grid.findChildren(QMenu) if menu.isVisible())
        action = next(action for action in menu.actions() if action.text() == entry)
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        self.window.activateWindow()
        self.settle()
