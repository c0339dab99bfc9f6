"""The run of a network: its set-up, its batches and its early stopping. The rule itself is in `algorithm.py`."""

from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Flags, Floats
from ...core import roles
from ...core.class_weights import weighted_loss
from ...core.losses import cross_entropy, half_squared_error
from ...core.run import Start
from ...data.problem import Problem
from ...data.scaling import Scaling
from ...data.split import split
from ...errors import InputError
from ...optimizers.descent import PATIENCE, DescentRun, DescentState, Schedule, make_optimizer
from ...optimizers.settings import takes_batches
from ...pausing import chunks
from .algorithm import UpdateRule, Wiring, backpropagate_rows, train
from .architecture import Architecture
from .extras import extend, extended_width
from .kinds import GivenLayers
from .model import NetworkModel, output_sums
from .output import Output
from .settings import MLP

MOST_PARAMETERS = 2_000_000
_VALUES_AT_ONCE = 65_536  # rows times neurons: few enough to stay in the processor's cache
_NANOSECONDS_A_CALL = 5_000_000


def _output_targets(problem: Problem) -> Floats:
    return problem.unit_targets() if problem.class_count else problem.target.reshape(len(problem), -1)


class Passes(NamedTuple):
    """What the two passes give for some rows. The lists have an array for each layer, shaped (rows, neurons)."""

    values: list[Floats]  # a, from the inputs on
    sums: list[Floats]  # s, from the first hidden layer on
    slopes: list[Floats]  # f′(s)
    deltas: list[Floats]  # δ


class MLPRun(DescentRun[NetworkModel]):
    """The training of one network on one problem."""

    def __init__(self, learner: MLP, problem: Problem, start: Start | None) -> None:
        super().__init__(problem, learner.standardize, learner.class_weight)
        self.learner = learner
        self.output = Output.of(problem.class_count, learner.loss, learner.output_activation)
        self.head = self.output.head(problem.class_count, self.class_weights)
        targets = _output_targets(problem)
        width = extended_width(self.prepared.shape[1], learner.features)
        self.layout = (width, *learner.hidden_layer_sizes, targets.shape[1])
        self.architecture = Architecture(self.layout, learner.activations)
        size = self.architecture.offsets[-1]
        if size > MOST_PARAMETERS or width * len(problem) > 25 * MOST_PARAMETERS:
            raise InputError(
                f"A network of {size:,} weights on {width:,} inputs is too large (the limit is "
                f"{MOST_PARAMETERS:,} weights). Use smaller layers or fewer inputs."
            )
        self.adopt(start)
        scales_target = (learner.standardize or learner.standardize_target) and not problem.class_count
        self.target_scaling = self.output.scaling(targets) if scales_target else Scaling.identity(targets.shape[1])
        if self.start:
            (self.target_scaling,) = self.start.scalings

        penalised = np.ones(size)
        for _, bias in self.architecture.layers(penalised):
            bias[:] = 0
        schedule = Schedule(
            make_optimizer(learner.solver, learner.learning_rate, learner.momentum),
            learner.max_iter,
            learner.tol,
            learner.batch_size,
            learner.random_state if learner.shuffle else None,
            learner.alpha,
            learner.l1,
            learner.makes_zeros,
        )
        inputs = np.ascontiguousarray(extend(self.prepared, learner.features))
        self.plan(schedule, inputs, np.ascontiguousarray(self.target_scaling.apply(targets), float), penalised)
        self.rows_at_once = min(self.rows_at_once, max(_VALUES_AT_ONCE // sum(self.layout), 64))
        self.units = self.units._replace(phase="layer")
        self.phase_count = 2 * len(self.layout)
        self.reviews_epochs = learner.tol is not None or learner.early_stopping

        self.wiring = Wiring(
            np.array([0, *accumulate(neurons + 1 for neurons in self.layout)]),
            np.array(self.architecture.offsets),
            np.array([*(function.number for function in self.architecture.functions), self.output.number]),
            self.output.squared_error,
        )

    def initial_parameters(self) -> Floats:
        parameters = np.empty(self.architecture.offsets[-1])
        layers = self.architecture.layers(parameters)
        if self.learner.initial_weights is not None:
            GivenLayers.fill(layers, self.learner.initial_weights)
            return parameters
        generator = np.random.default_rng(self.learner.random_state)
        for weights, bias in layers:
            bound = np.sqrt(6 / sum(weights.shape))  # Glorot and Bengio, 2010
            weights[:] = generator.uniform(-bound, bound, weights.shape)
            bias[:] = generator.uniform(-bound, bound, bias.shape)
        return parameters

    def take_steps(self, state: DescentState, count: int) -> tuple[Floats, Any, int]:
        if self.batch_size > self.rows_at_once:  # such a batch is summed in parts, with pause points between them
            return super().take_steps(state, count)
        learner, size, neurons = self.learner, len(state.parameters), int(self.wiring.neurons[-1])
        penalties = self.l2, self.l1, learner.only_shrinks, learner.makes_zeros
        rule = UpdateRule(learner.solver == "adam", learner.learning_rate, learner.momentum, *penalties)
        parameters, memory = state.parameters.copy(), np.array(state.memory)
        room = np.empty((4, neurons * self.batch_size)), np.empty(size)
        examples = self.inputs, self.targets, self.class_weight_by_row
        nanoseconds_a_step = 1000 + 3 * size + self.batch_size * (size // 8 + 4 * neurons)
        for steps in chunks(count, _NANOSECONDS_A_CALL // nanoseconds_a_step):
            before = state.index + steps.start
            rows, sizes = self.batches(before, steps.stop - steps.start)
            taken = train(self.wiring, rule, *examples, rows, sizes, before, parameters, memory, *room)
            if taken < len(sizes):  # the step that diverged has spoiled the arrays, so repeat the steps before it
                taken += steps.start
                return self.take_steps(state, taken) if taken else (state.parameters, state.memory, 0)
        return parameters, tuple(memory), count

    def _backpropagate(self, parameters: Floats, inputs: Floats, targets: Floats) -> tuple[Floats, Floats]:
        """s, a, f′(s) and δ as one array shaped (4, neurons, rows), and the gradient of the mean loss."""
        passes, gradient = np.empty((4, self.wiring.neurons[-1], len(inputs))), np.empty(len(parameters))
        q = self.head.weighted(np.ones(len(inputs)), targets)
        backpropagate_rows(self.wiring, parameters, inputs, targets, q, passes.reshape(4, -1), gradient)
        gradient *= 1 / len(inputs)
        return passes, gradient

    def passes(self, parameters: Floats, inputs: Floats, targets: Floats) -> Passes:
        """What the forward and backward passes work out for these rows."""
        passes, _ = self._backpropagate(parameters, inputs, targets)
        layers = [slice(first, after - 1) for first, after in pairwise(self.wiring.neurons)]
        s, a, slope, delta = ([part[layer].T for layer in layers] for part in passes)
        return Passes(a, s[1:], slope[1:], delta[1:])

    def data_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        return self._backpropagate(parameters, inputs, targets)[1]

    def data_loss(self, parameters: Floats, inputs: Floats, targets: Floats) -> float:
        return self.head.mean_loss(output_sums(self.architecture, parameters, inputs), targets)

    def data_loss_and_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> tuple[float, Floats]:
        passes, gradient = self._backpropagate(parameters, inputs, targets)
        return self.head.mean_loss(passes[0, self.wiring.neurons[-2] : -1].T, targets), gradient

    def model(self, state: DescentState) -> NetworkModel:
        return NetworkModel(
            schema=self.schema,
            status=state.status,
            architecture=self.architecture,
            parameters=state.parameters,
            extras=self.learner.features,
            target_scaling=self.target_scaling,
            loss_setting=self.learner.loss,
            output_activation=self.learner.output_activation,
            named_targets=self.problem.target_names,
        )

    def start_at(self, parameters: Floats) -> Start:
        return replace(super().start_at(parameters), scalings=(self.target_scaling,))

    @property
    def loss_name(self) -> str:
        return weighted_loss(
            half_squared_error if self.output.squared_error else cross_entropy, self.class_weights
        ).name

    @property
    def cost_name(self) -> str:
        return "J" if self.target_scaling.is_identity else "J (standardised target)"

    def weight_name(self, position: int) -> str:
        # A name does not depend on the weights, so any array of their size will do.
        return self.model(DescentState(parameters=self.penalised, memory=None)).link_name(position)


class EarlyStoppingRun(MLPRun):
    """A run that sets some training rows aside, and stops when the loss on them no longer falls."""

    def __init__(self, learner: MLP, problem: Problem, start: Start | None, aside: Flags) -> None:
        super().__init__(learner, problem.take(~aside), start)
        inputs = extend(self.schema.preparation.apply(problem.inputs.take(aside)), learner.features)
        self._validation = inputs, self.target_scaling.apply(_output_targets(problem)[aside])

    def review(self, before: DescentState, after: DescentState) -> DescentState:
        loss = self.mean_loss(after.parameters, *self._validation)
        if before.best_parameters is None or loss < before.best_loss - (self.learner.tol or 0.0):
            return replace(after, best_loss=loss, stale_epochs=0, best_parameters=after.parameters)
        after = replace(after, stale_epochs=before.stale_epochs + 1)
        if after.stale_epochs > PATIENCE:
            return replace(after, stopped="converged", parameters=before.best_parameters)
        return after


@roles.begin.register
def begin(learner: MLP, problem: Problem, start: Start | None) -> MLPRun:
    if not (learner.early_stopping and takes_batches(learner)):
        return MLPRun(learner, problem, start)
    groups = problem.target if problem.class_count else np.zeros(len(problem), dtype=int)
    aside = split(groups, learner.validation_fraction, learner.random_state)
    if not aside.any():
        raise InputError(f"{len(problem)} training rows are too few to set any aside for stopping early.")
    return EarlyStoppingRun(learner, problem, start, aside)
