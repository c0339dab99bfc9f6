"""Ticking inputs, categories, logarithms and gaps: in the model, the working, the document and the script."""

import numpy as np
import pytest

from engine import InputError, Regression
from engine.data import column_edits as edits
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_editing import renamed, with_cells
from engine.data.table_summary import TableSummary
from engine.data.whole_table import data_table, unused_columns
from engine.document.datasets import read_dataset, write_dataset
from engine.evaluation.examples import exported_table
from engine.export.script import program_for
from engine.pictures.surface import plane_outputs
from engine.playback.frames import Job
from engine.storage.entry import Entry
from engine.storage.parts import read_part, write_part
from engine.tables import read_pasted


def opened(table, choices):
    return ImportPreview.of(TableSummary.of(table), choices, "houses.csv").dataset


@pytest.fixture
def houses():
    random = np.random.default_rng(0)
    lines = ["id,area,debt,zone,roof,price"]
    for row in range(60):
        area, debt, zone = round(random.lognormal(4, 1), 1), random.integers(0, 4) * 2.5, random.integers(1, 4)
        price = "" if row == 7 else round(10 * np.log(area) + zone**2 + random.normal(), 2)
        roof = random.choice(["flat", "tiled", "tiled", ""])
        area, debt = "" if row % 9 == 4 else area, "" if row % 11 == 2 else debt
        lines.append(f"{row + 1:03},{area},{debt},{zone},{roof},{price}")
    return opened(read_pasted("\n".join(lines)), ImportChoices("price"))


@pytest.fixture
def edited(houses):
    dataset = edits.with_gaps(edits.with_logarithm(houses, "area", True), "area", "mean")
    dataset = edits.with_gaps(edits.with_logarithm(dataset, "debt", True), "debt", "commonest")
    return edits.with_gaps(edits.with_categories(dataset, "zone", True), "roof", "commonest")


def fitted(dataset):
    run = Regression().begin(dataset.training_problem())
    return run.model(run.finish())


def cells(dataset):
    return {
        name: column.tolist()
        for name, column in exported_table(dataset, None).written(*data_table(dataset).columns).items()
    }


def test_an_input_ticked_out_and_in_again_loses_nothing(houses):
    houses = with_cells(houses, len(houses), 0, [["55.5", "1", "2", "flat", "40"]])
    for name in houses.inputs.names:
        without = edits.with_input_ticked(houses, name, False)
        assert name not in without.inputs.names and edits.possible_inputs(without) == edits.possible_inputs(houses)
        back = edits.with_input_ticked(read_dataset(Entry(write_dataset(without)), houses.task), name, True)
        assert back.inputs.names == houses.inputs.names and (back.is_test == houses.is_test).all()
        np.testing.assert_array_equal(back.inputs.values, houses.inputs.values)
        assert cells(back) == cells(houses)


def test_a_column_that_was_left_out_can_be_seen_and_ticked(houses):
    (ids,) = unused_columns(houses)
    assert ids.values.tolist() == [row + 1 for row in range(60) if row != 7]
    assert (edits.with_input_ticked(houses, "id", True).inputs.values[:, 0] == ids.values).all()


def test_treatments_are_fitted_on_training_rows_and_leave_the_values_alone(houses, edited):
    np.testing.assert_array_equal(edited.inputs.values[:, :2], houses.inputs.values[:, :2])
    model, area = fitted(edited), houses.inputs.values[:, 0]
    assert model.schema.preparation.names == ("ln(area)", "ln(debt + 1)", "zone", "roof")
    assert edits.logarithm_name(edited, "debt") == "ln(debt + 1)"
    expected = np.log(np.where(np.isnan(area), np.nanmean(area[~houses.is_test]), area))
    np.testing.assert_allclose(model.schema.preparation.encode(edited.inputs)[:, 0], expected)


def test_the_working_shows_each_treatment(edited):
    text = str(fitted(edited).working({"area": None, "debt": -3, "zone": "2", "roof": None}))
    for part in ("the training mean", "ln(area) = ", "has no logarithm", "ln(debt + 1) = ", "commonest level"):
        assert part in text


def test_treatments_are_saved_and_outlast_other_edits(edited):
    model, expected = fitted(edited), fitted(edited).predict(edited.inputs)
    saved = read_dataset(Entry(write_dataset(edited)), edited.task)
    chosen_again = opened(data_table(edited), ImportChoices.behind(edited))
    for dataset in (saved, chosen_again, renamed(edited, 0, "size")):
        np.testing.assert_allclose(fitted(dataset).predict(dataset.inputs), expected)
    np.testing.assert_allclose(read_part(Entry(write_part(model)), type(model)).predict(edited.inputs), expected)


def test_the_script_agrees(edited):
    scope = {}
    exec(program_for(Job(Regression(), edited), "data.csv").script(), scope)
    np.testing.assert_allclose(scope["model"].predict(scope["X"]), fitted(edited).predict(edited.inputs))
    odd = scope["X"].head(1).assign(area=0.0, debt=-5.0)
    np.testing.assert_allclose(scope["model"].predict(odd), fitted(edited).predict(odd))


def test_the_canvas_follows_a_logarithm(edited):
    run, xs, ys = Regression().begin(edited.training_problem()), np.array([-1.0, 0.5, 20, 300]), np.zeros(1)
    state, projection = run.finish(), edited.projection
    assert projection.across == 0
    expected = run.model(state).predict(projection.rows_at(edited, np.column_stack([xs, 0 * xs])))
    np.testing.assert_allclose(plane_outputs(run, state, edited, xs, ys).ravel(), expected)
    grid = projection.grid(edited, run.schema.preparation, xs, ys)
    np.testing.assert_allclose(run.model(state).outputs(grid.rows()).ravel(), expected)


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (edits.with_logarithm, ("roof", True), "Only numbers"),
        (edits.with_gaps, ("roof", "mean"), "choices for gaps"),
        (edits.with_word_counts, ("area", True), "holds no text"),
        (edits.with_categories, ("roof", False), "must be a number"),
        (edits.with_logarithm, ("id", True), "not an input"),
        (edits.with_input_ticked, ("price", True), "no column"),
    ],
)
def test_an_edit_that_does_not_suit_the_column_is_refused(houses, edit, arguments, message):
    with pytest.raises(InputError, match=message):
        edit(houses, *arguments)
