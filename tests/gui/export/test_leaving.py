from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.export.figures import figures_of
from gui.export.working import WorkingKind


def test_closing_with_a_half_typed_number_starts_no_preview(user):
    exports = user.window.exports
    exports.print_working()
    dialog = exports.dialog
    dialog.activateWindow()
    field = dialog.kinds[WorkingKind.title].rows
    field.setFocus()
    user.wait_until(field.hasFocus)
    field.selectAll()
    QTest.keyClicks(field, "3")
    QTest.keyClick(field, Qt.Key.Key_Escape)
    assert exports.dialog is None and not exports.exporter.busy


def test_a_card_with_no_width_is_not_offered(user):
    title, figure = list(figures_of(user.tab).items())[1]
    figure.source.setMinimumWidth(0)
    figure.source.layout().setSizeConstraint(figure.source.layout().SizeConstraint.SetNoConstraint)
    figure.source.resize(0, 200)
    assert title not in figures_of(user.tab)
