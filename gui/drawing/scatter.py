"""A plot of the data set's rows that is linked with the canvas."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.pictures.cloud import Cloud
from gui.drawing.hit_testing import row_near
from gui.drawing.markers import draw_lit_rings, draw_points, marker_radius
from gui.drawing.plot import Plot
from gui.widgets.spotlight import Spotlight


class Scatter(Plot):
    def __init__(self, name: str, spotlight: Spotlight) -> None:
        super().__init__(name)
        self._spotlight = spotlight
        self.cloud: Cloud | None = None
        self.add_layer(self._draw)
        spotlight.changed.connect(self.redraw)

    def show_cloud(self, cloud: Cloud | None) -> None:
        self.cloud = cloud
        if cloud:
            self.set_titles(*cloud.titles)
            self.show_range(cloud.viewport)
        self.redraw()

    def draw_ground(self, painter: QPainter) -> None:
        self.draw_grid(painter)

    def _draw(self, painter: QPainter) -> None:
        if self.cloud:
            self.draw_ground(painter)
            dataset, rows, pixels = self.cloud.dataset, self.cloud.rows, self.to_pixels(self.cloud.places)
            radius = min(marker_radius(len(rows)), 4.0)
            draw_points(
                painter,
                pixels,
                None if dataset.classes is None else dataset.target[rows],
                dataset.is_test[rows],
                radius,
            )
            lit = pixels[np.isin(rows, np.array(self._spotlight.lit("row"), dtype=int))]
            draw_lit_rings(painter, lit, radius)

    def hovered(self, pixel: Floats | None) -> None:
        mark = None
        if pixel is not None and self.cloud:
            mark = row_near(self.to_pixels(self.cloud.places), self.cloud.rows, pixel)
        self._spotlight.point_at(mark)
