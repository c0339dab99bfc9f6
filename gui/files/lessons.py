"""What the file commands need of lessons. `gui.lessons` provides it, from the layer above."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from engine.document.files import Contents
from engine.lessons.draft import LessonDraft
from gui.files.recovery import Unsaved


class LessonCommands(Protocol):
    def open_path(self, path: Path) -> None: ...

    def resume(self, draft: LessonDraft, scene: Contents | None) -> None: ...

    def once_free(self, then: Callable[[], object], otherwise: Callable[[], object] = ...) -> None: ...


class DraftEditor(Protocol):
    """The editor of the lesson that is being written. Save and the recovery copy serve it too."""

    @property
    def unsaved(self) -> bool: ...

    @property
    def at_risk(self) -> bool: ...

    def at_stake(self) -> Unsaved: ...

    def save(self) -> None: ...

    def save_as(self) -> None: ...
