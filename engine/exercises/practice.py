"""A student's attempt at a working: what they have entered in each gap, and how it is marked."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal

from ..explain.expression import Mark
from ..explain.lines import EquationLine, Line, Place, TextLine, WorkingOptions, lines_of
from ..explain.notation import figure, rounded
from ..pictures.working import OPENING
from .answers import read_answer
from .clues import needs_its_work, numbers_in, work_in_symbols
from .exercise import Exercise, ExerciseQuestion
from .results import FAIR_DIGITS, Result, results_in, rounding_of, same, to_work_out, worked_with
from .slips import slip_in

RULE, OPERANDS, ANSWER = 1, 2, 3  # the stages of a hint
_MOST_READINGS = 500  # of a formula, with the student's own earlier values in it

# "method" is right for the student's own earlier slip.
Verdict = Literal["open", "wrong", "method", "right", "shown"]


@dataclass
class TypedEntry:
    text: str = ""
    value: float | None = None
    verdict: Verdict = "open"
    hints: int = 0  # the stage reached; each wrong answer adds one
    slips: int = 0

    @property
    def is_done(self) -> bool:
        return self.verdict not in ("open", "wrong")


class Practice:
    """`lines` are the whole working. Its gaps are the exercise's questions, or else every result that has work.

    `can_count` says that the data is short enough for the student to count its rows.
    """

    def __init__(
        self, lines: Sequence[Line], rate: float | None = None, exercise: Exercise | None = None, can_count: bool = True
    ) -> None:
        self.lines, self.exercise, self._rate = lines, exercise, rate
        self.results = results_in(lines)
        questions = (
            exercise.questions if exercise else [ExerciseQuestion.of(each, "") for each in to_work_out(self.results)]
        )
        self.questions = {each.place: each for each in sorted(questions, key=lambda each: each.place)}
        self.entries = {place: TypedEntry() for place in self.questions}
        self._can_count = can_count

    @classmethod
    def of_exercise(cls, exercise: Exercise) -> "Practice":
        lines = TextLine(OPENING, exercise.working.sentence), *lines_of(exercise.working.sections, WorkingOptions())
        return cls(lines, exercise.task.job.learner.value_for("learning_rate"), exercise)

    @property
    def finished(self) -> bool:
        return all(entry.is_done for entry in self.entries.values())

    def tally(self) -> Counter[str]:
        """How many gaps were right at "first" try, were "helped" by a hint, were "shown", or are still "open"."""

        def outcome(entry: TypedEntry) -> str:
            if not entry.is_done:
                return "open"
            return "shown" if entry.verdict == "shown" else "helped" if entry.hints else "first"

        return Counter(map(outcome, self.entries.values()))

    def next_gap(self, after: Place = ()) -> Place | None:
        """The next that is not done, going round to the start if need be."""
        waiting = [place for place, entry in self.entries.items() if not entry.is_done]
        return next((place for place in waiting if place > after), waiting[0] if waiting else None)

    def hidden(self) -> dict[Place, Result]:
        """The results whose true values must not be seen. One that is not asked for comes out with the next that is."""
        first = self.next_gap()
        if first is None:
            return {}
        done = max((place for place in self.entries if place < first), default=())
        worked = min((place for place, each in self.results.items() if each.formula.work), default=first)
        return {
            place: result
            for place, result in self.results.items()
            if place > done and place >= min(worked, *self.questions)
            if place not in self.entries or self.entries[place].verdict not in ("right", "shown")
        }

    # Marking

    def enter(self, place: Place, text: str) -> str:
        """Mark an answer, and say how it went. Raises `InputError`, and counts nothing, if it cannot be read."""
        entry, question, value = self.entries[place], self.questions[place], read_answer(text)
        if entry.is_done or (entry.verdict == "wrong" and entry.value == value):
            return ""
        if not question.accepts(value) and _is_rounded_too_far(value, question.value):
            return f"Close, but give at least {FAIR_DIGITS} significant digits."
        entry.text, entry.value = text.strip(), value
        if question.accepts(value):
            entry.verdict = "right"
            return "Right."
        if self._follows(self.results[place], value):
            entry.verdict = "method"
            return "Right in method: it follows from your earlier slip."
        entry.verdict = "wrong"
        entry.slips += 1
        return f"{slip_in(self.results[place], value, self._rate) or 'That is not right.'} {self.hint(place)}"

    def _follows(self, result: Result, answer: float) -> bool:
        tolerance = self.questions[result.place].tolerance
        return any(abs(answer - each) <= tolerance + 2 * rounding_of(each) for each in self._readings(result, {}))

    def _readings(self, result: Result, known: dict[Place, list[float]]) -> list[float]:
        """What its work comes to with the student's own values, which are carried through results not asked for."""

        def own(place: Place) -> list[float]:
            if place not in known:
                entry = self.entries.get(place)
                if entry is None:
                    known[place] = self._readings(self.results[place], known)[:1]
                else:
                    known[place] = [] if entry.value is None or entry.verdict in ("right", "shown") else [entry.value]
            return known[place]

        work = result.formula.work
        if work is None:
            return []
        choices = [
            list(dict.fromkeys([*(each.sign * value for each in sources[::-1] for value in own(each.place)), operand]))
            for operand, sources in zip(work.numbers(), result.sources, strict=True)
        ]
        values = (worked_with(work, operands) for operands in islice(product(*choices), _MOST_READINGS))
        return [value for value in values if not same(value, result.value)]

    # Hints

    def hint(self, place: Place) -> str:
        """Go on to the next stage, and say what it is."""
        entry = self.entries[place]
        if entry.is_done:
            return ""
        entry.hints += 1
        if entry.hints < ANSWER:
            return "Here is the rule." if entry.hints == RULE else "Here are its numbers."
        entry.verdict = "shown"
        return f"The answer is {figure(self.questions[place].value)}."

    def give_up(self) -> None:
        for entry in self.entries.values():
            if not entry.is_done:
                entry.verdict = "shown"

    def clue(self, place: Place) -> tuple[str, str]:
        """The mathematics and the remark that its hints have reached. Numbers that are not on the page come free."""
        stage, result, question = self.entries[place].hints, self.results[place], self.questions[place]
        formula, parts = result.formula, [question.symbol]
        if stage >= RULE:
            parts.append(formula.rule or self._stated_rule(result) or (_outline(result) if stage == RULE else ""))
        seen = numbers_in([line for line in self.lines if OPENING < line.place < place])
        if stage >= OPERANDS or (not self.exercise and needs_its_work(result, seen, self._can_count)):
            parts.append(work_in_symbols(result, self.results, self.hidden().keys() & self.entries.keys()))
        remark = question.words or result.row
        if stage >= RULE and formula.work is None:
            remark = f"{remark}: count them in the data"
        name, *sides = filter(None, parts)
        sign = " ← " if formula.assigns else " = "
        return name + sign + " = ".join(sides) if sides else name, remark

    def _stated_rule(self, result: Result) -> str:
        """The right side of a rule that its section states for all such results, as "s = …" does for s₁."""
        for line in reversed(self.lines):
            if isinstance(line, EquationLine) and not line.formula and result.place[:1] < line.place < result.place:
                name, _, rule = line.tokens[0].text.partition(" = ")
                if rule and re.fullmatch(rf"{re.escape(name)}(?:[₀-ₜ]*|[( ]\u2068.*|\(point.*)", result.formula.name):
                    return rule
        return ""

    def lit(self, place: Place) -> tuple[Mark, ...]:
        """Its operands in the picture, once its hints have reached them."""
        formula = self.results[place].formula
        marks = [formula.mark, *(each.mark for each in formula.work.operands())] if formula.work else []
        return tuple(filter(None, marks)) if self.entries[place].hints >= OPERANDS else ()


def _outline(result: Result) -> str:
    """For a formula that states no rule: the shape of its work, without the numbers."""
    tokens = result.formula.work.tokens(FAIR_DIGITS) if result.formula.work else ()
    return "".join("…" if token.role == "number" else token.text for token in tokens if token.role != "remark")


def _is_rounded_too_far(answer: float, value: float) -> bool:
    return rounding_of(value) > 0 and same(answer, rounded(value, FAIR_DIGITS - 1))


def summary(tally: Counter[str]) -> str:
    return f"{tally['first']:,} right first time, {tally['helped']:,} with a hint, {tally['shown']:,} shown"
