import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from engine import MLP, Perceptron, Regression
from engine.data.presets import preset_dataset
from engine.pausing import pausing_with
from engine.playback import timeline as timelines
from engine.playback.frame_server import FrameServer
from engine.playback.frames import END, START, Job, Origin, Position, Probe, Request
from engine.playback.step_rows import step_rows_text
from engine.playback.stepping import stepped
from engine.playback.timeline import Timeline
from tests.engine.playing import play

MOONS = preset_dataset("moons")


@pytest.mark.parametrize(
    "learner",
    [MLP(max_iter=60), MLP(solver="lbfgs"), Perceptron(max_iter=8, shuffle=True)],
    ids=["adam", "lbfgs", "unit"],
)
def test_any_step_comes_back_exactly_in_bounded_memory(learner, monkeypatch):
    monkeypatch.setattr(timelines, "MOST_BYTES", 40_000)
    problem = MOONS.training_problem()
    steps = list(learner.steps(problem.inputs, problem.target))
    timeline = Timeline(learner.begin(problem))
    timeline.grow(END.step, math.inf)
    assert timeline.finished and timeline.frontier.index == steps[-1].index and timeline.stride > 1
    assert timelines.size_of(timeline._checkpoints) < 60_000
    for index in [*np.random.default_rng(0).integers(0, len(steps), 25).tolist(), 0, len(steps) - 1]:
        step = timeline.step(index)
        np.testing.assert_array_equal(step.run.weights(step.state), steps[index].run.weights(steps[index].state))
        assert list(map(str, step.explain().formulas)) == list(map(str, steps[index].explain().formulas))


def test_a_new_run_finds_the_same_epoch():
    frame = play(MLP(batch_size=32), MOONS, Position(14 * 5), steps_per_epoch=14)
    assert frame.picture.step.index == 5 * frame.picture.step.run.steps_per_epoch == 35


def test_a_longer_run_goes_on_from_the_old_one_and_ends_the_same():
    server, short = FrameServer(), MLP(max_iter=5)
    assert play(short, MOONS, server=server).extendable
    assert server.serve(Request(Job(short.longer(), MOONS), START, seconds=0.0)).reached == 70
    extended, fresh = play(short.longer(), MOONS, server=server), play(MLP(max_iter=10), MOONS)
    np.testing.assert_array_equal(extended.picture.weights, fresh.picture.weights)
    np.testing.assert_array_equal(extended.curves.train_loss, fresh.curves.train_loss)


def test_charts_leave_out_the_penalty():
    frame = play(Regression(alpha=50), preset_dataset("line"))
    assert frame.curves.train_loss[-1] == frame.picture.assessment.train.loss < frame.picture.step.loss


def test_a_continued_run_keeps_its_parameters_and_scaling_on_new_points():
    first = play(MLP(max_iter=3), MOONS).picture
    origin = Origin(first.step.run.start_at(first.weights), time=3.0)
    second = play(MLP(solver="sgd"), preset_dataset("circles"), START, origin)
    np.testing.assert_array_equal(
        second.picture.step.model.predict_proba([[1, 2]]), first.step.model.predict_proba([[1, 2]])
    )
    assert second.curves.times[0] == 3
    assert play(MLP(hidden_layer_sizes=(2,), max_iter=1), MOONS, START, origin).picture.origin is None


def test_stepping_goes_to_the_edge_of_a_unit_first():
    run = MLP().begin(MOONS.training_problem())
    assert stepped(run, Position(3, 2), "step", 1) == Position(4)
    assert stepped(run, Position(3, 2), "step", -1) == Position(3)
    assert stepped(run, Position(15), "epoch", -1) == Position(14)
    assert stepped(run, Position(1), "phase", -1) == Position(0, 7)
    assert stepped(run, START, "epoch", -1) == START


def test_one_long_step_has_pause_points():
    X, pauses = np.random.default_rng(0).normal(size=(20_000, 2)), itertools.count()
    with pausing_with(lambda: next(pauses)):
        MLP(hidden_layer_sizes=(64, 64), batch_size=None, max_iter=1).fit(X, X[:, 0] > 0)
    assert next(pauses) > 10


def test_copied_steps_keep_labels_as_text():
    dataset = replace(MOONS, target=np.arange(300) % 3, classes=("=1+1", "@b", "+c"))
    text = play(Perceptron(max_iter=1), dataset, probes=(Probe(step_rows_text, (1, 30)),)).picture.answer(
        step_rows_text
    )
    rows = [line.split("\t") for line in text.splitlines()]
    assert (
        len(rows) == 31 and "sum for =1+1" in rows[0] and not any(cell.startswith(("=", "@", "+")) for cell in rows[0])
    )
    dataset = replace(dataset, inputs=replace(dataset.inputs, names=("=1+1", "@b"), named=True))
    picture = play(Perceptron(max_iter=1), dataset, probes=(Probe(step_rows_text, (1, 1)),)).picture
    assert picture.answer(step_rows_text).split("\t")[2:4] == ["'=1+1", "'@b"]


def test_a_slow_replay_shows_the_nearest_checkpoint_first(monkeypatch):
    monkeypatch.setattr(timelines, "MOST_BYTES", 10_000)
    monkeypatch.setattr(timelines, "_AT_ONCE", 0.0)
    server, learner = FrameServer(), MLP(max_iter=5)
    play(learner, MOONS, server=server)
    request = Request(Job(learner, MOONS), Position(40), seconds=0.0)
    frames = [server.serve(request) for _ in range(10)]
    assert [frame.picture.step.index for frame in frames] == [*range(33, 41), 40, 40]
    assert [frame.arrived for frame in frames] == [False] * 7 + [True] * 3
    np.testing.assert_array_equal(frames[-1].picture.weights, play(learner, MOONS, Position(40)).picture.weights)
