"""The solver race says what its SGD is."""

import pytest

from engine import MLP
from engine.data.presets import preset_dataset
from engine.experiments.race import Race
from engine.experiments.trainer import Trainer


@pytest.mark.parametrize(("momentum", "title"), [(0.9, "SGD with momentum 0.9"), (0.0, "SGD")])
def test_sgd_is_named_with_its_momentum(momentum, title):
    report = next(Race().reports(Trainer(MLP(momentum=momentum, max_iter=2), preset_dataset("moons", 0))))
    assert {result.title for result in report.results} == {title, "Adam", "L-BFGS"}
    assert ("momentum" in report.method) == bool(momentum)
