"""The perceptron's other rules and the SVM's hard margin, in the window."""

import math

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.explain.expression import Mark
from gui.learners.perceptron.unit import UnitDiagram
from gui.learners.svm.view import SVMView
from tests.gui.learners.hotspots import hotspot


def test_the_delta_rule_goes_down_a_smooth_surface(user):
    user.press("More settings")
    user.set("rule", "Delta (Adaline)")
    user.press("Weight space")
    picture = user.key(Qt.Key.Key_End)
    walk = user.tab.view.pages[1].walk
    assert (walk.cost_name, walk.own.cost) == ("half MSE", pytest.approx(picture.step.loss))
    assert walk.losses[-1] < walk.losses[0] / 2 and len(np.unique(walk.landscape.shades)) > 20


def test_a_large_unit_is_magnified_with_its_hotspots(user, qtbot):
    diagram = UnitDiagram(user.tab.context, user.tab.view.unit_page)
    qtbot.addWidget(diagram)
    heights = []
    for size in ((500, 290), (1100, 640)):
        diagram.resize(*size)
        diagram.show()
        diagram.grab()
        heights.append(next(spot.rect.height() for spot in diagram.hotspots if spot.mark == Mark("weight", 1)))
    assert heights[1] > 2 * heights[0]
    user.click(diagram, hotspot(diagram, Mark("weight", 1)))
    assert user.tab.context.spotlight.selected == Mark("weight", 1)


def test_a_hard_margin_is_typed_drawn_and_refused(open_window):
    user = open_window([SVMView])
    user.set("kernel", "Linear")
    assert math.inf == user.set("C", "hard margin").step.run.C
    margin, _ = user.tab.view.multipliers.cloud.places.T
    assert margin.min() == pytest.approx(1, abs=1e-3)
    user.key(Qt.Key.Key_Home)
    user.press("Duality gap")
    assert user.tab.view.gap.found.now.primal == math.inf and not user.tab.view.gap.grab().isNull()
    user.preset("circles")
    assert "no hard margin" in user.tab.context.player.refusal
