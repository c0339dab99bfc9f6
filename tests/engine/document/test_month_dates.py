"""A table with dates such as Jan-15 is saved with the way that they were read."""

import pytest

from engine import DecisionTree
from engine.data.importing import ImportPlan, build_dataset
from engine.document.files import Contents, load, save
from engine.document.snapshot import Snapshot
from engine.document.workspace import Workspace
from engine.tables import read_pasted


@pytest.mark.parametrize("month_years", [True, False])
def test_a_document_keeps_whether_the_number_is_a_year_or_a_day(tmp_path, month_years):
    table = read_pasted("month,kind\nJan-15,a\nFeb-15,b\nMar-15,a\nApr-15,b\n", month_years=month_years)
    dataset = build_dataset(table, ImportPlan("kind", "classification", ("month",)), "table")
    workspace = Workspace({dataset.task: dataset}, {"Tree": (DecisionTree(),)})
    save(tmp_path / "a.fitscope", Contents(Snapshot(workspace, "Tree", dataset.task)))
    opened = load(tmp_path / "a.fitscope", workspace).snapshot.workspace.datasets[dataset.task]
    assert opened.original.spellings["month"] == {"kind": "date", "month_years": month_years}
