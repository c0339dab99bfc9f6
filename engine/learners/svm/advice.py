"""What can go wrong with an SVM, judged from its training rows."""

import math
from collections.abc import Iterator

import numpy as np

from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import uneven_scales, value_remedy
from ...core.settings import MOST_ITERATIONS
from ...core.squares import squares
from ...explain.notation import figure, percent
from ...explain.notice import Notice, Remedy
from .algorithm import SVMRun, SVMState
from .kernels import Radial
from .model import SVMModel

_SAMPLE = 100


@roles.diagnose.register
def diagnose(run: SVMRun, state: SVMState, curves: Curves) -> Iterator[Notice]:
    if not state.stopped:
        return
    yield from uneven_scales(run)
    if state.stopped == "max_iter":
        longer = Remedy("Allow more steps", {"max_iter": min(10 * run.machine_limit, MOST_ITERATIONS)})
        softer = 100.0 if math.isinf(run.C) else max(run.learner.C / 10, 1e-9)
        sentence = f"The solver was stopped after {run.machine_limit:,} steps, before it found the best margin."
        yield Notice("unfinished", sentence, (longer, value_remedy("C", "C", softer)))
        return
    model = run.model(state)
    yield from _memorising(run, model)
    yield from _underfitting(run, state, model)


def _memorising(run: SVMRun, model: SVMModel) -> Iterator[Notice]:
    points = run.prepared
    if not isinstance(run.kernel, Radial) or len(points) < 20 or len(model.support) < 0.8 * len(points):
        return
    sample = points[:: max(len(points) // _SAMPLE, 1)]
    neighbours = run.kernel.sums(points, np.ones(len(points)), sample) - 1
    if np.median(neighbours) < 1 and run.learner.gamma != "scale":
        yield Notice(
            "islands",
            f"With γ = {figure(run.kernel.gamma)} a point hardly affects any other, so the model only memorises.",
            (Remedy("Fit γ to the data", {"gamma": "scale"}),),
            suspected=True,
        )


def _underfitting(run: SVMRun, state: SVMState, model: SVMModel) -> Iterator[Notice]:
    learner, target = run.learner, run.problem.target
    outputs = run.outputs(state, run.prepared)
    if model.classes is None:
        explained, spread = squares(target, outputs[:, 0]).r2, float(target.std())
        # A few outliers spoil R², but passing them by is no fault.
        typical = np.median(np.abs(target - outputs[:, 0])) > 0.5 * np.median(np.abs(target - np.median(target)))
        if explained is None or explained > 0.6 or not typical:
            return
        spread /= run.unit
        if learner.epsilon > spread:
            sentence = f"The tube (ε = {figure(learner.epsilon)}) is wider than the targets' spread, so it fits little."
            yield Notice("wide tube", sentence, (value_remedy("epsilon", "ε", spread / 10),))
            return
        shortfall, wanted = f"R² is only {figure(explained, 2)}", max(10 * learner.C, spread)
    else:
        wrong = model.loss(outputs, target)
        if wrong <= 0.4 * (1 - np.bincount(target).max() / len(target)):
            return
        shortfall, wanted = f"{percent(wrong)} of the training points are wrong", max(10 * learner.C, 1.0)
    if learner.kernel == "linear" and learner.C >= 0.1:
        sentence = f"A linear kernel cannot bend, and {shortfall}."
        yield Notice("straight", sentence, (Remedy("Use the RBF kernel", {"kernel": "rbf"}),), suspected=True)
        return
    limits = run.C * run.class_weight_by_row
    held = np.concatenate([np.abs(machine.betas) == limits[machine.support] for machine in model.machines])
    if len(held) and held.mean() > 0.6 and learner.C < 1e9:
        remedies = [value_remedy("C", "C", min(wanted, 1e9))]
        if isinstance(run.kernel, Radial):
            remedies.append(value_remedy("gamma", "γ", min(max(10 * run.kernel.gamma, 1e-12), 1e12)))
        elif learner.kernel == "poly" and not learner.coef0:
            remedies.append(Remedy("Add the lower powers", {"coef0": 1.0}))
        sentence = f"Most multipliers are held at C = {figure(learner.C)} and {shortfall}: the model may be too stiff."
        yield Notice("stiff", sentence, tuple(remedies), suspected=True)
