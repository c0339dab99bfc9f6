"""What every learner promises. A learner is covered as soon as its folder is in `engine/learners`."""

import copy
import dataclasses
import importlib
import itertools
import pickle
import pkgutil

import numpy as np
import pandas as pd
import pytest

import engine.learners
from engine.core import roles
from engine.core.learner import Learner
from engine.data import editing
from engine.data.presets import Recipe, generate
from engine.pausing import Cancelled, pausing_with
from engine.playback.frames import END, START
from tests.calculator import check_arithmetic, check_working
from tests.engine.playing import play

SHORT = {"max_iter": 4, "n_estimators": 6}


def learner_classes():
    """Found in the folders, so that one which nobody has registered is covered too."""
    for module in pkgutil.walk_packages(engine.learners.__path__, "engine.learners."):
        for value in vars(importlib.import_module(module.name)).values():
            defined_here = isinstance(value, type) and value.__module__ == module.name
            if defined_here and issubclass(value, Learner) and hasattr(value, "title"):
                yield value


def test_every_public_learner_is_covered():
    public = set(engine.LEARNERS)
    assert public == set(learner_classes()) and len(public) >= 11


def short(cls, task):
    names = {setting.name for setting in cls.settings()}
    return cls(**{name: value for name, value in SHORT.items() if name in names}).for_task(task)


CASES = [
    pytest.param(short(cls, task), classes, id=f"{cls.__name__}-{classes or task}")
    for cls in learner_classes()
    for task in cls.tasks
    for classes in ((2, 3) if task == "classification" else (0,))
]
every_learner = pytest.mark.parametrize(("learner", "classes"), CASES)


def examples(classes, rows=40, width=2, seed=0):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(rows, width)) * 2 + 1
    signal = X[:, 0] + np.sin(X[:, -1]) + generator.normal(size=rows) * 0.5
    return X, signal.argsort().argsort() * classes // rows if classes else signal


def outputs(model, X):
    return model.outputs(model.prepare(X))


@every_learner
def test_fit_ends_where_steps_end_and_earlier_steps_never_change(learner, classes):
    X, y = examples(classes)
    kept = copy.deepcopy((X, y))
    steps, seen = [], []
    for step in learner.steps(X, y):
        steps.append(step)
        seen.append(outputs(step.run.model(step.state), X))
    assert [step.index for step in steps] == list(range(len(steps)))
    for step, then in zip(steps, seen, strict=True):
        np.testing.assert_array_equal(outputs(step.model, X), then)
        assert np.isfinite(then).all() and np.isfinite(step.loss)
    model = learner.fit(X, y)
    np.testing.assert_array_equal(outputs(model, X), seen[-1])
    assert model.status == steps[-1].model.status in ("converged", "max_iter", "diverged")
    np.testing.assert_equal((X, y), kept)
    np.testing.assert_array_equal(outputs(pickle.loads(pickle.dumps(steps[-1].model)), X), seen[-1])
    X[:] = 0  # the model keeps its own copy
    np.testing.assert_array_equal(outputs(model, kept[0]), seen[-1])


@every_learner
def test_a_run_can_be_replayed_from_any_state_even_after_a_cancel(learner, classes):
    X, y = examples(classes)
    steps = list(learner.steps(X, y))
    run, last = steps[0].run, steps[-1]
    for step in steps[: -1 : max(len(steps) // 5, 1)]:
        again = run.advance(step.state, last.index - step.index)
        np.testing.assert_array_equal(outputs(run.model(again), X), outputs(last.model, X))

    fresh, calls = next(learner.steps(X, y)).run, itertools.count()

    def cancel_the_second():
        if next(calls) == 1:
            raise Cancelled

    try:
        with pausing_with(cancel_the_second):
            end = fresh.finish()
    except Cancelled:
        end = fresh.finish()
    np.testing.assert_array_equal(outputs(fresh.model(end), X), outputs(last.model, X))


@every_learner
def test_the_grid_agrees_with_predict(learner, classes):
    X, y = examples(classes)
    xs, ys = np.linspace(-4, 6, 13), np.array([3.0, -2.0, 0.5, 1.25, 7.0])
    points = np.array([(x, y) for y in ys for x in xs])
    steps = list(learner.steps(X, y))
    for model in (steps[0].model, steps[len(steps) // 2].model, steps[-1].model):
        grid = model.predict_grid(xs, ys)
        assert grid.shape == ((5, 13, classes) if classes else (5, 13))
        np.testing.assert_allclose(grid.reshape(65, -1), outputs(model, points), atol=1e-6)
        if classes:
            np.testing.assert_array_equal(model.classes[grid.argmax(axis=2).ravel()], model.predict(points))
        if classes and hasattr(model, "predict_proba"):
            np.testing.assert_allclose(model.predict_proba(points).sum(axis=1), 1)
    line = learner.fit(X[:, 0], y)
    np.testing.assert_allclose(line.predict_grid(xs).reshape(13, -1), outputs(line, xs), atol=1e-6)


@every_learner
@pytest.mark.parametrize("width", [1, 2, 9])
def test_printed_arithmetic_can_be_redone(learner, classes, width):
    X, y = examples(classes, width=width, seed=width)
    steps = list(learner.steps(X * 10.0 ** (width % 3 - 1), y))
    sums = 0
    for step in [*steps[:4], *steps[4 :: max(len(steps) // 6, 1)], steps[-1]]:
        sums += sum(map(check_arithmetic, [*step.phases(), step.model.explain(X[step.index % len(X)])]))
        assert str(step.model)
        if step.before is not None:
            assert len(roles.table_row(step.run, step.before, step.state)) == len(roles.table_columns(step.run))
    assert sums


@every_learner
@pytest.mark.parametrize("width", [2, 9])
def test_the_whole_working_can_be_redone(learner, classes, width):
    X, y = examples(classes, width=width, seed=width)
    steps = list(learner.steps(X, y))
    assert (
        sum(check_working(part, rows=3) for step in [*steps[:3], steps[-1]] for part in step.phases()) or len(steps) < 3
    )
    assert check_working(steps[-1].model.explain(X[0]), rows=3)


def uneven_examples(classes, rows=40, width=2, seed=0):
    """The later classes are the rarer."""
    X, signal = examples(0, rows, width, seed)
    return X, np.searchsorted([0.72 * rows, 0.9 * rows][: classes - 1], signal.argsort().argsort())


@pytest.mark.parametrize(("learner", "classes"), [case for case in CASES if case.values[1]])
def test_class_weights_are_in_a_working_that_can_be_redone(learner, classes):
    X, y = uneven_examples(classes)
    learner = learner.changed(class_weight="balanced")
    steps = list(learner.steps(X, y))
    for step in [*steps[:3], steps[-1]]:
        for part in step.phases():
            check_arithmetic(part)
            check_working(part, rows=3)
        if step.before is not None:
            assert len(roles.table_row(step.run, step.before, step.state)) == len(roles.table_columns(step.run))
    assert check_working(steps[-1].model.explain(X[0]), rows=3)
    assert f"q for class 1 = 40 / ({classes} · {np.count_nonzero(y == 1)}) = " in str(steps[1].working())
    np.testing.assert_array_equal(outputs(learner.fit(X, y), X), outputs(steps[-1].model, X))


@every_learner
def test_close_calls_get_enough_digits(learner, classes):
    """The rows differ only from their sixth digit on, updates are tiny, and the questions lie between the rows."""
    X, y = examples(classes, rows=24)
    X, y = 1000 + X / 1000, y if classes else 1000 + y / 1000
    if "learning_rate" in {setting.name for setting in learner.settings()}:
        learner = learner.changed(learning_rate=1e-6)
    steps = list(learner.steps(X, y))
    for step in [*steps[:4], steps[-1]]:
        for explanation in [*step.phases(), *map(step.model.explain, [*X[:4], X.mean(axis=0), (0, 0)])]:
            check_arithmetic(explanation)


@pytest.mark.parametrize(("learner", "classes"), [case for case in CASES if case.values[1] == 3])
@pytest.mark.parametrize("labels", [("ant", "zebra", "bee"), (7, -1, 30), (0.5, 2.5, 1.0), (1, "two", (3, 4))])
def test_labels_come_back_as_given(learner, classes, labels):
    X, y = examples(classes)
    model = learner.fit(X.tolist(), [labels[code] for code in y])
    assert {(type(label), label) for label in model.classes.tolist()} == {(type(label), label) for label in labels}
    assert set(model.predict(X).tolist()) <= set(labels)


@every_learner
def test_named_columns_with_text_and_gaps(learner, classes):
    X, y = examples(classes)
    table = {"size": X[:, 0].copy(), "kind": [["a", "b", None][i % 3] for i in range(len(X))], "flat": [0.1] * len(X)}
    table["size"][3] = np.nan
    model = learner.fit(table, y)
    frame = pd.DataFrame(table)[["kind", "flat", "size"]]
    np.testing.assert_array_equal(outputs(model, frame), outputs(model, table))
    np.testing.assert_array_equal(outputs(learner.fit(pd.DataFrame(table), pd.Series(y)), table), outputs(model, table))
    unseen = {"size": np.nan, "kind": "new", "flat": 0.1}
    check_arithmetic(model.explain(unseen))
    with pytest.raises(ValueError, match="“kind” is missing"):
        model.predict({"size": [1.0], "flat": [0.1]})


@every_learner
def test_bad_input_is_refused_in_words(learner, classes):
    X, y = examples(classes)
    infinite = X.copy()
    infinite[2, 1] = np.inf
    for bad_x, bad_y, words in [
        (X[:-1], y, "39 rows of inputs but 40 targets"),
        (infinite, y, "inf in row 3"),
        (X[:, :, None], y, "3 dimensions"),
        ([[1, 2], [3]], y[:2], "same number of values"),
        ([], [], "no training points"),
        ([[1], ["2x"], [3]], y[:3], "mixes numbers with text, such as “2x”"),
        *[(X, X[:, 0], 'task="regression"')] * bool(classes),
        (X, np.where(np.arange(40) == 4, np.nan, y), "row 5"),
    ]:
        with pytest.raises(ValueError, match=words):
            learner.steps(bad_x, bad_y)
    model = learner.fit(X, y)
    with pytest.raises(ValueError, match="rows of 2 inputs"):
        model.predict([[1, 2, 3]])
    assert len(model.predict(np.empty((0, 2)))) == 0


@every_learner
def test_settings_are_checked_frozen_and_described(learner, classes):
    for setting in learner.settings():
        assert setting.label and setting.help.endswith(".")
        with pytest.raises(ValueError, match=setting.name):
            learner.changed(**{setting.name: object()})
        for option in setting.kind.options():
            assert setting.check(option) == option
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(learner, learner.settings()[0].name, None)
    assert hash(learner) == hash(learner.changed())


@every_learner
@pytest.mark.parametrize("places", [[], [(1, 1)], [(1, 1)] * 4, [(0, 0), (1, 1)], [(1, 1), (1, 1), (2, 1)]], ids=len)
def test_hardly_any_data_gives_a_sentence_or_a_finite_model(learner, classes, places):
    dataset = editing.clear(generate(Recipe("blobs" if classes else "line", 10, 0.3)))
    for i, place in enumerate(places):
        dataset = editing.add_points(dataset, np.array([place], dtype=float), i % 2)
    for goal in (START, END):
        frame = play(learner, dataset, goal)
        if frame.refusal:
            assert frame.refusal.endswith(".")
        else:
            assert np.isfinite(frame.picture.assessment.train.outputs).all()
            assert np.isfinite(frame.curves.train_loss).all()
            check_arithmetic(frame.picture.explanation)


@every_learner
def test_test_rows_reach_no_fit(learner, classes):
    dataset = generate(Recipe("moons" if classes else "sine", 60, 0.3))
    values = np.where(dataset.is_test[:, None], 50.0, dataset.inputs.values)
    spoiled = dataclasses.replace(
        dataset,
        inputs=dataclasses.replace(dataset.inputs, values=values),
        target=np.where(dataset.is_test, 1 - dataset.target, dataset.target),
    )
    clean, dirty = (play(learner, data, END).picture.assessment for data in (dataset, spoiled))
    np.testing.assert_array_equal(clean.train.outputs, dirty.train.outputs)
    assert clean.test.loss != dirty.test.loss
