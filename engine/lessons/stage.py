"""A page's scene: what the window shows, to and from the few keys that a lesson gives it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from ..comparison.pinning import MOST_PINS
from ..core.learner import Learner
from ..core.settings import Setting
from ..data.dataset import Dataset
from ..data.tasks import CLASSIFICATION, REGRESSION
from ..data.viewport import Viewport, is_range
from ..document.pins import MOST_KEPT_RUNS, with_kept_runs
from ..document.snapshot import Snapshot, TabPlace, snapshot_from_data
from ..document.view_state import BESIDE_WORKING, FEWEST_DIGITS, INSIDE, JUDGE, MOST_DIGITS_SHOWN, TOOL_IDS, ViewState
from ..document.workspace import Pin, Workspace
from ..errors import InputError
from ..explain.expression import Mark
from ..playback.frames import END, START, Job, Position
from ..playback.stepping import Unit
from ..storage.entry import Entry, damaged
from .points import DATA_KEYS, SOURCES, read_data
from .spelling import known, one_or_more, with_keys

Keys = dict[str, Any]
NONE = "none"  # TOML has no null
SCREENS = ("Compare", "Experiments")
TURNED_OFF = {"switches": [], "pins": [], "truth": False}  # how a change turns off what its base turns on
_OF_A_LEARNER = ("learner", "settings", "view", "switches", "select", "unit", "kept_runs")
_OF_THE_VIEW = ("chart", "judge", "tool", "truth", "why", "experiment", "enlarge", "working", "digits")
_PREDICTED = "predicted"  # in version 1, the page that showed what Rows shows for a regression
_KEYS = ("tab", "screen", "task", "pins", "playhead", "canvas", *DATA_KEYS, *_OF_A_LEARNER, *_OF_THE_VIEW)


@dataclass(frozen=True, eq=False)
class Stage:
    """A scene that has been read: the document to show, and what is open in it."""

    snapshot: Snapshot
    view: ViewState
    data_keys: Keys = field(default_factory=dict)  # those of its scene that give its data and first weights

    @property
    def title(self) -> str:
        """Of the tab or screen in view."""
        return self.snapshot.screen or self.snapshot.tab

    @property
    def place(self) -> TabPlace:
        return self.snapshot.places[self.snapshot.tab]

    @property
    def job(self) -> Job:
        return self.place.job


def overlaid(base: Keys, changes: Keys) -> Keys:
    """Other data drops the base's data keys, and another tab or learner drops its settings."""
    dropped = set(DATA_KEYS) if changes.keys() & SOURCES else set()
    if any(key in changes and changes[key] != base.get(key) for key in ("tab", "learner")):
        dropped.update(_OF_A_LEARNER)
    kept = {key: value for key, value in base.items() if key not in dropped}
    if isinstance(kept.get("settings"), dict) and isinstance(changes.get("settings"), dict):
        return {**kept, **changes, "settings": kept["settings"] | changes["settings"]}
    return kept | changes


class StageReader:
    """Scenes with the same data share one data set, so that turning a page does not start its run again."""

    def __init__(self, defaults: Workspace, stored: Mapping[str, str]) -> None:
        self._defaults, self._stored = defaults, stored
        self._workspaces: dict[str, Workspace] = {}
        self._datasets: dict[str, Dataset] = {}

    def read(self, keys: Keys) -> Stage:
        scene = with_keys(Entry(keys, "scene"), _KEYS, "scene key")
        workspace = scene.get("stored").maybe(self._unpack) or self._defaults
        tab, learner = _read_learner(scene, workspace)
        task = scene.get("task", learner.tasks[0]).one_of((CLASSIFICATION, REGRESSION))
        signature = repr([task, *(keys.get(key) for key in DATA_KEYS)])
        if signature not in self._datasets:
            self._datasets[signature] = read_data(scene, workspace.datasets[task])
        dataset = self._datasets[signature]
        if keys.get("view") == _PREDICTED and dataset.classes is None:
            dataset = replace(dataset, projection=replace(dataset.projection, rows=True))
        screen = scene.get("screen").maybe(lambda given: known(given.text(), SCREENS, "screen"))
        if dataset.task not in learner.tasks and not screen:
            raise InputError(f"{learner.title} cannot learn from {dataset.task} data.")
        same_split = not keys.keys() & {"preset", "points", "seed", "test_share"}
        workspace = workspace.with_dataset(dataset, same_split).with_learner(tab, learner)
        workspace = replace(workspace, line_up=())  # a page has only the pins that it names
        kept = scene.get("kept_runs", []).up_to(MOST_KEPT_RUNS, "kept runs")
        workspace = with_kept_runs(workspace, tab, [_with_settings(learner, each) for each in kept])
        if "pins" in keys:
            listed = scene["pins"].up_to(MOST_PINS, "pins")
            given = (with_keys(pin, ("tab", "learner", "settings"), "pin key") for pin in listed)
            workspace = replace(workspace, pins=tuple(Pin(*_read_learner(pin, self._defaults)) for pin in given))
        viewport = scene.get("canvas").maybe(_read_viewport)
        place = TabPlace(
            workspace.job(tab, dataset.task),
            _read_playhead(scene.get("playhead", "end")),
            unit=scene.get("unit", "step").one_of(get_args(Unit)),
            viewport=viewport,
            equal_scales=viewport is None or dataset.source is None,
        )
        data_keys = {key: keys[key] for key in DATA_KEYS if key in keys} | {"task": dataset.task}
        return Stage(Snapshot(workspace, tab, dataset.task, {tab: place}, screen), _read_view(scene), data_keys)

    def _unpack(self, entry: Entry) -> Workspace:
        name = known(entry.text(), self._stored, "stored data")
        if name not in self._workspaces:
            try:
                data = json.loads(self._stored[name])
            except (ValueError, RecursionError):
                raise damaged(f"the stored data “{name:.60}” is cut short or garbled") from None
            self._workspaces[name] = snapshot_from_data(data, self._defaults).workspace
        return self._workspaces[name]


def _read_learner(entry: Entry, workspace: Workspace) -> tuple[str, Learner[Any]]:
    tab = known(entry["tab"].text(), workspace.learners, "tab")
    learners = {learner.title: learner for learner in workspace.learners[tab]}
    learner = learners[known(entry.get("learner", next(iter(learners))).text(), learners, "learner on this tab")]
    return tab, _with_settings(learner, entry.get("settings", {}))


def _with_settings(learner: Learner[Any], entry: Entry) -> Learner[Any]:
    settings = {setting.name: setting for setting in learner.settings()}
    given = with_keys(entry, settings, f"setting of {learner.title}").value
    learner = learner.restored(**{name: _setting_value(settings[name], value) for name, value in given.items()})
    for task in learner.tasks:
        learner.for_task(task)
    return learner


def _setting_value(setting: Setting, value: Any) -> Any:
    return None if value == NONE and None in setting.kind.options() else value


def _read_playhead(entry: Entry) -> Position:
    if isinstance(entry.value, str):
        return END if entry.one_of(("start", "end")) == "end" else START
    parts = entry.each(2, 2) if isinstance(entry.value, list) else [entry]
    return Position(*(part.whole() for part in parts))


def _read_viewport(entry: Entry) -> Viewport:
    left, right, bottom, top = (side.number() for side in entry.each(4, 4))
    ordered = is_range(left, right) and is_range(bottom, top)
    entry.require(ordered, "left, right, bottom and top, with each lower number first")
    return Viewport(left, right, bottom, top)


def _read_view(scene: Entry) -> ViewState:
    why = scene.get("why").maybe(lambda given: [side.number() for side in given.each(2, 2)])
    judge_page = scene.get("judge").maybe(Entry.text)
    return ViewState(
        card=JUDGE if judge_page else INSIDE,
        page=scene.get("view").maybe(Entry.text),
        judge_page=judge_page,
        chart=scene.get("chart").maybe(Entry.text),
        switches=tuple(one_or_more(scene.get("switches", []))),
        tool=scene.get("tool").maybe(lambda given: known(given.text(), TOOL_IDS, "tool")),
        truth=scene.get("truth", False).flag(),
        why=(why[0], why[1]) if why else None,
        selected=scene.get("select").maybe(lambda given: Mark("weight", given.whole())),
        experiment=scene.get("experiment").maybe(Entry.text),
        working=scene.get("working").maybe(lambda given: given.one_of(BESIDE_WORKING)),
        digits=scene.get("digits", ViewState.digits).whole(FEWEST_DIGITS, MOST_DIGITS_SHOWN),
        enlarged=scene.get("enlarge").maybe(Entry.text),
    )
