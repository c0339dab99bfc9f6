"""Choosing the score, and the Importance page, with the mouse and keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn import metrics

from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs


def choose_score(user, title):
    user.click(user.tab.progress.test)
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text() == title)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    return user.settle()


def test_the_score_is_chosen_on_its_figure_and_undone_in_one_step(user):
    user.open_tab("Tree")
    user.preset("unbalanced")
    label = user.tab.progress.test
    assert "bal" in label.name.text() and "50.0%" in label.baseline.text()
    side = choose_score(user, "Recall").assessment.test
    assert label.name.text() == "test recall" and "0.0%" in label.baseline.text()
    assert label.figure.text() == f"{metrics.recall_score(side.target, side.outputs.argmax(axis=1)):.1%}"
    user.undo()
    assert "bal" in label.name.text()


def test_a_learner_without_probabilities_says_why_it_has_no_log_loss(user):
    user.open_tab("SVM")
    choose_score(user, "Log loss")
    assert (user.tab.progress.test.figure.text(), user.tab.progress.test.baseline.text()) == ("–", "no probabilities")
    user.press("Judge")
    user.press("Folds")
    assert "gives scores, not probabilities" in user.tab.judge.folds.result.reason


@pytest.mark.parametrize("tab", ["kNN", "Tree"])
def test_importance_ranks_the_columns_and_draws_the_one_that_is_clicked(user, tab):
    random = np.random.default_rng(0)
    columns = {"noise": random.normal(size=120), "colour": random.choice(["red", "green", "blue"], 120)}
    target = (columns["colour"] == "red").astype(int)
    user.open_tab(tab)
    table = Dataset(as_inputs(columns), target, ("no", "yes"), np.arange(120) < 30, source="colours.csv")
    user.tab.context.edit_data("Open", table)
    user.settle()
    user.press("Importance")
    page = user.tab.inside.page
    user.wait_until(lambda: page.dependence and not page.busy)
    assert page.importance.order == [1, 0] and page.dependence.column.name == "colour"
    page.viewport().repaint()
    user.click(page, page.hotspots[1].rect.center())
    user.wait_until(lambda: page.dependence.column.name == "noise")
    assert (page.offer is not None) == (tab == "Tree")
    if page.offer:
        user.click(page.offer)
        page.viewport().repaint()
        assert [spot.tip for spot in page.hotspots] == ["noise", "colour"]


def test_the_last_tables_curve_is_not_drawn_beside_the_next_ones_bars(user):
    random = np.random.default_rng(0)
    inputs = as_inputs({"a": random.normal(size=90), "b": random.normal(size=90)})
    four, two = (
        Dataset(inputs, np.arange(90) % len(classes), tuple(classes), np.arange(90) < 20, source="table.csv")
        for classes in ("wxyz", "pq")
    )
    user.open_tab("Naive Bayes")
    user.tab.context.edit_data("Open", four)
    user.settle()
    user.press("Importance")
    page = user.tab.inside.page
    user.wait_until(lambda: page.dependence and not page.busy)
    user.tab.context.edit_data("Open", two)
    assert page.dependence is None
    user.wait_until(lambda: page.dependence and not page.busy)
    assert set(page.dependence.class_ids) <= {0, 1}
