"""Which pages of which lessons are done, and which lesson files have been opened."""

from pathlib import Path

from PySide6.QtCore import QSettings

from engine.lessons.lesson import Lesson
from gui.files.preferences import own_folder

_MOST_FILES = 12


class LessonProgress:
    def __init__(self) -> None:
        self._settings = QSettings(str(own_folder() / "lessons.ini"), QSettings.Format.IniFormat)

    def _list(self, key: str) -> list[str]:
        self._settings.sync()  # another window may have added to it
        values = self._settings.value(key, [], type=list)
        return [value for value in values if isinstance(value, str) and value] if isinstance(values, list) else []

    def _set(self, key: str, values: list[str]) -> None:
        self._settings.setValue(key, list(dict.fromkeys(values)))
        self._settings.sync()

    def done(self, lesson: Lesson) -> set[int]:
        kept = self._list(f"done/{lesson.key}")
        return {page for page in range(len(lesson.pages)) if str(page) in kept}

    def next_page(self, lesson: Lesson) -> int:
        """The first that is not done, or the first of all once they all are."""
        return min(set(range(len(lesson.pages))) - self.done(lesson), default=0)

    def mark_done(self, lesson: Lesson, page: int) -> None:
        self._set(f"done/{lesson.key}", [*self._list(f"done/{lesson.key}"), str(page)])

    def forget(self) -> None:
        self._settings.remove("done")
        self._settings.sync()

    @property
    def files(self) -> list[Path]:
        return [Path(name) for name in self._list("files")]

    def remember(self, path: Path) -> None:
        self._set("files", [str(path), *self._list("files")][:_MOST_FILES])
