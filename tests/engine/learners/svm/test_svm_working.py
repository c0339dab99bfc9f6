import math

import numpy as np
import pytest

from engine import SVM
from engine.core.run import Step
from engine.explain.working import ValueTable, formulas_in
from tests.calculator import check_working
from tests.engine.learners.references import clusters


def formulas(explanation):
    return [each for section in explanation.working().sections for each in formulas_in(section.blocks, 3)]


@pytest.mark.parametrize(
    ("classes", "width", "settings"),
    [
        (2, 2, {"kernel": "linear", "standardize": False}),
        (2, 6, {"kernel": "linear"}),
        (3, 2, {"kernel": "poly", "coef0": 1.0}),
        (2, 2, {"C": math.inf}),
        (3, 1, {"C": 0.1}),
        (0, 1, {"kernel": "linear", "standardize_target": True}),
        (0, 2, {"C": math.inf, "gamma": 3.0}),
    ],
)
def test_the_working_holds_the_card_and_can_be_redone(classes, width, settings):
    X, y = clusters(classes or 2, width, rows=18)
    learner = SVM(task="classification" if classes else "regression", max_iter=60, **settings)
    steps = list(learner.steps(X, y if classes else np.sin(X[:, 0])))
    for step in [*steps[:3], *steps[3 :: len(steps) // 3], steps[-1]]:
        for explanation in (step.explain(), step.model.explain(X[0] + 0.3)):
            assert check_working(explanation, rows=3)
            assert set(map(str, explanation.formulas)) <= set(map(str, formulas(explanation)))


def test_the_working_has_the_models_own_figures():
    X, y = clusters(2, 2, rows=20)
    *_, step = SVM(kernel="linear").steps(X, y)
    found = {formula.name: formula.result for formula in formulas(step.explain())}
    assert found["margin width"] == pytest.approx(step.model.margin_width) and found["primal"] == step.loss
    np.testing.assert_allclose(X @ [found["w₁"], found["w₂"]] + found["b"], step.model.decision_function(X))


def test_the_pair_leads_its_tables_even_when_points_are_set_aside():
    run = next(SVM(C=20).steps(*clusters(2, 3, rows=1300))).run
    before = run.advance(run.first(), 1001)
    step = Step(run, run.advance(before, 1), before)
    assert len(before.progress.betas) < 1300 and check_working(step.explain(), rows=2)
    sections = step.working().sections
    first = next(block for block in sections[1].blocks if isinstance(block, ValueTable))
    (second,) = sections[2].blocks[-2].blocks()
    assert (first.row(0).mark, second.row(0).mark) == step.explain().highlights
    assert second.row(0).cells[-1].result >= second.row(1).cells[-1].result
