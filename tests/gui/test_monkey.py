import gc

import pytest

from gui.drawing.strokes import write
from gui.tab.canvas.painting import Painting
from gui.tab.panels.step_card import StepCard
from gui.widgets.theme import apply_theme
from gui.work.player import Player
from tests.gui.monkey.session import Session
from tests.gui.monkey.watch import Watch


@pytest.fixture
def faults_in(qapp, themed, tmp_path):
    def run(actions):
        session = Session(1, tmp_path, wild=False, rest_every=50, patience=5.0, purpose=0)
        return [(*fault, [*session.trail]) for faults in session.run(actions) for fault in faults]

    gc.disable()
    yield run
    apply_theme(qapp)


def test_a_monkey_finds_no_fault(faults_in):
    assert faults_in(300) == []


def test_an_errand_leads_the_monkey_to_a_marked_hand_in(qapp, themed, tmp_path):
    session = Session(1, tmp_path, wild=False, patience=60.0, haste=0, purpose=0)
    session.errand = session.errands.run("marking")
    gc.disable()
    assert [fault for faults in session.run(12) for fault in faults] == []
    assert session.errands.taken["marking", "click Open this work"] == 1
    assert {"MarksDialog", "LessonPanel"} <= {kind.__name__ for kind in session.reach.classes}


def test_the_monkey_sees_planted_faults(faults_in, monkeypatch):
    def draw_badly(_painting, painter, *_rest):
        write(painter, painter.window().toRectF(), "loss inf")
        raise ZeroDivisionError

    monkeypatch.setattr(Painting, "draw_data", draw_badly)
    monkeypatch.setattr(StepCard, "_show", lambda card: card.sentence.setText("It is nan."))
    found = " ".join(kind for kind, *_ in faults_in(50))
    for expected in ("ZeroDivisionError", "not a number in a picture", "not a number in QLabel"):
        assert expected in found


def test_a_run_that_missed_an_edit_is_seen(user, monkeypatch):
    monkeypatch.setattr(Player, "set_job", lambda *_: None)
    user.preset("moons")
    watch = Watch()
    watch.check_picture(user.window)
    assert "stale run" in dict(watch.faults)


def test_a_picture_that_was_not_painted_again_is_seen(user, tmp_path, monkeypatch):
    monkeypatch.setattr("gui.tab.canvas.painting.draw_points", lambda *_, **__: None)
    watch = Watch()
    watch.check_pixels(user.window, tmp_path)
    assert "stale pixels in Canvas" in dict(watch.faults)
