"""Ways down one cost, to be kept side by side on the Cost view: their names, and the five of the textbooks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..arrays import Floats
from ..core.learner import Learner
from ..errors import InputError
from ..explain.notation import rounded
from ..optimizers.descent import DescentRun
from ..optimizers.settings import descent_settings, method_name
from ..playback.frames import Job
from .pinning import titles

_MOMENTUM = 0.8
_MOST_BATCHES = 300  # in an epoch of the stochastic run
_POWER_STEPS, _SCOUTING_STEPS = 20, 10


def way_down(learner: Learner[Any]) -> Learner[Any]:
    """A learner that has this one's descent settings, where they apply, and the defaults for all else."""
    used = (each.name for each in descent_settings(learner) if each.applies(learner))
    return type(learner)(**{name: getattr(learner, name) for name in used})


def descending_like(learner: Learner[Any], way: Learner[Any]) -> Learner[Any]:
    """The learner with the descent settings of `way`. It has the same cost and the same first weights as before."""
    if way_down(learner) == way:
        return learner
    changed = learner.changed(**{each.name: getattr(way, each.name) for each in descent_settings(way)})
    unused = (each.name for each in descent_settings(changed) if not each.applies(changed))
    return changed.changed(**{name: getattr(learner, name) for name in unused})


def run_names(ways: Sequence[Learner[Any]]) -> list[str]:
    """Each one's method, with whatever sets it apart from the others of that method."""
    methods = [method_name(way) for way in ways]

    def name(way: Learner[Any], method: str) -> str:
        alike = [other for other, its in zip(ways, methods, strict=True) if its == method]
        apart = titles(alike)[alike.index(way)].split(" · ")[1:]
        return " · ".join(apart if apart and len(alike) == len(ways) else [method, *apart])

    return [name(way, method) for way, method in zip(ways, methods, strict=True)]


def classic_five(job: Job) -> list[Learner[Any]]:
    """Batch and stochastic descent, momentum, Adam and Newton's method, at rates that suit the cost at the start.

    Where Newton's method cannot be used, coordinate descent or L-BFGS takes its place.
    """
    solvers = next(each for each in descent_settings(job.learner) if each.name == "solver").kind.options()
    plain = job.learner.changed(solver="gd" if "gd" in solvers else "sgd", batch_size=None, momentum=0.0)
    rate_free, run = _without_a_rate(job, [each for each in ("newton", "cd", "lbfgs") if each in solvers])
    first = run.first()
    with np.errstate(all="ignore"):
        flattest, steepest = _curvatures(run, first.parameters)
        distance = np.abs(run.advance(first, _SCOUTING_STEPS).parameters - first.parameters).max()
        longest_row = np.einsum("ij,ij->i", run.inputs, run.inputs).max()
    # Above 1/steepest, steps cross a narrow valley, and above 2/steepest they climb out of it.
    rate = min(1.8 / steepest, 0.35 / flattest)
    batch = -(-len(run.inputs) // _MOST_BATCHES)
    five = [
        plain.changed(learning_rate=_rate(rate)),
        plain.changed(solver="sgd", batch_size=batch, learning_rate=_rate(min(rate / 3, batch / (longest_row or 1)))),
        plain.changed(momentum=_MOMENTUM, learning_rate=_rate(rate / 3)),
        plain.changed(solver="adam", learning_rate=_rate(_downhill_stride(run, first.parameters, distance / 12))),
        rate_free,
    ]
    return [way_down(each) for each in five]


def _without_a_rate(job: Job, solvers: Sequence[str]) -> tuple[Learner[Any], DescentRun[Any]]:
    """The learner with the first of these solvers that takes the job, and its run."""

    def begun(solver: str) -> tuple[Learner[Any], DescentRun[Any]]:
        learner = job.learner.changed(solver=solver)
        run = Job(learner, job.dataset, job.origin).begin()
        assert isinstance(run, DescentRun)
        return learner, run

    for solver in solvers[:-1]:
        with suppress(InputError):
            return begun(solver)
    return begun(solvers[-1])


def _downhill_stride(run: DescentRun[Any], at: Floats, stride: float) -> float:
    """Adam's first step moves every weight by its rate. Halve `stride` until such a step lowers the cost."""
    signs, cost = np.sign(run.gradient(at, run.inputs, run.targets)), run.cost(at)
    with np.errstate(all="ignore"):
        lowering = (each for each in stride / 2.0 ** np.arange(40) if run.cost(at - each * signs) < cost)
        return float(next(lowering, stride))


def _rate(value: float) -> float:
    return rounded(min(value, 1e6), 2) if value > 0 else 0.1


def _curvatures(run: DescentRun[Any], at: Floats) -> tuple[float, float]:
    """Estimates of the cost's least and greatest curvature here, from differences of its gradient."""
    nudge = 1e-5 * (1 + float(np.linalg.norm(at)))

    def gradient(parameters: Floats) -> Floats:
        """Without the part that an L1 penalty may have in it, which jumps at 0."""
        corners = 0.0 if run.schedule.proximal else run.l1 * np.sign(parameters)
        return run.gradient(parameters, run.inputs, run.targets) - corners

    def bend(direction: Floats) -> Floats:
        return (gradient(at + nudge * direction) - here) / nudge

    here = gradient(at)
    steepest = _largest_eigenvalue(bend, len(at)) or 1.0
    flattest = steepest - _largest_eigenvalue(lambda direction: steepest * direction - bend(direction), len(at))
    return max(flattest, 1e-9 * steepest), steepest


def _largest_eigenvalue(times: Callable[[Floats], Floats], size: int) -> float:
    """The size of that of the matrix which `times` multiplies by, found by power iteration."""
    vector: Floats = np.random.default_rng(0).normal(size=size)
    for _ in range(_POWER_STEPS):
        vector = times(vector / (np.linalg.norm(vector) or 1.0))
    return float(np.linalg.norm(vector))
