"""What the lesson on the lasso says in words is true of the real runs."""

import numpy as np
import pytest

from engine.learners.linear.path import penalty_path
from engine.learners.regression.path import RegressionPath
from engine.lessons.checks import all_hold
from engine.lessons.figures import measure
from engine.lessons.files import load_lesson
from tests.engine.document.samples import defaults
from tests.engine.lessons.test_format import ROOT, situation


@pytest.fixture(scope="module")
def pages():
    return load_lesson(next((ROOT / "resources" / "lessons").glob("*-lasso.fitlesson")), defaults()).pages


def path_of(stage):
    return penalty_path(RegressionPath(), stage.job.learner, stage.job.dataset)


def test_each_task_is_undone_at_first_and_done_by_show_me(pages):
    for page in pages:
        for stage, done in (page.stage, False), (page.task.solution, True):
            assert all_hold(page.task.conditions, measure(page.figures, situation(stage))) == done


def test_the_slope_is_switched_off(pages):
    before, after = situation(pages[0].stage), situation(pages[0].task.solution)
    assert (before.step.run.moments.xy.item(), before.step.run.moments.xx.item()) == (4, 5)
    assert (before.weights[1], after.weights[1]) == (0.6, 0)


def test_ridge_has_no_zeros_and_the_lasso_drops_weights_in_turn(pages):
    assert path_of(pages[1].stage).weights.all()
    kept = np.count_nonzero(path_of(pages[1].task.solution).weights, axis=1)
    assert {0, 1, 2, 3, 4, 5} <= set(kept)


def test_the_one_standard_error_choice_keeps_four_powers_with_the_fifth(pages):
    solution = pages[2].task.solution
    path = path_of(solution)
    assert solution.job.learner.alpha == pytest.approx(path.strengths[path.choices[1]], rel=2e-3)
    passing = path.weights[(path.strengths > 0.3) & (path.errors < 0.6)]
    assert {tuple(np.flatnonzero(weights) + 1) for weights in passing} == {(1, 2, 3, 5)}
