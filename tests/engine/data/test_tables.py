"""From a table to a data set, onto the canvas, and back out."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from engine.data import editing, preparation, slices
from engine.data.components import Components
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.inputs import Inputs
from engine.data.table_editing import with_cells
from engine.data.table_summary import TableSummary
from engine.data.viewport import Viewport
from engine.document.workspace import Pin, Workspace
from engine.errors import InputError
from engine.evaluation.examples import exported_table, predicted_table, read_examples
from engine.evaluation.sampling import largest_sample, sample_of
from engine.learners.logistic import LogisticRegression
from engine.learners.regression import Regression
from engine.learners.svm import algorithm as svm
from engine.learners.trees import DecisionTree
from engine.pictures.lines import Line
from engine.pictures.ticks import date_ticks
from engine.tables import read_pasted, read_table, write_csv

PENGUINS = Path(__file__).parents[3] / "resources" / "samples" / "penguins.csv"


def draft(table, **wishes):
    return ImportPreview.of(
        TableSummary.of(read_pasted(table) if isinstance(table, str) else table), ImportChoices(**wishes), "table"
    )


@cache
def penguins(target="species"):
    return draft(read_table(PENGUINS), target=target).dataset


def fitted(learner, dataset):
    run = learner.begin(dataset.training_problem())
    return run.model(run.finish())


def test_real_files_become_data_sets(outside_data):
    for name, expected in json.loads((outside_data / "tables" / "expected.json").read_text("utf-8")).items():
        table = read_table(outside_data / "tables" / name)
        target = list(table.columns)[expected["target_index"]]
        dataset = draft(table, target=target).dataset
        assert len(dataset) == expected["rows"] - table.missing(target).sum()
        assert np.isfinite(dataset.coordinates).all()


def test_plain_text_gets_no_note_about_its_encoding():
    assert not any("encoding" in note for note in read_table(PENGUINS).notes)


def test_rows_without_a_target_are_counted():
    found = draft(read_table(PENGUINS), target="body_mass_g")
    assert len(found.dataset) == 342 and "2 rows with no “body_mass_g”" in found.notes[0]


def test_limits_are_refused_with_their_reason(monkeypatch):
    def table(classes):
        return "x,k\n" + "".join(f"{i * 0.37},c{i % classes}\n" for i in range(300))

    assert len(draft(table(50), target="k").dataset.classes) == 50
    assert "51 different values, and the limit is 50" in draft(table(51), target="k").refusal
    monkeypatch.setattr(preparation, "MOST_CELLS", 10_000)
    assert "300 rows by 50 columns" in draft(table(50), target="x").refusal


def test_classes_that_are_numbers_keep_their_order():
    assert draft("x,k\n.5,10\n.7,2\n.1,2\n", task="classification").dataset.classes == ("2", "10")


def test_the_api_takes_read_columns_and_frames_alike():
    columns, frame = dict(read_table(PENGUINS).columns), pd.read_csv(PENGUINS)
    labels = columns.pop("species")
    ours = LogisticRegression().fit(columns, labels)
    theirs = LogisticRegression().fit(frame.drop(columns="species"), frame["species"])
    assert np.allclose(ours.predict_proba(frame), theirs.predict_proba(columns))
    assert (ours.predict(frame) == labels).mean() > 0.98


@pytest.mark.parametrize("width", [5, 200])
def test_components_match_the_reference_on_training_rows_only(width):
    generator = np.random.default_rng(1)
    values = generator.normal(size=(300, 3)) * (5, 3, 1) @ generator.normal(size=(3, width))
    values += generator.normal(size=values.shape)
    values[200:] *= 50
    found = Components.fit(Inputs.of_numbers(values), np.arange(200), standardize=True)
    scaler = StandardScaler().fit(values[:200])
    reference = PCA(2, svd_solver="full").fit(scaler.transform(values[:200]))
    assert np.allclose(found.places(values), reference.transform(scaler.transform(values)), atol=1e-4)
    assert np.allclose(found.shares, reference.explained_variance_ratio_)


@pytest.mark.parametrize("across", [1, 4, slices.COMPONENTS])
@pytest.mark.parametrize("row", [None, 3, 200])
def test_the_grid_is_the_slice_that_why_explains(across, row):
    dataset = slices.through(slices.with_axis(penguins(), 0, across), row)
    projection, prepared = dataset.projection, preparation.Preparation.fit(dataset.training_problem().inputs, True)
    xs, ys = Viewport.around(dataset.coordinates).axes(3)
    places = np.column_stack([np.tile(xs, 3), np.repeat(ys, 3)])
    rows = projection.rows_at(dataset, places)
    assert np.allclose(projection.grid(dataset, prepared, xs, ys).rows(), prepared.apply(rows))
    assert np.allclose(projection.places_of(dataset, rows.values, 0), places)
    if row == 200:
        assert np.allclose(projection.rows_at(dataset, dataset.coordinates[[row]]).values, dataset.inputs.values[row])


def test_the_slice_follows_its_row_through_removals():
    dataset = slices.through(penguins(), 10)
    assert editing.erase(dataset, [0, 1, 50]).projection.through == 8
    assert editing.erase(dataset, [10]).projection.through is None


def test_an_input_on_the_other_axis_changes_places():
    old = penguins().projection
    assert slices.with_axis(penguins(), 0, old.up).projection.columns == (old.up, old.across)
    curve = penguins("body_mass_g")
    assert len(set(slices.with_axis(curve, 1, curve.projection.across).projection.columns)) == 2


def test_a_line_spans_axes_of_unrelated_scales():
    viewport = Viewport(0, 1, 0, 1e6)
    ends = Line(np.array([1.0, -1e-6]), 0.0, viewport.size).across(viewport)
    assert np.allclose(np.sort(ends, axis=0), [[0, 0], [1, 1e6]], atol=1e-6)


def test_dates_are_asked_about_and_marked_as_dates():
    dataset = draft("day,k\n" + "".join(f"2024-03-{d:02},{'ab'[d > 10]}\n" for d in range(2, 20, 2))).dataset
    model = fitted(DecisionTree(), dataset.resplit(0, 0))
    assert "day ≤ 2024-03-11?" in str(model.explain(dataset.inputs.take([0])))
    assert list(date_ticks(1.6e9, 1.7e9, 5).values()) == ["2021", "2022", "2023"]
    assert date_ticks(-1e30, 1e30, 5) and not date_ticks(1e20, 1e30, 5)
    assert with_cells(dataset, 0, 0, [["1970-01-02"]]).inputs.values[0, 0] == 86_400
    with pytest.raises(InputError, match="such as 2024-03-25"):
        with_cells(dataset, 0, 0, [["01/02/2024"]])


def test_examples_are_matched_by_name_and_keep_their_other_columns():
    dataset = penguins()
    text = (
        "id;YEAR;sex;body_mass_g;flipper_length_mm;bill_depth_mm;bill_length_mm;island\n"
        "=a;2007;MALE;3750;181;18,7;39,1;Torgersen\nb;2008;;5500;220;15,1;49,5;Atlantis\n"
    )
    examples, model = read_examples(lambda o: read_pasted(text, **o), dataset), fitted(LogisticRegression(), dataset)
    assert np.array_equal(examples.inputs.values[0], dataset.inputs.values[0])
    assert any("Atlantis" in note for note in examples.notes)
    table = predicted_table(model, examples, dataset)
    assert table.columns["predicted species"].tolist() == ["Adelie", "Gentoo"]
    assert "\r\n'=a,Torgersen," in write_csv(table.columns, table.kinds)
    with pytest.raises(InputError, match="lacks “island”"):
        read_examples(lambda o: read_pasted(text.replace("island", "place"), **o), dataset)


def test_labels_that_look_like_numbers_are_still_labels_in_examples():
    dataset = draft("doors,x,y\n" + "2,.5,1.5\n4,.1,2.5\nmore,.7,3.5\n" * 5).dataset
    examples = read_examples(lambda options: read_pasted("doors,x\n4,0.1\n", **options), dataset)
    assert np.array_equal(examples.inputs.values[0], dataset.inputs.values[1])


def test_an_export_reads_back_with_split_and_predictions():
    dataset = replace(penguins("body_mass_g"), target_name="split")
    model = fitted(Regression(), dataset)
    table = exported_table(dataset, model)
    back = read_pasted(write_csv(table.columns, table.kinds)).columns
    labelled = ~np.isnan(back["split"])
    assert np.flatnonzero(~labelled).tolist() == [3, 271] and np.isfinite(back["predicted split"]).all()
    back = {name: values[labelled] for name, values in back.items()}
    assert np.array_equal(back["split"], dataset.target)
    assert np.array_equal(back["split (2)"] == "test", dataset.is_test)
    assert np.allclose(back["predicted split"], model.predict(dataset.inputs))


@pytest.mark.parametrize(
    ("target", "learner"),
    [("species", LogisticRegression()), ("species", svm.SVM()), ("species", None), ("body_mass_g", Regression())],
)
def test_a_reopened_export_does_not_learn_from_its_own_predictions(target, learner):
    dataset = penguins(target)
    table = exported_table(dataset, learner and fitted(learner, dataset))
    plan = draft(write_csv(table.columns, table.kinds)).plan
    assert (plan.target, plan.inputs) == (target, dataset.inputs.names)


def test_a_target_after_a_split_column_is_still_the_target():
    rows = [f"{i % 7}.5,{i % 5}.5,{'test' if i % 4 else 'training'},{i % 11}.5" for i in range(40)]
    plan = draft("\n".join(["a,b,side,y", *rows])).plan
    assert (plan.target, plan.inputs) == ("y", ("a", "b"))


def test_a_sample_is_offered_only_where_size_is_the_trouble(monkeypatch):
    monkeypatch.setattr(svm, "MOST_ROWS", 160)
    sample = largest_sample(svm.SVM(), penguins())
    assert (len(sample), sample.sampled_from) == (200, 344) and sample.is_test.mean() == pytest.approx(0.25, abs=0.02)
    assert largest_sample(Regression(degree=2), penguins("body_mass_g")) is None
    assert len(set(sample_of(penguins(), 6).target)) == 3


def test_a_table_turns_standardising_on_unless_that_is_what_pins_compare():
    raw, scaled = svm.SVM(standardize=False), svm.SVM(standardize=True)
    pins = tuple(Pin("SVM", learner) for learner in (raw, scaled, raw.changed(C=5)))
    opened = Workspace({}, {"SVM": (raw,)}, pins=pins).with_new_data(penguins())
    assert opened.learner("SVM") == scaled.changed(standardize_target=True)
    assert [pin.learner.standardize for pin in opened.pins] == [False, True, True]
