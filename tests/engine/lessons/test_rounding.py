"""Another computer rounds differently, and a network's run can magnify that. No lesson or mark may depend on it."""

from dataclasses import replace
from itertools import islice

import pytest

from engine.core.roles import rounded_otherwise
from engine.lessons.capture import capture
from engine.lessons.checks import all_hold
from engine.lessons.figures import Situation, measure
from engine.lessons.files import load_lesson
from engine.lessons.marking import mark_work
from engine.lessons.work import PageWork, Work
from tests.engine.document.samples import defaults
from tests.engine.lessons.test_format import HEAD, ROOT, situation

# Without a penalty, L-BFGS has lost all of its digits on these points long before its end.
SCENE = """
[[page]]
title = "One"
task = "Go"
check = {checks}
show = {{}}
[page.scene]
tab = "MLP"
preset = "moons"
size = 60
noise = 1.0
settings = {{ solver = "lbfgs", hidden_layer_sizes = [8], alpha = 0, max_iter = {steps} }}
"""


def elsewhere(stage, count):
    for learner in islice(rounded_otherwise(stage.job.learner), count):
        yield Situation.replayed(stage.title, replace(stage.job, learner=learner), stage.place.playhead, stage.view)


@pytest.mark.parametrize("path", sorted((ROOT / "resources" / "lessons").iterdir()), ids=lambda path: path.stem)
def test_a_shipped_task_fails_before_its_action_and_passes_after_with_any_rounding(path):
    for page in load_lesson(path, defaults()).pages:
        if page.task:
            names = [each.name for each in page.task.conditions]
            for stage, passes in ((page.stage, False), (page.goal, True)):
                for now in elsewhere(stage, 3):
                    assert all_hold(page.task.conditions, measure(names, now)) == passes, page.title


@pytest.fixture
def lesson_with(tmp_path):
    def write(*checks, steps=200):
        (path := tmp_path / "a.fitlesson").write_text(HEAD + SCENE.format(checks=list(checks), steps=steps), "utf-8")
        return load_lesson(path, defaults())

    return write


def mark_of_its_own_scene(lesson):
    stage = lesson.pages[0].stage
    scene, stored = capture(stage.snapshot, stage.view, stage)
    (part,) = mark_work(lesson, Work.on(lesson).with_page(0, PageWork(scene=scene, done=True), stored), defaults())
    return part.mark


def test_a_task_that_the_students_computer_may_have_met_earns_its_mark(lesson_with):
    stage = lesson_with("finished").pages[0].stage
    here = situation(stage).weights[0]
    there = max((now.weights[0] for now in elsewhere(stage, 3)), key=lambda weight: abs(weight - here))
    assert abs(there - here) > 1e-3
    check = f"weight_0 {'>' if there > here else '<'} {(here + there) / 2:.6f}"
    assert mark_of_its_own_scene(lesson_with(check)) == 1
    assert mark_of_its_own_scene(lesson_with(check, "max_iter = 300")) == 0


@pytest.mark.parametrize(("check", "steps"), [("train_loss < 0", 100), ("alpha > 0", 100), ("train_loss < 0.1", 3)])
def test_a_task_that_no_rounding_meets_earns_nothing(lesson_with, check, steps):
    assert mark_of_its_own_scene(lesson_with(check, steps=steps)) == 0
