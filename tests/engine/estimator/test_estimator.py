"""Learners as scikit-learn estimators, and the answers to scikit-learn's habits."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import engine
from engine import InputError, as_estimator
from tests.systems import UNDER_WINE

X = np.random.default_rng(0).normal(size=(60, 2))
VALUES = X @ [2, -1] + 1
Y = np.where(VALUES > 1, "10", "2")  # scikit-learn sorts these the other way round
EXCEPTIONS = {"check_class_weight_classifiers": "class_weight is None or 'balanced', never a dict"}
QUICK = {"n_estimators": 10, "max_iter": 30}


def quick(kind, task):
    learner = kind().for_task(task)
    return learner.changed(**{name: most for name, most in QUICK.items() if (getattr(learner, name, 0) or 0) > most})


EVERY = [quick(kind, task) for kind in engine.LEARNERS for task in kind.tasks]
every_learner = pytest.mark.parametrize("learner", EVERY, ids=lambda each: f"{each.title}-{each.current_task}")


@every_learner
def test_scikit_learns_own_checks(learner):
    results = check_estimator(as_estimator(learner), on_fail=None, on_skip=None)
    failed = {each["check_name"]: str(each["exception"])[:200] for each in results if each["status"] == "failed"}
    assert len(results) > 40
    assert failed.keys() <= EXCEPTIONS.keys(), failed


@every_learner
def test_a_pickled_clone_predicts_what_the_learner_does(learner):
    classifies = learner.current_task == "classification"
    y, estimator = Y if classifies else VALUES, clone(as_estimator(learner))
    assert (is_classifier(estimator), is_regressor(estimator)) == (classifies, not classifies)
    assert estimator.to_learner() == learner
    fitted, model = pickle.loads(pickle.dumps(estimator.fit(X, y))), learner.fit(X, y)
    assert (fitted.predict(X) == model.predict(X)).all()
    assert model.score(X, y) == pytest.approx(fitted.score(X, y))
    assert hasattr(estimator, "predict_proba") == (classifies and hasattr(model, "predict_proba"))


@pytest.mark.parametrize("learner", [engine.SVM(), engine.LDA()])
def test_scores_follow_scikit_learns_order_of_classes(learner):
    assert cross_val_score(as_estimator(learner), X, Y, scoring="roc_auc", cv=3).min() > 0.9


@pytest.mark.skipif(UNDER_WINE, reason="joblib's processes never answer under Wine")
def test_a_search_over_a_pipeline_in_other_processes():
    pipeline = make_pipeline(StandardScaler(), as_estimator(engine.Regression()))
    search = GridSearchCV(pipeline, {"regression__alpha": np.array([100, 0])}, cv=KFold(2), n_jobs=2).fit(X, VALUES)
    assert search.best_estimator_[-1].model_.score(StandardScaler().fit_transform(X), VALUES) == pytest.approx(1)


def test_frames_mixed_rows_sentences_and_sparse_rows():
    frame, y = pd.DataFrame({"sky": ["sun", "rain", None, "sun"], "heat": [3, 1, np.nan, 4]}), [1, 0, 0, 1]
    tree = as_estimator(engine.DecisionTree())
    assert list(tree.fit(frame, y).feature_names_in_) == ["sky", "heat"]
    assert tree.score(frame[["heat", "sky"]], y) == 1
    assert not hasattr(tree.fit([["a", 3], ["a", 1], ["b", 1], ["b", 4]], y), "feature_names_in_")
    assert tree.predict([["a", 3.5]]) == [1]
    assert make_pipeline(OneHotEncoder(), tree).fit(frame[["sky"]], y).score(frame[["sky"]], y) == 1
    texts = ["win a big prize now", "see you at lunch today", "lunch is at noon today", "claim your big prize now"]
    assert as_estimator(engine.NaiveBayes()).fit(texts, y).predict(["a prize"]) == [1]
    with pytest.raises(AttributeError, match=r"estimator\.model_\.importances"):
        _ = tree.feature_importances_


def test_scikit_learn_is_optional():
    code = """import sys, engine
assert not {"sklearn", "numba", "PySide6"} & set(sys.modules)
sys.modules["sklearn"] = None
engine.as_estimator(engine.KNN())"""
    assert (
        "pip install scikit-learn"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr.splitlines()[-1]
    )


def test_a_learner_points_to_the_model_and_to_as_estimator():
    learner = engine.LDA()
    for name in ("predict", "score", "coef_"):
        with pytest.raises(AttributeError, match=r"model = learner\.fit\(X, y\)"):
            getattr(learner, name)(X, Y)
    for misuse in (
        clone,
        lambda given: cross_val_score(given, X, Y),
        lambda given: cross_val_score(make_pipeline(given), X, Y),
        lambda given: cross_val_predict(given, X, Y),
        lambda given: make_pipeline(StandardScaler(), given).fit(X, Y).predict(X),
        lambda given: GridSearchCV(given, {"shrinkage": [0, 0.5]}).fit(X, Y),
        lambda given: GridSearchCV(make_pipeline(given), {"lda__shrinkage": [0, 0.5]}).fit(X, Y),
    ):
        with pytest.raises((TypeError, AttributeError), match="as_estimator"):
            misuse(learner)
    with pytest.raises(InputError, match="needs a learner"):
        as_estimator(engine.LDA)


@pytest.mark.parametrize(
    ("learner", "theirs", "ours"),
    [
        (engine.Regression(), "coef_", "coefficients[1:]"),
        (engine.Regression(), "intercept_", "coefficients[0]"),
        (engine.LogisticRegression(), "coef_", "weights"),
        (engine.MLP(max_iter=1), "intercepts_", "biases"),
        (engine.LDA(), "coef_", "linear.weights"),
        (engine.KNN(), "classes_", "classes"),
        (engine.RandomForest(n_estimators=2), "feature_importances_", "importances"),
    ],
)
def test_a_model_names_its_own_attribute(learner, theirs, ours):
    model = learner.fit(X, Y if learner.current_task == "classification" else VALUES)
    with pytest.raises(AttributeError) as error:
        getattr(model, theirs)
    assert str(error.value).endswith(f" model.{ours}.")
    assert eval(f"model.{ours}") is not None


def test_scores_of_several_targets_and_of_bad_input():
    targets = np.column_stack([VALUES, X[:, 0] ** 2])
    network = engine.MLP(task="regression", max_iter=3).fit(X, targets)
    assert network.score(X, targets) == pytest.approx(r2_score(targets, network.predict(X)))
    for model, y, cause in [
        (network, VALUES, "predicts 2"),
        (network, np.ones((60, 2)), "does not vary"),
        (engine.LDA().fit(X, Y), Y[:5], "5 targets"),
        (engine.LDA().fit(X, Y), Y.astype(int), "none of the model's classes"),
    ]:
        with pytest.raises(InputError, match=cause):
            model.score(X, y)
