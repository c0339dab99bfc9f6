"""The tests' screen is smaller than the window would like."""

from pathlib import Path

import pytest
from PySide6.QtCore import QMargins, QRect, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from engine.lessons.lesson import read_lesson
from tests.gui.tables.test_tables import PENGUINS, sample
from tests.gui.user import LEFT

RESOURCES = Path(__file__).parents[3] / "resources"
FRAME = QMargins(4, 31, 4, 4)
LAPTOP = 1093, 535  # 1366×768 at 125%, less a taskbar and a title bar


@pytest.mark.parametrize("remembered", [None, (3000, 200, 700, 600), (-50, 0, 2400, 1300)])
def test_the_window_opens_within_the_screen(open_window, remembered):
    window = open_window().window
    if remembered:
        window.setGeometry(*remembered)
        window.files.preferences.remember_size(window)
    window.hide()
    window.show_on_screen()
    assert window.isMaximized() == (remembered is None)
    assert window.screen().availableGeometry().contains(window.normalGeometry() + FRAME)


def test_a_remembered_place_that_fits_is_kept(user):
    window, place = user.window, QRect(30, 60, 720, 600)
    window.setGeometry(place)
    window.files.preferences.remember_size(window)
    window.hide()
    window.resize(1440, 900)
    window.show_on_screen()
    assert window.geometry() == place


def test_no_tab_or_lesson_makes_the_window_outgrow_a_laptop(user):
    window = user.window
    window.resize(*LAPTOP)
    area = window.centralWidget()
    for title in window.screen_bar.names:
        bar = window.screen_bar
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(bar.names.index(title)).center())
        user.qtbot.wait(20)
        assert window.size().toTuple() == LAPTOP and window.document.screen == title
    user.open_tab("Perceptron")
    assert not area.horizontalScrollBar().isVisible()
    window.files.open_path(RESOURCES / "lessons" / "02-perceptron.fitlesson")
    user.wait_until(user.tab.settings_button.isVisible)
    user.settle()
    assert window.size().toTuple() == LAPTOP and area.horizontalScrollBar().maximum() == 0
    assert area.verticalScrollBar().maximum() == 0, "Play must be in sight"
    before = user.picture.step.index
    user.key(Qt.Key.Key_Right)
    assert user.picture.step.index > before


def test_beside_a_lesson_the_settings_take_turns_with_the_cards(user):
    window, tab = user.window, user.tab
    window.resize(*LAPTOP)
    pages = [{"title": "A", "point_at": ["learning_rate"]}, {"title": "B", "point_at": ["inside"]}]
    window.lessons.start(read_lesson({"title": "T", "scene": {"tab": "Perceptron"}, "page": pages}, window.defaults))

    def on_show():
        user.wait_until(lambda: not window.lessons.pointer._reveals_left)
        user.settle()
        assert window.centralWidget().horizontalScrollBar().maximum() == 0
        return [each.isVisible() for each in (tab.form, tab.canvas_card, tab.progress)]

    assert on_show() == [True, True, False]
    user.click(window.lessons.panel.next)
    assert on_show() == [False, True, True]
    user.click(tab.settings_button)
    assert on_show() == [True, True, False]
    user.click(tab.judge_button)
    assert on_show() == [True, False, True] and tab.judge.isVisible()
    window.resize(1440, 900)
    assert on_show() == [True, True, True] and not tab.settings_button.isVisible()


@pytest.mark.parametrize("size", [LAPTOP, (1366, 700)])
def test_beside_a_lesson_the_canvas_bar_keeps_its_words(user, size):
    window = user.window
    window.resize(*size)
    window.lessons.start(
        read_lesson({"title": "T", "scene": {"tab": "Logistic"}, "page": [{"title": "A"}]}, window.defaults)
    )
    sample(user, PENGUINS, "Logistic")
    bar = user.tab.canvas_card.axes
    for rows in (True, False):
        user.settle()
        user.click(bar.picture.buttons[rows])
        for each in (*bar.picture.buttons.values(), *bar.through.buttons.values()):
            assert not each.isVisible() or each.width() >= each.fontMetrics().horizontalAdvance(each.text())
    assert bar.through.isVisible() and min(bar.across.width(), bar.up.width()) >= 70


@pytest.mark.parametrize("command", ["Shortcuts", "Mark hand-ins…", "Open…", "Export picture, animation or code…"])
def test_dialogs_fit_the_screen(user, command):
    window = user.window
    window.hide()
    window.show_on_screen()
    next(action for action in window.findChildren(QAction) if action.text() == command).trigger()
    (dialog,) = [each for each in window.findChildren(QDialog) if each.isVisible()]
    room = window.screen().availableSize().shrunkBy(FRAME)
    assert dialog.size().boundedTo(room) == dialog.size()
    dialog.reject()
