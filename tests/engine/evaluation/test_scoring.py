"""The chosen score: against scikit-learn, in files, and in sweeps and trials."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import linear_model, metrics, model_selection, naive_bayes

from engine import SVM, DecisionTree, InputError, NaiveBayes, Regression, cross_validate
from engine.advice.trials import Trials
from engine.comparison.ranking import ranking
from engine.data.dataset import Dataset, Recipe
from engine.data.inputs import Inputs
from engine.data.presets import generate
from engine.document.datasets import read_dataset, write_dataset
from engine.evaluation.scoring import scoring_of, scorings_for
from engine.evaluation.validation import assign_folds, cross_validation
from engine.experiments.sweep import Sweep
from engine.lessons.points import read_data, write_data
from engine.pictures.score_working import explain_scores
from engine.playback.frames import Job
from engine.playback.recording import Recording
from engine.storage.entry import Entry
from tests.calculator import check_working

TWO = {"log_loss": "neg_log_loss"}
MANY = {**TWO, "precision": "precision_macro", "recall": "recall_macro", "f1": "f1_macro", "roc_auc": "roc_auc_ovr"}
NUMBERS = {"r2": "r2", "rmse": "neg_root_mean_squared_error", "mae": "neg_mean_absolute_error"}


def table(*sizes, apart=1.0, seed=0):
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = np.random.default_rng(seed).normal(size=(len(y), 3)) + apart * y[:, None]
    return Dataset(Inputs.of_numbers(X), y, tuple("abc"[: len(sizes)]), np.zeros(len(y), bool))


def same_folds(dataset, folds=5):
    return model_selection.PredefinedSplit(assign_folds(dataset, folds))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("sizes", [(90, 40), (200, 12), (100, 40, 10)])
@pytest.mark.parametrize("name", scorings_for("classification"))
def test_scores_of_classes_and_their_baselines_equal_scikit_learns(name, sizes):
    from sklearn.dummy import DummyClassifier

    dataset = table(*sizes, apart=0.5)
    X, y, scoring = dataset.inputs.values, dataset.target, (TWO if len(sizes) == 2 else MANY).get(name, name)
    theirs, guessed = (
        np.abs(model_selection.cross_val_score(model, X, y, cv=same_folds(dataset), scoring=scoring))
        for model in (naive_bayes.GaussianNB(), DummyClassifier())
    )
    np.testing.assert_allclose(cross_validate(NaiveBayes(), X, y, scoring=name), theirs, atol=1e-7)
    assert cross_validation(NaiveBayes(), replace(dataset, scoring=name), 5).baseline == pytest.approx(guessed.mean())


@pytest.mark.parametrize("name", NUMBERS)
def test_scores_of_numbers_equal_scikit_learns(name):
    dataset = generate(Recipe("sine", 60, 0.5), 0.0)
    X, y = dataset.inputs.values, dataset.target
    theirs = model_selection.cross_val_score(
        linear_model.LinearRegression(), X, y, cv=same_folds(dataset), scoring=NUMBERS[name]
    )
    np.testing.assert_allclose(cross_validate(Regression(), X, y, scoring=name), theirs if name == "r2" else -theirs)


def test_folds_that_lack_a_class_are_scored_together():
    dataset = replace(table(40, 4, apart=1.5), scoring="recall")
    X, y = dataset.inputs.values, dataset.target
    predicted = model_selection.cross_val_predict(naive_bayes.GaussianNB(), X, y, cv=same_folds(dataset, 10))
    result = cross_validation(NaiveBayes(), dataset, 10)
    assert result.name == "pooled recall" and result.mean == pytest.approx(metrics.recall_score(y, predicted))
    assert "±" not in result.summary and result.baseline == 0


def test_a_score_that_cannot_be_given_says_why():
    dataset = table(20, 20)
    with pytest.raises(InputError, match="no log loss: this model gives scores, not probabilities"):
        cross_validate(SVM(), dataset.inputs.values, dataset.target, scoring="log_loss")
    with pytest.raises(InputError, match="For classification, scoring must be one of 'accuracy'"):
        cross_validate(SVM(), dataset.inputs.values, dataset.target, scoring="rmse")


def test_a_rare_class_changes_the_default_but_not_of_files_that_name_no_score():
    assert scoring_of(table(62, 38)).id == scoring_of(table(9, 1)).id == "accuracy"
    rare = generate(Recipe("unbalanced", 200, 0.3))
    for dataset, expected in ((rare, "balanced_accuracy"), (replace(rare, scoring="f1"), "f1")):
        tree, keys = write_dataset(dataset), write_data(dataset)
        assert scoring_of(read_dataset(Entry(tree), dataset.task)).id == expected
        assert scoring_of(read_data(Entry(keys), rare)).id == expected
        del tree["target"]["score"], keys["score"]
        assert scoring_of(read_dataset(Entry(tree), dataset.task)).id == "accuracy"
        assert scoring_of(read_data(Entry(keys), rare)).id == "accuracy"


def test_the_lowest_loss_ranks_first():
    dataset = replace(table(60, 60), scoring="log_loss")
    results = [cross_validation(each, dataset, 5) for each in (DecisionTree(max_depth=None), SVM(), NaiveBayes())[::2]]
    assert results[1].mean < results[0].mean and ranking(results) == [1, 0]


def test_a_sweep_does_not_endorse_a_tree_that_finds_nobody():
    dataset = table(549, 30, apart=0.9)
    report = Sweep(setting="max_depth").run(DecisionTree(), dataset)
    best = report.results[report.best]
    assert cross_validation(best.learner, replace(dataset, scoring="recall"), 5).mean > 0.1
    assert "balanced accuracy" in report.finding and "always answering a, has 50.0%" in report.finding
    by_accuracy = Sweep(setting="max_depth").run(DecisionTree(), replace(dataset, scoring="accuracy"))
    assert by_accuracy.best is None and by_accuracy.finding.startswith("Nothing tried here clearly beats always")


def test_trials_judge_by_the_chosen_score():
    dataset, finds_more, usual = table(549, 30, apart=0.8), NaiveBayes(fit_prior=False), NaiveBayes()
    assert Trials(dataset).is_better(finds_more, usual)
    assert Trials(replace(dataset, scoring="accuracy")).is_worse(finds_more, usual)


@pytest.mark.parametrize("sizes", [(30, 8), (20, 12, 8)])
@pytest.mark.parametrize("name", ["balanced_accuracy", "roc_auc"])
def test_the_chosen_score_is_worked_out(name, sizes):
    recording = Recording(Job(DecisionTree(max_depth=2), replace(table(*sizes), scoring=name)))
    step = list(DecisionTree(max_depth=2).steps(recording.job.dataset.inputs.values, recording.job.dataset.target))[-1]
    scene = recording.scene(step, hurried=False, settled=True)
    explanation = explain_scores(scene)
    check_working(explanation)
    assert scene.assessment.train.scoring.name in str(explanation.working())
