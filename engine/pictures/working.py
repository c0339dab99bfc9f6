"""The lines of the Working page: those of a step, of "Why?", of the scores, or of the page in view."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from ..core import roles
from ..explain.explanation import Explanation
from ..explain.expression import Mark
from ..explain.lines import Line, TextLine, WorkingOptions, lines_of
from ..playback.frames import Scene
from .score_working import explain_scores
from .why import why

OPENING = (-1,)  # the place of the sentence, before the first section
_STEP = "THIS STEP"
_LEAST_GAP = 0.2  # seconds between two workings of a moving picture; nobody reads faster
_GAP_TO_WORK = 30  # the ratio of that time to the time that one takes to make, at least


# The heading and working of a page's own figures, given the selection. None while it has no figures to explain.
PageWorking = Callable[[Scene, Mark | None], tuple[str, Explanation] | None]


class Subject(NamedTuple):
    """What is worked out: the first there is of the prediction at `place`, the scores, the page and the step."""

    place: tuple[float, float] | None = None
    scores: bool = False
    focus: Mark | None = None
    page: PageWorking | None = None


@dataclass(frozen=True, eq=False)
class ShownWorking:
    subject: Subject
    options: WorkingOptions
    heading: str
    explanation: Explanation
    lines: tuple[Line, ...]  # the first is the sentence

    @property
    def is_of_step(self) -> bool:
        return self.heading == _STEP


def working_lines(scene: Scene, subject: Subject, options: WorkingOptions) -> ShownWorking:
    """While the picture moves quickly, the same answer is given again for a moment."""
    began = perf_counter()
    last, due = scene.memory.get(working_lines, (None, 0.0))
    if scene.hurried and began < due and (last.subject, last.options) == (subject, options):
        return last
    version = scene.job, scene.step.index, scene.phase, subject
    heading, explanation = scene.remember(_explained, version, lambda: _explained(scene, subject))
    lines = TextLine(OPENING, explanation.sentence), *lines_of(explanation.working().sections, options)
    shown, now = ShownWorking(subject, options, heading, explanation, lines), perf_counter()
    scene.memory[working_lines] = shown, now + max(_LEAST_GAP, _GAP_TO_WORK * (now - began))
    return shown


def _explained(scene: Scene, subject: Subject) -> tuple[str, Explanation]:
    if subject.place is not None:
        answer = why(scene, subject.place)
        return answer.heading, answer.explanation
    if subject.scores:
        return "THE SCORES", explain_scores(scene)
    if subject.page and (found := subject.page(scene, subject.focus)):
        return found
    if scene.phase:
        return _STEP, roles.explain_phase(scene.run, scene.step.state, scene.phase, subject.focus)
    return _STEP, scene.step.explain(subject.focus)
