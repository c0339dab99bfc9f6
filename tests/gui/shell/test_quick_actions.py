"""Input that arrives before the window has caught up with the last change."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.explain.expression import Mark
from gui.drawing.diagram import Diagram, Hotspot
from gui.experiments.charts import RESULT
from gui.files.actions import finish_typing
from tests.gui.monkey.watch import Watch
from tests.gui.user import LEFT


def experiments(user):
    user.window.document.go_to_screen("Experiments", user.window.document.task)
    screen = user.window.screen_in_view
    user.wait_until(lambda: "folds" in screen.setup.options)
    return screen


def test_a_click_never_acts_on_a_part_that_has_gone(user, qtbot):
    class Part(Diagram):
        name = "old"

        def draw(self, painter, area):
            self.hotspots.append(Hotspot(area, action=lambda name=self.name: clicked.append(name)))

    clicked, diagram = [], Part("Part", user.tab.context.spotlight)
    qtbot.addWidget(diagram)
    diagram.show()
    user.wait_until(lambda: diagram.hotspots)
    diagram.name = "new"
    diagram.redraw()
    QTest.mouseClick(diagram.viewport(), LEFT)
    assert clicked == ["new"]


def test_the_last_experiments_options_do_not_reach_the_next(user):
    screen = experiments(user)
    folds = screen.setup.options["folds"].editor
    QTest.mouseClick(screen.setup.experiments["race"], LEFT)
    QTest.keyClick(folds, Qt.Key.Key_Down)
    assert screen.experiment == type(screen.experiment)()


def test_a_result_of_an_earlier_report_is_not_lit(user):
    results = experiments(user).results
    user.wait_until(lambda: results.report)
    results.spotlight.point_at(Mark(RESULT, len(results.report.results)))
    assert results.spotlight.pointed is None


def test_half_typed_text_goes_with_its_setting(user):
    user.open_tab("Ensemble")
    form, history = user.tab.form, user.window.document.history
    field = form.rows["n_estimators"].editor.field
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "7")
    QTest.keyClick(form.method, Qt.Key.Key_Up)
    user.settle()
    assert history.count() == 1 and user.tab.context.learner.n_estimators != 7


def test_a_new_reason_for_no_run_is_painted(user, tmp_path):
    user.press("Clear")
    user.press("Point")
    user.click_at((1, 1))
    watch = Watch()
    watch.check_pixels(user.window, tmp_path)
    assert not watch.faults


def test_a_list_that_goes_while_it_is_typed_in_picks_nothing(user):
    screen = experiments(user)
    field = screen.setup.options["folds"].editor.field
    field.setFocus()
    QTest.keyClick(field, Qt.Key.Key_Up)
    QTest.keyClicks(field, "3")
    QTest.mouseClick(screen.setup.experiments["resampling"], LEFT)
    user.wait_until(lambda: "folds" not in screen.setup.options)
    assert screen.experiment.name == "resampling"


def test_weights_from_another_split_are_not_continued(user):
    user.open_tab("MLP")
    user.key(Qt.Key.Key_Right, times=2)
    context, carry_on = user.tab.context, user.tab.form.carry_on
    context.edit_data("Change seed", user.dataset.resplit(0.25, 7), same_split=False)
    user.click(carry_on)  # the picture is still that of the old split, whose training rows are now tested
    assert context.job.origin is None
    user.click(carry_on)
    assert context.job.origin is not None


def test_a_cell_entered_just_before_the_work_is_put_away_is_entered_once(user):
    user.press("Edit values")
    table = user.tab.values.table
    table.edit(table.model().index(0, 0))
    editor = QApplication.focusWidget()
    QTest.keyClicks(editor, "1.25")
    QTest.keyClick(editor, Qt.Key.Key_Return)  # Qt enters it by a queued call
    finish_typing()
    assert user.dataset.inputs.values[0, 0] == 1.25
    user.settle()  # a Qt warning would fail the test
