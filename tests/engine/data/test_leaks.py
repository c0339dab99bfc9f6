"""Inputs that give the target away and copied rows are found, and honest tables raise no alarm."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from engine import KNN, cross_validate
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.leaks import Leaks, without_copies
from engine.data.presets import PRESETS, preset_dataset
from engine.data.table_summary import TableSummary
from engine.errors import InputError
from engine.evaluation.validation import assign_folds
from engine.tables import read_pasted, read_table, write_csv

SAMPLES = Path(__file__).parents[3] / "resources" / "samples"


def opened(table, target=None, seed=0):
    if isinstance(table, dict):
        table = read_pasted(write_csv({name: np.array(cells) for name, cells in table.items()}))
    return ImportPreview.of(TableSummary.of(table), ImportChoices(target), "table", seed=seed).dataset


def noise(rows, width, seed=0):
    rng = np.random.default_rng(seed)
    return {**{f"m{i}": rng.normal(size=rows) for i in range(width)}, "class": rng.integers(0, 2, rows)}


def listed(table, rows):
    return {name: cells[rows] for name, cells in table.items()}


@pytest.mark.parametrize("width", [1, 2, 12])
@pytest.mark.parametrize(("again", "copies"), [(np.arange(200), 200), (np.arange(60) % 20, 60)])
def test_copies_share_a_side_and_a_fold(width, again, copies):
    dataset = opened(listed(noise(200, width), np.r_[:200, again]), "class")
    found = Leaks.of(dataset)
    assert (found.copies.count, found.copies.tested, found.giveaways) == (copies, 0, ())
    folds = assign_folds(dataset, 5)
    assert (folds[200:] == folds[again]).all() and set(folds) == {-1, 0, 1, 2, 3, 4}
    assert (without_copies(dataset).is_test == dataset.is_test[:200]).all()


def test_random_labels_listed_twice_score_as_chance_does():
    table = listed(noise(200, 4), np.r_[:200, :200])
    y = table.pop("class")
    assert cross_validate(KNN(n_neighbors=1), table, y).mean() < 0.62
    with pytest.raises(InputError, match="Without copies, there are 200"):
        cross_validate(KNN(), table, y, folds=400)


def test_copies_of_categories_are_found_where_chance_cannot_explain_them():
    rng = np.random.default_rng(1)
    table = {f"q{i}": rng.choice(np.array(["a", "b", "c"], object), 200) for i in range(12)} | noise(200, 0)
    assert Leaks.of(opened(listed(table, np.r_[:200, :200]), "class")).copies.count == 200


@pytest.mark.parametrize("seed", range(5))
def test_chance_repeats_are_no_copies(seed):
    rng = np.random.default_rng(seed)
    party = rng.integers(0, 2, 600)
    votes = {f"v{i}": party ^ (rng.random(600) < 0.1) for i in range(14)}
    one_hot = votes | {f"not {name}": 1 - cells for name, cells in votes.items()}
    ages = {"age": rng.integers(1, 80, 600), "deck": rng.integers(1, 4, 600)}
    for inputs in (votes, one_hot, ages, {"age": ages["age"]}):
        assert Leaks.of(opened(inputs | {"class": party}, "class")) == Leaks()
    bits = np.array(list(product((0, 1), repeat=5)) * 4)
    parity = {f"b{i}": bits[:, i] for i in range(5)} | {"class": bits.sum(axis=1) % 2}
    assert Leaks.of(opened(parity, "class", seed)) == Leaks()


def leaks_of_classes(y, rng):
    yield np.array(["dead", "alive"], object)[y]
    yield y * 2 + rng.integers(0, 2, len(y))
    yield y + rng.normal(0, 0.05, len(y))
    yield np.where(y ^ (rng.random(len(y)) < 0.015), rng.normal(size=len(y)), np.nan)


def test_an_input_that_gives_the_target_away_is_named():
    rng, table = np.random.default_rng(2), noise(400, 3)
    for leak in leaks_of_classes(table["class"], rng):
        assert [each.name for each in Leaks.of(opened(table | {"leak": leak}, "class")).giveaways] == ["leak"]
    price = rng.lognormal(5, 1, 400)
    for leak in (price * 1.2, np.log(price), price * rng.normal(1, 0.01, 400)):
        found = Leaks.of(opened(table | {"leak": leak, "price": price}, "price"))
        assert [each.name for each in found.giveaways] == ["leak"]


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "penguins", "cars"])
def test_the_samples_raise_no_alarm(name):
    dataset = opened(read_table(SAMPLES / f"{name}.csv"))
    assert all(Leaks.of(dataset.resplit(0.25, seed)) == Leaks() for seed in range(10))


def test_an_easy_task_and_the_presets_raise_no_alarm():
    iris = dict(read_table(SAMPLES / "iris.csv").columns)
    assert Leaks.of(opened(listed(iris, np.arange(100)), "species")) == Leaks()
    assert all(Leaks.of(preset_dataset(name)) == Leaks() for name in PRESETS)


@pytest.mark.parametrize("name", ["titanic.tab", "titanic.csv", "vote.arff", "glass.arff", "wine.data", "heart_scale"])
def test_course_tables_raise_no_alarm(outside_data, name):
    dataset = opened(read_table(outside_data / "courses" / name))
    assert all(Leaks.of(dataset.resplit(0.25, seed)) == Leaks() for seed in range(10))
