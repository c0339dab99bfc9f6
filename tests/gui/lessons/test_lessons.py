import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.document.files import load
from engine.lessons.files import load_lesson
from engine.lessons.lesson import CONTROLS
from engine.lessons.marking import mark_work
from gui.files.recovery import abandoned_copies
from gui.lessons.parts import SHIPPED
from gui.lessons.pointing import controls_of
from gui.tables.sources import SAMPLES
from gui.widgets.theme import RESOURCES
from tests.gui.files.test_documents import ROOT, answer, dialog, finish, save_as, shortcut, type_name
from tests.gui.user import LEFT

FILES = sorted(SHIPPED.iterdir())
HEAD = 'format = "fitscope lesson"\nversion = 1\ntitle = "<i>Mine</i>"\n'


def tap(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, LEFT)


def start(user, number, page=None):
    lessons = user.window.lessons
    lessons.start(load_lesson(FILES[number - 1], user.window.defaults), page)
    user.settle()
    return lessons.panel


def measured(user, visit):
    def known():
        visit.update()
        window = user.window
        in_place = window.screen_in_view or window.tab.player.up_to_date
        return in_place and visit.page.figures <= visit.readings.keys()

    user.wait_until(known)


def open_screen(user):
    user.window.document.go_to_screen("Lessons", user.window.document.task)
    user.qtbot.wait(1)
    return user.window.screen_in_view


def without_help(work):
    return replace(work, pages={number: replace(page, shown=False) for number, page in work.pages.items()})


def test_every_lesson_plays_to_its_end_and_each_check_fails_before_its_action_and_passes_after(user):
    screen, lessons = open_screen(user), user.window.lessons
    assert len(screen.tiles) == len(list((RESOURCES / "lessons").glob("*.fitlesson"))) > 12
    for tile in screen.tiles:
        tap(tile)
        panel, visit = lessons.panel, lessons.panel.visit
        for page in tile.lesson.pages:
            assert visit.page is page and (page.task or page.question)
            measured(user, visit)
            if page.question:
                assert not visit.done and not panel.task_card.isVisible()
                tap(panel.choices[page.question.answer])
            if page.task:
                measured(user, visit)
                assert not visit.done and panel.next.text() == "Skip", page.title
                lessons.pointer.follow()
                assert sum(ring.isVisible() for ring in lessons.pointer.rings) == len(page.point_at) > 0, page.title
                tap(panel.ask_hint)
                assert panel.hint.isVisible() and "<b>–" not in panel.text.text()
                tap(panel.show_me)
            user.wait_until(lambda visit=visit: visit.update() or visit.done)
            assert panel.conclusion.isVisible() and not panel.trouble.isVisible(), page.title
            assert "<b>–" not in panel.conclusion.text() and "…" not in panel.conclusion.text(), page.title
            tap(panel.next)
        tasks, questions = (
            sum(bool(getattr(page, part)) for page in tile.lesson.pages) for part in ("task", "question")
        )
        assert panel.summary.isVisible() and f"<b>{tasks}</b></td><td>shown" in panel.summary.counts.text()
        marks = [part.mark for part in mark_work(tile.lesson, without_help(panel.work), user.window.defaults)]
        assert marks == [1] * (tasks + questions), tile.lesson.title  # the scenes that were kept pass when run again
        tap(panel.next)
        assert user.window.screen_in_view is screen
        assert tile.state.text() == f"{questions} of {tasks + questions} right first time"
        assert not lessons.dock.isVisible()
    assert not user.window.isWindowModified()


def test_checks_answer_to_the_real_controls(user):
    panel = start(user, 2, 2)
    assert set(CONTROLS) <= controls_of(user.tab).keys()
    tap(panel.choices[0])
    user.key(Qt.Key.Key_Right)
    user.wait_until(lambda: panel.visit.done)
    assert "Surprise" in panel.verdict.text() and "= <b>0.4</b>" in panel.conclusion.text()
    user.key(Qt.Key.Key_End)
    panel.visit.update()
    assert "= <b>0.4</b>" in panel.conclusion.text()  # it stays true of the moment that it describes

    panel = start(user, 4, 5)
    user.set("hidden_layer_sizes", "8")
    assert user.window.focusWidget() is None  # or a real window would send Home and End to the field
    measured(user, panel.visit)
    assert panel.visit.readings["cv_accuracy"].value > 0.9 and not panel.visit.done
    user.preset("blobs")  # easier points do not count
    user.set("hidden_layer_sizes", "4")
    measured(user, panel.visit)
    assert not panel.visit.done and "the preset" in panel.trouble.text()
    user.click(panel.reset)
    user.set("hidden_layer_sizes", "4")
    user.wait_until(lambda: panel.visit.done)


def test_progress_is_remembered(user, open_window):
    panel = start(user, 1)
    tap(panel.choices[2])
    user.wait_until(lambda: panel.visit.done)
    other = open_window()
    tile = open_screen(other).tiles[0]
    assert "1 of 6" in tile.state.text()
    tap(tile)
    assert other.window.lessons.panel.number == 1


@pytest.fixture
def worker(user, tmp_path):
    """A user with a saved file, two edits since, and one of them undone."""
    save_as(user, tmp_path / "mine.fitscope")
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.set("learning_rate", "0.125")
    user.set("learning_rate", "0.375")
    user.window.document.history.undo()
    user.key(Qt.Key.Key_Right, times=3)
    assert user.window.isWindowModified()
    return user


def test_leaving_gives_back_the_work_its_history_its_name_and_its_place(worker):
    window = worker.window
    workspace = window.document.workspace
    panel = start(worker, 3, 0)
    assert not window.document.history.canUndo() and "Learning rates" in window.windowTitle()
    worker.set("learning_rate", "0.3")
    worker.undo()
    assert worker.tab.context.learner.learning_rate == 0.1
    worker.click(panel.leave)
    assert window.document.workspace is workspace and worker.picture.step.index == 3
    assert (
        window.isWindowModified()
        and window.windowTitle().startswith("mine")
        and worker.tab.canvas.tool.title == "Brush"
    )
    assert window.document.history.canRedo()
    worker.undo()
    assert worker.tab.context.learner.learning_rate == 0.03 and not window.isWindowModified()


def test_save_never_puts_a_lesson_over_the_users_file(worker, tmp_path):
    mine = tmp_path / "mine.fitscope"
    before = mine.read_bytes()
    panel = start(worker, 4, 2)
    shortcut(worker, Qt.Key.Key_S)
    type_name(worker, mine)
    assert "in use" in answer(worker, "Choose another name")
    type_name(worker, tmp_path / "scene")
    assert load(tmp_path / "scene.fitscope", worker.window.defaults).snapshot.tab == "MLP"
    worker.click(panel.leave)
    assert mine.read_bytes() == before and worker.window.files.path == mine and worker.window.isWindowModified()


def test_quitting_in_a_lesson_asks_about_the_users_own_work_and_saves_that(worker, tmp_path):
    start(worker, 4, 2)
    worker.window.close()
    assert "mine" in answer(worker, "Save")
    saved = load(tmp_path / "mine.fitscope", worker.window.defaults).snapshot
    assert saved.tab == "Perceptron" and saved.workspace.learner("Perceptron").learning_rate == 0.125


DOOMED = """
from engine.lessons.files import load_lesson
from gui.shell.app import start_application
from gui.lessons.parts import SHIPPED
from gui.shell.window import MainWindow
application, window = start_application(), MainWindow()
window.tab.context.change_settings("Rate", learning_rate=0.125)
window.lessons.start(load_lesson(SHIPPED / "04-xor.fitlesson", window.defaults))
assert window.tab.context.dataset.recipe.preset == "xor"
application.exec()
"""


def test_a_window_killed_in_a_lesson_leaves_the_users_work_to_recover(user, own_folder):
    process = subprocess.Popen([sys.executable, "-c", DOOMED], cwd=ROOT)
    try:
        user.wait_until(lambda: list(own_folder.glob("recovery/*/work.fitscope")), seconds=60)
    finally:
        process.kill()
        process.wait()
    user.window.files.begin(None)
    answer(user, "Restore")
    assert user.tab.context.learner.learning_rate == 0.125 and user.dataset.recipe.preset == "blobs"


def test_a_lecturer_writes_reorders_saves_and_reopens_a_lesson(user, tmp_path, open_window):
    window, path = user.window, tmp_path / "mine.fitlesson"
    own = window.document.workspace
    tap(open_screen(user).write)
    editor = window.lessons.editor

    def add(title, text=""):
        user.settle()
        tap(editor.add)
        QTest.keyClicks(editor.heading, title)
        QTest.keyClicks(editor.text, text)

    user.settle()
    user.drag((-2, 2), (0, 3))
    user.key(Qt.Key.Key_Right, times=2)
    drawn = user.dataset
    add("Drawn", "<b>It</b> has {points} points.")
    add("Spare")
    tap(editor.delete)
    user.open_tab("Tree")
    window.tables.open_sample(next(iter(SAMPLES)))
    user.wait_until(lambda: user.dataset.source)
    table = user.dataset
    add("Table", "{tset_accuracy}")
    tap(editor.up)
    tap(editor.save_button)
    assert "Page 1" in editor.message.text() and "test_accuracy" in editor.message.text()
    editor.text.clear()
    editor.form.insert.setCurrentIndex(editor.form.insert.findData("{test_accuracy}") - 1)
    QTest.keyClick(editor.form.insert, Qt.Key.Key_Down)
    assert editor.text.toPlainText() == "{test_accuracy}"
    tap(editor.try_it)
    assert window.lessons.panel.isVisible()
    tap(window.lessons.panel.leave)
    tap(editor.leave)
    tap(dialog(user).buttons["Save"])
    type_name(user, path)
    assert window.document.workspace is own and not abandoned_copies() and not window.files.autosave.copy.written

    student = open_window()
    student.window.files.open_path(path)
    finish(student)
    panel = student.window.lessons.panel
    assert student.window.document.tab == "Tree" and student.dataset.inputs.names == table.inputs.names
    student.click(panel.next)
    measured(student, panel.visit)
    assert np.array_equal(student.dataset.inputs.values, drawn.inputs.values) and student.picture.step.index == 2
    assert f"&lt;b&gt;It&lt;/b&gt; has <b>{len(drawn)}</b> points" in panel.text.text()
    student.window.lessons.edit_path(path)
    finish(student)
    assert [page["title"] for page in student.window.lessons.editor.draft.pages] == ["Table", "Drawn"]
    path.write_text(path.read_text("utf-8") + "# typed meanwhile", "utf-8")
    tap(student.window.lessons.editor.save_button)
    assert "Another program" in answer(student, "Cancel") and path.read_text("utf-8").endswith("meanwhile")


def test_a_page_can_open_the_judge_or_run_an_experiment_and_says_what_it_cannot_find(user, tmp_path):
    scenes = ['judge = "Confusion", view = "Nowhere", playhead = 0', 'screen = "Experiments", experiment = "seeds"']
    pages = (f'[[page]]\ntitle = "A"\nscene = {{ tab = "MLP", preset = "xor", {scene} }}\n' for scene in scenes)
    (path := tmp_path / "a.fitlesson").write_text(HEAD + "".join(pages))
    user.window.files.open_path(path)
    finish(user)
    panel = user.window.lessons.panel
    assert user.tab.judge.isVisible() and user.tab.judge.chooser.value == "confusion"
    assert "Nowhere" in panel.trouble.text() and user.picture.step.index == 0
    shortcut(user, Qt.Key.Key_PageDown)
    screen = user.window.screen_in_view
    assert screen.experiment.name == "seeds" and screen.subject.dataset.recipe.preset == "xor"


def test_a_damaged_lesson_gets_a_message_and_changes_nothing(user, tmp_path):
    path = tmp_path / "bad.fitlesson"
    path.write_text(HEAD + '[[page]]\ntitle = "One"\nscene = { tab = "MPL" }\n')
    user.window.files.open_path(path)
    assert "Page 1, “One”" in answer(user, "OK") and user.window.files.suspension.work is None
