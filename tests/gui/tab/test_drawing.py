import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.gui.user import CONTROL

Key = Qt.Key


def test_a_clicked_point_trains_and_moves_the_model(user):
    before = user.key(Key.Key_End).weights
    user.press("Point")
    user.press("B")
    user.click_at((0.8, -2.0))
    assert len(user.dataset) == 201 and user.dataset.target[-1] == 1 and not user.dataset.is_test[-1]
    assert user.dataset.coordinates[-1] == pytest.approx((0.8, -2.0), abs=0.03)
    assert (user.picture.weights != before).any() and user.picture.step.index == user.tab.player.frame.length


def test_a_stroke_is_shared_out_and_is_one_undo(user):
    original = user.dataset
    user.drag((-3, 3), (-2, 3), (-1, 3), (-3, 2), pause=40)
    drawn = user.dataset
    added = drawn.is_test[200:]
    assert len(added) > 20 and added.mean() == pytest.approx(0.25, abs=0.05)
    np.testing.assert_array_equal(drawn.is_test[:200], original.is_test)
    user.undo()
    assert user.dataset is original
    user.key(Key.Key_Z, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    assert user.dataset is drawn


def test_move_erase_and_clear(user):
    user.preset("and")
    user.press("Move")
    user.drag((1, 1), (1.1, 1.1), (1.3, 1.2))
    assert user.dataset.coordinates[3] == pytest.approx((1.3, 1.2), abs=0.01)
    user.press("Erase")
    user.drag((-0.3, 0), (1.3, 0))
    assert user.dataset.target.tolist() == [0, 1]
    user.drag((0, 1))
    assert "Add a second class" in user.words
    user.press("Clear")
    assert "no training points" in user.words and not user.tab.transport.play.isEnabled()
    for _ in range(4):
        user.undo()
    assert user.dataset.coordinates[3].tolist() == [1, 1] and user.picture is not None


def test_up_to_eight_classes(user):
    for count in range(3, 9):
        user.press("+")
        user.drag((count - 5.5, 3.5))
        assert user.dataset.target[-1] == count - 1
    assert "add" not in user.tab.canvas_card.classes.buttons
    assert user.picture.step.model.weights.shape == (2, 8)


def test_pan_zoom_and_fit_keep_one_scale(user):
    canvas = user.tab.canvas
    fitted = canvas.shown
    user.drag((0, 0), (1, 0), button=Qt.MouseButton.RightButton)
    assert canvas.shown.left == pytest.approx(fitted.left - 1, abs=0.05)
    spot = QPointF(user.spot((0, 0)))
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(canvas.viewport(), QWheelEvent(spot, spot, QPoint(), QPoint(0, 240), *plain))
    assert (canvas.shown.size < fitted.size * 0.8).all()
    assert canvas.pixel_size[0] == pytest.approx(canvas.pixel_size[1], rel=0.01)
    user.click(user.tab.canvas_card.fit)
    assert canvas.shown == pytest.approx(fitted) and len(user.dataset) == 200


def test_preset_dials_and_truth(user):
    data = user.tab.data
    user.click(data.points.slider, QPoint(1, 8))
    assert len(user.dataset) == 4
    user.preset("moons")
    user.click(data.share.slider)
    assert user.dataset.is_test.mean() == pytest.approx(0.45, abs=0.01)
    points = user.dataset.coordinates
    user.type(data.seed.editor, "7")
    assert (user.dataset.coordinates != points).any()
    plain = user.tab.canvas.grab().toImage()
    user.click(data.truth)
    assert user.tab.canvas.grab().toImage() != plain
    user.drag((3, 3))
    assert not data.noise.isEnabled()  # it would wipe out the drawing


def test_each_task_keeps_its_points_across_tabs(user):
    user.drag((-3, 3))
    classes = user.dataset
    user.open_tab("Regression")
    user.drag((-3, 3))
    curve = user.dataset
    assert len(curve) == 52
    user.open_tab("MLP")
    assert user.press("Regression").job.dataset is curve
    assert user.press("Classification").job.dataset is classes
    user.undo()
    assert user.window.document.tab == "MLP" and len(user.dataset) == 51


def test_typed_coordinates(user):
    user.preset("and")
    user.press("Edit values")
    table = user.tab.values.table
    for text in ("12,5", "many"):
        user.click(table, table.visualRect(table.model().index(3, 0)).center())
        user.key(Key.Key_F2)
        user.type(QApplication.focusWidget(), text)
        assert user.dataset.coordinates[3].tolist() == [12.5, 1]
    assert "must be a number" in user.tab.notices.notices[0].sentence
    assert user.tab.canvas.shown.right > 12.5
    user.press("Remove")
    assert len(user.dataset) == 3
