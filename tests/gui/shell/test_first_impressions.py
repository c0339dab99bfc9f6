"""What Compare opens on, which task a tab opens on, and words that must not be cut off or linger."""

from PySide6.QtCore import Qt

from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_summary import TableSummary
from engine.document.snapshot import snapshot_from_data, snapshot_to_data
from engine.document.workspace import with_table
from engine.tables import read_pasted
from tests.gui.shell.test_render_views import TABLE


def compare(user, task="classification"):
    user.window.document.go_to_screen("Compare", task)
    return user.window.screen_in_view


def tasks(user, *tabs):
    return [user.open_tab(tab).job.dataset.task[0] for tab in tabs]


def test_compare_opens_on_learners_that_suit_the_task_and_changes_nothing(user):
    for task in ("classification", "regression"):
        learners = compare(user, task).context.learners
        assert len(learners) >= 4 and all(task in learner.tasks for learner in learners)
    assert not user.window.document.modified


def test_the_line_up_stays_away_once_all_are_unpinned(user):
    screen = compare(user)
    count = len(screen.context.pins)
    screen.context.unpin(0)
    assert len(user.window.document.workspace.pins) == count - 1
    screen.pins.clear.click()
    user.window.restore(snapshot_from_data(snapshot_to_data(user.window.snapshot()), user.window.defaults))
    assert screen.invitation.isVisible()


def test_a_tab_keeps_its_task(user):
    assert tasks(user, "Regression", "MLP") == ["r", "c"]
    user.click(user.tab.data.tasks.buttons["regression"])
    assert tasks(user, "Tree", "Perceptron", "MLP") == ["c", "c", "r"]
    user.window.restore(snapshot_from_data(snapshot_to_data(user.window.snapshot()), user.window.defaults))
    assert tasks(user, "Tree", "MLP") == ["c", "r"]


def test_a_table_comes_to_every_tab_that_can_take_it(user):
    tasks(user, "Tree", "Regression")
    table = ImportPreview.of(TableSummary.of(read_pasted(TABLE)), ImportChoices("size"), "table").dataset
    user.window.document.edit("Open", with_table(user.window.document.workspace, table))
    assert tasks(user, "Tree", "Perceptron", "kNN") == ["r", "c", "r"]


def test_the_place_in_a_long_run_is_not_cut_off(user):
    user.open_tab("MLP")
    user.set("max_iter", "100000")
    place = user.tab.transport.place
    assert "100,000" in place.text() and place.fontMetrics().horizontalAdvance(place.text()) < place.width()


def test_escape_takes_a_settings_message_away(user):
    user.set("learning_rate", "fast")
    assert user.tab.form.error.isVisible()
    user.key(Qt.Key.Key_Escape)
    assert not user.tab.form.error.isVisible()
