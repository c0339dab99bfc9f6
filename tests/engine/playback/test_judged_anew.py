"""Another score or a kept threshold trains nothing again, and shows just what a fresh run would."""

from dataclasses import replace

import numpy as np
import pytest

from engine import LEARNERS, MLP, SVM, Perceptron
from engine.comparison.comparison import Comparison, ComparisonRequest
from engine.comparison.pinned_run import CellView
from engine.data.viewport import Viewport
from engine.document.scoring import with_scoring
from engine.document.workspace import Workspace
from engine.evaluation.scoring import F1
from engine.playback.frame_server import FrameServer
from engine.playback.frames import Origin
from tests.engine.evaluation.test_scoring import table
from tests.engine.learners.test_contract import short
from tests.engine.playing import play

DATA = table(50, 20).resplit(0.25, 0)
CLASSIFIERS = [short(each, "classification") for each in LEARNERS if "classification" in each.tasks]


def assert_same(kept, fresh):
    for name in ("steps", "train_loss", "train_score", "test_score"):
        np.testing.assert_array_equal(getattr(kept.curves, name), getattr(fresh.curves, name))
    ours, theirs = kept.picture, fresh.picture
    assert ours.assessment.test.score == theirs.assessment.test.score
    assert ours.step.model.schema.threshold == theirs.step.model.schema.threshold
    assert list(ours.step.model.predict(DATA.inputs)) == list(theirs.step.model.predict(DATA.inputs))
    assert str(ours.explanation) == str(theirs.explanation)


@pytest.mark.parametrize("learner", [*CLASSIFIERS, MLP(early_stopping=True, max_iter=20)], ids=lambda each: each.title)
def test_the_run_is_kept(learner):
    server, scored = FrameServer(), replace(DATA, scoring="f1")
    play(learner, DATA, server=server)
    timeline, seconds = server.recording.timeline, server.recording.seconds
    for judged in (learner, learner.changed(decision_threshold=0.2), learner):
        assert_same(play(judged, scored, server=server), play(judged, scored))
        assert server.recording.timeline is timeline and server.recording.seconds == seconds


def test_a_continued_run_keeps_its_weights_and_is_kept():
    learner, server = MLP(max_iter=5), FrameServer()
    frame = play(learner, DATA)
    origin = Origin(frame.picture.step.run.start_at(frame.picture.weights), frame.curves, 5.0)
    workspace = Workspace({DATA.task: DATA}, {"MLP": (learner,)}).with_origin("MLP", DATA.task, origin)
    play(learner, DATA, origin=origin, server=server)
    timeline = server.recording.timeline
    job = with_scoring(workspace, F1).with_learner("MLP", learner.changed(decision_threshold=0.2)).job("MLP", DATA.task)
    assert job.origin.start is origin.start
    kept, fresh = (play(job.learner, job.dataset, origin=job.origin, server=each) for each in (server, None))
    assert_same(kept, fresh)
    assert server.recording.timeline is timeline


def test_a_threshold_is_still_refused_for_three_classes():
    server, dataset = FrameServer(), table(9, 9, 9)
    play(Perceptron(max_iter=2), dataset, server=server)
    assert "two classes" in play(Perceptron(max_iter=2, decision_threshold=1), dataset, server=server).refusal


def test_a_pin_is_scored_anew_without_a_second_fit():
    comparison, learner, view = Comparison(), SVM(), CellView(Viewport(-3, 3, -3, 3), 16)

    def pinned(dataset):
        states = (comparison.serve(ComparisonRequest((learner,), dataset, view), 1.0) for _ in range(100))
        return next(state for state in states if state.charted).pin_states[learner]

    scored = replace(DATA, scoring="f1")
    before, after, fresh = pinned(DATA), pinned(scored), play(learner, scored)
    assert after.picture.scene.timeline is before.picture.scene.timeline and after.curves_are_current
    assert (
        after.result.assessment.test.score == after.picture.assessment.test.score == fresh.picture.assessment.test.score
    )
    np.testing.assert_array_equal(after.history[1].test_score, fresh.curves.test_score)
