"""Why a network's run failed."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Flags, Floats
from ...core import roles
from ...core.curves import Curves
from ...core.diagnosis import overfitting, rate_remedy, uneven_scales
from ...explain.notation import amount, counted, figure
from ...explain.notice import Notice, Remedy
from ...optimizers.descent import DescentState
from ...picking import stride
from .model import NetworkModel
from .run import MLPRun
from .settings import MOST_NEURONS


def stuck_neurons(model: NetworkModel, prepared: Floats) -> list[Flags]:
    """For each hidden layer, the neurons that pass back almost no error.

    A dead neuron is flat on every row. A saturated one is flat on 98% of them.
    """
    values, sums = model.forward(prepared)
    stuck = []
    for depth, function in enumerate(model.architecture.functions):
        if function.slope is None:
            stuck.append(np.zeros(sums[depth].shape[1], bool))
            continue
        flat = np.abs(function.slope(sums[depth], values[depth + 1])) <= function.flat
        if function.stuck == "dead":
            flat &= sums[depth] <= 0
        share = np.ones(len(flat)) @ flat / len(flat)
        stuck.append(share >= (1.0 if function.stuck == "dead" else 0.98))
    return stuck


@roles.diagnose.register
def diagnose(run: MLPRun, state: DescentState, curves: Curves) -> Iterator[Notice]:
    learner = run.learner
    scales = list(uneven_scales(run)) if not learner.standardize else []
    yield from scales
    if not run.output.reaches(run.targets):
        low, high = map(figure, run.output.range)
        sentence = f"A {run.output.activation} output stays between {low} and {high}, but some targets lie outside."
        remedies = (
            Remedy("Scale the target", {"standardize_target": True}),
            Remedy("Use the identity", {"output_activation": "identity"}),
        )
        yield Notice("out_of_range", sentence, remedies)
        return
    rate, has_rate = learner.learning_rate, learner.solver != "lbfgs"
    if state.stopped == "diverged":
        sentence = f"Rate {figure(rate)} is too high: the weights ran away, so the run stops at the last finite ones."
        yield Notice("diverged", sentence, (rate_remedy(min(rate / 10, 0.03)),))
        return
    dead = list(_dead_layers(run, state))
    yield from dead
    penalty = Remedy("Add a penalty", {"alpha": min(max(10 * learner.alpha, 1.0), 1e9)})
    halved = tuple(max(size // 2, 1) for size in learner.hidden_layer_sizes)
    smaller = (
        [Remedy("Halve the layers", {"hidden_layer_sizes": halved})] if halved != learner.hidden_layer_sizes else []
    )
    yield from overfitting(curves, penalty, *smaller)

    narrowest, classes = min(learner.hidden_layer_sizes, default=np.inf), run.problem.class_count
    if 2 * narrowest < min(classes, run.layout[0]) and 0.9 <= curves.train_score[-1] < 0.98 and run.ended(state):
        wide = tuple(max(size, min(3 * classes, MOST_NEURONS)) for size in learner.hidden_layer_sizes)
        sentence = f"A layer of {counted(int(narrowest), 'neuron')} is too narrow for {classes} classes."
        yield Notice("narrow", sentence, (Remedy("More neurons", {"hidden_layer_sizes": wide}),), suspected=True)
        return
    # A strong penalty is meant to give up some of the training rows.
    poor = curves.train_score[-1] < (0.9 if classes and learner.alpha < 0.1 else 0.7)
    if not poor or dead or not run.ended(state):
        return
    loss = curves.train_loss
    late = loss[len(loss) * 2 // 3 :]
    first = run.first().parameters
    travelled = np.linalg.norm(state.parameters - first) / (np.linalg.norm(first) or 1.0)
    if has_rate and (late.mean() > 1.1 * loss[0] or (travelled > 20 and late.std() > 0.1 * late.mean())):
        sentence = f"Rate {figure(rate)} is too high: each step overshoots, so the loss jumps about instead of falling."
        yield Notice("overshooting", sentence, (rate_remedy(min(rate / 10, 0.03)),))
    elif has_rate and travelled < 0.3 and loss[-1] < loss[0] and rate < 0.01 and not run.start:
        epochs = counted(learner.max_iter, "epoch")
        sentence = f"Rate {figure(rate)} is too low to arrive: the weights have hardly moved in {epochs}."
        yield Notice("slow", sentence, (rate_remedy(max(10 * rate, 0.01)),))
    elif state.stopped or late[len(late) // 2 :].mean() > 0.97 * late[: len(late) // 2 + 1].mean():
        yield _plateau(run, float(loss[-1]))


def _dead_layers(run: MLPRun, state: DescentState) -> Iterator[Notice]:
    model = run.model(state)
    sample = run.prepared[:: stride(len(run.prepared), model.rows_at_once)]
    for depth, stuck in enumerate(stuck_neurons(model, sample)):
        if model.architecture.activations[depth] == "relu" and stuck.mean() > 0.5:
            yield Notice(
                "dead",
                f"{stuck.sum()} of {counted(len(stuck), 'ReLU')} in hidden layer {depth + 1} give 0 for every "
                "point, so no error reaches them and they cannot recover.",
                (Remedy("Use leaky ReLU", {"activation": "leaky_relu"}),),
            )
            return


def _plateau(run: MLPRun, loss: float) -> Notice:
    learner = run.learner
    if set(learner.activations) <= {"identity"} and not learner.features:
        return Notice(
            "linear",
            f"The loss is stuck at {amount(loss, 3)}: with no bending hidden layer, the network is only a line.",
            (
                Remedy(
                    "Use a tanh layer",
                    {"hidden_layer_sizes": learner.hidden_layer_sizes or (4,), "activation": "tanh"},
                ),
            ),
            suspected=True,
        )
    wider = tuple(min(2 * size, MOST_NEURONS) for size in learner.hidden_layer_sizes) or (4,)
    return Notice(
        "plateau",
        f"The loss has levelled off at {amount(loss, 3)} with a poor fit: the run is in a local minimum, "
        "or the network is too small.",
        (
            Remedy("Try another seed", {"random_state": (learner.random_state + 1) % 2**32}),
            Remedy("More neurons", {"hidden_layer_sizes": wider}),
        ),
        suspected=True,
    )
