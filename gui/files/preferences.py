"""What Fitscope remembers between starts: recent files, the theme, the window's size and the cards' borders."""

from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QWidget

from gui.work.home import own_settings, saved_texts

MOST_RECENT = 10


class Preferences:
    def __init__(self) -> None:
        self._settings = own_settings("preferences")

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in saved_texts(self._settings, "recent")]

    def set_recent(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", [str(path) for path in dict.fromkeys(paths)][:MOST_RECENT])
        self._settings.sync()

    @property
    def theme(self) -> str:
        return str(self._settings.value("theme", ""))

    @theme.setter
    def theme(self, name: str) -> None:
        self._settings.setValue("theme", name)

    def shares(self, splitter: str) -> list[int]:
        """The sizes of a splitter's parts, if the user has dragged its borders."""
        words = str(self._settings.value(f"borders/{splitter}", "")).split()
        return [int(word) for word in words if word.isdecimal() and len(word) <= 5]

    def set_shares(self, splitter: str, shares: list[int]) -> None:
        self._settings.setValue(f"borders/{splitter}", " ".join(map(str, shares)))

    def forget_shares(self) -> None:
        self._settings.remove("borders")

    def restore_size(self, window: QWidget) -> bool:
        """Whether there was a size to restore."""
        geometry = self._settings.value("geometry")
        return isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)

    def remember_size(self, window: QWidget) -> None:
        self._settings.setValue("geometry", window.saveGeometry())
        self._settings.sync()
