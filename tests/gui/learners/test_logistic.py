import numpy as np
import pytest
from PySide6.QtCore import Qt
from scipy.special import expit

from engine.explain.expression import Mark
from engine.learners.logistic.pictures import sure_lines
from gui.learners.logistic.view import LogisticView


@pytest.fixture
def user(open_window):
    return open_window([LogisticView])


def probabilities(user):
    return user.picture.step.model.predict_proba(user.dataset.inputs)


def test_it_opens_finished_with_every_point_on_the_sigmoid(user):
    plot = user.tab.view.sigmoid.plot
    assert user.picture.step.model.status == "converged" and not user.notices
    np.testing.assert_allclose(plot.cloud.places[:, 1], probabilities(user)[:, 1])
    np.testing.assert_allclose(expit(plot.cloud.places[:, 0]), plot.cloud.places[:, 1])
    for class_id, line in user.picture.answer(sure_lines).items():
        on_line = user.picture.step.model.predict_proba(line[~np.isnan(line[:, 0])])
        np.testing.assert_allclose(on_line[:, class_id], 0.9, atol=1e-3)

    axes = plot.shown
    user.key(Qt.Key.Key_Home)
    assert (plot.cloud.places == (0, 0.5)).all() and plot.shown == axes


def test_pointing_and_why_read_the_sigmoid(user):
    plot = user.tab.view.sigmoid.plot
    nearest = int(np.abs(plot.cloud.places[:, 0]).argmin())
    user.hover(plot, user.spot(plot.cloud.places[nearest], plot))
    assert user.tab.context.spotlight.pointed == Mark("row", nearest)
    assert plot.reading()[0] == f"point {nearest + 1}"

    user.hover(user.tab.canvas, user.spot((-3, 3)))
    user.press("Why?")
    user.click_at((-3, 3))
    name, (score, share) = plot.reading()
    assert name == "here" and "sigmoid" in user.words
    assert [formula.result for formula in user.tab.step.explanation.formulas[-2:]] == pytest.approx([score, share])


def test_a_third_class_is_shown_against_the_rest(user):
    page = user.tab.view.sigmoid
    assert not page.chooser.isVisible()
    user.press("+")
    user.press("Point")
    for place in (3, -3), (3.4, -3.2), (2.8, -3.5):
        user.click_at(place)
    user.pick(page.chooser, "C")
    np.testing.assert_allclose(expit(page.plot.found.scores), probabilities(user)[:, 2])
    assert page.plot.found.targets.sum() == 3


def test_a_weight_can_be_followed_and_changed(user):
    user.press("Terms")
    page = user.tab.view.terms.bars
    user.click(page, page.hotspots[2].rect.center())
    assert "b̃ ← b̃" in user.words
    user.enter("5")
    assert (user.picture.step.index, user.picture.weights[2]) == (0, 5)


def test_many_terms_show_the_largest(user):
    user.press("Terms")
    user.set("degree", "8")
    page, sizes = user.tab.view.terms.bars, np.abs(user.picture.weights[:-1])
    page.grab()
    shown = [spot.mark.key for spot in page.hotspots][:-1]
    assert set(shown) == set(np.argsort(-sizes)[: len(shown)]) and "of 44 terms" in page.hint


def test_descent_from_a_click_on_the_cost_surface_finds_the_same_bottom(user):
    bottom = user.picture.weights
    user.press("Cost")
    page = user.tab.view.cost
    user.click_at(page.shown.centre + page.shown.size * 0.3, page)
    assert np.abs(user.picture.weights - bottom).max() > 0.5
    np.testing.assert_allclose(user.key(Qt.Key.Key_End).weights, bottom, atol=0.05)


def test_a_remedy_bends_the_boundary(user):
    user.preset("circles")
    assert user.notices == ["inseparable"]
    assert user.press("Use degree 3").assessment.train.score > 0.98 and not user.notices
    user.press("Clear")
    assert user.tab.view.sigmoid.plot.cloud is None
