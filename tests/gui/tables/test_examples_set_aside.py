"""Rows in Predict outlast data with other inputs."""

from engine.document.files import Contents, load, save
from tests.gui.tables.test_tables import IRIS, sample, type_cell


def test_rows_come_back_with_their_inputs_after_others_were_typed_and_saved(user, tmp_path):
    user.open_tab("Logistic")
    user.click(user.tab.data.predict)
    card = user.tab.predictions
    type_cell(user, card.table, 0, 1, "0.125")
    sample(user, IRIS, "Logistic")
    assert "are kept" in card.notes.text()
    type_cell(user, card.table, 0, 1, "7.5")
    save(tmp_path / "a.fitscope", Contents(user.window.snapshot()))
    user.window.restore(load(tmp_path / "a.fitscope", user.window.defaults).snapshot)
    user.preset("moons")
    assert card.model.index(0, 1).data() == "0.125"
    type_cell(user, card.table, 0, 1, "0.25")
    sample(user, IRIS, "Logistic")
    assert card.model.index(0, 1).data() == "7.5"
    assert len(user.window.document.workspace.examples["classification"].set_aside) == 1
