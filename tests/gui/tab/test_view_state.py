"""What a tab shows is data: the widgets set it and mirror it, and no label is part of it."""

import re
from dataclasses import replace
from pathlib import Path

from engine.document.view_state import TOOL_IDS, ViewState
from engine.lessons.files import load_lesson
from gui.learners.regression import squares
from gui.shell.registry import VIEWS
from gui.tab.canvas.tools import TOOLS, WhyTool
from gui.tab.cost import CostPage
from gui.tab.judging.thresholds import ThresholdsPage
from gui.tab.panels import progress_card
from tests.gui.shell.test_render_views import document, render

ROOT = Path(__file__).parents[3]


def test_clicks_change_the_state_and_the_state_changes_the_widgets(user):
    user.open_tab("Regression")
    tab, context, page = user.tab, user.tab.context, user.tab.view.squares
    first = context.view
    assert first == ViewState(page="squares", chart="loss", switches=("sse",), tool="brush")
    for control in (page.drawn.buttons["sst"], page.as_squares, tab.inside.chooser.buttons["cost"], tab.data.truth):
        user.click(control)
    user.click(tab.judge_button)
    changed = context.view
    assert changed == replace(
        first, card="judge", page="cost", judge_page="scores", switches=("sst", "as_squares"), truth=True
    )
    context.show_view(first)
    assert page.isVisible() and page.drawn.value == "sse"
    assert not any(each.isChecked() for each in (page.as_squares, tab.judge_button, tab.data.truth))
    context.show_view(changed)
    assert tab.judge.isVisible() and page.as_squares.isChecked() and tab.canvas.shows_truth


def test_what_is_not_on_offer_gives_way_to_what_is_shown(user):
    shown = user.tab.context.view
    user.tab.context.change_view(page="predicted", chart="nothing", tool="nothing")
    assert user.tab.context.view == shown


def test_every_id_is_in_the_manual_and_names_one_view_of_its_tab(user):
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "lessons.md").read_text("utf-8").split("### Ids")[1]))
    assert tuple(tool.id for tool in TOOLS) == TOOL_IDS
    for view in VIEWS:
        user.open_tab(view.title)
        ids = [*(page.id for page in user.tab.view.pages), *user.tab.progress.chooser.buttons, "canvas", "arithmetic"]
        assert len(set(ids)) == len(ids) and set(ids[:-2]) <= documented


def test_rewording_labels_breaks_no_lesson_and_no_render_command(open_window, monkeypatch, tmp_path):
    for owner in (squares.SquaresPage, CostPage, ThresholdsPage, WhyTool):
        monkeypatch.setattr(owner, "title", f"New {owner.__name__[:3]}")
    monkeypatch.setitem(squares.SUMS, "sst", ("TSS", "Σ(y − ȳ)²", "total"))
    monkeypatch.setitem(progress_card._TITLES, "weights", "Numbers")
    user = open_window()
    arguments = document(user, tmp_path / "a.fitscope", "Logistic", False)
    for name, card, view_id in ("Cost", "inside", "cost"), ("Weights", "progress", "weights"), ("ROC", "judge", "roc"):
        assert render(user, [*arguments, "--view", name]) is None and getattr(user.tab, card).view_id == view_id
    assert render(user, [*arguments, "--view", "New Cos"]) is None and user.tab.inside.isVisible()

    lessons, kept = user.window.lessons, ROOT / "tests" / "engine" / "lessons"
    lessons.start(load_lesson(kept / "format-1.fitlesson", user.window.defaults), 1)
    assert user.tab.view.squares.drawn.buttons["sst"].text() == "TSS" and user.tab.view.squares.drawn.value == "sst"
    lessons.start(load_lesson(kept / "format-2.fitlesson", user.window.defaults), 0)
    visit = lessons.panel.visit
    user.settle()
    assert isinstance(user.tab.canvas.tool, WhyTool) and user.tab.progress.chart.subject == "weights"
    assert not visit.trouble and not visit.done
    user.click(user.tab.view.squares.drawn.buttons["ssr"])
    user.wait_until(lambda: visit.done)
