"""In the window: settings go with the data that brought them, and typed weights stay."""

from PySide6.QtCore import Qt

from engine.data.tasks import CLASSIFICATION
from engine.explain.expression import Mark
from gui.tables.sources import SAMPLES
from tests.gui.user import CONTROL


def open_iris(user):
    user.window.tables.open_sample(SAMPLES[0])
    user.wait_until(lambda: user.dataset.source)
    return user.settle()


def test_every_learner_can_be_pinned_on_a_table_after_the_textbook_gate(user):
    user.press("Textbook AND")
    open_iris(user)
    document = user.window.document
    document.go_to_screen("Compare", CLASSIFICATION)
    screen = user.window.screen_in_view
    screen.context.pin_all()
    user.wait_until(lambda: screen.playhead.at_rest, seconds=60)
    refused = [
        pin.tab for pin, entry in zip(screen.context.pins, screen.playhead.pin_states, strict=True) if entry.refusal
    ]
    assert refused == [] and {pin.tab for pin in screen.context.pins} == set(document.workspace.learners) - {
        "Regression"
    }


def test_clearing_a_table_turns_standardising_off_again_in_one_edit(user):
    user.open_tab("kNN")
    assert open_iris(user).job.learner.standardize
    user.press("Clear")
    assert not user.tab.context.learner.standardize
    assert user.undo().job.learner.standardize and user.dataset.source


def test_typed_weights_stay_when_standardising_is_turned_off(user):
    user.open_tab("MLP")
    user.tab.context.spotlight.select(Mark("weight", 1))
    user.key(Qt.Key.Key_W, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    typed = user.enter("0.75").weights
    user.tab.context.change_settings("Change Standardise inputs", standardize=False)
    picture = user.settle()
    assert typed[1] == 0.75 and (picture.weights == typed).all()
    assert picture.step.run.schema.preparation.scaling.is_identity


def test_a_layer_added_to_a_tables_network_is_no_bottleneck(user):
    user.open_tab("MLP")
    open_iris(user)
    assert user.press("+ layer").job.learner.hidden_layer_sizes == (32, 16)
