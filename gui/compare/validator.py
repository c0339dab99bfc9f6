"""Cross-validates the pinned learners in the background, each once its own fit has ended."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.comparison.ranking import ValidationQueue
from engine.core.learner import Learner
from engine.errors import InputError
from engine.evaluation.validation import CrossValidation
from gui.compare.conductor import Conductor
from gui.compare.context import CompareContext
from gui.playback.client import Client


class Validator(QObject):
    changed = Signal()

    def __init__(self, context: CompareContext, conductor: Conductor) -> None:
        super().__init__(context)
        self._client = Client(context.pacer, self)
        self._context, self._conductor = context, conductor
        self._queue = ValidationQueue(context.dataset, 5)
        self._known: dict[Learner[Any], CrossValidation] = {}
        self._sent: set[Learner[Any]] = set()
        context.changed.connect(self._follow_data)
        conductor.changed.connect(self._wake)

    @property
    def folds(self) -> int:
        return self._queue.folds

    @property
    def results(self) -> list[CrossValidation]:
        """One a pin."""
        return [self._known.get(learner) or CrossValidation() for learner in self._context.learners]

    @property
    def complete(self) -> bool:
        return all(validation.complete for validation in self.results)

    def set_folds(self, folds: int) -> None:
        self._queue, self._known = ValidationQueue(self._context.dataset, folds), {}
        self._client.cancel()
        self._wake()
        self.changed.emit()

    def _follow_data(self) -> None:
        if not self._context.dataset.learns_like(self._queue.dataset):
            self.set_folds(self.folds)

    def _waiting(self) -> list[Learner[Any]]:
        """Those whose own fit has ended, the quickest first, so that an endless one holds up no other."""
        context, seconds = self._context, {}
        for learner, entry, validation in zip(context.learners, self._conductor.entries, self.results, strict=True):
            fitted = entry.tile is not None and entry.tile.dataset.learns_like(context.dataset)
            if not validation.complete and (fitted or entry.refusal):
                seconds[learner] = entry.result.seconds if entry.result else 0.0
        return sorted(seconds, key=seconds.__getitem__)

    def _wake(self) -> None:
        self._client.set_active(self._conductor.active and not self._conductor.editing)
        if not self._sent <= set(self._context.learners):
            self._client.cancel()
        if not self._client.busy and (waiting := self._waiting()):
            self._sent = set(waiting)
            self._client.start(partial(self._queue.serve, waiting, 0.01), self._show, self._fail)

    def _fail(self, error: InputError) -> None:
        self._show(dict.fromkeys(self._context.learners, CrossValidation(complete=True, reason=str(error))))

    def _show(self, results: dict[Learner[Any], CrossValidation]) -> None:
        self._known = results
        self.changed.emit()
        self._wake()
