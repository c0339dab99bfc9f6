import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from engine.document.files import load
from engine.document.workspace import Pin
from engine.pictures.surface import surface
from gui.files.recovery import abandoned_copies
from gui.tab.base import Screen
from gui.tables.sources import SAMPLES
from gui.widgets.questions import Question
from gui.work import document
from tests.engine.document.samples import assert_same, table
from tests.gui.user import CONTROL, LEFT, drop_file

ROOT = Path(__file__).parents[3]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "lesson 1.2.fitscope"


def dialog(user, kind=Question):
    def visible():
        return [each for each in user.window.findChildren(kind) if each.isVisible()]

    user.wait_until(visible)
    return visible()[0]


def finish(user):
    user.wait_until(lambda: not user.window.files.client.busy or not user.window.isVisible())
    if user.window.isVisible() and not user.window.screen_in_view:
        user.settle()


def answer(user, title):
    """Returns what was asked."""
    question = dialog(user)
    words = f"{question.headline.text()} {question.detail.text()}"
    QTest.mouseClick(question.buttons[title], LEFT)
    finish(user)
    return words


def shortcut(user, key):
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.key(key, CONTROL, settle=False)


def type_name(user, name):
    field = dialog(user, QFileDialog).findChild(QLineEdit, "fileNameEdit")
    field.setText(str(name))
    QTest.keyClick(field, Qt.Key.Key_Return)
    finish(user)


def save_as(user, path):
    shortcut(user, Qt.Key.Key_S)
    type_name(user, str(path).removesuffix(".fitscope"))


def open_file(user, path):
    shortcut(user, Qt.Key.Key_O)
    type_name(user, path)


def test_a_document_reopens_to_the_same_picture(open_window, path):
    user = open_window()
    user.click_at((1, 1))
    user.key(Qt.Key.Key_Right, times=5)
    perceptron = user.picture
    user.open_tab("MLP")
    user.set("learning_rate", "0.02")
    user.key(Qt.Key.Key_Right, times=2)
    user.tab.context.continue_from("Continue", user.picture, user.picture.weights * 2)
    user.settle()
    user.key(Qt.Key.Key_Right, times=3)
    user.drag((0, 0), (1, 2), button=Qt.MouseButton.RightButton)
    before, viewport = user.picture, user.tab.canvas.shown
    assert user.window.isWindowModified()
    save_as(user, path)
    assert not user.window.isWindowModified() and user.window.windowTitle().startswith("lesson 1.2[*]")

    other = open_window()
    open_file(other, path)
    assert other.window.document.tab == "MLP" and not other.window.isWindowModified()
    assert other.picture.time == before.time and "stored" not in other.notices
    assert other.tab.progress.chart.earlier_run is None
    np.testing.assert_allclose(other.tab.canvas.shown, viewport)
    np.testing.assert_array_equal(other.picture.weights, before.weights)
    text = path.read_text("utf-8")
    shortcut(other, Qt.Key.Key_S)
    finish(other)
    tabs = [json.loads(each)["work"]["tabs"] for each in (text, path.read_text("utf-8"))]
    assert tabs[0]["Perceptron"] == tabs[1]["Perceptron"]  # kept, though it was never shown
    assert other.open_tab("Perceptron").position == perceptron.position
    np.testing.assert_array_equal(other.picture.weights, perceptron.weights)


def test_the_stored_model_is_shown_and_kept_until_the_user_moves_on(user, path):
    user.open_tab("MLP")
    before = user.key(Qt.Key.Key_Right, times=2)
    save_as(user, path)
    data = json.loads(path.read_text("utf-8"))
    data["work"]["tabs"]["MLP"]["learners"][0]["settings"]["random_state"] = 7
    path.write_text(json.dumps(data))
    for _ in range(2):
        open_file(user, path)
        assert "stored" in user.notices and not np.array_equal(user.picture.weights, before.weights)
        assert user.picture.assessment.test.loss == before.assessment.test.loss
        assert (user.picture.answer(surface).shades == before.answer(surface).shades).mean() > 0.999
        shortcut(user, Qt.Key.Key_S)
        finish(user)
    user.key(Qt.Key.Key_Right)
    assert "stored" not in user.notices and user.tab.canvas.marks is user.tab.view


def test_closing_asks_about_unsaved_work(user, path):
    user.click_at((1, 1))
    user.window.close()
    answer(user, "Cancel")
    user.window.close()
    answer(user, "Save")
    type_name(user, path)
    assert not user.window.isVisible()
    assert len(load(path, user.window.defaults).snapshot.workspace.datasets["classification"]) == len(user.dataset)
    assert not abandoned_copies()


def test_a_value_still_being_typed_is_saved(user, path):
    save_as(user, path)
    shortcut(user, Qt.Key.Key_S)
    field = user.tab.form.rows["learning_rate"].editor.field
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "0.75")
    shortcut(user, Qt.Key.Key_S)
    finish(user)
    assert load(path, user.window.defaults).snapshot.workspace.learner("Perceptron").learning_rate == 0.75


def test_any_other_file_is_read_as_a_table(user, tmp_path):
    (tmp_path / "marks.csv").write_text("hours,mark\n1,52\n2,61\n3,68\n")
    open_file(user, tmp_path / "marks.csv")
    assert user.window.tables.preview.isVisible() and user.window.files.path is None
    user.window.tables.preview.reject()


def test_tables_are_looked_for_beside_the_document_and_then_beside_the_last_table(user, path, tmp_path):
    save_as(user, path)
    assert user.window.tables.folder() == path.parent  # a bundle's working folder is its own
    (table := tmp_path / "tables" / "marks.csv").parent.mkdir()
    table.write_text("hours,mark\n1,52\n2,61\n3,68\n")
    open_file(user, table)
    user.window.tables.preview.reject()
    assert user.window.tables.folder() == table.parent


def test_sample_tables_come_back(user, path):
    user.window.files.path = path
    user.set("max_iter", "1")
    for sample in SAMPLES[-2:]:
        user.window.tables.open_sample(sample)
        user.wait_until(lambda: user.dataset.source == sample.title)  # noqa: B023
        before = user.settle()
        user.window.files.save()
        finish(user)
        user.window.files.open_path(path)
        finish(user)
        assert user.dataset is not before.job.dataset and not {"stored", "recomputed"} & set(user.notices)
        assert_same(before.job.dataset, user.dataset)


def test_new_asks_and_then_starts_afresh(user):
    rows = len(user.dataset)
    user.click_at((1, 1))
    user.key(Qt.Key.Key_Right)
    shortcut(user, Qt.Key.Key_N)
    answer(user, "Don’t save")
    assert len(user.dataset) == rows and user.picture.step.index == 0
    assert not user.window.document.history.canUndo() and not user.window.isWindowModified()


def test_failures_leave_the_work_open(user, path):
    user.click_at((1, 1))
    dataset = user.dataset
    path.write_text("x,y")
    open_file(user, path)
    assert "not a Fitscope document" in answer(user, "OK")
    path.chmod(0o444)
    save_as(user, path)
    answer(user, "Replace")
    assert "read-only" in answer(user, "Cancel")
    assert user.dataset is dataset and user.window.isWindowModified() and path.read_text() == "x,y"


def test_a_recovery_copy_that_cannot_be_written_is_mentioned(user, own_folder):
    (own_folder / "recovery").write_text("in the way")
    user.click_at((1, 1))
    user.window.files.autosave.write()
    finish(user)
    assert user.window.status.text() == "No recovery copy" and "refused" in user.notices


def test_saving_asks_before_replacing_someone_elses_changes(user, path):
    save_as(user, path)
    path.write_text("theirs")
    shortcut(user, Qt.Key.Key_S)
    assert "saved it since" in answer(user, "Cancel")
    assert path.read_text() == "theirs"


def test_recent_files_drops_and_the_size_are_remembered(open_window, path):
    user = open_window()
    user.preset("moons")
    save_as(user, path)
    user.window.resize(user.window.minimumSizeHint().width(), 700)
    user.close()
    other = open_window()
    other.window.show_on_screen()
    assert other.window.height() == 700
    recent = other.window.files.recent
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    finish(other)
    assert other.dataset.recipe.preset == "moons"

    shortcut(other, Qt.Key.Key_N)
    canvas = other.tab.canvas
    drop_file(other.window.windowHandle(), path, canvas.mapTo(other.window, canvas.rect().center()))
    other.wait_until(lambda: other.dataset.recipe.preset == "moons")


def test_the_window_lives_during_a_long_save_and_later_edits_stay_unsaved(user, path):
    user.tab.player.set_active(False)
    user.tab.context.edit_data("Table", table(rows=30_000, extra=17))
    user.window.files.path, ticks = path, []
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(path.exists()))
    timer.start()
    shortcut(user, Qt.Key.Key_S)
    user.tab.context.change_settings("Rate", learning_rate=0.5)
    user.wait_until(lambda: not user.window.files.client.busy)
    timer.stop()
    assert ticks.count(False) > 2 and path.exists() and user.window.isWindowModified()


def test_old_undo_steps_give_way_to_large_tables(user, monkeypatch):
    monkeypatch.setattr(document, "UNDO_BYTES", 4 * user.dataset.inputs.values.nbytes)
    sizes = [len(user.click_at((x, 1)).job.dataset) for x in range(-3, 4)]
    history = user.window.document.history
    assert 1 < history.count() < 5
    assert len(user.undo().job.dataset) == sizes[-2]
    history.redo()
    assert len(user.dataset) == sizes[-1]


class Blank(Screen):
    title = "Blank"


def test_screens_and_pins_are_saved_and_undo_stays_in_sight(open_window, path):
    user = open_window(screens=[Blank])
    window, bar = user.window, user.window.screen_bar
    user.click_at((1, 1))
    user.click(bar, bar.tabRect(0).center())
    user.key(Qt.Key.Key_Z, CONTROL, settle=False)
    assert isinstance(window.screen_in_view, Blank) and not window.isWindowModified()
    pins = (Pin("MLP", window.defaults.learner("MLP").changed(alpha=0.5)),)
    window.document.edit("Pin", replace(window.document.workspace, pins=pins))
    save_as(user, path)
    user.open_tab("Perceptron")
    assert window.screen_in_view is None and user.tab.isVisible()
    other = open_window(screens=[Blank])
    open_file(other, path)
    assert other.window.screen_in_view.isVisible() and other.window.document.workspace.pins == pins


DOOMED = """
import sys
from gui.shell.app import start_application
from gui.files import autosave
from gui.shell.window import MainWindow
autosave.DELAY_MILLISECONDS = 10
application, window = start_application(), MainWindow()
window.tab.context.change_settings("Rate", learning_rate=float(sys.argv[1]))
application.exec()
"""


def test_two_killed_windows_each_get_their_work_back(user, own_folder, open_window):
    processes = [subprocess.Popen([sys.executable, "-c", DOOMED, rate], cwd=ROOT) for rate in ("0.125", "0.375")]
    try:
        user.wait_until(lambda: len(list(own_folder.glob("recovery/*/work.fitscope"))) == 2, seconds=60)
        assert not abandoned_copies()  # their windows are alive
    finally:
        for process in processes:
            process.kill()
            process.wait()
    user.window.files.begin(None)
    assert "one more copy" in answer(user, "Not now")
    users = [user, open_window()]
    for each in users:
        each.window.files.begin(None)
        answer(each, "Restore")
        assert each.window.isWindowModified()
    assert {each.tab.context.learner.learning_rate for each in users} == {0.125, 0.375}
    assert len(list(own_folder.glob("recovery/*/work.fitscope"))) == 2
    for each in users:
        each.window.close()
        answer(each, "Don’t save")
    assert not list(own_folder.glob("recovery/*"))


@pytest.mark.parametrize(("option", "printed"), [("--help", "FILE"), ("--version", "Fitscope ")])
def test_help_and_version_need_no_display(option, printed):
    command = [sys.executable, "-X", "importtime", ROOT / "main.py", option]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"QT_QPA_PLATFORM": "none"})
    assert result.returncode == 0 and printed in result.stdout and "PySide6" not in result.stderr
