"""One seed's actions, on a window that is now and then left to rest, or closed in mid-run."""

import gc
import random
import sys
from collections import Counter, deque
from contextlib import contextmanager
from time import monotonic, sleep
from unittest.mock import patch

from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QApplication, QDialog

from engine.document.files import Contents
from gui.files.recovery import RecoveryCopy, Unsaved
from gui.shell.window import MainWindow
from tests.gui.monkey.errands import Errands
from tests.gui.monkey.hands import Hands, front
from tests.gui.monkey.reach import Reach
from tests.gui.monkey.watch import Watch

_LONGEST_SILENCE = 2.0  # seconds for which an unfinished picture may have no work under way


def turn_of_events():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Session:
    def __init__(self, seed, folder, wild=True, rest_every=60, patience=1.0, haste=0.5, purpose=0.04):
        """A wild monkey races the workers. Else they wait for its rests, so a seed does the same on any machine.

        `patience` is the seconds for which a rest waits for a run to end. `haste` is the share of actions that
        follow the one before with no turn of the event loop. `purpose` is the chance that an action begins an errand.
        """
        self.chance, self.folder, self.wild = random.Random(seed), folder, wild
        self._rest_every, self._patience, self._haste, self._purpose = rest_every, patience, haste, purpose
        (folder / "files").mkdir()
        self.hands, self.watch = Hands(self.chance, folder / "files", wild), Watch()
        self.errands, self.reach = Errands(self.hands, self._wait_in_errand), Reach()
        self.errand = iter(())  # the actions that are left of the present one
        self.trail = deque(maxlen=14)
        self.counts = Counter()
        self.window = None

    def run(self, actions):
        """Yields after each action, with its faults as (kind, details)."""
        with (
            self.watch.watching(),
            patch("secrets.randbelow", self.chance.randrange),
            patch("gui.tab.working.practising.randrange", self.chance.randrange),
        ):
            self._open()
            for done in range(1, actions + 1):
                try:
                    with self._workers_held(not self.wild):
                        self._act()
                    if done % self._rest_every == 0:
                        self._rest()
                    if done == actions or self.chance.random() < 0.001 or not self.window.isVisible():
                        self._close()
                        if done < actions:
                            self._open()
                except Exception:
                    self.watch.error(*sys.exc_info())
                faults, self.watch.faults = self.watch.faults, []
                yield faults

    def _act(self):
        self.hands.in_haste = False
        if not (done := next(self.errand, None)):
            self.hands.in_haste = self.chance.random() < self._haste
            done = self.hands.act()
            if self.chance.random() < self._purpose:
                self.errand = self.errands.any()
        self.trail.append(done)
        if not self.hands.in_haste:
            turn_of_events()
            self.watch.read_labels(self.window)
            self.reach.look(self.window)

    @contextmanager
    def _workers_held(self, held):
        timer = self.window.pacer._timer
        timer.blockSignals(held)
        yield
        if held:
            timer.stop()

    def _open(self):
        self.window = self.hands.window = window = MainWindow()
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        window.files.begin(None)
        self.trail.append("open a window")
        self.counts["windows"] += 1
        self._rest()

    def _close(self):
        window = self.window
        self.trail.append("close the window")
        while (top := front(window)) is not window:
            top.reject() if isinstance(top, QDialog) else top.close()
        if self.chance.random() < 0.5:  # as a crash would leave
            (copy := RecoveryCopy()).write(Unsaved(Contents(window.snapshot())))
            copy.release()
        window.close_without_asking()
        turn_of_events()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        window.deleteLater()
        turn_of_events()
        gc.collect()

    def _wait(self):
        """Returns whether the window came to rest."""
        window, pacer = self.window, self.window.pacer
        pacer._timer.blockSignals(False)
        pacer._schedule()
        began = worked = monotonic()
        while True:
            page = window.screen_in_view or window.tab
            clock = getattr(page, "player", None) or getattr(page, "playhead", None)
            if clock and clock.playing:
                clock.pause()
            turn_of_events()
            now = monotonic()
            if pacer.idle and getattr(getattr(page, "player", page), "at_rest", True):
                return True
            if not pacer.idle:
                worked = now
                if now - began > self._patience:
                    return False
            elif now - worked > _LONGEST_SILENCE:
                self.watch.fault(f"{type(page).__name__} waits, but nothing is working", window.document.tab)
                return False
            sleep(0.001)

    def _wait_in_errand(self):
        self._wait()
        self.window.pacer._timer.blockSignals(not self.wild)
        self.reach.look(self.window)

    def _rest(self):
        window = self.window
        if not self._wait():
            self.counts["rests cut short"] += 1
            return
        self.counts["rests"] += 1
        self.watch.read_labels(window)
        if front(window) is window and window.isVisible() and not window.exports.exporter.busy:
            self.watch.read_cells_and_tips(window)
            if not window.screen_in_view:
                self.watch.check_picture(window)
            elif window.document.screen == "Compare":
                self.watch.check_comparison(window)
            if self.wild:
                self.watch.check_pixels(window, self.folder)
        self.watch.check_saving(window, self.folder / "check.fitscope")
        gc.collect(1)
