"""Many problems that differ in their numbers, but are alike in difficulty: one for each student of a class."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count
from random import Random

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..pausing import pause_point
from .documents import exercise_of_task
from .exercise import Exercise, ExerciseTask
from .kinds import exercise_of_kind
from .results import same

SEEDS_APART = 100_000  # between the problems of one class's seed and the next's
_MOST_MISSES = 300  # in a row, before a document is taken to have no more variants


def variants(source: str | ExerciseTask, number: int, seed: int, title: str = "") -> Iterator[Exercise]:
    """So many different problems, of a kind or like a document's. Asking for more leaves the first ones as they were.

    Raises `InputError` if there cannot be so many.
    """
    model = None if isinstance(source, str) else exercise_of_task(source, title)
    seen: set[str] = set()
    misses, seeds = 0, count(seed * SEEDS_APART + 1)
    while len(seen) < number:
        pause_point()
        exercise = _like(model, next(seeds)) if model else exercise_of_kind(str(source), next(seeds))
        if exercise and (text := exercise.text()) not in seen:
            seen.add(text)
            misses = 0
            yield exercise
        elif (misses := misses + 1) > _MOST_MISSES:
            raise InputError(
                f"Only {len(seen):,} different problems like this one were found, but {number:,} are needed. "
                "Add rows or inputs to its table, or use a kind of problem."
            )


def _like(model: Exercise, seed: int) -> Exercise | None:
    """The same problem on data that is moved a little. None if that makes it longer, shorter or duller."""
    random, job = Random(f"variant {seed}"), model.task.job
    dataset, inputs = job.dataset, job.dataset.inputs
    columns = [
        _moved(column, bool(levels), random) for column, levels in zip(inputs.values.T, inputs.levels, strict=True)
    ]
    target = dataset.target if dataset.classes else _moved(dataset.target, False, random)
    dataset = replace(
        dataset, inputs=replace(inputs, values=np.column_stack(columns)), target=target, original=None, recipe=None
    )
    try:
        exercise = exercise_of_task(replace(model.task, job=replace(job, dataset=dataset)), model.title, seed)
    except InputError:
        return None
    is_alike = len(exercise.questions) == len(model.questions) and _coincidences(exercise) <= _coincidences(model) + 1
    return exercise if is_alike and model.task.step in (None, exercise.scene.step.index) else None


def _coincidences(exercise: Exercise) -> int:
    """Answers that are 0 or equal are the signs of a tie, or of a step in which nothing happens."""
    values = [0.0, *(question.value for question in exercise.questions)]
    return sum(same(one, other) for one, other in combinations(values, 2))


def _moved(column: Array, are_labels: bool, random: Random) -> Array:
    """Labels, and numbers such as 0 and 1, change places. Other numbers move by a few of their last digit."""
    values, known = column.tolist(), column[~np.isnan(column)].tolist()
    are_flags = len(known) > 2 and len(set(known)) == 2 and set(known) <= {-1, 0, 1}
    if are_labels or are_flags or not known:
        return np.array(random.sample(values, len(values)))
    exact = [Fraction(f"{value:.6g}") for value in known]
    unit = next(Fraction(1, 10**n) for n in count() if all((value * 10**n).denominator == 1 for value in exact))
    unit *= max((max(exact) - min(exact)) // (10 * unit), 1)
    reach = 1 if len(known) > 4 else 2 if len(known) > 1 else 9
    moved = [value + random.randint(-reach, reach) * unit for value in exact]
    result = column.astype(float)
    # Counts and sizes stay positive.
    result[~np.isnan(column)] = [float(abs(value) if min(exact) >= 0 else value) for value in moved]
    return result
