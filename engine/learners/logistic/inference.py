"""The uncertainty of a logistic regression of two classes. At the weights of greatest likelihood:

    Cov(w) = (XᵀVX)⁻¹        V is diagonal, with each row's p·(1 − p)

This is an approximation, which improves with the number of rows.
"""

import math
from functools import partial

import numpy as np

from ...arrays import Floats
from ...core.heads import sigmoid
from ...data.labels import MISSING_LABEL
from ...data.problem import Problem
from ...explain.notice import Notice, Remedy
from ...pausing import pause_point
from ..linear.uncertainty.design import Design, triangle_of
from ..linear.uncertainty.inference import Inference, Source, at_degree, standard_errors
from ..linear.uncertainty.refusal import UNFINISHED, NoSummary, penalised, short_of_the_best
from ..linear.uncertainty.summary import LogisticSummary
from .model import LogisticModel
from .settings import LogisticRegression

_PENALISED = penalised("C = ∞", Remedy("Remove the penalty", {"C": math.inf}))
_WEIGHTED = Notice(
    "class weights",
    "Class weights count some rows more than once, so the usual standard errors would be wrong.",
    (Remedy("Remove the class weights", {"class_weight": None}),),
)
_MANY_CLASSES = Notice("classes", "Standard errors are given for two classes, and these data have more.")
_FINISH = Remedy("Use Newton's method", {"solver": "newton", "l1_ratio": 0.0, "tol": 1e-8, "max_iter": 100})
_NO_BEST = "so the best coefficients are infinite and have no standard errors"
# How far the model's probabilities may be from the best ones (root mean square).
_NEAR_IF_CONVERGED, _NEAR_OTHERWISE = 5e-3, 1e-5
_MOST_NEWTON_STEPS = 200
_FLAT = 1e-6  # the root of a curvature, which is at most ½ on the columns of Q


def summary_source(learner: LogisticRegression, problem: Problem, ended: bool) -> Source[LogisticSummary]:
    if problem.class_count > 2:
        return _MANY_CLASSES
    if learner.class_weight:
        return _WEIGHTED
    if not math.isinf(learner.C):
        return _PENALISED
    return partial(_infer, problem) if ended else UNFINISHED


def _infer(problem: Problem, model: LogisticModel, per_year: bool) -> Inference[LogisticSummary]:
    signs = 2.0 * problem.target - 1

    def fit(degree: int) -> tuple[Design, Floats, Floats]:
        design = Design(model.schema.preparation, problem.inputs, degree, per_year)
        return design, *_most_likely(design, signs)

    design, weights, root = at_degree(fit, model.terms.degree, [1] if model.terms.degree > 1 else [])
    scores = design.q @ weights
    gaps = model.outputs(model.prepare(problem.inputs))[:, 1] - sigmoid(scores)
    if not np.sqrt(np.mean(gaps**2)) <= (_NEAR_IF_CONVERGED if model.status == "converged" else _NEAR_OTHERWISE):
        raise short_of_the_best(_FINISH)
    counts = np.bincount(problem.target)
    summary = LogisticSummary(
        names=design.names,
        coefficients=design.to_user_units @ weights,
        standard_errors=standard_errors(design, root),
        rows=len(problem),
        references=design.references,
        notes=design.notes(),
        positive=model.class_name(1),
        deviance=_deviance(signs * scores),
        null_deviance=float(-2 * counts @ np.log(counts / len(problem))),
    )
    return Inference(problem, design, weights, root, summary)


def _deviance(margins: Floats) -> float:
    """A margin is the log odds of a row's own class."""
    return 2 * float(np.logaddexp(0, -margins).sum())


def _most_likely(design: Design, signs: Floats) -> tuple[Floats, Floats]:
    """The best weights on Q, by Newton's method, and the root of their covariance. `signs` are the classes, as ±1.

    Where the classes can be separated, even in part, the steps never shrink, and the likelihood flattens along them.
    """
    q = design.q
    weights, margins = np.zeros(q.shape[1]), np.zeros(len(q))
    arrived = False
    for _ in range(_MOST_NEWTON_STEPS):
        pause_point()
        misses = sigmoid(-margins)
        _, sizes, directions = np.linalg.svd(triangle_of(q, np.sqrt(misses * sigmoid(margins))))
        if sizes[-1] < _FLAT:
            break
        root = directions.T / sizes
        if arrived:
            return weights, root
        step = root @ ((signs * misses) @ q @ root)
        moves = signs * (q @ step)
        arrived = bool((np.abs(moves) <= 1e-7 * (1 + np.abs(margins))).all())  # each step squares the error
        ceiling = _deviance(margins) * (1 + 1e-12)
        while not arrived and _deviance(margins + moves) > ceiling:
            step, moves = step / 2, moves / 2
        weights, margins = weights + step, margins + moves
        if (margins > 0).all():
            sentence = f"The classes are separable: a boundary gets every training row right, {_NO_BEST}."
            raise NoSummary(Notice("separable", sentence))
    raise NoSummary(Notice("separable", _partial_separation(design, signs)))


def _partial_separation(design: Design, signs: Floats) -> str:
    """In words. The usual cause is a level that occurs in only one class."""
    opening = "The classes are separable in part"
    for position, name in enumerate(design.names[1:], 1):
        column = design.column(position)
        if np.isin(column, (0, 1)).all() and not np.ptp(signs[column == 1]):
            advice = "Fill in the missing labels" if MISSING_LABEL in name else "Leave out those rows or that input"
            return f"{opening}: the rows with “{name}” are all of one class, {_NO_BEST}. {advice}."
    return f"{opening}: a boundary gets some rows right and none wrong, {_NO_BEST}."
