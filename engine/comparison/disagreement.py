"""Where two models give different answers."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..explain.notation import counted, figure
from ..pictures.surface import LEVELS, canvas_outputs
from .pinned_run import CellPicture


@dataclass(frozen=True, eq=False)
class Disagreement:
    pictures: tuple[CellPicture, CellPicture]
    shades: Ints | None  # strengths over the pictures' viewport; None for curves, and for Rows
    rows: Ints  # those that the two put in different classes
    summary: str


def _winners(shades: Ints, cells: int) -> Ints:
    """Each cell's class, on a grid of this size."""
    up, across = (((np.arange(cells) + 0.5) * size / cells).astype(int) for size in shades.shape)
    return shades[up][:, across] // LEVELS


def disagreement(pictures: tuple[CellPicture, CellPicture]) -> Disagreement:
    """The pictures are of one data set and one viewport."""
    first, second = pictures
    dataset, ours, theirs = first.dataset, first.assessment.outputs_by_row(), second.assessment.outputs_by_row()
    if dataset.classes is None:
        shades = None if dataset.projection.shows_curve or first.rows else _gaps(first, second)
        summary = f"{figure(float(np.abs(ours - theirs).mean()), 3)} apart on average"
        return Disagreement(pictures, shades, np.arange(0), summary)
    rows = np.flatnonzero(first.scene.run.schema.decide(ours) != second.scene.run.schema.decide(theirs))
    summary = f"on {len(rows):,} of {counted(len(dataset), 'point')}"
    if first.rows:
        return Disagreement(pictures, None, rows, summary)
    assert first.surface.shades is not None and second.surface.shades is not None
    cells = max(len(first.surface.shades), len(second.surface.shades))
    differ = _winners(first.surface.shades, cells) != _winners(second.surface.shades, cells)
    return Disagreement(pictures, differ * (LEVELS - 1), rows, summary)


def _gaps(first: CellPicture, second: CellPicture) -> Ints:
    """Full strength where two regressions are as far apart as the training targets' deviation."""
    cells = min(first.surface.cells, second.surface.cells)
    ours, theirs = (canvas_outputs(picture.scene, first.view.viewport, cells)[2][..., 0] for picture in (first, second))
    shares = np.fmin(np.abs(ours - theirs) / max(float(first.assessment.train.target.std()), 1e-300), 1.0)
    return (shares * (LEVELS - 1)).astype(int)
