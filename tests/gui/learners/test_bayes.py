import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from scipy.stats import norm

from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.explain.expression import Mark
from engine.learners.bayes.pictures import footprint
from gui.learners.bayes.view import NaiveBayesView


@pytest.fixture
def user(open_window):
    return open_window([NaiveBayesView])


def own_points(user, label):
    return user.dataset.coordinates[~user.dataset.is_test & (user.dataset.target == label)]


def test_ellipses_follow_a_dragged_point(user):
    assert user.picture.step.model.status == "converged" and not user.notices
    before = user.picture.answer(footprint).centres
    user.press("Move")
    user.drag(own_points(user, 0)[0], (-2, 1), (-3, 3))
    found, points = user.picture.answer(footprint), own_points(user, 0)
    assert (found.centres[0] != before[0]).all()
    np.testing.assert_allclose(found.centres[0], points.mean(axis=0))
    for reach, ring in zip((1, 2), found.rings[0], strict=True):
        np.testing.assert_allclose(np.hypot(*((ring - points.mean(axis=0)) / points.std(axis=0)).T), reach)


def test_stepping_adds_the_priors_then_a_bell_at_a_time(user):
    seen = []
    for key in (Qt.Key.Key_Home, *[Qt.Key.Key_Right] * 3):
        sides = user.key(key).answer(footprint).sides
        user.window.grab()
        seen.append((sum(side is not None for side in sides), len(user.tab.view.likelihoods.bells)))
    assert seen == [(0, 0), (0, 0), (1, 2), (2, 4)]


def test_bells_ellipses_and_numbers_light_each_other(user):
    page, spotlight = user.tab.view.likelihoods, user.tab.context.spotlight
    _, line = page.bells[3]
    user.hover(page, QPointF(*line[len(line) // 2]))
    assert spotlight.pointed == Mark("likelihood", (1, 1))
    assert spotlight.pointed in [formula.mark for formula in user.picture.explanation.formulas]

    ring = user.picture.answer(footprint).rings[0][1]
    clear = next(place for place in ring if np.hypot(*(user.dataset.coordinates - place).T).min() > 0.3)
    user.hover(user.tab.canvas, user.spot(clear))
    assert spotlight.pointed == Mark("class", 0)


def test_why_multiplies_the_heights_of_the_bells(user):
    user.press("Why?")
    user.click_at((0.5, 0))
    x, points = user.tab.canvas.why_place[0], own_points(user, 0)[:, 0]
    curves, height = user.tab.view.likelihoods.shown[0].curves, norm.pdf(x, points.mean(), points.std())
    assert user.tab.step.explanation.formulas[0].result == pytest.approx(height)
    assert curves.heights_at(x)[0] * curves.top == pytest.approx(height)


def test_a_table_is_paged_and_its_categories_are_bars(user):
    numbers, y = np.random.default_rng(0).normal(size=(4, 40)), np.arange(40) % 2
    table = {**dict(zip("abcd", numbers, strict=True)), "flat": [1.0] * 40, "sky": np.where(y, "sun", "<b>fog")}
    user.tab.context.edit_data("Open", Dataset(as_inputs(table), y, ("no", "yes"), y > 1), same_split=False)
    user.settle()
    page = user.tab.view.likelihoods
    page.grab()
    assert [profile.source for profile in page.shown] == [4, 5]
    assert "P(sun | yes) = 0.9545" in [spot.tip for spot in page.hotspots]
    user.click(page, next(spot for spot in page.hotspots if spot.tip == "Earlier inputs").rect.center())
    assert [profile.source for profile in page.shown] == [0, 1, 2, 3]
    user.key(Qt.Key.Key_Left)
    assert page.shown[0].source == 4


def test_a_class_of_one_point_is_a_needle_until_it_is_widened(user):
    user.press("+")
    user.press("Point")
    user.click_at((3, -3))
    assert user.notices == ["needle"]
    needle = user.picture.answer(footprint).sides[0].heights[2]
    assert (needle.min(), needle.max()) == (0, 1)
    model = user.press("Widen the bells").step.model
    assert model.predict([(3.1, -3.1)]) == ["C"] and not user.notices


def test_more_room_shows_more_inputs_at_once(user):
    numbers, y = np.random.default_rng(0).normal(size=(40, 9)), np.arange(40) % 2
    user.tab.context.edit_data("Open", Dataset(as_inputs(numbers), y, ("no", "yes"), y > 1), same_split=False)
    user.settle()
    page = user.tab.view.likelihoods
    assert len(page.shown) < 9
    page.setMinimumSize(1000, 600)
    user.settle()
    assert len(page.shown) == 9


def test_word_counts_get_a_page_of_the_words_that_tell_most(user):
    table, y = {"goal": [3, 2, 0, 0], "the": [2, 2, 2, 2], "<b>vote": [0, 0, 4, 1]}, np.array([0, 0, 1, 1])
    user.tab.context.edit_data("Open", Dataset(as_inputs(table), y, ("sport", "news"), y > 1), same_split=False)
    user.settle()
    user.set("distribution", "Multinomial")
    page = user.tab.view.words
    page.grab()
    assert page.isVisible() and [spot.tip for spot in page.hotspots[2:]] == [
        "P(goal | sport) = 0.5, against 0.08333 in other classes",
        "P(<b>vote | news) = 0.5, against 0.08333 in other classes",
    ]
    user.hover(page, page.hotspots[3].rect.center())
    assert user.tab.context.spotlight.pointed == user.picture.explanation.formulas[1].mark


def test_the_same_points_get_upright_shared_and_free_ellipses(user):
    user.preset("moons")
    own = [np.cov(own_points(user, label).T, bias=True) for label in (0, 1)]
    pooled = np.average(own, axis=0, weights=[len(own_points(user, label)) for label in (0, 1)])
    for method, covariances in ("Naive Bayes", own * np.eye(2)), ("QDA", own), ("LDA", [pooled] * 2):
        found = user.pick(user.tab.form.method, method).answer(footprint)
        user.window.grab()
        for centre, rings, covariance in zip(found.centres, found.rings, covariances, strict=True):
            gaps = rings[0] - centre
            np.testing.assert_allclose(np.vecdot(gaps @ np.linalg.inv(covariance), gaps), 1, rtol=1e-6)


def test_ldas_projection_parts_the_classes_as_its_boundary_does(user):
    user.preset("unbalanced")
    model, page = user.pick(user.tab.form.method, "LDA").step.model, user.tab.view.projection
    predicted = model.predict(user.dataset.coordinates[page.found.rows])
    assert page.isVisible() and ((page.found.places[:, 0] > page.found.boundary) == (predicted == "B")).all()
    furthest = page.found.places[:, 0].argmax()
    user.hover(page, user.spot(page.found.places[furthest], page))
    assert user.tab.context.spotlight.pointed == Mark("row", page.found.rows[furthest])


def test_a_class_of_one_point_is_singular_until_it_is_shrunk(user):
    user.pick(user.tab.form.method, "QDA")
    user.press("+")
    user.press("Point")
    user.click_at((3, -3))
    assert user.notices == ["singular"]
    assert user.press("Use shrinkage 0.1").step.model.predict([(3.1, -3.1)]) == ["C"] and not user.notices
