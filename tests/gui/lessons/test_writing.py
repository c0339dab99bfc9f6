"""Nothing of a lesson that is being written is lost unasked."""

import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.lessons.files import load_lesson
from tests.engine.lessons.test_layout import TYPED
from tests.gui.files.test_documents import answer, finish, save_as, shortcut, type_name
from tests.gui.lessons.test_lessons import HEAD, tap


@pytest.fixture
def author(user, tmp_path):
    save_as(user, tmp_path / "mine.fitscope")
    user.window.lessons.write()
    user.settle()
    user.editor = user.window.lessons.editor
    user.ways_out = {
        "new": lambda: shortcut(user, Qt.Key.Key_N),
        "open": lambda: user.window.files.open_path(tmp_path / "mine.fitscope"),
        "quit": user.window.close,
    }
    return user


@pytest.mark.parametrize("way", ["new", "open", "quit"])
def test_every_way_out_asks_about_the_lesson_and_then_the_scene(author, way, tmp_path):
    window, editor, leave = author.window, author.editor, author.ways_out[way]
    author.click_at((1, 1))
    drawn = author.dataset
    leave()
    assert "scene" in answer(author, "Stay") and author.dataset is drawn
    tap(editor.add)
    author.click_at((2, 2))
    drawn = author.dataset
    tap(editor.try_it)
    leave()
    assert "Save the lesson" in answer(author, "Cancel") and editor.isVisible() and author.dataset is drawn
    leave()
    answer(author, "Save")
    type_name(author, tmp_path / "week")
    assert len(load_lesson(tmp_path / "week.fitlesson", window.defaults).pages) == 1
    assert "scene" in answer(author, "Leave")
    assert window.files.suspension.work is None and window.isVisible() == (way != "quit")
    assert not window.files.autosave.copy.written


def test_ctrl_s_saves_the_lesson_with_its_comments(author, tmp_path):
    shortcut(author, Qt.Key.Key_S)
    assert "no page" in author.editor.message.text()
    (path := tmp_path / "a.fitlesson").write_bytes(TYPED.encode())
    author.window.lessons.edit_path(path)
    finish(author)
    QTest.keyClicks(author.editor.heading, " more")
    assert author.window.isWindowModified()
    shortcut(author, Qt.Key.Key_S)
    assert path.read_bytes().decode() == TYPED.replace('"One"', '"One more"') and not author.window.isWindowModified()


def test_one_recovery_copy_brings_back_the_work_the_lesson_and_its_scene(user, open_window, own_folder, tmp_path):
    (path := tmp_path / "a.fitlesson").write_bytes(TYPED.encode())
    user.set("learning_rate", "0.125")
    user.window.lessons.edit_path(path)
    finish(user)
    QTest.keyClicks(user.window.lessons.editor.heading, " more")
    user.set("learning_rate", "0.375")
    user.window.files.autosave.write()
    finish(user)
    # A copy without a lock is what a crash leaves.
    shutil.copytree(user.window.files.autosave.copy.path.parent, own_folder / "recovery" / "left")
    other = open_window()
    other.window.files.begin(None)
    assert "work and lesson “Rings”" in answer(other, "Restore")
    assert other.tab.context.learner.learning_rate == 0.375 and not (own_folder / "recovery" / "left").exists()
    shortcut(other, Qt.Key.Key_S)
    assert path.read_bytes().decode() == TYPED.replace('"One"', '"One more"')
    tap(other.window.lessons.editor.leave)
    answer(other, "Leave")
    assert other.tab.context.learner.learning_rate == 0.125 and other.window.isWindowModified()


def test_a_draft_that_an_earlier_release_left_is_offered(user, own_folder):
    (folder := own_folder / "lesson drafts").mkdir()
    page = '[[page]]\ntitle = "Page 1"\ntext = "Half a {thought}"\n\n[page.scene]\ntab = "MLP"\n'
    (folder / "0a1b.fitlesson").write_text(HEAD + 'summary = ""\n\n' + page)
    user.window.files.begin(None)
    assert "Mine" in answer(user, "Not now")
    user.window.files.recover()
    answer(user, "Restore")
    editor = user.window.lessons.editor
    assert editor.text.toPlainText() == "Half a {thought}" and editor.unsaved
    assert len(list(own_folder.glob("recovery/*/*.fitlesson"))) == 1
