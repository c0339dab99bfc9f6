"""Add the kept documents that are missing. Those that exist are never written again.

Run: python -m tests.engine.document.keep
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.core.kinds import Choice
from engine.document.files import Contents, save
from engine.document.snapshot import snapshot_to_data
from engine.document.workspace import Pin
from engine.errors import InputError
from engine.playback.frames import START
from engine.storage.container import VERSION
from tests.engine.document.samples import continued, defaults, every_learner, frame_at, outputs, snapshot_at, table

KEPT = Path(__file__).with_name("kept")
CLASSES = "classification"


def name_of(*words):
    return re.sub(r"\W+", "-", " ".join(words).lower())


def alone(snapshot):
    """With only the tab and the data in view, to keep the file small."""
    workspace, tab, task = snapshot.workspace, snapshot.tab, snapshot.task
    parts = {"datasets": {task: workspace.datasets[task]}, "learners": {tab: workspace.learners[tab]}}
    return replace(snapshot, workspace=replace(workspace, **parts))


def variants(learner):
    yield "", learner
    for setting in learner.settings():
        if isinstance(setting.kind, Choice) and setting.name != "task":
            for value in setting.kind.options():
                with suppress(InputError):  # it does not suit the task
                    yield str(value), learner.changed(**{setting.name: value})


def samples():
    base = defaults()
    pins = (Pin("MLP", base.learner("MLP").changed(alpha=0.5)),)
    yield "drawing", snapshot_at(replace(base, pins=pins), "Perceptron", CLASSES)
    yield "archive", alone(snapshot_at(base.with_dataset(table(rows=6700)), "Perceptron", CLASSES))
    for tab, learner, task in every_learner():
        workspace, seen = base.with_dataset(table(task, rows=24)), set()
        for variant, changed in variants(learner.for_task(task)):
            if frame_at(workspace.with_learner(tab, changed).job(tab, task), START).refusal:
                continue
            snapshot = alone(snapshot_at(workspace.with_learner(tab, changed), tab, task))
            kinds = set(re.findall(r'"kind": "(\w+)"', json.dumps(snapshot_to_data(snapshot))))
            if kinds - seen:  # a variant earns a file if its model has a new kind of part
                seen |= kinds
                yield name_of(learner.title, task, *variant.split()), snapshot
        if going_on := continued(base.with_learner(tab, learner), tab, task):
            yield name_of(learner.title, task, "continued"), alone(snapshot_at(going_on, tab, task))


def facts(snapshot):
    """What a file means, read from the objects and not through the format."""
    job = snapshot.workspace.job(snapshot.tab, snapshot.task)
    dataset, place = job.dataset, snapshot.places[snapshot.tab]
    return {
        "words": [snapshot.tab, job.learner.title, *dataset.inputs.names, *(dataset.classes or ()), *dataset.dates],
        "numbers": [
            *np.nansum(dataset.inputs.values, axis=0).tolist(),
            *dataset.coordinates[:3].ravel().tolist(),
            float(dataset.target @ dataset.is_test),
            *place.playhead,
            *place.viewport,
            *([job.origin.time, *job.origin.start.parameters[:3].tolist()] if job.origin else []),
        ],
    }


def main():
    folder = KEPT / f"version-{VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, snapshot in samples():
        path, place = folder / f"{name}.fitscope", snapshot.places[snapshot.tab]
        if not path.exists():
            save(path, Contents(snapshot))
            given = outputs(frame_at(place.job, place.playhead).picture)[:8].tolist()
            path.with_suffix(".json").write_text(json.dumps(facts(snapshot) | {"outputs": given}) + "\n")
            print("added", path.name)


if __name__ == "__main__":
    main()
