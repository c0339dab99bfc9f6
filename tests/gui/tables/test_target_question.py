from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.tables.test_tables import done, paste


def test_the_preview_asks_first_what_to_predict(user):
    rows = "".join(f"{i * 1.5},{i % 2},{i % 7}.5,{i % 5}.1,{i % 3}.2,{'ab'[i % 2]}\n" for i in range(30))
    preview = paste(user, "fare,survived,p,q,r,port\n" + rows)
    bar = preview.targets
    assert bar.likeliest.value == preview.draft.plan.target == "survived"
    user.click(bar.likeliest.buttons["fare"])
    assert (done(user).draft.plan.target, preview.tasks.value) == ("fare", "regression")
    QTest.keyClick(bar.others, Qt.Key.Key_Down)
    assert done(user).draft.plan.target == bar.others.currentText() == "p"
    assert not any(each.isChecked() for each in bar.likeliest.buttons.values())
    preview.reject()
