"""The whole workings of trees and ensembles: their arithmetic, and that the losing questions are the real ones."""

from itertools import pairwise

import numpy as np
import pytest

from engine import AdaBoost, DecisionTree, GradientBoosting, RandomForest
from engine.explain.expression import Mark
from engine.explain.working import Details, ValueTable, formulas_in
from tests.calculator import check_working
from tests.engine.learners.trees.test_trees import NUMBERS, examples


def tables(working, title):
    blocks = list(next(section.blocks for section in working.sections if section.title == title))
    blocks += [inner for block in blocks if isinstance(block, Details) for inner in block.blocks()]
    return [[table.row(i) for i in range(table.count)] for table in blocks if isinstance(table, ValueTable)]


def test_residuals_that_cancel_have_a_mean_of_exactly_0():
    steps = list(GradientBoosting(task="regression", n_estimators=1).steps([[1], [2], [3]], [0.1, 0.2, 0.7]))
    assert "e−1" not in str(steps[1].working())


def check_whole(explanation):
    check_working(explanation, rows=3)
    found = {(f.name, f.result) for part in explanation.working().sections for f in formulas_in(part.blocks, 1)}
    assert {(formula.name, formula.result) for formula in explanation.formulas} <= found


@pytest.mark.parametrize(
    ("learner", "classes"),
    [
        (DecisionTree(criterion="entropy", ccp_alpha=0.06), 3),
        (DecisionTree(max_features=2, min_samples_leaf=3), 6),
        (DecisionTree(ccp_alpha=0.05, max_depth=3, **NUMBERS), 0),
        (RandomForest(n_estimators=2), 3),
        (RandomForest(n_estimators=2, **NUMBERS), 0),
        (AdaBoost(n_estimators=3, max_depth=2), 3),
        (AdaBoost(n_estimators=5, learning_rate=10), 2),
        (GradientBoosting(n_estimators=2, subsample=0.6), 3),
        (GradientBoosting(n_estimators=2), 2),
        (GradientBoosting(n_estimators=2, **NUMBERS), 0),
    ],
)
def test_every_working_can_be_redone_and_holds_its_short_form(learner, classes):
    X, y = examples(classes, rows=24, width=2)
    table = {"a": X[:, 0], "b": X[:, 1].round(), "kind": ["pqr"[i % 3] for i in range(24)]}
    for step in learner.steps(table, y):
        check_whole(step.explain())
        check_whole(step.model.explain({"a": 0.2, "b": 1, "kind": "q"}))
    check_whole(step.explain(Mark("node", 2)))


def test_every_losing_threshold_has_the_gain_that_brute_force_gives():
    X, y = examples(3, rows=20, width=2)

    def gini(labels):
        return len(labels) / len(y) * (1 - ((np.bincount(labels) / len(labels)) ** 2).sum())

    best, every = tables(list(DecisionTree().steps(X, y))[1].working(), "The candidates")
    assert len(every) == 38
    for row in every:
        feature, threshold = row.mark.key
        yes = X[:, feature] <= threshold
        assert row.cells[-1].result == pytest.approx(gini(y) - gini(y[yes]) - gini(y[~yes]), abs=1e-12)
    for rows in (best, every):
        assert [row for row in rows if row.chosen] == [max(rows, key=lambda row: row.cells[-1].result)]


def test_a_node_lists_only_the_inputs_that_it_drew_and_its_question_wins_among_them():
    for step in list(DecisionTree(max_features=2).steps(*examples(2, rows=60, width=7)))[1:]:
        rows = tables(step.working(), "The candidates")[0]
        (winner,) = [row for row in rows if row.chosen]
        assert len(rows) == 2 and winner.cells[-1].result == pytest.approx(max(row.cells[-1].result for row in rows))


def test_pruning_lists_every_branch_with_the_weakest_first():
    steps = list(DecisionTree(ccp_alpha=0.1, **NUMBERS).steps(*examples(0, rows=20)))
    for before, step in pairwise(steps[19:]):
        (rows,) = tables(step.working(), "What each branch is worth")
        alphas = [row.cells[-1].result for row in rows]
        assert len(rows) == before.model.leaf_count - 1 and rows[0].chosen and alphas[0] == pytest.approx(min(alphas))
    assert min(row.cells[-1].result for row in tables(step.working(), "What is left")[0]) > 0.1


def test_adaboost_lists_every_weight_before_and_after():
    first, second = list(AdaBoost(n_estimators=2).steps(*examples(2, rows=20)))[1:]
    (one,), (two,) = tables(first.working(), "The new weights"), tables(second.working(), "The new weights")
    assert [row.cells[-2] for row in one] == [1 / 20] * 20
    assert [row.cells[-1].result for row in one] == [row.cells[-2] for row in two]
