from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.data import editing
from engine.data.dataset import Recipe
from engine.data.presets import generate, preset_dataset
from engine.document.files import Contents, load, save
from engine.document.snapshot import Snapshot
from engine.errors import InputError
from engine.experiments.catalogue import EXPERIMENTS
from engine.experiments.record import with_record
from gui.experiments.screen import ExperimentsScreen
from gui.shell.registry import VIEWS
from tests.gui.user import LEFT, PLAIN


class Experimenter:
    """Unlike a `User`, it does not wait for the work that a click starts."""

    def __init__(self, user):
        self.user, self.document = user, user.window.document

    def enter(self):
        bar = self.user.window.screen_bar
        self.click(bar, bar.tabRect(0).center())
        self.screen = self.user.window.screen_in_view
        return self.screen

    def click(self, widget, position=None):
        assert widget.isVisible() and widget.isEnabled()
        widget = widget.viewport() if hasattr(widget, "viewport") else widget
        QTest.mouseClick(widget, LEFT, PLAIN, position or widget.rect().center())

    def finish(self):
        self.user.wait_until(lambda: not self.screen.client.busy and self.user.window.pacer.idle)
        self.screen.grab()  # paints, so that the hotspots are known
        return self.screen.report

    def run(self, name):
        self.click(self.screen.setup.experiments[name])
        return self.finish()

    def pick(self, menu, text):
        menu.setCurrentIndex(menu.findText(text) - 1)
        QTest.keyClick(menu, Qt.Key.Key_Down)
        assert menu.currentText() == text
        return self.finish()

    def type(self, option, text):
        field = self.screen.setup.options[option].editor.field
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        return self.finish()

    def open_thumbnail(self, place):
        thumbnails = self.screen.results.thumbnails
        self.click(thumbnails, thumbnails.hotspots[place].rect.center().toPoint())
        return self.user.settle()


@pytest.fixture
def come_from(open_window):
    def come(tab, dataset=None, only=False, **changes):
        user = open_window([view for view in VIEWS if view.title == tab or not only], [ExperimentsScreen])
        user.open_tab(tab)
        if dataset is not None:
            user.tab.context.edit_data("Load", dataset)
        user.tab.context.change_settings("Set", **changes)
        lab = Experimenter(user)
        lab.enter()
        return lab

    return come


def test_it_sweeps_the_tabs_learner_and_a_click_opens_a_result_undoably(come_from):
    lab = come_from("Regression", preset_dataset("cubic"))
    report, screen, before = lab.finish(), lab.screen, lab.document.workspace
    assert screen.results.finding.text().startswith("Degree = 3 ties for best")  # 4 is better only by a hair
    assert screen.status.text() == "Done: 96 fits" and not screen.results.textbook.isVisible()

    chart = screen.results.charts[0]
    spot = lab.user.spot((9, chart.shown.centre[1]), chart)
    QTest.mouseMove(chart.viewport(), spot)
    assert screen.results.detail.text().startswith("Degree = 9. Training error")
    lab.click(chart, spot)
    picture = lab.user.settle()
    assert lab.user.window.screen_in_view is None and picture.job.learner.degree == 9 and picture.step.state.stopped

    assert lab.enter().report is report and screen.subject.learner.degree == 9  # for the next experiment
    lab.user.undo()
    assert lab.document.workspace == before
    assert lab.enter().report is report and screen.subject.learner.degree == 1


def test_easy_data_offers_a_textbook_case_that_leaves_the_document_alone(come_from):
    lab = come_from("Perceptron")
    screen, before = lab.screen, lab.document.workspace
    assert lab.finish().shows_lesson and screen.shows_textbook  # where a newcomer starts
    lab.click(screen.setup.source.buttons[False])
    assert not lab.finish().shows_lesson
    lab.click(screen.results.textbook)
    assert lab.finish().shows_lesson and screen.results.subject.text() == "SVM on Moons, noise 0.8"
    assert lab.run("learning curve").shows_lesson and lab.document.workspace is before

    picture = lab.open_thumbnail(1)
    assert lab.document.tab == "SVM" and len(picture.step.run.problem) == int(screen.report.results[1].label)
    lab.user.undo()
    assert lab.document.workspace == before
    lab.enter()
    lab.pick(screen.setup.learner, "Naive Bayes")
    assert not screen.setup.source.value and screen.results.subject.text() == "Naive Bayes on Spirals, noise 0.4"


def test_each_experiment_is_one_click_and_its_thumbnail_is_the_model_that_opens(come_from):
    lab = come_from("MLP", generate(Recipe("moons", 30, 0.3)), max_iter=2, hidden_layer_sizes=(2,), only=True)
    screen, edits = lab.screen, lab.document.history.index()
    for name in EXPERIMENTS:
        report = lab.run(name)
        assert report.finding == screen.results.finding.text() and screen.setup.experiments[name].isChecked()
        assert screen.minimumSizeHint().width() <= 1280 and screen.minimumSizeHint().height() <= 660
        result = report.results[screen.results.thumbnails.hotspots[1].mark.key]
        picture = lab.open_thumbnail(1)
        run = result.learner.begin(result.data().training_problem())
        assert np.array_equal(picture.weights, run.weights(run.finish()))
        lab.document.history.setIndex(edits)
        assert lab.enter().report is report


def test_results_fill_in_and_can_be_cancelled_and_wait_while_out_of_view(come_from):
    lab = come_from("MLP", max_iter=1000, tol=None)
    screen, session = lab.screen, lab.screen.session
    lab.user.wait_until(lambda: screen.report and screen.report.results[0].scored)
    assert not screen.report.results[-1].scored and 0 < screen.bar.value() < screen.bar.maximum()
    lab.user.open_tab("Perceptron")
    fitted = session.trainer.fitted
    lab.user.qtbot.wait(60)
    assert session.trainer.fitted == fitted < session.trainer.planned
    lab.user.open_tab("MLP")
    lab.enter()
    lab.user.wait_until(lambda: session.trainer.fitted > fitted)
    lab.click(screen.toggle)
    assert lab.finish().results[0].scored and not screen.client.paused
    assert screen.status.text().startswith("Cancelled at") and screen.toggle.text() == "Run again"


def test_the_keys_cancel_an_endless_fit_and_start_again(come_from):
    lab = come_from("MLP")
    lab.screen.run("sweep", setting="max_iter", values=(10_000_000, 20_000_000))
    lab.user.wait_until(lambda: lab.screen.client.paused and lab.screen.report)
    lab.user.key(Qt.Key.Key_Escape, settle=False)
    assert not lab.finish().finding and not lab.screen.client.paused
    lab.user.key(Qt.Key.Key_Space, settle=False)
    assert lab.screen.client.busy


def test_the_learner_the_data_and_the_options_can_be_picked(come_from):
    lab = come_from("kNN")
    setup = lab.screen.setup
    assert lab.pick(setup.learner, "Decision tree").across == "Depth"
    assert not lab.pick(setup.data, "Step").measure.counts_mistakes
    assert [result.label for result in lab.type("values", "2 5 none").results] == ["2", "5", "No limit"]
    assert len(lab.type("folds", "3").results[2].errors) == 3
    for text, reason in (("2 many", "Values must be"), ("4", "at least two")):
        assert len(lab.type("values", text).results) == 3 and reason in setup.error.text()
    assert "500 folds need at least" in (lab.type("folds", "500") or lab.screen.results.message.text())
    lab.type("folds", "2")
    assert lab.pick(setup.options["setting"].editor, "Points a leaf").results[0].label == "50"
    assert lab.pick(setup.learner, "Naive Bayes").measure.counts_mistakes and setup.data.currentText() == "Yours: Blobs"


def test_the_heat_map_and_the_races_surface_open_what_is_clicked(come_from):
    lab = come_from("Regression")
    report = lab.run("heat map")
    chart = lab.screen.results.charts[0]
    lab.click(chart, lab.user.spot((2, 1), chart))
    assert (lab.user.settle().job.learner.degree, lab.user.tab.context.learner.alpha) == (2, 10)
    lab.user.undo()
    lab.enter().run("race", values=(0.001, 1.5))
    report, chart = lab.finish(), lab.screen.results.charts[1]
    lab.click(chart, lab.user.spot(report.paths[1][1], chart))
    assert lab.user.settle().job.learner.learning_rate == 1.5


def test_a_refusal_is_said_in_place_and_undo_runs_again(come_from):
    lab = come_from("kNN", editing.clear(preset_dataset("blobs")))
    results = lab.screen.results
    assert lab.finish() is None and results.message.text() == "There are no training points yet."
    lab.user.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier, settle=False)
    assert lab.finish().finding
    assert lab.run("race") is None and "nothing to race" in results.message.text() and results.textbook.isVisible()


def test_a_lesson_can_start_an_experiment(come_from):
    lab = come_from("Regression", replace(preset_dataset("sine"), recipe=None))
    lab.screen.run("resampling", textbook=True)
    assert [result.learner.degree for result in lab.finish().results[:3]] == [1, 5, 11]
    lab.screen.run("sweep", textbook=False, setting="alpha", values=(1, 0))
    assert lab.finish().across == "Penalty α" and lab.screen.setup.data.currentText() == "Yours: drawing"
    for name, options in (("guess", {}), ("sweep", {"colour": 1})):
        with pytest.raises(InputError):
            lab.screen.run(name, **options)


def test_a_cancelled_experiment_is_saved_as_far_as_it_got(come_from, tmp_path):
    lab = come_from("MLP", max_iter=1000, tol=None)
    screen, document = lab.screen, lab.document
    lab.user.wait_until(lambda: screen.report and screen.report.results[0].scored)
    lab.click(screen.toggle)
    status, errors = screen.status.text(), screen.report.results[0].errors
    snapshot = Snapshot(document.workspace, "MLP", document.task, experiments=document.experiments)
    save(tmp_path / "cancelled.fitscope", Contents(snapshot))
    (record,) = load(tmp_path / "cancelled.fitscope", document.workspace).snapshot.experiments
    assert status == f"Cancelled at {record.cancelled_at} of {record.fits} fits"
    assert (record.report.results[0].errors == errors).all() and not record.report.results[-1].scored
    assert not record.answers(record.experiment, record.learner, record.dataset, ())
    finished = replace(record, cancelled_at=None)
    assert with_record([finished], record) == (finished, record) and with_record([record], finished) == (finished,)
