from dataclasses import replace

import numpy as np
import pytest

from engine.data.projection import Projection
from engine.data.viewport import Viewport
from engine.learners.mlp.pictures import insides, neuron_surface
from engine.playback.frame_server import FrameServer
from engine.playback.frames import Position, Probe, Request
from tests.engine.document.samples import defaults, table


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_thumbnails_show_each_label_of_a_text_axis(task):
    dataset = replace(table(task), projection=Projection(1, 0 if task == "classification" else None))
    job = replace(defaults().job("MLP", task), dataset=dataset)
    viewport = Viewport(-0.5, 2.5, 30, 50)
    probes = Probe(insides, (viewport,)), Probe(neuron_surface, (viewport, 1, 0))
    server, request = FrameServer(), Request(job, Position(2), probes=probes)
    while not (frame := server.serve(request)).arrived:
        pass
    # After the one number come three inputs, each of which is high in its own label's third of the axis.
    labels = frame.picture.answer(insides).thumbnails[0][1:4]
    across = labels[:, 0] if labels.ndim == 3 else labels
    np.testing.assert_array_equal(across[:, [4, 16, 28]].argmax(axis=1), [0, 1, 2])
    shown = frame.picture.answer(neuron_surface)
    assert len(np.unique(shown.line[:, 1] if shown.shades is None else shown.shades[0])) >= 3
