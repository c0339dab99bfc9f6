"""Figures that must stay numbers at the ends of the settings' ranges."""

import numpy as np
import pytest

from engine.pictures.terrain import _main_directions


@pytest.mark.parametrize("scale", [1e-300, 1.0, 1e200])
def test_a_slices_share_of_the_movement_does_not_depend_on_its_size(scale):
    assert _main_directions(np.diag([2.0, 2.0, 1.0]) * scale)[1] == pytest.approx(8 / 9)
