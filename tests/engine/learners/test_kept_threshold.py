"""A learner's `decision_threshold` decides its classes everywhere, and changes nothing else."""

import numpy as np
import pytest
from sklearn.datasets import make_classification

from engine import (
    KNN,
    LEARNERS,
    SVM,
    InputError,
    LogisticRegression,
    NaiveBayes,
    Perceptron,
    Regression,
    sklearn_script,
)
from engine.core.model import ProbabilityModel
from tests.calculator import check_working
from tests.engine.learners.test_contract import short

X, CODES = make_classification(120, 5, weights=[0.75], flip_y=0.1, random_state=3)
Y = np.array(["no", "yes"])[CODES]
CLASSIFIERS = [each for each in LEARNERS if "classification" in each.tasks]


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_every_classifier_predicts_and_explains_by_it(kind):
    learner = short(kind, "classification")
    usual = learner.fit(X, Y)
    scores = usual.outputs(usual.prepare(X))[:, 1]
    threshold = float(scores[scores < (0.5 if isinstance(usual, ProbabilityModel) else 0)].max())
    model = learner.changed(decision_threshold=threshold).fit(X, Y)
    assert np.array_equal(model.outputs(model.prepare(X))[:, 1], scores)
    assert np.array_equal(model.predict(X) == "yes", scores >= threshold)
    assert (model.predict(X) != usual.predict(X)).any()
    for row in (scores.argmin(), scores.argmax()):
        explanation = model.explain(X[row])
        assert f"so the class is {model.predict(X[[row]])[0]}. By the usual rule" in explanation.sentence
        assert explanation.working().sections[-1].title == "The kept threshold"
        check_working(explanation)


@pytest.mark.parametrize("positive", ["yes", "no"])
@pytest.mark.parametrize(
    "learner",
    [
        LogisticRegression(solver="newton", decision_threshold=0.2),
        NaiveBayes(decision_threshold=0.15),
        KNN(decision_threshold=0.2),
        SVM(decision_threshold=-0.6),
    ],
    ids=lambda learner: learner.title,
)
def test_the_script_predicts_the_same(learner, positive):
    names = {}
    exec(sklearn_script(learner, X, Y, positive=positive), names)
    assert np.array_equal(names["model"].predict(X), learner.fit(X, Y, positive=positive).predict(X))


def test_it_needs_two_classes():
    with pytest.raises(InputError, match="needs two classes, but there are 3"):
        Perceptron(decision_threshold=1).fit(X, np.arange(120) % 3)
    assert "decision_threshold" not in [each.name for each in Regression.settings()]
