"""Every view of cross-validation gives one figure, also where a fold's targets do not vary."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from engine import Regression, cross_validate
from engine.comparison.ranking import ValidationQueue
from engine.data.dataset import Dataset
from engine.data.inputs import Inputs
from engine.data.projection import Projection
from engine.errors import InputError
from engine.evaluation.validation import assign_folds, cross_validation
from engine.experiments.report import ModelResult
from engine.experiments.trainer import Trainer

X, Y = np.arange(10.0)[:, None], np.array([0, 0, 0, 0, 0, 0, 1, 2, 3, 4.0])


@pytest.mark.parametrize("folds", [5, 7, 10])
def test_folds_with_a_constant_target_are_pooled_everywhere(folds):
    dataset = Dataset(Inputs.of_numbers(X), Y, None, np.zeros(10, bool), projection=Projection(0, None))
    theirs = cross_val_predict(LinearRegression(), X, Y, cv=PredefinedSplit(assign_folds(dataset, folds)))
    ours, trainer = cross_validation(Regression(), dataset, folds), Trainer(Regression(), dataset)
    assert ours.name == "pooled R²" and ours.mean == pytest.approx(r2_score(Y, theirs))
    assert cross_validate(Regression(), X, Y, folds).tolist() == list(ours.scores)
    queue = ValidationQueue(dataset, folds)
    queue.wanted = [Regression()]
    queue.finish()
    assert queue.result(Regression()) == ours
    (result,) = trainer.validated([ModelResult("", trainer.learner, trainer.data)], trainer.folds(folds))
    assert (result.score, result.validation) == pytest.approx((ours.mean, root_mean_squared_error(Y, theirs)))


def test_a_target_that_never_varies_is_refused():
    with pytest.raises(InputError, match="y is the same in every training row"):
        cross_validate(Regression(), X, [0.3, 0.1 + 0.2] * 5)


def test_unpooled_folds_give_the_rmse_of_experiments():
    dataset = Dataset(Inputs.of_numbers(X), X[:, 0] ** 2, None, np.zeros(10, bool), projection=Projection(0, None))
    ours, trainer = cross_validation(Regression(), dataset, 3), Trainer(Regression(), dataset)
    (result,) = trainer.validated([ModelResult("", trainer.learner, trainer.data)], trainer.folds(3))
    assert not ours.pooled and (ours.mean, ours.rmse) == pytest.approx((result.score, result.validation))
