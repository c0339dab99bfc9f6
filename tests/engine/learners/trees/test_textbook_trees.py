"""ID3, C4.5 and discrete AdaBoost, against published examples and a few lines of independent code."""

from dataclasses import replace

import numpy as np
import pytest

from engine import AdaBoost, DecisionTree, InputError, sklearn_script
from engine.core import roles
from engine.core.model import Model
from engine.explain.expression import Mark
from engine.learners.trees.formulas import yes_is_second
from engine.learners.trees.gains import gains_by_column
from engine.learners.trees.layout import Outline
from engine.learners.trees.regions import multiway_boxes
from engine.storage.entry import Entry
from engine.storage.parts import read_part, write_part
from tests.engine.learners.trees.test_tree_workings import check_whole

# Quinlan's weather data, as in Mitchell's Machine Learning, table 3.2.
WEATHER = {
    "outlook": [{"s": "sunny", "o": "overcast", "r": "rainy"}[each] for each in "ssorrrossrsoor"],
    "temperature": [{"h": "hot", "m": "mild", "c": "cool"}[each] for each in "hhhmcccmcmmmhm"],
    "humidity": [{"h": "high", "n": "normal"}[each] for each in "hhhhnnnhnnnhnh"],
    "wind": [{"w": "weak", "s": "strong"}[each] for each in "wswwwsswwwssws"],
}
PLAY = ["yes" if each == "y" else "no" for each in "nnyyynynyyyyyn"]
ID3 = DecisionTree(splits="multiway", criterion="entropy")
C45 = ID3.changed(criterion="gain_ratio")
LI_HANG = np.arange(10), [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]


def table_row(step):
    return dict(zip(roles.table_columns(step.run), roles.table_row(step.run, step.before, step.state), strict=True))


@pytest.mark.parametrize("learner", [ID3, C45])
def test_play_tennis(learner):
    _, first, *_, last = learner.steps(WEATHER, PLAY)
    found = gains_by_column(first.run.schema, first.run.search_at(0))
    assert round(last.model.tree.impurity[0], 4) == 0.9403
    assert [round(each.gain, 4) for each in found] == [0.2467, 0.0292, 0.1518, 0.0481]
    assert (last.model.leaf_count, last.model.depth, last.model.predict(WEATHER).tolist()) == (5, 2, PLAY)
    for figure in ("0.9403", "0.2467", "0.02922", "0.1518", "0.04813", "0.1564", "0.01877", "0.04885"):
        assert figure in str(first.working())
    if learner is C45:
        assert [round(table_row(first)[f"ratio of {name}"], 4) for name in WEATHER] == [0.1564, 0.0188, 0.1518, 0.0488]
    sources = [feature.source for feature in last.model.schema.preparation.features]
    np.testing.assert_allclose(np.bincount(sources, last.model.importances), [0.2624, 0, 0.3688, 0.3688], atol=1e-4)
    assert "no counterpart" in sklearn_script(learner, WEATHER, PLAY)


def test_binary_questions_are_positive_and_yes_is_on_the_left():
    _, step, *_ = DecisionTree().steps(WEATHER, PLAY)
    words = "“outlook = overcast?” gains most: it sends 4 down the “yes” branch and 10 down the “no” branch"
    assert words in step.explain().sentence
    tree = step.model.tree
    assert tree.weight[Outline(tree, yes_is_second(step.run.schema, tree)).levels[1]].tolist() == [4, 10]


@pytest.mark.filterwarnings("ignore:Training never saw")
def test_an_unseen_label_and_an_empty_branch_get_the_nodes_own_answer():
    model = ID3.fit(WEATHER, PLAY)
    damp = {"outlook": "sunny", "temperature": "hot", "humidity": "damp", "wind": "weak"}
    for row, shares in ((damp, [0.6, 0.4]), (damp | {"outlook": "snow"}, [5 / 14, 9 / 14])):
        np.testing.assert_allclose(model.predict_proba({k: [v] for k, v in row.items()}), [shares])
        assert "no branch for its label" in model.explain(row).sentence
        check_whole(model.explain(row))
    model = ID3.fit({"a": list("pppqqqqq"), "b": list("xxyxxyzz")}, list("AABCCCCC"))
    np.testing.assert_allclose(model.predict_proba({"a": ["p"], "b": ["z"]}), [[2 / 3, 1 / 3, 0]])
    assert "no training point took" in model.explain({"a": "p", "b": "z"}).sentence


def entropy(labels):
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -(shares * np.log2(shares)).sum()


def plain_tree(table, y, rows, example, by_ratio):
    """The class shares that ID3 or C4.5 gives one example."""
    offers = []
    for name, column in table.items():
        values = np.unique(column[rows])
        ways = [column] if column.dtype.kind == "U" else [column > each for each in (values[1:] + values[:-1]) / 2]
        if len(values) > 1:
            parts = [[y[rows & (way == each)] for each in np.unique(way[rows])] for way in ways]
            gains = [entropy(y[rows]) - sum(len(p) * entropy(p) for p in part) / rows.sum() for part in parts]
            best = np.round(gains, 10).argmax()
            said = example[name] if column.dtype.kind == "U" else example[name] > values[best : best + 2].mean()
            offers.append((round(gains[best] / (entropy(ways[best][rows]) if by_ratio else 1), 10), ways[best] == said))
    below = rows & max(offers, key=lambda offer: offer[0])[1] if offers and entropy(y[rows]) else ~rows & rows
    return (
        plain_tree(table, y, below, example, by_ratio)
        if below.any()
        else np.bincount(y[rows], minlength=3) / rows.sum()
    )


def random_table(generator, rows):
    labels = {
        name: generator.choice(list("pqrstuv")[:count], rows) for name, count in zip("abc", (2, 4, 7), strict=True)
    }
    return {"n": generator.integers(0, 6, rows) * 1.0, **labels}


@pytest.mark.filterwarnings("ignore:Training never saw")
@pytest.mark.parametrize("learner", [ID3, C45])
@pytest.mark.parametrize("seed", range(4))
def test_multiway_trees_agree_with_plain_recursion(learner, seed):
    generator = np.random.default_rng(seed)
    table, y, fresh = random_table(generator, 40), np.arange(40) % 3, random_table(generator, 12)
    examples = [{name: column[i] for name, column in fresh.items()} for i in range(12)]
    expected = [plain_tree(table, y, np.ones(40, bool), each, learner is C45) for each in examples]
    np.testing.assert_allclose(learner.fit(table, y).predict_proba(fresh), expected)


@pytest.mark.parametrize(
    "learner",
    [
        C45.changed(ccp_alpha=0.11, max_features=3),
        C45.changed(splits="binary", max_depth=2),
        DecisionTree(splits="multiway", task="regression", max_leaf_nodes=12),
    ],
)
def test_workings_limits_and_pruning(learner):
    table = random_table(np.random.default_rng(0), 18)
    for step in learner.steps(table, np.arange(18) % 3):
        check_whole(step.explain())
        assert step.before is None or table_row(step)
        if cut := step.run.order.pruned_at(step.index):
            assert cut.leaves - 1 == step.run.model(step.before).leaf_count - step.model.leaf_count
            assert cut.alpha == pytest.approx((cut.leaf_cost - cut.branch_cost) / (cut.leaves - 1))
    assert step.model.leaf_count <= (learner.max_leaf_nodes or 99)
    for leaf in step.model.tree.leaves.tolist():
        check_whole(step.explain(Mark("node", leaf)))


def test_a_multiway_tree_is_saved_whole_and_refused_if_damaged():
    model = ID3.fit(WEATHER, PLAY)
    assert read_part(Entry(write_part(model), "model"), Model).predict(WEATHER).tolist() == PLAY
    with pytest.raises(ValueError, match="damaged"):
        replace(model.grown, branches=model.grown.branches * 9).leaf_of(model.prepare(WEATHER))


def test_each_label_has_its_band_on_the_canvas():
    model = ID3.fit(WEATHER, PLAY)
    preparation, prepared = model.schema.preparation, model.prepare(WEATHER)
    bands = np.concatenate([np.arange(len(levels)) for levels in preparation.levels]) + np.array([[-0.5], [0.5]])
    left, right, bottom, top = multiway_boxes(model.tree, prepared[0], (0, 6), bands)[:, model.tree.leaves]
    for row in prepared[np.array(WEATHER["wind"]) == "weak"]:
        x, y = row[:3].argmax(), row[6:8].argmax()
        inside = (left < x) & (x <= right) & (bottom < y) & (y <= top)
        assert model.tree.leaves[inside].tolist() == model.tree.leaf_of(row[None]).tolist()


@pytest.mark.parametrize("criterion", ["gini", "error"])
def test_li_hang_example_8_1(criterion):
    steps = list(AdaBoost(algorithm="discrete", criterion=criterion, n_estimators=3).steps(*LI_HANG))
    rows = [table_row(step) for step in steps[1:]]
    assert [row["first question"] for row in rows] == ["x ≤ 2.5", "x ≤ 8.5", "x ≤ 5.5"]
    assert [round(row["ε"], 4) for row in rows] == [0.3, 0.2143, 0.1818]
    assert [round(row["α"], 4) for row in rows] == [0.4236, 0.6496, 0.7520]
    expected = [(1 / 14, 1 / 14, 1 / 6, 1 / 14), (1 / 22, 1 / 6, 7 / 66, 1 / 22), (1 / 8, 11 / 108, 7 / 108, 1 / 8)]
    np.testing.assert_allclose([list(row.values())[-10:] for row in rows], np.repeat(expected, [3, 3, 3, 1], axis=1))
    assert steps[-1].model.predict(LI_HANG[0]).tolist() == LI_HANG[1]
    for step in steps:
        check_whole(step.explain())
        check_whole(step.model.explain([4]))


@pytest.mark.parametrize("seed", range(4))
def test_discrete_adaboost_by_hand_agrees_with_a_plain_loop(seed):
    generator = np.random.default_rng(seed)
    X, y, w = generator.normal(size=(21, 2)), generator.choice([-1, 1], 21), np.full(21, 1 / 21)
    stumps = [sign * np.where(x <= limit, 1, -1) for x in X.T for limit in np.sort(x) for sign in (1, -1)]
    for step in list(AdaBoost(algorithm="discrete", n_estimators=6).by_hand().steps(X, y))[1:]:
        tree = step.model.members[-1].tree  # stumps often tie, so any of the best will do
        h = 2 * tree.value[tree.leaf_of(X)].argmax(axis=1) - 1
        error = min(w @ (stump != y) for stump in stumps)
        alpha = np.log((1 - error) / error) / 2
        w = w * np.exp(-alpha * y * h)
        assert [table_row(step)[name] for name in "εαZ"] == pytest.approx([error, alpha, w.sum()])
        w /= w.sum()


def test_discrete_adaboost_refuses_three_classes():
    with pytest.raises(InputError, match=r"two classes, but there are 3\. Use the form SAMME"):
        AdaBoost(algorithm="discrete").fit([1, 2, 3], list("ABC"))
