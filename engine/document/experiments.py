"""Finished experiments in a file: their results, and the learners and data that gave them."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any, get_type_hints

import numpy as np

from ..arrays import Array
from ..core.learner import Learner
from ..data.dataset import Dataset
from ..data.tasks import TASKS
from ..experiments.catalogue import EXPERIMENTS
from ..experiments.record import MOST_RECORDS, ExperimentRecord
from ..experiments.report import ModelResult, Report
from ..experiments.scaling import standardised
from ..experiments.trainer import Trainer, thinned
from ..pausing import chunks
from ..storage.entry import Entry
from ..storage.parts import read_part, write_part
from ..storage.plain import pack
from .datasets import read_dataset, write_dataset
from .snapshot import read_learner, write_learner
from .workspace import Workspace

# A result's data may be made on demand from other data. A file can name only these ways.
_DERIVATIONS: dict[str, Callable[..., Dataset]] = {"thinned": thinned, "standardised": standardised}
_FIGURES = {name: kind for name, kind in get_type_hints(ModelResult).items() if name not in ("learner", "data")}


def write_records(records: Sequence[ExperimentRecord], workspace: Workspace) -> dict[str, Any]:
    """A tree for `pack`. Data that the workspace holds is named by its task, and not written twice."""
    datasets: list[Dataset] = []

    def position(dataset: Dataset) -> int:
        if dataset not in datasets:
            datasets.append(dataset)
        return datasets.index(dataset)

    runs = [_write_record(record, position) for record in records]
    data = [
        {"task": each.task, "set": None if each is workspace.datasets.get(each.task) else write_dataset(each)}
        for each in datasets
    ]
    return {"data": data, "runs": runs, "checksum": _checksum(runs, datasets)}


def read_records(entry: Entry, workspace: Workspace) -> tuple[ExperimentRecord, ...]:
    """Raises `InputError` if they are damaged, or are not of the data that the file now holds."""
    datasets = []
    for each in entry.only("data", "runs", "checksum")["data"].each():
        task = each["task"].one_of(TASKS)
        datasets.append(workspace.datasets[task] if each["set"].value is None else read_dataset(each["set"], task))
    runs = entry["runs"].up_to(MOST_RECORDS, "experiments")
    is_intact = entry["checksum"].whole() == _checksum(entry["runs"].value, datasets)
    entry.require(is_intact, "as they were saved, and of the same data")
    learners = tuple(learner for tab in workspace.learners.values() for learner in tab)
    return tuple(_read_record(each, learners, datasets) for each in runs)


def _write_record(record: ExperimentRecord, position: Callable[[Dataset], int]) -> dict[str, Any]:
    experiment = record.experiment
    return {
        "name": experiment.name,
        "options": {each.name: getattr(experiment, each.name) for each in fields(experiment)},
        "learner": write_learner(record.learner),
        "others": [write_learner(other) for other in record.others],
        "data": position(record.dataset),
        "textbook": record.is_textbook,
        "fits": record.fits,
        **({} if record.cancelled_at is None else {"cancelled_at": record.cancelled_at}),
        "report": write_part(replace(record.report, results=())),
        "results": [_write_result(result, position) for result in record.report.results],
    }


def _read_record(entry: Entry, learners: tuple[Learner[Any], ...], datasets: list[Dataset]) -> ExperimentRecord:
    entry.only("name", "options", "learner", "others", "data", "textbook", "fits", "cancelled_at", "report", "results")
    learner, dataset = read_learner(entry["learner"], learners), datasets[entry["data"].whole(0, len(datasets) - 1)]
    kind, trainer = EXPERIMENTS[entry["name"].one_of(EXPERIMENTS)], Trainer(learner, dataset)
    experiment = kind.with_options(**entry["options"].table()).prepared(trainer)
    results = tuple(_read_result(each, learners, datasets) for each in entry["results"].each(1))
    return ExperimentRecord(
        experiment,
        tuple(experiment.controls(trainer)),
        learner,
        dataset,
        tuple(read_learner(each, learners) for each in entry["others"].each()),
        replace(read_part(entry["report"], Report), results=results),
        entry["fits"].whole(),
        entry["textbook"].flag(),
        entry["cancelled_at"].whole(1) if "cancelled_at" in entry.value else None,
    )


def _write_result(result: ModelResult, position: Callable[[Dataset], int]) -> dict[str, Any]:
    if result.trace:  # a run's weights are large, and served only to work out its path
        result = replace(result, trace=replace(result.trace, weights=None))
    source = result.data
    if isinstance(source, partial) and source.func in _DERIVATIONS.values():
        data = {"of": position(source.args[0]), "made": source.func.__name__, "with": source.args[1:]}
    else:
        data = {"of": position(source())}
    figures = {name: write_part(getattr(result, name)) for name in _FIGURES}
    return {"learner": write_learner(result.learner), "data": data, **figures}


def _read_result(entry: Entry, learners: tuple[Learner[Any], ...], datasets: list[Dataset]) -> ModelResult:
    data = entry.only("learner", "data", *_FIGURES)["data"]
    dataset = datasets[data["of"].whole(0, len(datasets) - 1)]
    make = _DERIVATIONS[data["made"].one_of(_DERIVATIONS)] if "made" in data.value else lambda same: same
    source = partial(make, dataset, *(each.whole() for each in data.get("with", []).each()))
    figures = {name: read_part(entry[name], kind) for name, kind in _FIGURES.items() if name in entry.value}
    return ModelResult(learner=read_learner(entry["learner"], learners), data=source, **figures)


def _checksum(runs: Any, datasets: Sequence[Dataset]) -> int:
    """Results cannot be checked without running them again, so any change to them or their data must show."""
    rows = [[each.inputs.values, each.target, each.is_test] for each in datasets]
    text = json.dumps(pack([runs, rows], keep_arrays=True), sort_keys=True, default=_array_checksum)
    return zlib.crc32(text.encode())


def _array_checksum(array: Array) -> list[int]:
    flat, checksum = array.reshape(-1), 0
    for part in chunks(len(flat), 200_000):
        values = flat[part].astype("<f8")
        values[np.isnan(values)] = np.nan  # a gap has many bit patterns, and text keeps only one
        checksum = zlib.crc32(values.tobytes(), checksum)
    return [*array.shape, checksum]
