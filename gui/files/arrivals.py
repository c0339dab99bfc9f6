"""Files that the system hands to a running window, which may be in the middle of something else."""

from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from gui.widgets.questions import PATIENCE_MILLISECONDS, is_asking

if TYPE_CHECKING:
    from gui.files.actions import FileActions


class Arrivals(QObject):
    """Opens them one at a time, each once the user has answered whatever is being asked."""

    def __init__(self, files: "FileActions") -> None:
        super().__init__(files)
        self._files = files
        self.waiting: deque[Path] = deque()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._open_next)

    def add(self, path: Path) -> None:
        if path not in self.waiting:
            self.waiting.append(path)
        self._timer.start(0)

    def _open_next(self) -> None:
        window = self._files.window
        if not (is_asking(window) or self._files.client.busy or window.tables.client.busy):
            self._files.open_path(self.waiting.popleft())
        if self.waiting:
            self._timer.start(PATIENCE_MILLISECONDS)
