from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine import KNN, MLP, Perceptron, Regression, cross_validate
from engine.data.presets import preset_dataset
from engine.evaluation.predictions import Predictions
from engine.evaluation.ranking import Ranking
from engine.evaluation.scores import confusion, log_loss, value_scores
from engine.evaluation.scoring import F1, PRECISION, RECALL
from engine.evaluation.validation import assign_folds, cross_validation
from engine.pictures.judging import score_table
from engine.playback.frames import Probe
from tests.engine.playing import play

seeds = pytest.mark.parametrize("seed", range(25))
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def number(score):
    assert score.value is not None or score.reason
    return np.nan if score.value is None else score.value


@seeds
def test_class_scores_equal_scikit_learns_with_absent_classes(seed):
    generator = np.random.default_rng(seed)
    classes, rows = generator.integers(2, 5), generator.integers(1, 9)
    actual, predicted = generator.integers(0, classes, (2, rows))
    counts = confusion(actual, predicted, classes)
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(actual, predicted, labels=range(classes)))
    for positive in (None, 1):
        given = Predictions(actual, predicted, np.empty((rows, 0)), np.arange(0), tuple("abcd")[:classes], positive)
        ours = [number(score.measure(given)) for score in (PRECISION, RECALL, F1)]
        theirs = metrics.precision_recall_fscore_support(
            actual, predicted, labels=None if positive is None else [1], average="macro"
        )
        np.testing.assert_allclose(np.nan_to_num(ours), theirs[:3])
        assert np.isnan(ours).any() == (positive == 1 and 1 not in actual)
    votes = generator.multinomial(3, np.ones(classes) / classes, rows) / 3  # many are exactly 0 or 1
    assert log_loss(votes, actual).value == pytest.approx(metrics.log_loss(actual, votes, labels=range(classes)))


@seeds
def test_curves_equal_scikit_learns_with_ties(seed):
    generator = np.random.default_rng(seed)
    scores, positive = generator.integers(0, 1 + seed, 30) / 7, np.arange(30) < generator.integers(1, 30)
    ranking = Ranking.of(scores, positive)
    false_rate, recall, thresholds = metrics.roc_curve(positive, scores, drop_intermediate=False)
    np.testing.assert_allclose([*ranking.roc.T, ranking.thresholds], [false_rate, recall, thresholds])
    precision, recall, _ = metrics.precision_recall_curve(positive, scores)
    np.testing.assert_allclose(ranking.precision_recall.T, [recall[::-1], precision[::-1]])
    assert ranking.area == pytest.approx(metrics.roc_auc_score(positive, scores))
    assert ranking.average_precision == pytest.approx(metrics.average_precision_score(positive, scores))
    assert all(ranking.entry_at(ranking.threshold_for(i)) == i for i in range(1, len(thresholds)))


@seeds
def test_value_scores_equal_scikit_learns(seed):
    actual, predicted = np.random.default_rng(seed).normal(size=(2, 2 + seed)) * 10.0 ** (seed % 7 - 3)
    ours = value_scores(actual, predicted)
    references = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
    assert [ours[name].value for name in ("R²", "RMSE", "MAE")] == pytest.approx(
        [f(actual, predicted) for f in references]
    )
    assert ours["half MSE"].value == pytest.approx(metrics.mean_squared_error(actual, predicted) / 2)


def test_folds_are_seeded_stratified_and_leave_the_test_rows_alone():
    dataset = preset_dataset("unbalanced")
    folds = assign_folds(dataset, 5)
    np.testing.assert_array_equal(folds < 0, dataset.is_test)
    assert [np.bincount(dataset.target[folds == fold]).tolist() for fold in range(5)] == [[27, 3]] * 5
    assert (assign_folds(replace(dataset, split_seed=1), 5) != folds).any()
    spoiled = replace(dataset, target=np.where(dataset.is_test, 1 - dataset.target, dataset.target))
    assert cross_validation(KNN(), spoiled, 5) == cross_validation(KNN(), dataset, 5)


def test_cross_validation_refits_the_scaling_in_each_fold():
    dataset = preset_dataset("checkerboard").resplit(0, 0)
    X = dataset.inputs.values**7
    reference = make_pipeline(StandardScaler(), KNeighborsClassifier())
    theirs = cross_val_score(reference, X, dataset.target, cv=PredefinedSplit(assign_folds(dataset, 4)))
    np.testing.assert_allclose(cross_validate(KNN(), X, dataset.target, folds=4), theirs)


def test_cross_validation_refuses_what_it_cannot_do():
    with pytest.raises(ValueError, match="at least 5 training rows"):
        cross_validate(Regression(), [1, 2, 3], [1, 2, 3])
    with pytest.raises(ValueError, match="Class b has only one"):
        cross_validate(KNN(n_neighbors=1), [1, 2, 3, 4], list("aaab"), folds=2)


def table(learner, preset):
    probes = (Probe(score_table, (True,)),)
    return play(learner, preset_dataset(preset), probes=probes).picture.answer(score_table).columns


def test_the_baseline_shows_up_unbalanced_accuracy():
    training, test, fresh = table(Perceptron(max_iter=3), "unbalanced")
    assert (training.rows, test.rows, fresh.rows) == (150, 50, 4000)
    assert test.baseline["accuracy"].value == 0.9 and test.baseline["recall"].value == 0
    assert test.baseline["precision"].value == 0
    assert "not probabilities" in test.model["log loss"].reason
    assert len(table(MLP(max_iter=1), "xor")) == 1


def test_fresh_data_shows_the_noise_that_no_model_can_beat():
    assert table(Regression(), "line")[2].model["RMSE"].value == pytest.approx(0.5, abs=0.06)
