"""Marks hand-ins against the lecturer's lesson. Every answer is judged afresh, and every scene is run again."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core import roles
from ..document.workspace import Workspace
from ..errors import InputError
from ..exercises.exercise import Exercise
from ..exercises.practice import Practice
from ..pausing import pause_point, pausing_with, work_time
from ..storage.atomic import replacing
from ..tables.writing import csv_bytes, write_csv
from .checks import all_hold, strays
from .figures import FigureValue, Situation, measure
from .files import load_lesson
from .hand_in import fingerprint_in, load_work
from .lesson import Lesson, LessonPage, LessonQuestion, Task
from .stage import Stage, StageReader
from .work import PageWork, Work

MOST_SECONDS, MOST_FILES = 30.0, 5000  # of processor time for one scene; in one folder
_UNANSWERED = "No answer."


class PartMark(NamedTuple):
    """For a question, a task or a practice problem."""

    page: int  # its position
    mark: float | None  # from 0 to 1; None if it could not be marked
    remark: str = ""  # why it is not 1


@dataclass(frozen=True)
class MarkedFile:
    """One row of the marks. It does not hold the work, so a whole class takes little memory."""

    path: Path
    name: str = ""
    parts: tuple[PartMark, ...] = ()
    hints: int = 0  # the pages on which one was taken
    refusal: str = ""  # why the file could not be marked at all

    @property
    def note(self) -> str:
        return self.refusal or " ".join(f"Page {p.page + 1}: {p.remark}" for p in self.parts if p.mark is None)


class _OutOfTime(BaseException):
    """Not an `InputError`, which cross-validation would take for one fold's refusal."""


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    outside, deadline = copy_context(), work_time() + seconds

    def check() -> None:
        outside.run(pause_point)  # the window's worker still takes turns
        if work_time() > deadline:
            raise _OutOfTime

    try:
        with pausing_with(check):
            yield
    except _OutOfTime:
        raise InputError(f"Its run was stopped after {seconds:g} seconds.") from None


def _met_with_other_rounding(task: Task, stage: Stage, here: Situation, readings: dict[str, FigureValue]) -> bool:
    """Whether the run magnifies rounding, and meets the task with some. The student's computer may have done that."""
    of_the_run = readings.keys() - {setting.name for setting in stage.job.learner.settings()}
    if not all_hold([each for each in task.conditions if each.name not in of_the_run], readings):
        return False
    with suppress(InputError), _time_limit(MOST_SECONDS):
        for count, learner in enumerate(roles.rounded_otherwise(stage.job.learner)):
            there = Situation.replayed(here.tab, replace(stage.job, learner=learner), stage.place.playhead, here.view)
            if all_hold(task.conditions, readings | measure(of_the_run, there)):
                return True
            if not count and np.allclose(there.weights, here.weights, rtol=1e-10, atol=1e-10, equal_nan=True):
                break
    return False


def shortfall(page: LessonPage, stage: Stage, from_elsewhere: bool = False) -> str:
    """Why this scene does not do the page's task, or "" if it does. Raises `InputError` if it cannot be run.

    A scene that is `from_elsewhere` was made on a computer that may round differently.
    """
    assert page.task is not None
    if stage.title != page.task.ends_on:
        return f"It is on {stage.title}, not {page.task.ends_on}."
    if stage.snapshot.screen:
        return ""
    if changed := strays(stage.job, page.goal.job, page.task.free):
        return f"It also changes {' and '.join(changed[:3])}."
    with _time_limit(MOST_SECONDS):
        situation = Situation.replayed(stage.snapshot.tab, stage.job, stage.place.playhead, stage.view)
        pause_point()
        readings = measure({each.name for each in page.task.conditions}, situation)
    unmet = [
        f"{each} (it is {readings[each.name].text})"
        for each in page.task.conditions
        if not each.holds(readings[each.name])
    ]
    if not unmet or (from_elsewhere and _met_with_other_rounding(page.task, stage, situation, readings)):
        return ""
    return f"Not met: {'; '.join(unmet)}."


def _mark_question(question: LessonQuestion, work: PageWork) -> tuple[float, str]:
    return (1, "") if question.accepts(work.answer) else (0, "The answer is wrong." if work.answer else _UNANSWERED)


def _mark_task(page: LessonPage, work: PageWork, reader: StageReader) -> tuple[float | None, str]:
    if work.shown or work.scene is None:
        return 0, "Show me was used." if work.shown else _UNANSWERED
    try:
        remark = shortfall(page, reader.read(work.scene), from_elsewhere=True)
    except InputError as error:
        return None, str(error)
    return int(not remark), remark


def _mark_practice(exercise: Exercise, work: PageWork) -> tuple[float, str]:
    practice = Practice.of_exercise(exercise)
    for place, gap in zip(practice.entries, work.gaps, strict=False):
        if gap.verdict != "shown":
            with suppress(InputError):
                practice.enter(place, gap.text)
    right, count = practice.tally()["first"], len(practice.entries)
    return right / count, "" if right == count else f"{right} of {count} are right."


def part_titles(lesson: Lesson) -> list[str]:
    """In the order of `mark_work`."""
    return [
        f"{number} {kind}"
        for number, page in enumerate(lesson.pages, 1)
        for kind, part in (("question", page.question), ("task", page.task), ("practice", page.practice))
        if part
    ]


def mark_work(lesson: Lesson, work: Work, defaults: Workspace) -> Iterator[PartMark]:
    reader = StageReader(defaults, {**work.stored, **lesson.stored})
    for position, page in enumerate(lesson.pages):
        pause_point()
        if page.question:
            yield PartMark(position, *_mark_question(page.question, work.page(position)))
        if page.task:
            yield PartMark(position, *_mark_task(page, work.page(position), reader))
        if page.practice:
            yield PartMark(position, *_mark_practice(page.practice, work.page(position)))


def mark_file(lesson: Lesson, path: Path, defaults: Workspace) -> MarkedFile:
    """Whatever is wrong with the file is said in its row."""
    name = ""
    try:
        work = load_work(path, lesson)
        name = work.name
        hints = sum(page.hinted or any(gap.hints for gap in page.gaps) for page in work.pages.values())
        return MarkedFile(path, name, tuple(mark_work(lesson, work, defaults)), hints)
    except InputError as error:
        return MarkedFile(path, name, refusal=str(error))
    except Exception as error:  # one student's file must not cost the class its marks
        return MarkedFile(path, name, refusal=f"Fitscope failed on it: {error!r:.200}")


def check_markable(lesson: Lesson) -> None:
    if lesson.for_students:
        raise InputError("It is the copy for students, which has no answers. Mark with the lesson that it came from.")
    if not part_titles(lesson):
        raise InputError("It has no question, task or practice problem to mark.")


def files_in(folder: Path, leave_out: Collection[Path] = ()) -> list[Path]:
    """Those in its folders too, as a course's system gives each student one. Hidden ones are left out."""
    if not folder.is_dir():
        raise InputError("There is no such folder.")
    found: list[Path] = []
    unlisted: list[OSError] = []
    unwanted = {os.path.realpath(path) for path in leave_out}
    # A folder that cannot be listed gets a row, as a file that cannot be read does.
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        pause_point()
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += [path for path in paths if os.path.realpath(path) not in unwanted]
        if len(found) > MOST_FILES:
            raise InputError(f"It holds more than {MOST_FILES:,} files, which is the limit.")
    found += [Path(error.filename) for error in unlisted]
    if not found:
        raise InputError("It holds no files.")
    return sorted(found)


def lesson_answered(folder: Path, lessons: Iterable[Path], defaults: Workspace) -> Path | None:
    """Of these lessons, the one that most of the folder's hand-ins answer, if they answer one."""
    counts: Counter[str | None] = Counter()
    for path in files_in(folder):
        pause_point()
        counts[fingerprint_in(path)] += 1
    del counts[None]
    for fingerprint, _ in counts.most_common(1):
        for path in lessons:
            pause_point()
            if load_lesson(path, defaults).fingerprint == fingerprint:
                return path
    return None


def marks_table(lesson: Lesson, folder: Path, rows: Sequence[MarkedFile]) -> dict[str, list[object]]:
    """By column. What could not be marked is None, not 0."""
    titles, names = part_titles(lesson), Counter(row.name.casefold() for row in rows if row.name)

    def cells(row: MarkedFile) -> list[object]:
        twice = "Another file has the same name on it." if names[row.name.casefold()] > 1 else ""
        marks = [part.mark and round(part.mark, 2) for part in row.parts]
        figures = [round(sum(filter(None, marks)), 2), len(titles), *marks, row.hints]
        known = figures if row.parts else [None] * (len(titles) + 3)
        return [row.name, row.path.relative_to(folder).as_posix(), *known, f"{row.note} {twice}".strip()]

    table = list(map(cells, rows))
    heads = ["name", "file", "total", "out of", *titles, "hints", "note"]
    return {head: [each[column] for each in table] for column, head in enumerate(heads)}


def save_marks(path: Path, lesson: Lesson, folder: Path, rows: Sequence[MarkedFile]) -> None:
    """As CSV. Raises `InputError` with the cause."""
    with replacing(path) as file:
        file.write(csv_bytes(write_csv(marks_table(lesson, folder, rows))))
