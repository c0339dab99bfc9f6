"""The process's one `QApplication`."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QLibraryInfo, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QFontDatabase
from PySide6.QtWidgets import QApplication

HARMLESS_WARNINGS = (
    "This plugin does not support",  # the offscreen platform, of what only a real screen can do
    "Populating font family aliases",  # the same on macOS, of its own default font
    # Each new list to pick from starts a timer that it has no use for, and Windows has few precise ones.
    "QEventDispatcherWin32Private::registerTimer: Failed to create a precise timer",
)


def drop_harmless_warnings() -> None:
    def pass_on(_kind: QtMsgType, _context: object, text: str) -> None:
        if not text.startswith(HARMLESS_WARNINGS):
            print(text, file=sys.stderr)

    qInstallMessageHandler(pass_on)


def use_no_screen() -> None:
    """Call before the application is made."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if sys.platform == "win32":  # there, Qt would have no system font for the letters that our own fonts lack
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["SYSTEMROOT"], "Fonts")))


class Application(QApplication):
    def __init__(self, arguments: list[str]) -> None:
        self._files: list[Path] = []
        self._receive: Callable[[Path], None] = self._files.append
        with _ending_plainly():
            super().__init__(arguments)
        self.setApplicationName("Fitscope")
        # By default, macOS lets Tab stop only at text fields and lists.
        self.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
        if sys.platform == "win32":
            ctypes.windll.winmm.timeBeginPeriod(1)  # or a wait of 3 ms for another thread could last a whole frame
        if self.platformName() == "offscreen" and (fonts := os.environ.get("QT_QPA_FONTDIR")):
            # Qt passes over collections, which hold the Chinese and Japanese fonts of Windows.
            for path in sorted(Path(fonts).glob("*.ttc")):
                QFontDatabase.addApplicationFont(str(path))

    def send_files_to(self, receive: Callable[[Path], None]) -> None:
        """Those that are double-clicked on macOS, or dropped on the icon in its Dock, since the launch."""
        self._receive = receive
        while self._files:
            receive(self._files.pop(0))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._receive(Path(event.file()))
            return True
        return super().event(event)


@contextmanager
def _ending_plainly() -> Iterator[None]:
    """If Qt cannot reach a screen, for whatever cause, it advises reinstalling and aborts."""
    warnings: list[str] = []

    def note(kind: QtMsgType, _context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            advice = "fitscope render, fitscope sheet and fitscope mark need no display."
            print(f"fitscope: {_cause([*warnings, text])}\n{advice}", file=sys.stderr, flush=True)
            os._exit(1)
        warnings.append(text)

    before = qInstallMessageHandler(note)
    try:
        yield
    finally:
        qInstallMessageHandler(before)
    for text in warnings:
        print(text, file=sys.stderr)


def _cause(messages: list[str]) -> str:
    name = next((name for name in ("WAYLAND_DISPLAY", "DISPLAY") if os.environ.get(name)), None)
    if sys.platform == "linux" and not name and not os.environ.get("QT_QPA_PLATFORM"):
        return "There is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set."
    if name and any("could not connect to display" in text or "create wl_display" in text for text in messages):
        return f"The display does not answer, or refuses this user: {name} is {os.environ[name]}."
    if sys.platform == "linux" and os.environ.get("DISPLAY"):
        try:  # Qt blames the cursor's library, whichever is missing
            ctypes.CDLL(str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")))
        except OSError as error:
            return f"A system library is missing, so install the package that has it. {error}"
    return "\n".join(["Qt cannot open a window. It says:", *(messages[:-1] or messages)])
