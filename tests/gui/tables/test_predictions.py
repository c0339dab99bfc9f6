"""Which model an export uses, and new examples as part of the document."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.document.files import Contents, load, save
from engine.playback import frame_server as server
from engine.playback.frames import Position
from gui.export.kinds import HistoryKind
from gui.tables.preview_models import INPUT
from gui.widgets.questions import Question
from tests.gui.tables.test_tables import IRIS, accept, click_cell, done, paste, sample, save_as, type_cell
from tests.gui.user import CONTROL, LEFT


def answer(user, start):
    question = next(each for each in user.window.findChildren(Question) if each.isVisible())
    QTest.mouseClick(next(each for title, each in question.buttons.items() if title.startswith(start)), LEFT)


def reactivate(user):
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    done(user)


def finished_predictions(user):
    run = user.tab.context.job.begin()
    return run.model(run.finish()).predict(user.dataset.inputs).tolist()


def test_an_untrained_tab_exports_its_finished_model(user, tmp_path):
    sample(user, IRIS, "MLP")
    assert user.picture.step.index == 0
    user.key(Qt.Key.Key_E, CONTROL, settle=False)
    columns = save_as(user, tmp_path / "a.csv")
    assert columns["predicted species"].tolist() == finished_predictions(user)
    assert np.mean(columns["predicted species"] == columns["species"]) > 0.9 and user.picture.step.index == 0


def test_partway_the_user_picks_the_model(user, tmp_path):
    sample(user, IRIS, "MLP")
    user.tab.player.go_to(Position(1))
    early = user.settle().step.model.predict(user.dataset.inputs).tolist()
    assert early != finished_predictions(user)
    for choice, wanted in (("The finished", finished_predictions(user)), ("The model at", early)):
        user.window.table_menu.export_data()
        answer(user, choice)
        assert save_as(user, tmp_path / f"{choice}.csv")["predicted species"].tolist() == wanted


def test_typed_examples_are_edits_that_are_saved_and_recovered(open_window, own_folder, tmp_path):
    user = open_window()
    user.open_tab("Logistic")
    user.click(user.tab.data.predict)
    card, document = user.tab.predictions, user.window.document
    usual = card.model.index(0, 1).data()
    assert not document.modified
    type_cell(user, card.table, 0, 1, "0.125")
    assert document.modified and card.model.index(0, 1).data() == "0.125"
    user.undo()
    assert not document.modified and card.model.index(0, 1).data() == usual
    paste(user, "x2\tid\tx1\n2\t007\t1\n4\t008\t3\n")
    type_cell(user, card.table, 1, 1, "5")
    assert "…" not in card.model.index(1, 0).data()

    def recovered():
        copies = [load(path, user.window.defaults).snapshot.workspace for path in own_folder.rglob("*.fitscope")]
        return [each.inputs.values.tolist() for copy in copies for each in copy.examples.values()]

    user.wait_until(lambda: recovered() == [[[1, 2], [5, 4]]])
    save(tmp_path / "a.fitscope", Contents(user.window.snapshot()))
    other = open_window()
    other.window.restore(load(tmp_path / "a.fitscope", other.window.defaults).snapshot)
    other.open_tab("kNN")
    other.click(other.tab.data.predict)
    QTest.mouseClick(other.tab.predictions.save, LEFT)
    save_as(other, tmp_path / "a.csv")
    assert [line[:8] for line in (tmp_path / "a.csv").read_text("utf-8").splitlines()[1:]] == ["007,1,2,", "008,5,4,"]


def test_another_unit_gets_a_question(user):
    user.open_tab("kNN")
    paste(user, "mass\trate\tkind\n" + "".join(f"{60 + i * 2.5} kg\t{i * 7}%\t{'ab'[i > 5]}\n" for i in range(12)))
    accept(user)
    user.click(user.tab.data.predict)
    model = user.tab.predictions.model
    assert model.titles[1:] == ["mass (kg)", "rate (%)"]
    paste(user, "RATE\tmass\n0.2\t154 lb\n")
    for _ in range(2):
        answer(user, "Convert")
        done(user)
    assert np.allclose(model.examples.inputs.values, [[69.853, 20]], atol=1e-3)
    reactivate(user)
    type_cell(user, user.tab.predictions.table, 0, 2, "0.5")
    answer(user, "Convert")
    assert model.examples.inputs.values[0, 1] == 50


def test_columns_that_were_left_out_can_be_taken_in_later(user):
    user.open_tab("kNN")
    preview = paste(user, "a\tb\tkind\n" + "".join(f"{i % 5}.5\t{i % 7}.5\t{'pq'[i % 2]}\n" for i in range(12)))
    click_cell(user, preview.columns, 1, INPUT)
    accept(user)
    user.window.tables.choose_columns()
    preview = done(user)
    assert preview.draft.plan.inputs == ("a",)
    click_cell(user, preview.columns, 1, INPUT)
    accept(user)
    assert user.dataset.inputs.values[6].tolist() == [1.5, 6.5]


def test_the_history_goes_to_the_end_of_a_run_that_the_window_has_not_finished(user, monkeypatch):
    monkeypatch.setattr(server, "LOOK_AHEAD_SECONDS", 0)
    sample(user, IRIS, "MLP")
    assert not user.tab.player.frame.finished
    exports, texts = user.window.exports, []
    kind = HistoryKind(exports.exporter, user.tab)
    exports.exporter.start(kind.text(), texts.append, texts.append)
    user.wait_until(lambda: texts, 60)
    assert int(texts[0].splitlines()[-1].split(",")[0]) == user.tab.context.job.begin().finish().index
