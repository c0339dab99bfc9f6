"""Words, inputs of 0 and 1, α = 0 and variances over n − 1."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from engine import InputError, NaiveBayes, read_table, sklearn_script
from engine.core import roles
from engine.data.grid import Grid
from tests.engine.learners.bayes.test_bayes import dataset
from tests.engine.learners.bayes.test_bayes_working import check_whole
from tests.engine.learners.references import clusters, notices

# Mitchell's PlayTennis.
TENNIS = {
    "outlook": "sunny sunny overcast rain rain rain overcast sunny sunny rain sunny overcast overcast rain",
    "temperature": "hot hot hot mild cool cool cool mild cool mild mild mild hot mild",
    "humidity": "high high high high normal normal normal high normal normal normal high normal high",
}
TENNIS = {name: cells.split() for name, cells in TENNIS.items()} | {"windy": [int(c) for c in "01000110001101"]}
PLAY = [["no", "yes"][int(c)] for c in "00111010111110"]
DAY = {"outlook": "sunny", "temperature": "cool", "humidity": "high", "windy": 1}
# Manning, Raghavan and Schütze, examples 13.1 and 13.2.
TEXTS = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"]
WORDS = {word: [text.split().count(word) for text in TEXTS] for word in " ".join(TEXTS).split()}
CHINA, QUERY = ["yes", "yes", "yes", "no"], dict.fromkeys(WORDS, 0) | {"Chinese": 3, "Tokyo": 1, "Japan": 1}
every_distribution = pytest.mark.parametrize("distribution", ["multinomial", "bernoulli"])


def joints(explanation):
    return {each.tokens[0].text: each.result for each in explanation.formulas if each.name.startswith("joint")}


def documents(classes, words, rows=80, seed=0):
    generator = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    return generator.poisson(generator.exponential(0.6, (classes, words))[y]).astype(float), y


def table_rows(steps):
    titles = roles.table_columns(steps[0].run)
    return [dict(zip(titles, roles.table_row(s.run, s.before, s.state), strict=True)) for s in steps[1:]]


def test_play_tennis():
    steps = list(NaiveBayes().by_hand().steps(TENNIS, PLAY))
    text = str(steps[-1].model.working(DAY))
    assert "= 0.005291\n" in text and "= 0.02057\n" in text and "P(windy = 1 | no) = count / n = 3 / 5 = 0.6" in text
    assert "P(outlook = overcast | no) = count / n = 0 / 5 = 0\n" in str(steps[2].working())
    assert steps[-1].model.predict_proba(pd.DataFrame([DAY | {"outlook": "overcast"}])).tolist() == [[0, 1]]
    outlook = table_rows(steps)[1]
    assert [outlook[key] for key in ("level 3", "P(level 3 | no)", "P(level 3 | yes)")] == ["sunny", 3 / 5, 2 / 9]
    assert all(check_whole(each) for step in steps for each in (step.explain(), step.model.explain(DAY)))


def test_play_tennis_from_wekas_file(outside_data):
    X = dict(read_table(outside_data / "courses" / "weather.nominal.arff").columns)
    y = X.pop("play")
    found = joints(NaiveBayes(alpha=0).fit(X, y).explain(DAY | {"windy": X["windy"][1]}))
    assert found == pytest.approx({"joint yes": 0.005291, "joint no": 0.020571}, abs=5e-7)


@pytest.mark.parametrize(
    ("distribution", "yes", "no"), [("multinomial", 0.000301, 0.000135), ("bernoulli", 0.005184, 0.021948)]
)
def test_mannings_documents(distribution, yes, no):
    steps = list(NaiveBayes(distribution=distribution).by_hand().steps(WORDS, CHINA))
    assert joints(steps[-1].model.explain(QUERY)) == pytest.approx({"joint yes": yes, "joint no": no}, abs=5e-7)
    chinese = table_rows(steps)[1]
    assert (chinese["learns"], chinese["P(word | yes)"]) == ("Chinese", 3 / 7 if distribution[0] == "m" else 4 / 5)
    assert all(check_whole(each) for step in steps for each in (step.explain(), step.model.explain(QUERY)))


@every_distribution
@pytest.mark.parametrize(("classes", "words", "alpha"), [(2, 3, 1), (9, 40, 0.3), (3, 500, 2)])
def test_words_match_scikit_learn(distribution, classes, words, alpha):
    (X, y), (fresh, _) = documents(classes, words), documents(classes, words, seed=1)
    learner = NaiveBayes(distribution=distribution, alpha=alpha)
    model, reference = learner.fit(X, y), MultinomialNB if distribution == "multinomial" else BernoulliNB
    np.testing.assert_allclose(model.predict_proba(fresh), reference(alpha=alpha).fit(X, y).predict_proba(fresh), 1e-9)
    assert check_whole(model.explain(fresh[0])) and check_whole(model.explain(fresh[1] * 0.5))
    steps = list(learner.steps(X, y))
    for step in steps[:: len(steps) // 5]:
        np.testing.assert_allclose(step.run.outputs(step.state, step.run.prepared), step.model.predict_proba(X), 1e-9)


@pytest.mark.parametrize("distribution", ["multinomial", "bernoulli", "auto"])
@pytest.mark.parametrize("words", [5, 14])
def test_without_smoothing_the_probabilities_are_plain_products(distribution, words):
    (X, y), (fresh, _) = documents(3, words, rows=9), documents(3, words, seed=1)
    if distribution != "multinomial":
        X, fresh = np.sign(X), np.sign(fresh)
    if distribution == "auto":
        varies = np.ptp(X, axis=0) > 0
        X, fresh = X[:, varies], fresh[:, varies]
    counts = np.array([X[y == k].sum(axis=0) for k in range(3)])
    if distribution == "multinomial":
        products = ((counts / counts.sum(axis=1, keepdims=True)) ** fresh[:, None]).prod(axis=2)
    else:
        products = np.where(fresh[:, None], counts / 3, 1 - counts / 3).prod(axis=2)
    assert (products == 0).any()
    products[~products.any(axis=1)] = 1
    model = NaiveBayes(distribution=distribution, alpha=0).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(fresh), products / products.sum(axis=1, keepdims=True))
    assert all(check_whole(model.explain(row)) for row in fresh[:12])


@pytest.mark.parametrize("distribution", ["multinomial", "bernoulli", "auto"])
@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("axes", [(0, 3), (2, None), None])
def test_a_grid_is_painted_as_its_points_are_predicted(distribution, alpha, axes):
    X, y = documents(3, 6, rows=12)
    X = np.sign(X) if distribution == "auto" else X
    xs, ys, directions = np.linspace(-2, 3, 11), np.linspace(-1, 2, 7), np.random.default_rng(0).normal(size=(2, 6))
    grid = Grid.along(X[0], axes, xs, ys) if axes else Grid(X[0] + 0.01, *directions, xs, ys)
    for step in NaiveBayes(distribution=distribution, alpha=alpha).steps(X, y):
        found = step.model.grid_outputs(grid).reshape(77, 3)
        np.testing.assert_allclose(found, step.model.outputs(grid.rows()), atol=1e-10)


def test_when_every_class_is_ruled_out_the_priors_answer():
    model = NaiveBayes(alpha=0).fit({"sky": ["sun", "rain", "rain"], "wind": ["no", "yes", "yes"]}, list("abb"))
    assert model.predict_proba({"sky": ["sun"], "wind": ["yes"]})[0] == pytest.approx([1 / 3, 2 / 3])
    explanation = model.explain({"sky": "sun", "wind": "yes"})
    assert explanation.sentence.startswith("Every class is ruled out") and "class b" in explanation.sentence


def test_inputs_of_0_and_1_are_counted_even_with_gaps_but_old_documents_keep_their_bells():
    X, y = [[0, 0], [1, 2], [np.nan, 1], [1, 1], [0, 0]], list("aabbb")
    assert [type(each).__name__ for each in NaiveBayes().fit(X, y).likelihoods] == ["Counts", "Bells"]
    old = NaiveBayes().restored(var_smoothing=1e-9, alpha=0, fit_prior=True, priors=None)
    assert [type(each).__name__ for each in old.fit(X, y).likelihoods] == ["Bells", "Bells"] and old.alpha == 1e-10
    assert NaiveBayes().restored(alpha=0) == NaiveBayes(alpha=0)


@pytest.mark.parametrize("seed", range(3))
def test_variances_over_n_minus_1(seed):
    X, y = clusters(3, 2, rows=25, seed=seed)
    own = [X[y == k] for k in range(3)]
    logs = [np.log(len(rows)) + norm.logpdf(X, rows.mean(0), rows.std(0, ddof=1)).sum(axis=1) for rows in own]
    *_, step = NaiveBayes(ddof=1, var_smoothing=0).steps(X, y)
    np.testing.assert_allclose(step.model.predict_proba(X), softmax(logs, axis=0).T, atol=1e-12)
    assert check_whole(step.explain()) and "(n − 1)" in str(step.explain())


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"alpha": 0},
        {"ddof": 1, "priors": (0.2, 0.8)},
        {"distribution": "multinomial"},
        {"distribution": "bernoulli"},
    ],
    ids=str,
)
@pytest.mark.parametrize("columns", [["windy"], ["heat"], ["outlook", "windy", "flat", "heat"]], ids=str)
def test_the_script_gives_the_same_probabilities(settings, columns):
    X, names = pd.DataFrame(TENNIS | {"heat": np.arange(14.0) ** 2 % 11, "flat": [1] * 14})[columns], {}
    exec(sklearn_script(NaiveBayes(**settings), X, PLAY), names)
    ours = NaiveBayes(**settings).fit(X, PLAY).predict_proba(X)
    np.testing.assert_allclose(names["model"].predict_proba(X), ours, atol=1e-9)


def test_impossible_counts_are_refused():
    with pytest.raises(InputError, match="takes counts, but “x₂” is −1 in row 2"):
        NaiveBayes(distribution="multinomial").steps([[1, 1], [0, -1]], list("ab"))
    with pytest.raises(InputError, match="Class b has no words"):
        NaiveBayes(distribution="multinomial", alpha=0).steps([[1, 1], [0, 0]], list("ab"))


@every_distribution
def test_a_word_that_rules_a_class_out_is_named(distribution):
    learner, data = NaiveBayes(distribution=distribution, alpha=0), dataset(WORDS, [1, 1, 1, 0])
    notice = notices(learner, data)["zero count"]
    assert "“Beijing”" in notice.sentence and not notices(learner.changed(**notice.remedies[0].changes), data)
