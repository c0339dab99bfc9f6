"""What may be wrong with a kNN run: above all, its k."""

from collections.abc import Iterator

import numpy as np

from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import uneven_scales
from ...core.run import State
from ...data.dataset import Dataset
from ...evaluation.scoring import LOG_LOSS
from ...explain.notation import counted, figure, percent
from ...explain.notice import Notice, Remedy
from .algorithm import KNNRun
from .settings import MOST_NEIGHBOURS


@roles.diagnose.register
def diagnose(run: KNNRun, state: State, curves: Curves) -> Iterator[Notice]:
    yield from uneven_scales(run)
    rows = len(run.prepared)
    if run.learner.n_neighbors > rows:
        sentence = f"k is {run.learner.n_neighbors:,}, but with {counted(rows, 'training point')} all of them vote."
        yield Notice("few points", sentence, (_use_k(max(rows // 4, 1)),))
    else:
        yield from _outvoted(run)


def _outvoted(run: KNNRun) -> Iterator[Notice]:
    if run.problem.classes is None or run.learner.weights != "uniform" or run.class_weights:
        return
    sizes = np.bincount(run.problem.target)
    size = int(sizes.min())
    if size * len(sizes) < run.k:
        name = run.problem.classes[sizes.argmin()]
        sentence = f"Class {name} has {counted(size, 'training point')}, so it can never win a vote of {run.k:,}."
        yield Notice("outvoted", sentence, (_use_k(size), Remedy("Vote by distance", {"weights": "distance"})))


@roles.diagnose_by_score.register
def poor_k(run: KNNRun, dataset: Dataset) -> Iterator[Notice]:
    """From the curve that Choose k draws."""
    curve = run.curve_for(dataset) if run.learner.n_neighbors <= len(run.prepared) else None
    if curve is None or curve.tried < 20:
        return
    now, best, scoring = curve.at(run.k), curve.at(curve.best), curve.scoring
    if run.problem.classes is None:
        clear = now > 1.25 * best + 0.03 * float(run.problem.target.std())
    elif scoring is LOG_LOSS:
        clear = now > 1.25 * best + 0.03
    else:
        # More than luck: two standard errors, and several points.
        clear = now - best > max(2 * np.sqrt(now * (1 - now) / curve.tried), 0.03)

    def write(error: float) -> str:
        if scoring:
            return scoring.write(scoring.error(error))
        return figure(error) if run.problem.classes is None else percent(error)

    if clear:
        kind, fault = ("small k", "follows the noise") if run.k < curve.best else ("large k", "blurs the pattern")
        sentence = (
            f"k = {run.k:,} {fault}: the leave-one-out {scoring.name if scoring else 'error'} is {write(now)}, "
            f"against {write(best)} at k = {curve.best:,}."
        )
        yield Notice(kind, sentence, (_use_k(min(curve.best, MOST_NEIGHBOURS)),), suspected=True)


def _use_k(k: int) -> Remedy:
    return Remedy(f"Use k = {k:,}", {"n_neighbors": k})
