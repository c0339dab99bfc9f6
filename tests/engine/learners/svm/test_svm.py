import dataclasses

import numpy as np
import pytest
from sklearn.svm import SVC, SVR

from engine.data.grid import Grid
from engine.data.inputs import Inputs
from engine.data.presets import preset_dataset
from engine.learners.svm import SVM, smo, solver
from tests.calculator import check_arithmetic
from tests.engine.learners.references import TABLES, clusters, notices, table_problem

KERNELS = [{"kernel": "linear"}, {"kernel": "poly", "coef0": 1.0}, {"kernel": "rbf"}]
every_kernel = pytest.mark.parametrize("settings", KERNELS, ids=lambda settings: settings["kernel"])


@every_kernel
@pytest.mark.parametrize(("classes", "width"), [(2, 1), (2, 6), (5, 2)])
def test_scores_match_scikit_learn(settings, classes, width):
    X, y = clusters(classes, width, rows=150)
    model = SVM(tol=1e-7, **settings).fit(X, y)
    Z = model.prepare(X)
    reference = SVC(tol=1e-7, break_ties=True, **settings).fit(Z, y)
    np.testing.assert_allclose(model.decision_function(X), reference.decision_function(Z), atol=2e-3)
    np.testing.assert_array_equal(model.predict(X), reference.predict(Z))
    assert model.status == "converged" and not hasattr(model, "predict_proba")


@every_kernel
@pytest.mark.parametrize("epsilon", [0.0, 0.4])
def test_regression_matches_scikit_learn(settings, epsilon):
    X, _ = clusters(2, 2, rows=80)
    y = np.sin(X[:, 0]) + X[:, 1] / 3
    model = SVM(task="regression", epsilon=epsilon, tol=1e-6, **settings).fit(X, y)
    reference = SVR(epsilon=epsilon, tol=1e-6, **settings).fit(model.prepare(X), y)
    np.testing.assert_allclose(model.predict(X), reference.predict(model.prepare(X)), atol=1e-3)


@pytest.mark.parametrize("gamma", ["scale", "auto", 0.7])
def test_gamma_means_what_it_does_in_scikit_learn(gamma):
    X, y = clusters(2, 3, rows=80)
    scores = SVM(gamma=gamma, standardize=False, max_iter=-1).fit(X, y).decision_function(X)
    np.testing.assert_allclose(scores, SVC(gamma=gamma).fit(X, y).decision_function(X), atol=5e-3)


@pytest.mark.parametrize(("name", "target"), TABLES)
def test_real_tables_agree_with_scikit_learn(outside_data, name, target):
    X, y = table_problem(outside_data, name, target)
    model = SVM().fit(X, y)
    Z, labels = model.prepare(X), y.astype(str)
    assert (model.predict(X).astype(str) == SVC(break_ties=True).fit(Z, labels).predict(Z)).mean() >= 0.99
    if y.dtype.kind == "f":
        np.testing.assert_allclose(SVM(task="regression").fit(X, y).predict(X), SVR().fit(Z, y).predict(Z), atol=0.01)


@pytest.mark.parametrize("unit", [1e-6, 1.0, 800.0])
def test_a_standardised_target_gives_the_same_fit_in_any_units(unit):
    X, _ = clusters(2, 3)
    y = np.sin(X[:, 0]) + X[:, 1]
    model = SVM(task="regression", standardize_target=True, tol=1e-7).fit(X, 5 + unit * y)
    reference = SVR(tol=1e-7).fit(model.prepare(X), y / y.std()).predict(model.prepare(X)) * y.std()
    np.testing.assert_allclose((model.predict(X) - 5) / unit, reference, atol=1e-4)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_setting_points_aside_changes_neither_the_answer_nor_the_replay(task):
    X, y = clusters(2, 3, rows=1300)
    y = y if task == "classification" else y + np.sin(X[:, 0])
    run = next(SVM(task=task, C=20).steps(X, y)).run
    end, state, fewest = run.finish(), run.first(), len(X)
    while not run.ended(state):
        state = run.advance(state, 337)
        fewest = min(fewest, len(state.progress.betas))
        assert run.bounds(state).dual <= run.bounds(end).primal
    assert fewest < len(X)
    np.testing.assert_array_equal(state.progress.all_betas(), end.progress.all_betas())
    reference = (SVC if task == "classification" else SVR)(C=20).fit(run.prepared, y)
    expected = getattr(reference, "decision_function", reference.predict)(run.prepared)
    np.testing.assert_allclose(run.model(end).decision_function(X), expected, atol=0.02)


@every_kernel
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_every_step_raises_the_dual_and_can_be_redone_by_hand(settings, task):
    X, y = clusters(2, 2, rows=24)
    steps = list(SVM(task=task, tol=1e-2, **settings).steps(X, y))
    primal, dual = np.array([step.run.bounds(step.state) for step in steps]).T
    assert (np.diff(dual) > 0).all() and (primal >= dual[-1] - 1e-9).all()
    assert primal[-1] - dual[-1] < 0.02 * primal[-1] and steps[-1].loss == primal[-1]
    for step in steps[1:60]:
        assert check_arithmetic(step.explain()) == 6
        assert (step.state.progress.betas != step.before.progress.betas).sum() == 2
        assert abs(step.state.progress.betas.sum()) < 1e-12


@every_kernel
def test_playback_short_cuts_agree_with_the_model(settings):
    X, y = clusters(3, 4, rows=60)
    steps = list(SVM(**settings).steps(X, y))
    run, ticks, (origin, across, up) = steps[0].run, np.linspace(-2, 2, 7), np.random.default_rng(0).normal(size=(3, 4))
    square = up - across * (up @ across) / (across @ across)
    grids = [Grid.along(origin, (3, 1), ticks, ticks), *(Grid(origin, across, v, ticks, ticks) for v in (up, square))]
    for step in [*steps[1:20], *steps[:0:-11]]:
        np.testing.assert_allclose(run.outputs(step.state, run.prepared), step.model.outputs(run.prepared), atol=1e-7)
        for grid in grids:
            expected = step.model.outputs(grid.rows())
            np.testing.assert_allclose(run.grid_outputs(step.state, grid).reshape(-1, 3), expected, atol=1e-7)


def test_many_classes_share_their_kernel_values():
    X, y = clusters(50, 8, rows=500)
    model = SVM().fit(X, y)
    expected = SVC(break_ties=True).fit(model.prepare(X), y).predict(model.prepare(X))
    assert len(model.machines) == 1225 and (model.predict(X) == expected).mean() >= 0.99


def test_one_point_in_both_classes():
    model = SVM(kernel="linear", standardize=False).fit([-1, 0, 0, 1], list("AABB"))
    assert (model.status, model.weights.tolist(), model.bias) == ("converged", [1], 0)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_large_inputs_keep_their_small_differences(kernel, standardize):
    model = SVM(kernel=kernel, standardize=standardize).fit([1700000000, 1700000003], ["A", "B"])
    assert model.predict([1700000002, 1700000001]).tolist() == ["B", "A"]
    assert model.predict_grid([1700000001, 1700000002]).argmax(axis=1).tolist() == [0, 1]
    check_arithmetic(model.explain([1700000002]))


def test_small_differences_survive_beside_a_far_point():
    model = SVM(gamma=0.3, standardize=False).fit([0, 1, 1700000000, 1700000003], list("ABAB"))
    assert model.predict([1700000002, 1700000001]).tolist() == ["B", "A"]


def test_refusals_name_their_cause():
    with pytest.raises(ValueError, match="overflows"):
        SVM(kernel="poly", gamma=1, standardize=False).fit([1e90, 2e90], [0, 1])
    with pytest.raises(ValueError, match="50,000 training rows"):
        SVM().fit(np.arange(50_001), np.arange(50_001) % 2)
    with pytest.raises(ValueError, match="linear kernel"):
        _ = SVM().fit([0, 1], [0, 1]).weights


def test_the_step_limit_is_for_each_machine():
    steps = list(SVM(max_iter=3).steps(*clusters(3, 2)))
    assert (steps[-1].index, steps[-1].model.status, len(steps[-1].model.machines)) == (9, "max_iter", 3)


def stretched(dataset):
    return dataclasses.replace(dataset, inputs=Inputs.of_numbers(dataset.inputs.values * [1000, 1]))


@pytest.mark.parametrize(
    ("kind", "preset", "settings"),
    [
        ("straight", "circles", {"kernel": "linear"}),
        ("islands", "moons", {"gamma": 300}),
        ("stiff", "unbalanced", {"C": 0.01}),
        ("wide tube", "line", {"task": "regression", "epsilon": 5}),
        ("unfinished", "moons", {"max_iter": 20}),
        ("scales", "blobs", {}),
    ],
)
def test_a_failure_is_named_and_its_remedy_mends_it(kind, preset, settings):
    dataset = stretched(preset_dataset(preset)) if kind == "scales" else preset_dataset(preset)
    learner = SVM(standardize=False, **settings)
    remedy = notices(learner, dataset)[kind].remedies[0]
    assert kind not in notices(learner.changed(**remedy.changes), dataset)


@pytest.mark.parametrize("preset", ["blobs", "moons", "circles", "xor", "line", "sine", "outliers"])
def test_a_healthy_run_gets_no_notice(preset):
    dataset = preset_dataset(preset)
    assert not notices(SVM(standardize=False).for_task(dataset.task), dataset)


def numbers_of(learner, X, y):
    run = next(learner.steps(X, y)).run
    end = run.finish().progress
    return end.steps, end.move, end.betas.tobytes(), end.residuals.tobytes()


@every_kernel
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_plain_and_compiled_steps_agree_to_the_bit(monkeypatch, settings, task):
    X, y = clusters(2, 2, rows=40)
    learner = SVM(task=task, max_iter=150, **settings)
    smo.take_steps.load()
    expected = [numbers_of(learner, inputs, y) for inputs in (X, X.round())]  # whole numbers give many ties
    monkeypatch.setattr(solver, "take_steps", smo.take_steps.plain)
    assert [numbers_of(learner, inputs, y) for inputs in (X, X.round())] == expected


@pytest.mark.parametrize("settings", [*KERNELS, {"gamma": 500.0}])
@pytest.mark.parametrize("rows_kept", [2, 7])
def test_the_size_of_the_kernel_cache_changes_no_step(monkeypatch, settings, rows_kept):
    X, y = clusters(2, 3, rows=61)
    learner = SVM(max_iter=300, **settings)
    expected = numbers_of(learner, X, y)
    monkeypatch.setattr(solver, "_WHOLE_MATRIX", 0)
    monkeypatch.setattr(solver, "_CACHED_VALUES", 61 * rows_kept)
    assert numbers_of(learner, X, y) == expected


def test_each_step_takes_the_pair_that_the_rule_names():
    X, labels = clusters(2, 2, rows=30)
    y, K = 2.0 * labels - 1, np.exp(-0.5 * ((X[:, None] - X) ** 2).sum(axis=2))
    steps = list(SVM(gamma=0.5, standardize=False).steps(X, labels))
    for step in steps[1:]:
        betas, (i, j) = step.before.progress.betas, step.state.progress.move.points
        residuals, may_rise, may_fall = y - K @ betas, betas < np.maximum(y, 0), betas > np.minimum(y, 0)
        promises = (residuals[i] - residuals) / np.sqrt(np.maximum(2 - 2 * K[i], 1e-15))
        assert may_rise[i] and residuals[i] == pytest.approx(residuals[may_rise].max())
        assert may_fall[j] and promises[j] == pytest.approx(promises[may_fall].max())
    assert len(steps) > 10
