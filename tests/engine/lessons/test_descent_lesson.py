"""What the lesson on descent says is true of its runs."""

from dataclasses import replace

import numpy as np
import pytest

from engine.comparison.kept_runs import descending_like, run_names
from engine.document.pins import kept_runs
from engine.lessons.files import load_lesson
from tests.engine.document.samples import defaults
from tests.engine.lessons.test_format import ROOT

VALLEY, MOMENTUM, RACE, ROUND = load_lesson(ROOT / "resources" / "lessons" / "14-descent.fitlesson", defaults()).pages


def path(job, learner=None):
    run = replace(job, learner=learner or job.learner).begin()
    states = [run.first()]
    while not run.ended(states[-1]):
        states.append(run.advance(states[-1], 1))
    return run, np.array([state.parameters for state in states])


def cosines_of_turns(weights):
    steps = np.diff(weights[:10], axis=0)
    steps /= np.hypot(*steps.T)[:, None]
    return (steps[1:] * steps[:-1]).sum(axis=1)


def test_the_higher_rate_zigzags_arrives_sooner_and_is_near_the_limit():
    (run, slow), (_, fast) = path(VALLEY.stage.job), path(VALLEY.task.solution.job)
    assert (cosines_of_turns(slow) > 0.9).all() and (cosines_of_turns(fast)[:5] < 0).all()
    assert len(fast) < len(slow) / 3 and 0.28 < run.stable_rate < 0.33
    assert np.linalg.cond(run.hessian) > 25


def test_momentum_overshoots_along_the_valley_and_is_quicker():
    (run, plain), (_, heavy) = path(MOMENTUM.stage.job), path(MOMENTUM.task.solution.job)
    assert plain[:, 0].max() < run.best_weights[0] < heavy[:, 0].max() - 1 and len(heavy) < len(plain) / 3


def test_newton_lands_in_one_step_and_stochastic_descent_gets_near_but_keeps_moving():
    job, ways = RACE.stage.job, kept_runs(RACE.stage.snapshot.workspace, "Regression")
    runs = {name: path(job, descending_like(job.learner, way)) for name, way in zip(run_names(ways), ways, strict=True)}
    assert list(runs) == ["Batch", "Stochastic", "Momentum", "Adam", "Newton"]
    run, newton = runs["Newton"]
    assert newton[1] == pytest.approx(run.best_weights) and RACE.question.choices[RACE.question.answer] == "Newton"
    after_ten = {name: run.cost(weights[10 * each.steps_per_epoch]) for name, (each, weights) in [*runs.items()][:4]}
    assert min(after_ten, key=after_ten.get) == "Stochastic"
    assert np.abs(np.diff(runs["Stochastic"][1][-12:], axis=0)).max() > 0.05


def test_standardising_makes_circles_and_a_straight_path_from_the_same_line():
    (raw, zigzag), (run, straight) = path(ROUND.stage.job), path(ROUND.task.solution.job)
    assert (raw.inputs[:, 1] > 0).all() and run.hessian == pytest.approx(np.eye(2))
    assert cosines_of_turns(straight) == pytest.approx(1) and len(straight) < len(zigzag) / 3
    assert run.cost(straight[0]) == pytest.approx(raw.cost(zigzag[0]))
