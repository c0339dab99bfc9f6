"""Keeping runs on the Cost view, with real clicks."""

import numpy as np
from PySide6.QtCore import Qt

from engine.pictures.penalty import PenaltyTerrain
from gui.tab.run_key import remover_of


def open_cost(user, tab):
    user.open_tab(tab)
    assert not any(page.offer.isVisible() for page in user.tab.view.pages[1:] if page.offer)
    user.press("Cost")
    return user.tab.inside.page


def names(page):
    return [run.name for run in page.runs]


def click_key(user, page, line, remove=False):
    page.grab()
    rect = page.key_rows[line]
    user.click(page, (remover_of(rect) if remove else rect).center() + page.corner())


def test_a_kept_run_stays_beside_the_next_follows_the_data_and_is_undone(user):
    page = open_cost(user, "Regression")
    user.set("solver", "Descent")
    user.press("Keep run")
    assert names(page) == ["Batch"] and not page.kept.keep.isEnabled()
    user.set("momentum", "0.9")
    user.key(Qt.Key.Key_End)
    assert names(page) == ["Batch", "Momentum"]
    before = page.runs[0].found.whole[-1]
    user.preset("outliers")
    after = page.runs[0].found.whole[-1]
    np.testing.assert_allclose(after, user.picture.step.run.best_weights, atol=1e-3)
    assert np.abs(after - before).max() > 0.1
    click_key(user, page, 0, remove=True)
    assert not page.runs and user.tab.context.job.origin is None
    user.undo()
    assert names(page) == ["Batch", "Momentum"]


def test_five_solvers_play_together_and_a_click_on_a_name_follows_that_run(user):
    page = open_cost(user, "Regression")
    page.kept.five.click()
    user.wait_until(lambda: user.tab.player.playing)
    user.key(Qt.Key.Key_Home)
    user.key(Qt.Key.Key_Right, times=2)
    assert names(page) == ["Batch", "Stochastic", "Momentum", "Adam", "Newton"]
    assert [run.found.epoch for run in page.runs] == [2, 2, 2, 2, 1]
    click_key(user, page, 1)
    assert user.tab.context.learner.solver == "sgd" and [run.is_own for run in page.runs] == [0, 1, 0, 0, 0]
    assert [run.found.epoch for run in page.runs] == [2, 2, 2, 2, 1]
    user.undo()
    user.undo()
    assert not page.runs and user.tab.context.learner.solver == "auto"


def test_a_penalty_on_two_weights_is_drawn_apart_until_the_whole_cost_is_asked_for(user):
    page = open_cost(user, "Logistic")
    assert isinstance(page.walk.landscape, PenaltyTerrain) and page.walk.landscape.name == "ridge"
    user.click_at((1.0, -0.5), page)
    np.testing.assert_allclose(user.picture.weights[:2], (1.0, -0.5), atol=0.1)
    user.click(page.whole_cost)
    assert not isinstance(page.walk.landscape, PenaltyTerrain)
    user.set("degree", "2")
    assert not page.whole_cost.isVisible()
