"""The MLP's settings in scikit-learn's terms."""

from typing import Any

from ...core import roles
from ...core.equivalent import Equivalent, extra_inputs, for_task, named, scaled, with_scaled_target
from ...core.source import Code
from ...data.tasks import REGRESSION
from .run import MLPRun
from .settings import MLP

_NEAREST_ACTIVATION = {"leaky_relu": "relu", "gelu": "relu", "sine": "tanh"}
_NO_WARNING = Code(
    """# A network is meant to run for all of max_iter, so that needs no warning.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.neural_network")""",
    ("import warnings", "from sklearn.exceptions import ConvergenceWarning"),
)


@roles.sklearn_equivalent.register
def sklearn_equivalent(mlp: MLP, run: MLPRun) -> Equivalent:
    own = mlp.activations or ("identity",)
    activation = _NEAREST_ACTIVATION.get(own[0], own[0])
    options = {**named(mlp, "hidden_layer_sizes"), "activation": activation, **named(mlp, "solver", "alpha")}
    notes = ["scikit-learn starts from random weights of its own, so its network is alike but not the same."]
    if set(own) != {activation}:
        notes.append(f"Fitscope's activations were {', '.join(own)}. All layers here have one, of a choice of four.")
    if run.output.squared_error and run.output.activation != "identity":
        theirs = "cross-entropy" if run.problem.class_count else "the identity as its output"
        notes.append(
            f"scikit-learn has no counterpart of squared error over {run.output.activation} outputs. It uses {theirs}."
        )
    if mlp.l1:
        notes.append(f"There is no L1 penalty here. Fitscope's was {mlp.l1:g}.")
    if mlp.solver == "lbfgs":
        options["tol"] = mlp.tol or 0.0
    else:
        options |= _batch_options(mlp, len(run.problem), notes)
    if run.class_weights and run.takes_batches:
        notes.append("It divides a batch's weighted loss by the batch's weights, and Fitscope by its number of rows.")
    network = for_task("neural_network.MLP", mlp.task, **options, **named(mlp, "max_iter", "random_state"))
    if mlp.task == REGRESSION and (mlp.standardize or mlp.standardize_target):
        network = with_scaled_target(network)
    return Equivalent(
        network,
        [*scaled(mlp.standardize), *extra_inputs(mlp.features)],
        notes,
        definition=_NO_WARNING,
        weighs_rows=run.class_weights is not None,
        weighs_rows_since=(1, 7),
    )


def _batch_options(mlp: MLP, rows: int, notes: list[str]) -> dict[str, Any]:
    batch = min(mlp.batch_size or rows, rows)
    options = {"learning_rate_init": mlp.learning_rate, "batch_size": batch, **named(mlp, shuffle=True)}
    if mlp.alpha and batch < rows:
        options["alpha"] = float(f"{mlp.alpha * batch / rows:.6g}")
        notes.append(
            "It divides the penalty by the batch size, and Fitscope by all rows, "
            f"so alpha = {mlp.alpha:g} * {batch} / {rows}."
        )
    if mlp.solver == "sgd":
        options |= {"momentum": mlp.momentum, "nesterovs_momentum": False}
    if mlp.early_stopping:
        options |= named(mlp, "early_stopping", "validation_fraction")
        notes.append("Its early stopping watches the validation score. Fitscope's watches the loss.")
    if mlp.tol is not None:
        options["tol"] = mlp.tol
    elif not mlp.early_stopping:
        options["n_iter_no_change"] = mlp.max_iter
    return options
