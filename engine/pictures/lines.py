"""Straight boundaries w·z + offset = 0, as they cross the canvas."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats
from ..data.viewport import Viewport
from ..playback.frames import Scene
from .surface import canvas_grid


@dataclass(frozen=True, eq=False)
class Line:
    """The places p where normal·p + offset = 0. The sum is positive on the side that the normal points to."""

    normal: Floats
    offset: float
    # Each axis's units in one unit of length on the screen, so that "nearest" and "across" are as they look.
    scale: Floats = field(default_factory=lambda: np.ones(2))

    def on_screen(self, pixel_size: Floats) -> "Line":
        """The same line, measured as it looks where a pixel is this wide and high."""
        return replace(self, scale=pixel_size / pixel_size.min())

    @property
    def outward(self) -> Floats:
        """A direction that looks perpendicular to the line on screen, towards its positive side."""
        return self.normal * self.scale**2

    def foot(self, place: Floats) -> Floats:
        """The nearest place on the line."""
        return place - (self.normal @ place + self.offset) / (self.normal @ self.outward) * self.outward

    def stretch(self, around: Floats, length: float) -> Floats:
        """The two ends of a segment of the line, centred as near to `around` as possible."""
        x, y = self.normal * self.scale
        return self.foot(around) + np.outer([-0.5, 0.5], self.scale * (y, -x)) * length / np.hypot(x, y)

    def across(self, viewport: Viewport) -> Floats:
        return self.stretch(viewport.centre, float(np.hypot(*(viewport.size / self.scale))))


def canvas_line(scene: Scene, viewport: Viewport, weights: Floats, offset: float) -> Line | None:
    """Where weights·prepared + offset = 0 meets the canvas. None if it is not a line there."""
    xs, ys, grid = canvas_grid(scene, viewport, 2)
    if len(grid.ys) < 2 or scene.dataset.projection.is_banded(scene.dataset):
        return None
    stretch = np.diff([grid.xs, grid.ys])[:, 0] / np.diff([xs, ys])[:, 0]
    normal = np.array([weights @ grid.across, weights @ grid.up]) * stretch
    at_corner = grid.rows()[0] @ weights + offset
    scale = np.ones(2) if scene.dataset.source is None else viewport.size / viewport.size.min()
    return Line(normal, float(at_corner - normal @ (xs[0], ys[0])), scale) if normal @ normal > 0 else None
