"""Each family beside scikit-learn, on fresh data.  Run:  python -m tests.benchmarks.learners [NAME …]

"Edit" is a fit plus a 256×256 surface; "table" is a fit plus predictions on 10,000 rows by 20 columns.
The rows vary by up to 3% from run to run. Both sides run on one thread; then Fitscope runs again on all cores.
"""

import sys
from statistics import geometric_mean

import numpy as np
from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import engine
from tests.benchmarks.timing import best_seconds, report

AXIS = np.linspace(-6, 6, 256)
PLANE = np.column_stack([np.tile(AXIS, 256), np.repeat(AXIS, 256)])
EPOCHS = 20


def scaled(*steps):
    return make_pipeline(StandardScaler(), *steps)


def families(table):
    """Ours and theirs, with the same settings."""
    network = {"hidden_layer_sizes": (6, 4), "activation": "tanh", "batch_size": 16, "max_iter": EPOCHS}
    degree = 1 if table else 3
    return {
        "Perceptron": (
            engine.Perceptron(max_iter=EPOCHS),
            linear_model.Perceptron(max_iter=EPOCHS, tol=None, shuffle=False, eta0=0.1),
        ),
        "MLP": (
            engine.MLP(**network),
            scaled(neural_network.MLPClassifier(learning_rate_init=0.03, n_iter_no_change=EPOCHS, **network)),
        ),
        "Regression": (
            engine.Regression(degree=degree),
            scaled(
                *[PolynomialFeatures(degree, include_bias=False), StandardScaler()][: 2 * (degree > 1)],
                linear_model.LinearRegression(),
            ),
        ),
        "Logistic": (engine.LogisticRegression(), scaled(linear_model.LogisticRegression())),
        "Tree": (engine.DecisionTree(), tree.DecisionTreeClassifier()),
        "Forest": (engine.RandomForest(), ensemble.RandomForestClassifier()),
        "AdaBoost": (engine.AdaBoost(), ensemble.AdaBoostClassifier()),
        "Boosting": (engine.GradientBoosting(), ensemble.GradientBoostingClassifier()),
        "Bayes": (engine.NaiveBayes(), naive_bayes.GaussianNB()),
        "LDA": (engine.LDA(), discriminant_analysis.LinearDiscriminantAnalysis()),
        "QDA": (engine.QDA(), discriminant_analysis.QuadraticDiscriminantAnalysis()),
        "SVM": (engine.SVM(), scaled(svm.SVC())),
        "kNN": (engine.KNN(), scaled(neighbors.KNeighborsClassifier())),
    }


def examples(rows, columns, classes):
    """Overlapping blobs round a circle, turned at random. Half of the rows are for judging quality."""
    generator = np.random.default_rng()
    y = generator.integers(0, classes, 2 * rows)
    angles = 2 * np.pi * (y / classes + generator.uniform())
    X = generator.normal(size=(2 * rows, columns)) * generator.uniform(1.0, 1.3)
    X[:, :2] += 2.5 * np.column_stack([np.cos(angles), np.sin(angles)])
    return X, y


def compare(name, about, columns, classes):
    table, rows = columns > 2, round(about * np.random.default_rng().uniform(0.97, 1.03))
    ours, theirs = families(table)[name]
    X, y = examples(rows, columns, classes)
    regression = "classification" not in ours.tasks
    if regression:
        X, y = X if table else X[:, :1], np.sin(X[:, 0]) + X[:, 1] / 4
    fitted = {}

    def our_work():
        model = fitted["ours"] = ours.fit(X[:rows], y[:rows])
        return model.predict(X[rows:]) if table else model.predict_grid(AXIS, None if regression else AXIS)

    def their_work():
        theirs.fit(X[:rows], y[:rows])
        if table or regression:
            return theirs.predict(X[rows:] if table else AXIS[:, None])
        return (theirs.predict_proba if hasattr(theirs, "predict_proba") else theirs.decision_function)(PLANE)

    seconds = best_seconds(our_work, their_work, repeats=5, patience=2.0)
    # In turn with theirs again, or ours would gain from a warm processor cache.
    on_all_cores, _ = best_seconds(our_work, their_work, repeats=3, patience=1.0, all_cores=True)
    predicted = fitted["ours"].predict(X[rows:])
    score = engine.sums_of_squares(y[rows:], predicted).r2 if regression else np.mean(predicted == y[rows:])
    quality = f"score {score:.3f} and {theirs.score(X[rows:], y[rows:]):.3f}"
    kind = "values" if regression else f"{classes} classes"
    report(f"{'table' if table else 'edit'}: {name}, {about:,} rows, {kind}", *seconds, quality, on_all_cores)
    return seconds[1] / seconds[0], seconds[1] / on_all_cores


def summarise(work, ratios):
    one, every = map(geometric_mean, zip(*ratios, strict=True))
    print(f"{work}: geometric mean {one:.1f}× on one thread, {every:.1f}× on all cores")


def main(names=()):
    names = names or list(families(False))
    edits = [compare(name, rows, 2, classes) for name in names for rows in (500, 5000) for classes in (2, 4)]
    summarise("edit", edits)
    tables = [compare(name, 10_000, 20, 2) for name in names]
    summarise("table", tables)


if __name__ == "__main__":
    main(sys.argv[1:])
