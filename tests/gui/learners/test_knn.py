from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from engine.data.inputs import Inputs
from engine.data.projection import Projection
from engine.document.scoring import with_scoring
from engine.evaluation.scoring import BALANCED_ACCURACY
from engine.explain.expression import Mark
from engine.learners.knn.pictures import neighbourhood
from gui.learners.knn.view import KNNView


@pytest.fixture
def user(open_window):
    return open_window([KNNView])


def test_the_neighbourhood_follows_the_pointer_in_the_shape_of_the_metric(user):
    for metric, power in [("Euclidean", 2), ("Manhattan", 1), ("Chebyshev", np.inf)]:
        user.set("metric", metric)
        found = user.hover(user.tab.canvas, user.spot((0.4, 0.3))).answer(neighbourhood)
        np.testing.assert_allclose(found.place, (0.4, 0.3), atol=0.03)
        distances = np.linalg.norm(user.dataset.coordinates - found.place, power, axis=1)
        np.testing.assert_allclose(distances[found.rows], np.sort(distances[~user.dataset.is_test])[:5])
        np.testing.assert_allclose(np.linalg.norm(found.outline - found.place, power, axis=1), found.distances[-1])


def test_standardising_stretches_the_neighbourhood(user):
    user.preset("moons")
    picture = user.click(user.tab.form.rows["standardize"].editor)
    found, model = picture.answer(neighbourhood), picture.step.model
    offsets = model.prepare(found.outline) - model.prepare([found.place])
    np.testing.assert_allclose(np.hypot(*offsets.T), found.distances[-1])
    assert np.ptp(found.outline[:, 0]) > 1.3 * np.ptp(found.outline[:, 1])


def test_each_step_adds_a_neighbour_of_the_example(user):
    assert not len(user.key(Qt.Key.Key_Home).answer(neighbourhood).votes)
    found = user.key(Qt.Key.Key_Right, times=2).answer(neighbourhood)
    assert len(found.votes) == 2 and found.example not in found.rows
    assert f"at point {found.example + 1}" in user.words and "Nothing is trained" in user.words
    page = user.tab.view.votes
    user.hover(page, page.hotspots[1].rect.center())
    assert user.tab.context.spotlight.pointed == Mark("row", found.rows[1])


def test_dragging_on_the_error_curve_chooses_k_in_one_edit(user):
    user.press("Choose k")
    page = user.tab.view.choose_k
    assert user.drag((9, 0.005), (28, 0.005), (22, 0.005), plot=page, pause=30).step.model.k == 22
    assert user.undo().step.model.k == 5


def test_regression_averages_a_band_even_of_one_point(user):
    user.press("Regression")
    user.press("Why?")
    found = user.click_at((1.05, 3)).answer(neighbourhood)
    assert found.place[1] == pytest.approx(user.dataset.target[found.rows].mean())
    assert np.ptp(found.outline[:, 0]) == pytest.approx(2 * found.distances[-1]) and "ŷ" in user.words
    user.press("Clear")
    user.press("Point")
    assert user.click_at((1, 1)).step.model.k == 1 and user.notices == ["few points"]
    user.press("Choose k")
    assert user.tab.view.choose_k.curve is None


def test_classes_of_one_input_get_a_band(user):
    inputs = Inputs.of_numbers(user.dataset.inputs.values[:, :1])
    strip = replace(user.dataset, inputs=inputs, projection=Projection(0, None, "strip"), recipe=None)
    user.tab.context.edit_data("One input", strip)
    user.settle()
    found = user.hover(user.tab.canvas, user.spot((0.5, 0.5))).answer(neighbourhood)
    np.testing.assert_allclose(found.outline[:, 0] - found.place[0], [-found.distances[-1], found.distances[-1]])


def test_with_room_a_long_list_of_neighbours_folds_into_readable_columns(user):
    user.set("n_neighbors", "51")
    user.tab.panes.enlarge("inside")
    user.settle()
    page = user.tab.view.votes
    page.grab()
    lines = [spot.rect for spot in page.hotspots if spot.mark]
    assert len(lines) == 51 and len({rect.left() for rect in lines}) > 1 and lines[0].height() >= 13


def test_choose_k_goes_by_the_chosen_score(user):
    user.preset("unbalanced")
    document, page = user.window.document, user.tab.view.choose_k
    document.edit("Choose the score", with_scoring(document.workspace, BALANCED_ACCURACY))
    user.press("Choose k")
    X, y = (each[~user.dataset.is_test] for each in (user.dataset.inputs.values, user.dataset.target))
    predicted = cross_val_predict(KNeighborsClassifier(15), X, y, cv=LeaveOneOut())
    assert page.curve.at(15) == pytest.approx(1 - balanced_accuracy_score(y, predicted)) != np.mean(predicted != y)
    assert page.axis("left").labelText == "1 − balanced accuracy"
