from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from engine import (
    KNN,
    MLP,
    SVM,
    AdaBoost,
    DecisionTree,
    GradientBoosting,
    LogisticRegression,
    NaiveBayes,
    Perceptron,
    RandomForest,
    Regression,
)
from engine.data.dataset import Dataset, Recipe
from engine.data.inputs import as_inputs
from engine.data.presets import generate, preset_dataset
from engine.data.projection import Projection
from engine.document.exchange import dataset_of
from engine.errors import InputError
from engine.evaluation.validation import assign_folds
from engine.experiments.catalogue import EXPERIMENTS
from engine.experiments.chart_axes import ChartAxis
from engine.experiments.heat_map import HeatMap
from engine.experiments.learning_curve import LearningCurve
from engine.experiments.race import Race
from engine.experiments.report import spread_over
from engine.experiments.resampling import Resampling
from engine.experiments.scaling import ScaledInputs
from engine.experiments.seeds import ManySeeds
from engine.experiments.session import Session
from engine.experiments.sweep import Sweep
from engine.experiments.trainer import Trainer, shuffled_rows, thinned
from engine.experiments.varied import variable_settings
from engine.pausing import pausing_with

QUICK = [
    *(Perceptron(max_iter=3), MLP(max_iter=3), Regression(), LogisticRegression(max_iter=10), DecisionTree()),
    *(RandomForest(n_estimators=3), AdaBoost(n_estimators=3), GradientBoosting(n_estimators=3)),
    *(NaiveBayes(), SVM(), KNN()),
]
MOONS, SINE = generate(Recipe("moons", 80, 0.8)), preset_dataset("sine")


def training(dataset):
    """X, y and the folds, for scikit-learn."""
    rows = ~dataset.is_test
    return dataset.inputs.values[rows], dataset.target[rows], PredefinedSplit(assign_folds(dataset, 5)[rows])


def table(classify, projection=None):
    """Columns of very different scales, one with gaps and one of text."""
    generator = np.random.default_rng(0)
    size, weight = generator.normal(0, 1, 48), generator.normal(0, 1000, 48)
    colour = generator.choice(["red", "green", "blue"], 48)
    target = size + (colour == "red") + generator.normal(0, 0.3, 48)
    weight[::7] = np.nan
    inputs = as_inputs({"size": size, "weight": weight, "colour": colour, "flat": np.ones(48)})
    if classify:
        target = np.digitize(target, [-0.3, 0.7])
    classes = ("a", "b", "c") if classify else None
    return Dataset(inputs, target, classes, np.arange(48) % 4 == 0, projection=projection or Projection())


def brief(kind, learner, dataset):
    """The experiment with few values and folds."""
    prepared = kind().prepared(Trainer(learner, dataset))
    ends = {name: tuple(value[:2]) for name, value in vars(prepared).items() if name.endswith("values")}
    return replace(prepared, **ends, **{name: 2 for name in vars(prepared) if name in ("folds", "count")})


def test_a_sweep_of_degrees_equals_scikit_learns_validation_curve():
    X, y, folds = training(SINE)
    pipeline = make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression())
    options = {"param_name": "polynomialfeatures__degree", "param_range": range(1, 9), "cv": folds}
    train, valid = validation_curve(pipeline, X, y, scoring="neg_root_mean_squared_error", **options)
    report = Sweep(values=range(1, 9)).run(Regression(solver="gd", max_iter=1), SINE)  # the exact fit is used
    assert np.array([result.errors for result in report.results]) == pytest.approx(-np.dstack([train, valid]))
    assert report.best == valid.mean(axis=1).argmax()


def test_a_sweep_of_k_goes_from_underfit_to_overfit_as_scikit_learn_scores_it():
    X, y, folds = training(MOONS)
    report = Sweep(values=(45, 9, 1)).run(KNN(), MOONS)
    pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier())
    name = "kneighborsclassifier__n_neighbors"
    train, valid = validation_curve(pipeline, X, y, param_name=name, param_range=(45, 9, 1), cv=folds)
    assert np.array([result.errors for result in report.results]) == pytest.approx(1 - np.dstack([train, valid]))
    assert variable_settings(KNN())["n_neighbors"].values[::6] == (51, 1)


def test_the_heat_map_equals_scikit_learns_grid_search():
    X, y, folds = training(MOONS)
    Cs, gammas = (1.0, 10.0), (0.1, 1.0, 30.0)
    grid = {"svc__C": Cs, "svc__gamma": gammas}
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC(tol=1e-6)), grid, cv=folds).fit(X, y)
    report = HeatMap(values=gammas, second_values=Cs).run(SVM(tol=1e-6), MOONS)
    assert [result.validation for result in report.results] == pytest.approx(1 - search.cv_results_["mean_test_score"])
    assert report.best == search.best_index_ and report.best in report.pictured
    assert all(report.results[i].thumbnail for i in report.pictured)


def test_width_varies_every_hidden_layer():
    report = Sweep(setting="hidden_layer_sizes", values=(1, 5), folds=2).run(MLP(max_iter=2), MOONS)
    assert [result.learner.hidden_layer_sizes for result in report.results] == [(1, 1), (5, 5)]


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("kind", EXPERIMENTS.values())
def test_each_textbook_case_shows_its_lesson(kind, task):
    case = kind.textbook[task]
    others = [MLP(max_iter=30), SVM(), DecisionTree()]
    options = {"second_values": (0.1, 1, 10)} if kind is HeatMap else case.options  # its largest C takes long
    report = kind(**options).run(case.learner, generate(case.recipe), others)
    assert report.shows_lesson, report.finding


def test_easy_data_is_not_passed_off_as_a_lesson():
    report = Sweep(values=(9, 5, 1)).run(KNN(), preset_dataset("blobs"))
    assert not report.shows_lesson and "Nothing tried here clearly underfits or overfits" in report.finding


def all_of(report):
    """Every figure, picture and choice."""
    parts = [report.finding, report.method, report.best, report.pictured]
    for result in report.results:
        parts += [
            result.learner,
            result.remark,
            result.errors.tobytes(),
            result.trace and result.trace.costs.tobytes(),
        ]
        if result.thumbnail:
            parts += [result.thumbnail.surface.line.tobytes(), result.thumbnail.places.tobytes()]
            data = result.data()
            parts.append(data.inputs.values[~data.is_test].tobytes())
    return parts + [(fan.bias, fan.variance) for fan in getattr(report, "fans", ())]


@pytest.mark.parametrize(
    "dataset", [MOONS, SINE, table(True), table(False)], ids=["moons", "sine", "classes", "values"]
)
@pytest.mark.parametrize("kind", EXPERIMENTS.values())
def test_spoiling_the_test_rows_changes_no_model_and_no_choice(kind, dataset):
    values, target, test = dataset.inputs.values.copy(), dataset.target.copy(), dataset.is_test
    for i, levels in enumerate(dataset.inputs.levels):
        values[test, i] = 0 if levels else 1e6 * (i + 1) * np.arange(test.sum())
    target[test] = 1e9 if dataset.classes is None else (target[test] + 1) % len(dataset.classes)
    spoilt = replace(dataset, inputs=replace(dataset.inputs, values=values), target=target)
    learner = MLP(max_iter=3)
    clean, dirty = (brief(kind, learner, each).run(learner, each, [DecisionTree()]) for each in (dataset, spoilt))
    assert all_of(clean) == all_of(dirty)


@pytest.mark.parametrize("learner", QUICK, ids=lambda learner: learner.title)
def test_every_experiment_suits_every_learner_or_says_why_not(learner):
    refused = set()
    for task in learner.tasks:
        dataset = table(task == "classification")
        for name, kind in EXPERIMENTS.items():
            try:
                report = brief(kind, learner, dataset).run(learner, dataset)
            except InputError as error:
                assert learner.title in str(error)
                refused.add(name)
            else:
                assert report.finding and "nan" not in report.finding and any(r.thumbnail for r in report.results)
    assert refused <= {"race", "seeds"}
    assert ("race" in refused) != hasattr(learner, "learning_rate")


@pytest.mark.parametrize(
    ("classify", "projection"),
    [(True, Projection(0, 2)), (True, Projection(kind="components")), (False, Projection(2, None))],
)
def test_pictures_follow_any_projection(classify, projection):
    dataset = table(classify, projection)
    for kind in (LearningCurve, ScaledInputs, Resampling):
        report = brief(kind, KNN(n_neighbors=1), dataset).run(KNN(n_neighbors=1), dataset)
        thumbnail = report.results[-1].thumbnail
        assert np.isfinite(thumbnail.places).all() and thumbnail.surface.viewport.holds(thumbnail.places)


def test_a_table_of_many_inputs_is_not_swept_over_degree():
    assert Sweep().prepared(Trainer(Regression(), table(False))).setting == "alpha"
    report = Sweep(setting="degree", values=(1, 2)).run(Regression(), table(False))
    assert report.best == 0 and "1 of 2 could not be fitted. Degree 2 needs a single input" in report.finding


def test_racers_share_their_start_and_end_where_their_own_runs_do():
    learner = MLP(max_iter=5, hidden_layer_sizes=(3,))
    report = Race().run(learner, MOONS)
    assert [result.learner for result in report.results] == [
        learner.changed(solver=s) for s in ("sgd", "adam", "lbfgs")
    ]
    for result, path in zip(report.results, report.paths, strict=True):
        run = result.learner.begin(MOONS.training_problem())
        assert np.array_equal(result.trace.weights[-1], run.weights(run.finish())) and result.trace.times[-1] == 5
        assert path[0] == pytest.approx(report.paths[0][0])


def test_rates_race_by_descent_on_the_true_bowl_and_one_diverges():
    report = Race(values=(0.01, 0.5, 2.1)).run(Regression(), preset_dataset("line"))
    assert [result.remark for result in report.results] == ["", "quickest", "diverged"]
    assert report.paths[1] == pytest.approx(report.results[1].trace.weights)
    assert report.terrain.viewport.holds(report.paths[1]) and report.terrain.viewport.size.max() < 20


def test_scaling_stretches_equal_inputs_says_so_and_leaves_a_tree_alone():
    circles = generate(Recipe("circles", 120, 0.3))
    report = ScaledInputs().run(KNN(), circles, [DecisionTree(), Regression()])
    results = {result.title: result for result in report.results}
    assert "multiplied by 1,000" in report.method and len(results) == 4
    assert results["kNN, unscaled"].validation > results["kNN, scaled"].validation + 0.1
    assert results["Decision tree, unscaled"].errors == pytest.approx(results["Decision tree, scaled"].errors)
    assert "as given: weight is" in ScaledInputs(folds=2).run(KNN(), table(True)).method


def test_the_targets_units_play_no_part_in_the_scaling_experiment():
    sine, learner = preset_dataset("sine"), MLP(task="regression", max_iter=10)
    plain, dear = (ScaledInputs(folds=2).run(learner, replace(sine, target=unit * sine.target)) for unit in (1, 2**20))
    assert dear.results[0].validation == pytest.approx(2**20 * plain.results[0].validation)


def test_the_learning_curves_samples_are_nested_and_hold_every_class():
    dataset = preset_dataset("unbalanced")
    order = shuffled_rows(dataset)
    assert sorted(order) == np.flatnonzero(~dataset.is_test).tolist()
    assert set(dataset.target[order[:2]]) == {0, 1} and dataset.target[order[:50]].sum() in (5, 6)
    report = LearningCurve().run(NaiveBayes(), dataset)
    assert [len(result.data().training_problem()) for result in report.results] == [
        int(r.label) for r in report.results
    ]
    assert all(result.data().is_test.sum() == dataset.is_test.sum() for result in report.results)


@pytest.mark.parametrize(("learner", "dataset", "values"), [(Regression(), SINE, (1, 12)), (KNN(), MOONS, (15, 1))])
def test_bias_and_variance_add_up_to_the_error_on_rows_left_out(learner, dataset, values):
    report, size = Resampling(values=values, count=6).run(learner, dataset), int(0.6 * (~dataset.is_test).sum())
    for result, fan in zip(report.results, report.fans, strict=False):
        answers = np.full((6, len(dataset)), np.nan)
        for i in range(6):
            sample, rows = thinned(dataset, size, i), shuffled_rows(dataset, i)[size:]
            answers[i, rows] = result.learner.fit(*training(sample)[:2]).predict(dataset.inputs.values[rows])
        seen = ~np.isnan(answers).all(axis=0)
        # For two classes coded 0 and 1, the squared error is the share wrong.
        assert fan.error == pytest.approx(np.nanmean((answers - dataset.target)[:, seen] ** 2, axis=0).mean())
        assert fan.variance == pytest.approx(np.nanvar(answers[:, seen], axis=0).mean())
    assert report.fans[1].variance > report.fans[0].variance


@pytest.mark.parametrize(
    ("experiment", "learner", "dataset", "reason"),
    [
        (Sweep(), KNN(), preset_dataset("xor"), "5 folds need at least 5 training rows"),
        (Sweep(), KNN(), replace(MOONS, target=0 * MOONS.target), "Add a second class"),
        (Sweep(setting="C"), KNN(), MOONS, "kNN has no setting “C”"),
        (Sweep(values=(3, 3)), KNN(), MOONS, "at least two different"),
        (Sweep(values=(0, 3)), KNN(), MOONS, "whole number from 1"),
        (ManySeeds(count=0), MLP(), MOONS, "Seeds"),
        (ManySeeds(), SVM(), MOONS, "no seed to vary"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(experiment, learner, dataset, reason):
    progress = Session(experiment, learner, dataset, ()).finish()
    assert progress.ended and reason in progress.refusal


@pytest.mark.parametrize("kind", EXPERIMENTS.values())
def test_a_session_fills_in_a_slice_at_a_time(kind):
    learner = MLP(max_iter=2)
    session, seen = Session(brief(kind, learner, MOONS), learner, MOONS, ()), []
    with pausing_with(lambda: seen.append(session.trainer.fitted)):
        session.finish()
    assert (
        len(set(seen)) > 2
        and seen == sorted(seen)
        and session.trainer.planned - 1 <= seen[-1] <= session.trainer.planned
    )
    assert session.latest.report.finding


def test_thumbnails_keep_both_ends_and_the_best():
    for best in range(16):
        picked = spread_over(16, 8, best)
        assert len(set(picked)) == 8 and {0, 15, best} <= set(picked)


@pytest.mark.parametrize("values", [[], [0, 0], [np.nan, 0.3], [1e-15, 1, 2], [0.5, 0.9], [0.3, 4e9], [1e100] * 2])
def test_a_ruler_holds_any_errors(values):
    chart_axis = ChartAxis.fitting(values)
    assert chart_axis.low < chart_axis.high and 1 < len(chart_axis.ticks) < 12
    assert not (chart_axis.place(values) > chart_axis.high).any()


def test_a_tiny_table_is_not_tried_with_more_neighbours_than_rows():
    dataset = dataset_of([[1, 2], [2, 1], [3, 3], [4, 5], [5, 4], [6, 6]], list("aaabbb"), KNN())
    assert [result.label for result in Sweep().run(KNN(), dataset).results] == ["5", "3", "1"]


def test_a_degree_between_two_good_ones_is_not_called_underfit():
    remarks = [result.remark for result in Sweep().run(Regression(), preset_dataset("sine")).results]
    first_good = min(map(remarks.index, ("", "best")))
    assert "underfit" in remarks[:first_good] and "underfit" not in remarks[first_good:] and "worse" in remarks
