import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.explain.expression import Mark
from engine.learners.svm.pictures import margins, shares
from gui.learners.svm.view import SVMView


@pytest.fixture
def user(open_window):
    return open_window([SVMView])


def score_at(user, places):
    return user.picture.step.model.decision_function(places[np.isfinite(places).all(axis=1)])


def test_it_opens_finished_with_margins_where_the_score_is_one(user):
    found, model = user.picture.answer(margins), user.picture.step.model
    assert model.status == "converged" and not user.notices
    for (_, edge), level in zip(found.edges, (-1, 1), strict=True):
        np.testing.assert_allclose(score_at(user, edge), level, atol=0.01)
    assert set(found.slack) < set(found.support) == set(model.support_rows)
    margin, alpha = user.tab.view.multipliers.cloud.places.T
    assert (alpha[margin > 1.01] == 0).all() and (alpha[margin < 0.99] == 1).all()


def test_a_dragged_point_gains_slack_that_ends_on_its_margin(user):
    user.set("kernel", "Linear")
    user.press("Move")
    row = int(user.picture.step.model.support_rows[0])
    found = user.drag(user.dataset.coordinates[row], (0.5, 0.1)).answer(margins)
    assert row in found.slack
    np.testing.assert_allclose(score_at(user, found.feet), 2 * user.dataset.target[found.slack] - 1, atol=1e-6)


def test_the_gap_closes_and_scrubs(user):
    user.press("Duality gap")
    page = user.tab.view.gap
    end = page.found.now
    assert 0 <= end.primal - end.dual < 0.01 < page.found.primal[0] - page.found.dual[0]
    assert user.click_at((3, end.primal), page).step.index == 3
    assert page.found.now.dual < end.dual and len(user.picture.explanation.marked("row")) == 2


def test_shares_follow_the_pointer_and_add_up_to_the_score(user):
    user.press("Shares")
    found = user.hover(user.tab.canvas, user.spot((1, 0))).answer(shares)
    assert found.score == pytest.approx(score_at(user, np.array([found.place]))[0])
    user.press("Why?")
    found = user.click_at((-1, 1)).answer(shares)
    assert "not a probability" in user.words
    page = user.tab.view.shares
    user.hover(page, page.hotspots[0].rect.center())
    assert user.tab.context.spotlight.pointed == Mark("row", found.rows[0])


def test_a_machine_can_be_seen_alone(user):
    user.press("+")
    user.press("Point")
    for place in [(-3, 3), (-2.5, 2.5)]:
        user.click_at(place)
    assert user.picture.answer(margins).alone is None and len(user.picture.answer(margins).edges) == 3
    user.press("Machines")
    page = user.tab.view.machines
    alone = user.click(page, page.hotspots[1].rect.center()).answer(margins).alone
    assert alone.name == "A against C" and set(user.dataset.target[alone.other_rows]) == {1}
    user.press("Duality gap")
    assert user.tab.view.gap.found.machine_name == alone.name
    assert user.key(Qt.Key.Key_Home).answer(margins).alone.name == "A against B"


def test_regression_shows_the_tube_on_every_page(user):
    user.press("Regression")
    found = user.set("epsilon", "0.5").answer(margins)
    (_, lower), (_, upper) = found.edges
    np.testing.assert_allclose(upper[:, 1] - lower[:, 1], 1)
    np.testing.assert_allclose(np.abs(found.feet[:, 1] - user.picture.step.model.predict(found.feet[:, 0])), 0.5)
    for page in ("Duality gap", "Shares", "Margin"):
        user.press(page)
        assert user.set("epsilon", "50").step.index == 0 and "wide tube" in user.notices
        assert user.undo().step.index > 0
    assert user.press("Clear") is None
