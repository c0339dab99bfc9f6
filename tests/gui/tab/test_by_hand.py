"""Working by hand: the switch, the table of weights, and typing a table from nothing."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from engine.document.files import Contents, load, save
from engine.explain.expression import Mark
from tests.gui.user import CONTROL

Key = Qt.Key
CONTROL_SHIFT = CONTROL | Qt.KeyboardModifier.ShiftModifier
TENNIS = "outlook\twind\tplay\nsunny\t3\tno\nrain\t1/2\tyes\nsunny\t-2\tyes"


def open_pasted(user, text):
    user.paste(text)
    user.wait_until(lambda: user.window.tables.preview and user.window.tables.preview.draft)
    sentences = user.window.tables.preview.sentences
    user.click(user.window.tables.preview.open_button)
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    return sentences


def cells(user):
    model = user.tab.values.model
    rows = [[model.index(row, column).data() for column in range(model.named)] for row in range(model.count - 1)]
    return [model.titles, *rows]


def test_the_switch_is_one_edit_and_gives_everything_back(user, tmp_path):
    user.open_tab("MLP")
    user.set("alpha", "0.1")
    before, split = user.tab.context.learner, user.dataset.is_test
    assert not user.tab.data.by_hand.isVisible()
    user.key(Key.Key_B, CONTROL)
    assert user.tab.context.learner == before.by_hand() != before and not user.dataset.is_test.any()
    assert user.undo().job.learner == before and not user.dataset.by_hand
    user.key(Key.Key_B, CONTROL)
    save(tmp_path / "a.fitscope", Contents(user.window.snapshot()))
    user.window.restore(load(tmp_path / "a.fitscope", user.window.defaults).snapshot)
    assert user.settle().job.learner == before.by_hand() and user.tab.data.by_hand.isChecked()
    user.click(user.tab.data.by_hand)
    assert user.tab.context.learner == before and (user.dataset.is_test == split).all()


def test_a_small_table_opens_by_hand_with_every_row_and_column(user):
    sentences = open_pasted(user, "x\tone\ty\n" + "".join(f"{x}\t1\t{'ab'[x % 2]}\n" for x in range(10)))
    assert any("By hand" in sentence for sentence in sentences) and user.tab.data.by_hand.isVisible()
    assert user.dataset.inputs.names == ("x", "one") and len(user.picture.step.run.problem) == 10
    assert not user.tab.context.learner.standardize
    user.click(user.tab.data.by_hand)
    assert user.dataset.is_test.any() and user.tab.context.learner.standardize


def test_a_table_is_typed_from_nothing(user, tmp_path):
    user.open_tab("Tree")
    user.key(Key.Key_T, CONTROL_SHIFT)
    user.enter(TENNIS)
    table = [["outlook", "wind", "play"], ["sunny", "3", "no"], ["rain", "0.5", "yes"], ["sunny", "-2", "yes"]]
    assert cells(user) == table and user.dataset.classes == ("no", "yes") and user.dataset.by_hand
    assert user.picture.assessment.train.score == 1
    user.paste("rain\t7\tmaybe\nfog\t8\tno\n")
    assert cells(user)[4:] == [["rain", "7", "maybe"], ["fog", "8", "no"]]
    save(tmp_path / "a.fitscope", Contents(user.window.snapshot()))
    user.undo()
    assert cells(user) == table


def test_a_slip_is_refused_and_the_cursor_stays(user):
    user.key(Key.Key_T, CONTROL_SHIFT)
    user.enter("a\tb\tc\td\ty\n1\t2\t3\t4\t+1\n5\tsix")
    assert "b must be a number" in user.tab.notices.notices[0].sentence
    user.enter("6\t7\t8\t-1")
    assert cells(user)[1:] == [["1", "2", "3", "4", "1"], ["5", "6", "7", "8", "-1"]]
    assert user.dataset.classes == ("-1", "1")


def test_columns_are_added_and_renamed_and_blocks_copied(user):
    open_pasted(user, "x\ty\n1\t2\n2\t3\n3\t5\n4\t4")
    user.press("Edit values")
    user.press("Add input")
    user.enter("square")
    user.enter("1\n4\n9\n16")
    assert user.dataset.inputs.names == ("x", "square") and user.dataset.inputs.values[:, 1].tolist() == [1, 4, 9, 16]
    user.key(Key.Key_A, CONTROL)
    user.key(Key.Key_C, CONTROL)
    assert QApplication.clipboard().text().startswith("1\t1\t2\n2\t4\t3\n")


def test_weights_are_typed_one_after_another(user):
    user.key(Key.Key_W, CONTROL_SHIFT)
    assert user.enter("1/3\t-2\t0,5").weights == pytest.approx([1 / 3, -2, 0.5])
    assert user.undo().weights[:2] == pytest.approx([1 / 3, -2]) and user.picture.weights[2] != 0.5


def test_a_pasted_network_sets_its_shape(user):
    user.open_tab("MLP")
    user.key(Key.Key_W, CONTROL_SHIFT)
    model = user.paste("1\t2\t3\n4\t5\t6\n7\t8\t9\n10\t11\t12\t1/2").step.model
    assert user.tab.context.learner.hidden_layer_sizes == (3,)
    assert model.weights[0].T.tolist() == [[1, 2], [4, 5], [7, 8]] and model.biases[1].tolist() == [0.5]
    user.key(Key.Key_A, CONTROL)
    user.key(Key.Key_C, CONTROL)
    copied, weights = QApplication.clipboard().text(), user.picture.weights
    assert not user.key(Key.Key_Delete).weights.any()
    assert (user.paste(copied).weights == weights).all()
    user.paste("1 2 3 4 5 6")
    assert "3 rows of 3, then 1 row of 4" in user.tab.notices.notices[0].sentence


@pytest.mark.parametrize("working", [False, True])
def test_a_click_on_a_link_goes_to_its_cell_and_leaves_the_keys_to_the_window(user, working):
    if working:
        user.key(Key.Key_W)
    diagram = user.tab.view.unit_page.diagram
    diagram.grab()
    user.click(diagram, next(spot for spot in diagram.hotspots if spot.mark == Mark("weight", 1)).rect.center())
    table = (user.tab.inside if working else user.tab.progress).weights.table
    assert table.isVisible() and table.currentIndex().column() == 2
    assert user.key(Key.Key_Right).step.index == 1
    assert np.isclose(user.enter("3/4").weights[1], 0.75)
    user.key(Key.Key_Escape, times=2)
    assert not table.isVisible()


def test_by_hand_the_table_holds_the_first_weights_and_the_playhead_stays(user):
    open_pasted(user, "a\tb\ty\n3\t3\t1\n4\t3\t1\n1\t1\t0")
    user.set("learning_rate", "1")
    user.press("Edit weights")
    user.paste("0 0 -1")
    assert user.key(Key.Key_Right).weights.tolist() == [3, 3, 0]
    assert user.tab.progress.weights.model.weights.tolist() == [0, 0, -1]
    picture = user.enter("-1")
    assert picture.step.index == 1 and picture.weights.tolist() == [2, 3, 0]


def test_a_half_typed_title_goes_with_its_table(user):
    user.open_tab("Logistic")
    drawing = user.dataset
    user.key(Key.Key_T, CONTROL_SHIFT)
    titles = user.tab.values.titles
    assert titles.isVisible()
    user.window.document.history.undo()
    user.open_tab("Tree")
    assert titles.isHidden() and user.dataset is drawing
