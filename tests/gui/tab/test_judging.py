import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from engine import cross_validate
from engine.data.presets import Recipe, generate
from engine.explain.expression import Mark
from engine.pictures.judging import confusions, score_table, thresholded, thresholded_surface
from gui.shell.registry import VIEWS


@pytest.fixture
def judging(user):
    user.open_tab("Logistic")
    user.preset("unbalanced")
    user.press("Judge")
    return user


def test_scores_follow_the_playhead_and_add_fresh_data(judging):
    def accuracies():
        return [side.model["accuracy"].value for side in judging.picture.answer(score_table).columns]

    assert [
        side.model["balanced accuracy"].value for side in judging.picture.answer(score_table).columns
    ] == pytest.approx([judging.picture.assessment.train.score, judging.picture.assessment.test.score])
    judging.press("Fresh test data")
    finished = accuracies()
    judging.key(Qt.Key.Key_Home)
    assert len(finished) == 3 and accuracies()[2] < finished[2]
    judging.drag((0, 0))
    assert len(accuracies()) == 2 and not judging.tab.judge.scores.fresh.isEnabled()


def test_a_confusion_cell_singles_out_its_points(judging):
    judging.press("Confusion")
    page, plain = judging.tab.judge.confusion, judging.tab.canvas.grab().toImage()
    page.grab()
    picture = judging.click(
        page, next(spot.rect.center() for spot in page.hotspots if spot.mark == Mark("confusion", (0, 1, 0)))
    )
    rows = picture.answer(confusions)[0].rows_in(1, 0)
    assert len(rows) and set(rows) <= set(picture.assessment.wrong_rows) and (judging.dataset.target[rows] == 1).all()
    assert judging.tab.canvas.grab().toImage() != plain
    judging.press("Judge")
    assert judging.tab.canvas.marks is judging.tab.view


def test_the_threshold_moves_the_boundary(judging):
    page = judging.tab.judge.thresholds

    def area():
        return np.mean(judging.picture.answer(thresholded_surface).shades >= 64)

    assert judging.press("ROC").answer(thresholded).threshold == 0.5
    before = area()
    judging.drag((0, 0.6), (0.5, 1), plot=page.curves[0])
    assert page.threshold < 0.1 and area() > before and "finds 15 of 15" in page.reading.text()
    judging.click(page.slider, QPoint(page.slider.width() - 12, 8))
    assert area() < before


def test_folds_are_those_of_the_api_and_follow_edits(judging):
    judging.press("Folds")
    page = judging.tab.judge.folds
    judging.type(page.count.editor.field, "4")
    judging.set("degree", "2")
    problem = judging.dataset.training_problem()
    assert (
        list(page.result.scores)
        == cross_validate(
            judging.tab.context.learner, problem.inputs, problem.target, 4, scoring="balanced_accuracy"
        ).tolist()
    )
    judging.preset("and")
    assert "only one training row" in page.result.reason


@pytest.mark.parametrize("title", [view.title for view in VIEWS])
def test_every_tab_can_be_judged_and_looked_up(user, title):
    user.open_tab(title)
    user.press("Judge")
    for segment in list(user.tab.judge.chooser.buttons.values())[1:]:
        user.click(segment)
    assert len(user.tab.judge.folds.result.scores) == 5
    user.key(Qt.Key.Key_F1)
    text = user.tab.reference.text.toPlainText()
    assert user.tab.reference.isVisible() and "·" in text and user.tab.context.learner.settings()[1].help in text


def test_pinning_goes_to_the_comparison(user):
    user.tab.pin.click()
    assert user.window.document.screen == "Compare" and [pin.tab for pin in user.window.document.workspace.pins] == [
        "Perceptron"
    ]


def test_fresh_points_score_a_model_trained_on_more_rows_than_they_have(user):
    user.open_tab("Naive Bayes")
    user.tab.context.edit_data("Load", generate(Recipe("moons", 10_000, 0.3)), same_split=False)
    user.press("Judge")
    _, test, fresh = user.press("Fresh test data").answer(score_table).columns
    assert fresh.rows == 4000 and fresh.model["accuracy"].value == pytest.approx(test.model["accuracy"].value, abs=0.03)
