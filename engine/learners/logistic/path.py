"""Logistic regression's weights at every strength 1/C of its penalty."""

import math

import numpy as np

from ...arrays import Floats, Ints
from ...errors import InputError
from ...pausing import pause_point
from ..linear.path import PathRule
from ..linear.settings import split_penalty
from .algorithm import LogisticRun
from .lasso import penalised_minimum
from .settings import LogisticRegression

_TOLERANCE = 1e-4  # finer than a picture shows


class LogisticPath(PathRule):
    setting, symbol = "C", "C"
    count, most_weights = 50, 700

    def converted(self, number: float) -> float:
        return 1 / number if number else math.inf

    def essentials(self, learner: LogisticRegression) -> LogisticRegression:
        return LogisticRegression(
            degree=learner.degree,
            standardize=learner.standardize,
            l1_ratio=learner.l1_ratio,
            class_weight=learner.class_weight,
        )

    def steepest(self, run: LogisticRun) -> tuple[float, float]:
        terms = run.inputs[:, :-1]
        shares = run.head.weighted(run.targets, run.targets).mean(axis=0)
        slopes = terms.T @ run.head.weighted(run.targets - shares, run.targets)
        return float(np.abs(slopes).max()), float(terms.var(axis=0).max()) * len(terms) / 4

    def solve(self, run: LogisticRun, strengths: Floats) -> Floats:
        shares = run.penalised.reshape(run.shape)[:, :1] / len(run.inputs)
        w: Floats = np.zeros(run.shape)
        found = []
        for strength in strengths.tolist():
            l1, l2 = split_penalty(strength, run.learner.l1_ratio)
            w = penalised_minimum(run.inputs, run.targets, run.head, l1 * shares, l2 * shares, w, _TOLERANCE)
            found.append(w.ravel())
        return np.array(found)

    def names(self, run: LogisticRun) -> list[str]:
        inputs = [feature.name for feature in run.schema.preparation.features]
        terms = [run.terms.name(term, inputs) for term in range(len(run.terms))]
        if run.shape[1] == 1:
            return terms
        return [f"{term} for {label}" for term in terms for label in run.model_at(run.penalised).unit_classes()]

    def error_name(self, run: LogisticRun) -> str:
        return run.loss_name

    def errors(self, run: LogisticRun, parameters: Floats, prepared: Floats, target: Ints) -> Floats:
        known = target[:, None] == run.problem.class_ids
        if not known.any(axis=1).all():
            raise InputError("A class has too few training rows for every fold to learn it.")
        labels, errors = known.argmax(axis=1), []
        for row in parameters:
            pause_point()
            model = run.model_at(row)
            errors.append(model.loss(model.outputs(prepared), labels))
        return np.array(errors)
