"""Carries out an experiment on a worker, in the turns that the pacer gives it."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QObject

from engine.errors import InputError
from engine.experiments.session import Progress, Session
from gui.playback.client import Client
from gui.playback.pacer import Pacer


class Runner(Client):
    def __init__(self, pacer: Pacer, parent: QObject) -> None:
        super().__init__(pacer, parent)
        self.session: Session | None = None
        self.progress: Progress | None = None
        self.set_active(False)

    @property
    def running(self) -> bool:
        return self.busy

    def start(self, session: Session) -> None:  # type: ignore[override]
        self.session, self.progress = session, session.latest
        if session.latest.ended:
            self.cancel()
            self.changed.emit()
        else:
            self.stream(_steps(session), self._show, self._fail)

    def _show(self, progress: Progress) -> None:
        self.progress = progress

    def _fail(self, error: InputError) -> None:
        assert self.progress is not None
        self.progress = replace(self.progress, refusal=str(error))


def _steps(session: Session) -> Iterator[Progress]:
    while not session.latest.ended:
        yield session.advance(0.0)
