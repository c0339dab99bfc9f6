"""A lecture can be given without leaving the projector."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine import LEARNERS
from engine.document.snapshot import snapshot_from_data, snapshot_to_data
from engine.lessons.files import load_lesson
from gui.lessons.parts import SHIPPED
from gui.tab.panels.dials import stops_of
from gui.widgets.theme import LIGHT, apply_theme, theme
from tests.gui.user import LEFT, PLAIN

Key = Qt.Key


@pytest.fixture
def user(qapp, open_window):
    user = open_window()
    user.key(Key.Key_F5)
    yield user
    apply_theme(qapp, LIGHT)


def strip_of(user):
    return user.window.appearance.strips.by_tab[user.window.tab_in_view]


def test_every_stop_of_every_slider_is_allowed():
    for kind in LEARNERS:
        for setting in kind().settings():
            stops = stops_of(setting)
            assert [setting.check(stop) for stop in stops] == list(stops) and len(set(stops)) == len(stops)


def test_a_slider_redraws_as_it_moves_and_a_drag_is_one_undo(user):
    slider, first = strip_of(user).dials["learning_rate"].slider, user.tab.context.learner
    QTest.mousePress(slider, LEFT, PLAIN, QPoint(2, 10))
    rates = []
    for x in (slider.width() // 4, slider.width() // 2, slider.width() - 2):
        QTest.mouseMove(slider, QPoint(x, 10))
        rates.append(user.settle().job.learner.learning_rate)
    QTest.mouseRelease(slider, LEFT)
    assert rates == sorted(set(rates)) and user.window.document.history.count() == 1
    assert user.undo().job.learner == first


def test_a_slider_stays_put_while_its_drag_takes_another_setting_away(user):
    user.open_tab("Regression")
    strip = strip_of(user)
    slider = strip.dials["degree"].slider
    place = slider.mapToGlobal(QPoint()), slider.width()
    QTest.mousePress(slider, LEFT, PLAIN, QPoint(slider.width() - 2, 10))
    assert user.settle().job.learner.degree > 3 and not strip.dials["learning_rate"].isEnabled()
    assert (slider.mapToGlobal(QPoint()), slider.width()) == place
    QTest.mouseRelease(slider, LEFT)
    assert "learning_rate" not in strip.dials


def test_pinned_settings_are_saved_and_may_be_the_datas(user):
    strip = strip_of(user)
    user.click(strip.pin)
    actions = {action.text(): action for action in strip.pin_menu.actions()}
    strip.pin_menu.close()
    actions["Noise"].trigger()
    actions["Learning rate"].trigger()
    assert list(strip.dials) == ["noise"] and user.window.document.modified
    user.settle()
    user.click(strip.dials["noise"].slider, QPoint(1, 10))
    assert user.dataset.recipe.noise == 0
    saved = snapshot_from_data(snapshot_to_data(user.window.snapshot()), user.window.defaults)
    assert saved.workspace.projected == {"Perceptron": ("noise",)}


def test_the_tab_learner_data_and_any_setting_can_be_chosen(user):
    user.window.document.go_to("Ensemble", "classification")
    strip = strip_of(user)
    strip.method.activated.emit(strip.method.findText("Gradient boosting"))
    strip.presets.activated.emit(strip.presets.findText("Sine"))
    user.settle()
    assert (user.tab.context.learner.title, user.dataset.recipe.preset) == ("Gradient boosting", "sine")
    assert "learning_rate" in strip.dials and not user.tab.form.isVisible()
    user.click(strip.all)
    assert user.tab.form.isVisible() and theme().zoom > 1


def test_a_clicker_turns_pages_and_a_tasks_settings_are_in_the_strip(user):
    lessons = (load_lesson(path, user.window.defaults) for path in sorted(SHIPPED.glob("*.fitlesson")))
    lesson, number = next(
        (lesson, number)
        for lesson in lessons
        for number, page in enumerate(lesson.pages)
        if number and page.task and "size" in page.task.free and not page.stage.snapshot.screen
    )
    user.window.lessons.start(lesson, number - 1)
    panel = user.window.lessons.panel
    user.key(Key.Key_PageDown, settle=False)
    assert panel.number == number and strip_of(user).dials["size"].isVisibleTo(user.window)
    user.key(Key.Key_PageUp, times=number + 2, settle=False)
    assert panel.number == 0 and panel.lesson is lesson
