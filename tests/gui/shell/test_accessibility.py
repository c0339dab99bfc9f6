"""Every control has a name and can be reached with Tab, and pictures take the keyboard too."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from gui.shell.registry import SCREENS, VIEWS
from gui.tables.sources import SAMPLES
from gui.widgets.segments import Segments

Key, Modifier = Qt.Key, Qt.KeyboardModifier
COMPOUND = QComboBox | QAbstractSpinBox | QAbstractItemView | QTabBar
CONTROL = COMPOUND | QAbstractButton | QLineEdit | QSlider | QGraphicsView | QTextEdit | QPlainTextEdit


def controls(root):
    for widget in root.findChildren(QWidget):
        parent = widget.parentWidget()
        lone = isinstance(parent, Segments) and len(parent.buttons) == 1
        if isinstance(widget, CONTROL) and widget.isVisible() and not (lone or isinstance(parent, COMPOUND)):
            yield widget


def faults(root):
    """Of the controls in view."""
    found = set()
    for control in controls(root):
        spoken = QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
        name = control.accessibleName() or (spoken if isinstance(control, QAbstractButton) else "")
        what = f"{type(control).__name__} “{name}” in {type(control.parentWidget()).__name__}"
        if not any(letter.isalnum() for letter in name):
            found.add(f"{what} has no name")
        if not control.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(control, QHeaderView):
            found.add(f"{what} is out of Tab's reach")
        if isinstance(control, QAbstractItemView) and control.tabKeyNavigation():
            found.add(f"{what} would trap Tab")
    return found


def faults_on_every_page(root):
    """Goes through the options of the choosers that turn pages."""
    found = faults(root)
    for chooser in root.findChildren(Segments):
        if chooser.isVisible() and chooser.accessibleName() in ("Page", "Chart", "View", "Kind of export"):
            for segment in list(chooser.buttons.values()):
                segment.click()
                found |= faults(root)
    return found


def tab_to(widget):
    for _ in range(100):
        QTest.keyClick(QApplication.focusWidget() or widget.window(), Key.Key_Tab)
        if widget.hasFocus():
            return
    pytest.fail("Tab never gets there")


def steer(user, view, pixel):
    """With small moves, which no hotspot diverts."""
    for axis, keys in enumerate([(Key.Key_Left, Key.Key_Right), (Key.Key_Up, Key.Key_Down)]):
        gap = pixel[axis] - view.key_pointer.pixel[axis]
        user.key(keys[int(gap > 0)], Modifier.AltModifier, times=round(abs(gap) / 2))


def test_every_control_on_every_page_is_named_and_reached_by_tab(user):
    window, found = user.window, set()
    for view in VIEWS:
        user.open_tab(view.title)
        user.tab.form.more.click()
        found |= faults_on_every_page(window)
    window.tables.open_sample(SAMPLES[0])
    user.wait_until(lambda: user.dataset.source)
    user.settle()
    for card in (
        user.tab.judge_button.click,
        user.tab.data.values.click,
        window.table_menu.predict,
        window.show_reference,
    ):
        card()
        found |= faults_on_every_page(window)
    user.tab.pin.click()
    for screen in SCREENS:
        window.document.go_to_screen(screen.title, window.document.task)
        found |= faults(window)
    window.lessons.write()
    found |= faults(window)
    assert sorted(found) == []


def test_every_control_in_the_dialogs_is_named_and_reached_by_tab(user):
    window = user.window
    window.tables.open_path(SAMPLES[0].path)
    user.wait_until(lambda: not window.tables.client.busy)
    found = faults_on_every_page(window.tables.preview)
    window.tables.preview.reject()
    window.exports.open_dialog()
    found |= faults_on_every_page(window.exports.dialog)
    window.exports.dialog.reject()
    assert sorted(found) == []


def test_tab_follows_the_layout_and_goes_on_from_a_field_after_enter(user):
    form = user.tab.form
    user.set("learning_rate", "0.5")
    user.key(Key.Key_Tab)
    assert form.rows["threshold"].editor.hasFocus()
    form.rows["random_state"].another.setFocus()
    user.key(Key.Key_Tab)
    assert form.more.hasFocus()


def test_keys_alone_draw_and_move_a_point(user):
    canvas, count = user.tab.canvas, len(user.dataset)
    user.press("Point")
    tab_to(canvas)
    steer(user, canvas, canvas.to_pixels(np.array([-3.0, 3.0])))
    user.key(Key.Key_Return)
    assert len(user.dataset) == count + 1 and user.dataset.coordinates[-1] == pytest.approx((-3, 3), abs=0.1)
    user.press("Move")
    user.key(Key.Key_Right, Modifier.ShiftModifier, times=3)
    assert user.dataset.coordinates[-1, 0] == pytest.approx(-3 + 30 * canvas.pixel_size[0], abs=0.1)
    assert user.picture.step.index == 0
    user.key(Key.Key_Escape)
    assert user.key(Key.Key_Right).step.index == 1


def test_arrows_go_from_hotspot_to_hotspot(user):
    user.open_tab("MLP")
    diagram = next(each for each in controls(user.tab.inside) if isinstance(each, QGraphicsView))
    more = next(spot.rect.center() for spot in diagram.hotspots if spot.tip == "Add a neuron")
    tab_to(diagram)
    steer(user, diagram, (more.x() + 15, more.y()))
    user.key(Key.Key_Left)
    assert tuple(diagram.key_pointer.pixel) == more.toTuple()
    user.key(Key.Key_Return)
    assert user.tab.context.learner.hidden_layer_sizes == (7, 4)


def test_arrows_go_along_the_tabs_and_enter_opens_a_screen(user):
    window = user.window
    tab_to(window.tab_bar)
    user.key(Key.Key_Right, times=2)
    assert window.document.tab == VIEWS[2].title and user.tab.canvas.key_pointer is None
    tab_to(window.screen_bar)
    user.key(Key.Key_Return, settle=False)
    assert window.document.screen == SCREENS[0].title


def test_a_decimal_comma_is_read_in_settings_and_weights(user):
    user.set("learning_rate", "0,25")
    user.set("initial_weights", "0,5; -1,5")
    assert (user.tab.context.learner.learning_rate, user.picture.weights[1]) == (0.25, -1.5)
    diagram = user.tab.view.unit_page.diagram
    user.click(diagram, next(spot for spot in diagram.hotspots if spot.action).rect.center())
    assert user.enter("2,75").weights[0] == 2.75
