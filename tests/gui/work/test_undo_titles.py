from PySide6.QtGui import QAction

from engine.data import editing


def test_the_edit_menu_shows_a_name_as_it_is_written(user):
    user.tab.context.edit_data("Leave out R&D\tper\nhead", editing.clear(user.dataset), same_split=False)
    undo = next(each for each in user.window.findChildren(QAction) if each.text().startswith("Undo"))
    assert undo.iconText() == "Undo Leave out R&D per head"
    assert user.window.document.history.text(0) == "Leave out R&D per head"
