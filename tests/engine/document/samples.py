"""Workspaces for the tests of saving, built without the window."""

from dataclasses import fields, is_dataclass

import numpy as np

from engine.core.run import WeightedRun
from engine.data.dataset import Dataset
from engine.data.inputs import Inputs
from engine.data.original import Original
from engine.data.presets import Recipe, generate
from engine.data.projection import Projection
from engine.data.viewport import Viewport
from engine.document.snapshot import Snapshot, TabPlace
from engine.document.workspace import Workspace
from engine.pictures.surface import surface
from engine.playback.frame_server import FrameServer
from engine.playback.frames import Origin, Position, Probe, Request
from engine.playback.history import lead_up
from gui.shell.registry import VIEWS

VIEWPORT = Viewport(-5.0, 5.0, -4.0, 4.0)


def defaults():
    tabs = {view.title: view.learners for view in VIEWS}
    datasets = [generate(Recipe(name, 24, 0.3), 0.25) for name in ("moons", "line")]
    return Workspace({dataset.task: dataset for dataset in datasets}, tabs)


def table(task="classification", rows=40, extra=0):
    """Text, gaps and dates."""
    random = np.random.default_rng(1)
    values = np.column_stack(
        [
            random.normal(40, 5, rows).round(1),
            random.integers(3, size=rows),
            1.7e9 + 86_400 * random.integers(900, size=rows),
            random.normal(size=(rows, extra)),
        ]
    )
    target = values[:, 0] + 4 * values[:, 1] + random.normal(size=rows).round(2)
    values[3, 0] = values[5, 1] = np.nan
    names = ("bill <b>mm</b>", "île", "seen", *(f"extra {i}" for i in range(extra)))
    inputs = Inputs(names, values, (None, ("Biscoe", "Dream", '"array"'), None, *[None] * extra))
    classes = ("Adélie", "Gentoo", "=1+1") if task == "classification" else None
    target = np.digitize(target, [42, 46]) if classes else target
    axes = Projection(0, 2, through=4) if classes else Projection(2, None)
    extras = {"source": "birds.csv", "dates": ("seen",), "sampled_from": 10 * rows}
    return Dataset(inputs, target, classes, np.arange(rows) % 4 == 1, "kind", projection=axes, **extras)


def frame_at(job, playhead, stored=None):
    server, request = (
        FrameServer(),
        Request(job, playhead, probes=(Probe(surface, (VIEWPORT, 16), sees_stored=True),), stored=stored),
    )
    while not (frame := server.serve(request)).arrived:
        pass
    return frame


def snapshot_at(workspace, tab, task, step=3):
    job = workspace.job(tab, task)
    model = frame_at(job, Position(step)).picture.step.model
    return Snapshot(workspace, tab, task, {tab: TabPlace(job, Position(step), viewport=VIEWPORT, model=model)})


def continued(workspace, tab, task):
    """With the tab's run going on from nudged parameters. None if its learner has no parameters."""
    server, request = FrameServer(), Request(workspace.job(tab, task), Position(2))
    while (frame := server.serve(request)).curves is None or not frame.arrived:
        pass
    run = frame.picture.step.run
    if not isinstance(run, WeightedRun):
        return None
    past = lead_up(None, frame.curves, frame.curves.times[:3][-1])
    return workspace.with_origin(tab, task, Origin(run.start_at(frame.picture.weights + 0.25), past, 2.0))


def every_learner():
    """(tab, learner, task), for each that there is."""
    tabs = defaults().learners
    return [(tab, learner, task) for tab, group in tabs.items() for learner in group for task in learner.tasks]


def outputs(picture):
    return np.vstack([picture.assessment.train.outputs, picture.assessment.test.outputs])


def assert_same(old, new):
    """Field by field, so that a new field that is not saved fails here."""
    if isinstance(old, Original):  # saving drops the removed rows and numbers the others afresh
        assert (list(new.spellings.items()), new.unused) == (list(old.spellings.items()), old.unused)
        assert_same(old.unlabelled.values, new.unlabelled.values)
        was, now = (np.append(each.rows, each.unlabelled_rows) for each in (old, new))
        assert_same(was.argsort(kind="stable"), now.argsort(kind="stable"))
        assert_same(old.written(was), new.written(now))
    elif is_dataclass(old):
        if isinstance(old, Inputs):  # saving may spell out a treatment that was the default
            old, new = (each.treated({n: each.treatment(i) for i, n in enumerate(each.names)}) for each in (old, new))
        for field in fields(old):
            assert_same(getattr(old, field.name), getattr(new, field.name))
    elif isinstance(old, tuple):
        for pair in zip(old, new, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_equal(new, old)
