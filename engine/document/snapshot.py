"""A workspace and the user's place in it, to and from plain JSON data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, get_args

from ..arrays import Array
from ..core.learner import Learner
from ..core.model import Model
from ..data.tasks import CLASSIFICATION, TASKS
from ..data.viewport import Viewport, is_range
from ..errors import InputError
from ..experiments.record import ExperimentRecord
from ..optimizers.settings import descent_settings
from ..playback.frames import END, Job, Position
from ..playback.stepping import Unit
from ..playback.stored import StoredModel
from ..storage.entry import Entry, too_new
from ..storage.plain import ArrayStore, pack, unpack
from .datasets import read_dataset, read_examples, write_dataset, write_examples
from .origins import read_origin, write_origin
from .pins import MOST_KEPT_RUNS, with_kept_runs
from .view_state import ViewState
from .views import read_view, write_view
from .workspace import Pin, Settings, Workspace

_KEYS = ("tab", "task", "screen", "pins", "data", "tabs", "examples", "line_up", "projected", "views")


@dataclass(frozen=True)
class TabPlace:
    """Where one tab's playhead and canvas are."""

    job: Job  # what the tab was showing
    playhead: Position
    steps_per_epoch: int = 0  # of the run in which the playhead was set; 0 for this job's
    unit: Unit = "step"
    viewport: Viewport | None = None  # None fits the data
    equal_scales: bool = True
    model: Model | StoredModel | None = None

    def suited_to(self, job: Job) -> "TabPlace":
        """Without whatever a change of data or settings has made untrue."""
        if job == self.job:
            return self
        old, new = (
            (data.task, data.inputs.names, data.projection, data.recipe and data.recipe.preset)
            for data in (self.job.dataset, job.dataset)
        )
        return replace(self, job=job, model=None, viewport=self.viewport if old == new else None)


@dataclass(frozen=True)
class Snapshot:
    workspace: Workspace
    tab: str
    task: str
    places: Mapping[str, TabPlace] = field(default_factory=dict)  # by tab; one that was never shown has none
    screen: str | None = None  # the title of the tab in view, if that is not a learner's
    experiments: tuple[ExperimentRecord, ...] = ()  # the one on show is last; a file has them in a section of their own
    views: Mapping[str, ViewState] = field(default_factory=dict)  # by the title of any tab that has been shown


def snapshot_to_data(snapshot: Snapshot, store: ArrayStore | None = None) -> dict[str, Any]:
    """Data that `json.dumps` takes. With a `store`, long arrays go there and the data points to them."""
    workspace = snapshot.workspace
    tree: dict[str, Any] = {
        "tab": snapshot.tab,
        "task": snapshot.task,
        "screen": snapshot.screen,
        "pins": [{"tab": pin.tab, "learner": write_learner(pin.learner)} for pin in workspace.pins],
        "data": {task: write_dataset(dataset) for task, dataset in workspace.datasets.items()},
        "tabs": {tab: _write_tab(workspace, tab, snapshot.places.get(tab)) for tab in workspace.learners},
    }
    if workspace.examples:
        tree["examples"] = {task: write_examples(each) for task, each in workspace.examples.items()}
    if workspace.line_up:
        tree["line_up"] = list(workspace.line_up)
    if workspace.projected:
        tree["projected"] = {title: list(names) for title, names in workspace.projected.items()}
    if snapshot.views:
        tree["views"] = {title: write_view(view) for title, view in snapshot.views.items()}
    return pack(tree, store)


def snapshot_from_data(data: Any, defaults: Workspace, stored_bytes: Array | None = None) -> Snapshot:
    """`defaults` has the tabs and learners that exist, and supplies what the data leaves out. Raises `InputError`."""
    entry = Entry(unpack(data, stored_bytes)).only(*_KEYS)
    given = entry["data"].only(*TASKS).items()
    datasets = {**defaults.datasets, **{task: read_dataset(each, task) for task, each in given.items()}}
    tabs = entry.get("tabs", {}).only(*defaults.learners).items()
    learners, origins = dict(defaults.learners), {}
    data_settings: dict[tuple[str, str], Settings] = {}
    before_by_hand: dict[tuple[str, str], Settings] = {}
    for tab, each in tabs.items():
        each.only("learners", "data_settings", "before_by_hand", "origins", "kept_runs", "place")
        learners[tab] = _read_learners(each.get("learners", []), learners[tab])
        data_settings |= _read_settings_by_task(each.get("data_settings", {}), learners[tab])
        before_by_hand |= _read_settings_by_task(each.get("before_by_hand", {}), learners[tab])
        for task, origin in each.get("origins", {}).only(*TASKS).items().items():
            origins[tab, task] = read_origin(origin)
    pins = tuple(_read_pin(each, defaults) for each in entry.get("pins", []).each())
    examples = {task: read_examples(each) for task, each in entry.get("examples", {}).only(*TASKS).items().items()}
    line_up = tuple(dict.fromkeys(each.one_of(learners) for each in entry.get("line_up", []).each()))
    listed = entry.get("projected", {}).items()
    projected = {title: tuple(name.text() for name in names.each()) for title, names in listed.items()}
    workspace = Workspace(
        datasets, learners, origins, pins, data_settings, examples, line_up, projected, before_by_hand
    )
    for tab, each in tabs.items():
        listed_runs = each.get("kept_runs", []).up_to(MOST_KEPT_RUNS, "kept runs")
        workspace = with_kept_runs(workspace, tab, [read_learner(run, learners[tab]) for run in listed_runs])
    places = {tab: _read_place(each["place"], workspace, tab) for tab, each in tabs.items() if "place" in each.value}
    tab = entry.get("tab", next(iter(learners))).one_of(learners)
    task = entry.get("task", CLASSIFICATION).one_of(TASKS)
    views = {title: read_view(each) for title, each in entry.get("views", {}).items().items()}
    return Snapshot(workspace, tab, task, places, entry.get("screen").maybe(Entry.text), views=views)


def _read_settings_by_task(entry: Entry, learners: tuple[Learner[Any], ...]) -> dict[tuple[str, str], Settings]:
    """Some settings of some of these learners, by the learner's title and the task."""
    found: dict[tuple[str, str], Settings] = {}
    for task, listed in entry.only(*TASKS).items().items():
        for item in listed.each():
            learner = read_learner(item, learners)
            item.require(task in learner.tasks, f"a learner that can do {task}")
            names = [name for name in item.get("settings", {}).value if name != "task"]
            found[learner.title, task] = {name: getattr(learner, name) for name in names}
    return found


def _write_tab(workspace: Workspace, tab: str, place: TabPlace | None) -> dict[str, Any]:
    tree: dict[str, Any] = {"learners": [write_learner(learner) for learner in workspace.learners[tab]]}
    titles = [learner.title for learner in workspace.learners[tab]]
    for key, by_learner in (("data_settings", workspace.data_settings), ("before_by_hand", workspace.before_by_hand)):
        for task, title in product(TASKS, titles):
            if (title, task) in by_learner:
                listed = tree.setdefault(key, {}).setdefault(task, [])
                listed.append({"name": title, "settings": dict(by_learner[title, task])})
    if origins := {task: write_origin(origin) for (owner, task), origin in workspace.origins.items() if owner == tab}:
        tree["origins"] = origins
    if tab in workspace.kept_runs:
        tree["kept_runs"] = [_write_kept_run(way) for way in workspace.kept_runs[tab]]
    if place:
        tree["place"] = _write_place(place.suited_to(workspace.job(tab, place.job.dataset.task)))
    return tree


def write_learner(learner: Learner[Any]) -> dict[str, Any]:
    return {"name": learner.title, "settings": {each.name: getattr(learner, each.name) for each in learner.settings()}}


def _write_kept_run(way: Learner[Any]) -> dict[str, Any]:
    return {"name": way.title, "settings": {each.name: getattr(way, each.name) for each in descent_settings(way)}}


def _read_pin(entry: Entry, defaults: Workspace) -> Pin:
    tab = entry.only("tab", "learner")["tab"].one_of(defaults.learners)
    return Pin(tab, read_learner(entry["learner"], defaults.learners[tab]))


def _read_learners(entry: Entry, defaults: tuple[Learner[Any], ...]) -> tuple[Learner[Any], ...]:
    learners = [read_learner(each, defaults) for each in entry.each()]
    names = {learner.title for learner in learners}
    entry.require(len(names) == len(learners), "different learners")
    return (*learners, *(default for default in defaults if default.title not in names))


def read_learner(entry: Entry, defaults: tuple[Learner[Any], ...]) -> Learner[Any]:
    name = entry.only("name", "settings")["name"].text()
    default = next((learner for learner in defaults if learner.title == name), None)
    if default is None:
        raise too_new(f"this one has no learner called “{name:.60}”")
    settings = entry.get("settings", {}).only(*(setting.name for setting in default.settings()))
    try:
        learner = default.restored(**settings.value)
        for task in learner.tasks:
            learner.for_task(task)
    except InputError as error:
        raise InputError(f"A setting of {default.title} is not allowed. {error}") from None
    return learner


def _write_place(place: TabPlace) -> dict[str, Any]:
    model, playhead, viewport = place.model, place.playhead, place.viewport
    stored = StoredModel.of(model) if isinstance(model, Model) else model
    return {
        "task": place.job.dataset.task,
        "playhead": "end" if playhead == END else {"step": playhead.step, "phase": playhead.phase},
        "steps_per_epoch": place.steps_per_epoch,
        "unit": place.unit,
        "canvas": viewport and {"across": viewport[:2], "up": viewport[2:], "equal_scales": place.equal_scales},
        "model": stored and stored.tree,
    }


def _read_place(entry: Entry, workspace: Workspace, tab: str) -> TabPlace:
    entry.only("task", "playhead", "steps_per_epoch", "unit", "canvas", "model")
    playhead, canvas = entry["playhead"], entry.get("canvas")
    at_end = isinstance(playhead.value, str) and playhead.one_of(["end"])
    return TabPlace(
        workspace.job(tab, entry["task"].one_of(TASKS)),
        END if at_end else Position(playhead["step"].whole(), playhead.get("phase", 0).whole()),
        entry.get("steps_per_epoch", 0).whole(),
        entry.get("unit", "step").one_of(get_args(Unit)),
        canvas.maybe(lambda given: Viewport(*_read_range(given["across"]), *_read_range(given["up"]))),
        canvas.value is None or canvas.get("equal_scales", True).flag(),
        entry.get("model").maybe(lambda given: StoredModel(given.value)),
    )


def _read_range(entry: Entry) -> tuple[float, float]:
    low, high = (end.number(-1e110, 1e110) for end in entry.each(2, 2))
    entry.require(is_range(low, high), "a lower number and then a higher")
    return low, high
