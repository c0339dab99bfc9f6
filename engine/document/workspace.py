"""All that the user has made, as one immutable value. Undo swaps one for another."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..core.learner import Learner
from ..core.run import WeightedRun
from ..data.dataset import Dataset
from ..data.example_rows import Examples
from ..data.shape import Shape
from ..errors import InputError
from ..playback.frames import Job, Origin

Settings = Mapping[str, Any]  # values by name
MOST_PROJECTED = 4  # settings in the projector's strip


@dataclass(frozen=True)
class Pin:
    """A learner's settings, kept for comparison."""

    tab: str
    learner: Learner[Any]
    as_pinned: Learner[Any] | None = field(default=None, compare=False)  # before other data changed its settings


@dataclass(frozen=True)
class Workspace:
    """The data, settings and pins of a document.

    `learners` hold the user's settings. `data_settings` override them, and last only as long as the data that they
    suit.
    """

    datasets: Mapping[str, Dataset]  # by task
    learners: Mapping[str, tuple[Learner[Any], ...]]  # by tab; the first is the chosen one
    origins: Mapping[tuple[str, str], Origin] = field(default_factory=dict)  # by tab and task
    pins: tuple[Pin, ...] = ()
    data_settings: Mapping[tuple[str, str], Settings] = field(default_factory=dict)  # by learner's title and task
    examples: Mapping[str, Examples] = field(default_factory=dict)  # to predict; by task, so that all tabs share them
    line_up: tuple[str, ...] = ()  # the tabs whose learners Compare shows until the user pins or unpins one
    projected: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the projector's settings, by learner
    before_by_hand: Mapping[tuple[str, str], Settings] = field(default_factory=dict)  # `data_settings` to go back to
    kept_runs: Mapping[str, tuple[Learner[Any], ...]] = field(default_factory=dict)  # on the Cost view, by tab

    def choices(self, tab: str, preferred: str | None = None) -> list[Learner[Any]]:
        """The tab's learners as they run: on the preferred task if they can, and with its data's settings."""
        return [self._as_run(learner, preferred) for learner in self.learners[tab]]

    def learner(self, tab: str, preferred: str | None = None) -> Learner[Any]:
        return self._as_run(self.learners[tab][0], preferred)

    def _as_run(self, learner: Learner[Any], preferred: str | None) -> Learner[Any]:
        task = preferred if preferred in learner.tasks else learner.current_task
        learner, settings = learner.for_task(task), self.data_settings.get((learner.title, task))
        return learner.changed(**settings) if settings else learner

    def tab_of(self, learner: Learner[Any]) -> str:
        return next(tab for tab, choices in self.learners.items() if type(learner) in map(type, choices))

    def task_of(self, tab: str, preferred: str) -> str:
        tasks = self.learners[tab][0].tasks
        return preferred if preferred in tasks else tasks[0]

    def job(self, tab: str, preferred: str) -> Job:
        task = self.task_of(tab, preferred)
        return Job(self.learner(tab, task), self.datasets[task], self.origins.get((tab, task)))

    # Edits of the data

    def with_dataset(self, dataset: Dataset, same_split: bool = True) -> "Workspace":
        """Leaves every setting as it is.

        Without `same_split`, runs start afresh: their parameters may have seen what are now test rows.
        """
        origins = {key: origin for key, origin in self.origins.items() if same_split or key[1] != dataset.task}
        edited = replace(self, datasets={**self.datasets, dataset.task: dataset}, origins=origins)
        old = self.datasets.get(dataset.task, dataset)
        return edited if _positive_name(old) == _positive_name(dataset) else edited._without_thresholds()

    def _without_thresholds(self) -> "Workspace":
        """A kept threshold is for one class's score on one set of data, and would mislead on any other."""

        def usual(learner: Learner[Any]) -> Learner[Any]:
            return learner if learner.decision_threshold is None else learner.changed(decision_threshold=None)

        learners = {tab: tuple(map(usual, choices)) for tab, choices in self.learners.items()}
        pins = (Pin(pin.tab, usual(pin.learner), pin.as_pinned and usual(pin.as_pinned)) for pin in self.pins)
        return replace(self, learners=learners, pins=tuple(dict.fromkeys(pins)))

    def with_examples(self, task: str, examples: Examples) -> "Workspace":
        old = self.examples.get(task)
        return replace(self, examples={**self.examples, task: examples.in_place_of(old) if old else examples})

    def with_edited_data(self, dataset: Dataset, same_split: bool = True) -> "Workspace":
        """The workspace with edited data. Settings and untrained weights stay, unless it is other data altogether."""
        old = self.datasets[dataset.task]
        if _is_other_data(old, dataset) or (dataset.by_hand and not old.by_hand):
            return self.with_new_data(dataset)
        if dataset.scoring != old.scoring:  # a preset that is made anew, with more noise say, keeps its score
            dataset = replace(dataset, scoring=dataset.scoring or old.scoring)
        return self.with_dataset(dataset.with_by_hand(old.by_hand), same_split)._with_untrained_origins_of(self)

    def with_edited_table(self, dataset: Dataset) -> "Workspace":
        """The same for an edit in the table of values, where a column with a new name is still the same column."""
        old = self.datasets[dataset.task]
        if len(old.inputs.names) != len(dataset.inputs.names) or old.source != dataset.source:
            return self.with_new_data(dataset)
        if old.inputs.sentences != dataset.inputs.sentences:
            return self.with_new_data(dataset)
        same = (old.inputs.names, old.inputs.levels, old.classes) == (
            dataset.inputs.names,
            dataset.inputs.levels,
            dataset.classes,
        )
        return self.with_dataset(dataset, same_split=same)._with_untrained_origins_of(self)

    def _with_untrained_origins_of(self, before: "Workspace") -> "Workspace":
        """Weights that were typed before any training have seen no rows, so they outlast a change of split."""
        workspace = self
        for (tab, task), origin in before.origins.items():
            if (tab, task) not in self.origins and not origin.time:
                workspace = workspace.with_origin(tab, task, _carried_over(origin, workspace.job(tab, task)))
        return workspace

    def with_by_hand(self, task: str, on: bool) -> "Workspace":
        """The workspace with the task's data and learners set up as the books do, or as they were before that."""
        dataset = self.datasets[task].with_by_hand(on)
        if dataset is self.datasets[task]:
            return self
        workspace, earlier = self.with_dataset(dataset, same_split=False), self._other_tasks_before_by_hand(task)
        for learner in self._able(task):
            key = learner.title, task
            if on:
                earlier[key] = self.data_settings.get(key, {})
                workspace = workspace.with_data_settings(self._as_run(learner, task).by_hand())
            else:
                workspace = workspace.with_data_settings(self._after_by_hand(learner.for_task(task), dataset))
        return replace(workspace, before_by_hand=earlier)._with_untrained_origins_of(self)

    def _after_by_hand(self, own: Learner[Any], dataset: Dataset) -> Learner[Any]:
        earlier = self.before_by_hand.get((own.title, dataset.task))
        if earlier is not None:
            with suppress(InputError):  # they may not go with what the user has chosen since
                return own.changed(**earlier)
        return suited(own, dataset)

    def _other_tasks_before_by_hand(self, task: str) -> dict[tuple[str, str], Settings]:
        return {key: settings for key, settings in self.before_by_hand.items() if key[1] != task}

    def _able(self, task: str) -> list[Learner[Any]]:
        """The user's settings for every learner that can do the task."""
        return [learner for learners in self.learners.values() for learner in learners if task in learner.tasks]

    def with_new_data(self, dataset: Dataset) -> "Workspace":
        """The workspace with new data. Settings that suited the old data are replaced by those that suit the new."""
        task, shape = dataset.task, Shape.of(dataset)
        old = self if dataset.classes is None else self._without_thresholds()
        workspace = replace(old.with_dataset(dataset, same_split=False), pins=old._pins_for(dataset, shape))
        for learner in old._able(task):
            workspace = workspace.with_data_settings(_suited(learner.for_task(task), dataset, shape))
        return replace(workspace, before_by_hand=self._other_tasks_before_by_hand(task))

    def moved(self, learner: Learner[Any], old: Dataset, new: Dataset) -> Learner[Any]:
        """The learner as it would run if the data that it has now, `old`, gave way to `new`."""
        tab = self.tab_of(learner)
        workspace = replace(self, origins={}).with_edited_data(old).with_learner(tab, learner)
        return workspace.with_edited_data(new).learner(tab, new.task)

    def with_data_settings(self, learner: Learner[Any]) -> "Workspace":
        """The workspace in which the learner has these settings until the data of its task is replaced."""
        task = learner.current_task
        return self._with_data_settings((learner.title, task), learner.differences(self._own(learner).for_task(task)))

    def _with_data_settings(self, key: tuple[str, str], settings: Settings) -> "Workspace":
        others = {other: kept for other, kept in self.data_settings.items() if other != key}
        return replace(self, data_settings={**others, key: settings} if settings else others)

    def _own(self, learner: Learner[Any]) -> Learner[Any]:
        """The user's settings for this kind of learner."""
        every = (each for learners in self.learners.values() for each in learners)
        return next((each for each in every if type(each) is type(learner)), learner)

    def _split(self, learner: Learner[Any], task: str) -> tuple[Learner[Any], Settings]:
        """The learner without the settings that it has from the task's data, and those settings."""
        given, own = self.data_settings.get((learner.title, task), {}), self._own(learner)
        brought = {name: value for name, value in given.items() if getattr(learner, name) == value}
        try:
            users = learner.changed(**{name: getattr(own, name) for name in brought})
            if users.changed(**brought) == learner:
                return users, brought
        except InputError:
            pass
        return learner, {}  # the user's choices build on the data's, so they stand together

    def _pins_for(self, dataset: Dataset, shape: Shape) -> tuple[Pin, ...]:
        task, wanted = dataset.task, []
        for pin in self.pins:
            if task not in pin.learner.tasks:
                wanted.append(pin)
                continue
            own = pin.as_pinned or self._split(pin.learner, task)[0]
            asked = own.for_task(task)
            wanted.append(Pin(pin.tab, own.changed(**_suited(asked, dataset, shape).differences(asked)), own))
        # Pins that differ only in what the data would set keep their difference.
        return tuple(old if wanted.count(new) > 1 else new for old, new in zip(self.pins, wanted, strict=True))

    # Edits of a tab

    def with_learner(self, tab: str, learner: Learner[Any]) -> "Workspace":
        """The workspace in which the tab runs this learner. Each setting that changes becomes the user's own."""
        task = learner.current_task
        own, brought = self._split(learner, task)
        others = (other for other in self.learners[tab] if type(other) is not type(learner))
        edited = replace(self, learners={**self.learners, tab: (own, *others)})
        if self.datasets[task].by_hand:
            chosen = learner.differences(self._as_run(self._own(learner), task))
            brought = _following_by_hand(self._own(learner).for_task(task), own, brought, chosen)
            edited = edited._with_chosen_since_by_hand((learner.title, task), chosen)
        return edited._with_data_settings((learner.title, task), brought)._with_origins_since(self, tab)

    def _with_chosen_since_by_hand(self, key: tuple[str, str], chosen: Settings) -> "Workspace":
        """What the user chooses while working by hand is not taken back afterwards."""
        if key not in self.before_by_hand:
            return self
        kept = {name: value for name, value in self.before_by_hand[key].items() if name not in chosen}
        return replace(self, before_by_hand={**self.before_by_hand, key: kept})

    def with_defaults(self, tab: str, default: Learner[Any]) -> "Workspace":
        """The workspace with the tab's settings reset to their defaults, suited to the data."""
        dataset = self.datasets[default.current_task]
        others = (other for other in self.learners[tab] if type(other) is not type(default))
        edited = replace(self, learners={**self.learners, tab: (default, *others)})
        return edited.with_data_settings(suited(default, dataset))._with_origins_since(self, tab)

    def _with_origins_since(self, before: "Workspace", tab: str) -> "Workspace":
        """Keep, carry over or give up the weights that the tab's runs go on from."""
        workspace = self
        for (owner, task), origin in self.origins.items():
            if owner != tab:
                continue
            old, new = before.learner(tab, task), self.learner(tab, task)
            if type(old) is not type(new):
                workspace = workspace.with_origin(tab, task, None)
            elif restarting := {each.name for each in new.settings() if each.restarts} & set(new.differences(old)):
                outlasts = restarting <= set(new.weights_outlast)
                carried = _carried_over(origin, self.job(tab, task)) if outlasts else None
                workspace = workspace.with_origin(tab, task, carried)
        return workspace

    def with_origin(self, tab: str, task: str, origin: Origin | None) -> "Workspace":
        origins = {key: kept for key, kept in self.origins.items() if key != (tab, task)}
        return replace(self, origins={**origins, (tab, task): origin} if origin else origins)


def suited(learner: Learner[Any], dataset: Dataset) -> Learner[Any]:
    """The learner with the settings that this data calls for."""
    return _suited(learner, dataset, Shape.of(dataset))


def _suited(learner: Learner[Any], dataset: Dataset, shape: Shape) -> Learner[Any]:
    learner = learner.for_shape(shape)
    if dataset.by_hand:
        return learner.by_hand()
    return learner if dataset.source is None else learner.for_table(shape)


def _following_by_hand(old: Learner[Any], new: Learner[Any], brought: Settings, chosen: Settings) -> Settings:
    """The data's settings after the user's own have changed from `old` to `new`.

    What the books do may depend on such a choice, as smoothing does on the distribution.
    """
    with suppress(InputError):
        before, running = old.by_hand(), new.changed(**brought)
        moved = new.by_hand().differences(before)
        untouched = [name for name in moved if name not in chosen and getattr(running, name) == getattr(before, name)]
        if untouched:
            return running.changed(**{name: moved[name] for name in untouched}).differences(new)
    return brought


def _positive_name(dataset: Dataset) -> str | None:
    return None if dataset.positive_class is None else (dataset.classes or ())[dataset.positive_class]


def _is_other_data(old: Dataset, new: Dataset) -> bool:
    """Whether this is another table, other columns or another preset. The logic gates count as one preset."""
    if (old.source, old.inputs.names) != (new.source, new.inputs.names):
        return True
    if new.recipe is None or new.recipe.edited or (old.exhaustive and new.exhaustive):
        return False
    return old.recipe is None or old.recipe.preset != new.recipe.preset


def _carried_over(origin: Origin, job: Job) -> Origin | None:
    """The same numbers as the weights of this job, under its own scaling. None if they cannot be."""
    try:
        problem = job.dataset.training_problem()
        with np.errstate(all="ignore"):
            run = job.learner.begin(problem)
            fits = isinstance(run, WeightedRun) and run.weights(run.first()).shape == origin.start.parameters.shape
    except InputError:
        return None
    # Trained weights have seen the rows that this run would set aside to judge them.
    if not fits or (origin.time and len(run.problem) < len(problem)):
        return None
    assert isinstance(run, WeightedRun)
    return replace(origin, start=run.start_at(origin.start.parameters))


def with_table(workspace: Workspace, dataset: Dataset) -> Workspace:
    """A table is new data even under the name of the one that is open: its file may have changed."""
    return workspace.with_new_data(dataset)


def fitting_tab(workspace: Workspace, current: str, task: str, shape: Shape | None = None) -> str | None:
    """The tab in view if it can take the task; else one that is made for it, or any that can.

    Those that take data of this shape come first.
    """
    able = [tab for tab in workspace.learners if task in workspace.learner(tab).tasks]
    able = [tab for tab in able if shape and workspace.learner(tab).takes(shape)] or able
    return min(able, key=lambda tab: (tab != current, workspace.learner(tab).tasks[0] != task), default=None)
