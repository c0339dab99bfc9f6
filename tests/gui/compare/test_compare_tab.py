from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine import KNN, MLP, DecisionTree, NaiveBayes, Perceptron, cross_validate
from engine.data.presets import default_recipe, generate
from engine.explain.notation import percent
from gui.shell.registry import VIEWS
from gui.tables.sources import SAMPLES
from tests.gui.user import LEFT, PLAIN

Key = Qt.Key


@pytest.fixture
def user(open_window):
    """On the Compare tab, with no pins, short runs and few points."""
    user = open_window()
    document, settle_tab = user.window.document, user.settle
    workspace = document.workspace.with_dataset(generate(replace(default_recipe("moons"), size=60)))
    for tab, (learner, *_) in workspace.learners.items():
        limits = {name: 6 for name in ("max_iter", "n_estimators") if getattr(learner, name, None)}
        workspace = workspace.with_learner(tab, learner.changed(**limits))
    document.edit("Shorten", replace(workspace, line_up=()))

    def settle():
        if not user.window.screen_in_view:
            return settle_tab()
        QApplication.processEvents()
        return user.wait_until(lambda: user.window.screen_in_view.at_rest)

    user.settle = settle
    show_compare(user)
    return user


def show_compare(user):
    bar = user.window.screen_bar
    user.click(bar, bar.tabRect(bar.names.index("Compare")).center())
    return user.window.screen_in_view


def pinned(user, *tabs):
    screen = user.window.screen_in_view
    for tab in tabs:
        screen.pin(tab)
    user.settle()
    return screen


def column(screen, place):
    table = screen.scores.table
    return [table.item(line, place).text() for line in range(table.rowCount())]


def steps(screen):
    return [pin_state.picture.step for pin_state in screen.playhead.pin_states if pin_state.picture]


def spot(screen, cell, place):
    return screen.grid.cells[cell].plot.topLeft() + QPointF(*screen.canvas.to_pixels(np.array(place)))


def test_one_click_pins_all_that_can_do_the_task_and_ranks_them_by_cross_validation(user):
    screen = user.window.screen_in_view
    assert screen.invitation.isVisible() and not screen.transport.play.isEnabled()
    user.press("Pin all learners")
    able = [view for view in VIEWS if "classification" in view.learners[0].tasks]
    assert len(screen.context.pins) == len(able) and len(screen.grid.cells) == len(able) + 1
    assert "Regression" not in column(screen, 0)
    means = [float(text.split("%")[0]) for text in column(screen, 1)]
    assert means == sorted(means, reverse=True)
    dataset = screen.context.dataset
    folds = cross_validate(NaiveBayes(), dataset.inputs.values[~dataset.is_test], dataset.target[~dataset.is_test])
    assert column(screen, 1)[column(screen, 0).index("Naive Bayes")].startswith(percent(folds.mean()))
    assert "An epoch and a tree are not the same work" in screen.transport.detail.text()
    assert len(screen.curves.chart.lines) == 8

    user.press("Regression")
    assert user.window.screen_in_view is screen
    assert [pin_state.refusal for pin_state in screen.playhead.pin_states] == [None] * 5
    assert "R²" in screen.scores.note.text() and "apart" in screen.playhead.state.disagreement.summary


def test_one_transport_moves_every_model(user):
    screen = pinned(user, "MLP", "Ensemble")
    ends = steps(screen)
    user.key(Key.Key_Home)
    assert steps(screen) == [0, 0]
    user.click(screen.transport.scrubber)
    assert steps(screen) == [end // 2 for end in ends]
    user.key(Key.Key_Left)
    assert screen.transport.place.text() == "49% of each run"
    speed = screen.transport.speed
    user.click(speed, QPointF(speed.width() - 2, 8))
    user.key(Key.Key_Space)
    assert steps(screen) == ends and not screen.playhead.playing


def test_a_race_varies_one_setting_on_an_axis_of_epochs_and_can_be_undone(user):
    screen = pinned(user, "kNN")
    screen.playhead.set_speed(8.0)
    user.pick(screen.pins.setting, "Learning rate")
    user.type(screen.pins.values, "0.1; fast")
    user.press("Start the race")
    assert "not 'fast'" in screen.pins.error.text() and screen.context.titles == ["kNN"]
    user.type(screen.pins.values, "0.001; 0.1")
    user.press("Start the race")
    assert screen.context.titles == ["MLP · Learning rate: 0.001", "MLP · Learning rate: 0.1"]
    assert screen.curves.note.text() == "Same first weights. Same batches."
    user.key(Key.Key_Home)
    assert screen.playhead.state.disagreement.summary == "on 0 of 60 points"
    user.key(Key.Key_Right, times=2)
    assert screen.transport.place.text() == "Epoch 2 of 6"
    user.press("Loss")
    slow, fast = screen.curves.chart.lines.values()
    assert slow[0, 1] == fast[0, 1] and slow[-1, 1] > fast[-1, 1]
    user.press("Test")
    assert "act as validation" in screen.curves.note.text()
    user.undo()
    assert screen.context.titles == ["kNN"]


def test_drawing_in_any_cell_refits_them_all(user):
    screen = pinned(user, "Tree", "kNN")
    user.press("Point")
    user.click(screen.grid, spot(screen, 1, (2.0, -2.0)))
    dataset = screen.context.dataset
    assert dataset.coordinates[-1] == pytest.approx((2, -2), abs=0.06) and len(dataset) == 61
    assert all(pin_state.picture.dataset is dataset for pin_state in screen.playhead.pin_states)

    user.press("Why?")
    user.click(screen.grid, spot(screen, 2, (2.0, -2.0)))
    assert [pin_state.picture.answer for pin_state in screen.playhead.pin_states] == ["A", "B"]

    user.press("Brush")
    QTest.mousePress(screen.grid, LEFT, PLAIN, spot(screen, 0, (-2, 0)).toPoint())
    QTest.mouseMove(screen.grid, spot(screen, 0, (1, 1)).toPoint())
    QTest.mouseRelease(screen.grid, LEFT, PLAIN, spot(screen, 0, (1, 1)).toPoint())
    assert len(screen.context.dataset) > 63
    user.undo()
    assert screen.context.dataset is dataset and user.window.screen_in_view is screen

    user.press("Clear")
    assert all("no training points" in pin_state.refusal for pin_state in screen.playhead.pin_states)


def test_any_two_can_be_chosen_for_the_disagreement(user):
    screen = pinned(user, "Naive Bayes", "Logistic", "Tree")
    user.pick(screen.card.pair[1], "Decision tree")
    dataset = screen.context.dataset
    X, rows = dataset.inputs.values, ~dataset.is_test
    first, second = (
        learner.fit(X[rows], dataset.target[rows]).predict(X) for learner in (NaiveBayes(), DecisionTree())
    )
    assert np.array_equal(screen.playhead.state.disagreement.rows, np.flatnonzero(first != second))


def test_a_pin_opens_on_the_finished_model(user):
    screen = pinned(user, "MLP")
    picture = user.click(screen.grid, screen.grid.cells[0].open.center())
    assert picture.step.index == user.tab.player.frame.length > 0


def test_a_pin_keeps_its_settings_and_opens_in_its_tab(user):
    screen = pinned(user, "kNN", "kNN")
    user.open_tab("kNN")
    user.set("n_neighbors", "1")
    screen.pin("kNN")
    show_compare(user)
    assert screen.context.titles == ["kNN · Neighbours k: 5", "kNN · Neighbours k: 1"]
    user.click(screen.grid, screen.grid.cells[0].open.center())
    assert user.window.screen_in_view is None and user.tab.context.learner == KNN(standardize=False)
    show_compare(user)
    user.click(screen.grid, screen.grid.cells[0].unpin.center())
    assert screen.context.learners == (KNN(n_neighbors=1, standardize=False),)
    user.press("Unpin all")
    assert screen.invitation.isVisible()


def test_a_slow_refit_shows_no_figures_of_the_earlier_data(user):
    document, screen = user.window.document, user.window.screen_in_view
    document.edit("Lengthen", document.workspace.with_learner("Perceptron", Perceptron(max_iter=10**7)))
    user.click(screen.data.presets["and"])
    pinned(user, "Perceptron")
    assert column(screen, 2) == ["100.0%"]
    QTest.mouseClick(screen.data.presets["xor"], LEFT)
    user.wait_until(lambda: column(screen, 2) == ["…"])
    assert not screen.playhead.pin_states[0].curves_are_current


def test_an_endless_run_can_be_left_and_unpinned(user):
    document, screen = user.window.document, user.window.screen_in_view
    document.edit("Lengthen", document.workspace.with_learner("MLP", MLP(max_iter=10**7)))
    screen.pin("MLP")
    screen.pin("Naive Bayes")
    user.wait_until(lambda: screen.validator.results[1].complete)
    assert screen.playhead.pin_states[1].picture and not screen.playhead.pin_states[0].current
    user.click(screen.grid, screen.grid.cells[0].unpin.center())
    assert column(screen, 0) == ["Naive Bayes"]


def test_a_table_is_compared_on_whole_rows_with_its_inputs_standardised(user):
    screen = pinned(user, "Tree", "kNN")
    user.window.tables.open_sample(next(sample for sample in SAMPLES if sample.title == "Penguins"))
    user.wait_until(lambda: screen.context.dataset.source)
    user.settle()
    assert screen.context.titles == ["Decision tree", "kNN"] and screen.context.learners[1].standardize
    user.press("Slice")
    dataset = screen.context.dataset
    user.click(screen.grid, spot(screen, 1, dataset.coordinates[~dataset.is_test][0]))
    row = screen.canvas.why_place.row
    assert screen.playhead.pin_states[0].picture.answer == dataset.classes[dataset.target[row]]
