"""What helps a newcomer on: prompts, verdicts, a way back, and room in a small window."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from engine.data import editing
from engine.learners.perceptron.pictures import current_sample
from engine.pictures.why import why
from gui.shell.registry import VIEWS
from gui.tab.canvas.tools import WhyTool
from gui.tables.sources import SAMPLES


def test_the_step_card_says_how_to_begin_until_a_step_is_taken(user):
    assert user.tab.step.prompt.isVisible()
    user.key(Qt.Key.Key_Right)
    assert not user.tab.step.prompt.isVisible()


def test_judging_an_untrained_model_trains_it(user):
    assert user.press("Judge").step.index == user.tab.player.frame.length > 0


def test_why_rings_the_mistakes_and_gives_a_point_s_true_class(user):
    user.open_tab("Tree")
    user.key(Qt.Key.Key_End)
    assert not user.tab.canvas.rings_mistakes
    wrong = user.press("Why?").assessment.wrong_rows
    assert user.tab.canvas.rings_mistakes
    data = user.dataset
    for row, verdict in ((wrong[0], "wrong"), (np.flatnonzero(~data.is_test)[0], "right")):
        user.tab.canvas.ask_why(tuple(data.coordinates[row]))
        user.settle()
        assert user.tab.step.heading.text().endswith(f"{data.classes[data.target[row]]}, so the model is {verdict}.")


def test_a_table_leaves_the_textbook_s_settings_behind_and_reset_suits_it(user):
    reset = user.tab.form.reset
    assert not reset.isEnabled()
    user.press("Textbook AND")
    user.window.tables.open_sample(SAMPLES[0])
    user.wait_until(lambda: user.dataset.source)
    suited = VIEWS[0].learners[0].changed(standardize=True, shuffle=True)
    assert user.settle().job.learner == suited and not reset.isEnabled()
    user.set("learning_rate", "0.5")
    assert user.click(reset).job.learner == suited
    assert not reset.isEnabled()


def test_a_small_window_shows_every_common_setting_and_folding_the_data_makes_room(user):
    user.window.resize(1280, 720)
    for view in VIEWS:
        user.open_tab(view.title)
        rows = [row for row in user.tab.form.rows.values() if row.isVisible()]
        assert all(row.visibleRegion().boundingRect() == row.rect() for row in rows), view.title
    top = user.tab.form.y()
    user.click(user.tab.data.heading)
    assert user.tab.form.y() < top - 200


def test_beside_a_lesson_in_a_small_window_no_button_loses_its_words(user):
    window, cut = user.window, set()
    window.resize(980, 720)  # what a lesson's panel leaves of 1280
    for view in VIEWS:
        user.open_tab(view.title)
        for control in user.tab.findChildren(QAbstractButton):
            if control.isVisible() and control.text() and control.width() < control.minimumSizeHint().width():
                cut.add((view.title, control.text()))
    assert window.width() == 980 and cut == set()
    for title in ("Experiments", "Lessons", "Compare"):
        window.document.go_to_screen(title, "classification")
    window.screen_in_view.context.pin_all()
    user.wait_until(lambda: window.screen_in_view.playhead.results)
    assert window.width() == 980


def test_of_two_points_in_one_place_the_mistake_is_pointed_at(user):
    user.open_tab("Logistic")
    data = user.dataset
    twin = editing.add_points(data, data.coordinates[:1], 1 - data.target[0])
    user.tab.context.edit_data("Add", twin)
    assert len(data) in user.settle().assessment.wrong_rows
    assert user.tab.canvas.row_at(user.tab.canvas.to_pixels(data.coordinates[0])) == len(data)


def test_why_shows_in_the_unit_and_goes_along_to_the_next_tab(user):
    user.key(Qt.Key.Key_End)
    user.press("Why?")
    picture, place = user.click_at((-3, 3)), user.tab.canvas.why_place
    sample = picture.answer(current_sample)
    assert tuple(sample.inputs[:2]) == place and sample.sums[0] == picture.answer(why).explanation.formulas[-1].result
    assert user.open_tab("kNN").answer(why).place == place and isinstance(user.tab.canvas.tool, WhyTool)


def test_choosing_an_exact_fit_shows_it_and_new_data_leaves_no_earlier_run(user):
    user.open_tab("Regression")
    assert user.set("degree", "2").step.index == 0 and user.tab.progress.chart.earlier_run
    assert user.set("degree", "9").assessment.train.score > 0.5
    user.preset("sine")
    assert user.tab.progress.chart.earlier_run is None


def test_long_tick_labels_are_shortened(user):
    axis = user.tab.canvas.axis("left")
    assert axis.tickStrings([0, 2e5, 4e5], 1, 2e5) == ["0", "200k", "400k"]
    assert axis.tickStrings([5e5, 1e6, 1.5e6], 1, 5e5) == ["0.5M", "1M", "1.5M"]
    assert axis.tickStrings([2000, 4000], 1, 2000) == ["2000", "4000"]


def test_a_table_is_not_left_behind_without_a_word(user):
    user.window.tables.open_sample(next(sample for sample in SAMPLES if sample.target == "body_mass_g"))
    user.wait_until(lambda: user.dataset.source)
    table = user.dataset
    user.open_tab("Logistic")
    assert f"{table.source} is still open" in user.tab.notices.notices[0].sentence
    user.open_tab("SVM")
    assert user.dataset is table and user.picture.assessment.test.score > 0.8 and not user.tab.form.reset.isEnabled()


def test_a_table_of_many_inputs_drops_a_leftover_degree_and_lists_its_terms(user):
    user.open_tab("Regression")
    user.set("degree", "10")
    user.window.tables.open_sample(next(sample for sample in SAMPLES if sample.target == "body_mass_g"))
    user.wait_until(lambda: user.dataset.source)
    user.settle()
    model = user.press("Terms").step.model
    assert [value for _, value in model.named_coefficients()] == model.coefficients.tolist()
    assert len(model.coefficients) == 14


def test_advice_waits_while_it_is_hushed(user):
    user.preset("xor")
    user.window.document.hide_advice(True)
    assert user.notices == []
    user.window.document.hide_advice(False)
    assert user.notices == ["inseparable"]
