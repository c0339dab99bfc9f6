"""A number that the export dialog cannot take is refused in words."""

from tests.gui.export.test_export import Exporting


def test_a_refused_width_says_why_until_another_is_typed(user):
    exporting = Exporting(user)
    kind, width = exporting.kind, exporting.kind.across.value()
    for text, reason in (("1.200", "two ways"), ("99999", "Width must be a whole number from"), ("wide", "whole")):
        exporting.type(kind.across, text)
        assert kind.across.value() == width and kind.error.isVisible() and reason in kind.error.text()
    exporting.type(kind.across, "1,200")
    assert kind.across.value() == 1200 and not kind.error.isVisible()
