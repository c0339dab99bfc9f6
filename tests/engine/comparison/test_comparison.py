import itertools
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import engine
from engine import KNN, MLP, SVM, DecisionTree, InputError, NaiveBayes, Perceptron, RandomForest, Regression
from engine.comparison import pinning
from engine.comparison.axis import Place, SharedAxis, chart_range, counted_axis, fairness
from engine.comparison.comparison import Comparison, ComparisonRequest
from engine.comparison.pinned_run import CellView
from engine.comparison.ranking import ValidationQueue, ranking, too_close_to_call
from engine.core.kinds import Choice, Flag
from engine.core.learner import Learner
from engine.data import editing
from engine.data.dataset import Dataset
from engine.data.inputs import as_inputs
from engine.data.presets import default_recipe, generate
from engine.data.projection import Projection
from engine.data.viewport import Viewport
from engine.evaluation.validation import CrossValidation, assign_folds
from engine.pausing import Cancelled, pausing_with

VIEW = CellView(Viewport(-5, 5, -5, 5), 24)
PUBLIC = [getattr(engine, name) for name in engine.__all__]
KINDS = [kind for kind in PUBLIC if isinstance(kind, type) and issubclass(kind, Learner)]


def quick(kind):
    names = {setting.name for setting in kind.settings()}
    return kind(**{name: 6 for name in ("max_iter", "n_estimators") if name in names})


EVERYONE = tuple(map(quick, KINDS))


def points(preset="moons", size=60):
    return generate(replace(default_recipe(preset), size=size))


def settled(order, comparison=None):
    comparison = comparison or Comparison()
    return next(each for each in (comparison.serve(order, 0.01) for _ in range(5000)) if each.charted)


def judged(learners, dataset, folds=3):
    queue = ValidationQueue(dataset, folds)
    queue.wanted = learners
    queue.finish()
    return list(map(queue.result, learners))


def fitted(learner, dataset):
    rows = ~dataset.is_test
    return learner.for_task(dataset.task).fit(dataset.inputs.values[rows], dataset.target[rows])


def setting_of(learner, name):
    return next(setting for setting in learner.settings() if setting.name == name)


@pytest.mark.parametrize("preset", ["moons", "sine"])
def test_each_cell_ends_at_its_learners_own_fit_or_says_why_not(preset):
    dataset = points(preset)
    for learner, pin in settled(ComparisonRequest(EVERYONE, dataset, VIEW)).pin_states.items():
        if dataset.task not in learner.tasks:
            assert pin.refusal.startswith(f"{learner.title} predicts") and pin.picture is None
            continue
        model = fitted(learner, dataset)
        expected = model.outputs(model.prepare(dataset.inputs.values[dataset.is_test]))
        assert pin.picture.assessment.test.outputs == pytest.approx(expected)
        assert pin.result.seconds > 0
        assert pin.history[1].test_score[-1] == pytest.approx(pin.result.assessment.test.score)


def test_the_playhead_finds_the_true_step_on_either_axis():
    dataset, short, long = points(), MLP(max_iter=4), MLP(max_iter=10)
    steps = list(long.steps(dataset.inputs.values[~dataset.is_test], dataset.target[~dataset.is_test]))
    epoch, comparison = steps[0].run.steps_per_epoch, Comparison()
    for playhead, epochs in ((Place(6, True), (4, 6)), (Place(50), (2, 5)), (Place(0), (0, 0))):
        pin_states = settled(ComparisonRequest((short, long), dataset, VIEW, playhead), comparison).pin_states.values()
        for pin, wanted in zip(pin_states, epochs, strict=True):
            assert pin.picture.step == wanted * epoch
            true = steps[wanted * epoch]
            assert np.array_equal(pin.picture.assessment.train.outputs, true.model.outputs(true.run.prepared))


def test_only_like_units_share_a_counted_axis():
    learners = MLP(max_iter=4), Perceptron(max_iter=9), RandomForest(n_estimators=3), MLP(solver="lbfgs", max_iter=7)
    mlp, perceptron, forest, lbfgs = (
        e.result for e in settled(ComparisonRequest(learners, points(), VIEW)).pin_states.values()
    )
    assert counted_axis([mlp, perceptron], False) == SharedAxis("epoch", 9)
    assert counted_axis([mlp, forest], False) is None
    assert counted_axis([mlp, lbfgs], True) == SharedAxis("epoch or iteration", 7)


def test_a_run_that_blows_up_leaves_the_chart_readable():
    lines = [np.array([[0, 1.0], [1, 0.2]]), np.array([[0, 1.0], [1, 1e30], [2, np.nan]])]
    assert chart_range(SharedAxis(), lines, is_score=False).top == pytest.approx(2.1)


@pytest.mark.parametrize(
    ("name", "values", "said"),
    [
        ("learning_rate", "0.01; 0,1, 1", "Same first weights. Same batches."),
        ("solver", "sgd; ADAM", "Same first weights. Same batches."),
        ("solver", "Adam; L-BFGS", "Same first weights. Batches differ in size."),
        ("hidden_layer_sizes", "2; 4, 2", "The first weights differ. Same batches."),
    ],
)
def test_a_race_says_what_its_runs_really_share(name, values, said):
    learner = MLP(max_iter=2, random_state=7)
    runners = pinning.race(learner, setting_of(learner, name), values)
    assert [setting.name for setting in pinning.differences(runners)] == [name]
    pin_states = settled(ComparisonRequest(tuple(runners), points(), VIEW)).pin_states.values()
    assert fairness([pin.result for pin in pin_states]) == said


def test_runners_see_the_same_batches_to_the_end():
    learner, problem = MLP(max_iter=3), points().training_problem()
    runs = [each.begin(problem) for each in pinning.race(learner, setting_of(learner, "solver"), "SGD; Adam")]
    for index in range(1, runs[0].limit):
        assert np.array_equal(*(run.batch_after(run.advance(run.first(), index)) for run in runs))


@pytest.mark.parametrize("kind", KINDS)
def test_every_suggested_race_can_be_run(kind):
    for learner in map(kind().for_task, kind.tasks):
        for setting in pinning.raceable(learner):
            runners = pinning.race(learner, setting, pinning.suggested_values(setting))
            assert pinning.is_race(runners) and len(set(pinning.titles(runners))) == len(runners)


@pytest.mark.parametrize(
    ("typed", "cause"), [("3", "two or more"), ("3; 3", "two or more"), ("3; x", "not 'x'"), ("1; " * 99, "At most 14")]
)
def test_bad_race_values_are_refused_with_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        pinning.race(KNN(), setting_of(KNN(), "n_neighbors"), typed)


def test_titles_say_what_differs_within_a_kind():
    assert pinning.titles([KNN(), SVM(C=10), KNN(n_neighbors=1, standardize=False)]) == [
        "kNN · Neighbours k: 5 · Standardise inputs: on",
        "SVM",
        "kNN · Neighbours k: 1 · Standardise inputs: off",
    ]
    assert pinning.titles([SVM(standardize=False), KNN()], mixed_units=True) == ["SVM · unscaled", "kNN"]


def test_disagreement_is_where_the_predictions_differ():
    dataset, pair = points(), (NaiveBayes(), KNN(n_neighbors=1))
    found = settled(ComparisonRequest(pair, dataset, VIEW, pair=pair)).disagreement
    first, second = (fitted(learner, dataset) for learner in pair)
    rows = np.flatnonzero(first.predict(dataset.inputs.values) != second.predict(dataset.inputs.values))
    assert len(rows) and np.array_equal(found.rows, rows)
    assert found.summary == f"on {len(rows)} of 60 points"
    winners = [model.predict_grid(*VIEW.viewport.axes(VIEW.cells)).argmax(axis=2) for model in (first, second)]
    assert np.array_equal(found.shades > 0, winners[0] != winners[1])


def test_regressions_disagree_by_their_mean_gap():
    dataset, pair = points("sine"), (Regression(), DecisionTree())
    first, second = (fitted(learner, dataset).predict(dataset.inputs.values) for learner in pair)
    found = settled(ComparisonRequest(pair, dataset, VIEW, pair=pair)).disagreement
    assert float(found.summary.split()[0]) == pytest.approx(np.abs(first - second).mean(), rel=0.01)


@pytest.mark.parametrize("classes", [None, ("no", "yes")])
@pytest.mark.parametrize("projection", [Projection(0, 2), Projection(3, 1), Projection(kind="components")])
def test_a_table_with_text_and_gaps_is_compared_on_any_axes(classes, projection):
    generator = np.random.default_rng(1)
    a, b, c = generator.normal(size=(3, 80))
    inputs = as_inputs({"a": a, "b": np.where(b > 1, np.nan, b), "c": c, "d": generator.choice(["p", "q"], 80)})
    target = (a * c > 0).astype(int) if classes else a * c
    dataset = Dataset(inputs, target, classes, np.arange(80) % 4 == 0, projection=projection)
    pair = SVM(), DecisionTree()
    state = settled(ComparisonRequest(pair, dataset, VIEW._replace(question=(0.0, 1.0)), pair=pair))
    assert state.disagreement.shades.any()
    assert all(pin.picture.answer for pin in state.pin_states.values())


def test_new_data_refits_and_new_axes_do_not():
    comparison, order = Comparison(), ComparisonRequest((KNN(),), points(), VIEW)
    result = settled(order, comparison).pin_states[KNN()].result
    turned = replace(order, dataset=replace(order.dataset, projection=Projection(1, 0)))
    assert settled(turned, comparison).pin_states[KNN()].result is result
    more = replace(order, dataset=editing.add_points(order.dataset, np.zeros((1, 2))))
    rows = settled(more, comparison).pin_states[KNN()].result.assessment.train.rows
    assert len(rows) == len(result.assessment.train.rows) + 1


def test_an_endless_run_holds_up_no_other():
    comparison, order = Comparison(), ComparisonRequest((MLP(max_iter=10**7), NaiveBayes()), points(), VIEW)
    slow, fast = [comparison.serve(order, 0.005) for _ in range(5)][-1].pin_states.values()
    assert slow.reached and not slow.current
    assert fast.current and fast.picture


def test_cancelled_work_changes_no_result():
    order, comparison, calls = ComparisonRequest(EVERYONE, points(), VIEW, Place(60)), Comparison(), itertools.count(1)

    def sometimes():
        if next(calls) % 23 == 0:
            raise Cancelled

    for _ in range(30):
        try:
            with pausing_with(sometimes):
                comparison.serve(order, 0.005)
        except Cancelled:
            continue
    for ours, plain in zip(
        settled(order, comparison).pin_states.values(), settled(order).pin_states.values(), strict=True
    ):
        assert ours.refusal or ours.picture.assessment.test.outputs == pytest.approx(
            plain.picture.assessment.test.outputs
        )


def test_folds_score_as_in_scikit_learn_with_scaling_refitted():
    dataset = points("spirals", 120)
    rows, folds = ~dataset.is_test, assign_folds(dataset, 3)
    reference = make_pipeline(StandardScaler(), KNeighborsClassifier())
    scores = cross_val_score(
        reference, dataset.inputs.values[rows], dataset.target[rows], cv=PredefinedSplit(folds[rows])
    )
    (result,) = judged([KNN()], dataset)
    assert result.scores == pytest.approx(scores)
    assert (result.mean, result.spread) == pytest.approx((scores.mean(), scores.std()))


def test_ranking_puts_the_best_first_and_the_unscored_last():
    results = [
        CrossValidation((), True, "No"),
        CrossValidation((0.5,), True),
        CrossValidation((0.9,), True),
        CrossValidation((0.5,), True),
    ]
    assert ranking(results) == [2, 1, 3, 0]
    assert "5 folds need at least 5" in judged([KNN()], points("xor", 4), 5)[0].reason


@pytest.mark.parametrize("preset", ["moons", "sine"])
def test_test_rows_reach_no_model_and_no_ranking(preset):
    dataset = points(preset)
    tested = dataset.is_test
    values = np.where(tested[:, None], 50 - 9 * dataset.inputs.values, dataset.inputs.values)
    target = np.where(tested, 1 - dataset.target, dataset.target)
    spoilt = replace(dataset, inputs=replace(dataset.inputs, values=values), target=target)
    assert judged(EVERYONE, dataset) == judged(EVERYONE, spoilt)
    before, after = (settled(ComparisonRequest(EVERYONE, each, VIEW)).pin_states for each in (dataset, spoilt))
    for learner in (learner for learner in EVERYONE if dataset.task in learner.tasks):
        old, new = before[learner].picture, after[learner].picture
        assert np.array_equal(old.assessment.train.outputs, new.assessment.train.outputs)
        assert np.array_equal(old.surface.line, new.surface.line, equal_nan=True)
        assert not np.array_equal(old.assessment.test.target, new.assessment.test.target)


def test_a_lead_within_the_folds_spread_is_too_close_to_call():
    best, close, far = (CrossValidation((mean - 0.02, mean + 0.02), complete=True) for mean in (0.9, 0.89, 0.8))
    assert too_close_to_call([far, close, best]) and not too_close_to_call([far, CrossValidation(), best])


@pytest.mark.parametrize("preset", ["moons", "sine"])
def test_rows_set_aside_for_stopping_early_are_compared_and_marked_too(preset):
    dataset, stopping = points(preset), engine.MLP(early_stopping=True, validation_fraction=0.5, max_iter=1)
    learners = stopping, engine.KNN()
    found = settled(ComparisonRequest(learners, dataset, VIEW, pair=learners)).disagreement
    ours, theirs = (fitted(learner, dataset).predict(dataset.inputs.values) for learner in learners)
    if dataset.classes:
        assert found.rows.tolist() == np.flatnonzero(ours != theirs).tolist()
        assert sorted(found.pictures[0].assessment.wrong_rows) == np.flatnonzero(ours != dataset.target).tolist()
    else:
        assert float(found.summary.split()[0]) == pytest.approx(np.abs(ours - theirs).mean(), rel=0.01)


@pytest.mark.parametrize("learner", EVERYONE, ids=lambda learner: learner.title)
def test_every_switch_and_choice_can_be_compared(learner):
    for task in learner.tasks:
        dataset = points("moons" if task == "classification" else "sine", 30)
        # No value is below 0, as some choices take the inputs to be counts.
        dataset = replace(dataset, inputs=replace(dataset.inputs, values=np.abs(dataset.inputs.values)))
        for setting in pinning.offered(learner.for_task(task)):
            for value in {Flag: (True, False), Choice: setting.kind.options()}.get(type(setting.kind), ()):
                with suppress(InputError):  # not every value suits the task
                    pair = learner.changed(**{setting.name: value}), KNN(n_neighbors=2)
                    assert settled(ComparisonRequest(pair, dataset, VIEW, pair=pair)).disagreement, (
                        setting.name,
                        value,
                    )
