"""The Cost view's kept runs are true runs on one time axis, and its penalty picture is the books'."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LinearRegression
from sklearn.linear_model import LogisticRegression as ReferenceLogistic

from engine import MLP, LogisticRegression, Perceptron, Regression
from engine.comparison.kept_runs import classic_five, descending_like, run_names, way_down
from engine.data.dataset import Dataset
from engine.data.inputs import Inputs
from engine.data.presets import preset_dataset
from engine.document.pins import kept_runs, with_kept_runs
from engine.document.snapshot import Snapshot, snapshot_from_data, snapshot_to_data
from engine.document.view_state import ViewState
from engine.lessons.capture import capture
from engine.lessons.stage import StageReader
from engine.pictures.landscape import walk
from engine.pictures.penalty import PenaltyTerrain
from engine.playback.frame_server import FrameServer
from engine.playback.frames import END, Job, Origin, Position, Probe
from tests.engine.document.samples import defaults
from tests.engine.playing import play

LINE, MOONS = preset_dataset("line"), preset_dataset("moons")


def walked(learner, dataset, ways=(), goal=END, origin=None, whole_cost=False):
    """As the window does, it asks again while any run is behind."""
    kept, server = tuple(descending_like(learner, way) for way in ways), FrameServer()
    for attempt in range(100):
        probe = Probe(walk, (1.5, kept, 0.0, whole_cost, attempt))
        found = play(learner, dataset, goal, origin, server, probes=(probe,)).picture.answer(walk)
        if not any(run.behind for run in found.kept if not isinstance(run, str)):
            break
    return found


def table(X, y, classes=None):
    return Dataset(Inputs.of_numbers(X), y, classes, np.zeros(len(y), bool))


@pytest.mark.parametrize(
    ("learner", "dataset", "last"),
    [
        (Regression(standardize=False), LINE, "Newton"),
        (Regression(alpha=3, l1_ratio=1), LINE, "Coordinates"),
        (LogisticRegression(), MOONS, "Newton"),
        (MLP(max_iter=10), MOONS, "L-BFGS"),
    ],
)
def test_the_five_leave_one_start_and_are_drawn_at_their_own_true_steps(learner, dataset, last):
    ways = classic_five(Job(learner, dataset))
    assert run_names(ways) == ["Batch", "Stochastic", "Momentum", "Adam", last]
    batch = descending_like(learner, ways[0])
    found = walked(batch, dataset, ways, Position(3), whole_cost=True)
    assert found.kept[0] is found.own
    for way, drawn in zip(ways, found.kept, strict=True):
        run = descending_like(learner, way).begin(dataset.training_problem())
        states = [run.first()]
        while len(states) <= 3 * run.steps_per_epoch and not run.ended(states[-1]):
            states.append(run.advance(states[-1], 1))
        true = found.landscape.place_of(np.array([state.parameters for state in states]))
        np.testing.assert_allclose(drawn.path.trail, true[-len(drawn.path.trail) :], atol=1e-9)
        np.testing.assert_allclose(drawn.path.opening, true[: len(drawn.path.opening)], atol=1e-9)
        np.testing.assert_allclose(true[0], found.own.whole[0], atol=1e-9)
        assert drawn.cost == pytest.approx(run.objective(states[-1])) and drawn.cost < run.objective(states[0])


def test_batch_descent_zigzags_in_a_narrow_valley_and_goes_straight_once_standardised():
    def turns(learner):
        batch = descending_like(learner, classic_five(Job(learner, LINE))[0])
        steps = np.diff(walked(batch, LINE, goal=Position(5)).own.path.trail, axis=0)
        steps /= np.hypot(*steps.T)[:, None]
        return (steps[1:] * steps[:-1]).sum(axis=1)

    assert (turns(Regression(standardize=False)) < -0.5).all()
    assert turns(Regression()) == pytest.approx(1)


def test_a_batch_run_waits_for_a_stochastic_one_to_finish_its_epoch():
    learner, rows = Regression(solver="sgd"), int((~LINE.is_test).sum())
    for step, epoch in (rows - 1, 0), (rows, 1), (3 * rows + 5, 3):
        assert walked(learner, LINE, [Regression(solver="gd")], Position(step)).kept[0].epoch == epoch


def test_kept_runs_share_a_clicked_start_and_one_that_diverges_does_not_set_the_frame():
    learner = Regression(solver="gd")
    origin = Origin(learner.begin(LINE.training_problem()).start_at(np.array([3.0, -2.0])))
    found = walked(learner, LINE, [Regression(solver="gd", learning_rate=5), Regression(solver="adam")], origin=origin)
    assert [run.whole[0].tolist() for run in found.kept] == [[3, -2]] * 2
    assert found.kept[0].ending == "diverged" and found.landscape.viewport.size.max() < 20


def test_a_run_that_cannot_share_the_cost_says_why():
    lasso = Regression(alpha=1, l1_ratio=1)
    assert "smooth cost" in walked(lasso, LINE, [Regression(solver="newton")]).kept[0]
    raw = Regression(solver="gd", degree=3, standardize=False)
    assert "scales the inputs" in walked(raw, LINE, [Regression(solver="exact")]).kept[0]


def test_runs_are_named_by_how_they_differ():
    slow, fast = (Regression(solver="gd", learning_rate=rate) for rate in (0.1, 1.9))
    assert run_names([slow, fast]) == ["Learning rate: 0.1", "Learning rate: 1.9"]
    names = run_names([slow, fast, Regression(solver="sgd", batch_size=4)])
    assert names == ["Batch · Learning rate: 0.1", "Batch · Learning rate: 1.9", "Mini-batch"]
    assert way_down(Regression(solver="newton", learning_rate=3, degree=4)) == Regression(solver="newton")
    assert way_down(Perceptron(rule="delta", learning_rate=0.02)) == Perceptron(learning_rate=0.02)


def test_documents_and_lesson_scenes_hold_the_kept_runs():
    ways = tuple(classic_five(Job(Regression(), LINE)))
    snapshot = Snapshot(with_kept_runs(defaults(), "Regression", ways), "Regression", "regression")
    assert snapshot_from_data(snapshot_to_data(snapshot), defaults()).workspace.kept_runs == {"Regression": ways}
    keys, stored = capture(snapshot, ViewState())
    assert kept_runs(StageReader(defaults(), stored).read(keys).snapshot.workspace, "Regression") == ways


@pytest.mark.parametrize("classify", [False, True])
@pytest.mark.parametrize("l1_ratio", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("seed", range(4))
def test_the_penaltys_outline_touches_the_errors_contour_at_the_solution(classify, l1_ratio, seed):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(60, 2)) @ [[1, 0.5], [0, 1.2]] + (2, -1)
    y = (X - (2, -1)) @ [1.5, 0.3 * seed - 0.4] + generator.normal(size=60) + 0.5
    if classify:
        y = (y > 0).astype(int)
        learner = LogisticRegression(C=0.15, l1_ratio=l1_ratio, standardize=False, tol=1e-10, max_iter=2000)
        reference, dataset = ReferenceLogistic(C=1e12, tol=1e-10).fit(X, y), table(X, y, ("a", "b"))
    else:
        learner = Regression(alpha=30, l1_ratio=l1_ratio, standardize=False)
        reference, dataset = LinearRegression().fit(X, y), table(X, y)

    def error(w):
        """At the best intercept."""

        def at(b):
            s = X @ w + b
            return np.mean(np.logaddexp(0, s) - y * s) if classify else np.mean((y - s) ** 2) / 2

        return minimize_scalar(at).fun

    def penalty(w):
        return l1_ratio * np.abs(w).sum(axis=-1) + (1 - l1_ratio) * np.square(w).sum(axis=-1) / 2

    found = walked(learner, dataset)
    terrain = found.landscape
    solution, contour = terrain.solution, terrain.touching[~np.isnan(terrain.touching[:, 0])]
    assert terrain.name == {0: "ridge", 0.5: "elastic net", 1: "lasso"}[l1_ratio]
    np.testing.assert_allclose(found.own.path.head, solution, atol=1e-6)
    np.testing.assert_allclose(terrain.unpenalised, reference.coef_.ravel(), atol=1e-4)
    # Both pass through the solution, and neither crosses the other.
    np.testing.assert_allclose(penalty(terrain.outline), penalty(solution), rtol=1e-9)
    np.testing.assert_allclose([error(w) for w in contour[::8]], error(solution), rtol=0.01)
    assert min(error(w) for w in terrain.outline[::3]) >= error(solution) - 1e-9
    assert penalty(contour).min() == pytest.approx(penalty(solution), rel=0.05)
    # The error's slope is a multiple of the penalty's, or at a corner lies between those of its two sides.
    slope = np.array([error(solution - 1e-5 * e) - error(solution + 1e-5 * e) for e in np.eye(2)]) / 2e-5
    slope /= (1 / 0.15 if classify else 30) / 60
    on = solution != 0
    np.testing.assert_allclose(slope[on], (l1_ratio * np.sign(solution) + (1 - l1_ratio) * solution)[on], atol=1e-4)
    assert (np.abs(slope[~on]) <= l1_ratio).all()


def test_no_unpenalised_point_is_drawn_where_none_is_best():
    assert walked(LogisticRegression(), preset_dataset("and")).landscape.unpenalised is None
    x = np.arange(6.0)
    assert walked(Regression(alpha=1), table(np.column_stack([x, 2 * x]), x**2)).landscape.unpenalised is None


def test_the_penalty_is_drawn_only_on_two_penalised_weights_and_keeps_its_frame():
    curve = Regression(degree=2, alpha=5)
    weak, strong = (walked(replace(curve, alpha=alpha, l1_ratio=1), LINE).landscape for alpha in (1, 1e6))
    assert weak.viewport == strong.viewport and not strong.outline.any() and weak.titles[1].endswith("of x²")
    others = [walked(each, LINE) for each in (replace(curve, degree=1), replace(curve, alpha=0))]
    assert not any(
        isinstance(each.landscape, PenaltyTerrain) for each in [*others, walked(curve, LINE, whole_cost=True)]
    )
