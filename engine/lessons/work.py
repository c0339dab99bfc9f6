"""A student's work on a lesson: answers, scenes and the help that they took, and how each part of it went."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from ..errors import InputError
from ..exercises.answers import read_answer
from ..exercises.exercise import Exercise
from ..exercises.practice import Practice, TypedEntry, Verdict
from .lesson import Lesson, LessonPage
from .stage import Keys


class PartOutcome(StrEnum):
    """Of a question, a task or one gap of a practice problem. The better come first."""

    FIRST = "right first time"
    HINTED = "with a hint"
    RECORDED = "recorded"  # by a copy for students, which cannot judge it
    SHOWN = "shown"
    WRONG = "wrong"
    SKIPPED = "skipped"


class GapEntry(NamedTuple):
    """What was entered for one question of a practice problem."""

    text: str
    verdict: Verdict
    hints: int
    slips: int


@dataclass(frozen=True)
class PageWork:
    answer: str = ""  # to its question, as `LessonQuestion` describes
    answer_hinted: bool = False
    scene: Keys | None = None  # the latest, or once the page is done, the one that did it
    hinted: bool = False
    shown: bool = False  # Show me was pressed
    done: bool = False
    gaps: tuple[GapEntry, ...] = ()

    @property
    def is_settled(self) -> bool:
        """Whether its scene is the student's answer, which later changes in the window must not replace."""
        return self.done and self.scene is not None


@dataclass(frozen=True)
class Work:
    fingerprint: str  # the lesson's
    title: str  # the lesson's
    name: str = ""  # the student's
    pages: Mapping[int, PageWork] = field(default_factory=dict)  # by position
    stored: Mapping[str, str] = field(default_factory=dict)  # data that its scenes name and the lesson lacks

    @classmethod
    def on(cls, lesson: Lesson) -> "Work":
        return cls(lesson.fingerprint, lesson.title)

    def page(self, position: int) -> PageWork:
        return self.pages.get(position, PageWork())

    def with_page(self, position: int, page: PageWork, stored: Mapping[str, str]) -> "Work":
        pages = {**self.pages, position: page}
        used = [each.scene.get("stored") for each in pages.values() if each.scene]
        kept = {name: text for name, text in {**self.stored, **stored}.items() if name in used}
        return replace(self, pages=pages, stored=kept)

    @property
    def done(self) -> set[int]:
        return {position for position, page in self.pages.items() if page.done}


def gaps_of(practice: Practice) -> tuple[GapEntry, ...]:
    return tuple(GapEntry(each.text, each.verdict, each.hints, each.slips) for each in practice.entries.values())


def practice_with(exercise: Exercise, gaps: Iterable[GapEntry]) -> Practice:
    """The practice as the student left it."""
    practice = Practice.of_exercise(exercise)
    for place, gap in zip(list(practice.entries), gaps, strict=False):
        try:
            value = read_answer(gap.text)
        except InputError:
            value = None
        practice.entries[place] = TypedEntry(gap.text, value, gap.verdict, gap.hints, gap.slips)
    return practice


def _right(hinted: object) -> PartOutcome:
    return PartOutcome.HINTED if hinted else PartOutcome.FIRST


def _of_gap(gap: GapEntry) -> PartOutcome:
    others = {"open": PartOutcome.SKIPPED, "wrong": PartOutcome.WRONG, "shown": PartOutcome.SHOWN}
    return others.get(gap.verdict) or _right(gap.hints)


def outcomes(page: LessonPage, work: PageWork, for_students: bool) -> list[PartOutcome]:
    """One for each part of the page. It has none if it is only to be read, or was done before answers were kept."""
    if work == PageWork(done=True):
        return []
    if page.practice:
        return list(map(_of_gap, work.gaps)) or [PartOutcome.SKIPPED] * len(page.practice.questions)
    found = []
    if page.question:
        if not work.answer:
            found.append(PartOutcome.SKIPPED)
        elif for_students:
            found.append(PartOutcome.RECORDED)
        else:
            found.append(_right(work.answer_hinted) if page.question.accepts(work.answer) else PartOutcome.WRONG)
    if page.task:
        if work.shown:
            found.append(PartOutcome.SHOWN)
        elif not work.done:
            found.append(PartOutcome.SKIPPED)
        else:
            found.append(PartOutcome.RECORDED if for_students else _right(work.hinted))
    return found


def page_outcomes(lesson: Lesson, work: Work) -> dict[int, PartOutcome | None]:
    """The worst of each page that is done, by position. None for a page that has no outcome."""
    return {
        position: max(
            outcomes(page, work.page(position), lesson.for_students), key=list(PartOutcome).index, default=None
        )
        for position, page in enumerate(lesson.pages)
        if work.page(position).done
    }


def tally(lesson: Lesson, work: Work) -> Counter[PartOutcome]:
    parts = (outcomes(page, work.page(position), lesson.for_students) for position, page in enumerate(lesson.pages))
    return Counter(outcome for each in parts for outcome in each)
