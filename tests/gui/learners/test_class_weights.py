"""Balanced class weights, chosen in the window."""

import pytest
from PySide6.QtCore import Qt

from gui.learners.knn.view import KNNView
from gui.learners.perceptron.view import PerceptronView
from gui.learners.svm.view import SVMView
from gui.tab.panels.settings_form import SettingRow


@pytest.mark.parametrize("view", [PerceptronView, SVMView, KNNView])
def test_class_weights_are_chosen_under_more_settings_and_taken_off_again(open_window, view):
    user = open_window([view])
    (row,) = (each for each in user.tab.findChildren(SettingRow) if each.setting.name == "class_weight")
    assert not row.isVisible()
    user.press("More settings")
    assert row.isVisible() and row.editor.currentText() == "None"
    user.set("class_weight", "Balanced")
    assert "q = m / (K · nₖ)" in str(user.key(Qt.Key.Key_End).step.working())
    assert user.set("class_weight", "None").step.run.class_weights is None
