"""Drives the Data tab, whose cards are painted, by the tooltips of their parts."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu


class DataUser:
    def __init__(self, user):
        self.user, bar = user, user.window.screen_bar
        user.click(bar, bar.tabRect(bar.names.index("Data")).center())
        self.screen = user.window.screen_in_view
        self.grid = self.screen.columns.grid
        self.settle()

    @property
    def dataset(self):
        return self.screen.context.dataset

    def settle(self):
        QApplication.processEvents()
        self.user.wait_until(lambda: self.screen.at_rest)
        QApplication.processEvents()

    def tips(self, diagram=None):
        diagram = diagram or self.grid
        diagram.viewport().repaint()
        return {spot.tip: spot.rect.center() for spot in diagram.hotspots}

    def click(self, tip, diagram=None):
        place = next(place for text, place in self.tips(diagram).items() if text.startswith(tip))
        self.user.click(diagram or self.grid, place)
        self.settle()

    def choose(self, tip, entry):
        self.click(tip)
        menu = next(menu for menu in self.grid.findChildren(QMenu) if menu.isVisible())
        action = next(action for action in menu.actions() if action.text() == entry)
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        self.user.window.activateWindow()
        self.settle()

    def press(self, text):
        self.user.press(text)
        self.settle()

    def undo(self):
        self.user.undo()
        self.settle()
