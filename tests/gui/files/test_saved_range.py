"""Version 1 drew equal numbers exactly, so its canvas ranges have no room for their spread."""

from dataclasses import replace

import numpy as np
import pytest

from engine.data.dataset import Dataset
from engine.data.inputs import Inputs
from engine.data.viewport import Viewport
from engine.document.files import Contents, save
from engine.document.snapshot import Snapshot, TabPlace
from engine.playback.frames import START
from tests.gui.files.test_documents import open_file


@pytest.mark.parametrize("right", [1.06, 0.5], ids=["fitted", "zoomed"])
def test_a_range_that_showed_every_row_still_does_and_a_zoom_is_kept(user, tmp_path, right):
    rows = np.arange(60)
    inputs = Inputs.of_numbers(np.column_stack([rows % 2, np.sin(rows), rows]))
    dataset = Dataset(inputs, rows % 3 % 2, ("a", "b"), rows % 4 == 0, source="table")
    workspace, saved = user.window.defaults.with_dataset(dataset), Viewport(-0.06, right, -1.2, 1.2)
    place = replace(TabPlace(workspace.job("Tree", dataset.task), START), viewport=saved, equal_scales=False)
    save(tmp_path / "a.fitscope", Contents(Snapshot(workspace, "Tree", dataset.task, {"Tree": place})))
    open_file(user, tmp_path / "a.fitscope")
    shown, drawn = user.tab.canvas.shown, user.dataset.coordinates
    assert not saved.holds(drawn)
    assert shown.holds(drawn) if right > 1 else shown == pytest.approx(saved)
