"""A symbol has one value: w is in the user's units, and J includes the penalty."""

import numpy as np
import pytest

from engine import MLP, SVM, LogisticRegression, Perceptron, Regression
from engine.core import roles
from engine.data.presets import preset_dataset
from engine.pictures.landscape import walk
from engine.playback.frames import END, Position, Probe
from tests.calculator import check_arithmetic
from tests.engine.playing import play

SCALED = "w\N{COMBINING TILDE}"
X = np.array([[10.0, 200], [12, 180], [30, 100], [33, 140], [20, 150], [25, 190]])
LABELS = [0, 0, 1, 1, 0, 1]


def operands(formula):
    return pytest.approx(formula.work.numbers())


def test_a_regression_predicts_with_its_equation():
    model = Regression().fit([0, 2], [1.5, 6])
    assert model.equation() == "ŷ = 1.5 + 2.25·x"
    assert list(map(str, model.explain([7]).formulas)) == ["ŷ = w₀ + w₁ · x = 1.5 + 2.25 · 7 = 17.25"]


def test_terms_that_would_cancel_are_worked_on_scaled_weights():
    x = 1.7e9 + np.arange(10.0)
    model = Regression(degree=3).fit(x, np.sin(np.arange(10.0)))
    explanation = model.explain([x[4]])
    assert explanation.formulas[-1].rule.startswith(SCALED) and check_arithmetic(explanation)
    assert explanation.formulas[-1].result == model.predict([x[4]])[0]


def test_a_logistic_score_uses_the_models_weights():
    model = LogisticRegression().fit(X, LABELS)
    (w1, w2), score = model.weights, model.explain([15, 0]).formulas[0]
    assert operands(score) == [w1, 15, w2, 0, model.bias] and score.rule == "Σ w · term + b"


def test_a_perceptron_sums_the_inputs_as_given():
    model = Perceptron(standardize=True).fit(X, LABELS)
    (total,) = model.explain([15, 120]).formulas
    assert total.work.numbers()[:4:2] == [15, 120]
    assert total.result == pytest.approx(model.margins(model.prepare([[15, 120]]))[0, 0])


def test_a_linear_svm_ends_in_the_users_units():
    model = SVM(kernel="linear").fit(X, LABELS)
    explanation = model.explain([15, 0])
    assert explanation.formulas[-1].work.numbers()[1:4:2] == pytest.approx([15, 0]) and check_arithmetic(explanation)
    assert explanation.formulas[-1].result == pytest.approx(model.decision_function([[15, 0]])[0])


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("learner", [Regression(solver="gd", alpha=1), LogisticRegression(), Perceptron()])
def test_only_scaled_weights_have_a_tilde(learner, standardize):
    steps = list(learner.changed(standardize=standardize, max_iter=3).steps(X, LABELS))
    run = steps[0].run
    text = " ".join([*(str(step.explain()) for step in steps), *roles.table_columns(run), run.weight_name(1)])
    assert (SCALED in text, "w₁" in text) == (standardize, not standardize)
    assert any(r"\tilde{w}" in step.working().latex() for step in steps) == standardize


@pytest.mark.parametrize(
    ("learner", "preset", "step"),
    [
        (Regression(solver="gd", alpha=100), "line", 5),
        (LogisticRegression(C=0.01), "moons", 1),
        (MLP(alpha=1.0, max_iter=2), "moons", 0),
    ],
)
def test_the_cost_view_and_the_arithmetic_give_one_j(learner, preset, step):
    picture = play(learner, preset_dataset(preset, 0), Position(step), probes=(Probe(walk, (1.0,)),)).picture
    cost, found = picture.explanation.formulas[-1], picture.answer(walk)
    assert (cost.name, cost.result) == (found.cost_name, found.own.cost) == ("J", picture.step.loss)
    assert "J" not in picture.assessment.loss_name and cost.rule.startswith(picture.assessment.loss_name)
    assert cost.work.numbers()[0] == pytest.approx(picture.assessment.train.loss)
    assert picture.assessment.train.loss < found.own.cost


def test_the_cost_view_has_every_step_near_the_playhead():
    learner, dataset = MLP(solver="sgd", batch_size=1, max_iter=20), preset_dataset("moons", 0)
    picture = play(learner, dataset, Position(9), probes=(Probe(walk, (1.0,)),)).picture
    found, run = picture.answer(walk), picture.step.run
    true = [run.first().parameters, *(run.advance(run.first(), count).parameters for count in range(1, 10))]
    np.testing.assert_allclose(found.own.path.trail, found.landscape.place_of(np.array(true)), atol=1e-12)
    assert found.batch == 1
    late = play(learner, dataset, END, probes=(Probe(walk, (1.0,)),)).picture.answer(walk)
    path = late.own.path
    assert len(path.trail) == 201 and (path.lead_in[-1] == path.trail[0]).all()
    np.testing.assert_allclose(path.head, late.own.whole[-1])


def test_a_cost_on_a_standardised_target_says_so():
    learner = MLP(task="regression", max_iter=2)
    picture = play(learner, preset_dataset("line", 0), Position(0), probes=(Probe(walk, (1.0,)),)).picture
    assert "standardised target" in picture.answer(walk).cost_name
    assert "standardised target" in picture.explanation.formulas[-1].rule
