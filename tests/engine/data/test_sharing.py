import gc
import weakref
from dataclasses import replace

import numpy as np

from engine import KNN, LogisticRegression, NaiveBayes
from engine.data.presets import preset_dataset
from engine.evaluation.assessment import Assessor


def test_runs_on_one_data_set_share_its_rows_until_the_last_one_goes():
    dataset = preset_dataset("moons")
    runs = [learner.begin(dataset.training_problem()) for learner in (KNN(), LogisticRegression(), NaiveBayes())]
    assert runs[0].prepared is runs[1].prepared and runs[2].prepared is runs[0].problem.inputs.values
    first, second = (Assessor(run, dataset)._test[1] for run in runs[:2])
    assert first is second
    copies = [weakref.ref(run.prepared) for run in runs]
    del runs
    gc.collect()
    assert all(copy() is None for copy in copies)


def test_other_splits_and_scalings_share_nothing():
    dataset = preset_dataset("moons")
    splits = [dataset, dataset.resplit(0.25, 1), replace(dataset, is_test=~dataset.is_test)]
    runs = [KNN().begin(each.training_problem()) for each in splits]
    kept = [run.schema.preparation.apply_to(dataset.inputs, dataset.is_test) for run in runs]
    for each, run, tested in zip(splits, runs, kept, strict=True):
        values = dataset.inputs.values
        training = values[~each.is_test]
        np.testing.assert_allclose(run.prepared, (training - training.mean(0)) / training.std(0))
        np.testing.assert_allclose(tested, (values[dataset.is_test] - training.mean(0)) / training.std(0))
