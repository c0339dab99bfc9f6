"""Finished experiments stay on show, belong to the document, and never pass for those of other work."""

import shutil

import pytest
from PySide6.QtCore import Qt

from engine.data.presets import preset_dataset
from engine.experiments.catalogue import EXPERIMENTS
from engine.experiments.trainer import Trainer
from engine.storage.container import read_sections, write_sections
from engine.storage.plain import ArrayStore, pack, unpack
from gui.experiments.screen import ExperimentsScreen
from tests.gui.experiments.test_experiments import Experimenter, come_from  # noqa: F401
from tests.gui.files.test_documents import answer, finish, open_file, save_as, shortcut


@pytest.fixture
def lab(come_from):  # noqa: F811
    lab = come_from("Regression", preset_dataset("cubic"))
    lab.finish()
    lab.type("values", "1 3 9")
    return lab


def test_a_glance_at_another_tab_or_experiment_keeps_the_results(lab):
    screen, report = lab.screen, lab.screen.report
    lab.user.open_tab("kNN")
    lab.user.press("Regression")
    lab.enter()
    assert lab.finish() is report and screen.results.subject.text() == "Regression on Cubic"
    assert screen.results.caveat.isVisible() and "now kNN on Cubic" in screen.results.caveat.text()
    assert lab.run("learning curve").results[0].learner.title == "Regression"
    assert lab.run("sweep") is report
    lab.click(screen.results.run_on_tab)
    assert lab.finish().results[0].learner.title == "kNN" and not screen.results.caveat.isVisible()
    lab.pick(screen.setup.learner, "Regression")
    assert screen.report is report


def test_results_of_earlier_data_say_so_until_undo_brings_it_back(lab):
    screen, report = lab.screen, lab.screen.report
    lab.user.open_tab("Regression")
    lab.user.tab.context.edit_data("Split", lab.user.dataset.resplit(0.5, 1))
    lab.enter()
    assert lab.finish() is report and "other data than" in screen.results.caveat.text()
    assert screen.setup.source.value is None and "Yours" not in screen.setup.data.currentText()
    lab.document.history.undo()
    assert not screen.results.caveat.isVisible() and screen.setup.data.currentText() == "Yours: Cubic"


def test_earlier_data_and_settings_are_still_named_after_further_clicks(lab):
    screen, caveat = lab.screen, lab.screen.results.caveat
    lab.user.open_tab("Regression")
    lab.user.tab.context.change_settings("Set", alpha=1)
    lab.enter()
    lab.finish()
    lab.open_thumbnail(1)
    lab.user.undo()
    lab.enter()
    assert caveat.isVisible() and "other settings" in caveat.text()
    lab.user.open_tab("Regression")
    lab.user.tab.context.edit_data("Split", lab.user.dataset.resplit(0.5, 1))
    lab.enter()
    assert lab.pick(screen.setup.learner, "kNN").finding and caveat.isVisible()


def test_results_are_saved_and_recovered_without_a_fit(lab, open_window, own_folder, tmp_path, monkeypatch):
    window, path = lab.user.window, tmp_path / "a.fitscope"
    save_as(lab.user, path)
    assert not window.isWindowModified()
    findings = {name: lab.run(name).finding for name in EXPERIMENTS if name != "seeds" and name != "scaling"}
    assert window.isWindowModified()
    lab.user.wait_until(lambda: not window.files.client.busy)
    window.files.autosave.write()
    finish(lab.user)
    shutil.copytree(window.files.autosave.copy.path.parent, own_folder / "recovery" / "left")
    shortcut(lab.user, Qt.Key.Key_S)
    finish(lab.user)
    assert not window.isWindowModified()

    for method in ("validated", "fit", "traced"):
        monkeypatch.delattr(Trainer, method)
    opened, recovered = open_window(screens=[ExperimentsScreen]), open_window(screens=[ExperimentsScreen])
    open_file(opened, path)
    recovered.window.files.begin(None)
    answer(recovered, "Restore")
    for user in (opened, recovered):
        other = Experimenter(user)
        other.screen = user.window.screen_in_view
        assert other.finish().finding == findings["resampling"] and not other.screen.results.caveat.isVisible()
        assert {name: other.run(name).finding for name in findings} == findings
        assert user.window.isWindowModified() == (user is recovered)
    assert len(other.open_thumbnail(0).step.run.problem) < sum(~lab.screen.subject.dataset.is_test)


def test_a_new_document_has_no_results_and_a_newcomers_first_case_is_not_unsaved_work(lab, open_window):
    report = lab.screen.report
    shortcut(lab.user, Qt.Key.Key_N)
    answer(lab.user, "Don’t save")
    assert not lab.document.experiments
    lab.enter()
    assert lab.finish() is not report and lab.screen.results.subject.text() == "Regression on Line"
    newcomer = Experimenter(open_window(screens=[ExperimentsScreen]))
    newcomer.enter()
    assert newcomer.finish().finding and not newcomer.user.window.isWindowModified()


def test_results_come_back_after_a_lesson(lab):
    report, window = lab.screen.report, lab.user.window
    window.lessons.write()
    lab.screen.run("learning curve")
    lab.finish()
    window.files.suspension.end()
    assert lab.finish() is report and len(lab.document.experiments) == 1


def test_damaged_results_get_a_message_and_the_rest_opens(lab, tmp_path):
    path, shelf = tmp_path / "a.fitscope", ArrayStore()
    save_as(lab.user, path)
    tree = unpack(*read_sections(path))
    tree["experiments"]["runs"][0]["report"]["finding"] = "Degree 9 is best."
    write_sections(path, pack(tree, shelf), shelf)
    lab.user.window.files.open_path(path)
    assert "without its experiment results" in answer(lab.user, "OK")
    assert lab.finish().finding.startswith("Degree = 3")
