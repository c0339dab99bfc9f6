import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from gui.widgets.questions import Answer, Question, ask_to_replace, choose_file
from tests.gui.user import LEFT


@pytest.fixture
def parent(qtbot, themed):
    qtbot.addWidget(widget := QWidget())
    return widget


@pytest.mark.parametrize(
    ("platform", "typed", "asks"), [("cocoa", "a.csv", False), ("cocoa", "a", True), ("xcb", "a.csv", True)]
)
def test_replacing_is_asked_about_once(parent, tmp_path, monkeypatch, platform, typed, asks):
    monkeypatch.setattr(QApplication, "platformName", lambda: platform)
    path, written = tmp_path / "a.csv", []
    path.touch()
    dialog = choose_file(parent, "Save", path, [], print, saving=True)
    assert dialog.testOption(QFileDialog.Option.DontConfirmOverwrite) == (platform != "cocoa")
    dialog.reject()
    ask_to_replace(parent, tmp_path / typed, [path], lambda: written.append(path), Answer("Another"))
    if asks:
        assert not written
        QTest.mouseClick(parent.findChild(Question).buttons["Replace"], LEFT)
    assert written == [path]


def test_the_name_that_is_offered_is_allowed_on_windows(parent, tmp_path):
    dialog = choose_file(parent, "Save", tmp_path / "Con.fitlesson", [], print, saving=True)
    assert dialog.selectedFiles()[0].endswith("/Con_.fitlesson")
    dialog.reject()
