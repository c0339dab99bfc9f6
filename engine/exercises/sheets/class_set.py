"""What a lecturer asks for, and the variants that it gives."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...explain.lines import Line, TextLine
from ...pictures.working import OPENING
from ..exercise import Exercise, ExerciseTask
from ..variants import variants
from .figures import Figure, figure_of

USUAL_VARIANTS, MOST_VARIANTS, MOST_SEED = 30, 1000, 999_999
SHEETS, SOLUTIONS, ANSWERS, MOODLE = FILES = "sheets.pdf", "solutions.pdf", "answers.csv", "moodle.xml"


class Variant(NamedTuple):
    """One student's problem, with all that the files show of it."""

    number: int  # from 1
    student: str  # empty without a list of students
    title: str
    exercise: Exercise
    statement: list[Line]
    solution: list[Line]
    figure: Figure | None


@dataclass(frozen=True)
class ClassSet:
    source: str | ExerciseTask  # a kind's name, or a document's task
    count: int
    seed: int
    students: tuple[str, ...] = ()  # none, or one for each variant
    title: str = ""  # in place of the kind's or the learner's

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MOST_VARIANTS:
            raise InputError(f"There can be from 1 to {MOST_VARIANTS:,} variants, not {self.count:,}.")

    def variants(self) -> Iterator[Variant]:
        """Each is made when it is asked for. Raises `InputError` if there cannot be so many."""
        exercises = variants(self.source, self.count, self.seed)
        for at in range(self.count):
            with np.errstate(all="ignore"):
                exercise = next(exercises)
                solution = [TextLine(OPENING, exercise.working.sentence), *exercise.working.lines()]
            student, title = self.students[at] if self.students else "", self.title or exercise.title
            yield Variant(at + 1, student, title, exercise, exercise.statement_lines(), solution, figure_of(exercise))


def fresh_seed() -> int:
    """Whoever knows the seed can make the solutions, so there is no usual one."""
    return 1 + secrets.randbelow(MOST_SEED)
