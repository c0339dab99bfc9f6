import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from engine.learners.regression.pictures import compared_curves, exact_curve, sums

Key = Qt.Key


def test_the_regression_switches_solver_with_degree_and_says_so(user):
    user.open_tab("Regression")
    page = user.tab.view.squares
    assert user.picture.answer(exact_curve) is not None and "descent up to degree 3" in page.hint
    user.key(Key.Key_End)
    assert user.set("degree", "9").answer(sums)[0].remainder == 0 and "exact fit" in page.hint
    user.preset("sine")
    user.set("solver", "Descent")
    assert user.notices == ["short"]
    user.press("as squares")
    assert list(user.press("Degrees 1–3").answer(compared_curves)) == [1, 2, 3]


def test_a_diverging_rate_is_named_and_mended(user):
    user.open_tab("Regression")
    user.set("learning_rate", "3")
    assert np.isfinite(user.key(Key.Key_End).weights).all() and user.notices == ["diverged"]
    assert user.press("Use rate 0.1").step.model.status == "converged" and user.notices == []


def test_the_line_is_dragged_or_started_on_the_cost_surface(user):
    user.open_tab("Regression")
    grip = user.tab.canvas.handles[1].place
    cost = user.picture.step.loss
    user.drag(grip, (grip[0], 1.5), (grip[0], 3))
    assert user.picture.step.model.predict([grip[0]]) == pytest.approx(3, abs=0.05) and user.picture.step.loss < cost
    user.press("Cost")
    page = user.tab.inside.page
    place = page.to_places(np.array([40.0, 30.0]))
    assert user.click(page, page.corner().toPoint() + QPoint(40, 30)).weights == pytest.approx(place, abs=0.03)
    assert user.key(Key.Key_End).step.model.status == "converged"
