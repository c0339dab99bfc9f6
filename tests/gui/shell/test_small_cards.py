"""On a laptop's screen, a table's words are whole and true."""

from itertools import pairwise

import pytest
from PySide6.QtCore import QRectF, Qt

from gui.learners.mlp.layout import NetworkLayout
from tests.gui.tables.test_tables import PENGUINS, sample


@pytest.fixture
def laptop(user):
    user.window.resize(1366, 700)
    user.settle()
    return user


@pytest.mark.parametrize(("height", "named"), [(110, 6), (165, 11), (400, 11)])
def test_a_networks_input_names_do_not_overlap(height, named):
    lines = list(NetworkLayout((11, 4, 1), 500, height, 100).input_names.values())
    assert len(lines) <= named and lines[0].height() >= 9 and (height < 400 or len(lines) == 11)
    assert all(upper.bottom() <= lower.top() + 1e-9 for upper, lower in pairwise(lines))


def test_the_sigmoids_labels_and_the_charts_title_are_whole(laptop):
    sample(laptop, PENGUINS, "Logistic")
    plot = laptop.tab.inside.page.plot
    assert all(QRectF(0, 0, *plot.area.size().toTuple()).contains(rect) for rect in plot.target_labels())
    assert laptop.tab.progress.chart.axis("left").labelText == "cross-entropy"


def test_a_wide_perceptron_keeps_its_sum_and_speaks_of_no_grips(laptop):
    laptop.key(Qt.Key.Key_Right)
    assert "grips" in laptop.tab.inside.page.hint
    sample(laptop, PENGUINS, "Perceptron")
    laptop.key(Qt.Key.Key_End)
    formulas = laptop.tab.step.formulas
    assert len(formulas.boxes) == len(formulas.formulas) and "grips" not in laptop.tab.inside.page.hint


def test_an_empty_table_asks_for_rows_and_an_empty_drawing_for_points(user):
    user.press("Clear")
    assert user.tab.context.invitation.startswith("Draw")
    user.window.table_menu.type_table()
    assert user.tab.context.invitation.startswith("Type or paste")


def test_a_diagram_in_a_low_card_is_drawn_smaller_and_still_takes_clicks(laptop):
    diagram = laptop.tab.inside.page.diagram

    def chip():
        diagram.viewport().repaint()
        return next(spot for spot in diagram.hotspots if spot.action)

    usual = chip().rect.height()
    diagram.setFixedHeight(110)
    laptop.settle()
    small = chip()
    assert small.rect.height() < 0.8 * usual
    laptop.click(diagram, small.rect.center())
    assert laptop.tab.context.view.selected == small.mark
