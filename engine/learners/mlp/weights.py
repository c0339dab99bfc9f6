"""The network's weights as a table, and a network shaped after pasted weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.run import Start
from ...core.weight_blocks import BIAS, WeightBlock
from .model import NetworkModel
from .run import MLPRun
from .settings import MLP


@roles.weight_blocks.register
def weight_blocks(model: NetworkModel, count: int) -> list[WeightBlock]:
    names, offsets = model.neuron_names(), model.architecture.offsets
    return [
        WeightBlock.of_matrix(names[layer + 1], [*names[layer], BIAS], offsets[layer])
        for layer in range(len(names) - 1)
    ]


@roles.with_layers.register
def with_layers(learner: MLP, run: MLPRun, layers: Sequence[Floats]) -> tuple[MLP, Start]:
    hidden = tuple(len(layer) for layer in layers[:-1])
    start = run.start_at(np.concatenate([layer.T.ravel() for layer in layers]))
    layout = (run.layout[0], *hidden, run.layout[-1])
    return learner.changed(hidden_layer_sizes=hidden, initial_weights=None), replace(start, layout=layout)
