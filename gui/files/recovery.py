"""Recovery copies of unsaved work. Each window holds a lock on its own, so one without a lock is left from a crash."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from PySide6.QtCore import QLockFile

from engine.document.files import SUFFIX, Contents, load, save
from engine.document.workspace import Workspace
from engine.errors import InputError
from engine.lessons.draft import LessonDraft
from engine.lessons.files import SUFFIX as LESSON_SUFFIX
from engine.lessons.files import load_draft, save_draft
from gui.work.home import own_folder


class Unsaved(NamedTuple):
    """What a window would lose in a crash."""

    work: Contents | None = None
    draft: LessonDraft | None = None  # the lesson that is being written
    scene: Contents | None = None  # what its author has in the window; `recovery_of` names the lesson's file


def _folder() -> Path:
    return own_folder() / "recovery"


class RecoveryCopy:
    """Each has a folder, so that the draft of a write that was killed is cleared away with it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or _folder() / uuid4().hex
        self.path = self._folder / f"work{SUFFIX}"
        self._draft, self._scene = self._folder / f"draft{LESSON_SUFFIX}", self._folder / f"scene{SUFFIX}"
        self._lock = QLockFile(f"{self._folder}.lock")
        self._lock.setStaleLockTime(0)  # stale only when its process has gone, however old it is

    @property
    def written(self) -> datetime | None:
        """None if it holds nothing."""
        with suppress(OSError, ValueError):
            files = filter(Path.is_file, (self.path, self._draft))
            return datetime.fromtimestamp(max(path.stat().st_mtime for path in files))
        return None

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        """Leave the copy for another window, or the next start."""
        self._lock.unlock()

    def _prepare(self) -> None:
        with suppress(OSError):
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.claim():
                self._folder.mkdir(exist_ok=True)
        if not self._lock.isLocked():
            raise InputError(f"Fitscope cannot write to {self._folder.parent}.")

    def write(self, unsaved: Unsaved) -> None:
        if not any(unsaved):
            self.discard()
            return
        self._prepare()
        if unsaved.work:
            save(self.path, unsaved.work, compress=False)
        if unsaved.draft:
            save_draft(self._draft, unsaved.draft)
        if unsaved.scene:
            save(self._scene, unsaved.scene, compress=False)
        for path, part in zip((self.path, self._draft, self._scene), unsaved, strict=True):
            if part is None:
                with suppress(OSError):
                    path.unlink()

    def read(self, defaults: Workspace) -> Unsaved:
        """Raises `InputError` with the cause."""
        work, scene = (load(path, defaults) if path.exists() else None for path in (self.path, self._scene))
        return Unsaved(work, load_draft(self._draft) if self._draft.exists() else None, scene)

    def take_draft(self, path: Path) -> None:
        """Move a lesson's file into this copy."""
        with suppress(OSError, InputError):
            self._prepare()
            path.rename(self._draft)
        self.release()

    def discard(self) -> None:
        if self._lock.isLocked():
            shutil.rmtree(self._folder, ignore_errors=True)
            self.release()


def abandoned_copies() -> list[RecoveryCopy]:
    """The newest first. They are not claimed."""
    # Earlier releases left unsaved lessons in a folder of their own.
    for path in list((own_folder() / "lesson drafts").glob(f"*{LESSON_SUFFIX}")):
        RecoveryCopy().take_draft(path)
    found = []
    with suppress(OSError):
        for folder in filter(Path.is_dir, list(_folder().iterdir())):
            copy = RecoveryCopy(folder)
            if copy.claim():
                if written := copy.written:
                    found.append((written, copy))
                else:
                    copy.discard()
                copy.release()
    return [copy for _, copy in sorted(found, key=lambda pair: pair[0], reverse=True)]
