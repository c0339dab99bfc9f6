"""The Compare tab's work beside scikit-learn's.  Run:  python -m tests.benchmarks.comparison [--points N]

Each learner is fitted, scored on the training and test rows, and cross-validated on the same five folds.
Regression takes a noisy sine; the other eight take two moons. The points are new on every run.
"""

import argparse
import math
import secrets
from dataclasses import replace

from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import engine
from engine.comparison.pinned_run import PinnedRun
from engine.comparison.ranking import ValidationQueue
from engine.data.presets import default_recipe, generate
from engine.evaluation.validation import assign_folds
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


def compare(learner, estimator, dataset):
    train, test = ((dataset.inputs.values[rows], dataset.target[rows]) for rows in (~dataset.is_test, dataset.is_test))
    folds, means = PredefinedSplit(assign_folds(dataset, FOLDS)[~dataset.is_test]), {}

    def ours():
        PinnedRun(learner, dataset, dataset.training_problem()).fit(math.inf)
        means["ours"] = ValidationQueue(dataset, FOLDS).serve([learner], math.inf)[learner].mean

    def theirs():
        estimator.fit(*train).score(*train)
        estimator.score(*test)
        means["theirs"] = cross_val_score(estimator, *train, cv=folds).mean()

    seconds = best_seconds(ours, theirs, repeats=3)
    report(learner.title, *seconds, f"cross-validation {means['ours']:.3f} and {means['theirs']:.3f}")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=300)
    size, seed = parser.parse_args().points, secrets.randbelow(9999)
    presets = (generate(replace(default_recipe(name, seed), size=size)) for name in ("moons", "sine"))
    datasets = {dataset.task: dataset for dataset in presets}
    seconds = [compare(learner, estimator, datasets[learner.tasks[0]]) for learner, estimator in NINE]
    report(f"All nine on {size:,} points", *map(sum, zip(*seconds, strict=True)))


if __name__ == "__main__":
    main()
