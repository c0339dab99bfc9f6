"""What the perceptron's tab draws."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...data.viewport import Viewport
from ...pictures.lines import Line, canvas_line
from ...pictures.why import example_at
from ...playback.frames import Scene
from .algorithm import PerceptronRun, PerceptronState
from .decimals import add
from .explain.sample import WorkedSample, asked_sample, step_sample


@dataclass(frozen=True)
class Boundaries:
    """The line of each unit on the canvas."""

    now: list[Line | None]
    former: list[Line | None]  # before the latest change, for the units that it moved


def boundaries(scene: Scene, viewport: Viewport) -> Boundaries:
    run, state, threshold = scene.run, scene.step.state, scene.step.model.threshold
    assert isinstance(run, PerceptronRun)

    def line(column: Floats) -> Line | None:
        return canvas_line(scene, viewport, column[:-1], column[-1] - threshold)

    former = _weights_before_latest_mistake(run, state)
    moved = (former != state.weights).any(axis=0)
    return Boundaries(
        [line(column) for column in state.weights.T],
        [line(column) if changed else None for column, changed in zip(former.T, moved, strict=True)],
    )


def _weights_before_latest_mistake(run: PerceptronRun, state: PerceptronState) -> Floats:
    is_delta = run.learner.rule == "delta"  # every step corrects, and only the latest error is known
    step = state.index if is_delta else int(state.last_mistakes.max())
    if step == 0:
        return state.weights
    row = run.row_of(step)
    directions = np.where(run.targets[row] > 0, 1.0, -1.0)
    errors = state.errors if is_delta else np.where(state.last_mistakes == step, directions, 0.0)
    changes = np.outer(np.append(run.prepared[row], run.learns_bias), run.rates[row] * errors)
    return np.where(errors != 0, add(state.weights, -changes, run.scale), state.weights)


def current_sample(scene: Scene, asked: tuple[float, float] | None) -> WorkedSample | None:
    """The place of "Why?" if there is one, or else what the step learned from."""
    run, step = scene.run, scene.step
    assert isinstance(run, PerceptronRun)
    if asked:
        return asked_sample(step.model, step.model.prepare(example_at(scene, asked))[0])
    return None if step.before is None else step_sample(run, step.state)


def weights_through(run: PerceptronRun, weights: Floats, unit: int, grips: Floats) -> Floats | None:
    """The parameters after one unit's line is laid through two places. None if no such weights exist."""
    matrix = weights.reshape(run.layout).copy()
    x, y = grips[1] - grips[0]
    if not run.learns_bias and run.threshold:
        if abs(np.linalg.det(grips)) <= 1e-6 * np.abs(grips).max() ** 2:
            return None
        matrix[:, unit] = np.linalg.solve(grips, np.full(2, run.threshold))
    elif x or y:
        # Only the direction matters, so the weights keep their size.
        normal = np.array([-y, x]) / np.hypot(x, y) * np.hypot(*matrix[:2, unit])
        matrix[:, unit] = np.append(normal, -normal @ grips[0])[: run.layout[0]]
    return np.array([float(f"{weight:.4g}") for weight in matrix.ravel()])
