"""What the shipped lessons say in words, beyond their live figures, is true of the real runs."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import accuracy_score

from engine.lessons.checks import all_hold
from engine.lessons.figures import Situation, measure
from engine.lessons.files import load_lesson
from engine.playback.frames import END
from tests.engine.document.samples import defaults
from tests.engine.lessons.test_format import ROOT, situation


@cache
def pages(lesson):
    return load_lesson(sorted((ROOT / "resources" / "lessons").iterdir())[lesson - 1], defaults()).pages


def page(lesson, number):
    return pages(lesson)[number - 1]


def value(now, name):
    return measure([name], now)[name].value


def varied(lesson, number, **settings):
    stage = page(lesson, number).stage
    return Situation.replayed("", replace(stage.job, learner=stage.job.learner.changed(**settings)), END, stage.view)


@pytest.mark.parametrize(
    ("lesson", "number", "name", "holds"),
    [
        (1, 2, "train_accuracy", lambda old, new: (old, new) == (0.5, 1)),
        (1, 4, "largest_weight", lambda old, new: new < old),
        (2, 2, "weight_0", lambda old, new: old == new == 0.3),
        (2, 4, "weight_0", lambda old, new: (old, new) == (0.4, 0.5)),
        (3, 1, "epoch", lambda old, new: (old, new) == (3, 21)),
        (3, 2, "epoch", lambda old, new: old == 100 and 200 < new <= 400),
        (3, 4, "step", lambda old, new: new == 1),
        (4, 2, "train_loss", lambda old, new: new == pytest.approx(np.log(2))),
        (4, 5, "train_loss", lambda old, new: new == pytest.approx(np.log(2), abs=1e-3)),
        (5, 5, "weight_2", lambda old, new: (old, new) == pytest.approx((0.25, 0.35))),
        (6, 5, "slope", lambda old, new: new == pytest.approx(old, abs=1e-4)),
        (6, 6, "train_loss", lambda old, new: new == pytest.approx(old)),
        (7, 1, "sst", lambda old, new: new == old),
        (7, 3, "remainder", lambda old, new: old == new == 0),
        (7, 4, "train_r2", lambda old, new: new < old),
        (7, 6, "remainder", lambda old, new: abs(old) > 1 > 0.001 > abs(new)),
        (8, 3, "test_rmse", lambda old, new: new < old / 10),
        (8, 5, "fresh_rmse", lambda old, new: old > 5 and new < 0.9),
        (8, 4, "fresh_rmse", lambda old, new: old > 0.9 and new == pytest.approx(0.8, abs=0.02)),
        (9, 1, "largest_weight", lambda old, new: 2000 < old < 4000),
        (9, 2, "train_rmse", lambda old, new: new > old),
        (9, 2, "test_rmse", lambda old, new: new < old / 10),
        (9, 2, "largest_weight", lambda old, new: new < 2),
        (9, 3, "slope", lambda old, new: abs(new) < 0.001),
        (9, 3, "train_r2", lambda old, new: 0 < new < 0.01),
        (9, 4, "fresh_accuracy", lambda old, new: new > old + 0.02),
        (9, 5, "fresh_accuracy", lambda old, new: new > old + 0.02),
        *((10, number, "train_loss", lambda old, new: new < 0.7 * old) for number in range(1, 6)),
        (11, 2, "test_accuracy", lambda old, new: new < old),
        (11, 3, "fresh_accuracy", lambda old, new: new > old + 0.05),
        (11, 4, "fresh_accuracy", lambda old, new: new < old - 0.03),
        (11, 5, "test_accuracy", lambda old, new: old < 0.7 and new > 0.9),
        (12, 1, "test_accuracy", lambda old, new: old == 1 and 0.5 <= new < 0.6),
        (12, 2, "test_accuracy", lambda old, new: old < 0.6 and new > 0.9),
        (12, 4, "fresh_accuracy", lambda old, new: new > old + 0.02),
    ],
)
def test_before_and_after(lesson, number, name, holds):
    each = page(lesson, number)
    stages = each.stage, each.task.solution if each.task else each.stage
    assert holds(*(value(situation(stage), name) for stage in stages))


def test_no_task_is_judged_on_test_rows_or_fresh_points():
    tasks = [each.task for lesson in range(1, 13) for each in pages(lesson) if each.task]
    checked = {condition.name for task in tasks for condition in task.conditions} - {"test_share"}
    assert "cv_rmse" in checked and not [name for name in checked if name.startswith(("test_", "fresh_"))]


@pytest.mark.parametrize(
    ("lesson", "number", "setting", "values", "passing"),
    [
        (8, 3, "degree", range(13), [3]),
        (9, 2, "alpha", [0, 0.001, 0.01, 0.1, 1, 10, 100], [1]),
        (9, 5, "max_depth", range(1, 8), [2, 3]),
        (12, 2, "kernel", ["linear", "poly", "rbf"], ["rbf"]),
    ],
)
def test_only_values_that_bear_out_the_conclusion_pass_a_task(lesson, number, setting, values, passing):
    conditions = page(lesson, number).task.conditions

    def passes(now):
        return all_hold(conditions, measure([each.name for each in conditions], now))

    assert [each for each in values if passes(varied(lesson, number, **{setting: each}))] == passing


def test_the_wriggles_answer_follows_from_the_equation_on_screen():
    first = page(9, 1)
    weights = situation(first.stage).step.model.coefficients
    terms = weights * 3.0 ** np.arange(len(weights))
    assert np.abs(weights).max() < 3 and abs(terms.sum()) < 4 and np.abs(terms).argmax() == 8
    assert f"−{-weights[8]:.4f} · 3⁸ = −{-terms[8]:.0f}" in first.conclusion
    sizes = np.array([float(each.removeprefix("About ").replace(",", "")) for each in first.question.choices])
    assert np.abs(np.log(sizes / -terms[8])).argmin() == first.question.answer


@pytest.mark.parametrize(("lesson", "number", "name"), [(2, 3, "weight_0"), (5, 5, "weight_2")])
def test_a_number_that_is_marked_right_is_the_one_that_the_run_gives(lesson, number, name):
    each = page(lesson, number)
    answer = float(each.question.choices[each.question.answer])
    assert value(situation(each.task.solution), name) == pytest.approx(answer)


def test_the_sums_in_backpropagation():
    stage = page(5, 1).stage
    data = stage.job.dataset
    steps = stage.job.learner.steps(data.inputs.values, data.target)
    first, second = next(steps), next(steps)
    results = [[formula.result for formula in phase.formulas] for phase in second.phases()]
    assert results[0] == [1, 1, 2, 2]  # each hidden neuron's sum, and then its value
    assert results[1] == [0, 0.5] and results[4] == [-0.5, 0.25]
    gradients = (first.run.weights(first.state) - second.run.weights(second.state)) / 0.1
    assert len(gradients) == 9 and gradients[[6, 7]] == pytest.approx([-0.5, -1])


def test_degree_6_wins_the_test_and_degree_14_hits_every_point():
    fits = [varied(8, 1, degree=degree) for degree in range(16)]
    assert np.argmin([value(fit, "test_rmse") for fit in fits]) == 6
    assert np.argmin([value(fit, "fresh_rmse") for fit in fits]) == 3
    errors = [value(fit, "train_rmse") for fit in fits]
    assert errors[14] < 1e-8 and (np.diff(errors) < 1e-8).all()


def test_training_for_longer_does_not_leave_the_local_minimum():
    assert value(varied(10, 4, max_iter=1000), "train_loss") > 0.34


def test_a_quoted_accuracy_is_that_of_the_models_own_predictions():
    now = situation(page(11, 2).stage)
    data = now.job.dataset
    predicted = now.step.model.predict(data.inputs.values[data.is_test])
    actual = np.array(data.classes)[data.target[data.is_test]]
    assert value(now, "test_accuracy") == pytest.approx(accuracy_score(actual, predicted))
