"""What may be wrong with a kNN run: above all, its k."""

from collections.abc import Iterator

import numpy as np

from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import uneven_scales
from ...core.run import State
from ...explain.notation import counted, figure, percent
from ...explain.notice import Notice, Remedy
from .algorithm import KNNRun
from .leave_one_out import ErrorCurve
from .settings import MOST_NEIGHBOURS


@roles.diagnose.register
def diagnose(run: KNNRun, state: State, curves: Curves) -> Iterator[Notice]:
    yield from uneven_scales(run)
    rows, curve = len(run.prepared), run.error_curve
    if run.learner.n_neighbors > rows:
        sentence = f"k is {run.learner.n_neighbors:,}, but with {counted(rows, 'training point')} all of them vote."
        yield Notice("few points", sentence, (_use_k(max(rows // 4, 1)),))
    elif curve is not None:
        yield from _outvoted(run)
        yield from _poor_k(run, curve)


def _outvoted(run: KNNRun) -> Iterator[Notice]:
    if run.problem.classes is None or run.learner.weights != "uniform" or run.class_weights:
        return
    sizes = np.bincount(run.problem.target)
    size = int(sizes.min())
    if size * len(sizes) < run.k:
        name = run.problem.classes[sizes.argmin()]
        sentence = f"Class {name} has {counted(size, 'training point')}, so it can never win a vote of {run.k:,}."
        yield Notice("outvoted", sentence, (_use_k(size), Remedy("Vote by distance", {"weights": "distance"})))


def _poor_k(run: KNNRun, curve: ErrorCurve) -> Iterator[Notice]:
    now, best = curve.at(run.k), curve.at(curve.best)
    if run.problem.classes is None:
        clear, write = now > 1.25 * best + 0.03 * run.problem.target.std(), figure
    else:
        # More than luck: two standard errors, and several points.
        clear, write = now - best > max(2 * np.sqrt(now * (1 - now) / curve.tried), 0.03), percent  # type: ignore[assignment]
    if clear and curve.tried >= 20:
        kind, fault = ("small k", "follows the noise") if run.k < curve.best else ("large k", "blurs the pattern")
        sentence = (
            f"k = {run.k:,} {fault}: the leave-one-out error is {write(now)}, "
            f"against {write(best)} at k = {curve.best:,}."
        )
        yield Notice(kind, sentence, (_use_k(min(curve.best, MOST_NEIGHBOURS)),), suspected=True)


def _use_k(k: int) -> Remedy:
    return Remedy(f"Use k = {k:,}", {"n_neighbors": k})
