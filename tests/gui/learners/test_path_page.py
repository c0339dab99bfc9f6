"""The Path page, with a real mouse."""

import pytest
from PySide6.QtCore import QPoint, Qt


def open_path(user, tab):
    user.open_tab(tab)
    user.set("degree", "3")
    user.press("Path")
    user.press("Lasso")
    page = user.tab.view.path
    user.wait_until(lambda: page.path is not None and not page.path.weights[0].any())
    page.viewport().repaint()
    return page


@pytest.mark.parametrize(("tab", "setting"), [("Regression", "alpha"), ("Logistic", "C")])
def test_dragging_sets_the_penalty_in_one_edit_and_the_fit_follows(user, qtbot, tab, setting):
    page = open_path(user, tab)
    path, before = page.path, user.picture.job.learner
    simplest = path.choices[1]
    qtbot.mousePress(page.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(round(page.across(path.strengths[0])), 60))
    user.settle()
    assert not user.picture.weights[path.positions].any()
    place = QPoint(round(page.across(path.strengths[simplest])) + 1, 60)
    qtbot.mouseMove(page.viewport(), place)
    qtbot.mouseRelease(page.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()
    assert user.picture.weights[path.positions] == pytest.approx(path.weights[simplest], abs=0.02)
    assert page.path is path and list(user.picture.job.learner.differences(before)) == [setting]
    user.undo()
    assert user.picture.job.learner == before
