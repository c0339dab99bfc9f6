"""Puts a lesson's scene on the real window, and reads off what is open there."""

from dataclasses import replace

from engine.document.snapshot import Snapshot
from engine.document.view_state import ViewState
from engine.errors import InputError
from engine.lessons.stage import Stage
from engine.playback.frames import END
from gui.experiments.screen import ExperimentsScreen
from gui.files.actions import finish_typing
from gui.tab.places import go_to_place
from gui.tab.window import TabWindow


def scene_in(window: TabWindow) -> Snapshot:
    """With the playhead as a step of the run on show. The player may still count in an earlier run's epochs."""
    snapshot, player = window.snapshot(), window.tab.player
    place, picture = snapshot.places.get(snapshot.tab), player.picture
    if place and place.playhead != END and picture and picture.job == player.job and player.up_to_date:
        return replace(snapshot, places={snapshot.tab: replace(place, playhead=picture.position)})
    return snapshot


def view_in(window: TabWindow) -> ViewState:
    screen = window.screen_in_view
    if screen is None:
        return window.tab.context.view
    experiment = screen.experiment.name if isinstance(screen, ExperimentsScreen) else None
    return ViewState(experiment=experiment, enlarged=screen.panes.holder.view.enlarged if screen.panes else None)


def _show_view(window: TabWindow, view: ViewState) -> list[str]:
    """Returns the ids of what was asked for but is not on offer."""
    screen = window.screen_in_view
    if screen is None:
        context = window.tab.context
        context.show_view(view)
        shown = context.view
        names = "page", "chart", "judge_page", "enlarged"
        return [wanted for name in names if (wanted := getattr(view, name)) and wanted != getattr(shown, name)]
    if screen.panes:
        screen.panes.enlarge(view.enlarged)
    if view.experiment and isinstance(screen, ExperimentsScreen):
        try:
            screen.run(view.experiment, textbook=False)
        except InputError:
            return [view.experiment]
    return []


def set_stage(window: TabWindow, stage: Stage) -> list[str]:
    """Replaces the document and its history, so the user's work must be set aside. Returns the missing views."""
    finish_typing()
    window.restore(stage.snapshot)
    window.document.tasks.use_everywhere(stage.snapshot.task)  # a page may send the student to another tab
    missing = _show_view(window, stage.view)
    window.document.history.clear()
    (window.screen_in_view or window.tab.canvas).setFocus()  # so that the keys that a page names work at once
    return missing


def move_to(window: TabWindow, stage: Stage, title: str) -> None:
    """As an edit, which can be undone, and which leaves the old loss curve behind as any edit does."""
    finish_typing()
    snapshot, document = stage.snapshot, window.document
    document.edit(title, snapshot.workspace)
    if snapshot.screen:
        document.go_to_screen(snapshot.screen, snapshot.task)
    else:
        document.go_to(snapshot.tab, snapshot.task)
        earlier_run = window.tab.progress.chart.earlier_run
        go_to_place(window.tab, stage.place)
        window.tab.progress.chart.earlier_run = earlier_run
    _show_view(window, stage.view)
