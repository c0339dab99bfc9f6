"""The Compare tab's work beside scikit-learn's.  Run:  python -m tests.benchmarks.comparison [--points N | --table]

Each learner is fitted, scored on the training and test rows, and cross-validated on the same five folds.
Regression takes a noisy sine; the other eight take two moons. The points are new on every run.
With --table the classifiers take 10,000 rows of 20 columns: on one thread, on all cores, and in a real window.
"""

import argparse
import math
import secrets
from dataclasses import replace

import numpy as np
from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import engine
from engine.comparison.pinned_run import PinnedRun
from engine.comparison.ranking import ValidationQueue
from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.data.presets import default_recipe, generate
from engine.document.workspace import Pin
from engine.evaluation.validation import assign_folds
from engine.parallel import in_parallel
from tests.benchmarks.frames import open_window, spin
from tests.benchmarks.learners import examples
from tests.benchmarks.timing import best_seconds, report

FOLDS = 5


def scaled(estimator):
    return make_pipeline(StandardScaler(), estimator)


NETWORK = {"hidden_layer_sizes": (6, 4), "activation": "tanh", "batch_size": 16, "max_iter": 100}
NINE = [
    (engine.Perceptron(max_iter=100), linear_model.Perceptron(eta0=0.1, max_iter=100, tol=None, shuffle=False)),
    (
        engine.MLP(learning_rate=0.03, **NETWORK),
        scaled(neural_network.MLPClassifier(learning_rate_init=0.03, n_iter_no_change=100, **NETWORK)),
    ),
    (engine.Regression(), scaled(linear_model.LinearRegression())),
    (engine.LogisticRegression(), scaled(linear_model.LogisticRegression())),
    (engine.DecisionTree(), tree.DecisionTreeClassifier()),
    (engine.RandomForest(), ensemble.RandomForestClassifier()),
    (engine.NaiveBayes(), naive_bayes.GaussianNB()),
    (engine.SVM(standardize=False), svm.SVC()),
    (engine.KNN(standardize=False), neighbors.KNeighborsClassifier()),
]


def table():
    X, y = examples(5000, 20, 2)
    return Dataset(as_inputs(X), y, ("a", "b"), is_test=np.arange(len(X)) % 4 == 0)


def our_work(learners, dataset):
    """Returns each learner's cross-validated score."""
    problem, queue = dataset.training_problem(), ValidationQueue(dataset, FOLDS)
    list(in_parallel(lambda learner: PinnedRun(learner, dataset, problem).fit(math.inf), learners))
    queue.wanted = learners
    queue.finish()
    return [queue.result(learner).mean for learner in learners]


def compare(learner, estimator, dataset, repeats):
    train, test = ((dataset.inputs.values[rows], dataset.target[rows]) for rows in (~dataset.is_test, dataset.is_test))
    folds, means = PredefinedSplit(assign_folds(dataset, FOLDS)[~dataset.is_test]), {}

    def ours():
        (means["ours"],) = our_work([learner], dataset)

    def theirs():
        estimator.fit(*train).score(*train)
        estimator.score(*test)
        means["theirs"] = cross_val_score(estimator, *train, cv=folds).mean()

    seconds = best_seconds(ours, theirs, repeats=repeats)
    report(learner.title, *seconds, f"cross-validation {means['ours']:.3f} and {means['theirs']:.3f}")
    return seconds


def in_the_window(learners, dataset):
    """The seconds until every score is shown, and until every curve is too; and the waits of an 8 ms timer."""
    with open_window() as window:
        document = window.document
        tabs = {type(each): tab for tab, choices in document.workspace.learners.items() for each in choices}
        document.edit("Load", document.workspace.with_dataset(dataset))
        document.go_to_screen("Compare", dataset.task)
        screen, ticks, scored = window.screen_in_view, [], []
        screen.context.add("Pin", [Pin(tabs[type(learner)], learner) for learner in learners])

        def tick(elapsed):
            ticks.append(elapsed)
            if screen.validator.complete:
                scored.append(elapsed)

        spin(600, tick, until=lambda: scored and screen.at_rest)
        return scored[0], ticks[-1], np.diff(ticks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=300)
    parser.add_argument("--table", action="store_true")
    options, seed = parser.parse_args(), secrets.randbelow(9999)
    presets = (generate(replace(default_recipe(name, seed), size=options.points)) for name in ("moons", "sine"))
    datasets = {"classification": table()} if options.table else {dataset.task: dataset for dataset in presets}
    pairs = [pair for pair in NINE if "classification" in pair[0].tasks] if options.table else NINE
    seconds = [compare(*pair, datasets[pair[0].tasks[0]], 1 if options.table else 3) for pair in pairs]
    ours, theirs = map(sum, zip(*seconds, strict=True))
    if not options.table:
        report(f"All nine on {options.points:,} points", ours, theirs)
        return
    learners, dataset = [learner for learner, _ in pairs], datasets["classification"]
    (on_all_cores,) = best_seconds(lambda: our_work(learners, dataset), repeats=1, all_cores=True)
    report("All classifiers on 10,000 × 20", ours, theirs, on_all_cores=on_all_cores)
    scored, charted, waits = in_the_window(learners, dataset)
    median, high = 1000 * np.percentile(waits, [50, 99])
    note = f"curves by {charted:.1f} s; waits {median:.1f} ms, 99th percentile {high:.1f} ms"
    report("The same in the window, on all cores", scored, theirs, note)


if __name__ == "__main__":
    main()
