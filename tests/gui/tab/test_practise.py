"""Practise on the Working page, with real keys."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.document.view_state import INSIDE, PREDICT
from engine.exercises.kinds import exercise_of_kind, kinds
from engine.explain.expression import Mark
from gui.drawing.markers import draw_points
from gui.drawing.strokes import around, smooth_painter
from gui.tab.working.covers import BareData
from gui.tab.working.practice_record import record_of
from gui.widgets.questions import Question
from tests.gui.user import submenu


def begin(user, kind):
    practice = user.tab.practise(exercise_of_kind(kind, 3))
    user.settle()
    return practice


def answer(user, text, key=Qt.Key.Key_Return):
    field = user.tab.working.sheet.field
    assert field.hasFocus()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, key)


@pytest.mark.parametrize("kind", kinds())
def test_each_kind_is_solved_by_keyboard_and_remembered(user, kind):
    practice = begin(user, kind)
    assert set(user.tab.working.sheet.gaps) == set(practice.questions)
    answer(user, "987")
    for question in practice.questions.values():
        answer(user, f"{question.value:.4g}")
    assert practice.finished
    assert record_of(kind) == {"first": len(practice.questions) - 1, "helped": 1, "shown": 0}
    assert user.tab.context.learner == practice.exercise.task.job.learner


def test_the_diagram_hides_a_result_until_it_is_found_and_a_hint_lights_its_operands(user):
    practice = begin(user, "perceptron")
    spotlight, total = user.tab.context.spotlight, practice.exercise.questions[0].value
    assert spotlight.hides(Mark("unit", 0), total)
    QTest.keyClicks(user.tab.working.sheet.field, "??")
    assert spotlight.lights(Mark("weight", 0))
    answer(user, str(total))
    assert not spotlight.hides(Mark("unit", 0), total)


def test_entries_survive_another_tab_and_one_undo_brings_back_the_work(user):
    own = user.tab.context.document.workspace
    begin(user, "id3")
    practice = begin(user, "knn")
    answer(user, "?" * 3 + "1", Qt.Key.Key_Tab)
    user.open_tab("MLP")
    user.open_tab("kNN")
    assert user.tab.working.practising.practice is practice
    assert practice.tally()["shown"] == 1 and user.tab.context.view.why
    field = user.tab.working.sheet.field
    field.setFocus()
    QTest.keyClick(field, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.tab.context.document.workspace == own


def test_any_working_can_be_practised_and_other_panes_are_covered(user):
    user.open_tab("Tree")
    user.tab.toggle_working()
    user.settle()
    page = user.tab.working
    whole = page.sheet.lines
    user.click(page.practise)
    assert page.sheet.gaps and page.practising._covers[INSIDE].isVisibleTo(user.tab.panes.by_id[INSIDE])
    user.click(page.practise)
    assert page.sheet.lines == whole and not page.sheet.gaps


def test_the_bare_data_has_the_classes_own_markers(user):
    user.preset("xor")
    bare = BareData(user.tab.context)
    drawn, wanted = (QImage(400, 500, QImage.Format.Format_RGB32) for _ in range(2))
    for image in (drawn, wanted):
        image.fill(Qt.GlobalColor.white)
    with smooth_painter(drawn) as painter:
        bare.draw(painter, QRectF(drawn.rect()))
    row = int(user.dataset.target.argmax())
    centre = [spot.rect.center() for spot in bare.hotspots if spot.mark == Mark("row", row)][-1]
    with smooth_painter(wanted) as painter:
        draw_points(painter, np.array([centre.toTuple()]), np.array([1]), radius=5.5)
    marker = around(centre.x(), centre.y(), 10, 10).toRect()
    assert drawn.copy(marker) == wanted.copy(marker)


def ask(user, command):
    if command == "Pin to compare":
        user.click(user.tab.pin)
    else:
        menus = list(map(submenu, user.window.menus.actions()))
        next(each for menu in menus for each in menu.actions() if each.text().startswith(command)).trigger()
    return next(each for each in user.window.findChildren(Question) if each.isVisible())


def test_whatever_would_give_the_answers_away_counts_them_as_shown(user):
    practice = begin(user, "perceptron")
    user.click(user.tab.working.leave)
    QApplication.clipboard().clear()
    for command in (
        "Export picture",
        "Print the working",
        "Sheets for",
        "Copy picture",
        "Export data",
        "Pin to compare",
    ):
        user.click(ask(user, command).buttons["Keep practising"])
        assert practice.hidden() and not user.window.exports.dialog and not user.window.document.screen
    assert QApplication.clipboard().image().isNull() and not record_of("perceptron").total()
    user.click(ask(user, "Print the working").buttons["Stop practising"])
    assert record_of("perceptron")["shown"] == len(practice.questions)
    user.window.exports.dialog.reject()


def test_no_answer_can_be_copied_from_the_sheet_or_from_under_a_cover(user):
    practice = begin(user, "knn")
    page = user.tab.working
    page.copy_lines(False)
    question = next(each for each in practice.questions.values() if each.value % 1)
    assert "distance" in QApplication.clipboard().text()
    assert f"{question.value:.4g}" not in QApplication.clipboard().text()
    user.tab.open_card(PREDICT)
    user.settle()
    assert not user.tab.predictions.table.isEnabled() and not user.tab.predictions.table.hasFocus()
    user.click(page.practise)
    assert user.tab.predictions.table.isEnabled()
