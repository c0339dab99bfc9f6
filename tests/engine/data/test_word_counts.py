"""A column of sentences becomes word counts, as scikit-learn's CountVectorizer makes them."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from engine import InputError, LogisticRegression, NaiveBayes, sklearn_script
from engine.data import derivation, preparation
from engine.data.column_edits import with_input_ticked, with_word_counts
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_summary import TableSummary
from engine.document.datasets import read_dataset, write_dataset
from engine.document.workspace import suited
from engine.evaluation.examples import predictions, read_examples
from engine.storage.entry import Entry
from engine.tables import read_pasted, read_table, write_csv
from engine.tables.sentences import are_sentences
from tests.engine.learners.test_contract import every_learner

MANNING = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"]
CLASSES = ["yes", "yes", "yes", "no"]
QUERY = "Chinese Chinese Chinese Tokyo Japan"


def corpus(rows=80, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, rows)
    texts = [" ".join(f"{'wW'[n % 2]}örd{n // 2 + 3 * label}," for n in random.zipf(1.4, 9) % 400) for label in y]
    return texts, y


def opened(table):
    return ImportPreview.of(TableSummary.of(table), ImportChoices(), "mail.csv").dataset


def fitted(learner, dataset):
    run = suited(learner, dataset).begin(dataset.training_problem())
    return run.model(run.finish())


@pytest.mark.parametrize("form", [list, np.array, pd.Series, lambda x: {"text": x}, lambda x: pd.DataFrame({"a": x})])
@pytest.mark.parametrize(
    ("distribution", "yes", "no"), [("auto", 0.000301, 0.000135), ("bernoulli", 0.005184, 0.021948)]
)
def test_mannings_example_from_its_sentences(form, distribution, yes, no):
    model = NaiveBayes(distribution=distribution).fit(form(MANNING), CLASSES)
    assert np.exp(model.scores(model.prepare(form([QUERY])))).ravel() == pytest.approx([no, yes], abs=1e-6)
    assert "count(chinese) = 3" in str(model.working(QUERY))


def test_mannings_example_pasted_into_the_window():
    rows = [f"{i + 1},{text},{label}" for i, (text, label) in enumerate(zip(MANNING, CLASSES, strict=True))]
    dataset = opened(read_pasted("\n".join(["docID,words in document,class", *rows])))
    examples = read_examples(lambda options: read_pasted(f"words in document\n{QUERY}", **options), dataset)
    assert dataset.by_hand and not any("never saw" in note for note in examples.notes)
    chance = predictions(fitted(NaiveBayes(), dataset), examples.inputs, dataset)[-1]
    assert chance.values[0] == pytest.approx(0.000301 / (0.000301 + 0.000135), abs=1e-3)
    place = dataset.projection.places_of(dataset, examples.inputs.values, np.zeros(1), examples.inputs.levels)
    assert np.isfinite(place).all()


@pytest.mark.parametrize("most", [2000, 40, 3])
def test_counts_and_the_script_agree_with_scikit_learn(monkeypatch, most):
    monkeypatch.setattr(derivation, "MOST_WORDS", most)
    (texts, y), (new, _) = corpus(), corpus(30, seed=1)
    model = NaiveBayes().fit({"text": texts}, y)
    words = model.schema.preparation.names
    counter = CountVectorizer(max_features=len(words)).fit(texts)
    assert len(words) <= most and words == tuple(counter.get_feature_names_out())
    np.testing.assert_array_equal(model.prepare({"text": new}), counter.transform(new).toarray())
    scope = {}
    exec(sklearn_script(NaiveBayes(), {"text": texts}, y), scope)
    np.testing.assert_allclose(scope["model"].predict_proba(pd.DataFrame({"text": new})), model.predict_proba(new))


def test_words_that_all_tie_are_still_counted(monkeypatch):
    monkeypatch.setattr(derivation, "MOST_WORDS", 3)
    X, y, scope = {"text": ["zz yy", "xx ww", "vv uu"]}, [0, 1, 1], {}
    exec(sklearn_script(NaiveBayes(), X, y), scope)
    np.testing.assert_allclose(scope["model"].predict_proba(scope["X"]), NaiveBayes().fit(X, y).predict_proba(X))


def test_a_long_table_gets_fewer_words_to_stay_within_the_cell_limit(monkeypatch):
    monkeypatch.setattr(preparation, "MOST_CELLS", 80 * 20)
    assert 5 <= len(NaiveBayes().fit(*corpus()).schema.preparation.features) <= 20


def test_every_fold_has_its_own_vocabulary():
    texts, y = corpus()
    problem, held_out = NaiveBayes().problem(texts, y), np.arange(80) < 20
    run = NaiveBayes().begin(problem.take(~held_out))
    folds = [
        (np.flatnonzero(~held_out), np.flatnonzero(held_out)),
        (np.flatnonzero(held_out), np.flatnonzero(~held_out)),
    ]
    theirs = cross_val_predict(
        make_pipeline(CountVectorizer(), MultinomialNB()), texts, y, cv=folds, method="predict_proba"
    )
    np.testing.assert_allclose(run.model(run.finish()).predict_proba(problem.inputs.take(held_out)), theirs[:20])


@pytest.mark.parametrize("least", [0, -5])
@pytest.mark.parametrize("learner", [NaiveBayes(), LogisticRegression(standardize=True)])
def test_sentences_with_gaps_beside_other_columns(learner, least):
    texts, y = corpus()
    X = {"body": [None, *texts[1:]], "kind": ["a", "b"] * 40, "size": np.arange(80) % 7 + least, "text": texts[::-1]}
    scope = {}
    exec(sklearn_script(learner, X, y), scope)
    np.testing.assert_allclose(
        scope["model"].predict_proba(scope["X"]),
        learner.fit(X, y).predict_proba(X),
        atol=1e-6 if isinstance(learner, NaiveBayes) else 5e-3,
    )


@every_learner
def test_every_learner_learns_and_explains_sentences(learner, classes):
    texts, y = corpus(24)
    model = learner.fit([" ".join(text.split()[:4]) + " and so on" for text in texts], y if classes else y * 1.5)
    assert "ignored: “unseen”" in str(model.working("wörd1 unseen"))
    assert len(model.predict(["", "wörd1"])) == 2


def test_the_window_keeps_the_sentences_and_saves_the_choice():
    texts, y = corpus()
    dataset = opened(read_pasted(write_csv({"message": texts, "size": np.arange(80.0) % 7, "class": y})))
    again = with_input_ticked(with_input_ticked(dataset, "message", False), "message", True)
    expected = fitted(NaiveBayes(), dataset).predict_proba(dataset.inputs)
    for each in (again, read_dataset(Entry(write_dataset(dataset)), dataset.task)):
        assert set(each.inputs.levels[0]) == set(texts)
        np.testing.assert_allclose(fitted(NaiveBayes(), each).predict_proba(each.inputs), expected)
    assert with_word_counts(dataset, "message", False).inputs.categories == (0,)


def test_numbers_in_place_of_sentences_are_refused():
    with pytest.raises(InputError, match="must hold text"):
        NaiveBayes().fit(MANNING, CLASSES).predict([1.0])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Column 3", ["Braund, Mr. Owen Harris", "Heikkinen, Miss. Laina", "Allen, Mr. William Henry"]),
        ("car name", ["chevrolet chevelle malibu", "buick skylark 320", "plymouth fury iii"]),
        ("address", ["12 high street of the old town", "3 low road in the new town"]),
        ("text", ["a7f3-19c2-88d0", "b1e4-77aa-0c31"]),
        ("answer", ["Neither agree nor disagree", "Strongly agree"] * 5),
    ],
)
def test_names_ids_and_labels_are_not_sentences(name, cells):
    assert not are_sentences(name, sorted(set(cells)), len(cells))


def test_reuters_opens_as_a_spam_filter():
    path = Path(os.environ.get("FITSCOPE_TEST_DATA", ""), "courses", "ReutersCorn-test.arff")
    if not path.is_file():
        pytest.skip("The real files are not here.")
    table = read_table(path)
    dataset = opened(table)
    model, texts, test = fitted(NaiveBayes(), dataset), table.columns["Text"], dataset.is_test
    theirs = make_pipeline(CountVectorizer(max_features=len(model.schema.preparation.names)), MultinomialNB())
    theirs.fit(texts[~test], dataset.target[~test])
    np.testing.assert_allclose(
        model.predict_proba(dataset.inputs.take(test)), theirs.predict_proba(texts[test]), atol=1e-9
    )
