"""The network's weights as a table, and a network shaped after pasted weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...core import roles
from ...core.run import Start
from ...core.weight_blocks import BIAS, WeightBlock
from .algorithm import MLPRun
from .model import NetworkModel
from .settings import MLP


@roles.weight_blocks.register
def weight_blocks(model: NetworkModel, count: int) -> list[WeightBlock]:
    architecture = model.architecture
    names = [[model.neuron_name(depth, i) for i in range(size)] for depth, size in enumerate(architecture.sizes)]
    return [
        WeightBlock.of_matrix(names[layer + 1], [*names[layer], BIAS], architecture.offsets[layer])
        for layer in range(len(names) - 1)
    ]


@roles.with_layers.register
def with_layers(learner: MLP, run: MLPRun, layers: Sequence[Floats]) -> tuple[MLP, Start]:
    hidden = tuple(len(layer) for layer in layers[:-1])
    start = run.start_at(np.concatenate([layer.T.ravel() for layer in layers]))
    layout = (run.layout[0], *hidden, run.layout[-1])
    return learner.changed(hidden_layer_sizes=hidden, initial_weights=None), replace(start, layout=layout)
