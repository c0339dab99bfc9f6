"""A plot of the data set's rows that is linked with the canvas."""

import numpy as np
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.pictures.cloud import Cloud
from gui.drawing.markers import draw_points, draw_rings, marker_radius
from gui.drawing.plot import Plot
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import theme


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
            draw_rings(painter, lit, radius + 6, theme().glow, 6)
            draw_rings(painter, lit, radius + 3, theme().ink, 1.2)

    def hovered(self, pixel: Floats | None) -> None:
        mark = None
        if pixel is not None and self.cloud:
            distances = np.nan_to_num(np.hypot(*(self.to_pixels(self.cloud.places) - pixel).T), nan=np.inf)
            mark = Mark("row", int(self.cloud.rows[distances.argmin()])) if distances.min() < 8 else None
        self._spotlight.point_at(mark)
