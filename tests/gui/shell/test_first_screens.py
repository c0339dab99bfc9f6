"""A tab's first screen gains no controls, and a small window keeps its size and its words."""

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider, QWidget

from gui.tab.panels.score_label import ScoreLabel
from gui.widgets.quiet import QuietButton, is_attended
from gui.widgets.theme import DARK, LIGHT, apply_theme
from tests.gui.lessons.test_lessons import open_screen, start
from tests.gui.tables.test_tables import CARS, PENGUINS, sample

Key = Qt.Key
# To add a control to a first screen, fold another away.
MOST_CONTROLS = {
    "Perceptron": 58,
    "MLP": 68,  # with Train longer, which comes once the run has been worked out
    "Regression": 56,
    "Logistic": 57,
    "Tree": 55,
    "Ensemble": 57,
    "Naive Bayes": 52,
    "SVM": 54,
    "kNN": 53,
    "Data": 30,
    "Compare": 56,
    "Experiments": 16,
    "Lessons": 36,
}


@pytest.fixture
def laptop(open_window):
    QCursor.setPos(3, 3)  # offscreen, a card that opens under the pointer is never told that it has left
    user = open_window()
    user.window.resize(1366, 700)
    user.hover(user.window.brand, QPoint(3, 3))
    return user


def is_drawn(button):
    image = button.grab().toImage()
    return len({image.pixel(x, y) for x in range(image.width()) for y in range(image.height())}) > 1


def is_control(widget):
    if isinstance(widget, QuietButton):
        return is_drawn(widget)
    if isinstance(widget, ScoreLabel):
        return is_attended(widget)
    kinds = QAbstractButton, QComboBox, QLineEdit, QSlider
    return isinstance(widget, kinds) and not isinstance(widget.parent(), QComboBox)


def controls(tab):
    """With those that are scrolled out of sight, so that the count does not depend on the fonts."""
    return [each for each in tab.findChildren(QWidget) if each.isVisible() and is_control(each)]


def test_no_first_screen_gains_a_control(laptop):
    window, counts = laptop.window, {}
    for title in window.tab_bar.names:
        window.document.go_to(title, window.document.tasks.task_of(title))
        laptop.wait_until(lambda: window.tab.player.at_rest, 120)  # the first run of a learner may be compiled
        counts[title] = len(controls(window.tab))
    for title in window.screen_bar.names:
        window.document.go_to_screen(title, "classification")
        laptop.wait_until(lambda: window.tab_in_view.at_rest, 120)
        counts[title] = len(controls(window.tab_in_view))
    assert {title: count for title, count in counts.items() if count > MOST_CONTROLS[title]} == {}


def test_a_cards_own_controls_come_with_the_pointer_or_the_keyboard(laptop):
    tab = laptop.tab
    chart, canvas = (tab.panes.by_id[name].button for name in ("chart", "canvas"))
    plain = tab.progress.test.grab().toImage()
    laptop.hover(tab.progress.chart, QPoint(50, 20))
    assert is_drawn(chart) and not is_drawn(canvas) and tab.progress.test.grab().toImage() != plain
    laptop.hover(laptop.window.brand, QPoint(3, 3))
    assert not is_drawn(chart)
    tab.progress.test.setFocus()
    laptop.key(Key.Key_Tab, times=2)
    assert chart.hasFocus() and is_drawn(chart)


def test_controls_come_when_there_is_a_use_for_them_and_move_nothing(laptop):
    tab = laptop.tab
    late = tab.form.reset, tab.form.carry_on, tab.transport.longer
    places = tab.transport.scrubber.geometry(), tab.form.more.pos()
    assert not is_drawn(tab.step.cue) and not any(each.isVisible() for each in late)
    laptop.key(Key.Key_Right)
    assert is_drawn(tab.step.cue) and tab.form.carry_on.isVisible()
    laptop.set("learning_rate", "0.0001")
    laptop.wait_until(tab.transport.longer.isVisible)
    assert tab.form.reset.isVisible() and places == (tab.transport.scrubber.geometry(), tab.form.more.pos())


def test_a_score_shows_its_baseline_for_a_table_or_a_rare_class(laptop):
    baseline = laptop.tab.progress.test.baseline
    assert not baseline.isVisible()
    laptop.preset("unbalanced")
    assert baseline.isVisible()
    sample(laptop, PENGUINS, "Perceptron")
    assert baseline.isVisible() and baseline.text().startswith("baseline 4")


def test_closing_the_working_page_in_a_lesson_keeps_the_windows_width(laptop):
    start(laptop, 3)
    laptop.key(Key.Key_W)
    laptop.key(Key.Key_Escape)
    assert laptop.tab.data.isVisible() and laptop.window.width() == 1366


def test_a_tabs_first_notice_has_room_for_its_words(laptop):
    laptop.window.resize(1280, 640)
    start(laptop, 3, page=1)
    card = laptop.tab.notices
    laptop.wait_until(lambda: card.buttons)
    laptop.settle()
    assert card.buttons[0].visibleRegion().boundingRect() == card.buttons[0].rect()


def test_a_change_of_theme_styles_a_deep_widget_only_a_few_times(laptop, qapp):
    class Counter(QObject):
        count = 0

        def eventFilter(self, watched, event):
            self.count += event.type() == QEvent.Type.StyleChange
            return False

    counter, before = Counter(), laptop.tab.progress.grab().toImage()
    laptop.tab.progress.test.figure.installEventFilter(counter)
    apply_theme(qapp, DARK)
    count = counter.count
    apply_theme(qapp, LIGHT)
    laptop.settle()
    assert 1 <= count <= 4 and laptop.tab.progress.grab().toImage() == before


def test_a_tab_that_could_take_the_other_table_says_how(laptop):
    sample(laptop, PENGUINS, "Logistic")
    sample(laptop, CARS, "Regression")
    laptop.open_tab("Logistic")
    assert laptop.tab.notices.notices[0].sentence == "Cars is still open. This learner predicts only classes."
    laptop.open_tab("Tree")
    assert laptop.tab.notices.notices[0].sentence == "Penguins is still open. Choose Classification to use it here."


def test_a_lesson_file_can_be_opened_without_scrolling(laptop):
    open_screen(laptop)
    assert not laptop.window.screen_in_view.open.visibleRegion().isEmpty()
