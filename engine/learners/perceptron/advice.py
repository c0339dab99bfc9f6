"""Why a perceptron does not settle, and what would help."""

from collections.abc import Iterator

import numpy as np

from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import rate_remedy, uneven_scales
from ...evaluation.separability import separable
from ...explain.notation import counted, figure
from ...explain.notice import Notice, Remedy
from ..mlp import MLP
from .algorithm import PerceptronRun, PerceptronState


@roles.diagnose.register
def diagnose(run: PerceptronRun, state: PerceptronState, curves: Curves) -> Iterator[Notice]:
    if not state.stopped:
        yield from uneven_scales(run)
        yield from _why_unfinished(run, state)
    if not run.first().weights.any() and not run.threshold:
        yield Notice(
            "zero start",
            "From all-zero weights the rate only rescales the weights: every rate gives the same lines.",
            (Remedy("Start at random", {"initial_weights": None}),),
        )


def _why_unfinished(run: PerceptronRun, state: PerceptronState) -> Iterator[Notice]:
    shape = "line" if run.prepared.shape[1] == 2 else "flat boundary"
    model = run.model(state)
    # Few real tables can be separated, so on those it is a fault only if something else does better.
    real_table = run.prepared.shape[1] > 2 and len(run.prepared) > 50
    for unit, targets in enumerate(run.targets.T > 0):
        pair = f"{model.class_name(0)} from {model.class_name(1)}"
        what = pair if run.layout[1] == 1 else f"{model.class_name(unit)} from the other classes"
        if separable(run.prepared, targets) is False:
            sentence = f"No {shape} separates {what}, so the perceptron can never settle."
            yield Notice("inseparable", sentence, (Remedy("Try the MLP", learner=MLP),), suspected=real_table)
            return
        if not run.learns_bias and separable(run.prepared, targets, run.threshold) is False:
            sentence = f"With the threshold fixed at {figure(run.threshold)}, no weights separate {what}."
            yield Notice("threshold", sentence, (Remedy("Learn a bias", {"threshold": None}),))
            return
    if run.ended(state):
        start, rate = run.first().weights, run.learner.learning_rate
        slow = np.abs(state.weights - start).max() < np.abs(start).max() + abs(run.threshold)
        cause = f"rate {figure(rate)} is too low to reach it" if slow else "the run ended before finding it"
        epochs = counted(run.learner.max_iter, "epoch")
        sentence = f"A {shape} exists that gets every point right, but {cause} in {epochs}."
        remedies = (rate_remedy(10 * rate),) if slow else ()
        yield Notice("slow" if slow else "unfinished", sentence, remedies, suspected=real_table)
