import numpy as np
import pytest

from engine import MLP
from engine.explain.expression import Mark
from engine.explain.working import Details, ValueTable, formulas_in
from engine.learners.mlp.activations import ACTIVATIONS
from engine.learners.mlp.architecture import Architecture, BackwardOrder
from tests.calculator import check_working
from tests.engine.learners.mlp.test_mlp import examples


def formulas_of(working, rows=200):
    return [formula for section in working.sections for formula in formulas_in(section.blocks, rows)]


def check_whole(explanation):
    assert check_working(explanation, rows=2) or not explanation.formulas
    results = {formula.result for formula in formulas_of(explanation.working())}
    assert {formula.result for formula in explanation.formulas} <= results


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        *(("two", {"activation": name, "solver": "sgd", "batch_size": 1}) for name in ACTIVATIONS),
        ("many", {"features": ("squares", "product", "sines"), "l1": 0.1}),
        ("values", {"solver": "lbfgs", "hidden_layer_sizes": (14,)}),
        ("value", {"hidden_layer_sizes": (), "standardize": False}),
    ],
    ids=str,
)
def test_every_line_can_be_checked_on_a_calculator(kind, settings):
    X, y, task = examples(kind, 6)
    learner = MLP(**{"task": task, "hidden_layer_sizes": (3, 2), "batch_size": 3, "max_iter": 2, **settings})
    first, _, second, *_ = learner.steps(X, y)
    for explanation in (first.explain(), *second.phases(Mark("weight", 1)), second.model.explain(X[0])):
        check_whole(explanation)


def test_a_step_has_every_net_input_value_delta_and_update():
    X, y, _ = examples("two", 6)
    _, step, *_ = MLP(hidden_layer_sizes=(2,), max_iter=1).by_hand().steps(X, y)
    working = step.working()
    assert [section.title for section in working.sections] == ["Set-up", "Forward", "Error", "Backward", "Update"]
    names = [formula.name for section in working.sections[1:4] for formula in formulas_in(section.blocks, 0)]
    assert names == ["s₁", "h₁", "s₂", "h₂", "sₒ", "o", "E", "δₒ", "δ₁", "δ₂"]
    table = next(block for block in working.sections[-1].blocks if isinstance(block, ValueTable))
    updates = {row.mark.key: row.cells[-1].result for row in map(table.row, range(table.count))}
    assert updates == dict(enumerate(step.state.parameters))


def test_updates_are_listed_from_the_last_layer_back():
    order = BackwardOrder(Architecture((2, 2, 1), ("tanh",)))
    assert list(order) == [6, 7, 8, 0, 2, 4, 1, 3, 5]
    assert [order.index(position) for position in order] == list(range(9))


def test_a_large_batch_and_a_wide_layer_open_on_demand():
    X, y, _ = examples("two", 3000)
    _, step = MLP(hidden_layer_sizes=(300,), batch_size=None, max_iter=1).steps(X, y)
    check_working(step.explain(), rows=2)
    assert len(str(step.working()).splitlines()) < 450
    blocks = next(section for section in step.working().sections if section.title == "The whole batch").blocks
    while details := [block for block in blocks if isinstance(block, Details)]:
        title, blocks = details[-1].title, details[-1].blocks()
        if title.startswith("Row"):
            break
    assert title == "Row 3,000"
    output = next(formula for formula in formulas_in(blocks, 0) if formula.name == "o")
    assert output.result == pytest.approx(step.run.model(step.before).predict_proba(X[-1:])[0, 1])


def test_the_selected_row_is_the_one_worked_in_full():
    X, y, _ = examples("two", 6)
    _, step = MLP(batch_size=None, max_iter=1, standardize=False).steps(X, y)
    given = [formula.result for formula in formulas_in(step.working(Mark("row", 4)).sections[0].blocks, 1)]
    np.testing.assert_array_equal(given[-4:], [*X[4], y[4]])
