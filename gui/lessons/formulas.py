"""A page's text as a label shows it, with its formulas typeset."""

import math
from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine.explain.maths import parse
from engine.lessons.figures import FigureValue
from engine.lessons.prose import as_html
from gui.drawing.boxes import paint
from gui.drawing.in_memory import as_png
from gui.drawing.line_breaking import wrapped
from gui.drawing.strokes import smooth_painter
from gui.widgets.theme import Theme, theme

_SIZE, _ROOM = 16, 235  # pixels: of the type, and across the narrowest label


def rich_text(text: str, readings: Mapping[str, FigureValue]) -> str:
    ratio = max(screen.devicePixelRatio() for screen in QApplication.screens())
    return text and as_html(text, readings, lambda formula: _picture(formula, theme(), ratio))


@lru_cache(maxsize=256)
def _picture(formula: str, colours: Theme, ratio: float) -> str:
    """A label cannot hold a painter's work, so the formula goes in as an image."""
    size = round(_SIZE * colours.zoom)
    box = wrapped(parse(formula), size, _ROOM * colours.zoom)
    width, height = math.ceil(box.width) + 3, math.ceil(box.height) + 4
    image = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with smooth_painter(image) as painter:
        paint(painter, box, 1, round(box.ascent) + 2, colours)
    source = f"data:image/png;base64,{b64encode(as_png(image)).decode()}"
    sides = f'width="{width}" height="{height}" style="vertical-align: middle"'
    return f'<img src="{source}" alt="{escape(formula)}" {sides}>'
