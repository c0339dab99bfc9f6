import json
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine import InputError, sklearn_script
from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.data.presets import preset_dataset
from engine.evaluation.scoring import scorings_for
from engine.export.script import data_file, needs_data_file, program_for
from engine.playback.frames import Job
from tests.engine.evaluation.test_scoring import table as classes_of
from tests.engine.playing import play

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore:X does not have", "ignore:Training never saw"
)

NAMES = ['it\'s "x"\nraise SystemExit', "# coding: rot13\r\\", '=é\u2028"""', "y"]
LABELS = ['a "b"\nraise SystemExit', "it's \\", "=NA"]
R = {"task": "regression"}
SAME = [
    engine.Perceptron(max_iter=5),
    engine.Perceptron(threshold=0.5, max_iter=3),
    engine.Perceptron(rule="sign", max_iter=3),
    engine.Perceptron(rule="delta", threshold=0.5, learning_rate=0.005, max_iter=3),
    engine.Regression(),
    engine.Regression(degree=0),
    engine.Regression(alpha=30),
    engine.Regression(alpha=30, standardize=False),
    engine.LogisticRegression(tol=1e-9, max_iter=500),
    engine.LogisticRegression(C=0.1, degree=2, tol=1e-9, max_iter=500),
    engine.NaiveBayes(),
    engine.LDA(),
    engine.LDA(shrinkage=0.2),
    engine.QDA(shrinkage=0.2, scaled_shrinkage=True),
    engine.NaiveBayes(var_smoothing=0.5, alpha=3, fit_prior=False),
    engine.DecisionTree(max_depth=3, min_samples_leaf=12, criterion="entropy"),
    engine.DecisionTree(max_leaf_nodes=6, ccp_alpha=0.01, **R),
    engine.RandomForest(n_estimators=2, max_depth=2, bootstrap=False, max_features=None),
    engine.RandomForest(n_estimators=2, max_depth=2, bootstrap=False, **R),
    engine.AdaBoost(n_estimators=8, learning_rate=0.5),
    engine.GradientBoosting(n_estimators=4, max_depth=2, min_samples_leaf=10),
    engine.GradientBoosting(n_estimators=4, max_depth=2, min_samples_leaf=10, **R),
    engine.SVM(tol=1e-7),
    engine.SVM(standardize_target=True, tol=1e-7, **R),
    engine.SVM(kernel="poly", degree=2, coef0=1, gamma=0.1, standardize=False, tol=1e-7, **R),
    engine.KNN(weights="distance", metric="manhattan"),
    engine.KNN(n_neighbors=1000, **R),
]
ALIKE = [
    engine.MLP(max_iter=20),
    engine.MLP(max_iter=20, solver="sgd", features=("squares", "product", "sines"), learning_rate=0.01, **R),
    engine.MLP(solver="lbfgs", activation=("gelu", "sine"), alpha=1, l1=0.01, max_iter=30),
    engine.MLP(hidden_layer_sizes=(), early_stopping=True, learning_rate=0.1, max_iter=30, **R),
    engine.RandomForest(n_estimators=15, max_features=50),
    engine.LogisticRegression(C=math.inf, solver="adam"),
    engine.Regression(solver="gd"),
]


def run(source, **names):
    exec(compile(source.encode(), "script", "exec"), names)
    return names


def table(count, seed, text=True):
    generator = np.random.default_rng(seed)
    a, b = generator.normal(size=(2, count))
    level, other = generator.integers(3, size=(2, count))
    value = 2 * a + b + level + generator.normal(size=count) / 4
    columns = [np.array(LABELS, object)[level], a * 3 + 1, np.array(["007", "NA", "z"], object)[other], b]
    columns[0][::11], columns[1][::29] = None, np.nan
    X = {name: cells for name, cells in zip(NAMES, columns, strict=True) if text or cells.dtype != object}
    return X, value


def case(learner, text):
    (X, value), (fresh, _) = table(150, 0, text), table(60, 1, text)
    if text:
        fresh[NAMES[2]][3] = "never seen"
    regress = getattr(learner, "task", learner.tasks[0]) == "regression"
    y = value if regress else np.array(LABELS)[np.digitize(value, [0, 2])]
    return run(sklearn_script(learner, X, y))["model"], learner.fit(X, y), fresh, regress


def test_every_learner_and_task_is_covered():
    kinds = engine.LEARNERS
    covered = {(type(each), getattr(each, "task", each.tasks[0])) for each in SAME + ALIKE}
    assert covered == {(kind, task) for kind in kinds for task in kind.tasks}


@pytest.mark.parametrize("text", [True, False])
@pytest.mark.parametrize("learner", SAME, ids=lambda learner: learner.title)
def test_the_script_predicts_the_same(learner, text):
    theirs, ours, X, regress = case(learner, text)
    for given in (pd.DataFrame(X), [list(row) for row in zip(*X.values(), strict=True)]):
        if regress:
            assert theirs.predict(given) == pytest.approx(ours.predict(X), abs=1e-4)
        else:
            assert list(theirs.predict(given)) == list(ours.predict(X))
    if not regress and hasattr(ours, "predict_proba") and learner.title != "AdaBoost":
        assert theirs.predict_proba(given) == pytest.approx(ours.predict_proba(X), abs=1e-4)


@pytest.mark.parametrize("learner", ALIKE, ids=lambda learner: learner.title)
def test_other_random_numbers_or_solvers_predict_alike(learner):
    theirs, ours, X, regress = case(learner, True)
    theirs, ours = theirs.predict(pd.DataFrame(X)), ours.predict(X)
    assert (np.corrcoef(theirs, ours)[0, 1] if regress else np.mean(theirs == ours)) > 0.8


def test_a_network_is_the_same_from_the_same_weights():
    X, y = np.random.default_rng(0).normal(size=(40, 2)), np.arange(40) % 2
    learner = engine.MLP(solver="sgd", batch_size=10, shuffle=False, alpha=2, max_iter=1, standardize=False)
    theirs = run(sklearn_script(learner, X, y))["model"]
    ours = learner.changed(initial_weights=(theirs.coefs_, theirs.intercepts_)).fit(X, y)
    theirs.set_params(warm_start=True).fit(X, y)
    assert theirs.predict_proba(X) == pytest.approx(ours.predict_proba(X), abs=1e-9)


@pytest.mark.parametrize("options", [{"degree": 3, "alpha": 2}, {"degree": 15}, {"degree": 6, "standardize": False}])
def test_polynomials(options):
    x = np.random.default_rng(0).exponential(size=80) + 50
    learner, y = engine.Regression(**options), np.sin(3 * x)
    theirs = run(sklearn_script(learner, x, y))["model"]
    assert theirs.predict(x[:, None]) == pytest.approx(learner.fit(x, y).predict(x), abs=1e-4)


@pytest.mark.parametrize(
    ("labels", "back"), [((3, 10),) * 2, ((False, True),) * 2, ((0.5, 1.5), ("0.5", "1.5")), ((1, "a"), ("1", "a"))]
)
def test_labels_of_any_type(labels, back):
    model = run(sklearn_script(engine.KNN(n_neighbors=1), [0, 1], list(labels)))["model"]
    assert tuple(model.predict([[0], [1]]).tolist()) == back


def test_categories_alone_and_several_targets():
    X, y = {"sky": ["sun", "sun", "rain", None, "fog"]}, list("aabba")
    learner, fresh = engine.NaiveBayes(priors=(0.3, 0.7)), {"sky": ["rain", "snow"]}
    theirs = run(sklearn_script(learner, X, y))["model"]
    assert theirs.predict_proba(pd.DataFrame(fresh)) == pytest.approx(learner.fit(X, y).predict_proba(fresh))
    script = sklearn_script(engine.MLP(max_iter=2, **R), [1, 2, 3], [[1, 2], [2, 4], [3, 7]])
    assert run(script)["model"].predict([[2]]).shape == (1, 2)


def test_what_fit_refuses_is_refused():
    with pytest.raises(InputError, match="single input"):
        sklearn_script(engine.Regression(degree=2), [[1, 2], [2, 3]], [1, 2])


def test_long_data_is_included_exactly():
    X, y = table(11_000, 2)
    names = run(sklearn_script(engine.Regression(), X, y))
    pd.testing.assert_frame_equal(names["X"], pd.DataFrame({name: list(cells) for name, cells in X.items()}))
    assert (names["y"] == y).all()


def test_a_notebook_has_the_windows_split():
    dataset, learner = preset_dataset("moons"), engine.SVM()
    book, names = json.loads(program_for(Job(learner, dataset), "", notebook=True).notebook()), {}
    for cell in book["cells"]:
        if cell["cell_type"] == "code":
            names = run("".join(cell["source"]), **names)
    assert (np.asarray(names["X_test"]) == dataset.inputs.values[dataset.is_test]).all()
    ours = learner.begin(dataset.training_problem())
    assert list(names["model"].predict(names["X"])) == list(ours.model(ours.finish()).predict(dataset.inputs))


@pytest.mark.parametrize("classify", [True, False])
def test_a_long_table_goes_beside_a_short_script(tmp_path, classify):
    X, value = table(1500, 3)
    dataset = Dataset(as_inputs(X), value, None, np.arange(1500) % 4 == 0)
    if classify:
        dataset = replace(dataset, target=np.digitize(value, [0, 2]), classes=tuple(LABELS))
    job = Job(engine.NaiveBayes() if classify else engine.Regression(), dataset)
    assert needs_data_file(job)
    (tmp_path / "it's.csv").write_bytes(data_file(job).encode("utf-8-sig"))
    script = program_for(job, "it's.csv").script()
    names = run(script, __file__=str(tmp_path / "script.py"))
    assert script.count("\n") < 120
    pd.testing.assert_frame_equal(names["X"], pd.DataFrame({name: list(cells) for name, cells in X.items()}))
    # Older pandas may misread a number's last digit.
    expected = list(np.array(LABELS)[dataset.target][::4]) if classify else pytest.approx(value[::4], abs=1e-14)
    assert list(names["y_test"]) == expected


@pytest.mark.parametrize("sizes", [(50, 14), (30, 30, 12), None], ids=str)
@pytest.mark.parametrize("kind", [engine.NaiveBayes, engine.KNN, engine.SVM])
def test_the_chosen_score_is_printed_as_the_window_has_it(kind, sizes, capsys):
    dataset = classes_of(*sizes or (60,)).resplit(0.25, 0)
    if sizes is None:
        dataset = replace(dataset, target=np.sin(dataset.inputs.values).sum(axis=1), classes=None)
    elif len(sizes) == 2:
        dataset = replace(dataset, positive=0)
    learner = kind(tol=1e-8) if kind is engine.SVM else kind()
    learner = learner.for_task(dataset.task) if dataset.task in kind.tasks else engine.Regression()
    for scoring in list(scorings_for(dataset.task).values())[1:]:
        scored = replace(dataset, scoring=scoring.id)
        script = program_for(Job(learner, scored), "").script()
        run(script)
        printed = dict(line.split(": ") for line in capsys.readouterr().out.splitlines())
        if "the model has no probabilities" in script:
            assert kind is engine.SVM and scoring.id in ("roc_auc", "log_loss")
            continue
        seen = play(learner, scored).picture.assessment
        for side, ours in (("Training", seen.train), ("Test", seen.test)):
            # Fitscope nudges tied votes apart, which moves kNN's ranking a little.
            margin = 0.05 if kind is engine.KNN and scoring.id == "roc_auc" else 1e-4
            assert float(printed[f"{side} {scoring.name}"]) == pytest.approx(ours.score, abs=margin), scoring.id


def test_a_score_that_scikit_learn_would_refuse_is_left_out():
    dataset = replace(classes_of(20, 20, 1).resplit(0.25, 0), scoring="log_loss")
    script = program_for(Job(engine.KNN(), dataset), "").script()
    run(script)
    assert '"Training log loss:"' in script and "no test log loss" in script
