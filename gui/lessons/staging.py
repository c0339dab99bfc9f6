"""Puts a lesson's scene on the real window, and reads off what is open there."""

from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from engine.errors import InputError
from engine.explain.expression import Mark
from engine.lessons.stage import Look, Stage
from gui.experiments.screen import ExperimentsScreen
from gui.files.actions import finish_typing
from gui.files.places import go_to_place
from gui.tab.learner_tab import LearnerTab
from gui.widgets.segments import Segments

if TYPE_CHECKING:
    from gui.shell.window import MainWindow


def look_of(tab: LearnerTab) -> Look:
    page, mark, why = tab.inside.page.widget, tab.context.spotlight.selected, tab.canvas.why_place
    chosen = [each.buttons[each.value].text() for each in page.findChildren(Segments) if each.value in each.buttons]
    ticked = [box.text() for box in page.findChildren(QCheckBox) if box.isChecked()]
    return Look(
        tab.inside.chooser.value,
        (*chosen, *ticked),
        tab.progress.chooser.value,
        tab.judge.chooser.value if tab.judge and tab.judge_button.isChecked() else None,
        tab.canvas.tool.title,
        tab.canvas.shows_truth,
        (float(why[0]), float(why[1])) if why else None,
        mark.key if mark and mark.kind == "weight" and isinstance(mark.key, int) else None,
    )


def look_in(window: "MainWindow") -> Look:
    screen = window.screen_in_view
    if screen is None:
        return look_of(window.tab)
    return Look(experiment=screen.experiment.name if isinstance(screen, ExperimentsScreen) else None)


def _choose(segments: Segments, text: str | None) -> bool:
    """None is the first. False if there is no such choice."""
    segment = next((each for each in segments.buttons.values() if text in (None, each.text())), None)
    if segment and not segment.isChecked():
        segment.click()
    return segment is not None


def _open_cards(tab: LearnerTab, look: Look) -> list[str]:
    if tab.reference and tab.reference.isVisible():
        tab.show_reference()
    for toggle in (tab.data.values, tab.data.predict):
        if toggle.isChecked():
            toggle.click()
    if tab.judge_button.isChecked() != bool(look.judge):
        place = tab.player.goal, tab.player.goal_epoch, tab.player.stored
        tab.judge_button.click()
        tab.player.resume(*place)  # opening the judge sends an unstarted run to its end
    choices = [(tab.inside.chooser, look.view), (tab.progress.chooser, look.chart)]
    choices += [(tab.judge.chooser, look.judge)] if tab.judge and look.judge else []
    return [str(text) for segments, text in choices if not _choose(segments, text)]


def _set_switches(tab: LearnerTab, look: Look) -> None:
    page = tab.inside.page.widget
    for segments in page.findChildren(Segments):
        for text in look.switches:
            _choose(segments, text)
    document, workspace = tab.context.document, tab.context.document.workspace
    for box in page.findChildren(QCheckBox):
        if box.isChecked() != (box.text() in look.switches):
            box.click()
            if document.workspace is not workspace:  # it stands for a setting, and the scene has given those
                document.history.undo()


def show_look(tab: LearnerTab, look: Look, switches: bool = True) -> list[str]:
    """Returns the views that the tab does not have."""
    missing = _open_cards(tab, look)
    if switches:
        _set_switches(tab, look)
    if look.tool:
        _choose(tab.canvas_card.tools, look.tool)
    if tab.data.truth.isChecked() != look.truth:
        tab.data.truth.setChecked(look.truth)
        tab.canvas.show_truth(look.truth)
    tab.canvas.ask_why(look.why)
    tab.context.spotlight.select(None if look.select is None else Mark("weight", look.select))
    return missing


def _finish(window: "MainWindow", stage: Stage) -> list[str]:
    screen, name = window.screen_in_view, stage.look.experiment
    if screen is None:
        return show_look(window.tab, stage.look)
    if name and isinstance(screen, ExperimentsScreen):
        with suppress(InputError):
            screen.run(name, textbook=False)
            return []
        return [name]
    return []


def set_stage(window: "MainWindow", stage: Stage) -> list[str]:
    """Replaces the document and its history, so the user's work must be set aside. Returns the missing views."""
    assert window.files.aside.work is not None
    finish_typing()
    window.restore(stage.snapshot)
    missing = _finish(window, stage)
    window.document.history.clear()
    (window.screen_in_view or window.tab.canvas).setFocus()  # so that the keys that a page names work at once
    return missing


def move_to(window: "MainWindow", stage: Stage, title: str) -> None:
    """As an edit, which can be undone, and which leaves the old loss curve behind as any edit does."""
    finish_typing()
    snapshot, document = stage.snapshot, window.document
    document.edit(title, snapshot.workspace)
    if snapshot.screen:
        document.go_to_screen(snapshot.screen, snapshot.task)
    else:
        document.go_to(snapshot.tab, snapshot.task)
        ghost = window.tab.progress.chart.ghost
        go_to_place(window.tab, stage.place)
        window.tab.progress.chart.ghost = ghost
    _finish(window, stage)
