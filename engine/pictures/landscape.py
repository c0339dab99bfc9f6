"""The Cost view's picture: a terrain, with the paths of the tab's run and of the runs that are kept beside it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..core.learner import Learner
from ..core.run import State, WeightedRun
from ..errors import InputError
from ..optimizers.descent import DescentRun
from ..picking import stride, strided_to_end
from ..playback.frames import Scene
from ..playback.recording import Recording
from .paths import PathSoFar, Track
from .penalty import has_penalty_picture, penalty_terrain
from .terrain import MOST_NUMBERS, SECONDS, PlotShape, Terrain, sample_terrain

# Seconds for one picture, at rest and while it moves.
_TERRAIN_SECONDS = {False: SECONDS, True: 0.01}
_TRAINING_SECONDS = {False: 0.4, True: 0.004}
_OUTLINE = 60  # steps of each run that the terrain is framed by


@dataclass(frozen=True, eq=False)
class RunPosition:
    """One run at the playhead's epoch."""

    path: PathSoFar
    whole: Floats  # samples of all that is known of its path, the future included
    cost: float  # what the run minimises, for the weights here
    epoch: float  # less than the playhead's if the run has ended, or is `behind`
    ending: str | None  # the run's status, if this is its last step
    behind: bool  # it has not been trained as far as the playhead yet
    rate: float | None
    takes_batches: bool


@dataclass(frozen=True, eq=False)
class LandscapePosition:
    """The playhead's place in a landscape."""

    landscape: Terrain
    own: RunPosition
    kept: list[RunPosition | str]  # or the reason why that run cannot be drawn
    losses: Floats  # on the training rows, at the sampled steps so far and then here
    best: Floats  # the place of the lowest of those
    cost_name: str
    downhill: Floats | None  # minus the gradient that the next step uses
    batch: int | None  # the rows of that gradient, unless it is of them all


class _KnownTerrain(NamedTuple):
    terrain: Terrain
    tracks: list[Track]
    framing: Hashable  # all else that it was made for
    rough: bool  # it was made in a hurry


def walk(
    scene: Scene,
    aspect: float,
    kept: tuple[Learner[Any], ...] = (),
    covered: float = 0.0,
    whole_cost: bool = False,
    _attempt: int = 0,
) -> LandscapePosition | None:
    """The playhead's place in the landscape, for a plot of this `aspect`. None until the run's path is known.

    `kept` are other ways down the same cost, and their key has `covered` that share of the plot's width. While one
    is `behind`, ask again with another `_attempt`.
    Without `whole_cost`, a penalty on two weights is drawn apart from the error.
    """
    run, state = scene.run, scene.step.state
    assert isinstance(run, WeightedRun)
    apart = has_penalty_picture(run) and not whole_cost
    if not (scene.settled or apart or walk in scene.memory):
        return None
    own: Track = scene.remember(Track, None, lambda: Track(scene.timeline))
    others = _kept_tracks(scene, kept, own)
    tracks = list(dict.fromkeys([own, *(each for each in others if isinstance(each, Track))]))
    _train(scene, tracks)
    terrain = _terrain(scene, tracks, PlotShape(aspect, covered), apart)

    positions = {track: _position(scene, own, track, terrain) for track in tracks}
    losses, best = _losses_so_far(scene, run)
    name, downhill, batch = scene.assessment.loss_name, None, None
    if isinstance(run, DescentRun):
        name = run.cost_name
        if not (state.stopped or apart):
            downhill = -terrain.directions @ run.gradient_after(state)
            batch = len(run.batch_after(state)) if run.takes_batches else None
    found = [each if isinstance(each, str) else positions[each] for each in others]
    return LandscapePosition(terrain, positions[own], found, losses, terrain.place_of(best), name, downhill, batch)


def _kept_tracks(scene: Scene, kept: tuple[Learner[Any], ...], own: Track) -> list[Track | str]:
    known: dict[Learner[Any], Track | str] = scene.remember(_kept_tracks, None, dict)
    for learner in known.keys() - kept:
        del known[learner]
    for learner in kept:
        if learner not in known:
            known[learner] = own if learner == scene.job.learner else _begin(scene, learner, own)
    return [known[learner] for learner in kept]


def _begin(scene: Scene, learner: Learner[Any], own: Track) -> Track | str:
    """A run from the same start, or the reason why there is none."""
    problem = scene.remember(_begin, None, scene.dataset.training_problem)
    try:
        track = Track(Recording(replace(scene.job, learner=learner), problem).timeline)
    except InputError as error:
        return str(error)
    if track.run.layout != own.run.layout or len(track.run.problem) != len(own.run.problem):
        return "It scales the inputs in another way or learns from other rows, so its cost is not this one."
    return track


def _step_at(index: int, of: Track, track: Track) -> int:
    """The last step that `track` has finished when the other is at step `index`. Both have read as many rows."""
    return index * track.run.steps_per_epoch // of.run.steps_per_epoch


def _train(scene: Scene, tracks: list[Track]) -> None:
    """Take the kept runs towards the playhead and, for a new terrain, on to their ends. They share the time."""
    own, others = tracks[0], tracks[1:]
    known: _KnownTerrain | None = scene.memory.get(walk)
    ahead = known is None or known.tracks != tracks or (known.rough and not scene.hurried)
    for track in others:
        goal = track.run.limit if ahead else _step_at(scene.step.index, own, track)
        track.timeline.grow(goal, perf_counter() + _TRAINING_SECONDS[scene.hurried] / len(others))
    for track in tracks:
        track.record_first_steps(scene.hurried)


def _terrain(scene: Scene, tracks: list[Track], shape: PlotShape, apart: bool) -> Terrain:
    """It is kept until what it frames changes. One that was made in a hurry is made again at rest."""
    run, framing = tracks[0].run, (shape, None if apart else scene.timeline.frontier.index)
    known: _KnownTerrain | None = scene.memory.get(walk)
    if known:
        suits = (known.tracks, known.framing) == (tracks, framing) and (scene.hurried or not known.rough)
        if suits or not (scene.settled or apart):
            return known.terrain
    seconds = _TERRAIN_SECONDS[scene.hurried]
    terrain: Terrain
    if apart:
        assert isinstance(run, DescentRun)
        terrain = penalty_terrain(run, shape, seconds)
    elif len(tracks) == 1:
        terrain = sample_terrain(run, [_charted_route(scene, run)], shape, seconds)
    else:
        outlines = [track.outline(_OUTLINE) for track in tracks]
        terrain = sample_terrain(run, [(path, run.costs(path)) for path in outlines], shape, seconds)
    scene.memory[walk] = _KnownTerrain(terrain, tracks, framing, scene.hurried)
    return terrain


def _charted_route(scene: Scene, run: WeightedRun[Any, Any]) -> tuple[Floats, Floats]:
    """The weights and costs at the steps of the loss curve, whose losses are known already."""
    assert scene.curves is not None
    size = len(run.weights(scene.step.state))
    picked = strided_to_end(len(scene.curves), stride(len(scene.curves) * size, MOST_NUMBERS))
    path = np.array([run.weights(scene.timeline.state(int(index))) for index in scene.curves.steps[picked]])
    penalties = [run.penalty(parameters) for parameters in path] if isinstance(run, DescentRun) else 0.0
    return path, scene.curves.train_loss[picked] + penalties


def _position(scene: Scene, own: Track, track: Track, terrain: Terrain) -> RunPosition:
    run, timeline = track.run, track.timeline
    wanted = _step_at(scene.step.index, own, track)
    index = min(wanted, timeline.frontier.index)
    path = track.up_to(index, terrain, scene.hurried)
    state: State = timeline.state(index)
    cost, rate, takes_batches = scene.assessment.train.loss, None, run.steps_per_epoch > 1
    if timeline is not scene.timeline or isinstance(run, DescentRun):
        cost = track.cost_at(state)
    if isinstance(run, DescentRun):
        rate, takes_batches = getattr(run.schedule.optimizer, "rate", None), run.takes_batches
    ending, behind = state.status if run.ended(state) else None, index < wanted and not timeline.finished
    whole = track.samples(terrain)[1]
    return RunPosition(path, whole, cost, index / run.steps_per_epoch, ending, behind, rate, takes_batches)


def _losses_so_far(scene: Scene, run: WeightedRun[Any, Any]) -> tuple[Floats, Floats]:
    """The losses of the sampled steps before the playhead and of its own, and the weights that have the lowest."""
    steps, losses = np.array([scene.step.index]), np.array([scene.assessment.train.loss])
    if scene.curves is not None:
        past = scene.curves.steps < scene.step.index
        steps, losses = np.append(scene.curves.steps[past], steps), np.append(scene.curves.train_loss[past], losses)
    best = int(steps[losses.argmin()])
    return losses, scene.remember(_losses_so_far, best, lambda: run.weights(scene.timeline.state(best)))
