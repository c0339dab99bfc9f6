import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.explain.expression import Mark
from tests.gui.learners.hotspots import hotspot

Key = Qt.Key


def test_textbook_and_walks_as_in_the_book(user):
    user.press("Textbook AND")
    seen = [user.key(Key.Key_Right, times=4).weights.tolist() for _ in range(3)]
    assert seen == [[0.4, 0.4], [0.5, 0.5], [0.5, 0.5]] and "learning stops" in user.words
    user.key(Key.Key_Left, times=4)
    assert "0.4 + 0.1 · 1 · 1 = 0.5" in user.words


def test_numbers_and_their_points_light_each_other(user):
    user.press("Textbook AND")
    user.key(Key.Key_Right, times=4)
    formulas, canvas = user.tab.step.formulas, user.tab.canvas
    plain = canvas.grab().toImage(), formulas.grab().toImage()
    user.hover(formulas, next(rect.center() for rect, token in formulas.placed if token.mark == Mark("row", 3)))
    assert canvas.grab().toImage() != plain[0]
    user.hover(canvas, user.spot((0.5, 0.2)))
    assert formulas.grab().toImage() == plain[1]
    user.hover(canvas, user.spot((1, 1)))
    assert formulas.grab().toImage() != plain[1]


def test_why_follows_the_pointer_and_the_step(user):
    user.press("Textbook AND")
    user.press("Why?")
    user.drag((0.2, 0.4), (1, 1))
    assert "1 · 0.3 + 1 · 0.3 = 0.6" in user.words and "class 0" in user.words
    user.key(Key.Key_End)
    assert "class 1" in user.words and len(user.dataset) == 4
    user.key(Key.Key_Escape)
    assert user.tab.step.heading.text() == "THIS STEP"


def test_the_perceptrons_line_can_be_dragged_or_typed(user):
    first, second = (handle.place for handle in user.tab.canvas.handles)
    user.drag(first, first + 0.5, (-2.0, 2.0))
    assert user.picture.step.model.margins(np.array([(-2.0, 2.0), second])) == pytest.approx(0, abs=0.02)
    assert user.undo().origin is None and len(user.dataset) == 200
    diagram = user.tab.view.unit_page.diagram
    user.click(diagram, hotspot(diagram, Mark("weight", 1)))
    assert user.enter("0,75").weights[1] == 0.75


def test_xor_offers_the_mlp_which_solves_it(user):
    user.preset("xor")
    assert user.notices == ["inseparable"]
    user.press("Try the MLP")
    assert user.window.document.tab == "MLP" and user.key(Key.Key_End).assessment.train.score == 1
