import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QTextEdit

from engine.document.files import load
from engine.playback.frame_server import FrameServer
from gui.shell.app import report_errors_in
from gui.tab.canvas.painting import Painting
from gui.widgets.questions import Question
from gui.work.worker import Worker


def fail(*_arguments):
    raise RuntimeError("planted <b>fault</b>")


@pytest.mark.parametrize("place", ["slot", "paint", "worker"])
def test_an_unexpected_error_keeps_the_work_and_offers_its_details(user, monkeypatch, place):
    user.click_at((1, 1))
    window, work = user.window, user.window.document.workspace
    with monkeypatch.context() as hooks:
        hooks.setattr(sys, "excepthook", sys.excepthook)
        report_errors_in(window)
        message = window.findChild(QMessageBox)
        with monkeypatch.context() as planted:
            if place == "slot":
                QTimer.singleShot(0, fail)
            else:
                planted.setattr(*{"paint": (Painting, "pixels_of"), "worker": (FrameServer, "serve")}[place], fail)
                user.tab.player.step(1)
                user.tab.canvas.fit()
                user.tab.canvas.resize(user.tab.canvas.size() * 0.9)
            user.wait_until(message.isVisible)
    details = message.findChild(QTextEdit)
    details.selectAll()
    details.copy()
    assert "Traceback" in (copied := QApplication.clipboard().text()) and "planted <b>fault</b>" in copied
    message.close()

    assert window.document.workspace is work
    user.tab.player.step(1)
    assert user.settle().step.index > 0
    user.wait_until(lambda: window.files.autosave.write() or window.files.autosave.copy.path.exists())
    recovered = load(window.files.autosave.copy.path, window.defaults).snapshot.workspace
    assert len(recovered.datasets["classification"]) == len(user.dataset)


def test_without_threads_the_window_says_so_and_still_trains_and_saves(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(Worker, "start", lambda worker: None)
    user = open_window()
    user.wait_until(lambda: user.window.findChild(Question))
    assert any("cannot work in the background" in each.text() for each in user.window.findChildren(QLabel))
    user.window.findChild(Question).accept()
    user.tab.player.to_end()
    assert user.settle().step.index > 0
    user.window.files.path = path = tmp_path / "work.fitscope"
    user.window.files.save()
    user.wait_until(lambda: not user.window.files.client.busy)
    assert len(load(path, user.window.defaults).snapshot.workspace.datasets["classification"]) == len(user.dataset)
    assert user.window.status.text() != "Saving…"
