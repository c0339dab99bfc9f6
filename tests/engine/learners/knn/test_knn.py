import dataclasses

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from engine.data import editing
from engine.data.grid import Grid
from engine.data.inputs import Inputs
from engine.data.presets import Recipe, generate, preset_dataset
from engine.evaluation.scoring import SCORINGS
from engine.learners.knn import KNN
from engine.learners.knn.pictures import error_by_k
from engine.learners.knn.search import Index
from engine.playback.frames import Probe
from tests.calculator import check_arithmetic
from tests.engine.learners.references import TABLES, clusters, notices, table_problem
from tests.engine.playing import play

every_metric = pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
every_vote = pytest.mark.parametrize("weights", ["uniform", "distance"])


@every_metric
@every_vote
@pytest.mark.parametrize("width", [1, 3, 12])
def test_answers_match_scikit_learn_and_can_be_redone_by_hand(metric, weights, width):
    X, y = clusters(4, width, rows=400)
    settings, train, asked = {"n_neighbors": 8, "metric": metric, "weights": weights}, slice(300), X[290:]
    model = KNN(**settings).fit(X[train], y[train])
    Z, queries = model.prepare(X[train]), model.prepare(asked)
    expected = KNeighborsClassifier(algorithm="kd_tree", **settings).fit(Z, y[train]).predict_proba(queries)
    np.testing.assert_allclose(model.predict_proba(asked), expected, atol=1e-9)
    values = KNN(task="regression", **settings).fit(X[train], X[train, 0])
    expected = KNeighborsRegressor(algorithm="kd_tree", **settings).fit(Z, X[train, 0]).predict(queries)
    np.testing.assert_allclose(values.predict(asked), expected, atol=1e-9)
    for row in asked[8:14]:
        assert check_arithmetic(model.explain(row)) and check_arithmetic(values.explain(row))


@pytest.mark.parametrize(("name", "target"), TABLES)
def test_real_tables_agree_with_scikit_learn(outside_data, name, target):
    X, y = table_problem(outside_data, name, target)
    model = KNN().fit(X, y)
    Z = model.prepare(X)
    reference = KNeighborsClassifier().fit(Z, y.astype(str))
    shares = np.sort(reference.predict_proba(Z))
    untied = shares[:, -1] > shares[:, -2]
    assert (model.predict(X).astype(str) == reference.predict(Z))[untied].mean() >= 0.99


@every_metric
@pytest.mark.parametrize("width", [2, 9])
def test_of_points_equally_far_the_earlier_row_is_nearer(metric, width):
    points = np.random.default_rng(0).integers(3, size=(500, width)) * (np.arange(width) < 3)
    expected = cdist(points[:60], points, metric.replace("manhattan", "cityblock")).argsort(kind="stable")[:, :25]
    index = Index(points * 0.1 + 0.2, metric, 25)  # tenths, so that the ties are not exact in binary
    np.testing.assert_array_equal(index.rows(index.nearest(index.points[:60], 25)), expected)


@every_metric
@pytest.mark.parametrize("settings", [{}, {"n_neighbors": 12, "weights": "distance"}, {"task": "regression"}], ids=str)
@pytest.mark.parametrize("width", [2, 5])
def test_a_grid_gives_what_single_searches_give(metric, settings, width):
    X, y = clusters(3, width, rows=200)
    steps = list(KNN(metric=metric, standardize=False, **settings).steps(np.round(X + y[:, None], 1), y))
    xs, ys = np.linspace(-6, 6, 121), np.linspace(-1, 2.6, 37)
    origin, across, up = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 3)))[0].T
    grids = [Grid.along(X[0], (0, 1), xs, ys), Grid.along(X[0], (1, 0), xs, ys)]
    for grid in grids if width == 2 else [grids[1], Grid(origin, 2 * across, up, xs, ys)]:
        for step in (steps[2], steps[-1]):
            found = step.run.grid_outputs(step.state, grid)
            different = np.abs(found.reshape(-1, found.shape[2]) - step.model.outputs(grid.rows())).max(axis=1) > 1e-9
            assert not different.any()


@pytest.mark.parametrize("names", [("zebra", "ant"), ("ant", "zebra")])
def test_a_tied_vote_goes_to_the_nearer(names):
    model = KNN(n_neighbors=2).fit([0, 3], names)
    assert model.predict([1, 2]).tolist() == list(names)
    np.testing.assert_allclose(model.predict_proba([1]), 0.5)
    assert "tied" in model.explain([1]).sentence


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("width", [1, 10])
def test_large_inputs_keep_their_small_differences(standardize, width):
    X = np.array([[1700000000], [1700000003], [0]]) * np.ones(width)
    assert KNN(n_neighbors=1, standardize=standardize).fit(X, list("ABA")).predict(X[:1] + 2) == ["B"]


def test_step_t_asks_t_neighbours_and_step_0_none():
    steps = list(KNN(n_neighbors=3, task="regression").steps([0, 1, 3, 7], [10, 20, 60, 110]))
    assert [step.model.predict([0.1])[0] for step in steps] == [50, 10, 15, 30]
    assert all("Nothing is trained" in step.explain().sentence for step in steps)


@every_vote
def test_leave_one_out_error_matches_refitting(weights):
    X, y = clusters(2, 2, rows=40)
    curve = next(KNN(weights=weights, standardize=False).steps(X, y)).run.error_curve
    for k in (1, 7):
        predicted = cross_val_predict(KNeighborsClassifier(k, weights=weights), X, y, cv=LeaveOneOut())
        assert curve.at(k) == (predicted != y).mean()


def test_too_many_wide_rows_are_refused():
    with pytest.raises(ValueError, match="50,000 training rows"):
        KNN().fit(np.zeros((50_001, 8)), np.arange(50_001) % 2)


def failing(kind):
    blobs = preset_dataset("blobs")
    return {
        "few points": (5, preset_dataset("and")),
        "large k": (101, preset_dataset("spirals")),
        "small k": (1, generate(Recipe("blobs", 800, 1.2))),
        "outvoted": (51, editing.add_points(preset_dataset("unbalanced"), np.array([[2.0, 2.0]]), 1)),
        "scales": (5, dataclasses.replace(blobs, inputs=Inputs.of_numbers(blobs.inputs.values * [1000, 1]))),
    }[kind]


@pytest.mark.parametrize("kind", ["few points", "large k", "small k", "outvoted", "scales"])
def test_a_failure_is_named_and_its_remedy_mends_it(kind):
    k, dataset = failing(kind)
    learner = KNN(n_neighbors=k, standardize=False)
    remedy = notices(learner, dataset)[kind].remedies[0]
    assert kind not in notices(learner.changed(**remedy.changes), dataset)


@pytest.mark.parametrize("name", ["balanced_accuracy", "f1", "roc_auc", "log_loss"])
def test_a_poor_k_is_told_in_the_chosen_score(name):
    k, dataset = failing("large k")
    dataset, scoring = dataclasses.replace(dataset, scoring=name), SCORINGS[name]
    learner = KNN(n_neighbors=k, standardize=False)
    notice = notices(learner, dataset)["large k"]
    curve = play(learner, dataset, probes=(Probe(error_by_k),)).picture.answer(error_by_k)
    now, best = (scoring.write(scoring.error(curve.at(each))) for each in (k, curve.best))
    assert f"leave-one-out {scoring.name} is {now}, against {best} at k = {curve.best}." in notice.sentence
    assert notice.remedies[0].changes == {"n_neighbors": curve.best}


@pytest.mark.parametrize("preset", ["blobs", "moons", "circles", "unbalanced", "line"])
def test_a_healthy_run_gets_no_notice(preset):
    dataset = preset_dataset(preset)
    assert not notices(KNN(standardize=False).for_task(dataset.task), dataset)
