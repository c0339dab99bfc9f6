"""Working by hand, without a window: the switch, pasted weights, and edits of a table's cells and columns."""

from itertools import pairwise

import numpy as np
import pytest

from engine import LEARNERS, MLP, NaiveBayes
from engine.core import roles
from engine.core.pasted_weights import as_network, pasted_into, read_matrices
from engine.core.run import WeightedRun
from engine.core.weight_blocks import WeightBlock
from engine.data import table_editing as edits
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.presets import OPENING_PRESETS, preset_dataset
from engine.data.table_summary import TableSummary
from engine.data.whole_table import data_table
from engine.document.datasets import write_dataset
from engine.document.workspace import Workspace
from engine.errors import InputError
from engine.tables import read_pasted

TASK = "classification"
FIRST = Workspace(
    {task: preset_dataset(name) for task, name in OPENING_PRESETS.items()}, {each.title: (each(),) for each in LEARNERS}
)


def preview(text, **choices):
    return ImportPreview.of(TableSummary.of(read_pasted(text)), ImportChoices(**choices), "table")


def long_table():
    return preview("a,b,c,y\n" + "".join(f"{i % 7}.5,{i % 5}.1,{i % 3}.2,{'pq'[i % 2]}\n" for i in range(60))).dataset


def test_switching_off_gives_back_a_choice_that_overrode_the_datas():
    workspace = FIRST.with_new_data(long_table())
    workspace = workspace.with_learner("MLP", workspace.learner("MLP").changed(activation="tanh"))
    on = workspace.with_by_hand(TASK, True)
    assert not on.learner("MLP").standardize and not on.datasets[TASK].is_test.any()
    off = on.with_by_hand(TASK, False)
    assert [off.learner(tab) for tab in off.learners] == [workspace.learner(tab) for tab in off.learners]


def test_a_setting_chosen_by_hand_stays_afterwards():
    on = FIRST.with_new_data(long_table()).with_by_hand(TASK, True)
    chosen = on.with_learner("MLP", on.learner("MLP").changed(learning_rate=0.9))
    assert chosen.with_by_hand(TASK, False).learner("MLP").learning_rate == 0.9


def test_the_books_set_up_follows_a_choice_of_convention():
    workspace, tab = FIRST.with_by_hand(TASK, True), NaiveBayes.title
    for distribution, alpha in (("multinomial", 1), ("auto", 0)):
        workspace = workspace.with_learner(tab, workspace.learner(tab).changed(distribution=distribution))
        assert workspace.learner(tab).alpha == alpha


def test_a_column_of_names_is_kept_but_doubted():
    draft = preview("day,wind,play\nD1,weak,no\nD2,strong,no\nD3,weak,yes\nD4,weak,yes")
    assert draft.dataset.inputs.names == ("day", "wind") and list(draft.doubts) == ["day"]


@pytest.mark.parametrize("kind", LEARNERS)
@pytest.mark.parametrize("table", ["a,b,y\n1,u,p\n2,v,q\n4,u,r\n3,v,p", "a,y\n1,2.5\n2,3.1\n4,0.3"])
def test_every_weight_has_exactly_one_cell(kind, table):
    dataset = preview(table).dataset
    if dataset.task not in kind.tasks:
        return
    run = kind().for_task(dataset.task).by_hand().begin(dataset.training_problem())
    if isinstance(run, WeightedRun):
        count = len(run.weights(run.first()))
        blocks = roles.weight_blocks(run.model(run.first()), count)
        assert sorted(np.concatenate([block.positions.ravel() for block in blocks])) == list(range(count))


@pytest.mark.parametrize(
    "text",
    [
        "1\t-2\n0.5\t4\n",
        "1 −2\r\n1/2 4",
        "1, -2\n.5, 4",
        "1\t-2\n0,5\t4",
        "[[1, -2], [0.5, 4]]",
        "[[ 1.  -2. ]\n [ 0.5  4. ]]",
        "[[1, -2],\n [0.5, 4]]",
        "[1 -2; 1/2 4]",
        "\tx1\tx2\nh1\t1\t-2\nh2\t0.5\t4",
    ],
)
def test_a_matrix_is_read_as_people_write_it(text):
    assert read_matrices(text) == [[[1, -2], [0.5, 4]]]


@pytest.mark.parametrize("text", ["", "words", "1\t\t2", "1 2x 3", "1..5 2", "1 inf", "1\t1,200"])
def test_what_is_no_matrix_is_refused(text):
    with pytest.raises(InputError):
        read_matrices(text)


@pytest.mark.parametrize("seed", range(30))
def test_a_pasted_network_computes_what_its_rows_say(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 5, random.integers(3, 6))
    layers = [random.normal(size=(units, inputs + 1)).round(2) for inputs, units in pairwise(sizes)]
    X, learner = random.normal(size=(3, sizes[0])), MLP(task="regression", hidden_layer_sizes=(9,)).by_hand()
    problem = learner.problem(X, random.normal(size=(3, sizes[-1])))
    run = learner.begin(problem)
    text = "\n\n".join("\n".join(" ".join(map(str, row)) for row in layer) for layer in layers)
    found = as_network(read_matrices(text), roles.weight_blocks(run.model(run.first()), 0))
    learner, start = roles.with_layers(learner, run, found)
    run, expected = learner.begin(problem, start), X
    for layer in layers:
        sums = expected @ layer[:, :-1].T + layer[:, -1]
        expected = 1 / (1 + np.exp(-sums))
    assert run.model(run.first()).predict(X) == pytest.approx(sums)


def test_matrices_without_biases_are_a_new_network_unless_they_fit_the_present_one():
    def found(text, hidden):
        learner = MLP(task="regression", hidden_layer_sizes=hidden)
        model = learner.changed(max_iter=1).fit([[0, 1], [1, 0]], [0.5, 1.5])
        return as_network(read_matrices(text), roles.weight_blocks(model, 0))

    for text in ("1 2\n3 4\n5 6", "1 2\n3 4\n\n5 6"):
        assert [layer.tolist() for layer in found(text, (6, 4))] == [[[1, 2, 0], [3, 4, 0]], [[5, 6, 0]]]
        assert found(text, (2,)) is None
    assert found("1 2\n3 4\n5 6", (3,)) is None


def test_a_matrix_goes_in_at_its_cell_or_transposed():
    blocks = [WeightBlock.of_matrix(["h"], ["a", "b", "bias"])]
    assert pasted_into(np.zeros(3), [[[1, 2]]], blocks, 0, 0, 1).tolist() == [0, 1, 2]
    assert pasted_into(np.zeros(3), [[[1], [2], [3]]], blocks, 0, 0, 0).tolist() == [1, 2, 3]


def test_edits_of_columns_keep_unused_columns_and_rows_without_a_target():
    dataset = preview("name,a,b,y\nAda,1,u,p\nBo,2,v,\nCy,3,u,q\nDi,3,w,q", unticked=frozenset({"name"})).dataset
    dataset = edits.renamed(edits.with_input(dataset, 0), 0, "new")
    dataset = edits.with_other_kind(edits.without_input(edits.renamed(dataset, 3, "class"), 2), 1)
    dataset = edits.with_cells(dataset, 0, 0, [["7"]])
    table = data_table(dataset)
    assert set(table.columns) == {"name", "new", "a", "class"} and write_dataset(dataset)
    assert table.columns["name"].tolist() == ["Ada", "Bo", "Cy", "Di"]
    assert table.columns["a"].tolist() == ["1", "2", "3", "3"] and table.columns["new"][0] == 7
    with pytest.raises(InputError, match="already a column"):
        edits.renamed(dataset, 0, "name")


def test_a_slip_that_is_typed_over_leaves_no_label_or_class():
    dataset = edits.with_cells(edits.new_table(FIRST.datasets[TASK]), 0, 0, [["u", "1", "yes"], ["vv", "2", "on"]])
    dataset = edits.with_cells(dataset, 1, 0, [["v", "2", "no"]])
    assert dataset.inputs.levels == (("u", "v"), None)
    assert dataset.classes == ("no", "yes") and dataset.target.tolist() == [1, 0]
