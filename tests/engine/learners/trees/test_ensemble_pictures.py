"""The pictures of an ensemble's trees where an axis of the canvas shows labels."""

from dataclasses import replace

import numpy as np
import pytest

from engine import GradientBoosting, RandomForest
from engine.data.inputs import as_inputs
from engine.data.presets import Recipe, generate
from engine.data.projection import Projection
from engine.data.viewport import Viewport
from engine.learners.trees.ensemble.pictures import close_up, gallery
from engine.pictures.surface import LEVELS
from engine.playback.frames import Probe
from tests.engine.playing import play

VIEW = Viewport(-0.5, 2.5, -1, 7)
CODES = np.arange(60) % 3
INPUTS = as_inputs({"kind": ["abc"[code] for code in CODES], "size": np.arange(60.0) % 7})


def pictures(learner, preset, target, projection):
    dataset = replace(
        generate(Recipe(preset, 60, 0.1)), inputs=INPUTS, target=target, projection=projection, recipe=None
    )
    picture = play(learner, dataset, probes=(Probe(gallery, (VIEW, 0, 3, 6)), Probe(close_up, (0, VIEW)))).picture
    return picture.answer(gallery).pictures, picture.answer(close_up).surface


def test_thumbnails_and_the_canvas_show_every_label():
    small, large = pictures(RandomForest(n_estimators=3, max_features=None), "blobs", CODES % 2, Projection(0, 1))
    assert (small // LEVELS == [0, 0, 1, 1, 0, 0]).all()
    assert (large.shades[:, [5, 128, 250]] // LEVELS == [0, 1, 0]).all()


@pytest.mark.parametrize("kind", [RandomForest, GradientBoosting])
def test_curves_show_every_label(kind):
    small, large = pictures(kind(task="regression", n_estimators=3), "line", CODES * 2.0, Projection(0, None))
    assert (np.diff(small[:, ::2]) > 0).all()
    assert (np.diff(large.line[[50, 300, 550], 1]) > 0).all()
