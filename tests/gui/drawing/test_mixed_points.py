"""No class hides another, and rows that share a place show their true proportions."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from engine.data import editing
from engine.data.importing import ImportPlan, build_dataset
from engine.data.projection import Projection
from engine.picking import staggered
from engine.tables import read_pasted
from gui.drawing.layer import for_export
from gui.drawing.markers import draw_points
from gui.widgets.theme import class_colour


def painted(pixels, class_ids):
    image = QImage(100, 100, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        painter.scale(2, 2)
        draw_points(painter, pixels, class_ids, radius=4)
    return np.frombuffer(image.constBits(), np.uint32).copy()


def share_of_second_class(image):
    first, second = (np.count_nonzero(image == QColor(class_colour(each)).rgb()) for each in (0, 1))
    return second / (first + second)


@pytest.mark.parametrize("purpose", [nullcontext, for_export])
@pytest.mark.parametrize(("reach", "tolerance"), [(0, 0.03), (22, 0.08)])
def test_a_crowd_or_a_pile_shows_its_proportions(qapp, purpose, reach, tolerance):
    pixels = 25 + np.random.default_rng(0).uniform(-reach, reach, (347, 2))
    class_ids = np.repeat([0, 1], [300, 47])
    with purpose():
        image = painted(pixels, class_ids)
        assert share_of_second_class(image) == pytest.approx(47 / 347, abs=tolerance)
        assert np.array_equal(image, painted(pixels, class_ids))


def test_a_sample_of_classes_that_take_turns_has_them_all():
    assert np.bincount(staggered(4000, 2000) % 2) == pytest.approx([1000, 1000], abs=10)
    assert staggered(5, 10).tolist() == [0, 1, 2, 3, 4] and not len(staggered(0, 10))


def passengers(*inputs):
    rows = (f"{'fm'[i % 2]},{i % 3 + 1},{i % 5},{i * 0.37:.2f},{int(i % 7 == 0)}" for i in range(180))
    table = read_pasted("\n".join(["sex,deck,kin,age,lived", *rows]))
    dataset = build_dataset(table, ImportPlan("lived", "classification", inputs), "passengers")
    return replace(dataset, projection=Projection(0, 1))


def test_a_few_numbers_are_spread_and_each_row_is_found_where_it_is_drawn(user):
    dataset = passengers("sex", "deck")
    assert len(np.unique(dataset.coordinates[:, 1])) == len(dataset)
    assert np.abs(dataset.coordinates[:, 1] - dataset.inputs.values[:, 1]).max() <= 0.2
    user.tab.context.edit_data("Open", dataset)
    user.settle()
    canvas = user.tab.canvas
    assert [canvas.row_at(pixel) for pixel in canvas.to_pixels(dataset.coordinates)] == list(range(len(dataset)))


def test_points_in_the_whole_plane_stay_in_their_places():
    dataset = passengers("deck", "kin")
    assert np.array_equal(dataset.coordinates, dataset.inputs.values)


def test_a_dragged_row_lies_where_it_was_put_and_moves_no_other():
    dataset = passengers("deck", "kin", "age")
    moved = editing.move_point(dataset, 0, (1.37, 2.6))
    assert moved.coordinates[0].tolist() == [1.37, 2.6]
    assert np.array_equal(moved.coordinates[1:], dataset.coordinates[1:])
