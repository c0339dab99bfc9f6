"""A number that the export dialog cannot take is refused in words."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.gui.export.test_export import Exporting


def test_a_refused_width_says_why_until_another_is_typed(user):
    exporting = Exporting(user)
    kind, width = exporting.kind, exporting.kind.across.value()
    for text, reason in (("1.200", "two ways"), ("99999", "Width must be a whole number from"), ("wide", "whole")):
        exporting.type(kind.across, text)
        assert kind.across.value() == width and kind.error.isVisible() and reason in kind.error.text()
    exporting.type(kind.across, "1,200")
    assert kind.across.value() == 1200 and not kind.error.isVisible()


def test_enter_after_a_refused_width_does_not_go_on_to_save(user):
    exporting = Exporting(user)
    box = exporting.kind.across
    box.selectAll()
    QTest.keyClicks(box, "1.200")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert exporting.kind.error.isVisible() and not exporting.dialog.findChild(QFileDialog)
