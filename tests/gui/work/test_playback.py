import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.playback.frames import Position
from gui.shell.registry import VIEWS
from tests.gui.user import CONTROL, LEFT, PLAIN

Key = Qt.Key


def play_flat_out(user):
    speed = user.tab.transport.speed
    QTest.mouseClick(speed, LEFT, PLAIN, QPoint(speed.width() - 1, 8))
    user.key(Key.Key_Space, settle=False)


def test_space_plays_from_the_moment_the_window_opens(user):
    user.key(Key.Key_Space, settle=False)
    user.wait_until(lambda: user.picture.step.index > 3)
    stopped = user.key(Key.Key_Space).step.index
    assert not user.tab.player.playing and 3 < stopped < user.tab.player.frame.length


@pytest.mark.parametrize("title", [view.title for view in VIEWS])
def test_every_tab_learns_and_going_back_shows_the_same_picture(user, title):
    user.open_tab(title)
    user.key(Key.Key_Home)
    views = user.tab.canvas, user.tab.inside, user.tab.progress, user.tab.step
    first = user.key(Key.Key_Right).position
    then = [view.grab().toImage() for view in views]
    play_flat_out(user)
    end = user.settle()
    assert end.step.index == user.tab.player.frame.length >= first.step > 0
    assert end.assessment.test.score > 0.8 and user.notices == []
    user.key(Key.Key_Home)
    user.key(Key.Key_Right)
    assert [view.grab().toImage() == image for view, image in zip(views, then, strict=True)] == [True] * 4
    for chooser in (user.tab.inside.chooser, user.tab.progress.chooser):
        for segment in list(chooser.buttons.values())[1:]:
            assert user.click(segment).position == first


def test_buttons_units_and_scrubber(user):
    user.open_tab("MLP")
    transport = user.tab.transport
    assert user.click(transport.forward).position == Position(10)
    user.press("Batch")
    assert user.key(Key.Key_Right, times=3).position == Position(13)
    assert user.click(transport.back).position == Position(12)
    assert (transport.place.text(), transport.detail.text()) == ("Epoch 2 of 100", "batch 2 of 10")
    assert user.click(transport.scrubber).step.index == pytest.approx(500, abs=10)
    assert user.click_at((20, 0.3), user.tab.progress.chart).step.index == pytest.approx(200, abs=3)
    assert user.click(transport.to_end).step.index == 1000
    assert user.click(transport.to_start).step.index == 0


def test_the_playhead_keeps_its_place_through_edits(user):
    user.open_tab("MLP")
    assert user.set("learning_rate", "0,01").step.index == 0
    user.key(Key.Key_Right, times=7)
    old = user.tab.player.frame.curves
    assert user.set("batch_size", "50").step.index == 7 * 3
    assert user.tab.progress.chart.earlier_run.curves is old
    user.key(Key.Key_End)
    assert user.set("max_iter", "120").step.epoch == 120
    user.key(Key.Key_Home)
    user.key(Key.Key_Space, settle=False)
    user.wait_until(lambda: user.picture.step.epoch > 2)
    QTest.mouseClick(user.tab.canvas.viewport(), LEFT, PLAIN, user.spot((-3, 3)))
    user.wait_until(lambda: len(user.picture.job.dataset) == 201)
    assert user.tab.player.playing and user.picture.step.epoch > 2


def test_a_finished_run_can_be_extended(user):
    user.open_tab("MLP")
    user.set("max_iter", "2")
    user.key(Key.Key_End)
    assert user.press("Train longer").step.epoch == 4


def test_a_bad_setting_is_refused_in_place(user):
    user.set("learning_rate", "-1")
    form = user.tab.form
    assert "Learning rate must be a number above 0" in form.error.text() and form.error.isVisible()
    assert form.rows["learning_rate"].editor.currentText() == "0.03" and not user.window.document.history.canUndo()


def test_editing_and_closing_during_a_long_run(user):
    user.open_tab("MLP")
    form, player = user.tab.form, user.tab.player
    user.click(form.more)
    for name, text in (("hidden_layer_sizes", "256, 256"), ("max_iter", "1000000")):
        field = form.rows[name].editor.field
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Key.Key_Return)
    user.key(Key.Key_End, settle=False)
    user.wait_until(lambda: player.behind and "training: step" in user.tab.transport.detail.text())
    QTest.mouseClick(user.tab.canvas.viewport(), LEFT, PLAIN, user.spot((-3, 3)))
    user.wait_until(lambda: len(user.picture.job.dataset) == 201)
    user.window.document.history.setClean()
    user.key(Key.Key_Q, CONTROL, settle=False)
    assert not user.window.isVisible()


def test_an_idle_window_does_not_repaint(user):
    paints = []
    user.tab.canvas.add_layer(paints.append)
    user.settle()
    paints.clear()
    user.qtbot.wait(300)
    assert paints == [] and user.window.pacer.idle


def test_the_steps_table_goes_to_a_step_and_copies(user):
    user.press("Textbook AND")
    user.press("Steps")
    table = user.tab.progress.table
    assert user.click(table, QPoint(50, 4 * 20 + 10)).step.index == 4
    user.click(table, QPoint(50, 5 * 20 + 10), Qt.KeyboardModifier.ShiftModifier)
    user.key(Key.Key_C, CONTROL)
    assert [line.split("\t") for line in QApplication.clipboard().text().splitlines()] == [
        ["step", "epoch", "x₁", "x₂", "sum", "output", "target", "error", "Δw₁", "Δw₂", "w₁", "w₂"],
        ["4", "1", "1", "1", "0.6", "0", "1", "1", "0.1", "0.1", "0.4", "0.4"],
        ["5", "2", "0", "0", "0", "0", "0", "0", "0", "0", "0.4", "0.4"],
    ]
    assert user.key(Key.Key_End).step.index == 12 == max(table.step_rows.rows)
    QTest.keyClick(table.verticalScrollBar(), Key.Key_Home)
    user.settle()
    assert min(table.step_rows.rows) == 1


def test_continuing_is_undoable_and_carries_the_curve_on(user):
    user.open_tab("Regression")
    here = user.key(Key.Key_Right, times=10)
    assert user.press("Continue from here").step.index == 0
    user.set("learning_rate", "0.5")
    np.testing.assert_array_equal(user.picture.weights, here.weights)
    curves, past = user.tab.player.frame.curves, user.picture.origin.past
    assert (past.times[-1], past.train_loss[-1]) == (curves.times[0], curves.train_loss[0]) == (10, here.step.loss)
    user.undo()
    assert user.undo().origin is None


def test_a_new_split_gives_up_weights_that_have_seen_its_test_rows(user):
    user.key(Key.Key_End)
    user.press("Continue from here")
    assert user.click(user.tab.data.share.slider).origin is None
