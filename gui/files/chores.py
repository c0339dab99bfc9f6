"""File work, done in order on a worker, in turns with the window."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gui.playback.client import Client
from gui.playback.worker import Task


@dataclass(frozen=True)
class Chore:
    task: Task
    done: Callable[[Any], object]
    failed: Callable[[str], object]  # gets the cause, as a sentence
    title: str = ""  # shown while it runs


class Chores(Client):
    @property
    def idle(self) -> bool:
        return not self.busy

    def add(self, chore: Chore) -> None:  # type: ignore[override]
        super().add(chore.task, chore.done, lambda error: chore.failed(str(error)), chore.title)
