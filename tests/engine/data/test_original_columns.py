"""What a table had besides its inputs comes out again as it was written, and new rows are read like the old."""

import csv
import io
import json

import numpy as np
import pytest

from engine.data import editing
from engine.data.dataset import Recipe
from engine.data.example_rows import Examples
from engine.data.importing import ImportPlan, build_dataset
from engine.data.presets import PRESETS, generate
from engine.data.table_editing import with_cells
from engine.data.whole_table import data_table
from engine.document import originals
from engine.document.files import Contents, load, save
from engine.document.snapshot import Snapshot, snapshot_from_data, snapshot_to_data
from engine.document.workspace import Workspace
from engine.errors import InputError
from engine.evaluation.examples import exported_table, predicted_table, read_examples
from engine.evaluation.sampling import sample_of
from engine.experiments.scaling import standardised
from engine.experiments.trainer import thinned
from engine.export.finished import finished_model
from engine.learners.regression.algorithm import Regression
from engine.learners.trees.algorithm import DecisionTree
from engine.playback.frames import Job
from engine.tables import AmbiguityError, read_pasted, read_table, write_csv

HOUSES = """id,zip,kind,rate,flat,size,note
1234567890123456781,02134,low,20%,12,1.5,"a, b"
1234567890123456782,02135,,25%,1011b,2.5,=1+1
1234567890123456783,10001,high,70%,14,8.5,NA
1234567890123456784,00501,low,10%,,1.25,
1234567890123456785,10003,?,80%,1.50,9.5,día
1234567890123456786,10004,high,90%,17,7.5,01/02/2024
"""
IDS = [f"123456789012345678{i}" for i in range(1, 7)]


def opened(text, target, *inputs, task="classification", **options):
    return build_dataset(read_pasted(text, **options), ImportPlan(target, task, inputs), "table", share=0)


def houses():
    return opened(HOUSES, "kind", "rate", "size")


def model_of(dataset):
    return finished_model(Job(DecisionTree().for_task(dataset.task), dataset))


def as_csv(table):
    header, *rows = csv.reader(io.StringIO(write_csv(table.columns, table.kinds)))
    return dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))


def exported(dataset):
    return as_csv(exported_table(dataset, model_of(dataset)))


def examples_of(text, dataset, answers=None):
    return read_examples(lambda options: read_pasted(text, **(answers or {}) | options), dataset)


def snapshot_of(dataset, examples=None):
    examples = {dataset.task: examples} if examples else {}
    return Snapshot(
        Workspace({dataset.task: dataset}, {"Tree": (DecisionTree(),)}, examples=examples), "Tree", dataset.task
    )


def test_an_export_has_every_column_and_row_as_written():
    columns = exported(houses())
    assert list(columns)[:9] == ["id", "zip", "rate", "flat", "size", "note", "kind", "split", "predicted kind"]
    assert columns["id"] == IDS and columns["zip"] == ["02134", "02135", "10001", "00501", "10003", "10004"]
    assert columns["flat"] == ["12", "1011b", "14", "", "1.50", "17"]
    assert columns["note"] == ["a, b", "'=1+1", "NA", "", "día", "01/02/2024"]
    assert columns["rate"] == ["20%", "25%", "70%", "10%", "80%", "90%"]
    assert columns["kind"] == ["low", "", "high", "low", "?", "high"]
    assert columns["split"] == ["training", "", "training", "training", "", "training"]
    assert columns["predicted kind"] == ["low", "low", "high", "low", "high", "high"]


def test_inputs_keep_what_their_values_do_not_say():
    columns = exported(opened(HOUSES, "kind", "id", "zip", "flat", kinds={"flat": "number"}))
    assert (columns["id"], columns["zip"][0], columns["flat"][1]) == (IDS, "02134", "1011b")


def test_inputs_with_a_decimal_comma_cannot_be_misread_in_an_export():
    columns = exported(opened("x;p;y\n2.500;1,5%;a\n1,5;2%;b\n", "y", "x", "p"))
    assert (columns["x"], columns["p"]) == (["2500", "1.5"], ["1.5%", "2%"])


def test_rows_keep_their_ids_through_edits():
    dataset = editing.add_usual_row(editing.erase(houses(), [1]))
    dataset = editing.move_point(with_cells(dataset, 0, 0, [["33"]]), 1, (11.0, 2.0))
    columns = exported(with_cells(dataset, 2, 0, [[""]]))
    assert columns["id"] == [*IDS[:2], *IDS[3:], ""]
    assert columns["rate"] == ["33%", "25%", "11%", "80%", "", "20%"]


def many(count=60):
    return opened("id,x,y\n" + "".join(f"{i:05},{i}.5,{'ab '[i % 3]}\n" for i in range(count)), "y", "x")


def assert_ids_match(dataset):
    table = as_csv(exported_table(dataset, None))
    assert [f"{int(each)}.5" for each in table["id"]] == table["x"] and table["y"].count("") == 20
    assert len(table["id"]) == len(dataset) + 20


def test_a_sample_keeps_its_ids_and_the_rows_to_predict():
    assert_ids_match(sample_of(many(), 10))


def test_data_from_an_experiment_keeps_them():
    assert_ids_match(thinned(many(), 10))
    x = np.array(as_csv(exported_table(standardised(many()), None))["x, standardised"], float)
    assert np.allclose(np.diff(x), x[1] - x[0])


@pytest.mark.parametrize("most_listed", [10, 10**6])
def test_a_document_keeps_them(tmp_path, monkeypatch, most_listed):
    monkeypatch.setattr(originals, "_MOST_LISTED", most_listed)
    dataset = with_cells(editing.add_usual_row(editing.erase(houses(), [0])), 0, 0, [["71"]])
    examples = examples_of("size,who,rate\n1,007,30%\n", dataset).with_usual_row(dataset)
    snapshot = snapshot_of(dataset, examples)
    save(tmp_path / "a.fitscope", Contents(snapshot))
    back = load(tmp_path / "a.fitscope", snapshot.workspace).snapshot.workspace
    again, model = back.datasets[dataset.task], model_of(dataset)
    assert exported(again) == exported(dataset) and IDS[0].encode() not in (tmp_path / "a.fitscope").read_bytes()
    predicted = as_csv(predicted_table(model, back.examples[dataset.task], again))
    assert predicted == as_csv(predicted_table(model, examples, dataset)) and predicted["who"] == ["007", ""]
    with pytest.raises(AmbiguityError):
        examples_of("size,rate\n1,0.2\n", again)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: table["columns"][0]["cells"].pop(),
        lambda table: table["columns"][0].pop("cells"),
        lambda table: table["columns"][0].update(name="rate"),
        lambda table: table["columns"][3].update(decimal=";"),
        lambda table: table["rows"].update(values=[0, 2, 3, 99]),
        lambda table: table.pop("unlabelled"),
    ],
)
def test_a_damaged_table_in_a_document_gets_a_message(spoil):
    snapshot = snapshot_of(houses())
    data = json.loads(json.dumps(snapshot_to_data(snapshot)))
    spoil(data["data"]["classification"]["table"])
    with pytest.raises(InputError, match="damaged"):
        snapshot_from_data(data, snapshot.workspace)


def test_a_workbook_can_be_exported_after_its_file_has_gone(tmp_path):
    book, path = pytest.importorskip("openpyxl").Workbook(), tmp_path / "a.xlsx"
    for row in (["id", "x", "y"], ["007", 1.5, "a"], [12, 2.5, "b"], ["1011b", 1.25, None]):
        book.active.append(row)
    book.save(path)
    dataset = build_dataset(read_table(path), ImportPlan("y", "classification", ("x",)), "a", share=0)
    path.unlink()
    assert exported(dataset)["id"] == ["007", "12", "1011b"]


def test_choosing_columns_again_offers_all_and_loses_nothing():
    dataset = houses()
    table = data_table(dataset)
    assert list(table.columns) == HOUSES.partition("\n")[0].split(",") and table.columns["zip"][0] == 2134
    other = build_dataset(table, ImportPlan("size", "regression", ("zip",)), "table", share=0)
    assert len(other) == 6
    assert exported(
        build_dataset(data_table(other), ImportPlan("kind", "classification", ("rate", "size")), "t", 0)
    ) == exported(dataset)


def test_an_input_that_is_left_out_and_taken_again_keeps_its_values():
    dataset = opened("x;z;y\n1,234;1;a\n1,5;2;b\n", "y", "x")
    for name in "zx":
        dataset = build_dataset(data_table(dataset), ImportPlan("y", "classification", (name,)), "table")
    assert dataset.inputs.values[:, 0].tolist() == [1.234, 1.5]


def test_predictions_keep_the_other_columns_as_written():
    dataset = houses()
    text = (
        "ID,SIZE,zip,flat,day,Rate\n1234567890123456781,1.5,02134,1011b,01/02/2024,20%\n2,9,10001,12,02/03/2024,85%\n"
    )
    examples = examples_of(text + "3,9,1,13,,80%\n", dataset).with_typed(1, 0, "75", dataset, {})
    columns = as_csv(predicted_table(model_of(dataset), examples, dataset))
    assert [cells[0] for cells in columns.values()][:7] == [IDS[0], "02134", "1011b", "01/02/2024", "20%", "1.5", "low"]
    assert columns["rate"] == ["20%", "75%", "80%"]


def drawing():
    name = next(name for name, preset in PRESETS.items() if preset.task == "classification")
    return generate(Recipe(name, 20, 0.1))


@pytest.mark.parametrize("text", ["x2,x1\n2,1", "X_2,id,X 1\n2,7,1", "x₂,x₁\n2,1", "y,x\n2,1", "a,b\n1,2", "1,2\n1,2"])
def test_a_drawing_s_inputs_are_found_by_name(text):
    assert examples_of(text, drawing()).inputs.values[0].tolist() == [1, 2]


@pytest.mark.parametrize(("text", "cause"), [("x2,b\n2,1", "lacks “x₁”"), ("x1,X_1,x2\n1,1,2", "could each be")])
def test_a_header_that_is_unclear_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        examples_of(text, drawing())


def trained_on(one, other):
    return opened(f"x\tz\ty\n{one}\t1\ta\n{other}\t2\tb\n", "y", "x", "z")


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [(("1,5", "2,5"), "2.500", 2500), (("1.5", "2.5"), "2,500", 2500), (("03/25/1970",) * 2, "01/02/1970", 86_400)],
)
def test_new_rows_are_read_as_the_training_table_was(old, new, value):
    assert examples_of(f"Z\tX\n1\t{new}\n", trained_on(*old)).inputs.values[0, 0] == value


@pytest.mark.parametrize(
    ("old", "new", "values"), [(("20%", "30%"), "0.2", [20, 0.2]), (("70 kg", "80 kg"), "154 lb", [69.853225, 154])]
)
def test_another_unit_is_asked_about_whether_opened_or_typed(old, new, values):
    dataset = trained_on(*old)
    typed = Examples.none_for(dataset).with_usual_row(dataset)
    for read in (
        lambda answers: examples_of(f"Z\tX\n1\t{new}\n", dataset, answers),
        lambda answers: typed.with_typed(0, 0, new, dataset, answers),
    ):
        with pytest.raises(AmbiguityError) as caught:
            read({})
        assert [read(each.options).inputs.values[0, 0] for each in caught.value.choices] == pytest.approx(values)


@pytest.mark.parametrize(
    ("text", "value"), [("72 kg", 72), ("-3.5", -3.5), ("72,5", 72.5), ("1/4", 0.25), ("", np.nan)]
)
def test_typing_in_a_column_with_a_unit(text, value):
    dataset = trained_on("70 kg", "80 kg")
    typed = Examples.none_for(dataset).with_usual_row(dataset).with_typed(0, 0, text, dataset, {})
    assert np.array_equal(typed.inputs.values[0, 0], value, equal_nan=True)


def test_a_run_that_diverged_predicts_nothing():
    dataset = opened("x,y\n100,1\n200,2.5\n300,3.5\n", "y", "x", task="regression")
    with pytest.raises(InputError, match="diverged"):
        finished_model(Job(Regression(solver="gd", learning_rate=10, standardize=False), dataset))
