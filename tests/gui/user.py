"""Drives a window with real mouse and key events."""

import numpy as np
from PySide6 import __version_info__ as pyside_version
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from gui.shell.window import MainWindow
from gui.widgets.fields import OpenMenu

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
CONTROL = Qt.KeyboardModifier.ControlModifier


def submenu(action):
    """`action.menu()`, with which PySide6 6.10 would delete the menu once Python lets go of the action."""
    return QMenu.menuInAction(action)


def drop_file(receiver, path, spot=None):
    dragged, spot = QMimeData(), spot or QPoint(9, 9)
    dragged.setUrls([QUrl.fromLocalFile(path)])
    rest = Qt.DropAction.CopyAction, dragged, LEFT, PLAIN
    QApplication.sendEvent(receiver, QDragEnterEvent(QPointF(spot) if pyside_version >= (6, 12) else spot, *rest))
    QApplication.sendEvent(receiver, QDropEvent(QPointF(spot), *rest))


class User:
    def __init__(self, qtbot, *arguments, **options):
        self.qtbot, self.window = qtbot, MainWindow(*arguments, **options)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        self.settle()

    def close(self):
        self.window.close()

    @property
    def tab(self):
        return self.window.tab

    @property
    def picture(self):
        return self.tab.player.picture

    @property
    def dataset(self):
        return self.tab.context.dataset

    @property
    def words(self):
        """The sentence and arithmetic on screen."""
        return str(self.tab.step.explanation)

    @property
    def notices(self):
        return [notice.kind for notice in self.tab.notices.notices]

    def wait_until(self, condition, seconds=60):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def settle(self):
        """Wait until the window shows all that was asked of it, at full sharpness."""
        QApplication.processEvents()
        self.wait_until(lambda: self.tab.player.at_rest)
        QApplication.processEvents()
        return self.picture

    def click(self, widget, position=None, modifier=PLAIN):
        assert widget.isVisible() and widget.isEnabled()
        widget = widget.viewport() if hasattr(widget, "viewport") else widget
        default = QPoint(8, widget.height() // 2) if widget.inherits("QCheckBox") else widget.rect().center()
        QTest.mouseClick(widget, LEFT, modifier, QPointF(position or default).toPoint())
        return self.settle()

    def hover(self, widget, position):
        widget = widget.viewport() if hasattr(widget, "viewport") else widget
        for nudge in (1, 0):
            QTest.mouseMove(widget, QPointF(position).toPoint() + QPoint(nudge, 0))
        return self.settle()

    def press(self, text):
        """Click the visible button with this text."""
        buttons = self.window.findChildren(QAbstractButton)
        return self.click(next(button for button in buttons if button.isVisible() and button.text() == text))

    def key(self, key, modifier=PLAIN, times=1, settle=True):
        for _ in range(times):
            QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        return self.settle() if settle else None

    def undo(self):
        return self.key(Qt.Key.Key_Z, CONTROL)

    def type(self, widget, text):
        widget.setFocus()
        QTest.keyClick(widget, Qt.Key.Key_A, CONTROL)
        QTest.keyClick(widget, Qt.Key.Key_Delete)
        QTest.keyClicks(widget, text)
        return self.key(Qt.Key.Key_Return)

    def enter(self, text):
        """Type wherever the keyboard is, and press Enter. A tab or a new line in the text is that key."""
        for letter in text:
            key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(letter, letter)
            QTest.keyClick(QApplication.focusWidget(), key)
        return self.key(Qt.Key.Key_Return)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        return self.key(Qt.Key.Key_V, CONTROL)

    def open_tab(self, title):
        bar = self.window.tab_bar
        return self.click(bar, bar.tabRect([bar.tabText(i) for i in range(bar.count())].index(title)).center())

    def preset(self, name):
        return self.click(self.tab.data.presets[name])

    def set(self, name, text):
        """Type a setting, or pick it from its list."""
        row = self.tab.form.rows[name]
        if not row.isVisible():
            self.click(self.tab.form.more)
        if isinstance(row.editor, OpenMenu) or not row.editor.inherits("QComboBox"):
            return self.type(getattr(row.editor, "field", row.editor), text)
        return self.pick(row.editor, text)

    def pick(self, menu, text):
        distance = menu.findText(text) - menu.currentIndex()
        assert menu.findText(text) >= 0
        for _ in range(abs(distance)):
            QTest.keyClick(menu, Qt.Key.Key_Down if distance > 0 else Qt.Key.Key_Up)
        return self.settle()

    def spot(self, place, plot=None):
        """Where a place in a plot's units is in its widget. The plot is the canvas unless one is given."""
        plot = plot or self.tab.canvas
        return (QPointF(*plot.to_pixels(np.array(place, dtype=float))) + plot.corner()).toPoint()

    def click_at(self, place, plot=None):
        return self.click(plot or self.tab.canvas, self.spot(place, plot))

    def drag(self, *places, plot=None, button=LEFT, pause=0):
        viewport = (plot or self.tab.canvas).viewport()
        spots = [self.spot(place, plot) for place in places]
        QTest.mousePress(viewport, button, PLAIN, spots[0])
        for spot in spots[1:]:
            QTest.mouseMove(viewport, spot)
            self.qtbot.wait(pause)
        QTest.mouseRelease(viewport, button, PLAIN, spots[-1])
        return self.settle()
