"""Each of Fitscope's own kinds of file, by each way in."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from gui.widgets.questions import PATIENCE_MILLISECONDS, Question
from tests.gui.files.test_documents import answer, dialog, shortcut, type_name
from tests.gui.user import drop_file

RESOURCES = Path(__file__).parents[3] / "resources"
DOCUMENT, OTHER = sorted(RESOURCES.glob("examples/*.fitscope"))[:2]
LESSON = RESOURCES / "lessons" / "02-perceptron.fitlesson"


def named(user, path):
    user.window.files.begin(path)


def chosen(user, path):
    shortcut(user, Qt.Key.Key_O)
    type_name(user, path)


def dropped(user, path):
    drop_file(user.window, path)


@pytest.mark.parametrize("give", [named, chosen, dropped])
def test_a_document_opens_a_lesson_starts_and_a_hand_in_leads_to_marking(user, give, tmp_path):
    window, hand_in = user.window, tmp_path / "Ada.FITHANDIN"
    give(user, DOCUMENT)
    user.wait_until(lambda: window.files.path == DOCUMENT)
    give(user, LESSON)
    user.wait_until(lambda: window.lessons.is_being_read)
    hand_in.write_text("{}")
    give(user, hand_in)
    assert "“Ada.FITHANDIN” is a hand-in" in answer(user, "Mark hand-ins…")
    marks = window.lessons.marks
    assert marks.isVisible() and str(tmp_path) in [each.text() for each in marks.findChildren(QLabel)]


def test_files_from_the_system_wait_their_turn_and_lose_nothing(user, qtbot):
    files = user.window.files
    user.click_at((0.1, 0.2))
    work = user.window.document.workspace
    assert files.modified
    for path in (DOCUMENT, OTHER, OTHER):
        files.arrivals.add(path)
    dialog(user)
    qtbot.wait(3 * PATIENCE_MILLISECONDS)
    assert sum(each.isVisible() for each in user.window.findChildren(Question)) == 1
    assert "Save your work?" in answer(user, "Cancel")
    dialog(user)
    assert user.window.document.workspace is work and not files.arrivals.waiting
    answer(user, "Don’t save")
    assert files.path == OTHER
