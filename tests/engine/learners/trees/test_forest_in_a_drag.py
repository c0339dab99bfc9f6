"""In a drag, a large forest is shown by its first trees, and is finished afterwards."""

import numpy as np

from engine import RandomForest
from engine.data.presets import Recipe, generate
from engine.playback.frame_server import FrameServer
from engine.playback.frames import END, Job, Position, Request

FOREST = RandomForest(n_estimators=30, max_depth=3)


def serve(server, job, goal=END, hurried=True):
    return server.serve(Request(job, goal, hurried=hurried, seconds=20.0))


def test_a_drag_gets_the_first_trees_and_a_pause_gets_them_all():
    server, job = FrameServer(), Job(FOREST, generate(Recipe("moons", 10_000, 0.3)))
    early = serve(server, job)
    run, first = early.picture.step.run, early.picture.step.model.members
    assert early.early and early.busy and not early.finished and len(first) == len(run.members) == 13
    whole = serve(server, job, hurried=False)
    assert not whole.early and whole.picture.step.index == 30 and whole.picture.step.model.members[:13] == first
    assert serve(server, job).picture.step.index == 30  # what has been grown is never hidden
    fresh = serve(FrameServer(), job, hurried=False)
    np.testing.assert_array_equal(whole.picture.assessment.test.outputs, fresh.picture.assessment.test.outputs)


def test_a_small_forest_and_a_chosen_step_are_shown_as_they_are():
    assert serve(FrameServer(), Job(FOREST, generate(Recipe("moons", 200, 0.3)))).picture.step.index == 30
    job = Job(FOREST, generate(Recipe("moons", 10_000, 0.3)))
    assert serve(FrameServer(), job, Position(20)).picture.step.index == 20
