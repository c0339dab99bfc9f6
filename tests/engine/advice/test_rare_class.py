"""The notice that offers balanced class weights."""

from dataclasses import replace

import numpy as np
import pytest

from engine import KNN, SVM, DecisionTree, LogisticRegression, Perceptron
from engine.data import editing
from engine.data.presets import Recipe, generate
from tests.engine.learners.references import notices


def with_a_rare_class(gap):
    generator = np.random.default_rng(0)
    dataset = editing.clear(generate(Recipe("blobs", 10, 0.3)))
    dataset = editing.add_points(dataset, generator.normal(size=(500, 2)), 0)
    return editing.add_points(dataset, generator.normal(size=(40, 2)) + np.array([gap, 0]), 1)


@pytest.mark.parametrize("learner", [LogisticRegression(), SVM(), DecisionTree(max_depth=2), KNN(n_neighbors=15)])
def test_a_missed_rare_class_gets_a_remedy_that_ends_the_notice(learner):
    dataset = with_a_rare_class(1.6)
    notice = notices(learner, dataset)["rare class"]
    (remedy,) = notice.remedies
    assert notice.sentence.startswith(f"Class {dataset.classes[1]} is rare")
    assert remedy.changes == {"class_weight": "balanced"}
    assert "rare class" not in notices(learner.changed(**remedy.changes), dataset)


@pytest.mark.parametrize(
    ("learner", "dataset"),
    [
        pytest.param(Perceptron(max_iter=20), with_a_rare_class(9), id="it is found"),
        pytest.param(LogisticRegression(), with_a_rare_class(0), id="nothing could find it"),
        pytest.param(LogisticRegression(), replace(with_a_rare_class(1.6), scoring="accuracy"), id="the score falls"),
    ],
)
def test_there_is_no_notice_unless_the_weights_help(learner, dataset):
    assert "rare class" not in notices(learner, dataset)
