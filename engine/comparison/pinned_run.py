"""One learner on one data set: its timed fit, its curves, and its picture at any step."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, NamedTuple

from ..core.learner import Learner
from ..core.model import Status
from ..core.run import Step
from ..data.dataset import Dataset
from ..data.problem import Problem
from ..data.viewport import Viewport
from ..evaluation.assessment import Assessment
from ..explain.notation import figure
from ..optimizers.descent import DescentRun
from ..pictures.rows import PlacedRows, placed_rows
from ..pictures.surface import Surface, surface
from ..pictures.why import example_at
from ..playback.frames import END, Job, Scene
from ..playback.recording import Recording
from .pinning import for_task

_MOST_DOTS = 900  # in a cell that shows Rows


class CellView(NamedTuple):
    """What all cells show of the plane."""

    viewport: Viewport
    cells: int
    question: tuple[float, float] | None = None  # a place to predict at


@dataclass(frozen=True, eq=False)
class FinishedFit:
    """The length, scores and time of a run that has ended."""

    unit: str  # an epoch where the run has them, else a step
    steps_per_unit: int
    length: int  # in steps
    status: Status
    seconds: float  # of processor time, preparation included
    assessment: Assessment
    first_weights: bytes | None  # None for a learner with none
    first_batch: bytes | None  # None for a learner that follows no gradient

    @property
    def span(self) -> float:
        return self.length / self.steps_per_unit


@dataclass(frozen=True, eq=False)
class CellPicture:
    """What one cell of the grid shows: a model at one step."""

    scene: Scene
    view: CellView
    surface: Surface  # empty if there are `rows`
    answer: str | None  # to the view's question
    rows: PlacedRows | None = None

    @property
    def dataset(self) -> Dataset:
        return self.scene.dataset

    @property
    def step(self) -> int:
        return self.scene.step.index

    @property
    def assessment(self) -> Assessment:
        return self.scene.assessment


class PinnedRun:
    """A pinned learner's run. `fit` stops near a deadline, and goes on from there when it is called again."""

    def __init__(self, learner: Learner[Any], dataset: Dataset, problem: Problem) -> None:
        """`problem` is the data set's training rows, which all pinned runs share."""
        self.recording = Recording(Job(for_task(learner, dataset.task), dataset), problem)
        self.result: FinishedFit | None = None

    @property
    def reached(self) -> int:
        return self.recording.timeline.frontier.index

    def show_on(self, dataset: Dataset) -> None:
        """Keep the run, and show it by the axes and the score of this data set, which has the same rows."""
        if not dataset.learns_like(self.recording.job.dataset):
            self.result = None  # `fit` scores it again
        self.recording.take(replace(self.recording.job, dataset=dataset))

    def fit(self, deadline: float) -> None:
        recording, timeline, run = self.recording, self.recording.timeline, self.recording.run
        timeline.grow(END.step, max(deadline, perf_counter() + 1e-4))
        if not timeline.finished:
            return
        first, last = timeline.state(0), timeline.frontier
        weights = run.weights(first)
        self.result = FinishedFit(
            run.units.largest,
            run.steps_per_epoch,
            last.index,
            last.status,
            recording.seconds,
            recording.assessor.assess(last),
            weights.tobytes() if len(weights) else None,
            run.batch_after(first).tobytes() if isinstance(run, DescentRun) else None,
        )

    def picture(self, step: int, view: CellView) -> CellPicture:
        """Call once the fit has ended."""
        assert self.result is not None
        recording = self.recording
        known = self.result.assessment if step == self.result.length else None
        at = Step(recording.run, recording.timeline.state(step), None)
        scene = recording.scene(at, assessment=known, hurried=True, settled=True)
        answer = None if view.question is None else _answer(scene, view.question)
        if scene.dataset.projection.rows:
            return CellPicture(scene, view, Surface(view.viewport), answer, placed_rows(scene, most=_MOST_DOTS))
        return CellPicture(scene, view, surface(scene, view.viewport, view.cells), answer)


def _answer(scene: Scene, place: tuple[float, float]) -> str:
    predicted = scene.step.model.predict(example_at(scene, place)).flat[scene.dataset.shown_target]
    return figure(predicted) if scene.dataset.classes is None else str(predicted)
