"""Naive Bayes. It takes the inputs to be independent within each class, so that

    P(class | x) ∝ P(class) · Π p(xᵢ | class)

A number's likelihood is a bell with its class's mean and deviation; a category's is a smoothed share of its
class's rows. Step 1 learns the priors, and each later step one input for all classes.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...core.curves import Curves
from ...core.equivalent import MIXED_BAYES, SCALER, Equivalent, class_order, named
from ...core.heads import softmax
from ...core.kinds import Flag, Real, Several
from ...core.learner import Learner
from ...core.roles import Cell
from ...core.run import CountedRun, Start, State
from ...core.settings import setting
from ...core.source import Call
from ...data.problem import Problem
from ...data.shape import Shape
from ...errors import InputError
from ...explain.explanation import Explanation
from ...explain.expression import Mark
from ...explain.notation import figure
from ...explain.notice import Notice
from ...pausing import chunks, pause_point
from . import explain as commentary
from .likelihoods import Bells, Counts, Likelihood
from .model import BayesModel

LEAST_ALPHA = 1e-10  # so that a row which every class rules out still has an answer


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner[BayesModel]):
    title = "Naive Bayes"

    var_smoothing: float = setting(
        1e-9,
        Real(0, 1e6, suggested=(1e-9, 0.001, 0.01, 0.1, 1.0)),
        "Bell smoothing",
        "The share of a number's overall variance that is added to each class's. Higher widens every bell.",
    )
    alpha: float = setting(
        1.0,
        Real(0, 1e9, suggested=(0.0, 0.1, 0.5, 1.0, 10.0)),
        "Extra count α",
        "Added to the count of every level of a category. Higher makes the levels more alike.",
    )
    fit_prior: bool = setting(
        True,
        Flag(),
        "Learn the priors",
        "Favour each class by its share of the training rows. Off makes the classes equally likely.",
        when=lambda learner: learner.priors is None,
    )
    priors: tuple[float, ...] | None = setting(
        None,
        Several(Real(0, 1, above=True), 1000, none="Automatic", suggested=((0.5, 0.5), (0.9, 0.1), (0.1, 0.9))),
        "Given priors",
        "One probability a class, adding up to 1. Raising one gives its class more ground.",
        rare=True,
    )

    def for_shape(self, shape: Shape) -> "NaiveBayes":
        return self if len(self.priors or ()) == shape.classes else self.changed(priors=None)

    def for_table(self, shape: Shape) -> "NaiveBayes":
        """Among many inputs some are constant in a class, and unsmoothed they would rule it out."""
        return self.with_defaults(var_smoothing=0.01) if shape.width > 40 else self

    def sklearn_equivalent(self, run: "BayesRun") -> Equivalent:
        count, levels = run.problem.class_count, run.schema.preparation.levels
        priors = [prior / sum(self.priors) for prior in self.priors] if self.priors else [1 / count] * count
        priors = [priors[position] for position in class_order(run.problem.classes)]
        given = self.priors or not self.fit_prior
        bells = Call("naive_bayes.GaussianNB", **named(self, "var_smoothing"), **({"priors": priors} if given else {}))
        notes = ["Standardising makes the smoothing a share of each input's own variance, as in Fitscope."]
        if not any(levels):
            return Equivalent(bells, [SCALER], notes)
        alpha = max(self.alpha, LEAST_ALPHA)
        counts = Call("naive_bayes.CategoricalNB", alpha=alpha, **({"class_prior": priors} if given else {}))
        notes = [
            "scikit-learn has no one naive Bayes for numbers, categories and unseen levels.",
            *notes * (None in levels),
        ]
        mixed = Call("MixedNB", bells, counts, numbers=levels.count(None))
        return Equivalent(mixed, notes=notes, numbers_levels=True, number_steps=[SCALER], definition=MIXED_BAYES)

    def begin(self, problem: Problem, start: Start | None = None) -> "BayesRun":
        return BayesRun(self, problem)


class BayesRun(CountedRun[BayesModel]):
    """The likelihoods are fitted once, in order, and shared by all steps."""

    def __init__(self, learner: NaiveBayes, problem: Problem) -> None:
        super().__init__(problem)
        self.learner = learner
        self.sizes = np.bincount(problem.target)
        self.order = np.argsort(problem.target.astype(np.min_scalar_type(problem.class_count)), kind="stable")
        self._equal = np.full(problem.class_count, 1 / problem.class_count)
        self._priors = self._fit_priors()
        self._fitted: list[Likelihood] = []
        self._sums: list[tuple[Floats, int, Floats]] = []  # prepared rows, inputs added so far, their scores
        if not learner.var_smoothing:
            self.finish()  # a bell with no width is refused at once

    def _fit_priors(self) -> Floats:
        given = self.learner.priors
        if given is None:
            return self.sizes / len(self.problem) if self.learner.fit_prior else self._equal
        if len(given) != len(self.sizes):
            raise InputError(f"There must be one prior a class: {len(self.sizes)}, not {len(given)}.")
        if not math.isclose(sum(given), 1, abs_tol=1e-5):
            raise InputError(f"The priors must add up to 1, not {figure(sum(given), 6)}.")
        return np.array(given)

    def _fit_next_input(self) -> Likelihood:
        preparation, latest = self.schema.preparation, self._fitted[-1] if self._fitted else None
        source = len(self._fitted)
        column = latest.columns.stop if isinstance(latest, Counts) else latest.column + 1 if latest else 0
        if levels := preparation.levels[source]:
            indicators = self.prepared[self.order, column : column + len(levels)]
            return Counts.fit(column, indicators, self.sizes, max(self.learner.alpha, LEAST_ALPHA))
        bells = Bells.fit(column, self.prepared[:, column].take(self.order), self.sizes, self.learner.var_smoothing)
        if not bells.constant and not bells.deviations.all():
            name = self.model(self.first()).class_name(bells.deviations.argmin())
            raise InputError(
                f"“{preparation.names[source]}” does not vary in class {name}, so its bell has no width. "
                "Raise the bell smoothing (var_smoothing)."
            )
        return bells

    def _likelihoods(self, state: State) -> tuple[Likelihood, ...]:
        count = max(state.index - 1, 0)
        while len(self._fitted) < count:
            pause_point()
            self._fitted.append(self._fit_next_input())
        return tuple(self._fitted[:count])

    @property
    def limit(self) -> int:
        return 1 + len(self.schema.preparation.names)

    def advance(self, state: State, count: int) -> State:
        after = super().advance(state, count)
        self._likelihoods(after)
        return after

    def model(self, state: State) -> BayesModel:
        priors = self._priors if state.index else self._equal
        return BayesModel(schema=self.schema, status=state.status, priors=priors, likelihoods=self._likelihoods(state))

    def outputs(self, state: State, prepared: Floats) -> Floats:
        """Going forwards, only the new inputs' evidence is added to the scores of these rows."""
        model = self.model(state)
        if not model.likelihoods:
            return model.outputs(prepared)
        count = len(model.likelihoods)
        earlier = [(done, scores) for rows, done, scores in self._sums if rows is prepared and done <= count]
        done, start = max(earlier, key=lambda pair: pair[0]) if earlier else (0, model.log_priors(len(prepared)))
        scores, shares = np.empty_like(start), np.empty_like(start).T
        for rows in chunks(len(prepared), model.rows_at_once):
            scores[:, rows] = start[:, rows]
            shares[rows] = softmax(model.add_evidence(scores[:, rows], prepared[rows], done).T)
        # The training and test rows, each for the charts and for the playhead.
        self._sums = [*(entry for entry in self._sums if entry[2] is not start), (prepared, count, scores)][-4:]
        return shares

    def explain(self, before: State | None, after: State, focus: Mark | None) -> Explanation:
        return commentary.explain_step(self, after, focus)

    def diagnose(self, state: State, curves: Curves) -> Iterator[Notice]:
        return commentary.diagnose(self, state, curves)

    def board_titles(self) -> Sequence[str]:
        return commentary.board_titles(self)

    def board_row(self, before: State, after: State) -> Sequence[Cell]:
        return commentary.board_row(self, after)
