import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.explain.expression import Mark
from engine.learners.mlp.pictures import insides, neuron_surface
from engine.learners.regression.pictures import compared_curves, exact_curve, sums

Key = Qt.Key


def hotspot(diagram, mark=None, tip=None):
    diagram.grab()
    return next(spot.rect.center() for spot in diagram.hotspots if (spot.mark == mark if mark else spot.tip == tip))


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
    assert user.type(user.tab.inside.editor.field, "0,75").weights[1] == 0.75


def test_xor_offers_the_mlp_which_solves_it(user):
    user.preset("xor")
    assert user.notices == ["inseparable"]
    user.press("Try the MLP")
    assert user.window.document.tab == "MLP" and user.key(Key.Key_End).assessment.train.score == 1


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
    edited = user.type(user.tab.inside.editor.field, "2")
    assert edited.step.model.weights[2][3, 0] == 2 and edited.time == 1


def test_large_layers_become_heat_maps_whose_cells_are_links(user):
    user.open_tab("MLP")
    user.set("max_iter", "2")
    found = user.set("hidden_layer_sizes", "40 30").answer(insides)
    assert [each is None for each in found.thumbnails] == [False, True, True, False]
    diagram = user.tab.view.network.diagram
    user.click(diagram, diagram.places.heat_map(1).topLeft() + QPointF(1, 1))
    assert user.tab.context.spotlight.selected == Mark("weight", 3 * 40)


def test_the_regression_switches_solver_with_degree_and_says_so(user):
    user.open_tab("Regression")
    page = user.tab.view.squares
    assert user.picture.answer(exact_curve) is not None and "descent up to degree 3" in page.hint
    user.key(Key.Key_End)
    assert user.set("degree", "9").answer(sums)[0].remainder == 0 and "exact fit" in page.hint
    user.preset("sine")
    user.set("solver", "Descent")
    assert user.notices == ["short"]
    user.press("as squares")
    assert list(user.press("Degrees 1–3").answer(compared_curves)) == [1, 2, 3]


def test_a_diverging_rate_is_named_and_mended(user):
    user.open_tab("Regression")
    user.set("learning_rate", "3")
    assert np.isfinite(user.key(Key.Key_End).weights).all() and user.notices == ["diverged"]
    assert user.press("Use rate 0.1").step.model.status == "converged" and user.notices == []


def test_the_line_is_dragged_or_started_on_the_cost_surface(user):
    user.open_tab("Regression")
    grip = user.tab.canvas.handles[1].place
    cost = user.picture.step.loss
    user.drag(grip, (grip[0], 1.5), (grip[0], 3))
    assert user.picture.step.model.predict([grip[0]]) == pytest.approx(3, abs=0.05) and user.picture.step.loss < cost
    user.press("Cost")
    page = user.tab.inside.page
    place = page.to_places(np.array([40.0, 30.0]))
    assert user.click(page, page.corner().toPoint() + QPoint(40, 30)).weights == pytest.approx(place, abs=0.03)
    assert user.key(Key.Key_End).step.model.status == "converged"
