import numpy as np
import pytest

from engine.data import editing, table_editing
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_summary import TableSummary
from engine.document.datasets import read_dataset, write_dataset
from engine.document.origins import read_origin, write_origin
from engine.evaluation.examples import exported_table
from engine.evaluation.validation import cross_validation
from engine.export.script import data_file, program_for
from engine.pictures.surface import surface
from engine.playback.frames import END
from engine.storage.entry import Entry
from engine.tables import read_pasted, write_csv
from gui.tables.preview_models import TARGET
from tests.engine.document.samples import assert_same
from tests.gui.tables.test_tables import accept, click_cell, done, paste

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
MAZUR = "i1,i2,t1,t2\n0.05,0.1,0.01,0.99\n"


def test_mazurs_row_opens_on_the_mlp_with_both_targets(user):
    assert "“t1” and “t2”" in paste(user, MAZUR).verdict.text()
    accept(user)
    assert user.window.document.tab == "MLP"
    user.set("hidden_layer_sizes", "2")
    user.set("output_activation", "logistic")
    user.set("learning_rate", "0.5")
    weights = np.array([0.15, 0.25, 0.2, 0.3, 0.35, 0.35, 0.4, 0.5, 0.45, 0.55, 0.6, 0.6])
    user.tab.context.continue_from("Type weights", user.picture, weights)
    assert round(user.settle().assessment.train.loss, 6) == 0.298371
    origin = user.picture.job.origin
    assert_same(origin, read_origin(Entry(write_origin(origin))))
    user.open_tab("Regression")
    assert "Regression predicts one target" in user.words


def test_one_row_of_classes_trains_the_mlp(user):
    user.open_tab("MLP")
    preview = paste(user, "x1,x2,x3,t\n1,0,1,1\n")
    user.click(preview.tasks.buttons["classification"])
    done(user)
    accept(user)
    run = user.set("loss", "Squared error").step.run
    assert run.inputs.tolist() == [[1, 0, 1]] and run.targets.tolist() == [[1]] and run.output.squared_error


def test_ticked_targets_reach_the_canvas_scores_files_and_script(user, tmp_path, monkeypatch):
    user.open_tab("MLP")
    rows = "".join(f"{x:.2f},{2 * x + 0.001:.3f},{50.001 - x * x:.4f}\n" for x in np.linspace(0.05, 3, 60))
    preview = paste(user, "x,rise,fall\n" + rows)
    user.click(preview.several)
    done(user)
    click_cell(user, preview.columns, 1, TARGET)
    accept(user)
    assert user.dataset.target_names == ("rise", "fall") and user.dataset.inputs.names == ("x",)
    user.press("Predict")
    assert user.tab.predictions.model.titles == ["predicted rise", "predicted fall", "x"]
    user.tab.player.go_to(END)
    for place, name in ((1, "fall"), (0, "rise")):
        user.pick(user.tab.canvas_card.axes.up, name)
        picture, dataset = user.settle(), user.dataset
        line, predicted = picture.answer(surface).line, picture.step.model.predict
        np.testing.assert_allclose(line[:, 1], predicted(line[:, :1])[:, place])
        assert dataset.target_name == name and picture.assessment.test.score > 0.95

    reopened = read_dataset(Entry(write_dataset(dataset)), dataset.task)
    assert reopened.target_names == dataset.target_names and (reopened.all_targets == dataset.all_targets).all()
    table = exported_table(dataset, picture.step.model)
    assert list(table.columns) == ["x", "rise", "fall", "split", "predicted rise", "predicted fall"]
    again = ImportPreview.of(TableSummary.of(read_pasted(write_csv(table.columns))), ImportChoices(), "export").dataset
    assert again.target_names == ("rise", "fall") and again.inputs.names == ("x",)
    assert len(cross_validation(picture.job.learner, dataset, 3).scores) == 3
    (tmp_path / "data.csv").write_text(data_file(picture.job))
    for most in (5000, 0):
        monkeypatch.setattr("engine.export.script.MOST_INLINE_CELLS", most)
        names = {"__file__": str(tmp_path / "script.py")}
        exec(program_for(picture.job, "data.csv").script(), names)
        np.testing.assert_allclose(names["y"], dataset.all_targets)


def test_several_targets_can_be_typed(user):
    like = user.window.document.workspace.datasets["regression"]
    table = table_editing.with_names(table_editing.new_table(like), ["a", "b", "t1", "t2"])
    table = table_editing.with_cells(table, 0, 0, [["1", "2", "3", "4"], ["5", "6", "7", "8"]])
    table = table_editing.renamed(table_editing.with_other_role(table, 1), 3, "z")
    assert table.target_names == ("b", "t1", "z") and table.all_targets.tolist() == [[2, 3, 4], [6, 7, 8]]
    table = editing.erase(table_editing.with_other_role(table.showing_target(2), 2), [0])
    assert table.inputs.values.tolist() == [[5, 7]] and table.training_problem().target.tolist() == [[6, 8]]
