from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.explain.expression import Mark
from engine.learners.mlp.pictures import insides, network_numbers, neuron_surface
from tests.gui.learners.hotspots import hotspot

Key = Qt.Key


def test_the_network_is_shaped_on_its_diagram(user):
    user.open_tab("MLP")
    diagram = user.tab.view.network.diagram
    user.click(diagram, hotspot(diagram, tip="Add a neuron"))
    user.press("+ layer")
    assert user.press("x²").step.model.architecture.sizes == (4, 7, 4, 4, 1)
    QTest.mouseClick(
        diagram.viewport(), Qt.MouseButton.LeftButton, pos=hotspot(diagram, tip="This layer's activation").toPoint()
    )
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(menu.actions()[1]).center())
    assert user.picture.step.model.architecture.activations == ("relu", "tanh", "tanh")
    for _ in range(3):
        user.press("− layer")
    assert user.picture.step.model.architecture.sizes == (4, 1)


def test_phases_go_forward_back_and_rewind(user):
    user.open_tab("MLP")
    user.press("Layer")
    start, said = user.picture.weights, []
    for _ in range(8):
        np.testing.assert_array_equal(user.picture.weights, start)
        user.key(Key.Key_Right)
        said.append(user.words)
    kinds = [words.split()[0] for words in said]
    assert kinds == ["Forward:"] * 3 + ["The"] + ["Backward:"] * 3 + ["The"] and "moved most" in said[-1]
    assert (user.picture.weights != start).any()
    user.key(Key.Key_Left, times=3)
    assert user.words == said[4]


def test_a_neuron_shows_on_the_canvas_and_a_link_shows_its_update(user):
    user.open_tab("MLP")
    user.key(Key.Key_Right)
    diagram = user.tab.view.network.diagram
    assert user.hover(diagram, hotspot(diagram, Mark("neuron", (1, 2)))).answer(neuron_surface).signed
    assert "h₃⁽¹⁾" in user.tab.canvas_card.legend.text()
    user.click(diagram, diagram.places.links[2][3][3].p1())
    assert all(part in user.words for part in ("h₄⁽²⁾ → output", "prediction − target", "m̂ =", "v̂ =", "α · w / m"))
    edited = user.enter("2")
    assert edited.step.model.weights[2][3, 0] == 2 and edited.time == 1


def test_large_layers_become_heat_maps_whose_cells_are_links(user):
    user.open_tab("MLP")
    user.set("max_iter", "2")
    found = user.set("hidden_layer_sizes", "40 30").answer(insides)
    assert [each is None for each in found.thumbnails] == [False, True, True, False]
    diagram = user.tab.view.network.diagram
    user.click(diagram, diagram.places.heat_map(1).topLeft() + QPointF(1, 1))
    assert user.tab.context.spotlight.selected == Mark("weight", 3 * 40)


def test_beside_the_working_the_network_shows_the_numbers_that_the_step_used(user):
    user.open_tab("MLP")
    user.set("hidden_layer_sizes", "3")
    user.press("Batch")
    user.key(Key.Key_Right)
    assert user.picture.answer(network_numbers) is None
    user.tab.canvas.setFocus()
    picture = user.key(Key.Key_W)
    numbers, diagram = picture.answer(network_numbers), user.tab.view.network.diagram
    np.testing.assert_array_equal(numbers.model.parameters, picture.step.before.parameters)
    forward = picture.explanation.working().sections[1].blocks
    assert numbers.values[-1][0] == forward[-1].result
    diagram.viewport().repaint()
    labels = {spot.mark.key: spot.rect for spot in diagram.hotspots if spot.mark and spot.mark.kind == "weight"}
    assert sorted(labels) == list(range(13))
    assert not any(one.intersects(other) for one, other in combinations(labels.values(), 2))
    user.click(diagram, labels[4].center())
    assert user.tab.context.spotlight.selected == Mark("weight", 4)
