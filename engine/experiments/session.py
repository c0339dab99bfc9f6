"""One experiment under way, with what it has found so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from ..core.learner import Learner
from ..core.settings import Setting
from ..data.dataset import Dataset
from ..errors import InputError
from ..pausing import pause_point
from .experiment import Experiment
from .record import ExperimentRecord
from .report import Report
from .trainer import Trainer


@dataclass(frozen=True, eq=False)
class ExperimentState:
    experiment: Experiment  # with its open options chosen, once there are `controls`
    controls: tuple[Setting, ...] | None = None
    report: Report | None = None
    refusal: str = ""
    ended: bool = False


class Session:
    def __init__(
        self, experiment: Experiment, learner: Learner[Any], dataset: Dataset, others: Sequence[Learner[Any]]
    ) -> None:
        self.trainer = Trainer(learner, dataset, others)
        self._learner, self._others = learner, others
        self._progress = ExperimentState(experiment)

    @classmethod
    def recalled(cls, record: ExperimentRecord) -> Self:
        """A session that shows kept results, and is not run."""
        session = cls(record.experiment, record.learner, record.dataset, record.others)
        ended = record.cancelled_at is None
        session._progress = ExperimentState(record.experiment, record.controls, record.report, ended=ended)
        session.trainer.planned = record.fits
        session.trainer.fitted = record.cancelled_at or record.fits
        return session

    def record(self, is_textbook: bool) -> ExperimentRecord | None:
        """Call once it has ended or been cancelled. None if it has no results."""
        progress, trainer = self._progress, self.trainer
        if progress.report is None or not (progress.ended or trainer.fitted >= 1):
            return None
        took_part = {type(result.learner) for result in progress.report.results} - {type(self._learner)}
        others = tuple(other for other in self._others if type(other) in took_part)
        return ExperimentRecord(
            progress.experiment,
            progress.controls or (),
            self._learner,
            trainer.dataset,
            others,
            progress.report,
            trainer.planned,
            is_textbook,
            cancelled_at=None if progress.ended else int(trainer.fitted),
        )

    @property
    def latest(self) -> ExperimentState:
        """Safe to read from another thread, while `finish` waits at a pause point."""
        return self._progress

    def finish(self) -> ExperimentState:
        """Carry out the whole experiment. `latest` fills in meanwhile."""
        try:
            experiment = self._progress.experiment.prepared(self.trainer)
            self._progress = ExperimentState(experiment, tuple(experiment.controls(self.trainer)))
            pause_point()
            for report in experiment.reports(self.trainer):
                self._progress = replace(self._progress, report=report)
                pause_point()
            self._progress = replace(self._progress, ended=True)
        except InputError as error:
            self.refuse(error)
        return self._progress

    def refuse(self, error: InputError) -> None:
        self._progress = replace(self._progress, report=None, refusal=str(error), ended=True)
