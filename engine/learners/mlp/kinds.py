"""Kinds of setting that only a network has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.kinds import Choice, Kind
from ...errors import InputError
from .activations import ACTIVATIONS
from .architecture import Layer


@dataclass(frozen=True)
class PerLayer(Choice):
    """One activation, or a list with one for each hidden layer."""

    labels: Any = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", {name: f.label for name, f in ACTIVATIONS.items()})

    def expected(self) -> str:
        return f"{super().expected()}, or a list of them"

    def _normalise(self, value: Any) -> Any:
        names = tuple(map(super()._normalise, [value] if isinstance(value, str) else value[:]))
        if not names:
            raise ValueError
        return names[0] if len(set(names)) == 1 else names

    def _write(self, value: Any) -> str:
        return self.labels[value] if isinstance(value, str) else "by layer"


def for_layers(activation: str | tuple[str, ...], count: int) -> tuple[str, ...]:
    """One activation for each of `count` layers. Past the end of a list, its last goes on."""
    names = (activation,) if isinstance(activation, str) else activation
    return tuple(names[min(depth, len(names) - 1)] for depth in range(count))


@dataclass(frozen=True)
class GivenLayers(Kind):
    """`(weights, biases)`, each a list with one array for each layer."""

    def expected(self) -> str:
        return "a pair (weights, biases) of lists, with one array of finite numbers for each layer"

    def _normalise(self, value: Any) -> Any:
        weights, biases = ([np.asarray(part, dtype=float) for part in parts] for parts in value)
        if not all(np.isfinite(part).all() for part in weights + biases):
            raise ValueError
        return (
            tuple(tuple(map(tuple, matrix.tolist())) for matrix in weights),
            tuple(tuple(bias.tolist()) for bias in biases),
        )

    @staticmethod
    def fill(layers: Sequence[Layer], given: Any) -> None:
        shapes = [[part.shape for part in parts] for parts in zip(*layers, strict=True)]
        if [[np.shape(part) for part in parts] for parts in given] != shapes:
            raise InputError(f"The first weights must have the shapes {shapes[0]}, and the biases {shapes[1]}.")
        for (weights, bias), given_weights, given_bias in zip(layers, *given, strict=True):
            weights[:], bias[:] = given_weights, given_bias
