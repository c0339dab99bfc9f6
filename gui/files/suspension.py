"""Sets the user's work aside, whole, while the window shows something else, such as a lesson."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from engine.document.snapshot import Snapshot
from gui.files.lessons import DraftEditor
from gui.work.document import UNDO_LIMIT

if TYPE_CHECKING:
    from gui.files.actions import FileActions


class Suspension(QObject):
    """While it lasts, edits have a separate undo history. The file name and recovery copy stay with the user's work."""

    ending = Signal()  # the work is about to come back
    ended = Signal()

    def __init__(self, files: "FileActions") -> None:
        super().__init__(files)
        self._files, self._document = files, files.window.document
        self.work: Snapshot | None = None
        self.title = ""  # of what is shown instead
        self.editor: DraftEditor | None = None  # while a lesson is being written, which Save then saves
        self.history = self._document.history  # the work's
        self._scratch = QUndoStack(self._document.histories, undoLimit=UNDO_LIMIT)

    def begin(self, title: str) -> None:
        if self.work is None:
            window = self._files.window
            window.tab.canvas.released()
            self._files.autosave.follow()
            self.work = window.snapshot()
            self._document.use_history(self._scratch)
        self.title = title
        self._files.show_state()

    def end(self) -> None:
        if self.work is not None:
            self.ending.emit()
            self._files.window.restore(self.work)  # this clears the history in use, which is still the scratch one
            self.work = self.editor = None
            self._document.use_history(self.history)
            self._files.show_state()
            self.ended.emit()
