"""The MLP's settings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...core import roles
from ...core.kinds import Choice, Flag, Real, Several, Whole
from ...core.learner import Learner
from ...core.settings import (
    class_weight_setting,
    max_iter_setting,
    never,
    seed_setting,
    setting,
    standardize_setting,
    standardize_target_setting,
    task_setting,
)
from ...data.shape import Shape
from ...data.tasks import CLASSIFICATION, REGRESSION
from ...errors import InputError
from ...explain.notation import counted
from ...optimizers.settings import batch_size_setting, momentum_setting, solver_setting, takes_batches
from .extras import EXTRAS, extended_width
from .kinds import GivenLayers, PerLayer, for_layers
from .model import NetworkModel

MOST_LAYERS = 8
MOST_NEURONS = 1024
_PENALTIES = (0.0, 0.0001, 0.001, 0.01, 0.1, 1.0, 10.0)


@dataclass(frozen=True, kw_only=True)
class MLP(Learner[NetworkModel]):
    """A multilayer perceptron: a neural network of fully connected layers, trained by backpropagation.

    It predicts classes, or one or more numbers. Each step takes a batch of rows and moves the weights so as to lower
    the mean loss plus any penalty. The loss is half the squared error for numbers and, unless
    `loss` asks for that too, cross-entropy for classes.
    """

    title = "MLP"
    tasks = (CLASSIFICATION, REGRESSION)
    several_targets = True
    learns_from_one_row = True
    main_settings = ("hidden_layer_sizes", "alpha", "learning_rate")
    weights_outlast = (
        "standardize",
        "standardize_target",
        "output_activation",
        "early_stopping",
        "validation_fraction",
    )

    task: str = task_setting()
    solver: str = solver_setting("adam")
    learning_rate: float = setting(
        0.03,
        Real(0, 1e6, above=True, suggested=(0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)),
        "Learning rate",
        "The size of each step. Higher learns faster, until it overshoots.",
        purpose="learning_rate",
        when=takes_batches,
    )
    momentum: float = momentum_setting(0.9)
    activation: str | tuple[str, ...] = setting(
        "tanh",
        PerLayer(),
        "Activation",
        "What each hidden neuron does to its sum: one function for all layers, or one for each.",
    )
    batch_size: int | None = batch_size_setting(16, suggested=(1, 4, 10, 16, 32, 64, 200))
    alpha: float = setting(
        0.0001,
        Real(0, 1e9, suggested=_PENALTIES),
        "L2 penalty α",
        "The price of large weights. Higher gives a smoother model.",
        simpler="higher",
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
        simpler="lower",
        rare=True,
        restarts=True,
    )
    loss: str = setting(
        "auto",
        Choice({"auto": "Cross-entropy", "squared_error": "Squared error"}),
        "Loss",
        "For classes: cross-entropy, or ½Σ(t − o)² over sigmoid outputs, as in many books.",
        rare=True,
        when=lambda learner: learner.task == CLASSIFICATION,
    )
    output_activation: str = setting(
        "identity",
        Choice({name: name for name in ("identity", "logistic", "tanh")}),
        "Output activation",
        "For numbers: what each output does to its sum. Logistic stays between 0 and 1, and tanh between −1 and 1.",
        rare=True,
        restarts=True,
        when=lambda learner: learner.task == REGRESSION,
    )
    max_iter: int = max_iter_setting(100, rare=True)
    l1: float = setting(
        0.0,
        Real(0, 1e9, suggested=_PENALTIES),
        "L1 penalty λ",
        "The price of any weight at all. Higher makes more weights exactly 0; with L-BFGS it only shrinks them.",
        simpler="higher",
        rare=True,
    )
    l1_step: str = setting(
        "proximal",
        Choice({"proximal": "Makes zeros", "gradient": "Only shrinks"}),
        "L1 step",
        "A soft threshold after each step makes weights exactly 0. As a part of the gradient, L1 only shrinks them.",
        rare=True,
        when=lambda learner: learner.l1 > 0 and takes_batches(learner),
    )
    tol: float | None = setting(
        None,
        Real(0, 1e9, none="Run to end", suggested=(1e-6, 0.0001, 0.01)),
        "Tolerance",
        "Stop once the loss falls by less than this for 11 epochs (L-BFGS: once no gradient is larger). "
        "Higher stops sooner.",
        simpler="higher",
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
    shuffle: bool = setting(
        True, Flag(), "Shuffle rows", "Put the rows in a new order for each epoch.", rare=True, when=takes_batches
    )
    class_weight: str | None = class_weight_setting("Each row's loss is multiplied by its weight.")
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
        purpose="initial_weights",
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
                "for each hidden layer. The output layer's activation follows from the task and output_activation."
            )

    @property
    def activations(self) -> tuple[str, ...]:
        """The name of each hidden layer's activation."""
        return for_layers(self.activation, len(self.hidden_layer_sizes))

    @property
    def makes_zeros(self) -> bool:
        """Whether an L1 penalty acts by a soft threshold."""
        return self.l1 > 0 and self.l1_step == "proximal" and takes_batches(self)

    @property
    def only_shrinks(self) -> bool:
        """Whether an L1 penalty is a part of the gradient, and so never makes a weight exactly 0."""
        return self.l1 > 0 and not self.makes_zeros

    def changed(self, **changes: Any) -> "MLP":
        """A copy with other settings. If no activations are given, a new layer takes that of the last layer."""
        if "hidden_layer_sizes" in changes and "activation" not in changes and not isinstance(self.activation, str):
            return self.restored(**{"l1_step": self.l1_step, **changes})
        return super().changed(**changes)

    def restored(self, **saved: Any) -> "MLP":
        """A copy with saved settings. A list of activations is cut, or its last name repeated, to fit the layers.

        An L1 penalty that was saved without its step was a part of the gradient.
        """
        if saved.get("l1"):
            saved.setdefault("l1_step", "gradient")
        declared = next(each for each in self.settings() if each.name == "activation")
        given = declared.check(saved.pop("activation", self.activation))
        learner = replace(self, **saved, activation=for_layers(given, 1)[0])
        return replace(learner, activation=for_layers(given, len(learner.hidden_layer_sizes)) or learner.activation)

    def by_hand(self) -> "MLP":
        """A copy that trains as the books do: plain descent, a row at a time, in order, unscaled and unpenalised."""
        is_unbounded = self.task == REGRESSION and self.output_activation == "identity"
        rate = 0.1 if is_unbounded else 0.5  # such an output overshoots sooner
        usual = super().by_hand().with_defaults(activation="logistic", learning_rate=rate)
        return usual.changed(solver="sgd", batch_size=1, shuffle=False, alpha=0.0, l1=0.0, early_stopping=False)

    def for_shape(self, shape: Shape) -> "MLP":
        if self.initial_weights is None:
            return self
        weights, biases = self.initial_weights
        outputs = shape.classes if shape.classes > 2 else shape.targets
        ends = [len(matrix) for matrix in weights[:1]], [len(bias) for bias in biases[-1:]]
        fits = ends == ([extended_width(shape.width, self.features)], [outputs])
        return self if fits else self.changed(initial_weights=None)

    def for_table(self, shape: Shape) -> "MLP":
        """A copy for a table: one hidden layer, wide enough for its inputs and classes, and a lower learning rate.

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

    @property
    def hidden_neurons(self) -> int:
        return sum(self.hidden_layer_sizes)


@roles.rounded_otherwise.register
def rounded_otherwise(learner: MLP) -> Iterator[MLP]:
    # A penalty this small reaches only the last digits of a gradient, with every solver and in every fold.
    return (learner.changed(alpha=learner.alpha + count * 1e-14) for count in range(1, 21))
