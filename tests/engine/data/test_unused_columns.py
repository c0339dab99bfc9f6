"""A column that is ticked out is read again from its text, and must mean what it meant when the table was opened."""

import numpy as np
import pytest

from engine.data.column_edits import with_input_ticked
from engine.data.importing import ImportPlan, build_dataset
from engine.overview.summary import Overview
from engine.pictures.colouring import colouring
from engine.tables import read_pasted


def with_unused(cells, **options):
    lines = [f"{row};{cell};{'ab'[row % 2]}" for row, cell in enumerate(cells)]
    table = read_pasted("\n".join(["x;unused;y", *lines]), **options)
    return table, build_dataset(table, ImportPlan("y", "classification", ("x",)), "table.csv")


@pytest.mark.parametrize(
    ("cells", "month_years"), [(["15-Jan", "16-Jan", "17-Jan"], True), (["Jan-15", "Jan-16", "Feb-15"], False)]
)
def test_ticking_a_column_in_keeps_the_answer_on_years_or_days(cells, month_years):
    table, dataset = with_unused(cells * 4, month_years=month_years)
    inputs = with_input_ticked(dataset, "unused", True).inputs
    np.testing.assert_array_equal(inputs.values[:, inputs.names.index("unused")], table.columns["unused"])


def test_times_whose_meaning_was_asked_about_stay_text():
    _, dataset = with_unused(["1:02:03", "3:10", "4:00:00"] * 4, factors={"unused": {"m:ss": 60.0}})
    assert Overview.of(dataset).with_unused_columns().summaries["unused"].listed.kind == "categories"
    assert with_input_ticked(dataset, "unused", True).inputs.levels[1] == ("1:02:03", "3:10", "4:00:00")


@pytest.mark.parametrize("pattern", ["{},5", "{} kg", "2024-01-{:02}"])
def test_dots_have_the_same_colours_whether_or_not_the_column_is_an_input(pattern):
    _, dataset = with_unused([*(pattern.format(day) for day in range(1, 21)), "NA"])
    unused, used = colouring(dataset, "unused"), colouring(with_input_ticked(dataset, "unused", True), "unused")
    assert unused.ordered and unused.titles == used.titles and unused.groups.tolist() == used.groups.tolist()
