"""Why a perceptron does not settle, and what would help."""

from collections.abc import Iterator

import numpy as np

from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import rate_remedy, uneven_scales
from ...core.losses import misclassified
from ...evaluation.separability import separable
from ...explain.notation import counted, figure
from ...explain.notice import Notice, Remedy
from ..mlp import MLP
from .algorithm import PerceptronRun, PerceptronState

_MOST_LEAST_SQUARES_WORK = 300_000_000  # rows times inputs squared


@roles.diagnose.register
def diagnose(run: PerceptronRun, state: PerceptronState, curves: Curves) -> Iterator[Notice]:
    if run.learner.rule == "delta":
        yield from _delta_rule_faults(run, state)
        return
    if not state.stopped:
        yield from uneven_scales(run)
        yield from _why_unfinished(run, state)
    if not run.first().weights.any() and not run.threshold:
        yield Notice(
            "zero start",
            "From all-zero weights the rate only rescales the weights: every rate gives the same lines.",
            (Remedy("Start at random", {"initial_weights": None}),),
            is_book_practice=True,
        )


def _delta_rule_faults(run: PerceptronRun, state: PerceptronState) -> Iterator[Notice]:
    """The rule aims at the least squared error, so a run is judged against the least-squares weights."""
    if state.stopped == "converged" or not run.ended(state):
        return
    rate, inputs = run.learner.learning_rate, run.prepared
    if run.learns_bias:
        inputs = np.column_stack([inputs, np.ones(len(inputs))])
    roots = np.sqrt(run.class_weight_by_row)[:, None]  # to weigh a squared error by q is to scale its row by √q
    inputs = roots * inputs
    # A rate of 1 / ‖x‖² removes a sample's whole error, and one above twice that makes the error larger.
    full_rate = 1 / (float(np.vecdot(inputs, inputs).max()) or 1.0)
    steady = rate_remedy(min(full_rate, rate) / 10)
    if state.stopped == "diverged":
        yield from uneven_scales(run)
        sentence = f"At rate {figure(rate)} a correction overshoots by more than the error, so the weights ran away."
        yield Notice("diverged", sentence, (steady,))
        return
    if inputs.size * inputs.shape[1] > _MOST_LEAST_SQUARES_WORK:
        return
    best = np.linalg.lstsq(inputs, roots * (run.targets + run.threshold))[0].astype(float)
    cost, least = run.objective(state), run.cost(best.ravel())
    if cost > 1.5 * least + 0.02:
        yield from uneven_scales(run)
        gap = f"The {run.model(state).loss.name} ends at {figure(cost)}, but the best weights give {figure(least)}"
        if rate > full_rate / 4:
            sentence = f"{gap}: at rate {figure(rate)} each sample undoes the others."
            yield Notice("restless", sentence, (steady,), suspected=True)
        else:
            faster = rate_remedy(min(10 * rate, full_rate / 2))
            yield Notice("slow", f"{gap}: rate {figure(rate)} is too low to reach them.", (faster,), suspected=True)
    elif run.layout[1] == 1 and misclassified(run.outputs(state, run.prepared), run.problem.target):
        if separable(run.prepared, run.targets[:, 0] > 0, None if run.learns_bias else run.threshold):
            sentence = "The classes can be separated, but the delta rule lowers the squared error, not the mistakes."
            yield Notice("squares", sentence, (Remedy("Use the sign rule", {"rule": "sign"}),), suspected=True)
        else:
            sentence = "No flat boundary separates the classes, so some points stay wrong at the least squared error."
            yield Notice("inseparable", sentence, (Remedy("Try the MLP", learner=MLP),), suspected=True)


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
