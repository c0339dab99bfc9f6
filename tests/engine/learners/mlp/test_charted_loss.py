"""The chart shows the loss that the network lowers."""

from dataclasses import replace

import pytest

from engine import MLP
from engine.data import editing
from engine.data.presets import Recipe, generate
from tests.engine.playing import play


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_the_squared_error_of_three_classes_is_charted_as_it_is_trained(class_weight):
    dataset = generate(Recipe("blobs", 60, 0.3))
    dataset = replace(dataset, classes=("A", "B", "C"))
    dataset = editing.add_points(dataset, dataset.inputs.values[:9] + 1, 2)
    picture = play(MLP(loss="squared_error", alpha=0, max_iter=3, class_weight=class_weight), dataset).picture
    assert picture.step.run.problem.class_count > 2
    assert picture.assessment.loss_name.endswith("half MSE")
    assert picture.assessment.train.loss == pytest.approx(picture.step.loss)
