"""Settings that data brings go with it, the user's own stay, and typed weights are not lost."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, make_classification
from sklearn.neural_network import MLPClassifier

from engine import KNN, MLP, SVM, LogisticRegression, NaiveBayes, Perceptron, RandomForest, Regression
from engine.data import editing
from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.data.presets import preset_dataset
from engine.document.snapshot import Snapshot, snapshot_from_data, snapshot_to_data
from engine.document.workspace import Pin, Workspace, suited
from engine.errors import InputError
from engine.evaluation.assessment import Assessor
from engine.playback.frames import Origin

CLASSES, NUMBERS = "classification", "regression"
LEARNERS = Perceptron(), MLP(), Regression(), LogisticRegression(), NaiveBayes()
LEARNERS += SVM(standardize=False, epsilon=0.3), KNN(standardize=False)
FIRST = Workspace(
    {CLASSES: preset_dataset("blobs"), NUMBERS: preset_dataset("line")}, {each.title: (each,) for each in LEARNERS}
)
TEXTBOOK = Perceptron(threshold=1.0, initial_weights=(0.3, 0.3), max_iter=100)


def table(X, y, classify=True):
    classes = tuple(map(str, range(y.max() + 1))) if classify else None
    return Dataset(as_inputs(X), y, classes, np.zeros(len(y), bool), source="table").resplit(0.25, 0)


IRIS = table(*load_iris(return_X_y=True))
PETALS = table(IRIS.inputs.values[:, :3], IRIS.inputs.values[:, 3], classify=False)


def running(workspace, task=CLASSES):
    return {tab: workspace.learner(tab, task) for tab in workspace.learners}


def changed(workspace, tab, task=CLASSES, **changes):
    return workspace.with_learner(tab, workspace.learner(tab, task).changed(**changes))


def reopened(workspace, spoil=lambda data: None):
    data = json.loads(json.dumps(snapshot_to_data(Snapshot(workspace, "MLP", CLASSES))))
    spoil(data)
    return snapshot_from_data(data, FIRST).workspace


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("classes", [10, 50])
def test_the_default_network_keeps_up_with_scikit_learn(classes):
    many = {"n_informative": 12, "n_classes": 50, "n_clusters_per_class": 1, "class_sep": 2, "random_state": 0}
    dataset = table(*(load_digits(return_X_y=True) if classes == 10 else make_classification(2500, **many)))
    run = FIRST.with_new_data(dataset).job("MLP", CLASSES).begin()
    test = run.schema.preparation.apply(dataset.inputs.take(dataset.is_test)), dataset.target[dataset.is_test]
    reference = MLPClassifier(random_state=0).fit(run.prepared, run.problem.target).score(*test)
    assert Assessor(run, dataset).test_side(run.finish()).score > reference - 0.03


@pytest.mark.parametrize("saved", [False, True])
def test_what_a_table_chose_goes_with_it_and_what_the_user_chose_stays(saved):
    before = changed(changed(FIRST, "SVM", standardize=True), "MLP", learning_rate=0.1)
    opened = changed(before.with_new_data(IRIS), "kNN", n_neighbors=9)
    opened = reopened(opened) if saved else opened
    network = opened.learner("MLP")
    assert opened.learner("kNN").standardize and (network.hidden_layer_sizes, network.learning_rate) == ((32,), 0.1)
    cleared = opened.with_edited_data(editing.clear(opened.datasets[CLASSES]), same_split=False)
    assert running(cleared) == running(changed(before, "kNN", n_neighbors=9))


def test_a_table_leaves_the_other_task_alone():
    assert running(FIRST.with_new_data(PETALS)) == running(FIRST) | {"Regression": Regression()}
    assert running(FIRST.with_new_data(IRIS), NUMBERS)["kNN"] == KNN(task=NUMBERS, standardize=False)


def test_a_choice_made_on_a_table_outlasts_edits_and_reset_gives_the_tables_settings():
    opened = changed(FIRST.with_new_data(IRIS), "kNN", standardize=False)
    assert not opened.with_edited_data(IRIS.resplit(0.5, 1), same_split=False).learner("kNN").standardize
    reset = opened.with_defaults("kNN", LEARNERS[-1])
    assert reset.learner("kNN") == suited(LEARNERS[-1], IRIS) == KNN()
    assert not reset.with_edited_data(preset_dataset("moons")).learner("kNN").standardize


def test_textbook_settings_serve_every_gate_and_no_other_data():
    gate = FIRST.with_new_data(preset_dataset("and")).with_data_settings(TEXTBOOK)
    gate = replace(gate, pins=(Pin("Perceptron", gate.learner("Perceptron")),))
    assert gate.with_edited_data(preset_dataset("or"), same_split=False).learner("Perceptron") == TEXTBOOK
    assert gate.with_edited_data(preset_dataset("moons"), same_split=False).learner("Perceptron") == Perceptron()
    opened = gate.with_new_data(IRIS)
    assert opened.learner("Perceptron") == opened.pins[0].learner == Perceptron(standardize=True, shuffle=True)


@pytest.mark.parametrize(
    ("tab", "dataset", "settings"),
    [
        ("Perceptron", IRIS, {"initial_weights": (1, 2)}),
        ("Naive Bayes", IRIS, {"priors": (0.9, 0.1)}),
        ("MLP", IRIS, {"hidden_layer_sizes": (), "initial_weights": ([[[1], [2]]], [[0]])}),
        ("Regression", PETALS, {"degree": 2, "initial_weights": (1, 2, 3)}),
    ],
)
def test_settings_that_a_table_would_refuse_wait_for_data_that_takes_them(tab, dataset, settings):
    task = dataset.task
    before = changed(FIRST, tab, task, **settings)
    before = replace(before, pins=(Pin(tab, before.learner(tab, task)),))
    opened = before.with_new_data(dataset)
    for learner in (opened.learner(tab, task), opened.pins[0].learner):
        learner.begin(dataset.training_problem()).first()
    back = opened.with_edited_data(FIRST.datasets[task], same_split=False)
    assert back.learner(tab, task) == back.pins[0].learner == before.learner(tab, task)


def test_an_experiment_on_other_data_gets_the_settings_for_it():
    opened = FIRST.with_new_data(IRIS)
    assert opened.moved(opened.learner("MLP"), IRIS, preset_dataset("moons")) == MLP()
    assert opened.moved(opened.learner("MLP"), IRIS, preset_dataset("sine")) == MLP(task=NUMBERS)


def typed(tab, task, time=0.0):
    run = FIRST.job(tab, task).begin()
    weights = np.arange(len(run.weights(run.first()))) / 10
    return FIRST.with_origin(tab, task, Origin(run.start_at(weights), time=time)), weights


@pytest.mark.parametrize(
    ("tab", "task"),
    [("MLP", CLASSES), ("MLP", NUMBERS), ("Perceptron", CLASSES), ("Logistic", CLASSES), ("Regression", NUMBERS)],
)
def test_typed_weights_outlast_standardising_and_a_new_split(tab, task):
    workspace, weights = typed(tab, task)
    wanted = not workspace.learner(tab, task).standardize
    toggled = changed(workspace, tab, task, standardize=wanted)
    for each in (toggled, toggled.with_edited_data(toggled.datasets[task].resplit(0.5, 1), same_split=False)):
        job = each.job(tab, task)
        run, fresh = job.begin(), replace(job, origin=None).begin()
        assert np.array_equal(run.weights(run.first()), weights) and np.array_equal(run.prepared, fresh.prepared)


def test_trained_weights_do_not_meet_rows_that_are_to_judge_them():
    assert changed(typed("MLP", CLASSES)[0], "MLP", early_stopping=True).origins
    trained, _ = typed("MLP", CLASSES, time=3.0)
    assert not changed(trained, "MLP", early_stopping=True).origins
    assert not trained.with_edited_data(FIRST.datasets[CLASSES].resplit(0.5, 1), same_split=False).origins


@pytest.mark.parametrize(("sizes", "names"), [((2,), ["logistic"] * 2), ((2, 2, 2), ["relu", "tanh"]), ((), ["relu"])])
def test_a_list_of_activations_needs_one_a_hidden_layer(sizes, names):
    with pytest.raises(InputError, match="one for each hidden layer"):
        MLP(hidden_layer_sizes=sizes, activation=names)


@pytest.mark.parametrize(
    ("kind", "settings", "dropped"),
    [
        (Perceptron, {"threshold": 1.0}, {"initial_bias": 0.5}),
        (RandomForest, {"bootstrap": False}, {"oob_score": True}),
    ],
)
def test_contradictory_settings_are_refused_but_open_from_old_files(kind, settings, dropped):
    with pytest.raises(InputError):
        kind(**settings, **dropped)
    assert kind().restored(**settings, **dropped) == kind(**settings)


def test_fixing_the_threshold_gives_up_the_bias():
    assert Perceptron(initial_bias=0.5).changed(threshold=1) == Perceptron(threshold=1)


def test_naive_bayes_copes_with_pixels_that_never_vary():
    dataset = table(*load_digits(return_X_y=True))
    run = FIRST.with_new_data(dataset).job("Naive Bayes", CLASSES).begin()
    assert Assessor(run, dataset).test_side(run.finish()).score > 0.85


def test_activations_follow_the_layers_when_only_those_change_and_in_old_files():
    mixed = MLP(activation=["relu", "tanh"])
    assert mixed.changed(hidden_layer_sizes=(3,)).activation == "relu"
    assert mixed.changed(hidden_layer_sizes=(3, 3, 3)).activation == ("relu", "tanh", "tanh")

    def spoil(data):
        data["tabs"]["MLP"]["learners"][0]["settings"]["activation"] = ["relu", "tanh", "logistic"]

    assert reopened(FIRST, spoil).learner("MLP") == mixed
