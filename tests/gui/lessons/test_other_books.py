"""Worked examples that are not in the gallery come out right too, when pasted into a fresh window."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from engine.explain.notation import figure
from tests.gui.lessons.test_worked_examples import Student, page_text

Key = Qt.Key
BORROWERS = """Home Owner,Marital Status,Annual Income,Defaulted
Yes,Single,125K,No
No,Married,100K,No
No,Single,70K,No
Yes,Married,120K,No
No,Divorced,95K,Yes
No,Married,60K,No
Yes,Divorced,220K,No
No,Single,85K,Yes
No,Married,75K,No
No,Single,90K,Yes"""


def working(student):
    student.press("The whole working ›")
    student.user.wait_until(lambda: student.user.tab.working.shown)
    student.user.settle()
    return page_text(student.user)


def test_tans_borrowers_have_incomes_in_thousands(user):
    student = Student(user)
    student.tab("Naive Bayes")
    student.paste_table(BORROWERS)
    student.pick("ddof", user.tab.form.rows["ddof"].editor.itemText(1))
    student.predict(BORROWERS, "No,Married,120K")
    bell = np.exp(-((120 - 110) ** 2) / (2 * 2975)) / np.sqrt(2 * np.pi * 2975)
    text = working(student)
    assert f"= {figure(bell)}" in text and f"= {figure(0.7 * 4 / 7 * 4 / 7 * bell)}" in text


def test_fausetts_perceptron_starts_from_zeros(user):
    student = Student(user)
    student.paste_table("x1,x2,t\n1,1,1\n1,-1,-1\n-1,1,-1\n-1,-1,-1")
    student.pick("rule", "Sign (±1)")
    student.type("learning_rate", "1")
    passed = [user.key(Key.Key_Right).weights.tolist() for _ in range(4)]
    assert passed == [[1, 1, 1], [0, 2, 0], [1, 1, -1], [1, 1, -1]]
    assert user.notices == []


def test_a_network_pasted_without_biases(user):
    hidden, output, x = np.array([[0.1, 0.8], [0.4, 0.6]]), np.array([0.3, 0.9]), np.array([0.35, 0.9])
    student = Student(user)
    student.tab("MLP")
    student.paste_table("A,B,target\n0.35,0.9,0.5")
    student.pick("output_activation", "logistic")
    student.type("learning_rate", "1")
    student.paste_weights(hidden, [output])
    student.key(Key.Key_Right)
    h = 1 / (1 + np.exp(-hidden @ x))
    o = 1 / (1 + np.exp(-output @ h))
    delta = (o - 0.5) * o * (1 - o)
    new = [*(output - delta * h), *(hidden - np.outer(delta * output * h * (1 - h), x)).ravel()]
    text = working(student)
    assert [each for each in map(figure, new) if f" {each}\n" not in text] == []


def test_a_label_with_a_space_is_typed_as_soon_as_predict_opens(user):
    student = Student(user)
    student.tab("Naive Bayes")
    student.paste_table("wind,play\nvery weak,yes\nvery weak,yes\nvery strong,no")
    student.press("Predict")
    card = user.tab.predictions
    assert QApplication.focusWidget() is card.table
    user.enter("very strong")
    assert card.model.index(0, 1).data() == "very strong" and not user.tab.player.playing
