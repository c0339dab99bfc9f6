"""Set up the process and run the window."""

import gc
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox

from engine.loading import load_in_background
from gui.shell.application import Application, drop_harmless_warnings
from gui.shell.window import MainWindow
from gui.widgets.theme import apply_theme

_LOAD_DELAY = 0.3  # seconds for the first picture, before compiled code is loaded


def start_application(*arguments: str) -> Application:
    from pyqtgraph.util.garbage_collector import GarbageCollector

    application = Application([*sys.argv[:1], *arguments])
    apply_theme(application)
    # Python's own collector would destroy widgets on whichever thread it ran.
    application.setProperty("collector", GarbageCollector())
    return application


def report_errors_in(window: MainWindow) -> None:
    """An unexpected error leaves the work open and says what happened."""
    message = QMessageBox(
        QMessageBox.Icon.Warning, "Fitscope", "Something went wrong. Your work is still here.", parent=window
    )
    message.setWindowModality(Qt.WindowModality.NonModal)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        if not message.isVisible():
            message.setDetailedText("".join(traceback.format_exception(error)))
            QTimer.singleShot(0, message.show)  # the error may have come from inside a paint

    sys.excepthook = report


def run(path: Path | None = None, prepare: Callable[[MainWindow], None] | None = None) -> int:
    """Open the window on a file, or on whatever `prepare` puts in it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "win32":
        drop_harmless_warnings()
    application = start_application(*sys.argv[1:])  # or macOS would send each argument again, as a file to open
    window = MainWindow()
    report_errors_in(window)
    application.aboutToQuit.connect(window.pacer.stop)
    window.show_on_screen()
    if prepare:
        prepare(window)
    window.files.begin(path)
    application.send_files_to(window.files.arrivals.add)
    load_in_background(_LOAD_DELAY)
    gc.freeze()
    return application.exec()
