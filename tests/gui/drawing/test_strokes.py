import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from gui.drawing.strokes import polygon, smooth_painter


@pytest.mark.parametrize(("corners", "colour"), [([], "white"), ([(-9, -9), (1e300, -9), (-9, 1e300)], "red")])
def test_a_polygon_may_be_empty_or_reach_far_out(qapp, corners, colour):
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with smooth_painter(image) as painter:
        polygon(painter, np.array(corners), "red")
    assert image.pixelColor(4, 4) == QColor(colour)
