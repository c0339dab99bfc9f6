"""Decision trees and their ensembles, against scikit-learn, brute force and known answers."""

import json
import tracemalloc

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine.data.grid import Grid
from engine.data.presets import Recipe, generate, preset_dataset
from engine.explain.expression import Mark
from engine.learners.trees import DecisionTree
from engine.learners.trees.adaboost import AdaBoost
from engine.learners.trees.boosting import GradientBoosting
from engine.learners.trees.forest import RandomForest
from engine.tables import read_table
from tests.calculator import check_arithmetic
from tests.engine.playing import play

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
ALL = [DecisionTree(), RandomForest(n_estimators=40), AdaBoost(n_estimators=40), GradientBoosting(n_estimators=15)]
NUMBERS = {"task": "regression"}


def named(learner):
    return type(learner).__name__


def examples(classes, rows=300, width=4, seed=0):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(rows, width)).astype(np.float32).astype(float)  # scikit-learn's trees use float32
    signal = X[:, 0] + np.sin(2 * X[:, -1]) + generator.normal(size=rows) * 0.4
    return X, np.digitize(signal, np.quantile(signal, np.linspace(0, 0.9, classes + 1)[1:-1])) if classes else signal


def assert_same_or_tied(ours, theirs, X):
    """Follow both trees until they part the rows differently, which only an equal gain excuses."""
    waiting, same = [(0, 0, np.arange(len(X)))], 0
    while waiting:
        node, other, rows = waiting.pop()
        sides = [theirs.children_left[other], theirs.children_right[other]]
        assert ours.impurity[node] == pytest.approx(theirs.impurity[other], abs=1e-7)
        if not ours.impurity[node]:
            continue
        assert ours.asks[node] == (sides[0] > 0)
        if not ours.asks[node]:
            np.testing.assert_allclose(ours.value[node], theirs.value[other, 0])
            continue
        after = theirs.n_node_samples[sides] @ theirs.impurity[sides] / len(rows)
        assert ours.gain[node] == pytest.approx(theirs.impurity[other] - after, abs=1e-7)
        yes = X[rows, ours.feature[node]] <= ours.threshold[node]
        if (yes == (X[rows, theirs.feature[other]] <= theirs.threshold[other])).all():
            same += 1
            waiting += [(ours.left[node], sides[0], rows[yes]), (ours.left[node] + 1, sides[1], rows[~yes])]
    return same


@pytest.mark.parametrize("limits", [{}, {"max_depth": 3}, {"min_samples_leaf": 7}, {"min_samples_split": 30}], ids=str)
@pytest.mark.parametrize(("criterion", "classes"), [("gini", 2), ("gini", 5), ("entropy", 3), ("squared_error", 0)])
def test_every_split_is_scikit_learns_or_ties_with_it(criterion, classes, limits):
    X, y = examples(classes)
    X[:, 1] = np.round(X[:, 1])
    ours = DecisionTree(criterion=criterion, **limits, **({} if classes else NUMBERS)).fit(X, y)
    theirs = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(criterion=criterion, **limits).fit(X, y)
    assert assert_same_or_tied(ours.tree, theirs.tree_, X) >= 5


@pytest.mark.parametrize("limits", [{"max_leaf_nodes": 9}, {"ccp_alpha": 0.003}, {"ccp_alpha": 0.03}], ids=str)
def test_leaf_limits_and_pruning_agree_with_scikit_learn(limits):
    X, y = examples(0)
    limits = {"min_samples_leaf": 4, **limits}
    ours, theirs = DecisionTree(**NUMBERS, **limits).fit(X, y), DecisionTreeRegressor(**limits).fit(X, y)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X))
    np.testing.assert_allclose(ours.importances, theirs.feature_importances_, atol=1e-9)
    assert (ours.leaf_count, ours.depth) == (theirs.get_n_leaves(), theirs.get_depth())


def test_pruning_follows_the_cost_complexity_path_a_step_at_a_time():
    X, y = examples(0, rows=80, width=1)
    steps = list(DecisionTree(**NUMBERS, ccp_alpha=np.inf).steps(X, y))
    path = DecisionTreeRegressor().cost_complexity_pruning_path(X, y)
    np.testing.assert_allclose([cut.alpha for cut in steps[0].run.order.pruned], path.ccp_alphas[1:], atol=1e-12)
    np.testing.assert_allclose([2 * step.loss for step in steps[79:]], path.impurities, atol=1e-12)
    assert [step.model.leaf_count for step in steps[:80]] == list(range(1, 81))
    assert all(check_arithmetic(step.explain()) for step in steps)


@pytest.mark.parametrize("classes", [2, 4])
def test_adaboost_has_scikit_learns_weights(classes):
    X, y = examples(classes)
    ours = AdaBoost(learning_rate=0.7).fit(X, y)
    theirs = ensemble.AdaBoostClassifier(learning_rate=0.7, random_state=0).fit(X, y)
    np.testing.assert_allclose(ours.alphas, theirs.estimator_weights_, rtol=1e-8)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
    np.testing.assert_allclose(ours.importances, theirs.feature_importances_, atol=1e-8)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_gradient_boosting_has_scikit_learns_outputs(classes):
    X, y = examples(classes)
    settings = {"n_estimators": 15, "min_samples_leaf": 10, "max_depth": 2 if classes else 3}
    ours = GradientBoosting(**settings, **({} if classes else NUMBERS)).fit(X, y)
    if classes:
        theirs = ensemble.GradientBoostingClassifier(**settings, random_state=0).fit(X, y)
        np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-8)
    else:
        theirs = ensemble.GradientBoostingRegressor(**settings, random_state=0).fit(X, y)
        np.testing.assert_allclose(ours.predict(X), theirs.predict(X))
    np.testing.assert_allclose(ours.importances, theirs.feature_importances_, atol=1e-3)


def assert_as_good(ours, theirs, X, y, seeds=3):
    gaps = []
    for seed in range(seeds):
        test = np.random.default_rng(seed).random(len(y)) < 0.5
        predicted = ours.changed(random_state=seed).fit(X[~test], y[~test]).predict(X[test])
        classify = ours.task == "classification"
        score = np.mean(predicted == y[test]) if classify else 1 - np.mean((predicted - y[test]) ** 2) / y[test].var()
        gaps.append(score - theirs.set_params(random_state=seed).fit(X[~test], y[~test]).score(X[test], y[test]))
    assert abs(np.mean(gaps)) < 0.02


def test_randomised_ensembles_are_as_accurate_as_scikit_learns():
    size, half = {"n_estimators": 30}, {"n_estimators": 30, "subsample": 0.5}
    assert_as_good(RandomForest(**size), ensemble.RandomForestClassifier(**size), *examples(3, 1000))
    assert_as_good(RandomForest(**size, **NUMBERS), ensemble.RandomForestRegressor(**size), *examples(0, 600))
    assert_as_good(GradientBoosting(**half), ensemble.GradientBoostingClassifier(**half), *examples(2, 1000))


@pytest.mark.parametrize("name", ["penguins.csv", "iris.data", "tips.csv", "auto-mpg.data", "winequality-red.csv"])
def test_real_tables(outside_data, name):
    facts = json.loads((outside_data / "tables" / "expected.json").read_text())[name]
    columns = dict(read_table(outside_data / "tables" / name).columns)
    y, classify = columns.pop(list(columns)[facts["target_index"]]), facts["task"] == "classification"
    run = next(DecisionTree(task=facts["task"]).steps(columns, y)).run
    X = run.prepared.astype(np.float32).astype(float)
    theirs = (DecisionTreeClassifier if classify else DecisionTreeRegressor)(random_state=0).fit(X, y)
    assert assert_same_or_tied(run.learner.fit(X, y).tree, theirs.tree_, X)
    forest = (ensemble.RandomForestClassifier if classify else ensemble.RandomForestRegressor)(30)
    assert_as_good(RandomForest(task=facts["task"], n_estimators=30), forest, X, y, seeds=3 if len(y) > 300 else 12)


@pytest.mark.parametrize("pair", [(0.3, 0.30000000000000004), (1700000000, 1700000001), (0, 5e-324), (-1e100, 1e100)])
def test_the_closest_and_furthest_values_get_a_leaf_each(pair):
    model = DecisionTree().fit(pair, ["A", "B"])
    assert model.predict(pair).tolist() == ["A", "B"]
    assert model.tree.weight.tolist() == [2, 1, 1]


def test_a_threshold_is_the_midpoint_as_written_by_hand():
    for low in np.arange(-300, 300, 7):
        assert DecisionTree().fit([low / 100, (low + 2) / 100], [0, 1]).tree.threshold[0] == (low + 1) / 100


def test_xor_is_learned_though_its_first_split_gains_nothing():
    steps = list(DecisionTree().steps(*XOR))
    assert (steps[-1].model.depth, steps[-1].model.predict(XOR[0]).tolist()) == (2, XOR[1])
    assert "No question gains anything" in steps[1].explain().sentence


def test_targets_of_any_size_and_offset_give_the_same_tree():
    X, y = examples(0, rows=100)
    y = np.round(y * 8)
    plain = DecisionTree(**NUMBERS).fit(X, y).tree
    for other in (y * 1e-30, y * 1e60, y + 2.0**20):
        np.testing.assert_array_equal(DecisionTree(**NUMBERS).fit(X, other).tree.threshold, plain.threshold)
    assert DecisionTree(**NUMBERS).fit([1, 2, 3], [0.1] * 3).leaf_count == 1
    y[0] = 1e15
    np.testing.assert_array_equal(DecisionTree(**NUMBERS).fit(X, y).predict(X), y)


def test_a_perfect_stump_gets_a_finite_weight_and_ends_the_run():
    model = AdaBoost().fit([1, 2, 3, 4], list("AABB"))
    assert (model.alphas.tolist(), model.status, model.predict([0, 5]).tolist()) == ([1.0], "converged", ["A", "B"])


def test_a_node_draws_again_when_its_inputs_are_constant():
    X, y = examples(2, rows=60, width=1)
    X = np.column_stack([np.zeros((60, 7)), X])
    assert (RandomForest(n_estimators=3, bootstrap=False, max_features=1).fit(X, y).predict(X) == y).all()


def test_a_larger_forest_begins_with_the_smaller_one():
    X, y = examples(0)
    few, many = (RandomForest(**NUMBERS, n_estimators=count, max_features=2).fit(X, y) for count in (1, 9))
    np.testing.assert_array_equal(few.members[0].tree.threshold, many.members[0].tree.threshold)
    assert len({member.tree.threshold[:3].tobytes() for member in many.members}) > 4


@pytest.mark.parametrize("classes", [0, 3])
def test_out_of_bag_uses_only_trees_that_never_drew_the_row(classes):
    X, y = examples(classes, rows=50)
    *_, last = RandomForest(n_estimators=4, oob_score=True, **({} if classes else NUMBERS)).steps(X, y)
    unseen = np.array([last.run.times_drawn(i) == 0 for i in range(4)])
    votes = np.array([member.votes[member.tree.leaf_of(X)] for member in last.model.members])
    judged = unseen.any(axis=0)
    means = (votes * unseen[:, :, None]).sum(axis=0)[judged] / unseen.sum(axis=0)[judged, None]
    error = np.mean(means.argmax(axis=1) != y[judged]) if classes else np.mean((means[:, 0] - y[judged]) ** 2) / y.var()
    assert last.model.oob_score == pytest.approx(1 - error)


@pytest.mark.parametrize("learner", ALL, ids=named)
def test_playback_in_any_order_matches_the_model_on_slices_and_oblique_planes(learner):
    X, y = examples(3, rows=80)
    X = np.round(X, 1)
    steps = list(learner.steps(X, y))
    run, xs = steps[0].run, np.arange(-40, 41, 3) / 20  # some fall exactly on thresholds
    grids = [Grid.along(X[0], (3, 0), xs, xs[:9]), Grid.along(X[1], (0, None), xs, xs[:1]), Grid(*X[:3], xs, xs[:5])]
    for step in (steps[-1], steps[3], steps[-2], steps[0], steps[-1]):
        np.testing.assert_array_equal(run.outputs(step.state, run.prepared), step.model.outputs(X))
        for grid in grids:
            expected = step.model.outputs(grid.rows())
            for surface in (run.grid_outputs(step.state, grid), step.model.grid_outputs(grid)):
                np.testing.assert_allclose(surface.reshape(expected.shape), expected, atol=1e-12)
                if not isinstance(learner, GradientBoosting):  # tied votes stay tied
                    np.testing.assert_array_equal(surface.reshape(expected.shape), expected)


@pytest.mark.parametrize(
    "learner",
    [
        DecisionTree(criterion="entropy", ccp_alpha=0.02),
        RandomForest(n_estimators=8, max_depth=2),
        AdaBoost(n_estimators=30, learning_rate=10),
        AdaBoost(n_estimators=30, max_depth=3),
        GradientBoosting(n_estimators=8, learning_rate=10, subsample=0.5),
    ],
    ids=named,
)
def test_arithmetic_holds_at_every_step_and_for_any_selection(learner):
    X, y = examples(3, rows=60)
    for step in learner.steps(X, y):
        for focus in (None, Mark("row", 7), Mark("node", step.index), Mark("member", 2)):
            check_arithmetic(step.explain(focus))
        check_arithmetic(step.model.explain(X[step.index % 60]))
        assert np.isfinite(step.loss)


def test_why_lists_the_questions_in_the_users_words():
    model = DecisionTree().fit({"sky": ["rain", "sun", "sun", "sun"], "wind": [1, 1, 9, 2]}, ["in", "out", "in", "out"])
    why = str(model.explain({"sky": "sun", "wind": 3}))
    assert "sky = rain? No" in why and "wind ≤ 5.5? Yes" in why and "P(out) = 2 / 2 = 1" in why


@pytest.mark.parametrize("learner", [DecisionTree(**NUMBERS), RandomForest(**NUMBERS, n_estimators=60)], ids=named)
def test_keeping_every_step_costs_about_one_model(learner):
    steps = learner.steps(*examples(0, rows=1000))
    run = next(steps).run
    run.finish()
    tracemalloc.start()
    models = [step.model for step in steps]
    spent = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert spent < 1000 * len(models)


def test_settings_and_sizes_are_refused_in_words():
    with pytest.raises(ValueError, match="does not suit regression"):
        DecisionTree(criterion="entropy", **NUMBERS)
    with pytest.raises(ValueError, match="max_features"):
        RandomForest(max_features=2.5)
    assert RandomForest(max_features=1.0) == RandomForest(max_features=None) != RandomForest(max_features=1)
    assert DecisionTree(criterion="entropy").for_task("regression").for_task("classification") == DecisionTree()
    with pytest.raises(ValueError, match="limit is 2 GB"):
        RandomForest(n_estimators=2000, **NUMBERS).steps(*examples(0, rows=50_000))


def notices(learner, dataset):
    return play(learner.for_task(dataset.task), dataset).notices


@pytest.mark.parametrize("learner", [DecisionTree(), RandomForest(), AdaBoost(), GradientBoosting()], ids=named)
@pytest.mark.parametrize("preset", ["blobs", "moons", "line"])
def test_a_healthy_run_gets_no_notice(learner, preset):
    if preset_dataset(preset).task in learner.tasks:
        assert notices(learner, preset_dataset(preset)) == ()


@pytest.mark.parametrize(
    ("kind", "learner", "recipe"),
    [
        ("overfitting", DecisionTree(), Recipe("blobs", 400, 1.2)),
        ("overfitting", DecisionTree(), Recipe("blobs", 3000, 3.5)),
        ("shallow", DecisionTree(max_depth=1), Recipe("circles", 200, 0.2)),
        ("pruned away", DecisionTree(ccp_alpha=0.9), Recipe("blobs", 100, 0.3)),
        ("large leaves", DecisionTree(min_samples_leaf=50), Recipe("blobs", 100, 0.3)),
        ("clones", RandomForest(n_estimators=12, bootstrap=False, max_features=None), Recipe("blobs", 100, 0.3)),
        ("few trees", RandomForest(n_estimators=2), Recipe("blobs", 100, 0.3)),
        ("chance", AdaBoost(), Recipe("xor", 4, 0.0)),
        ("shallow", AdaBoost(), Recipe("checkerboard", 500, 0.0)),
        ("divergence", AdaBoost(learning_rate=3), Recipe("moons", 200, 0.3)),
        ("divergence", GradientBoosting(learning_rate=3), Recipe("sine", 51, 0.3)),
        ("slow", GradientBoosting(learning_rate=0.001), Recipe("sine", 51, 0.3)),
        ("overfitting", GradientBoosting(learning_rate=1), Recipe("blobs", 200, 1.2)),
    ],
)
def test_each_failure_is_named_and_its_remedy_mends_it(kind, learner, recipe):
    dataset = generate(recipe)
    notice = notices(learner, dataset)[0]
    assert notice.kind == kind
    assert kind not in [after.kind for after in notices(learner.changed(**notice.remedies[0].changes), dataset)]
