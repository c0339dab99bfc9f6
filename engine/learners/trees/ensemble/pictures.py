"""An ensemble as its views draw it: its members small and large, what each one saw, and charts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....arrays import Array, Floats, Ints
from ....data.viewport import Viewport
from ....explain.notation import counted
from ....pausing import pause_point
from ....pictures.surface import CURVE_CELLS, FULL_CELLS, LEVELS, Surface, signed_shades
from ....playback.frames import Scene
from ..pictures import TreePicture
from ..tree import shares_of
from .members import CanvasPlane, MemberPictures, RowMarks, member_pictures
from .model import Member

_SHARP_AT_ONCE = 12  # thumbnails in a moving picture; more are drawn coarsely


def _shades(kind: MemberPictures[Any], member: Member) -> Ints:
    """A shade for each node. It is stronger for a number further from neutral, or for a larger share of one class."""
    if kind.signed:
        values = member.votes[:, 0] - kind.neutral
        return signed_shades(values, np.abs(values[~member.tree.asks]).max())
    shares, class_ids = member.tree.value, kind.run.problem.class_ids
    return class_ids[shares.argmax(axis=1)] * LEVELS + (shares.max(axis=1) * (LEVELS - 1)).astype(int)


@dataclass(frozen=True, eq=False)
class TreeGallery:
    """Thumbnails of some of the trees."""

    first: int  # the position of the first member shown
    viewport: Viewport
    signed: bool
    pictures: Array  # shades, shaped (members, cells, cells); for curves, heights from 0 to 1 (members, cells)
    shows_curves: bool
    bar_lengths: Floats | None  # AdaBoost: each one's α as a share of the largest
    class_ids: Ints | None  # gradient boosting of many classes: the one that each serves


def gallery(scene: Scene, viewport: Viewport, first: int, most: int, cells: int) -> TreeGallery:
    """Up to `most` thumbnails from the tree at `first` on. Each has `cells` cells on a side, an even number."""
    kind = member_pictures(scene.run, scene)
    run, curve = kind.run, kind.shows_curve
    shown = range(first, min(first + most, scene.step.index))
    sharp: dict[int, Any] = scene.remember("thumbnails", (viewport, cells), dict)
    missing = [position for position in shown if position not in sharp]
    coarse = scene.hurried and len(missing) > _SHARP_AT_ONCE and not curve
    plane = CanvasPlane(scene, viewport, cells // 2 if coarse else cells)
    drawn = dict(sharp) if coarse else sharp
    for position in missing:
        pause_point()
        member = run.members[position]
        if curve:
            drawn[position] = kind.heights(plane.paint(member.tree, member.votes[:, 0])[0], viewport)
        else:
            shades = plane.paint(member.tree, _shades(kind, member))
            drawn[position] = shades.repeat(2, axis=0).repeat(2, axis=1) if coarse else shades
    pictures = np.array([drawn[position] for position in shown])
    bar_lengths, class_ids = kind.bar_lengths(), None
    if run.steps_per_epoch > 1:
        class_ids = run.problem.class_ids[np.array(shown, dtype=int) % run.steps_per_epoch]
    bar_lengths = None if bar_lengths is None else bar_lengths[first : first + most]
    return TreeGallery(first, viewport, kind.signed, pictures, curve, bar_lengths, class_ids)


@dataclass(frozen=True, eq=False)
class CloseUp:
    """One tree, as a diagram and on the canvas."""

    position: int
    summary: str
    picture: TreePicture
    surface: Surface
    caption: str  # of the surface


def close_up(scene: Scene, position: int, viewport: Viewport) -> CloseUp | None:
    """One tree, or None if the ensemble does not have it yet."""
    if position >= scene.step.index:
        return None
    return scene.remember("close-up", (position, viewport), lambda: _close_up(scene, position, viewport))


def _close_up(scene: Scene, position: int, viewport: Viewport) -> CloseUp:
    kind = member_pictures(scene.run, scene)
    member = kind.run.members[position]
    tree = member.tree
    answers = member.votes if kind.signed else tree.value
    picture = TreePicture.of(scene, tree, answers, kind.neutral, kind.run.grower.criterion_name)
    plane = CanvasPlane(scene, viewport, CURVE_CELLS if kind.shows_curve else FULL_CELLS)
    if kind.shows_curve:
        surface = Surface(viewport, line=np.column_stack([plane.xs, kind.curve(position, plane)]))
    else:
        surface = Surface(viewport, plane.paint(tree, _shades(kind, member)), kind.signed)
    size = f"{counted(len(tree.leaves), 'leaf', 'leaves')}, depth {tree.height}"
    summary = f"Tree {position + 1}: {size}{kind.remark(position)}"
    picture = replace(picture, weighted=kind.weighs_rows)
    return CloseUp(position, summary, picture, surface, kind.caption(position))


def row_marks(scene: Scene, position: int | None) -> RowMarks | None:
    """What the given tree learned from, or else the newest."""
    if position is not None and position < scene.step.index:
        return member_pictures(scene.run, scene).row_marks(position, selected=True)
    return member_pictures(scene.run, scene).row_marks(max(scene.step.index - 1, 0), selected=False)


@dataclass(frozen=True, eq=False)
class TreeChart:
    """Figures against the number of trees."""

    title: str
    curves: dict[str, Floats]  # each shaped (points, 2)
    readings: dict[str, float]  # at this step, where they are defined
    viewport: Viewport


def tree_chart(scene: Scene) -> TreeChart | None:
    run, count = scene.run, scene.timeline.frontier.index
    if (found := member_pictures(scene.run, scene).chart(count)) is None:
        return None
    title, curves = found
    top = max(float(np.fmax.reduce(places[:, 1], initial=0.0)) for places in curves.values()) or 0.1
    last = count if scene.timeline.finished else run.limit
    now = {name: places[places[:, 0] == scene.step.index, 1] for name, places in curves.items()}
    if "test" in now:
        now["test"] = np.array([scene.assessment.test.loss * (1 if run.problem.class_count else 2)])
    readings = {name: float(values[0]) for name, values in now.items() if np.isfinite(values).any()}
    return TreeChart(title, curves, readings, Viewport(0, max(last, 1) * 1.02, -0.04 * top, 1.15 * top))


def ensemble_importances(scene: Scene) -> Floats:
    run, model = scene.run, scene.step.model
    sums: list[Floats] = scene.remember("importances", None, lambda: [np.zeros(run.prepared.shape[1])])
    for member in model.members[len(sums) - 1 :]:
        pause_point()
        sums.append(sums[-1] + model.importance_in(member))
    return shares_of(sums[scene.step.index])
