"""Rosenblatt's perceptron. For each sample in turn:

    output = 1 if Σ input·weight + bias ≥ threshold, else 0
    error  = target − output
    weight ← weight + rate · error · input

Weights are shaped (inputs, units), with the bias as one more row whose input is always 1. Two classes need
one unit; more get a unit each.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...core.curves import Curves
from ...core.equivalent import OTHER_DRAWS, Equivalent, class_order, column_order, named, scaled
from ...core.kinds import Flag, Real, Several
from ...core.learner import Learner
from ...core.roles import Cell
from ...core.run import Start, State, Units, WeightedRun
from ...core.settings import max_iter_setting, seed_setting, setting, standardize_setting
from ...core.shuffling import Shuffler
from ...core.source import Call
from ...data.problem import Problem
from ...data.shape import Shape
from ...errors import InputError
from ...explain.explanation import Explanation
from ...explain.expression import Mark
from ...explain.notation import subscript, weight_symbol
from ...explain.notice import Notice
from ...pausing import chunks, pause_point
from . import explain as commentary
from .model import PerceptronModel, margins

_ROWS_BY_HAND = 30  # a table this short may be an exercise, to be worked in its own order
_ANY_NUMBER = Real(-1e9, 1e9)
_LOOK_AHEAD = 128  # samples whose sums are worked out together
_CELLS_AT_ONCE = 60_000
_PARTS_KEPT = 32  # of that many cells each
_POWERS_OF_TEN = (10 ** np.arange(15)).astype(float)


def decimal_unit(values: Floats) -> float:
    """The least power of ten that makes all these decimals whole, or 0 if they are not short decimals."""
    for unit in _POWERS_OF_TEN[_whole(_POWERS_OF_TEN[:, None] * values[:64]).all(axis=1)]:  # a glance rules most out
        if _whole(values * unit).all():
            return float(unit)
    return 0.0


def _whole(values: Floats) -> Flags:
    return np.abs(values - np.rint(values)) <= 1e-15 * np.abs(values)


@dataclass(frozen=True, kw_only=True)
class Perceptron(Learner[PerceptronModel]):
    title = "Perceptron"
    weights_outlast = ("standardize", "threshold")

    learning_rate: float = setting(
        0.1,
        Real(0, 1e6, above=True, suggested=(0.001, 0.01, 0.03, 0.1, 0.3, 1.0)),
        "Learning rate",
        "How far each mistake moves the weights. Higher swings the line further.",
    )
    threshold: float | None = setting(
        None,
        Real(-1e9, 1e9, none="Learn a bias", suggested=(0.0, 0.5, 1.0)),
        "Threshold",
        "A fixed level that the sum must reach, instead of a learned bias. Higher is harder to fire.",
        restarts=True,
    )
    initial_weights: tuple[float, ...] | None = setting(
        None,
        Several(_ANY_NUMBER, 100_000, none="Random", suggested=((0.0, 0.0), (0.3, 0.3))),
        "First weights",
        "The weights before learning, one an input, such as 0.3, 0.3. Larger ones take longer to correct.",
        restarts=True,
    )
    initial_bias: float = setting(
        0.0,
        _ANY_NUMBER,
        "First bias",
        "The bias before learning. Higher starts the unit firing more.",
        when=lambda learner: learner.threshold is None,
        restarts=True,
        rare=True,
    )
    shuffle: bool = setting(False, Flag(), "Shuffle samples", "Take the samples in a new order each epoch.", rare=True)
    standardize: bool = standardize_setting(False, rare=True)
    max_iter: int = max_iter_setting(1000, rare=True)
    random_state: int = seed_setting("Picks the random first weights and any shuffling.")

    @property
    def weighs_inputs(self) -> bool:
        return True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.threshold is not None and self.initial_bias:
            raise InputError("A fixed threshold takes the place of the bias. Give threshold or initial_bias, not both.")

    def changed(self, **changes: Any) -> "Perceptron":
        """Fixing the threshold gives up the bias."""
        if changes.get("threshold") is not None:
            changes.setdefault("initial_bias", 0.0)
        return super().changed(**changes)

    def restored(self, **saved: Any) -> "Perceptron":
        """A first bias that was saved beside a fixed threshold was never used."""
        if saved.get("threshold", self.threshold) is not None:
            saved["initial_bias"] = 0.0
        return self.changed(**saved)

    def for_shape(self, shape: Shape) -> "Perceptron":
        return self if len(self.initial_weights or ()) == shape.width else self.changed(initial_weights=None)

    def for_table(self, shape: Shape) -> "Perceptron":
        """A file is often sorted by class, and an epoch in that order ends by favouring the last class."""
        learner = super().for_table(shape)
        return learner.changed(shuffle=True) if shape.rows > _ROWS_BY_HAND else learner

    def sklearn_equivalent(self, run: "PerceptronRun") -> Equivalent:
        first, order = run.first().weights, class_order(run.problem.classes)
        first = np.vstack([first[:-1], first[-1] - run.threshold])
        if len(order) > 2:
            first = first[:, order]
        elif order == [1, 0]:  # scikit-learn's one unit speaks for the other class
            first = 0.0 - first
        options = {"eta0": self.learning_rate, "tol": None, **named(self, "max_iter", "shuffle", "random_state")}
        notes = [
            "It starts from Fitscope's first weights. A sum that is exactly at the threshold is always a mistake "
            "in scikit-learn, but fires in Fitscope, so the two runs can part there."
        ]
        if not run.learns_bias:
            options["fit_intercept"] = False
            notes.append("A fixed threshold is an intercept of the opposite sign that is never changed.")
        start = {
            "coef_init": first[column_order(run.schema.preparation)].T.tolist(),
            "intercept_init": first[-1].tolist(),
        }
        estimator = Call("linear_model.Perceptron", **options)
        return Equivalent(estimator, scaled(self.standardize), notes + [OTHER_DRAWS] * self.shuffle, fit_keywords=start)

    def begin(self, problem: Problem, start: Start | None = None) -> "PerceptronRun":
        return PerceptronRun(self, problem, start)


@dataclass(frozen=True, eq=False, kw_only=True)
class PerceptronState(State):
    weights: Floats
    counts: Floats  # the weights in the run's unit
    former: Floats | None = None  # before the latest change
    last_mistake: int = 0  # the step that made it


class _Block(NamedTuple):
    """Some samples in a row, as one unit sees them."""

    start: int
    # A column a sample, negated where the target is 0. Its product with the weights is then the sample's lead,
    # which is positive for a right answer.
    signed: Floats
    changes: Floats  # rate · error · input, a row a sample


@dataclass(slots=True)
class _Unit:
    """One unit while it learns. Its weights are in the run's unit of counting, and end with the threshold."""

    weights: Floats
    former: Floats  # before its last mistake
    last_mistake: int = 0


@dataclass(frozen=True)
class Sample:
    """One step, as it goes on the board."""

    row: int | None  # in the data set; None for inputs that are only asked about, which count as right
    inputs: Floats
    sums: Floats  # these three have one entry a unit
    outputs: Floats
    targets: Floats

    @property
    def errors(self) -> Floats:
        return self.targets - self.outputs

    @property
    def unit(self) -> int:
        """The unit worth showing: the first that errs, or else the sample's own."""
        if self.row is None:
            return int(self.sums.argmax())
        return int(np.abs(self.errors).argmax() if self.errors.any() else self.targets.argmax())


class PerceptronRun(WeightedRun[PerceptronState, PerceptronModel]):
    units = Units("sample", "epoch")

    def __init__(self, learner: Perceptron, problem: Problem, start: Start | None) -> None:
        super().__init__(problem, learner.standardize)
        self.learner, self.steps_per_epoch = learner, len(problem)
        self.learns_bias, self.threshold = learner.threshold is None, learner.threshold or 0.0
        self.targets = problem.unit_targets()
        self.layout = (self.prepared.shape[1] + self.learns_bias, self.targets.shape[1])
        self.adopt(start)
        # With a fixed threshold the bias's input is 0, so the same rule leaves it at 0. One more input, always −1,
        # has the threshold as its weight, which never changes.
        self._samples = np.empty((len(problem), self.prepared.shape[1] + 2))
        self.inputs = self._samples[:, :-1]
        self._shuffler = Shuffler(len(problem), learner.random_state) if learner.shuffle else None
        self._samples_at_once = max(_CELLS_AT_ONCE // self._samples.shape[1], 1)
        first, largest = self._first_weights(), 1.0
        units = [decimal_unit(first.ravel())]
        for rows in chunks(len(problem), self._samples_at_once):
            part = self._samples[rows]
            part[:, :-2], part[:, -2], part[:, -1] = self.prepared[rows], self.learns_bias, -1.0
            largest = max(largest, float(np.abs(part).max()))
            if all(units):
                units.append(decimal_unit((learner.learning_rate * self.inputs[rows]).ravel()))
        # Counted in their last decimal place, weights are whole numbers, which add up with no rounding error.
        self._counted, self.unit = all(units), max(units) if all(units) else 1.0
        self._first = PerceptronState(weights=first, counts=self._count(first))
        self._largest_change, self._reach = largest * learner.learning_rate * self.unit, largest * len(first) + 1

    def _count(self, values: Floats) -> Floats:
        return np.rint(values * self.unit) if self._counted else values

    @property
    def limit(self) -> int:
        return self.learner.max_iter * self.steps_per_epoch

    def first(self) -> PerceptronState:
        return self._first

    def _first_weights(self) -> Floats:
        if self.start:
            return self._matrix(self.start.parameters)
        given, width = self.learner.initial_weights, self.prepared.shape[1]
        weights = np.zeros((width + 1, self.layout[1]))
        if given is None:
            # Two decimals keep the sums easy to check.
            generator = np.random.default_rng(self.learner.random_state)
            weights[:-1] = generator.integers(-50, 51, weights[:-1].shape) / 100
        elif len(given) == width:
            weights[:-1] = np.array(given)[:, None]
        else:
            raise InputError(
                f"“First weights” needs one value an input: {width}, not {len(given)}. Set it to Random, or retype it."
            )
        weights[-1] = self.learner.initial_bias * self.learns_bias
        return weights

    def advance(self, state: PerceptronState, count: int) -> PerceptronState:
        index, end, size = state.index, state.index + count, self.steps_per_epoch
        starts = (np.append(counts, self.threshold * self.unit) for counts in state.counts.T)
        units = [_Unit(weights, weights) for weights in starts]
        last_mistake, clean = state.last_mistake, False
        blocks = lru_cache(0 if self._shuffler else _PARTS_KEPT)(self._blocks)
        while index < end and not clean:
            place = index if self._shuffler else index % size  # without shuffling, every epoch is the first again
            count = min(end - index, size - index % size, self._samples_at_once)
            # The units never affect each other, so each goes through these samples on its own.
            for number, unit in enumerate(units):
                self._learn(unit, index, blocks(number, place, count))
                last_mistake = max(last_mistake, unit.last_mistake)
            index += count
            clean = index % size == 0 and last_mistake <= index - size
        counts, former = np.column_stack([unit.weights[:-1] for unit in units]), state.former
        if last_mistake > state.last_mistake:
            before = [unit.former if unit.last_mistake == last_mistake else unit.weights for unit in units]
            former = np.column_stack(before)[:-1] / self.unit
        return PerceptronState(
            index=index,
            stopped="converged" if clean else None,
            counts=counts,
            weights=counts / self.unit + 0.0,
            former=former,
            last_mistake=last_mistake,
        )

    def _blocks(self, unit: int, index: int, count: int) -> list[_Block]:
        rows = self._rows(index, count)
        errors = 2 * self.targets[rows, unit, None] - 1  # if the samples are mistakes
        signed = errors * self._samples[rows]
        changes = self._count(self.learner.learning_rate * signed)
        changes[:, -1] = 0.0
        return [_Block(span.start, signed[span].T.copy(), changes[span]) for span in chunks(count, _LOOK_AHEAD)]

    def _learn(self, unit: _Unit, index: int, blocks: list[_Block]) -> None:
        """Take one unit through the samples that follow step `index`."""
        weights = unit.weights
        largest = np.abs(weights).max() + len(blocks) * _LOOK_AHEAD * self._largest_change
        doubt = 1e-12 * self._reach * float(largest)  # a lead this small may be rounding error
        for start, signed, changes in blocks:
            pause_point()
            leads = weights.dot(signed)
            if leads[leads.argmin()] > doubt:
                continue
            for at, lead in enumerate(leads.data):
                if lead <= doubt and (lead < -doubt or self._errs(signed[:, at], weights)):
                    unit.former, unit.last_mistake = weights, index + start + at + 1
                    weights = weights + changes[at]
                    weights.dot(signed, leads)  # in place, so the loop reads the new leads
        unit.weights = weights

    def _errs(self, signed: Floats, weights: Floats) -> bool:
        """For a sample too close to call by its lead."""
        sign = -signed[-1]  # the last input was −1
        fires = margins(sign * signed[None, :-1], weights[:-1, None] / self.unit, self.threshold)[0, 0] >= 0
        return bool(fires != (sign > 0))

    def _rows(self, index: int, count: int) -> Ints | slice:
        """Up to `count` rows from step `index` on, within its epoch."""
        epoch, first = divmod(index, self.steps_per_epoch)
        span = slice(first, first + count)
        return span if self._shuffler is None else self._shuffler.order(epoch)[span]

    def sample_of(self, state: PerceptronState, inputs: Floats) -> Sample:
        excess = margins(inputs[None], state.weights, self.threshold)[0]
        outputs = (excess >= 0).astype(float)
        return Sample(None, inputs, excess + self.threshold, outputs, outputs)

    def sample_after(self, state: PerceptronState) -> Sample:
        rows = self._rows(state.index, 1)
        sample = self.sample_of(state, self.inputs[rows][0])
        return replace(sample, row=int(self.problem.rows[rows][0]), targets=self.targets[rows][0])

    def model(self, state: PerceptronState) -> PerceptronModel:
        return PerceptronModel(schema=self.schema, status=state.status, matrix=state.weights, threshold=self.threshold)

    def weights(self, state: PerceptronState) -> Floats:
        return state.weights[: self.layout[0]].ravel()

    def _matrix(self, parameters: Floats) -> Floats:
        matrix = np.zeros((self.inputs.shape[1], self.layout[1]))
        matrix[: self.layout[0]] = parameters.reshape(self.layout)
        return matrix

    def model_at(self, parameters: Floats) -> PerceptronModel:
        return replace(self.model(self._first), matrix=self._matrix(parameters))

    def cost(self, parameters: Floats) -> float:
        model = self.model_at(parameters)
        return model.loss(model.outputs(self.prepared), self.problem.target)

    def weight_name(self, position: int) -> str:
        row, unit = divmod(position, self.layout[1])
        scaled = not self.schema.preparation.scaling.is_identity
        is_bias = row == self.prepared.shape[1]
        name = weight_symbol("b", scaled) if is_bias else weight_symbol("w", scaled) + subscript(row + 1)
        return name if self.layout[1] == 1 else f"{name} for {self.problem.classes[unit]}"  # type: ignore[index]

    def explain(self, before: PerceptronState | None, after: PerceptronState, focus: Mark | None) -> Explanation:
        return commentary.explain(self, before, after)

    def board_titles(self) -> Sequence[str]:
        return commentary.board_titles(self)

    def board_row(self, before: PerceptronState, after: PerceptronState) -> Sequence[Cell]:
        return commentary.board_row(self, before, after)

    def diagnose(self, state: PerceptronState, curves: Curves) -> Iterator[Notice]:
        return commentary.diagnose(self, state)
