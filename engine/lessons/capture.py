"""The window's scene as a page's keys."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

from ..core.learner import Learner
from ..document.pins import compared, kept_runs
from ..document.snapshot import Snapshot, snapshot_to_data
from ..document.view_state import ViewState
from ..document.workspace import Workspace
from ..errors import InputError
from ..optimizers.settings import descent_settings
from ..playback.frames import END, START, Position
from ..storage.plain import as_text
from .points import DATA_KEYS, SOURCES, write_data
from .stage import NONE, SCREENS, TURNED_OFF, Keys, Stage

MOST_STORED_CELLS = 500_000


def capture(snapshot: Snapshot, view: ViewState, start: Stage | None = None) -> tuple[Keys, dict[str, str]]:
    """The scene, and any new stored data that it names. Raises `InputError` if the data is too large.

    Data that is still that of `start` is named as it was there, and not stored again.
    """
    workspace, tab = snapshot.workspace, snapshot.tab
    screen = snapshot.screen if snapshot.screen in SCREENS else None
    dataset, origin = workspace.datasets[snapshot.task], workspace.origins.get((tab, snapshot.task))
    keys: Keys = {"screen": screen} if screen else {}
    keys |= _learner_keys(tab, workspace.learner(tab, snapshot.task), workspace)
    stored: dict[str, str] = {}
    if start and start.job.dataset is dataset and start.job.origin is origin:
        data_keys = start.data_keys
    else:
        data_keys = {} if origin else write_data(dataset)
    if not data_keys:
        if (cells := dataset.inputs.values.size) > MOST_STORED_CELLS:
            limit = f"A lesson takes up to {MOST_STORED_CELLS:,}: use a sample of its rows."
            raise InputError(f"The table has {cells:,} values. {limit}")
        dataset = replace(dataset, original=None)  # a lesson is handed out, and unused columns may name people
        kept = Workspace({dataset.task: dataset}, {tab: workspace.learners[tab]} if origin else {}, {})
        data = snapshot_to_data(Snapshot(kept.with_origin(tab, dataset.task, origin), tab, dataset.task))
        text = as_text({"data": data["data"], "tabs": data["tabs"]}).encode(errors="backslashreplace")
        name = sha256(text).hexdigest()[:8]  # pages with the same data share it
        stored, data_keys = {name: text.decode()}, {"stored": name, "task": dataset.task}
    keys |= data_keys
    if screen == "Compare" and (pins := compared(workspace, snapshot.task)):
        keys["pins"] = [_learner_keys(pin.tab, pin.learner, workspace) for pin in pins]
    if ways := kept_runs(workspace, tab):
        keys["kept_runs"] = [{each.name: _plain(getattr(w, each.name)) for each in descent_settings(w)} for w in ways]
    if place := None if screen else snapshot.places.get(tab):
        keys |= {"playhead": _playhead(place.playhead), "unit": place.unit}
        if place.viewport:
            keys["canvas"] = list(place.viewport)
    return keys | _view_keys(view), stored


def changes_since(start: Stage, snapshot: Snapshot, view: ViewState) -> tuple[Keys, dict[str, str]]:
    """What the user has done since `start`, as a task's `show`, and any new stored data.

    It names as little as it can, because whatever it names is left free for the student to change.
    """
    old = capture(start.snapshot, start.view, start)[0]
    new, stored = capture(snapshot, view, start)
    if any(old.get(key) != new.get(key) for key in ("tab", "learner")):
        old = {key: old[key] for key in old.keys() & {*DATA_KEYS, "task", "playhead", "unit"}}
    if any(old.get(key) != new.get(key) for key in SOURCES):
        old = {key: value for key, value in old.items() if key not in DATA_KEYS}
    elif "preset" in new:
        old |= write_data(start.job.dataset)  # with the keys that its scene left to their defaults
    changes = {key: value for key, value in new.items() if old.get(key) != value}
    if "settings" in changes and "settings" in old:
        changes["settings"] = {name: each for name, each in new["settings"].items() if old["settings"][name] != each}
    return changes | {key: off for key, off in TURNED_OFF.items() if key in old and key not in new}, stored


def _view_keys(view: ViewState) -> Keys:
    keys = {
        "view": view.page,
        "switches": list(view.switches) or None,
        "chart": view.chart,
        "judge": view.open_judge_page,
        "tool": view.tool,
        "truth": view.truth or None,
        "why": view.why and [float(side) for side in view.why],
        "select": view.selected_weight,
        "experiment": view.experiment,
        "working": view.working,
        "digits": None if view.digits == ViewState.digits else view.digits,
        "enlarge": view.enlarged,
    }
    return {key: value for key, value in keys.items() if value is not None}


def _learner_keys(tab: str, learner: Learner[Any], workspace: Workspace) -> Keys:
    """Every setting is written, so that the page stays the same if a default changes."""
    settings = {each.name: _plain(getattr(learner, each.name)) for each in learner.settings()}
    named = {"learner": learner.title} if len(workspace.learners[tab]) > 1 else {}
    return {"tab": tab, **named, "settings": settings}


def _plain(value: Any) -> Any:
    return NONE if value is None else [_plain(each) for each in value] if isinstance(value, tuple) else value


def _playhead(position: Position) -> Any:
    return {END: "end", START: "start"}.get(position) or (list(position) if position.phase else position.step)
