"""What the lesson on discriminants says in words is true of the real runs."""

from dataclasses import replace

import numpy as np
import pytest

from engine.lessons.figures import Situation
from engine.lessons.files import load_lesson
from engine.playback.frames import END
from tests.engine.document.samples import defaults
from tests.engine.lessons.test_claims import value
from tests.engine.lessons.test_format import ROOT, situation

PAGES = load_lesson(next((ROOT / "resources" / "lessons").glob("*-discriminants.fitlesson")), defaults()).pages


def before_and_after(page):
    return situation(page.stage), situation(page.task.solution)


def test_lda_beats_naive_bayes_along_a_line_that_does_not_join_the_means():
    old, new = before_and_after(PAGES[0])
    assert value(old, "cv_accuracy") < 0.8 and value(new, "cv_accuracy") > 0.95
    (direction,), (join,) = np.diff(new.step.model.linear.weights, axis=0), np.diff(new.step.model.means, axis=0)
    assert direction @ join < 0.9 * np.linalg.norm(direction) * np.linalg.norm(join)


def test_only_qda_tells_classes_apart_by_their_tilt():
    old, new = before_and_after(PAGES[1])
    assert value(old, "cv_accuracy") < 0.7 and value(new, "cv_accuracy") > 0.85
    model = new.step.model
    assert np.ptp(model.means, axis=0).max() < 0.2 and model.covariances[:, 0, 1].prod() < 0


@pytest.mark.parametrize("shrinkage", [0.5, 0.6, 1.0])
def test_any_shrinkage_that_passes_helps_with_few_points(shrinkage):
    stage = PAGES[2].stage
    job = replace(stage.job, learner=stage.job.learner.changed(shrinkage=shrinkage))
    old, new = situation(stage), Situation.replayed("", job, END, stage.view)
    assert value(new, "fresh_accuracy") > value(old, "fresh_accuracy") + 0.05


def test_no_task_is_judged_on_test_rows_or_fresh_points():
    assert not [each for page in PAGES for each in page.task.conditions if each.name.startswith(("test_", "fresh_"))]
