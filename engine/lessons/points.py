"""Reading and writing a scene's data in its short forms: a preset, or a list of points."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.kinds import Seed
from ..data import editing
from ..data.dataset import Dataset, Recipe
from ..data.inputs import Inputs
from ..data.presets import PRESETS, generate
from ..data.projection import Projection
from ..errors import InputError
from ..evaluation.scoring import scoring_of, scorings_for, usual_scoring, with_usual_scoring
from ..storage.entry import Entry
from .spelling import known

SOURCES = ("preset", "points", "stored")
DATA_KEYS = (*SOURCES, "size", "noise", "seed", "test_share", "columns", "add_points", "score")
MOST_POINTS = 10_000


def read_data(scene: Entry, fallback: Dataset) -> Dataset:
    """The scene's data set. `fallback` is used if the scene has neither a preset nor points."""
    given = scene.value
    if "preset" in given and "points" in given:
        raise InputError("A scene has a preset or points, not both.")
    for key, needs in (("size", "preset"), ("noise", "preset"), ("columns", "points")):
        if key in given and needs not in given:
            raise InputError(f"“{key}” goes with “{needs}”, but the scene has no “{needs}”.")
    seed = scene.get("seed", 0).whole_between(0, Seed().high)
    share = scene.get("test_share", 0.0 if "points" in given else 0.25).between(0, 0.9)
    if "preset" in given:
        name = known(scene["preset"].text(), PRESETS, "preset")
        size = scene.get("size", PRESETS[name].size).whole_between(4, MOST_POINTS)
        dataset = generate(Recipe(name, size, scene.get("noise", PRESETS[name].noise).between(0, 1000), seed), share)
    elif "points" in given:
        dataset = _typed(scene).resplit(share, seed)
    else:
        dataset = fallback.resplit(share, seed) if given.keys() & {"seed", "test_share"} else fallback
    for point in scene.get("add_points", []).up_to(100, "points"):
        if obstacle := editing.cannot_draw(dataset):
            raise InputError(f"No point can be added. {obstacle}")
        cells = point.each(*(2, 2) if dataset.classes is None else (3, 3))
        label = dataset.classes.index(known(cells[2].text(), dataset.classes, "class")) if dataset.classes else 0
        dataset = editing.add_points(dataset, np.array([[cells[0].number(), cells[1].number()]]), label)
    if "score" in given:
        return replace(dataset, scoring=known(scene["score"].text(), scorings_for(dataset.task), "score"))
    return dataset if "stored" in given else with_usual_scoring(dataset)


def _typed(scene: Entry) -> Dataset:
    """Rows of [x, y] for regression, or of [x₁, x₂, "class"]."""
    points = scene["points"].up_to(MOST_POINTS, "points", least=1)
    width = len(points[0].each(2, 3))
    rows = [point.each(width, width) for point in points]
    places = np.array([[row[0].number(), row[1].number()] for row in rows])
    names = scene.get("columns").maybe(Entry.names)
    scene.get("columns").require(names is None or len(names) == width, f"{width} names, one for each value of a point")
    inputs = Inputs.of_numbers(places[:, : width - 1].copy(), names and names[:-1])
    sides = np.zeros(len(rows), bool)
    if width == 2:
        return Dataset(inputs, places[:, 1], None, sides, names[-1] if names else "y", projection=Projection(0, None))
    labels = [row[2].text() for row in rows]
    classes = tuple(sorted(set(labels)))
    scene["points"].limit(len(classes), editing.MOST_DRAWN_CLASSES, "classes")
    return Dataset(inputs, np.array(list(map(classes.index, labels))), classes, sides, names[-1] if names else "class")


def same_points(one: Dataset, other: Dataset) -> bool:
    return one.learns_like(other) or (
        np.array_equal(one.inputs.values, other.inputs.values, equal_nan=True)
        and np.array_equal(one.target, other.target)
        and np.array_equal(one.is_test, other.is_test)
    )


def recipe_keys(dataset: Dataset) -> dict[str, Any]:
    """What a scene would say of an unedited preset. Empty for any other data."""
    made = dataset.recipe
    if made is None or made.edited:
        return {}
    if dataset.exhaustive:
        return {"preset": made.preset}
    share = dataset.test_share
    return {"preset": made.preset, "size": made.size, "noise": made.noise, "seed": made.seed, "test_share": share}


def write_data(dataset: Dataset) -> dict[str, Any]:
    """The keys that give exactly this data again. Empty if it has to be stored whole."""
    keys = recipe_keys(dataset)
    if not keys or not 4 <= keys.get("size", 4) <= MOST_POINTS or dataset.test_share > 0.9:
        return {}
    if scoring_of(dataset) is not usual_scoring(dataset.task):
        keys["score"] = scoring_of(dataset).id
    again = read_data(Entry(keys), dataset)
    alike = again.classes == dataset.classes and again.projection == dataset.projection
    return keys if alike and same_points(again, dataset) else {}
