"""A run with all that has been worked out about it: its timeline, its scores and their history."""

from collections.abc import Hashable
from typing import Any

from ..core.run import Run, Start, Step
from ..data.problem import Problem
from ..evaluation.assessment import Assessment, Assessor
from ..lazy import lazy
from ..pausing import work_time
from .frames import Job, Scene
from .history import History
from .timeline import Timeline


class Recording:
    """A learner's tab, a cell of Compare and a traced experiment each hold one. Use it from a single thread."""

    def __init__(self, job: Job, problem: Problem | None = None) -> None:
        """`problem` is the job's training rows, for recordings that share one copy of them."""
        self.job = job
        began = work_time()
        self.timeline = Timeline(job.begin(problem))
        self._seconds_to_begin = work_time() - began
        self.memory: dict[Hashable, Any] = {}  # for probes

    @property
    def run(self) -> Run[Any, Any]:
        return self.timeline.run

    @property
    def seconds(self) -> float:
        """The processor time of the training so far, with the preparation of its data."""
        return self._seconds_to_begin + self.timeline.seconds

    @lazy
    def assessor(self) -> Assessor:
        return Assessor(self.run, self.job.dataset)

    @lazy
    def history(self) -> History:
        origin = self.job.origin
        return History(self.timeline, self.assessor, origin.time if origin and self.run.start else 0.0)

    def take(self, job: Job) -> bool:
        """Take the job over if this run can serve it: it is only shown or judged differently, or goes on longer."""
        old = self.job
        if not job.dataset.trains_like(old.dataset) or _beginning(job) != _beginning(old):
            return False
        decides_alike = job.learner.decision_threshold == old.learner.decision_threshold
        if not job.learner.trains_like(old.learner):
            if self.timeline.frontier.stopped or not job.learner.prolongs(old.learner):
                return False
            self.timeline.switch_to(job.begin())
        elif not decides_alike:
            self.timeline.switch_to(job.learner.take_over(self.run))
        if not (decides_alike and job.dataset.learns_like(old.dataset)):
            for scores in ("assessor", "history"):
                vars(self).pop(scores, None)
        if not decides_alike or job.dataset is not old.dataset:
            self.memory.clear()
        self.job = job
        return True

    def scene(
        self,
        step: Step[Any, Any],
        *,
        phase: int = 0,
        assessment: Assessment | None = None,
        hurried: bool,
        settled: bool,
    ) -> Scene:
        """What probes see at this step. Pass the step's `assessment` if it is known already."""
        assessment = assessment or self.assessor.assess(step.state)
        curves = self.history.curves
        return Scene(self.job, self.timeline, step, phase, assessment, curves, hurried, settled, self.memory)


def _beginning(job: Job) -> tuple[Start, float] | None:
    """Its origin without the charted past, which a change of score replaces."""
    return (job.origin.start, job.origin.time) if job.origin else None
