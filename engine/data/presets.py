"""Ready-made data sets. Each also gives the true curve, or the best boundary, that its points are scattered around."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from .dataset import Dataset, Recipe
from .inputs import Inputs
from .projection import Projection
from .tasks import CLASSIFICATION, REGRESSION

REACH = 4.0  # presets lie roughly within ±REACH
Place = Callable[[Generator, int, float], tuple[Floats, Ints]]


@dataclass(frozen=True)
class Preset:
    title: str
    task: str
    size: int
    noise: float
    place: Place  # (generator, size, noise) to places on the canvas and their classes
    # For classes: positive where the later class is likelier, given places and noise. Otherwise y, given x.
    truth: Callable[..., Floats] | None
    classes: tuple[str, ...] = ("A", "B")
    exhaustive: bool = False


def _gate(title: str, outputs: tuple[int, ...]) -> Preset:
    corners = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    return Preset(title, CLASSIFICATION, 4, 0.0, lambda *_: (corners, np.array(outputs)), None, ("0", "1"), True)


def _labels(generator: Generator, size: int, later_share: float = 0.5) -> Ints:
    return generator.permutation(np.arange(size) < max(round(size * later_share), 1)).astype(int)


def _blobs(title: str, later_share: float, noise: float) -> Preset:
    centres = np.array([[-1.0, -1.6], [2.2, 1.8]])

    def place(generator: Generator, size: int, noise: float) -> tuple[Floats, Ints]:
        labels = _labels(generator, size, later_share)
        return centres[labels] + generator.normal(0, 2 * noise, (size, 2)), labels

    def truth(places: Floats, noise: float) -> Floats:
        squares = ((places[:, None] - centres) ** 2).sum(axis=2)
        return squares[:, 0] - squares[:, 1] + 8 * noise**2 * np.log(later_share / (1 - later_share))

    return Preset(title, CLASSIFICATION, 200, noise, place, truth)


def _arms(title: str, size: int, noise: float, arm: Callable[[Floats, Ints], Floats]) -> Preset:
    """Two classes scattered about two curves. `arm` maps a share of the way along, and a class, to a place."""

    def place(generator: Generator, size: int, noise: float) -> tuple[Floats, Ints]:
        labels = _labels(generator, size)
        return arm(generator.uniform(0, 1, size), labels) + generator.normal(0, noise, (size, 2)), labels

    def truth(places: Floats, noise: float) -> Floats:
        """The log of the ratio of the classes' densities."""
        along = np.linspace(0, 1, 120)
        width = max(noise, 0.1)
        densities = []
        for label in (0, 1):
            curve = arm(along, np.full(len(along), label))
            closeness = (places @ curve.T - (curve**2).sum(axis=1) / 2) / width**2
            top = closeness.max(axis=1)
            densities.append(top + np.log(np.exp(np.maximum(closeness - top[:, None], -50)).sum(axis=1)))
        return densities[1] - densities[0]

    return Preset(title, CLASSIFICATION, size, noise, place, truth)


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _circle(along: Floats, labels: Ints) -> Floats:
    return _polar(np.where(labels, 3.4, 1.3), 2 * np.pi * along)


def _moon(along: Floats, labels: Ints) -> Floats:
    upper = _polar(np.full(len(along), 2.5), np.pi * along) - (1.25, 0.6)
    return upper * np.where(labels, -1, 1)[:, None]


def _spiral(turns: float) -> Callable[[Floats, Ints], Floats]:
    return lambda along, labels: _polar(0.6 + 3.6 * along, 2 * np.pi * turns * along + np.pi * labels)


def _checks(places: Floats, _noise: float) -> Floats:
    return np.sin(np.pi * places / 2).prod(axis=1)


def _checkerboard(generator: Generator, size: int, noise: float) -> tuple[Floats, Ints]:
    places = generator.uniform(-REACH, REACH, (size, 2))
    return places + generator.normal(0, noise, (size, 2)), (_checks(places, noise) > 0).astype(int)


def _curve(title: str, function: Callable[[Floats], Floats], noise: float = 0.5, outliers: float = 0.0) -> Preset:
    def place(generator: Generator, size: int, noise: float) -> tuple[Floats, Ints]:
        x = np.linspace(-REACH, REACH, size)
        y = function(x) + generator.normal(0, noise, size)
        strays = size - 1 - generator.permutation(size // 3)[: round(outliers * size)]
        y[strays] -= generator.uniform(4.5, 6.5, len(strays))
        return np.column_stack([x, y]), np.zeros(size, dtype=int)

    return Preset(title, REGRESSION, 51, noise, place, function)


def _line(x: Floats) -> Floats:
    return 0.7 * x + 0.8


PRESETS = {
    "blobs": _blobs("Blobs", 0.5, 0.35),
    "unbalanced": _blobs("Unbalanced blobs", 0.1, 0.6),
    "circles": _arms("Circles", 300, 0.3, _circle),
    "moons": _arms("Moons", 300, 0.3, _moon),
    "spirals": _arms("Spirals", 300, 0.2, _spiral(1.0)),
    "hard spirals": _arms("Hard spirals", 500, 0.12, _spiral(1.75)),
    "checkerboard": Preset("Checkerboard", CLASSIFICATION, 500, 0.0, _checkerboard, _checks),
    "and": _gate("AND", (0, 0, 0, 1)),
    "or": _gate("OR", (0, 1, 1, 1)),
    "xor": _gate("XOR", (0, 1, 1, 0)),
    "line": _curve("Line", _line),
    "quadratic": _curve("Quadratic", lambda x: 0.38 * x**2 + 0.2 * x - 2.8),
    "cubic": _curve("Cubic", lambda x: 0.14 * x**3 - 1.4 * x),
    "sine": _curve("Sine", lambda x: 2.5 * np.sin(1.3 * x)),
    "step": _curve("Step", lambda x: np.where(x < 0.5, -2.0, 2.0), noise=0.3),
    "outliers": _curve("Line with outliers", _line, noise=0.3, outliers=0.1),
}


OPENING_PRESETS = {CLASSIFICATION: "blobs", REGRESSION: "line"}


def default_recipe(preset: str, seed: int = 0) -> Recipe:
    return Recipe(preset, PRESETS[preset].size, PRESETS[preset].noise, seed)


def generate(recipe: Recipe, test_share: float = 0.25) -> Dataset:
    preset = PRESETS[recipe.preset]
    places, labels = preset.place(np.random.default_rng(recipe.seed), recipe.size, recipe.noise)
    places = np.round(places, 2) + 0.0  # two decimals are easy to check by hand
    sides = np.zeros(len(places), dtype=bool)
    if preset.task == REGRESSION:
        dataset = Dataset(Inputs.of_numbers(places[:, :1]), places[:, 1], None, sides, projection=Projection(0, None))
    else:
        dataset = Dataset(Inputs.of_numbers(places), labels, preset.classes, sides, "class")
    return replace(dataset, recipe=recipe, exhaustive=preset.exhaustive).resplit(test_share, recipe.seed)


def preset_dataset(preset: str, seed: int = 0) -> Dataset:
    return generate(default_recipe(preset, seed))


def data_name(dataset: Dataset) -> str:
    return dataset.source or (PRESETS[dataset.recipe.preset].title if dataset.recipe else "Your drawing")
