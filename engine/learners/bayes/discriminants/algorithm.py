"""Discriminant analysis. Each class is a normal distribution, and the class with the largest score wins:

    δ = ln P(class) − ½ ln |Σ| − ½ (x − μ)ᵀ Σ⁻¹ (x − μ)

    μ = Σ x / n                        the mean of the class's n rows
    S = Σ (x − μ)(x − μ)ᵀ              their sums of products
    QDA:  Σ = S / (n − ddof)           for each class
    LDA:  Σ = (S₁ + … + S_K) / (m − K·ddof)    for all K classes, which have m rows
    Σ ← (1 − s)·Σ + s·ν·I              with shrinkage s, where ν is the mean of Σ's variances

Step 1 learns the priors, step 2 the means, and step 3 the covariances.
"""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....core import roles
from ....core.run import Start, State
from ....data.preparation import MOST_CELLS
from ....data.problem import Problem
from ....errors import InputError
from ....lazy import lazy
from ....pausing import chunks
from ..generative import GenerativeRun
from .covariance import diagonals, independent_columns, is_singular, within
from .model import DiscriminantModel
from .settings import Discriminant

MEANS, COVARIANCES = 2, 3  # the steps that learn them
MOST_COLUMNS = 1000
WIDENING = 1e-6  # the share of each input's overall variance that is added to a singular covariance


@dataclass(frozen=True, eq=False)
class Covariances:
    """The stages of step 3. Each stack has one matrix, or one for each class."""

    measured: Floats
    levels: Floats  # ν, for each matrix
    shrunk: Floats
    columns: Ints  # those that the model uses
    singular: list[int]  # the matrices that have no inverse, even without the inputs that others fix
    final: Floats


class DiscriminantRun(GenerativeRun[DiscriminantModel]):
    def __init__(self, learner: Discriminant, problem: Problem) -> None:
        super().__init__(problem, learner.priors, learner.class_weight)
        self.learner = learner
        width, matrices = self.prepared.shape[1], 1 if learner.pools else problem.class_count
        most = min(MOST_COLUMNS, int((MOST_CELLS / 4 / matrices) ** 0.5))
        if width > most:
            raise InputError(
                f"{learner.title} takes up to {most:,} input columns here (a category counts one a level), "
                f"not {width:,}. Leave out some inputs, or use naive Bayes."
            )
        self.means = np.empty((problem.class_count, width))
        self.products = np.zeros((matrices, width, width))  # S, pooled or for each class
        for label in range(problem.class_count):
            self.means[label], products = _mean_and_products(self.prepared, self.rows_of(label))
            self.products[0 if learner.pools else label] += products
        gaps = self.means - self.means[0]
        gaps -= self.sizes @ gaps / len(problem)
        self.overall = (self.products.sum(axis=0) + gaps.T * self.sizes @ gaps) / len(problem)  # of all rows together
        self.varying = np.flatnonzero(self.overall.diagonal() > 1e-280)
        self.variances = np.ones(width)  # overall; 1 for a constant input, as standardising takes it
        self.variances[self.varying] = self.overall.diagonal()[self.varying]

    @property
    def limit(self) -> int:
        return COVARIANCES

    @property
    def divisors(self) -> Ints:
        """For each matrix. Where every class has one row there is no spread to divide, so it is at least 1."""
        free = self.sizes - self.learner.ddof
        return np.maximum(free.sum(keepdims=True) if self.learner.pools else free, 1)

    @property
    def unit_variances(self) -> Floats:
        """What shrinkage takes to be round."""
        return self.variances if self.learner.scaled_shrinkage else np.ones(len(self.variances))

    @lazy
    def covariances(self) -> Covariances:
        shrinkage, units = self.learner.shrinkage, self.unit_variances
        measured = self.products / self.divisors[:, None, None]
        levels = (diagonals(measured) / units).mean(axis=1)
        levels[levels == 0] = (self.variances / units).mean()  # with no spread of its own, it borrows that of all rows
        shrunk = (1 - shrinkage) * measured + shrinkage * levels[:, None, None] * np.diag(units)

        def singular(columns: Ints) -> list[int]:
            return [i for i, covariance in enumerate(shrunk) if is_singular(within(covariance, columns))]

        columns: Ints = np.arange(len(units))
        if not singular(columns):
            return Covariances(measured, levels, shrunk, columns, [], shrunk)
        # An input that the others fix in every row, as a category's last level is, tells nothing new.
        columns = independent_columns(self.overall)
        if not (failing := singular(columns)):
            return Covariances(measured, levels, shrunk, columns, [], shrunk)
        return Covariances(measured, levels, shrunk, self.varying, failing, shrunk + WIDENING * np.diag(self.variances))

    def forget_models(self) -> None:
        vars(self).pop("_finished", None)

    def model(self, state: State) -> DiscriminantModel:
        shared = self.shared_fields(state)
        if state.index < MEANS:
            return DiscriminantModel(**shared, means=None, covariances=None, columns=self.varying)
        if state.index < COVARIANCES:  # until then, the classes borrow each input's overall variance
            borrowed = np.diag(self.variances)[None]
            return DiscriminantModel(**shared, means=self.means, covariances=borrowed, columns=self.varying)
        return self._finished

    @lazy
    def _finished(self) -> DiscriminantModel:
        """One model for all who ask, so that its covariances are factored once."""
        shared, found = self.shared_fields(self.finish()), self.covariances
        return DiscriminantModel(**shared, means=self.means, covariances=found.final, columns=found.columns)


def _mean_and_products(prepared: Floats, rows: Ints) -> tuple[Floats, Floats]:
    """μ and S of these rows. Measured from the first row, equal values have exactly their own mean and no spread."""
    anchor, width = prepared[rows[0]], prepared.shape[1]
    mean, products = np.zeros(width), np.zeros((width, width))
    for part in chunks(len(rows), 40_000_000 // (width * (width + 200))):
        gaps = prepared.take(rows[part], axis=0)
        gaps -= anchor
        own_mean = np.ones(len(gaps)) @ gaps / len(gaps)
        gaps -= own_mean
        # Joining this part to the rows before it moves the mean, and adds the spread between the two.
        shift, share = own_mean - mean, len(gaps) / (part.start + len(gaps))
        products += gaps.T @ gaps + np.outer(shift, shift) * (part.start * share)
        mean += shift * share
    return anchor + mean, products


@roles.begin.register
def begin(learner: Discriminant, problem: Problem, start: Start | None) -> DiscriminantRun:
    return DiscriminantRun(learner, problem)
