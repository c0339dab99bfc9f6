"""`fitscope render --view`, for every view of every tab. One window serves them all, as a process each is slow."""

import re
from dataclasses import replace

import pytest
from PIL import Image

import main
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_summary import TableSummary
from engine.document.files import Contents, save
from engine.document.snapshot import Snapshot
from engine.document.workspace import Pin, with_table
from engine.tables import read_pasted
from gui.export.figures import figures_of
from gui.shell.registry import SCREENS, VIEWS
from gui.shell.render import rendering

TABS = [each.title for each in (*VIEWS, *SCREENS)]
TABLE = "a,b,c,size,kind\n" + "".join(
    f"{i % 7}.5,{i * 3 % 11}.25,{'uv'[i % 2]},{i % 7 + i % 3}.1,{'PQ'[i % 7 > 3]}\n" for i in range(32)
)


def document(user, path, tab, table):
    workspace = user.window.defaults
    for target in ("size", "kind") if table else ():
        workspace = with_table(
            workspace, ImportPreview.of(TableSummary.of(read_pasted(TABLE)), ImportChoices(target), "table").dataset
        )
    pins = tuple(Pin(title, workspace.learner(title)) for title in ("Tree", "kNN"))
    save(path, Contents(Snapshot(replace(workspace, pins=pins), "Perceptron", "classification")))
    return [str(path), "--tab", tab, "--width", "200", "--out", str(path.with_suffix(".png"))]


def render(user, arguments):
    """The cause of a failure, or None."""
    outcome, exporter = [], user.window.exports.exporter
    exporter.start(rendering(user.window, exporter, main.render_options(arguments)), outcome.append, outcome.append)
    user.wait_until(lambda: outcome, 60)
    return outcome[0]


def close_judge(user):
    if user.tab.judge_button.isChecked():
        user.tab.judge_button.click()


@pytest.mark.parametrize("table", [False, True], ids=["drawing", "table"])
@pytest.mark.parametrize("tab", TABS)
def test_every_view_that_is_listed_is_drawn(user, tmp_path, tab, table):
    arguments, picture = document(user, tmp_path / "a.fitscope", tab, table), tmp_path / "a.png"
    listing = render(user, [*arguments, "--view", "Nothing"]).partition("There are: ")[2].removesuffix(".")
    views = re.split(r", (?=[A-Z])", listing)
    assert "Whole tab" in views and (user.window.screen_in_view or {"Canvas", "Loss", "Scores", "Folds"} <= set(views))
    for view in views:
        close_judge(user)
        assert render(user, [*arguments, "--view", view.lower()]) is None, view
        page = user.window.screen_in_view or user.tab
        assert figures_of(page)["Scores"].source is page.judge if view == "Judge" else view in figures_of(page)
        with Image.open(picture) as image:
            assert image.width == 200
        picture.unlink()


def test_a_judging_page_is_of_the_finished_model_unless_a_place_is_given(user, tmp_path):
    arguments = [*document(user, tmp_path / "a.fitscope", "Perceptron", True), "--view", "Confusion"]
    assert render(user, arguments) is None and user.picture.step.index == user.tab.player.frame.length
    close_judge(user)
    assert render(user, [*arguments, "--at", "start"]) is None and user.picture.step.index == 0
