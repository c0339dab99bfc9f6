"""Any card can fill the window, and the borders between cards are remembered."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.document.snapshot import snapshot_from_data, snapshot_to_data
from gui.widgets.panes import Splitter
from tests.gui.user import LEFT, PLAIN, submenu

Key = Qt.Key


def shown(tab):
    return [name for name, pane in tab.panes.by_id.items() if pane.isVisible()]


@pytest.mark.parametrize("screen", [None, "Compare", "Experiments"])
def test_each_card_fills_the_window_and_comes_back(user, screen):
    if screen:
        user.window.document.go_to_screen(screen, "classification")
    tab = user.window.tab_in_view
    user.wait_until(lambda: tab.at_rest, 60)
    panes = {name: tab.panes.by_id[name] for name in shown(tab)}
    before = {name: pane.geometry() for name, pane in panes.items()}
    for name, pane in panes.items():
        QTest.mouseClick(pane.button, LEFT)
        user.wait_until(lambda pane=pane: pane.width() > tab.width() - 40 and pane.height() > tab.height() - 100)
        assert shown(tab) == [name] and pane.height() < tab.height() - 40
        user.key(Key.Key_Escape, settle=False)
        user.wait_until(lambda: {name: pane.geometry() for name, pane in panes.items()} == before)
    assert len(panes) >= 3 and not user.window.document.modified


def test_a_double_click_enlarges_unless_it_draws(user):
    tab = user.tab
    QTest.mouseDClick(tab.canvas.viewport(), LEFT)
    QTest.mouseRelease(tab.canvas.viewport(), LEFT)
    assert tab.context.view.enlarged is None
    QTest.mouseDClick(tab.progress.chart.viewport(), LEFT)
    assert shown(tab) == ["chart"]
    step = user.key(Key.Key_Home).step.index
    assert user.key(Key.Key_Right).step.index == step + 1
    user.key(Key.Key_F)
    assert len(shown(tab)) == 4 and tab.data.isVisible()


def test_an_enlarged_canvas_keeps_the_threshold_of_the_roc_page(user):
    user.tab.open_view("roc")
    user.click(user.tab.panes.by_id["canvas"].button)
    assert user.tab.canvas.judging_overlay is user.tab.judge.thresholds and user.tab.canvas.judging_overlay.surface(
        user.picture
    )


def test_the_working_page_can_fill_the_window_and_be_closed_from_there(user):
    user.tab.panes.enlarge("working")
    user.settle()
    assert shown(user.tab) == ["working"]
    user.click(user.tab.working.leave)
    assert len(shown(user.tab)) == 4


def test_a_document_reopens_on_its_enlarged_page(user, open_window):
    user.open_tab("Regression")
    user.tab.context.change_view(page="cost", enlarged="inside")
    data = snapshot_to_data(user.window.snapshot())
    other = open_window()
    other.window.restore(snapshot_from_data(data, other.window.defaults))
    other.settle()
    assert shown(other.tab) == ["inside"] and other.tab.inside.page.id == "cost"


def test_a_dragged_border_is_shared_remembered_and_reset(user, open_window):
    usual, handle = user.tab.canvas_card.width(), user.tab.findChild(Splitter, "canvas").handle(1)
    QTest.mousePress(handle, LEFT, PLAIN, QPoint(4, 50))
    QTest.mouseMove(handle, QPoint(-116, 50))
    QTest.mouseRelease(handle, LEFT, PLAIN, QPoint(4, 50))
    user.open_tab("Tree")
    assert user.tab.canvas_card.width() == pytest.approx(usual - 120, abs=3)
    user.close()
    later = open_window()
    later.window.resize(user.window.size())
    later.settle()
    assert later.tab.canvas_card.width() == pytest.approx(usual - 120, abs=3)
    view_menu = submenu(later.window.menus.actions()[3])
    next(action for action in view_menu.actions() if action.text() == "Reset the layout").trigger()
    later.settle()
    assert later.tab.canvas_card.width() == pytest.approx(usual, abs=3)


def test_a_yellow_card_takes_no_room_from_the_arithmetic_or_the_canvas(user):
    before = user.tab.step.size(), user.tab.canvas.size()
    user.preset("xor")
    user.key(Key.Key_End)
    user.wait_until(user.tab.notices.isVisible)
    user.settle()
    assert (user.tab.step.size(), user.tab.canvas.size()) == before
