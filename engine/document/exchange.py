"""Data and a learner, from Python to a document and back, without the window's list of tabs."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..core.learner import Learner
from ..data.columns import input_columns
from ..data.dataset import Dataset
from ..data.opening import opening_projection
from ..errors import InputError
from ..playback.frames import Job
from ..storage.container import read_sections
from ..storage.entry import Entry
from .files import Contents, save
from .snapshot import Snapshot, snapshot_from_data
from .workspace import Workspace


def dataset_of(X: Any, y: Any, learner: Learner[Any], positive: Any = None, fill_labels: bool = False) -> Dataset:
    """The rows that `learner.fit` would learn from. None is held out."""
    problem = learner.problem(X, y, positive, fill_labels)
    classes = problem.class_names
    if classes and len(set(classes)) < len(classes):
        raise InputError("Two classes are written alike, so the window could not tell them apart.")
    target, none = problem.target, np.zeros(len(problem), bool)
    dataset = Dataset(problem.inputs, target, classes, none, problem.target_name, test_share=0.0, source="your data")
    if target.ndim == 2:
        names = problem.target_names or [f"y{i + 1}" for i in range(target.shape[1])]
        dataset = dataset.with_targets(names, target, 0)
    return replace(dataset, projection=opening_projection(dataset))


def save_job(path: Path, dataset: Dataset, learner: Learner[Any]) -> None:
    """For `load_job` only: the file's one tab is named after the learner."""
    workspace = Workspace({dataset.task: dataset}, {learner.title: (learner,)})
    save(path, Contents(Snapshot(workspace, learner.title, dataset.task)), compress=False)


def load_job(path: Path, kinds: tuple[type[Learner[Any]], ...]) -> Job:
    """The data and learner of the tab that a document was saved on. `kinds` are the learners that exist."""
    sections, stored_bytes = read_sections(path)
    work, learners = Entry(sections)["work"], tuple(kind() for kind in kinds)
    work["tabs"].require(bool(work["tabs"].items()), "a tab with its learner")
    defaults = Workspace({}, dict.fromkeys(work["tabs"].items(), learners))
    snapshot = snapshot_from_data(work.value, defaults, stored_bytes)
    work["tabs"][snapshot.tab]["learners"].each(1)
    task = snapshot.workspace.task_of(snapshot.tab, snapshot.task)
    work["data"].require(task in snapshot.workspace.datasets, f"data for {task}")
    return snapshot.workspace.job(snapshot.tab, task)


def columns_of(dataset: Dataset, rows: str) -> tuple[dict[str, Array], Array]:
    """`X` as named columns, and `y`, for "all" rows, the "training" rows or the "test" rows."""
    choices = {"all": np.ones(len(dataset), bool), "training": ~dataset.is_test, "test": dataset.is_test}
    if rows not in choices:
        raise InputError(f'rows must be "all", "training" or "test", not {rows!r}.')
    inputs, target = dataset.inputs.take(choices[rows]), dataset.all_targets[choices[rows]]
    columns = {column.name: column.cells() for column in input_columns(inputs, dataset.dates)}
    return columns, target if dataset.classes is None else np.array(dataset.classes)[target]
