"""The Tree and Ensemble tabs, by mouse and keys."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.inputs import as_inputs
from engine.data.presets import Recipe, generate
from engine.explain.expression import Mark
from engine.learners.trees.ensemble.pictures import close_up, ensemble_importances, gallery, row_marks, tree_chart
from engine.learners.trees.pictures import gains, growing_tree
from engine.pictures.surface import LEVELS, surface
from gui.learners.trees.diagram import TreeDiagram
from gui.learners.trees.ensemble_view import EnsembleView
from gui.learners.trees.view import TreeView
from tests.engine.learners.trees.test_textbook_trees import PLAY, WEATHER


@pytest.fixture
def tree(open_window):
    user = open_window([TreeView])
    user.preset("moons")
    return user


@pytest.fixture
def ensemble(open_window):
    user = open_window([EnsembleView])
    user.set("n_estimators", "12")
    user.preset("moons")
    return user


def node_spot(diagram, node):
    return QPointF(*diagram.pixels_of(np.array([node]))[0])


def scroll(user, widget, position, notches):
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(
        widget.viewport(), QWheelEvent(position, position, QPoint(), QPoint(0, 120 * notches), *plain)
    )
    return user.settle()


def test_the_tree_opens_finished_follows_the_points_and_grows_in_place(tree):
    finished = tree.picture.answer(growing_tree)
    assert tree.picture.assessment.train.score == 1
    tree.press("Point")
    tree.click_at((3.8, -0.5))
    assert tree.picture.step.model.predict([[3.8, -0.5]]) == "A"
    tree.undo()
    tree.key(Qt.Key.Key_Home)
    early = tree.key(Qt.Key.Key_Right, times=2).answer(growing_tree)
    assert len(early.tree.leaves) == 3
    np.testing.assert_array_equal(early.across, finished.across)


def test_nodes_and_rectangles_light_each_other_and_a_click_shows_the_sums(tree):
    page, spotlight, model = tree.tab.view.tree_page, tree.tab.context.spotlight, tree.picture.step.model
    tree.hover(tree.tab.canvas, tree.spot((3.5, 3.5)))
    assert spotlight.pointed == Mark("node", model.tree.leaf_of(np.array([[3.5, 3.5]]))[0])
    tree.hover(page, node_spot(page, 3))
    plain = tree.tab.canvas.grab().toImage()
    tree.hover(page, node_spot(page, 1))
    assert spotlight.pointed == Mark("node", 1) and "Gini" in page.toolTip()
    assert tree.tab.canvas.grab().toImage() != plain
    tree.click(page, node_spot(page, 0))
    assert "For these 224 points" in tree.words
    tree.set("max_depth", "2")
    assert spotlight.selected is None


def test_the_gains_peak_at_the_question_asked(tree):
    tree.key(Qt.Key.Key_Home)
    tree.press("Gains")
    for step in range(1, 4):
        found = tree.key(Qt.Key.Key_Right).answer(gains)
        feature, threshold, gain = found.winner
        places = found.curves[feature].places
        assert found.node == tree.picture.step.run.order.node_of(step)
        assert gain == pytest.approx(max(curve.peak for curve in found.curves))
        assert places[places[:, 1].argmax(), 0] == threshold
    rect, curve, _ = tree.tab.view.gains_page.plotted[1]
    tree.hover(tree.tab.view.gains_page, rect.center())
    assert tree.tab.context.spotlight.pointed.key[1] in curve.places[:, 0]


def test_why_marks_the_path(tree):
    tree.press("Why?")
    tree.click_at((0.2, 0.1))
    grown = tree.picture.step.model.tree
    assert tree.tab.view.tree_page.highlights == grown.path_to(grown.leaf_of(np.array([[0.2, 0.1]]))[0])
    assert "lands in a leaf" in tree.words


def test_a_large_tree_zooms_until_its_questions_can_be_read(tree):
    tree.tab.context.edit_data("Noise", generate(Recipe("blobs", 3000, 2.0)))
    shown, page = tree.settle().answer(growing_tree), tree.tab.view.tree_page
    assert len(shown.tree) > 800
    for depth in range(shown.tree.height + 1):
        assert (np.diff(shown.across[shown.tree.depth == depth]) > 0.999).all()
    scroll(tree, page, node_spot(page, 0), 30)
    before = node_spot(page, 0)
    assert Mark("node", 0) in [spot.mark for spot in page.hotspots]
    start = QPoint(200, 200)
    QTest.mousePress(page.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(page.viewport(), start + QPoint(40, -30))
    QTest.mouseRelease(page.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(40, -30))
    assert (node_spot(page, 0) - before).toPoint() == QPoint(40, -30)
    tree.click(page, page.hotspots[-1].rect.center())
    assert page.zoom == 1


def test_pruning_plays_after_growth_and_regression_works(tree):
    tree.set("criterion", "Entropy")
    tree.press("Regression")
    tree.set("ccp_alpha", "0.1")
    assert "so it is pruned" in tree.words
    assert len(np.unique(tree.picture.answer(surface).line[:, 1])) == tree.picture.step.model.leaf_count
    assert tree.press("Gains").answer(gains).curves[0].peak > 0


def test_a_thumbnail_shows_its_tree_and_opens(ensemble):
    page, picture = ensemble.tab.view.gallery, ensemble.picture
    small, member = picture.answer(gallery), picture.step.model.members[4]
    xs, ys = small.viewport.axes(small.pictures.shape[1])
    places = np.array([(x, y) for y in ys for x in xs])
    np.testing.assert_array_equal(
        small.pictures[4].ravel() // LEVELS, member.votes[member.tree.leaf_of(places)].argmax(1)
    )
    picture = ensemble.hover(page.thumbnails, page.thumbnails.cell(4).center())
    assert ensemble.tab.view.surface(picture) is picture.answer(close_up).surface
    assert len(picture.answer(row_marks).left_out) == 224 - np.count_nonzero(picture.step.run.times_drawn(4))
    ensemble.click(page.thumbnails, page.thumbnails.cell(4).center())
    assert page.diagram.isVisible() and page.diagram.shown.tree is member.tree and "Tree 5 grew" in ensemble.words
    ensemble.hover(page.diagram, node_spot(page.diagram, 0))
    ensemble.click(page.later)
    assert "Tree 6 grew" in ensemble.words
    ensemble.key(Qt.Key.Key_Home)
    assert page.thumbnails.isVisible()
    ensemble.key(Qt.Key.Key_End)
    ensemble.press("All trees")
    assert page.thumbnails.isVisible()


def test_a_long_gallery_follows_the_newest_tree_and_scrolls(ensemble):
    thumbnails = ensemble.tab.view.gallery.thumbnails
    found = ensemble.set("n_estimators", "300").answer(gallery)
    assert found.first > 0 and found.first + len(found.pictures) == 300
    assert scroll(ensemble, thumbnails, QPointF(50, 50), 20).answer(gallery).first == 0


def test_out_of_bag_and_importance_pages(ensemble):
    found = ensemble.press("Out of bag").answer(tree_chart)
    assert found.readings["out of bag"] == ensemble.picture.explanation.formulas[-1].result
    assert ensemble.click_at((5, 0.02), ensemble.tab.inside.page).step.index == 5
    picture = ensemble.press("Importance")
    np.testing.assert_allclose(picture.answer(ensemble_importances), picture.step.model.importances)


def test_boosting_shows_weights_and_residuals(ensemble):
    ensemble.press("Out of bag")
    ensemble.pick(ensemble.tab.form.method, "AdaBoost")
    ensemble.key(Qt.Key.Key_Home)
    wrong = ensemble.key(Qt.Key.Key_Right).assessment.train.wrong
    areas = ensemble.key(Qt.Key.Key_Right).answer(row_marks).areas
    assert areas[wrong].sum() == pytest.approx(areas[~wrong].sum())
    assert ensemble.press("Vote weights").answer(tree_chart).readings["α"] == ensemble.picture.step.model.alphas[1]
    ensemble.pick(ensemble.tab.form.method, "Gradient boosting")
    before = ensemble.press("Regression").assessment.train.outputs[:, 0]
    np.testing.assert_allclose(ensemble.key(Qt.Key.Key_Right).answer(row_marks).predictions, before)
    thumbnails = ensemble.tab.view.gallery.thumbnails
    assert ensemble.click(thumbnails, thumbnails.cell(0).center()).answer(close_up).caption == "The sum up to tree 1"


@pytest.mark.parametrize("view", [TreeView, EnsembleView])
def test_every_page_survives_four_points_and_none(open_window, view):
    user = open_window([view])
    for method in [learner.title for learner in view.learners]:
        user.pick(user.tab.form.method, method)
        user.preset("xor")
        assert user.key(Qt.Key.Key_Home).step.index == 0
        for page in [button.text() for button in user.tab.inside.chooser.buttons.values()]:
            assert user.press(page).answers
        assert user.press("Clear") is None


def test_with_room_a_large_tree_opens_on_its_top_levels_and_folds(tree, qtbot):
    tree.tab.context.edit_data("Noise", generate(Recipe("blobs", 600, 2.0)))
    page = TreeDiagram(tree.tab.context.spotlight, selects=True)
    qtbot.addWidget(page)
    page.resize(1300, 560)
    page.show_tree(tree.settle().answer(growing_tree), [])
    page.show()

    def cards():
        page.grab()
        return {spot.mark.key for spot in page.hotspots if spot.mark}

    def press(tip):
        spot = next(spot for spot in page.hotspots if spot.tip == tip)
        QTest.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=spot.rect.center().toPoint())

    top = cards()
    assert top == set(range(len(top))) and 7 <= len(top) < len(page.shown.tree) / 4
    press("Unfold this branch")
    assert len(page.outline.nodes) == len(top) + 2 and len(cards() - top) == 2
    press("Show only the top levels")
    assert cards() == top
    press("Fold this branch")
    assert cards() == {0}


def test_a_branch_for_each_label_on_the_canvas_and_in_the_table_of_gains(tree):
    labelled = replace(
        generate(Recipe("blobs", 14, 0.1)).resplit(0, 0),
        inputs=as_inputs({"outlook": WEATHER["outlook"], "humidity": WEATHER["humidity"], "n": np.arange(14.0) % 2}),
        target=(np.array(PLAY) == "yes") * 1,
        recipe=None,
    )
    tree.tab.context.edit_data("Weather", labelled)
    tree.tab.canvas.fit()
    tree.set("splits", "One a label")
    tree.set("criterion", "Entropy")
    tree.key(Qt.Key.Key_Home)
    shown = tree.key(Qt.Key.Key_Right).answer(growing_tree)
    assert shown.cuts(np.array([0]), tree.tab.canvas.shown)[0][:, 0].tolist() == [0.5, 1.5]
    tree.hover(tree.tab.canvas, tree.spot((1.45, 0.5)))
    assert tree.tab.context.spotlight.pointed == Mark("node", 2)
    found, page = tree.press("Gains").answer(gains), tree.tab.view.gains_page
    assert [round(each.gain, 4) for each in found.columns[:2]] == [0.2467, 0.1518]
    page.grab()
    assert [curve.name for _, curve, _ in page.plotted] == ["n"]
    tree.hover(page, page.hotspots[1].rect.center())
    assert tree.tab.context.spotlight.pointed == found.columns[1].mark
