"""The sign and delta rules, and the whole working of all three rules."""

import numpy as np
import pytest
from sklearn.linear_model import Perceptron as Reference
from sklearn.linear_model import SGDClassifier

from engine import Perceptron
from engine.core import roles
from engine.data.presets import preset_dataset
from engine.explain.expression import Mark
from engine.explain.working import formulas_in
from engine.learners.perceptron import algorithm, pictures
from tests.calculator import check_arithmetic, check_working
from tests.engine.learners.references import clusters, notices

LI_HANG = [(3, 3), (4, 3), (1, 1)], [1, 1, -1]
BIPOLAR_OR = [(1, 1), (1, -1), (-1, 1), (-1, -1)], [1, 1, 1, -1]
every_rule = pytest.mark.parametrize("rule", ["step", "sign", "delta"])


def table(step):
    return dict(zip(roles.table_columns(step.run), roles.table_row(step.run, step.before, step.state), strict=True))


def test_li_hang_example_2_1():
    steps = list(Perceptron(rule="sign", initial_weights=(0, 0), learning_rate=1).steps(*LI_HANG))
    rows = [row for row in map(table, steps[1:]) if row["mistake"] != "none"]
    assert [(row["w₁"], row["w₂"], row["b"]) for row in rows] == [
        *[(3, 3, 1), (2, 2, 0), (1, 1, -1), (0, 0, -2), (3, 3, -1), (2, 2, -2), (1, 1, -3)]
    ]
    assert [row["mistake"][-1] for row in rows] == list("1333133")
    assert steps[-1].model.status == "converged" and steps[-1].model.predict(LI_HANG[0]).tolist() == LI_HANG[1]


def test_adaline_on_bipolar_or():
    learner = Perceptron(rule="delta", initial_weights=(0.1, 0.1), initial_bias=0.1, learning_rate=0.1, max_iter=1)
    model = learner.fit(*BIPOLAR_OR)
    assert [*model.weights, model.bias] == pytest.approx([0.26213, 0.27873, 0.24387], abs=1e-12)


@pytest.mark.parametrize("rule", ["sign", "delta"])
@pytest.mark.parametrize("seed", range(8))
def test_each_step_follows_the_rule(rule, seed):
    generator = np.random.default_rng(seed)
    width, classes, threshold = 1 + seed % 5, 2 + seed % 3, [None, 1.0][seed % 2]
    X, y = generator.integers(-2, 3, (9, width)), np.arange(9) % classes
    learner = Perceptron(rule=rule, learning_rate=1 / 16, initial_weights=(0,) * width, threshold=threshold, max_iter=4)
    targets = np.where(y[:, None] == np.arange(classes), 1, -1)[:, int(classes == 2) :]
    w = np.zeros((width + 1, targets.shape[1]))
    for step in list(learner.steps(X, y))[1:]:
        x, t = np.append(X[(step.index - 1) % 9], threshold is None), targets[(step.index - 1) % 9]
        net, old = x @ w - (threshold or 0), w
        w = w + np.outer(x, t - net if rule == "delta" else t * (t * net <= 0)) / 16
        np.testing.assert_allclose(step.model.matrix, w, atol=1e-12)
        if (w != old).any():
            np.testing.assert_allclose(pictures._weights_before_latest_mistake(step.run, step.state), old, atol=1e-12)
    if rule == "delta":
        errors = targets - (X @ w[:-1] + w[-1] - (threshold or 0))
        assert step.loss == pytest.approx((errors**2).sum() / 18)


@pytest.mark.parametrize("classes", [2, 3])
def test_both_rules_agree_with_scikit_learn(classes):
    X, y = clusters(classes, 3, rows=50)
    same = {"eta0": 0.002, "shuffle": False, "max_iter": 5, "tol": None}
    adaline = SGDClassifier("squared_error", penalty=None, learning_rate="constant", **same)
    for rule, reference in (("sign", Reference(**same)), ("delta", adaline)):
        model = Perceptron(rule=rule, learning_rate=0.002, initial_weights=(0, 0, 0), max_iter=5).fit(X, y)
        np.testing.assert_allclose(model.weights.T, reference.fit(X, y).coef_.squeeze(), atol=1e-10)


@pytest.mark.parametrize(("rule", "rate"), [("sign", 0.1), ("delta", 0.01), ("delta", 3.0)])
def test_plain_and_compiled_steps_agree_however_they_are_grouped(monkeypatch, rule, rate):
    X, y = clusters(3, 5, rows=23)
    learner = Perceptron(rule=rule, learning_rate=rate, max_iter=5)
    algorithm.train.load()
    at_once = next(learner.steps(X, y)).run.finish()
    monkeypatch.setattr(algorithm, "train", algorithm.train.plain)
    *_, last = learner.steps(X, y)
    np.testing.assert_equal(vars(last.state), vars(at_once))
    assert (last.model.status == "diverged") == (rate > 1) and np.isfinite(last.loss)
    assert check_arithmetic(last.explain())


@every_rule
@pytest.mark.parametrize("labels", [(1, 1, -1), ("+1", "+1", "−1"), (1.0, 1.0, -1.0), (0, 1, -1)])
def test_a_row_labelled_minus_one_never_has_target_zero(rule, labels):
    steps = list(Perceptron(rule=rule, initial_weights=(0.1, 0), max_iter=1).steps(LI_HANG[0], labels))
    targets = [cell for title, cell in table(steps[3]).items() if title.split(" for ")[0] in ("target", "y")]
    assert targets and set(targets) <= {1, -1}
    assert "target = 0" not in str(steps[3].working()) and "else 0" not in str(steps[3].model.working((1, 1)))
    assert check_working(steps[3].explain())


def test_the_labels_do_not_change_the_step_rule():
    signed, plain = (Perceptron().fit(LI_HANG[0], labels) for labels in ([1, 1, -1], [1, 1, 0]))
    np.testing.assert_array_equal(signed.matrix, plain.matrix)


@every_rule
@pytest.mark.parametrize(
    ("classes", "width", "settings"),
    [(2, 2, {}), (2, 1, {"threshold": 0.5}), (3, 2, {"shuffle": True}), (12, 9, {"standardize": True})],
)
def test_the_working_holds_the_card_and_can_be_redone(rule, classes, width, settings):
    X, y = clusters(classes, width, rows=24)
    steps = list(Perceptron(rule=rule, learning_rate=0.01, max_iter=1, **settings).steps(X, y))
    explanations = [step.explain() for step in [*steps[:5], steps[-1]]]
    for explanation in [*explanations, steps[1].explain(Mark("weight", 1)), steps[-1].model.explain(X[0])]:
        check_arithmetic(explanation)
        assert check_working(explanation, rows=3)
        whole = [f for section in explanation.working().sections for f in formulas_in(section.blocks, 20)]
        assert set(map(str, explanation.formulas)) <= set(map(str, whole))


def test_the_steps_table_has_every_weight_or_says_how_many_it_lacks():
    step = list(Perceptron(max_iter=1).steps(*clusters(3, 6, rows=9)))[-1]
    assert [table(step)[f"w₆ for {unit}"] for unit in range(3)] == step.model.weights[5].tolist()
    step = list(Perceptron(max_iter=1).steps(*clusters(2, 40, rows=4)))[-1]
    assert table(step)["b"] == step.model.bias and "10 more weights" in table(step)


def test_a_runaway_delta_rule_is_named_and_mended():
    dataset, learner = preset_dataset("blobs"), Perceptron(rule="delta", learning_rate=1, max_iter=30)
    (remedy,) = notices(learner, dataset)["diverged"].remedies
    assert not notices(learner.changed(**remedy.changes), dataset)


def test_by_hand_takes_the_rows_as_they_are():
    assert Perceptron(shuffle=True, standardize=True, rule="sign").by_hand() == Perceptron(
        rule="sign", initial_weights=(0,)
    )
