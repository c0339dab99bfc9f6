"""The Data tab's figures, against pandas and scikit-learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from engine.data.column_edits import with_logarithm
from engine.data.columns import Column
from engine.data.presets import PRESETS, preset_dataset
from engine.overview.distributions import histogram
from engine.overview.relations import scatter
from engine.overview.summary import Overview
from engine.tables import read_pasted, read_table
from tests.engine.data.test_leaks import SAMPLES, opened

PENGUINS = read_table(SAMPLES / "penguins.csv")


def training_frame(dataset):
    frame = pd.DataFrame(dataset.inputs.values, columns=dataset.inputs.names)
    return frame.assign(**{dataset.target_name: dataset.target})[~dataset.is_test]


def test_correlations_means_and_strengths_agree_with_pandas():
    dataset = opened(PENGUINS, "body_mass_g")
    overview, frame = Overview.of(dataset), training_frame(dataset)
    found = overview.correlations
    assert "sex" in found.names and "island" not in found.names
    assert found.r == pytest.approx(frame[list(found.names)].corr().to_numpy())
    masses, island = frame.groupby("island").body_mass_g, overview.summaries["island"]
    assert island.distribution.means == pytest.approx(masses.mean().to_numpy())
    within = np.square(frame.body_mass_g - masses.transform("mean")).sum() / (len(frame) - 3)
    assert island.strength == pytest.approx(1 - within / frame.body_mass_g.var())


def test_classes_are_counted_in_all_rows_and_inputs_in_training_rows():
    dataset = opened(PENGUINS, "species")
    summaries, frame = Overview.of(dataset).summaries, training_frame(dataset)
    assert summaries["species"].distribution.totals.tolist() == [152, 68, 124]
    assert summaries["island"].distribution.counts.tolist() == pd.crosstab(frame.island, frame.species).values.tolist()
    mass = summaries["body_mass_g"]
    assert (mass.gaps, mass.facts) == (2, ("2700 to 6300", "mean 4202", "median 4050", "sd 802"))
    edges = np.arange(float(mass.distribution.ends[0]), float(mass.distribution.ends[1]) + 1, 200)
    assert mass.distribution.totals.tolist() == np.histogram(frame.body_mass_g.dropna(), edges)[0].tolist()


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_test_rows_reach_nothing_that_relates_an_input_to_the_target(target):
    dataset = with_logarithm(opened(PENGUINS, target), "bill_length_mm", True)
    values = np.where(dataset.is_test[:, None], 0.0, dataset.inputs.values)
    spoilt = replace(dataset, inputs=replace(dataset.inputs, values=values), target=dataset.target * ~dataset.is_test)
    one, other = Overview.of(dataset), Overview.of(spoilt)
    assert np.array_equal(one.correlations.r, other.correlations.r)
    for name in dataset.inputs.names:
        ours, theirs = one.summaries[name], other.summaries[name]
        assert ours.strength == theirs.strength and np.array_equal(ours.distribution.counts, theirs.distribution.counts)


def test_the_most_telling_word_comes_first():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 80)
    texts = [" ".join([*rng.choice(["the", "cat", "sat", "on", "our", "mat"], 9), "prize " * 2 * spam]) for spam in y]
    dataset = opened({"text": np.array(texts, object), "class": y}, "class")
    bars, training = Overview.of(dataset).summaries["text"].distribution, ~dataset.is_test
    present = CountVectorizer(binary=True, vocabulary=bars.labels).transform(np.array(texts)[training]).toarray()
    assert bars.labels[0] == "prize" and bars.counts.tolist() == (present.T @ np.eye(2)[y[training]]).tolist()


@pytest.mark.parametrize(
    "values", [[5], [0.1, 0.2, 0.3, 0.7], [-1e100, 1e100], [1e-200, 3e-200], [1e12, 1e12 + 300], [0, 1e-320, np.nan]]
)
def test_every_value_is_in_one_of_a_few_bins(values):
    bins = histogram(Column("x", np.array(values, float)), None)
    assert bins.totals.sum() == np.isfinite(values).sum() and len(set(bins.labels)) == len(bins.labels) <= 32


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2.5",
        "a,b,c,class\n1,,u,P\n1,,v,Q\n1,2,,P",
        "day,note,sales\n2024-01-01,a,1.5\n2024-03-01,b,1.5\n,c,1.5",
        "x,day\n1,2024-01-01\n2,2024-01-02\n5,2024-02-01",
        *PRESETS,
    ],
)
def test_presets_and_tiny_tables_are_summed_up(text):
    dataset = preset_dataset(text) if text in PRESETS else opened(read_pasted(text))
    overview = Overview.of(dataset).with_unused_columns()
    assert set(overview.summaries) == set(overview.names)
    cloud, caption = scatter(dataset, [overview.summaries[name].listed.plotted for name in overview.telling_pair])
    assert not dataset.is_test[cloud.rows].any() and caption.startswith("Training rows only")


def test_an_input_that_parts_the_classes_of_a_tiny_table_has_strength():
    table = read_pasted("hours,shoe,pass\n1,40,no\n2,44,no\n3,41,no\n5,39,yes\n7,45,yes\n8,43,yes")
    dataset = opened(table, "pass").resplit(0, 0)
    summaries = Overview.of(dataset).summaries
    assert summaries["hours"].strength == pytest.approx(1) and summaries["shoe"].strength == 0
