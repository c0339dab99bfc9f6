import gc
import weakref

from engine.data.presets import preset_dataset
from gui.work import player


def test_a_hidden_tab_frees_a_large_run_when_the_data_changes(user, qtbot, monkeypatch):
    monkeypatch.setattr(player, "_MOST_CELLS_KEPT", 0)
    window, document = user.window, user.window.document

    def visit(title):
        document.go_to(title, "classification")
        qtbot.waitUntil(lambda: window.tab.player.at_rest, timeout=20_000)
        return window.tab

    hidden = visit("Logistic")
    run, place = weakref.ref(hidden.player.run), hidden.player.position
    shown = visit("Naive Bayes")
    shown.context.change_settings("Set", alpha=2.0)
    assert hidden.player.run is run()
    shown.context.edit_data("Load", preset_dataset("circles"))
    visit("Naive Bayes")
    gc.collect()
    assert run() is None
    document.histories.undo()
    assert visit("Logistic").player.position == place
