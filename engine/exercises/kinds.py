"""Problems that are made from a kind and a seed. The same two give the same problem on every machine."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np

from .. import LEARNERS
from ..core import roles
from ..core.problem_kinds import Ask, Draft, ProblemKind
from ..data.dataset import Dataset
from ..data.example_rows import Examples
from ..data.inputs import Inputs
from ..data.opening import opening_projection
from ..errors import InputError
from ..explain.lines import WorkingOptions, lines_of
from ..explain.notation import without_quoting
from ..playback.frames import Job
from .exercise import Exercise, ExerciseQuestion, ExerciseTask, statement_of
from .results import Result, results_in


@cache
def kinds() -> dict[str, ProblemKind]:
    """By name, in the order of the window's tabs."""
    return {kind.name: kind for learner in LEARNERS for kind in roles.problem_kinds(learner())}


def exercise_of_kind(name: str, seed: int) -> Exercise:
    """Raises `InputError` if there is no such kind."""
    if name not in kinds():
        raise InputError(f"There is no kind of problem called “{name[:60]}”. The kinds are {', '.join(kinds())}.")
    kind, random, draft = kinds()[name], Random(f"{name} {seed}"), None
    while draft is None:
        draft = kind.draw(random)
    dataset = _dataset(draft, f"{kind.title}, problem {seed}")
    task = ExerciseTask(Job(draft.learner, dataset), draft.step, _query(draft, dataset), draft.scores)
    scene = task.scene()
    working = task.working(scene)
    results = list(results_in(lines_of(working.sections, WorkingOptions())).values())
    questions = tuple(ExerciseQuestion.of(_found(ask, results), ask.words, ask.symbol) for ask in draft.asked)
    return Exercise(name, seed, kind.title, task, scene, statement_of(draft.text, dataset), questions, working)


def _found(ask: Ask, results: list[Result]) -> Result:
    """A weight's old value may have the same name as its update, but it has no work."""
    named = [each for each in results if without_quoting(each.formula.name) == ask.name]
    return ([each for each in named if each.formula.work] or named)[ask.nth]


def _dataset(draft: Draft, source: str) -> Dataset:
    *names, target = draft.table
    problem = draft.learner.problem({name: draft.table[name] for name in names}, draft.table[target])
    training = np.zeros(len(problem), bool)
    dataset = Dataset(
        problem.inputs, problem.target, problem.class_names, training, target, source=source, by_hand=True
    )
    return replace(dataset, projection=opening_projection(dataset))


def _query(draft: Draft, dataset: Dataset) -> Inputs | None:
    if not draft.query:
        return None
    examples = Examples.none_for(dataset).with_usual_row(dataset)
    for position, value in enumerate(draft.query):
        examples = examples.with_typed(0, position, str(value), dataset, {})
    return examples.inputs
