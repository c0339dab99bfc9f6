import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTextBrowser

from gui.widgets.theme import DARK, LIGHT, apply_theme, theme
from tests.gui.user import submenu

Key = Qt.Key


@pytest.fixture(autouse=True)
def light_afterwards(qapp, open_window):
    yield
    apply_theme(qapp, LIGHT)


def ground(view):
    return view.grab().toImage().pixelColor(3, 3).name()


def test_the_dark_theme_reaches_open_and_new_tabs_and_is_remembered(user, open_window):
    user.window.appearance.choices["dark"].trigger()
    assert ground(user.tab.canvas) == ground(user.tab.view.unit_page.diagram) == DARK.card
    user.open_tab("Tree")
    assert ground(user.tab.progress.chart) == DARK.card
    assert open_window().window.appearance.choices["dark"].isChecked()


def test_the_projector_enlarges_and_takes_a_clicker(user):
    user.key(Key.Key_F5)
    zoom, canvas = theme().zoom, user.tab.canvas
    assert user.window.isFullScreen() and zoom > 1 and not user.tab.data.isVisible()
    user.key(Key.Key_PageDown, times=3)
    assert user.key(Key.Key_PageUp).step.index == 2
    user.click(canvas, QPointF(user.spot((-3, 3))) * zoom)
    assert user.dataset.coordinates[-1] == pytest.approx((-3, 3), abs=1)
    user.window.document.go_to("MLP", "classification")
    assert not user.tab.data.isVisible()
    user.key(Key.Key_Escape)
    assert theme() == LIGHT and user.tab.data.isVisible() and not user.window.isFullScreen()


def test_the_list_of_shortcuts_is_read_from_the_menus(user):
    help_menu = submenu(user.window.menus.actions()[-1])
    help_menu.actions()[1].trigger()
    box = next(box for box in user.window.findChildren(QTextBrowser) if box.isVisible())
    keys = [QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in ("Space", "F5", "Ctrl+S")]
    assert all(key in box.toPlainText() for key in (*keys, "Page Down"))
    box.window().accept()
