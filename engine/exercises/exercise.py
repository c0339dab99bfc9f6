"""A problem for a student: its statement, its questions with their answers, and its whole working."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..data.columns import input_columns, target_columns
from ..data.dataset import Dataset
from ..data.example_rows import Examples
from ..data.inputs import Inputs
from ..document.snapshot import Snapshot, TabPlace
from ..document.view_state import BESIDE_CANVAS, BESIDE_DIAGRAM, INSIDE, JUDGE, ViewState
from ..document.workspace import Workspace
from ..explain.explanation import Working
from ..explain.lines import Line, Place, WorkingOptions, as_text, lines_of
from ..explain.notation import literal, without_quoting
from ..explain.working import Block, Entry, Row, Section, ValueTable
from ..pictures.score_working import explain_scores
from ..pictures.why import Query
from ..playback.frames import Job, Position, Scene
from ..playback.recording import Recording
from .results import Result, same

ROUNDING_ADVICE = "Keep at least four significant digits as you go, and in your answers."


class ExerciseQuestion(NamedTuple):
    symbol: str  # mathematics, as in `engine.explain.maths`
    words: str  # plain text that says which one is meant; it may be empty
    value: float
    tolerance: float  # an answer may be this far from the value, on either side
    place: Place  # in the working

    @classmethod
    def of(cls, result: Result, words: str, symbol: str = "") -> "ExerciseQuestion":
        """The tolerance is rounded up to two digits, so that it reads well and is the same on every machine."""
        least = 1e-6 if abs(result.value) >= 1e-3 or same(result.value, 0) else 0
        tolerance = float(f"{max(1.0501 * result.tolerance, least):.2g}")
        return cls(symbol or result.formula.name, words, result.value, tolerance, result.place)

    @property
    def label(self) -> str:
        """As plain text."""
        return without_quoting(f"{self.symbol} ({self.words})" if self.words else self.symbol)

    def accepts(self, answer: float) -> bool:
        return abs(answer - self.value) <= self.tolerance


@dataclass(frozen=True, eq=False)
class ExerciseTask:
    """What is to be worked out: a step of a job's run, or after that step its scores or its prediction for a row."""

    job: Job
    step: int | None = 1  # None for the last
    query: Inputs | None = None
    scores: bool = False

    @property
    def is_of_step(self) -> bool:
        return self.query is None and not self.scores

    def scene(self) -> Scene:
        """Raises `InputError` if the learner refuses the data."""
        recording = Recording(self.job)
        timeline, wanted = recording.timeline, recording.run.limit if self.step is None else self.step
        timeline.grow(wanted, math.inf)
        return recording.scene(timeline.step(min(wanted, timeline.frontier.index)), hurried=False, settled=True)

    def working(self, scene: Scene) -> Working:
        if self.query is not None:
            return scene.step.model.working(self.query)
        return explain_scores(scene).working() if self.scores else scene.step.working()


@dataclass(frozen=True, eq=False)
class Exercise:
    kind: str  # empty for one that is made from a document
    seed: int
    title: str
    task: ExerciseTask
    scene: Scene  # the run at the task's step
    statement: tuple[Section, ...]  # all that is needed to answer the questions
    questions: tuple[ExerciseQuestion, ...]
    working: Working

    def statement_lines(self) -> list[Line]:
        return lines_of(self.statement, WorkingOptions(digits=6, all_open=True))

    def text(self) -> str:
        """The statement and the questions, as plain text."""
        asked = [f"  ({number}) {question.label}" for number, question in enumerate(self.questions, 1)]
        return "\n".join([as_text(self.statement_lines()), "", f"Find these. {ROUNDING_ADVICE}", *asked])

    def snapshot(self, workspace: Workspace) -> Snapshot:
        """The workspace with this problem as an ordinary scene, at its step and on its Working page.

        A tab takes up neither `why` nor `selected` from a snapshot, so set `view` on it afterwards.
        """
        job = self.task.job
        learner, task = job.learner, job.dataset.task
        tab = workspace.tab_of(learner)
        workspace = workspace.with_new_data(job.dataset).with_learner(tab, learner).with_origin(tab, task, job.origin)
        if self.task.query is not None:
            workspace = workspace.with_examples(task, Examples(self.task.query))
        place = TabPlace(workspace.job(tab, task), Position(self.scene.step.index))
        return Snapshot(workspace, tab, task, {tab: place}, views={tab: self.view})

    @property
    def view(self) -> ViewState:
        dataset, query = self.task.job.dataset, self.task.query
        view = ViewState(JUDGE if self.task.scores else INSIDE, working=BESIDE_DIAGRAM)
        if query is None:
            return view
        return replace(view, why=Query.of_example(dataset, query, "the new row"), working=BESIDE_CANVAS)


def data_table(dataset: Dataset) -> ValueTable:
    """Every row, as it was given."""
    columns = [*input_columns(dataset.inputs, dataset.dates), *target_columns(dataset)]
    split = ("used for",) if dataset.is_test.any() else ()

    def row(at: int) -> Row:
        cells: list[Entry] = [
            float(each.values[at]) if each.kind == "number" else each.spell(each.values[at]) for each in columns
        ]
        if split:
            cells.append("test" if dataset.is_test[at] else "training")
        return Row((str(at + 1), *cells))

    return ValueTable(("row", *(_title(each.name) for each in columns), *split), len(dataset), row)


def _title(name: str) -> str:
    """A name such as x₁ is a symbol. Any other stays text."""
    return name if name[:1].isalpha() and not name[1:].strip("₀₁₂₃₄₅₆₇₈₉") else literal(name)


def statement_of(text: Sequence[Block], dataset: Dataset) -> tuple[Section, ...]:
    return Section("The data", [data_table(dataset)]), Section("The problem", text)
