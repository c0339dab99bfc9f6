"""What is drawn square to a line is square to it on screen, whatever the axes' scales."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.learners.perceptron.pictures import boundaries
from engine.learners.svm.pictures import margins
from gui.learners.perceptron import view as perceptron_view
from tests.gui.tables.test_tables import accept, paste

TABLE = "a,b,kind\n3,30,yes\n4,30,yes\n1,10,no\n2,34,no\n3.5,12,yes\n1.5,20,no\n2.2,15,yes\n3.1,36,no\n"


def cosine(a, b):
    return a @ b / np.hypot(*a) / np.hypot(*b)


def open_table(user, tab):
    user.open_tab(tab)
    paste(user, TABLE)
    accept(user)


@pytest.mark.parametrize("on_table", [False, True])
def test_the_perceptrons_arrow_is_square_to_its_line_and_named_w_only_if_it_is(user, monkeypatch, on_table):
    if on_table:
        open_table(user, "Perceptron")
        user.key(Qt.Key.Key_End)  # a small table starts from zero weights, which have no line
    user.open_tab("Perceptron")
    arrows, canvas = [], user.tab.canvas
    monkeypatch.setattr(perceptron_view, "arrow", lambda painter, start, end, *style: arrows.append(end - start))
    canvas.painting.redraw()
    canvas.grab()
    ends = canvas.to_pixels(user.picture.answer(boundaries).now[0].across(canvas.shown))
    assert cosine(arrows[-1], ends[1] - ends[0]) == pytest.approx(0, abs=1e-6)
    assert user.tab.view.arrow_is_w(user.picture) != on_table
    if not on_table:
        assert cosine(arrows[-1] * (1, -1), user.picture.step.model.weights) == pytest.approx(1, abs=1e-4)


def test_slack_is_square_to_the_margin_on_a_table(user):
    open_table(user, "SVM")
    user.set("kernel", "Linear")
    found, canvas, model = user.picture.answer(margins), user.tab.canvas, user.picture.step.model
    places = user.dataset.coordinates[found.slack]
    feet = found.feet_on_screen(places, canvas.pixel_size)
    np.testing.assert_allclose(np.abs(model.decision_function(feet)), 1, atol=1e-6)
    along = np.array([found.slope[1], -found.slope[0]]) / canvas.pixel_size
    assert len(feet) and np.allclose((feet - places) / canvas.pixel_size @ along / np.hypot(*along), 0, atol=1e-6)
