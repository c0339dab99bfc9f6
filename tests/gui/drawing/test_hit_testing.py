import numpy as np

from gui.drawing.hit_testing import distance_to_line, nearest

GAP = [np.nan, np.nan]


def test_the_nearest_pixel_must_be_drawn_and_within_reach():
    pixels, pointer = np.array([GAP, [30, 40], [3, 4]]), np.zeros(2)
    assert nearest(pixels, pointer) == nearest(pixels, pointer, 5) == 2
    assert nearest(pixels, pointer, 4) is None
    assert nearest(pixels[:0], pointer) is None


def test_a_line_is_measured_to_its_nearest_part():
    line = np.array([[0, 0], [10, 0], GAP, [30, 0], [40, 0]])
    assert distance_to_line(line, np.array([5, 2])) == 2
    assert distance_to_line(line, np.array([20, 0])) == 10
    assert distance_to_line(line[:1], np.array([3, 4])) == 5
    assert distance_to_line(line[:0], np.zeros(2)) == np.inf
