"""The user's work on each lesson, and which lesson files have been opened."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.lessons.hand_in import SUFFIX, load_work, save_work
from engine.lessons.lesson import Lesson
from engine.lessons.work import PageWork, Work
from gui.work.home import own_folder, own_settings, saved_texts

_MOST_FILES = 12


class LessonProgress:
    def __init__(self) -> None:
        self._settings = own_settings("lessons")
        self._folder = own_folder() / "answers"

    def _set(self, key: str, values: list[str]) -> None:
        self._settings.setValue(key, list(dict.fromkeys(values)))
        self._settings.sync()

    def _path(self, lesson: Lesson) -> Path:
        return self._folder / f"{lesson.fingerprint}{'-students' if lesson.for_students else ''}{SUFFIX}"

    def work(self, lesson: Lesson) -> Work:
        with suppress(InputError):
            return load_work(self._path(lesson), lesson)
        earlier = saved_texts(self._settings, f"done/{lesson.key}")  # version 1 kept only which pages were done
        pages = {page: PageWork(done=True) for page in range(len(lesson.pages)) if str(page) in earlier}
        return replace(Work.on(lesson), pages={} if lesson.for_students else pages)

    def keep(self, lesson: Lesson, work: Work) -> None:
        """On the disk at once, so a crash loses nothing. Raises `InputError` with the cause."""
        with suppress(OSError):  # saving then says why
            self._folder.mkdir(parents=True, exist_ok=True)
        save_work(self._path(lesson), work)

    def forget(self, lessons: Iterable[Lesson]) -> None:
        for lesson in lessons:
            self._settings.remove(f"done/{lesson.key}")
            with suppress(OSError):
                self._path(lesson).unlink()
        self._settings.sync()

    @property
    def files(self) -> list[Path]:
        return [Path(name) for name in saved_texts(self._settings, "files")]

    def remember(self, path: Path) -> None:
        self._set("files", [str(path), *saved_texts(self._settings, "files")][:_MOST_FILES])
