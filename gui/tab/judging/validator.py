"""Cross-validation in the background, for a tab's Folds page and for Compare."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.comparison.ranking import ValidationQueue
from engine.core.learner import Learner
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.validation import CrossValidation
from gui.work.client import Client
from gui.work.pacer import Pacer

Learners = Sequence[Learner[Any]]


class Validator(QObject):
    """Holds the results of some learners on one data set. They fill in fold by fold."""

    changed = Signal()

    def __init__(self, pacer: Pacer, dataset: Dataset, parent: QObject) -> None:
        super().__init__(parent)
        self.client = Client(pacer, self)
        self._queue = ValidationQueue(dataset, 5)
        self._learners: Learners = ()
        self._ready: Learners = ()
        self._sent: Learners = ()
        self._known: dict[Learner[Any], CrossValidation] = {}

    @property
    def folds(self) -> int:
        return self._queue.folds

    @property
    def results(self) -> list[CrossValidation]:
        """One for each learner that is followed."""
        return [self._known.get(learner) or CrossValidation() for learner in self._learners]

    @property
    def complete(self) -> bool:
        return all(result.complete for result in self.results)

    def follow(self, dataset: Dataset, learners: Learners, ready: Learners | None = None) -> None:
        """If `ready` is given, only those learners are worked on for now, in that order."""
        self._learners, self._ready = learners, learners if ready is None else ready
        if dataset.learns_like(self._queue.dataset):
            self._go_on()
        else:
            self._restart(dataset, self.folds)

    def set_folds(self, folds: int) -> None:
        self._restart(self._queue.dataset, folds)

    def _restart(self, dataset: Dataset, folds: int) -> None:
        self._queue = ValidationQueue(dataset, folds)
        self.client.cancel()
        self._show({})

    def _go_on(self) -> None:
        if not set(self._sent) <= set(self._learners):
            self.client.cancel()
        waiting = [learner for learner in self._ready if not self._known.get(learner, CrossValidation()).complete]
        if waiting and not self.client.busy:
            self._sent = waiting
            self.client.start(partial(self._queue.serve, waiting, 0.01), self._show, self._fail)

    def _fail(self, error: InputError) -> None:
        self._show(dict.fromkeys(self._learners, CrossValidation(complete=True, reason=str(error))))

    def _show(self, results: dict[Learner[Any], CrossValidation]) -> None:
        self._known = results
        self.changed.emit()
        self._go_on()
