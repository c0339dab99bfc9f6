"""An ensemble as its views draw it: its members small and large, what each one saw, and its record."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Array, Floats, Ints
from ...data.viewport import Viewport
from ...explain.notation import counted
from ...pictures.surface import CURVE_CELLS, FULL_CELLS, LEVELS, Surface, canvas_grid, signed_shades
from ...playback.frames import Scene
from .ensemble import Member
from .model import batches, descend, shares_of
from .pictures import TreePicture
from .portraits import Emphasis, Portrait, portrait_of
from .regions import paint

_SHARP_AT_ONCE = 12  # thumbnails in a moving picture; more are drawn coarsely


def _shades(portrait: Portrait[Any], member: Member) -> Ints:
    """One for each node. A number is as strong as it is far from neutral, a class as its share."""
    if portrait.signed:
        values = member.votes[:, 0] - portrait.neutral
        return signed_shades(values, np.abs(values[~member.tree.asks]).max())
    shares, class_ids = member.tree.value, portrait.run.problem.class_ids
    return class_ids[shares.argmax(axis=1)] * LEVELS + (shares.max(axis=1) * (LEVELS - 1)).astype(int)


@dataclass(frozen=True, eq=False)
class Gallery:
    first: int  # the position of the first member shown
    viewport: Viewport
    signed: bool
    pictures: Array  # shades, shaped (members, cells, cells); for curves, heights from 0 to 1 (members, cells)
    shows_curves: bool
    says: Floats | None  # AdaBoost: each one's α as a share of the largest
    class_ids: Ints | None  # gradient boosting of many classes: the one that each serves


def gallery(scene: Scene, viewport: Viewport, first: int, most: int, cells: int) -> Gallery:
    """`cells` is even."""
    portrait = portrait_of(scene)
    run, curve = portrait.run, portrait.shows_curve
    shown = range(first, min(first + most, scene.step.index))
    sharp: dict[int, Any] = scene.remember("thumbnails", (viewport, cells), dict)
    missing = [position for position in shown if position not in sharp]
    coarse = scene.hurried and len(missing) > _SHARP_AT_ONCE and not curve
    grid = canvas_grid(scene, viewport, cells // 2 if coarse else cells)[2]
    drawn, trees = dict(sharp) if coarse else sharp, [run.members[position].tree for position in missing]
    points = np.ascontiguousarray(grid.rows()) if missing else np.empty((0, 0))
    for batch in batches(trees, len(points)):
        for position, leaves in zip(missing[batch], descend(trees[batch], points), strict=True):
            member = run.members[position]
            if curve:
                drawn[position] = portrait.heights(member.votes[leaves, 0], viewport)
            else:
                shades = _shades(portrait, member).take(leaves).reshape(grid.shape)
                drawn[position] = shades.repeat(2, axis=0).repeat(2, axis=1) if coarse else shades
    pictures = np.array([drawn[position] for position in shown])
    says, class_ids = portrait.says(), None
    if run.steps_per_epoch > 1:
        class_ids = run.problem.class_ids[np.array(shown, dtype=int) % run.steps_per_epoch]
    says = None if says is None else says[first : first + most]
    return Gallery(first, viewport, portrait.signed, pictures, curve, says, class_ids)


@dataclass(frozen=True, eq=False)
class CloseUp:
    position: int
    summary: str
    picture: TreePicture
    surface: Surface
    caption: str  # of the surface


def close_up(scene: Scene, position: int, viewport: Viewport) -> CloseUp | None:
    """None if the ensemble does not have this member yet."""
    if position >= scene.step.index:
        return None
    return scene.remember("close-up", (position, viewport), lambda: _close_up(scene, position, viewport))


def _close_up(scene: Scene, position: int, viewport: Viewport) -> CloseUp:
    portrait = portrait_of(scene)
    member = portrait.run.members[position]
    tree = member.tree
    picture = TreePicture.of(scene, tree, member.votes if portrait.signed else tree.value, portrait.neutral)
    xs, _, grid = canvas_grid(scene, viewport, CURVE_CELLS if portrait.shows_curve else FULL_CELLS)
    if portrait.shows_curve:
        surface = Surface(viewport, line=np.column_stack([xs, portrait.curve(position, grid)]))
    else:
        surface = Surface(viewport, paint(tree, _shades(portrait, member), grid), portrait.signed)
    size = f"{counted(len(tree.leaves), 'leaf', 'leaves')}, depth {tree.height}"
    summary = f"Tree {position + 1}: {size}{portrait.remark(position)}"
    picture = replace(picture, weighted=portrait.weighs_rows)
    return CloseUp(position, summary, picture, surface, portrait.caption(position))


def emphasis(scene: Scene, position: int | None) -> Emphasis | None:
    """Of the given member, or else the newest."""
    if position is not None and position < scene.step.index:
        return portrait_of(scene).emphasis(position, chosen=True)
    return portrait_of(scene).emphasis(max(scene.step.index - 1, 0), chosen=False)


@dataclass(frozen=True, eq=False)
class Record:
    """Figures against the number of trees."""

    title: str
    curves: dict[str, Floats]  # each shaped (points, 2)
    readings: dict[str, float]  # at this step, where they are defined
    viewport: Viewport


def record(scene: Scene) -> Record | None:
    run, count = scene.run, scene.timeline.frontier.index
    if (found := portrait_of(scene).record(count)) is None:
        return None
    title, curves = found
    top = max(float(np.fmax.reduce(places[:, 1], initial=0.0)) for places in curves.values()) or 0.1
    last = count if scene.timeline.finished else run.limit
    now = {name: places[places[:, 0] == scene.step.index, 1] for name, places in curves.items()}
    if "test" in now:
        now["test"] = np.array([scene.assessment.test.loss * (1 if run.problem.class_count else 2)])
    readings = {name: float(values[0]) for name, values in now.items() if np.isfinite(values).any()}
    return Record(title, curves, readings, Viewport(0, max(last, 1) * 1.02, -0.04 * top, 1.15 * top))


def ensemble_importances(scene: Scene) -> Floats:
    run, model = scene.run, scene.step.model
    sums: list[Floats] = scene.remember("credits", None, lambda: [np.zeros(run.prepared.shape[1])])
    waiting = model.members[len(sums) - 1 :]
    for batch in batches([member.tree for member in waiting]):
        for member in waiting[batch]:
            sums.append(sums[-1] + model.credit(member))
    return shares_of(sums[scene.step.index])
