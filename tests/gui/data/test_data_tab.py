"""The Data tab: its cards, its edits, and the leaks that it points out."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.data.split import split
from engine.document.files import Contents, load, save
from gui.export.figures import figures_of
from gui.export.formats import as_image
from tests.gui.data.user import DataUser
from tests.gui.tables.test_tables import accept, done, paste

RNG = np.random.default_rng(0)
SHIP = "name,deck,fare,age,survived\n" + "".join(
    f"N{i},{i % 3 + 1},{RNG.lognormal(3):.2f},{'' if i % 9 == 0 else RNG.integers(1, 70)},{RNG.choice(['no', 'yes'])}\n"
    for i in range(60)
)
NOISE = [f"{a:.4f},{b:.4f},{RNG.choice(['P', 'Q'])}" for a, b in RNG.normal(size=(60, 2))]


def opened(user, text):
    paste(user, text)
    accept(user)
    return DataUser(user)


def test_the_header_fits_a_small_window_and_columns_leads_here(user):
    user.window.resize(1280, 720)
    paste(user, SHIP)
    accept(user)
    user.press("Columns")
    assert user.window.document.screen == "Data" and user.window.width() == 1280
    for bar in (user.window.tab_bar, user.window.screen_bar):
        assert bar.width() >= bar.sizeHint().width()


def test_each_edit_is_undone_alone_and_keeps_the_split(user):
    data = opened(user, SHIP)
    states = [data.dataset]
    for edit in (
        lambda: data.choose("Choose how deck is", "Categories"),
        lambda: data.choose("Choose how fare is", "Logarithm of the numbers"),
        lambda: data.choose("Choose how the gaps in age", "A gap becomes the training mean"),
        lambda: data.use("Use name"),
        lambda: data.choose("Choose how name is", "Word counts"),
        lambda: data.pick(data.screen.target.positive, "no"),
        lambda: data.use("Leave out age"),
    ):
        edit()
        states.append(data.dataset)
    inputs = data.dataset.inputs
    assert inputs.names == ("name", "deck", "fare") and data.dataset.positive_class == 0
    assert (inputs.sentences, inputs.categories, inputs.logged) == ((0,), (1,), (2,))
    assert states[3].inputs.treatment(2).gaps == "mean" and (data.dataset.is_test == states[0].is_test).all()
    for state in reversed(states[:-1]):
        data.undo()
        assert data.dataset is state is data.screen.context.overview.dataset


def test_quick_clicks_all_count_and_the_last_input_stays(user):
    data = opened(user, SHIP)
    tips = data.tips()
    for name in ("deck", "fare", "age"):
        QTest.mouseClick(data.grid.viewport(), Qt.MouseButton.LeftButton, pos=tips[f"Leave out {name}"].toPoint())
    data.settle()
    assert data.dataset.inputs.names == ("age",)
    assert data.screen.findings.sentences == ["Learning needs at least one input."]
    data.press("OK")
    assert not data.screen.findings.isVisible()


def test_the_scatter_shows_training_rows_of_the_chosen_columns_and_is_saved(user, tmp_path):
    data = opened(user, SHIP)
    data.press("Correlations")
    data.use("deck and fare", data.screen.relations.matrix)
    cloud = data.screen.scatter.plot.cloud
    assert cloud.titles == ("fare", "deck") and cloud.rows.tolist() == np.flatnonzero(~data.dataset.is_test).tolist()
    data.pick(data.screen.scatter.up, "age")
    save(tmp_path / "a.fitscope", Contents(user.window.snapshot()))
    data.use("Plot deck")
    assert data.screen.scatter.plot.cloud.titles == ("deck", "survived")
    user.window.restore(load(tmp_path / "a.fitscope", user.window.defaults).snapshot)
    data.settle()
    assert data.screen.scatter.plot.cloud.titles == ("fare", "age")
    assert list(figures_of(data.screen)) == ["Columns", "Scatter", "Correlations", "Whole tab"]


def test_an_exported_scatter_has_a_key_to_the_classes(user, monkeypatch):
    data, written = opened(user, SHIP), []
    monkeypatch.setattr("gui.export.figures.write", lambda painter, place, text, **style: written.append(text))
    as_image(figures_of(data.screen)["Scatter"], 400)
    assert written == list(data.dataset.classes)


def test_the_table_can_be_seen_and_typed_in(user):
    data = opened(user, "x,z,y\n1,a,2.5\n2,b,3.5\n4,a,9.5")
    assert "a: 2 rows, with a mean y of 6" in data.tips()
    data.press("See the table")
    data.press("Add point")
    data.enter("7")
    data.press("Done")
    assert "7: 1 row, with a mean y of 3.5" in data.tips()
    data.press("Clear")
    assert data.tips() == {} and data.screen.scatter.plot.cloud is None


def test_only_the_cards_in_view_are_painted(user):
    header = ",".join([*(f"g{i}" for i in range(300)), "class"])
    rows = [",".join([*map(str, RNG.integers(0, 9, 300)), "PQ"[i % 2]]) for i in range(12)]
    data = opened(user, "\n".join([header, *rows]))
    assert sum(tip.startswith("Leave out") for tip in data.tips()) < 30
    QTest.keyClick(data.grid.bar, Qt.Key.Key_End)
    data.use("Leave out g299")
    assert "g299" not in data.dataset.inputs.names and "Use g299 as an input" in data.tips()


@pytest.mark.parametrize("where", ["preview", "tab"])
def test_one_click_leaves_out_an_input_that_gives_the_target_away(user, where):
    preview = paste(user, "\n".join(["alias,a,b,class", *(f"is {row[-1]},{row}" for row in NOISE)]))
    assert preview.sentences[0].startswith("“alias” gives “class” away")
    if where == "preview":
        user.click(preview.answers[0])
        done(user)
    accept(user)
    data = DataUser(user)
    if where == "tab":
        data.press("Leave it out")
    assert data.dataset.inputs.names == ("a", "b") and not data.screen.findings.isVisible()


def test_copies_are_pointed_out_kept_together_and_dropped(user):
    preview = paste(user, "\n".join(["a,b,class", *NOISE, *NOISE]))
    assert preview.sentences[0].startswith("60 rows are exact copies of others. Each stays with its twin")
    accept(user)
    data = DataUser(user)
    parted = replace(data.dataset, is_test=split(data.dataset.target, 0.25, 0))  # as an older document has it
    data.screen.context.edit_data("Split", parted, same_split=False)
    data.settle()
    assert "test scores are too good" in data.screen.findings.sentences[0]
    data.press("Keep them on one side")
    assert data.dataset.is_test.any() and (data.dataset.is_test[:60] == data.dataset.is_test[60:]).all()
    data.press("Drop the copies")
    assert len(data.dataset) == 60 and not data.screen.findings.isVisible()
