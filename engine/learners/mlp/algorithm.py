"""A multilayer perceptron, trained by backpropagation.

The objective, for m training rows, is  mean loss + α·Σw²/2m + λ·Σ|w|/m,  with the biases spared. The loss
is cross-entropy for classes and (ŷ − y)²/2 for numbers. The passes are in `network/propagation.py`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...arrays import Flags, Floats
from ...core.curves import Curves
from ...core.equivalent import Equivalent
from ...core.heads import head_for
from ...core.kinds import Choice, Flag, Real, Several, Whole
from ...core.learner import Learner
from ...core.run import Start
from ...core.settings import (
    max_iter_setting,
    never,
    seed_setting,
    setting,
    standardize_setting,
    standardize_target_setting,
    task_setting,
)
from ...data.problem import Problem
from ...data.scaling import Scaling
from ...data.shape import Shape
from ...data.split import split
from ...data.tasks import CLASSIFICATION, REGRESSION
from ...errors import InputError
from ...explain.explanation import Explanation
from ...explain.expression import Mark
from ...explain.notation import counted
from ...explain.notice import Notice
from ...optimizers.descent import PATIENCE, DescentRun, DescentState, Schedule, make_optimizer
from ...optimizers.settings import batch_size_setting, momentum_setting, solver_setting, takes_batches
from . import advice as health
from . import explain as arithmetic
from .extras import EXTRAS, extend, extended_width
from .kinds import GivenLayers, PerLayer, for_layers
from .model import NetworkModel
from .propagation import Architecture, Passes
from .sklearn import network_equivalent

MOST_LAYERS = 8
MOST_NEURONS = 1024
MOST_PARAMETERS = 2_000_000
_VALUES_AT_ONCE = 65_536  # rows times neurons: few enough to stay in the processor's cache
_PENALTIES = (0.0, 0.0001, 0.001, 0.01, 0.1, 1.0, 10.0)


@dataclass(frozen=True, kw_only=True)
class MLP(Learner[NetworkModel]):
    title = "MLP"
    tasks = (CLASSIFICATION, REGRESSION)
    several_targets = True
    weights_outlast = ("standardize", "standardize_target", "early_stopping", "validation_fraction")

    task: str = task_setting()
    solver: str = solver_setting("adam")
    learning_rate: float = setting(
        0.03,
        Real(0, 1e6, above=True, suggested=(0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)),
        "Learning rate",
        "The size of each step. Higher learns faster, until it overshoots.",
        when=takes_batches,
    )
    momentum: float = momentum_setting(0.9)
    activation: str | tuple[str, ...] = setting(
        "tanh",
        PerLayer(),
        "Activation",
        "What each hidden neuron does to its sum: one for all, or one a layer.",
    )
    batch_size: int | None = batch_size_setting(16, suggested=(1, 4, 10, 16, 32, 64, 200))
    alpha: float = setting(
        0.0001,
        Real(0, 1e9, suggested=_PENALTIES),
        "L2 penalty α",
        "The price of large weights. Higher gives a smoother model.",
    )
    standardize: bool = standardize_setting()
    standardize_target: bool = standardize_target_setting(
        "Shift and scale the target, though the inputs are left alone. Standardising the inputs always does so.",
        when=lambda learner: learner.task == REGRESSION and not learner.standardize,
    )
    random_state: int = seed_setting("Picks the first weights and the order of the rows.")
    hidden_layer_sizes: tuple[int, ...] = setting(
        (6, 4),
        Several(Whole(1, MOST_NEURONS), MOST_LAYERS, suggested=((2,), (4, 2), (6, 4), (8, 8), (64, 64))),
        "Hidden layers",
        "The neurons in each hidden layer; leave it empty for none. More can bend the model further.",
        rare=True,
        restarts=True,
    )
    max_iter: int = max_iter_setting(100, rare=True)
    l1: float = setting(
        0.0,
        Real(0, 1e9, suggested=_PENALTIES),
        "L1 penalty λ",
        "The price of any weight at all. Higher pushes more weights to about 0.",
        rare=True,
    )
    tol: float | None = setting(
        None,
        Real(0, 1e9, none="Run to the end", suggested=(1e-6, 0.0001, 0.01)),
        "Tolerance",
        "Stop once the loss falls by less than this for ten epochs (L-BFGS: once no gradient is larger). "
        "Higher stops sooner.",
        rare=True,
    )
    early_stopping: bool = setting(
        False,
        Flag(),
        "Stop early",
        "Set some training rows aside, and stop at the weights that do best on them.",
        rare=True,
        restarts=True,
        when=takes_batches,
    )
    validation_fraction: float = setting(
        0.1,
        Real(0, 0.9, above=True, suggested=(0.1, 0.2, 0.3)),
        "Validation share",
        "The share of training rows set aside for stopping early. More judges better but leaves fewer to learn from.",
        rare=True,
        restarts=True,
        when=lambda learner: learner.early_stopping and takes_batches(learner),
    )
    shuffle: bool = setting(True, Flag(), "Shuffle rows", "Deal new batches each epoch.", rare=True, when=takes_batches)
    features: tuple[str, ...] = setting(
        (),
        Several(Choice(EXTRAS), len(EXTRAS)),
        "Extra inputs",
        "Inputs computed from the real ones.",
        when=never,
        restarts=True,
    )
    initial_weights: Any = setting(
        None,
        GivenLayers(none="Random"),
        "First weights",
        "Weights and biases to start from.",
        when=never,
        restarts=True,
    )

    def __post_init__(self) -> None:
        given = self.activation  # checking shortens a list of equal names to one name
        super().__post_init__()
        if not isinstance(given, str) and len(given) != len(self.hidden_layer_sizes):
            raise InputError(
                f"There {'is' if len(given) == 1 else 'are'} {counted(len(given), 'activation')} for "
                f"{counted(len(self.hidden_layer_sizes), 'hidden layer')}. Give one name for all, or a list with one "
                "a hidden layer. The output layer's activation follows from the task."
            )

    @property
    def activations(self) -> tuple[str, ...]:
        """One a hidden layer."""
        return for_layers(self.activation, len(self.hidden_layer_sizes))

    def changed(self, **changes: Any) -> "MLP":
        """When the layers change and their activations are not given, a new layer is like the last."""
        if "hidden_layer_sizes" in changes and "activation" not in changes and not isinstance(self.activation, str):
            return self.restored(**changes)
        return super().changed(**changes)

    def restored(self, **saved: Any) -> "MLP":
        """A list of activations of the wrong length is cut short, or goes on with its last."""
        declared = next(each for each in self.settings() if each.name == "activation")
        given = declared.check(saved.pop("activation", self.activation))
        learner = replace(self, **saved, activation=for_layers(given, 1)[0])
        return replace(learner, activation=for_layers(given, len(learner.hidden_layer_sizes)) or learner.activation)

    def for_shape(self, shape: Shape) -> "MLP":
        if self.initial_weights is None:
            return self
        weights, biases = self.initial_weights
        outputs = shape.classes if shape.classes > 2 else 1
        ends = [len(matrix) for matrix in weights[:1]], [len(bias) for bias in biases[-1:]]
        fits = ends == ([extended_width(shape.width, self.features)], [outputs])
        return self if fits else self.changed(initial_weights=None)

    def for_table(self, shape: Shape) -> "MLP":
        """One layer with room for the inputs and the classes, trained in gentler steps.

        The declared defaults are for what could be drawn: two inputs and a few classes.
        """
        learner = super().for_table(shape)
        designed = self.hidden_layer_sizes != MLP.hidden_layer_sizes or not isinstance(self.activation, str)
        if designed or self.initial_weights:
            return learner
        few_rows = shape.rows < 150  # they make few steps an epoch, so the steps must be long
        if shape.width <= 2 and shape.classes <= 4:
            return learner if few_rows else learner.with_defaults(batch_size=64)
        neurons = 128 if shape.width + 2 * shape.classes > 64 else 32 if few_rows else 64
        learner = learner.with_defaults(hidden_layer_sizes=(neurons,), activation="relu")
        if self.solver != "adam":
            return learner
        if few_rows:
            return learner.with_defaults(learning_rate=0.003)
        if shape.rows > 5000:
            return learner.with_defaults(learning_rate=0.003, batch_size=200, max_iter=50)
        return learner.with_defaults(learning_rate=0.001, batch_size=32)

    @property
    def weighs_inputs(self) -> bool:
        return True

    def sklearn_equivalent(self, run: "MLPRun") -> Equivalent:
        return network_equivalent(self, len(run.problem))

    def begin(self, problem: Problem, start: Start | None = None) -> "MLPRun":
        if not (self.early_stopping and takes_batches(self)):
            return MLPRun(self, problem, start)
        groups = problem.target if problem.class_count else np.zeros(len(problem), dtype=int)
        aside = split(groups, self.validation_fraction, self.random_state)
        if not aside.any():
            raise InputError(f"{len(problem)} training rows are too few to set any aside for stopping early.")
        return EarlyStoppingRun(self, problem, start, aside)


def _output_targets(problem: Problem) -> Floats:
    return problem.unit_targets() if problem.class_count else problem.target.reshape(len(problem), -1)


class MLPRun(DescentRun[NetworkModel]):
    widest_layer = MOST_NEURONS

    def __init__(self, learner: MLP, problem: Problem, start: Start | None) -> None:
        super().__init__(problem, learner.standardize)
        self.learner, self.head = learner, head_for(problem.class_count)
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
        self.target_scaling = Scaling.fit(targets) if scales_target else Scaling.identity(targets.shape[1])
        if self.start:
            (self.target_scaling,) = self.start.scalings

        # Training keeps the arrays for its few sizes of batch. They all read the parameters from one place.
        self._loaded = np.zeros(size)
        self._passes_for = lru_cache(maxsize=4)(partial(Passes, self.architecture, self._loaded))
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
        )
        self.plan(schedule, extend(self.prepared, learner.features), self.target_scaling.apply(targets), penalised)
        self.rows_at_once = min(self.rows_at_once, max(_VALUES_AT_ONCE // sum(self.layout), 64))
        self.units = self.units._replace(phase="layer")
        self.phase_count = 2 * len(self.layout)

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

    def passes(self, parameters: Floats, inputs: Floats, targets: Floats) -> tuple[list[Floats], ...]:
        """Values, sums and deltas, layer by layer, for the caller to keep."""
        passes = Passes(self.architecture, parameters, len(inputs))
        passes.backward(self.head.predict(passes.forward(inputs)), targets)
        return passes.values, passes.sums, passes.deltas

    def data_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> Floats:
        self._loaded[...] = parameters
        passes = self._passes_for(len(inputs))
        passes.backward(self.head.predict(passes.forward(inputs)), targets)
        return passes.gradient()

    def data_loss(self, parameters: Floats, inputs: Floats, targets: Floats) -> float:
        self._loaded[...] = parameters
        return self.head.mean_loss(self._passes_for(len(inputs)).forward(inputs), targets)

    def data_loss_and_gradient(self, parameters: Floats, inputs: Floats, targets: Floats) -> tuple[float, Floats]:
        gradient = self.data_gradient(parameters, inputs, targets)
        return self.head.mean_loss(self._passes_for(len(inputs)).sums[-1], targets), gradient

    def model(self, state: DescentState) -> NetworkModel:
        return NetworkModel(
            schema=self.schema,
            status=state.status,
            architecture=self.architecture,
            parameters=state.parameters,
            extras=self.learner.features,
            target_scaling=self.target_scaling,
        )

    def start_at(self, parameters: Floats) -> Start:
        return replace(super().start_at(parameters), scalings=(self.target_scaling,))

    @property
    def cost_name(self) -> str:
        return "J" if self.target_scaling.is_identity else "J (standardised target)"

    def weight_name(self, position: int) -> str:
        return self.model(DescentState(parameters=self._loaded, memory=None)).link_name(position)

    def explain(self, before: DescentState | None, after: DescentState, focus: Mark | None) -> Explanation:
        return arithmetic.explain_step(self, before, after, focus)

    def explain_phase(self, before: DescentState, phase: int, focus: Mark | None) -> Explanation:
        return arithmetic.explain_phase(self, before, phase, focus)

    def diagnose(self, state: DescentState, curves: Curves) -> Iterator[Notice]:
        return health.diagnose(self, state, curves)


class EarlyStoppingRun(MLPRun):
    """Learns from some of the training rows, and is judged after each epoch on those set aside."""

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
