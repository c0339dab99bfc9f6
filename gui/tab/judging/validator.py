"""Cross-validation in the background, for a tab's Folds page and for Compare."""

from collections.abc import Sequence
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
        self._sent: set[Learner[Any]] = set()  # those that the task under way may be working on
        self._failure: CrossValidation | None = None
        self._shown: list[CrossValidation] = []
        self.client.changed.connect(self._announce)

    @property
    def folds(self) -> int:
        return self._queue.folds

    @property
    def results(self) -> list[CrossValidation]:
        """One for each learner that is followed."""
        return [self._failure or self._queue.result(learner) for learner in self._learners]

    @property
    def complete(self) -> bool:
        return all(result.complete for result in self.results)

    def follow(self, dataset: Dataset, learners: Learners, ready: Learners | None = None) -> None:
        """If `ready` is given, only those learners are worked on for now, in that order."""
        if learners != self._learners:
            self._learners, self._failure = learners, None
        if not dataset.learns_like(self._queue.dataset):
            self._restart(dataset, self.folds)
        self._queue.wanted = learners if ready is None else ready
        self._go_on()

    def set_folds(self, folds: int) -> None:
        self._restart(self._queue.dataset, folds)
        self._go_on()

    def _restart(self, dataset: Dataset, folds: int) -> None:
        wanted = self._queue.wanted
        self._queue, self._failure, self._shown = ValidationQueue(dataset, folds), None, []
        self._queue.wanted = wanted
        self.client.cancel()
        self.changed.emit()

    def _go_on(self) -> None:
        if not self._sent <= set(self._learners):
            self.client.cancel()
        waiting = {learner for learner in self._queue.wanted if not self._queue.result(learner).complete}
        self._sent = self._sent | waiting if self.client.busy else waiting
        if waiting and not self.client.busy and not self._failure:
            self.client.start(self._queue.finish, lambda _: self._go_on(), self._fail)

    def _fail(self, error: InputError) -> None:
        self._failure = CrossValidation(complete=True, reason=str(error))

    def _announce(self) -> None:
        if self.results != self._shown:
            self._shown = self.results
            self.changed.emit()
