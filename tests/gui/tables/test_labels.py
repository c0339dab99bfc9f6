"""Choosing the positive class, what becomes of missing labels, and one cross-validated figure on every screen."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from engine.pictures.judging import score_table, thresholded, thresholded_surface
from engine.pictures.surface import LEVELS, surface
from gui.shell.registry import VIEWS
from tests.gui.data.user import DataUser
from tests.gui.tables.test_tables import accept, done, paste


def open_rows(user, header, rows):
    paste(user, "\n".join([header, *rows]))
    accept(user)


def test_the_roc_page_chooses_the_positive_class_as_one_edit(user):
    user.open_tab("Logistic")
    user.preset("unbalanced")
    user.key(Qt.Key.Key_End)
    before, first = user.picture.step.model.matrix, user.dataset.classes[0]
    user.press("Judge")
    user.press("ROC")
    user.pick(user.tab.judge.thresholds.positive, first)
    assert user.picture.answer(thresholded).class_id == 0
    assert user.picture.step.model.matrix == pytest.approx(-before)
    assert user.click(user.tab.judge.chooser.buttons["scores"]).answer(score_table).note.endswith(f"are for {first}.")
    assert user.undo().step.model.matrix == pytest.approx(before)
    assert user.press("ROC").answer(thresholded).class_id == 1


@pytest.mark.parametrize("title", [view.title for view in VIEWS if view.title != "Regression"])
def test_the_class_key_changes_the_positive_class_and_no_colour(user, title):
    user.open_tab(title)
    rows = [f"{i % 5 + 9 * (i % 2)},{i % 7 + 9 * (i % 2)},{'-+'[i % 2]}" for i in range(40)]
    open_rows(user, "a,b,result", rows)
    assert user.dataset.classes == ("-", "+")
    user.key(Qt.Key.Key_End)
    key = user.tab.canvas_card.key
    user.click(key)
    menu = key.findChild(QMenu)
    assert [action.text() for action in menu.actions()][1::2] == ["+  (positive)", "Make “-” the positive class"]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[-1]).center())
    user.settle()
    assert user.picture.step.model.classes.tolist() == ["+", "-"] and user.picture.assessment.train.score > 0.9
    colours = user.picture.answer(surface).shades // LEVELS
    low, high = (round(share * len(colours)) for share in (0.3, 0.7))
    assert (colours[low, low], colours[high, high]) == (0, 1)


def choose_gaps(user, choice, tab):
    data = DataUser(user)
    data.choose("Choose how the gaps in hearth are filled", f"A gap becomes {choice}")
    user.open_tab(tab)
    return user.key(Qt.Key.Key_End)


def test_filling_missing_labels_is_one_edit(user):
    user.open_tab("Regression")
    open_rows(
        user,
        "hearth,price",
        [f"{label},{price + i / 10}" for i in range(9) for label, price in (("Gd", 300), ("Fa", 200), ("NA", 100))],
    )
    assert user.key(Qt.Key.Key_End).assessment.train.score > 0.99
    filled = choose_gaps(user, "the commonest value in training", "Regression")
    assert filled.assessment.train.score < 0.9 and user.dataset.inputs.fill_labels
    assert user.undo().assessment.train.score > 0.99 and not user.dataset.inputs.fill_labels


def test_choosing_columns_again_keeps_both_choices_and_the_threshold_shades_each_band(user):
    user.open_tab("Logistic")
    rows = [f"{('Gd', 'Fa', 'NA')[i % 3]},{i % 7},{'+' if i % 3 else '-'}" for i in range(42)]
    open_rows(user, "hearth,b,result", rows)
    choose_gaps(user, "the commonest value in training", "Logistic")
    user.press("Judge")
    user.press("ROC")
    user.pick(user.tab.judge.thresholds.positive, "-")
    before = user.dataset
    user.window.tables.choose_columns()
    done(user)
    accept(user)
    assert user.dataset is not before and user.dataset.positive_class == 0 and user.dataset.inputs.fill_labels
    choose_gaps(user, "a label of its own", "Logistic")
    colours = user.key(Qt.Key.Key_End).answer(thresholded_surface).shades // LEVELS
    assert (colours == user.picture.answer(surface).shades // LEVELS).mean() > 0.95 and colours.min() < colours.max()
