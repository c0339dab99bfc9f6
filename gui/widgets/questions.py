"""Questions and messages about files. None runs an event loop of its own, so workers keep their turns."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QPushButton, QWidget

from engine.explain.notation import series
from engine.storage.names import portable_name
from gui.widgets.basics import STRETCH, Part, button, column, configured, label, row
from gui.widgets.screen import resize_within_screen
from gui.widgets.theme import theme

_WIDTH = 500
_LONGEST_NAME = 48
PATIENCE_MILLISECONDS = 200  # between looks at whether another question is still open


class Answer(NamedTuple):
    title: str
    action: Callable[[], object] = lambda: None


OK = Answer("OK")


class Question(QDialog):
    """Enter gives `default` and Escape gives `escape`. An answer that loses work stands apart, on the left."""

    def __init__(
        self,
        parent: QWidget,
        headline: str,
        detail: str,
        default: Answer = OK,
        escape: Answer | None = None,
        risky: Answer | None = None,
    ) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Fitscope", fixedWidth=_WIDTH)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.headline, self.detail = label(headline, "brand", wrap=True), label(detail, wrap=True)
        self._answer = escape or default
        self.buttons = {each.title: self._button(each) for each in (risky, escape, default) if each}
        parts: list[Part] = [*self.buttons.values()]
        parts.insert(1 if risky else 0, STRETCH)
        layout = column(self.headline, self.detail, 12, row(*parts), spacing=8)
        layout.setContentsMargins(22, 20, 22, 16)
        self.setLayout(layout)
        self.setFixedHeight(layout.totalHeightForWidth(_WIDTH))
        configured(self.buttons[default.title], default=True).setFocus()
        colours = theme()
        self.setStyleSheet(f"QPushButton:default {{ background: {colours.ink}; color: {colours.card}; }}")
        self.finished.connect(lambda: self._answer.action())
        self.open()

    def _button(self, answer: Answer) -> QPushButton:
        def choose() -> None:
            self._answer = answer
            self.accept()

        return configured(button(answer.title, choose), minimumWidth=84)


def is_asking(window: QWidget) -> bool:
    """Whether a dialog is waiting for the user."""
    return any(dialog.isVisible() and dialog.isModal() for dialog in window.findChildren(QDialog))


def quoted(name: str) -> str:
    half = _LONGEST_NAME // 2
    return f"“{name}”" if len(name) <= _LONGEST_NAME else f"“{name[:half]}…{name[-half:]}”"


def choose_file(
    parent: QWidget, title: str, start: Path, kinds: list[str], chosen: Callable[[Path], None], saving: bool = False
) -> QFileDialog:
    """To save, the caller goes on to `ask_to_replace`, as only it knows the name that will really be used."""
    dialog = QFileDialog(parent, title, str(start.parent if saving else start))
    dialog.setNameFilters(kinds)
    if saving:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not _dialog_asks_to_replace())
        dialog.selectFile(portable_name(start.name))
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _opened(dialog, chosen)


def _dialog_asks_to_replace() -> bool:
    """That of macOS cannot be told not to."""
    return QApplication.platformName() == "cocoa"


def ask_to_replace(
    parent: QWidget,
    typed: Path,
    paths: Sequence[Path],
    write: Callable[[], object],
    again: Answer,
    otherwise: Callable[[], object] = lambda: None,
) -> None:
    """Call `write` if none of `paths` exists, or once the user agrees. `typed` is what the file dialog gave."""
    agreed = typed if _dialog_asks_to_replace() else None
    if taken := [quoted(path.name) for path in paths if os.path.lexists(path) and path != agreed]:
        detail = "A file of that name is already in this folder. Replacing it loses what it holds."
        answers = again, Answer("Cancel", otherwise), Answer("Replace", write)
        Question(parent, f"Replace {series(taken)}?", detail, *answers)
    else:
        write()


def ask_about_newer_file(
    parent: QWidget,
    path: Path,
    write: Callable[[], object],
    save_as: Callable[[], object],
    otherwise: Callable[[], object],
) -> None:
    """For a file that has changed on the disk since this window read it."""
    detail = "Another program or window has saved it since you opened it. Replacing it loses those changes."
    answers = Answer("Save as…", save_as), Answer("Cancel", otherwise), Answer("Replace", write)
    Question(parent, f"Replace {quoted(path.name)}?", detail, *answers)


def choose_folder(parent: QWidget, title: str, start: Path, chosen: Callable[[Path], None]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _opened(dialog, chosen)


def _opened(dialog: QFileDialog, chosen: Callable[[Path], None]) -> QFileDialog:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    resize_within_screen(dialog, 760, 480)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()
    return dialog
