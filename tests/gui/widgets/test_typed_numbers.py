"""Numbers typed into the window's fields."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit

from gui.drawing.diagram import Diagram
from gui.widgets.fields import OpenMenu, WholeNumberBox
from tests.gui.tables.test_tables import type_cell


def test_a_setting_with_two_readings_is_asked_about_and_stays_in_its_field(user):
    user.open_tab("SVM")
    user.set("C", "2,300.50")
    user.set("C", "1,000")
    form, field = user.tab.form, user.tab.form.rows["C"].editor.field
    assert user.tab.context.learner.C == 2300.5
    assert form.error.isVisible() and "Type 1000 if" in form.error.text()
    assert field.text() == "1,000" and field.hasFocus()
    user.key(Qt.Key.Key_Left, times=3)
    user.key(Qt.Key.Key_Backspace)
    user.key(Qt.Key.Key_Return)
    assert user.tab.context.learner.C == 1000 and not form.error.isVisible()


def test_a_cell_with_two_readings_opens_again(user):
    user.press("Edit values")
    table = next(each for each in user.window.findChildren(QAbstractItemView) if each.accessibleName() == "Values")
    type_cell(user, table, 0, 0, "2,300.50")
    type_cell(user, table, 0, 0, "1,200")
    editor = QApplication.focusWidget()
    assert user.dataset.inputs.values[0, 0] == 2300.5
    assert isinstance(editor, QLineEdit) and editor.text() == "1,200"
    user.type(editor, "1 200")
    assert user.dataset.inputs.values[0, 0] == 1200


def test_a_clicked_weight_is_typed_over_and_the_playback_keys_still_work(user):
    unit = user.tab.inside.page.widget.findChild(Diagram)
    chip = next(spot for spot in unit.hotspots if spot.action and spot.mark.kind == "weight" and spot.mark.key == 1)
    user.click(unit, chip.rect.center())
    assert user.key(Qt.Key.Key_Right).step.index == 1
    assert user.enter("-1/4").weights[1] == -0.25


def test_a_spin_box_reads_like_the_other_fields(qtbot):
    box = WholeNumberBox(maximum=5000, suffix=" pixels", keyboardTracking=False)
    qtbot.addWidget(box)
    for text, value in (("1,200", 1200), ("1,5", 1200), ("2 000", 2000), ("1e3", 1000)):
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        assert box.value() == value


def test_every_offered_value_of_a_setting_fits_its_field(user):
    clipped = set()
    for tab in map(user.window.tab_bar.tabText, range(9)):
        user.open_tab(tab)
        if user.tab.form.more.isVisible():
            user.click(user.tab.form.more)
        for row in user.tab.form.rows.values():
            if isinstance(row.editor, OpenMenu) and row.isVisible():
                room, width = row.editor.field.width() - 4, row.editor.field.fontMetrics().horizontalAdvance
                clipped |= {text for text in map(row.editor.itemText, range(row.editor.count())) if width(text) > room}
    assert not clipped


def test_a_long_value_shows_its_beginning(qtbot):
    menu = OpenMenu("Values")
    qtbot.addWidget(menu)
    menu.addItems(["1", "0.001, 0.01, 0.1, 1, 10, 100, 1000"])
    menu.setCurrentIndex(1)
    menu.field.show_text(menu.currentText())
    assert menu.field.cursorPosition() == 0
