"""Reading answers, marking them, and keeping results out of sight."""

import math
from pathlib import Path

import pytest

from engine import InputError
from engine.document.files import load
from engine.exercises.answers import read_answer
from engine.exercises.clues import gives_away
from engine.exercises.documents import exercise_of_task, task_of_document
from engine.exercises.kinds import exercise_of_kind, kinds
from engine.exercises.masking import masked_lines
from engine.exercises.practice import Practice
from engine.exercises.results import worked_with
from engine.exercises.variants import variants
from engine.explain.lines import as_text
from engine.explain.notation import figure
from gui.shell.registry import VIEWS
from gui.tab.window import opening_workspace

EXAMPLES = sorted((Path(__file__).parents[3] / "resources" / "examples").glob("*.fitscope"))
SUMS = {"0,25": 0.25, "−1/4": -0.25, "25%": 0.25, "1 - 2 - 3": -4, "-2^2": -4, "8/4/2": 1, "1e-3": 0.001}
SUMS |= {"0.5 + 0.1·(−2)": 0.3, "√13": math.sqrt(13), "1/(1+e^-2)": 1 / (1 + math.exp(-2)), "log2(8)": 3}


@pytest.mark.parametrize("text", SUMS)
def test_answers_are_read(text):
    assert read_answer(text) == pytest.approx(SUMS[text])


@pytest.mark.parametrize(
    "text", ["", "two", "1 2", "(1", "1/0", "9^9^9", "sqrt(-1)", "inf", "1,200", "(" * 119, "1" * 200]
)
def test_other_text_is_refused(text):
    with pytest.raises(InputError):
        read_answer(text)


def attempt(kind, seed=3):
    practice = Practice.of_exercise(exercise_of_kind(kind, seed))
    return practice, {each.symbol: each for each in practice.questions.values()}


def test_slips_are_named_and_hints_come_in_stages():
    practice, asked = attempt("descent")
    old, rate = practice.exercise.task.job.learner.initial_weights[1], practice.exercise.task.job.learner.learning_rate
    slope, place = asked["g₁"].value, asked["w₁"].place
    assert "learning rate" in practice.enter(place, str(old - slope))
    assert practice.clue(place)[0] == "w₁ ← w₁ − η · g"
    assert "sign" in practice.enter(place, str(old + rate * slope))
    assert figure(rate) in practice.clue(place)[0] and practice.lit(place)
    assert figure(asked["w₁"].value) in practice.enter(place, "99")
    assert practice.tally() == {"shown": 1, "open": 7}


def test_marking_follows_a_slip_through_results_that_are_not_asked():
    practice, asked = attempt("least-squares")
    mean = asked["x̄"].value + 1
    practice.enter(asked["x̄"].place, str(mean))
    sxx = ((practice.exercise.task.job.dataset.inputs.values - mean) ** 2).sum()
    assert "method" in practice.enter(asked["S_xx"].place, str(sxx))
    assert "method" in practice.enter(asked["w₁"].place, f"{asked['S_xy'].value} / {sxx}")
    assert "not right" in practice.enter(asked["w₀"].place, "123")


def test_too_few_digits_cost_nothing():
    practice, asked = attempt("backpropagation")
    assert "digits" in practice.enter(asked["h₁"].place, f"{asked['h₁'].value:.2g}")
    assert not practice.entries[asked["h₁"].place].hints


@pytest.mark.parametrize("kind", kinds())
def test_rounding_every_line_to_three_digits_is_right(kind):
    for seed in range(10):
        practice, own = attempt(kind, seed)[0], {}
        for place, result in practice.results.items():
            value, work = result.value, result.formula.work
            if work:
                operands = []
                for exact, sources in zip(work.numbers(), result.sources, strict=True):
                    # A stump's gain can equal a weight by chance, but nobody would use it as one.
                    found = [each for each in sources if practice.results[each.place].formula.name != "gain"]
                    operands.append(found[-1].sign * own[found[-1].place] if found else float(f"{exact:.3g}"))
                value = worked_with(work, operands)
            own[place] = float(f"{value:.3g}")
        assert all(each.accepts(own[place]) for place, each in practice.questions.items()), seed


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_document_gives_variants_and_its_page_gives_nothing_away(path):
    task = task_of_document(load(path, opening_workspace(VIEWS)).snapshot)
    exercise = exercise_of_task(task)
    assert len({each.text() for each in variants(task, 3, 1)}) == 3
    practice = Practice(Practice.of_exercise(exercise).lines)
    for place, question in practice.questions.items():
        before = as_text([line for line in practice.lines if (0,) <= line.place < place[:2]])
        is_new = not gives_away(before, [question.value]) and not practice.results[place].row
        assert not (is_new and gives_away(as_text(masked_lines(practice)), [question.value])), question
        assert practice.enter(place, repr(question.value)) == "Right."
    assert practice.finished and not practice.hidden()
