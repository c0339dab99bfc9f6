"""What must never happen, whatever the monkey does."""

import re
import sys
import traceback
import warnings
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from time import thread_time
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QImage, QPainter, QStaticText, QTransform
from PySide6.QtWidgets import QApplication, QGraphicsView, QLabel, QLineEdit, QTableView

from engine.document.files import Contents, load, save
from engine.document.pins import compared
from engine.playback.frame_server import FrameServer
from gui.export.dialog import ExportDialog
from gui.export.formats import as_pixels
from gui.lessons.pointing import ControlPointer
from gui.shell.application import HARMLESS_WARNINGS
from gui.work.worker import Worker
from tests.engine.document.samples import assert_same, outputs
from tests.gui.monkey.hands import front, name, showing

_NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b")
_OF_QTEST = "occurs outside target window"
_REPLAY_SECONDS = 0.5
_LONGEST_TURN = 3.0  # seconds of processor time with no pause point


class Watch:
    def __init__(self):
        self.faults = []  # (kind, details); faults of one kind have one cause

    def fault(self, kind, details=""):
        self.faults.append((kind, details))

    def error(self, _kind, error, trace):
        place = traceback.extract_tb(trace)[-1] if trace else None
        where = f"{place.filename}:{place.lineno}" if place else str(error)
        self.fault(f"{type(error).__name__} at {where}", "".join(traceback.format_exception(error)))

    def read(self, text, where):
        if _NOT_A_NUMBER.search(text):
            self.fault(f"not a number in {where}: {re.sub(r'[-−+.,0-9]+', '#', text)[:40]}", text)

    @contextmanager
    def watching(self):
        """Exceptions, warnings, every painted word, and the workers' turns."""

        def qt_message(kind, _context, text):
            if kind != QtMsgType.QtDebugMsg and not text.startswith(HARMLESS_WARNINGS) and _OF_QTEST not in text:
                self.fault(f"Qt: {text[:60]}", text + "\n" + "".join(traceback.format_stack(limit=6)[:-1]))

        def warning(message, _kind, file, line, *_rest):
            self.fault(f"warning at {file}:{line}", f"{message}\n" + "".join(traceback.format_stack(limit=8)[:-2]))

        def reading(draw):
            def read_and_draw(painter, *arguments):
                for each in arguments:
                    if isinstance(each, str | QStaticText):
                        self.read(each if isinstance(each, str) else each.text(), "a picture")
                return draw(painter, *arguments)

            return read_and_draw

        def timed(end_turn):
            def time_and_end(worker, outcome):
                seconds, worker.seconds_used = thread_time() - getattr(worker, "seconds_used", 0.0), thread_time()
                if seconds > _LONGEST_TURN:
                    where = "".join(traceback.format_stack(limit=9)[:-1])
                    self.fault("a worker held up all the others", f"{seconds:.1f} s\n{where}{outcome!r:.900}")
                end_turn(worker, outcome)

            return time_and_end

        with ExitStack() as stack:
            stack.enter_context(patch.object(Worker, "_end_turn", timed(Worker._end_turn)))
            stack.enter_context(patch.object(ExportDialog, "_choose_printer", lambda _: None))  # no real printers
            stack.enter_context(patch.object(sys, "excepthook", self.error))
            stack.enter_context(warnings.catch_warnings())
            warnings.simplefilter("always", RuntimeWarning)
            warnings.showwarning = warning
            for method in ("drawText", "drawStaticText"):
                stack.enter_context(patch.object(QPainter, method, reading(getattr(QPainter, method))))
            stack.callback(qInstallMessageHandler, qInstallMessageHandler(qt_message))
            yield

    def read_labels(self, window):
        for widget in showing(front(window), QLabel, QLineEdit):
            self.read(widget.text(), name(widget))

    def read_cells_and_tips(self, window):
        for view in showing(window, QGraphicsView):
            for tip in (view.toolTip(), *(spot.tip for spot in getattr(view, "hotspots", ()))):
                self.read(tip, f"a tip of {name(view)}")
        for table in showing(window, QTableView):
            model, first = table.model(), max(table.rowAt(0), 0)
            for row in range(first, min(first + 8, model.rowCount())):
                for column in range(min(model.columnCount(table.rootIndex()), 12)):
                    self.read(str(model.index(row, column).data()), name(table))

    def check_picture(self, window):
        """At rest, the tab shows the document's own run, as a fresh one gives it."""
        document, player = window.document, window.tab.player
        job, picture = document.workspace.job(document.tab, document.task), player.picture
        if player.job != job or (picture and picture.job != job):
            self.fault("stale run")
        if picture is None or picture.shows_stored:
            return
        if player.frame.request.probes != tuple(window.tab._probes()):
            self.fault("stale probes", f"{player.frame.request.probes}\n{window.tab._probes()}")
        server, request, began = FrameServer(), replace(player.frame.request, probes=()), thread_time()
        if picture.step.index > 50_000 or len(job.dataset) > 1000:
            return
        while not (frame := server.serve(request)).arrived:
            if thread_time() - began > _REPLAY_SECONDS:
                return
        if frame.picture is None or frame.picture.position != picture.position:
            self.fault("stale place", f"{job.learner} {picture.position} {frame.picture and frame.picture.position}")
        elif not np.allclose(outputs(frame.picture), outputs(picture), equal_nan=True):
            self.fault("stale outputs", f"{job.learner} {picture.position}")

    def check_comparison(self, window):
        document = window.document
        dataset, entries = document.workspace.datasets[document.task], window.screen_in_view.playhead.pin_states
        if len(entries) != len(compared(document.workspace, document.task)):
            self.fault("stale pins")
        if any(
            entry.picture and not entry.refusal and not entry.picture.dataset.learns_like(dataset) for entry in entries
        ):
            self.fault("stale comparison")

    def check_pixels(self, window, folder):
        """At rest, painting everything again changes nothing."""

        def on_screen():
            QApplication.processEvents()
            QApplication.processEvents()
            return window.screen().grabWindow(window.winId()).toImage().convertToFormat(QImage.Format.Format_RGB32)

        for pointer in window.findChildren(ControlPointer):  # a lesson's rings catch up only ten times a second
            pointer.follow()
        before, views = on_screen(), showing(window, QGraphicsView)
        for view in views:
            for item in view.scene().items():
                item.update()
        after = on_screen()
        for view in views if before.size() == after.size() and window.pacer.idle else ():
            area = view.viewport().visibleRegion().boundingRect().translated(view.mapTo(window, view.rect().topLeft()))
            area = QTransform.fromScale(*[window.devicePixelRatioF()] * 2).mapRect(area)
            if area.isEmpty() or not before.rect().contains(area):
                continue
            old, new = (as_pixels(image.copy(area)).astype(int) for image in (before, after))
            if (np.abs(old - new).max(axis=2) > 60).sum() > 40:
                stem = folder / f"stale {re.sub(r'[^A-Za-z ]', '', name(view))}"
                before.save(f"{stem} before.png")
                after.save(f"{stem} after.png")
                self.fault(f"stale pixels in {name(view)}", str(stem))

    def check_saving(self, window, path):
        snapshot = window.snapshot()
        save(path, Contents(snapshot))
        opened = load(path, window.defaults).snapshot
        old, new = snapshot.workspace, opened.workspace
        assert (opened.tab, opened.task, opened.screen) == (snapshot.tab, snapshot.task, snapshot.screen)
        assert (new.learners, new.pins, new.origins.keys()) == (old.learners, old.pins, old.origins.keys())
        for part in ("datasets", "origins"):
            for key, value in getattr(old, part).items():
                assert_same(value, getattr(new, part)[key])
        for title, place in snapshot.places.items():
            if place.job == old.job(title, place.job.dataset.task):
                assert (opened.places[title].playhead, opened.places[title].unit) == (place.playhead, place.unit)
