"""The table of updates that the workings of all gradient learners share."""

import numpy as np
import pytest

from engine import MLP
from engine.explain.explanation import Explanation
from engine.explain.notice import Remedy
from engine.explain.working import Section
from engine.optimizers.explain import penalty_formulas, update_blocks
from tests.calculator import check_working

X, Y = [[0, 1], [1, 0.5], [2, 2], [3, 1]], [0, 1, 0, 1]


def third_step(**settings):
    return list(MLP(hidden_layer_sizes=(2,), max_iter=3, alpha=0.5, **settings).steps(X, Y))[3]


@pytest.mark.parametrize(
    "settings",
    [{"solver": "sgd", "momentum": 0}, {"solver": "sgd", "momentum": 0.5}, {"solver": "adam"}, {"solver": "lbfgs"}],
)
def test_every_update_can_be_checked_and_is_the_real_one(settings):
    step = third_step(**settings)
    blocks = update_blocks(step.run, step.before, step.state, lambda at: f"w_{at}", 4)
    sections = [Section("Update", blocks), Section("Penalty", penalty_formulas(step.run, step.state.parameters))]
    assert check_working(Explanation("A step.", sections=lambda: sections), rows=9) >= 11
    rows = [blocks[-1].row(place) for place in range(blocks[-1].count)]
    assert {len(row.cells) for row in rows} == {len(blocks[-1].columns)}
    np.testing.assert_array_equal([row.cells[-1].result for row in rows], step.state.parameters)
    assert [row.chosen for row in rows].index(True) == 4


def test_a_step_of_lbfgs_offers_plain_descent():
    step = third_step(solver="lbfgs")
    blocks = update_blocks(step.run, step.before, step.state, str)
    assert "calculator" in blocks[0]
    (remedy,) = (block for block in blocks if isinstance(block, Remedy))
    assert step.run.learner.changed(**remedy.changes).solver == "sgd"
