import numpy as np
import pytest
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import StandardScaler

from engine import MLP, LogisticRegression, NaiveBayes
from engine.core import roles
from engine.data.dataset import Dataset
from engine.data.grid import Grid
from engine.data.inputs import as_inputs
from engine.data.presets import preset_dataset
from tests.calculator import check_arithmetic
from tests.engine.learners.references import TABLES, clusters, notices, table_problem

WEATHER = {"sky": ["sun", "sun", "rain", "rain", "sun", "fog"], "heat": [30.0, 25, 10, 14, 21, 12]}
PLAY = ["yes", "yes", "no", "no", "no", "no"]


@pytest.mark.parametrize(("classes", "width"), [(2, 1), (3, 2), (7, 30)])
@pytest.mark.parametrize("smoothing", [0.0, 1e-9, 0.3])
def test_probabilities_match_scikit_learn_on_standardised_inputs(classes, width, smoothing):
    X, y = clusters(classes, width)
    Z = StandardScaler().fit_transform(X)
    expected = GaussianNB(var_smoothing=smoothing).fit(Z, y).predict_proba(Z)
    np.testing.assert_allclose(NaiveBayes(var_smoothing=smoothing).fit(X, y).predict_proba(X), expected, atol=1e-10)


@pytest.mark.parametrize(("name", "target"), TABLES)
def test_real_tables_match_bells_and_counts_from_scikit_learn(outside_data, name, target):
    X, y = table_problem(outside_data, name, target)
    model = NaiveBayes(alpha=0.5).fit(X, y)
    prepared, features = model.prepare(X), model.schema.preparation.features
    numbers = StandardScaler().fit_transform(prepared[:, [feature.level is None for feature in features]])
    scores = GaussianNB().fit(numbers, y).predict_joint_log_proba(numbers)
    for source in {feature.source for feature in features if feature.level}:
        codes = prepared[:, [feature.source == source for feature in features]].argmax(axis=1)[:, None]
        scores += CategoricalNB(alpha=0.5, fit_prior=False).fit(codes, y).predict_joint_log_proba(codes)
    np.testing.assert_allclose(model.predict_proba(X), softmax(scores, axis=1), atol=1e-6)
    check_arithmetic(model.explain({title: cells[3] for title, cells in X.items()}))


@pytest.mark.parametrize(
    ("unit", "zero"), [(1, 0), (0.1, 0), (1e-12, 0), (1e-200, 0), (1e90, 0), (60, 1.7e9), (1.8, 32)]
)
def test_classes_with_no_spread_in_any_unit(unit, zero):
    model = NaiveBayes().fit(np.array([1, 1, 2, 2]) * unit + zero, list("AABB"))
    shares = model.predict_proba(np.array([1, 2, 1.5]) * unit + zero)
    np.testing.assert_allclose(shares, [[1, 0], [0, 1], [0.5, 0.5]], atol=1e-4)


def test_one_inputs_unit_does_not_blur_another():
    X, y = clusters(3, 2)
    rescaled = X * (1e-9, 1e9)
    np.testing.assert_allclose(
        NaiveBayes().fit(rescaled, y).predict_proba(rescaled), NaiveBayes().fit(X, y).predict_proba(X), atol=1e-9
    )


def test_steps_are_the_priors_then_one_input_each():
    steps = list(NaiveBayes().steps(WEATHER, PLAY))
    shares = [step.model.predict_proba(WEATHER)[0, 1] for step in steps]
    # P(sun | yes) = 3/5 and P(sun | no) = 2/7.
    assert shares[:3] == pytest.approx([1 / 2, 1 / 3, (1 / 3 * 3 / 5) / (1 / 3 * 3 / 5 + 2 / 3 * 2 / 7)])
    assert [step.model.status for step in steps] == ["max_iter"] * 3 + ["converged"]
    assert "P(sky = sun | yes) = (count + α) / (n + α · levels) = (2 + 1) / (2 + 1 · 3) = 0.6" in str(
        steps[2].explain()
    )
    assert all(check_arithmetic(step.explain()) for step in steps)
    row = dict(
        zip(
            roles.table_columns(steps[3].run),
            roles.table_row(steps[3].run, steps[2].state, steps[3].state),
            strict=True,
        )
    )
    assert (row["learns"], row["mean yes"], row["sd yes"]) == ("heat", 27.5, pytest.approx(2.5))


def test_playback_gives_each_steps_own_outputs_in_any_order():
    steps = list(NaiveBayes().steps(*clusters(3, 6)))
    run = steps[0].run
    for index in (2, 3, 7, 4, 4, 0, 6, 1, 2):
        np.testing.assert_array_equal(
            run.outputs(steps[index].state, run.prepared), steps[index].model.outputs(run.prepared)
        )


def test_constant_inputs_and_unseen_levels_favour_no_class():
    model = NaiveBayes().fit({**WEATHER, "flat": [0.1] * 6}, PLAY)
    query = {"sky": ["snow"], "heat": [22.0], "flat": [1e30]}
    expected = NaiveBayes().fit(WEATHER["heat"], PLAY).predict_proba([22.0])
    np.testing.assert_allclose(model.predict_proba(query), expected)
    assert "left out" in model.explain(query).sentence


@pytest.mark.parametrize("axes", [(3, 4), (4, None), (0, 3), None])
def test_any_slice_is_painted_as_its_points_are_predicted(axes):
    table = {**WEATHER, "wind": [1.0, 4, 2, 8, 3, 5]}
    model = NaiveBayes().fit(table, PLAY)
    base, xs, ys = model.prepare(table)[0], np.linspace(0, 30, 7), np.linspace(0, 9, 4)
    grid = Grid.along(base, axes, xs, ys) if axes else Grid(base, *np.eye(5)[3:] + 0.1, xs, ys)
    np.testing.assert_allclose(model.grid_outputs(grid).reshape(28, 2), model.outputs(grid.rows()), atol=1e-12)


@pytest.mark.parametrize("distance", [0, 8, 20, 1e4])
@pytest.mark.parametrize(("classes", "width"), [(2, 2), (7, 12)])
def test_why_can_be_redone_however_far_the_point(classes, width, distance):
    X, y = clusters(classes, width)
    model = NaiveBayes().fit(X, y)
    explanation = model.explain(X[0] + distance)
    assert check_arithmetic(explanation) >= 6
    assert model.predict_proba([X[0] + distance]).max() in [formula.result for formula in explanation.formulas]
    assert not any(str(formula).endswith("= 0") for formula in explanation.formulas if formula.name.startswith("p("))


def test_priors_can_be_equal_or_given():
    X, y = clusters(2, 2)
    for settings, priors in ({"fit_prior": False}, (0.5, 0.5)), ({"priors": (0.9, 0.1)}, (0.9, 0.1)):
        expected = GaussianNB(priors=priors).fit(X, y).predict_proba(X)
        np.testing.assert_allclose(NaiveBayes(**settings).fit(X, y).predict_proba(X), expected, atol=1e-7)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"priors": (0.2, 0.3, 0.5)}, "one prior a class: 2, not 3"),
        ({"priors": (0.2, 0.3)}, "add up to 1, not 0.5"),
        ({"var_smoothing": 0}, "does not vary in class A"),
    ],
)
def test_impossible_settings_are_refused_at_once(settings, words):
    with pytest.raises(ValueError, match=words):
        NaiveBayes(**settings).steps([1, 1, 2, 3], list("AABB"))


def dataset(X, y):
    return Dataset(as_inputs(X), np.array(y), ("A", "B"), np.zeros(len(y), dtype=bool))


@pytest.mark.parametrize(
    ("kind", "data", "settings"),
    [
        ("needle", dataset([1, 1, 2, 3], [0, 0, 1, 1]), {}),
        ("zero count", dataset(WEATHER, [1, 1, 0, 0, 0, 0]), {"alpha": 0}),
    ],
)
def test_a_failure_is_named_and_its_remedy_mends_it(kind, data, settings):
    learner = NaiveBayes(**settings)
    assert not notices(learner.changed(**notices(learner, data)[kind].remedies[0].changes), data)


def test_failures_of_the_naive_assumption_point_to_another_learner():
    X, y = clusters(2, 2)
    twins = dataset({"height": X[:, 0], "age": X[:, 1], "depth": 0.1 * X[:, 1] - 3 * X[:, 0] + y}, y)
    notice = notices(NaiveBayes(), twins)["correlated"]
    assert notice.sentence.startswith("height and depth") and notice.remedies[0].learner is LogisticRegression
    assert notices(NaiveBayes(), preset_dataset("checkerboard"))["shape"].remedies[0].learner is MLP


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("preset", ["blobs", "unbalanced", "circles"])
def test_a_healthy_run_gets_no_notice(preset, seed):
    assert not notices(NaiveBayes(), preset_dataset(preset, seed))
