"""Why a logistic run failed. The cost is a single bowl, so a run can be judged against its true bottom."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import STANDARDISE, overfitting, rate_remedy, uneven_scales
from ...core.settings import MOST_ITERATIONS
from ...evaluation.scores import confusion
from ...evaluation.separability import separable
from ...explain.notation import counted, figure, percent
from ...explain.notice import Notice, Remedy
from ...optimizers.descent import DescentState
from ...optimizers.settings import takes_batches
from ...pausing import pause_point
from ..mlp import MLP
from .algorithm import LogisticRun, all_right
from .model import UNBOUNDED, LogisticModel

_MOST_TERMS_TESTED = 60  # a linear programme has no pause points
_POOR_ACCURACY = 0.9
_FAR_FROM_ZERO = 100.0  # in deviations


@roles.diagnose.register
def diagnose(run: LogisticRun, state: DescentState, curves: Curves) -> Iterator[Notice]:
    learner = run.learner
    scales = [] if learner.standardize else [*uneven_scales(run), *_far_from_zero(run)][:1]
    yield from scales
    if state.stopped == "diverged":
        sentence = f"Rate {figure(learner.learning_rate)} is too high: the weights ran away, so the run stops."
        yield Notice("diverged", sentence, (_lower_rate(run),))
        return
    if math.isinf(learner.C):
        yield from _unbounded(run, state)
    penalty = Remedy("Strengthen the penalty", {"C": max(min(learner.C / 10, 1.0), 1e-12)})
    simpler = [Remedy("Lower the degree", {"degree": (learner.degree + 1) // 2})] if learner.degree > 1 else []
    yield from overfitting(curves, penalty, *simpler)
    if run.ended(state) and not scales:
        yield from list(_short_of_the_bottom(run, state, curves)) or _poor_fit(run, state, curves)


def _far_from_zero(run: LogisticRun) -> Iterator[Notice]:
    for feature, column in zip(run.schema.preparation.features, run.prepared.T, strict=True):
        pause_point()
        spread = np.std(column - column[0])
        if feature.level is None and spread > 0 and abs(column.mean()) > _FAR_FROM_ZERO * spread:
            sentence = f"{feature.name} lies far from 0 for its spread, so its weight and the bias fight each other."
            yield Notice("scales", sentence, (STANDARDISE,))


def _boundary(run: LogisticRun) -> str:
    if run.learner.degree > 1:
        return f"curve of degree {run.learner.degree}"
    return {1: "threshold", 2: "line"}.get(run.terms.width, "flat boundary")


def _unbounded(run: LogisticRun, state: DescentState) -> Iterator[Notice]:
    if cause := _separation(run, run.model_at(state.parameters)):
        yield Notice("separable", f"{cause}, so {UNBOUNDED}.", (Remedy("Add a penalty", {"C": 1.0}),))


def _separation(run: LogisticRun, model: LogisticModel) -> str | None:
    """Some way of growing the weights that helps a row and harms none, in words."""
    target, columns = run.problem.target, run.inputs[:, :-1]
    if all_right(model, run.prepared, target):
        return f"A {_boundary(run)} gets every training point right"
    for label in range(run.shape[1]):
        pause_point()
        name, inside = model.class_name(label), target == label
        rest = model.class_name(1) if run.shape[1] == 1 else "the other classes"
        if len(run.terms) <= _MOST_TERMS_TESTED and separable(columns, inside):
            return f"A {_boundary(run)} separates {name} from {rest}"
        # Ties are enough: a level of a category may occur in one class only.
        own, others = columns[inside], columns[~inside]
        own_low, own_high, low, high = own.min(axis=0), own.max(axis=0), others.min(axis=0), others.max(axis=0)
        apart = ((own_low >= high) & (own_high > low)) | ((own_high <= low) & (own_low < high))
        if apart.any():
            return f"Apart from ties, {model.term_names[apart.argmax()]} separates {name} from {rest}"
    return None


def _solved(run: LogisticRun, **changes: Any) -> tuple[LogisticRun, DescentState]:
    """The same problem and scaling, taken to the bottom of its bowl."""
    learner = run.learner.changed(solver="lbfgs", tol=1e-4, max_iter=300, **changes)
    other = LogisticRun(learner, run.problem, run.start_at(np.zeros(len(run.penalised))))
    return other, other.finish()


def _stable_rate(run: LogisticRun) -> float:
    """Plain descent on all rows lowers the cost at any rate below this."""
    direction, size = np.linspace(1, 2, run.shape[0]), 1.0
    for _ in range(12):  # power iteration, for the largest eigenvalue of XᵀX/m
        pause_point()
        direction = (run.class_weight_by_row * (run.inputs @ direction)) @ run.inputs / len(run.inputs)
        size = float(np.abs(direction).max()) or 1.0
        direction /= size
    return 2 / (size / (4 if run.shape[1] == 1 else 2) + run.schedule.l2 / len(run.inputs))


def _lower_rate(run: LogisticRun) -> Remedy:
    return rate_remedy(
        min(run.learner.learning_rate / 5, 0.3 if run.learner.solver == "adam" else _stable_rate(run) / 2)
    )


def _short_of_the_bottom(run: LogisticRun, state: DescentState, curves: Curves) -> Iterator[Notice]:
    learner, cost = run.learner, run.objective(state)
    if learner.solver in ("lbfgs", "newton") and np.abs(state.memory.gradient).max() <= 1e-3:
        return
    solved, bottom = _solved(run)
    lowest = solved.objective(bottom)
    gap, whole_way = cost - lowest, math.log(run.problem.class_count) - lowest
    if gap <= max(0.1 * whole_way, 0.01):
        return
    rate, where = learner.learning_rate, f"the cost is {figure(cost, 3)}, and could be {figure(lowest, 3)}"
    if takes_batches(learner):
        ceiling = 1.0 if learner.solver == "adam" else _stable_rate(run)
        late = curves.train_loss[len(curves) // 2 :]
        jumpy = len(late) > 3 and np.mean(np.diff(late) > 0.01 * gap) > 0.25
        if jumpy or rate > ceiling:
            sentence = f"Rate {figure(rate)} is too high: the steps overshoot, so {where}."
            yield Notice("overshooting", sentence, (_lower_rate(run),))
            return
        if rate < ceiling / 6:
            sentence = f"Rate {figure(rate)} is too low to arrive: {where}."
            yield Notice("slow", sentence, (rate_remedy(ceiling / 3),))
            return
    remedies = []
    if takes_batches(learner):
        remedies.append(Remedy("Use coordinate descent" if learner.l1_ratio else "Use L-BFGS", {"solver": "lbfgs"}))
    if state.stopped and learner.tol and learner.tol > 1e-6:
        remedies.append(Remedy("Lower the tolerance", {"tol": 1e-6}))
    elif not state.stopped:
        remedies.append(Remedy("Train longer", {"max_iter": min(10 * learner.max_iter, MOST_ITERATIONS)}))
    if not learner.standardize:
        remedies.append(STANDARDISE)
    steps = counted(state.index // run.steps_per_epoch, run.units.largest)
    yield Notice("unfinished", f"The run ended early: after {steps} {where}.", tuple(remedies))


def _poor_fit(run: LogisticRun, state: DescentState, curves: Curves) -> Iterator[Notice]:
    learner, target, model = run.learner, run.problem.target, run.model_at(state.parameters)
    accuracy, loss = float(curves.train_score[-1]), float(curves.train_loss[-1])
    shares = np.bincount(target, run.class_weight_by_row) / len(target)
    unsure = loss >= -0.8 * shares @ np.log(shares)  # hardly surer than the class shares alone
    if accuracy >= _POOR_ACCURACY and not unsure:
        return
    if learner.C < 1e4:
        freer = max(100 * learner.C, 1.0)
        solved, bottom = _solved(run, C=freer)
        freed = np.mean(solved.outputs(bottom, solved.prepared).argmax(axis=1) == target)
        if solved.objective(bottom) < 0.7 * loss and (unsure or freed > accuracy + 0.08):
            sentence = f"At C = {figure(learner.C)} the penalty holds the weights too small to fit these points."
            yield Notice("penalty", sentence, (Remedy(f"Use C = {figure(freer)}", {"C": freer}),), suspected=not unsure)
            return
    if accuracy >= _POOR_ACCURACY or len(run.terms) > _MOST_TERMS_TESTED:
        return
    predicted, count = model.outputs(run.prepared).argmax(axis=1), run.problem.class_count
    mistakes = confusion(target, predicted, count) * (1 - np.eye(count))
    first, second = sorted(divmod(int(mistakes.argmax()), count))
    pair = (target == first) | (target == second)
    if separable(run.inputs[pair, :-1], target[pair] == second) is False:
        degrees = [degree for degree in (learner.degree + 2, learner.degree + 1) if run.allows(degree)]
        curved = [Remedy(f"Use degree {degree}", {"degree": degree}) for degree in degrees[:1]]
        yield Notice(
            "inseparable",
            f"No {_boundary(run)} separates {model.class_name(first)} from {model.class_name(second)}, "
            f"and the run ends with only {percent(accuracy)} of the training points right.",
            (*curved, Remedy("Try the MLP", learner=MLP)),
            suspected=True,
        )
