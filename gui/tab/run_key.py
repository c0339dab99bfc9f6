"""The key that names the runs on a Cost view."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from engine.core.learner import Learner
from engine.explain.notation import amount, figure
from engine.pictures.landscape import RunPosition
from gui.drawing.layer import exporting
from gui.drawing.runs import draw_run_marker, run_colour
from gui.drawing.strokes import LEFT, RIGHT, box, write
from gui.widgets.theme import font, theme, translucent


@dataclass(frozen=True, eq=False)
class ShownRun:
    """A row of the key."""

    name: str
    style: int  # its colour and marker
    found: RunPosition | str  # or the reason why it cannot be drawn
    way: Learner[Any] | None  # None for the tab's own run, if that is not kept
    is_own: bool


def _figures(run: ShownRun, symbol: str) -> tuple[str, str]:
    """Its rate, and its cost or whatever matters more."""
    found = run.found
    if isinstance(found, str):
        return "", "cannot run"
    rate = f"η {figure(found.rate)}" if found.rate else ""
    if found.ending == "diverged":
        return rate, "diverged"
    return rate, "behind" if found.behind else f"{symbol}{amount(found.cost, 3)}"


def key_columns(names: Sequence[str], area: QRectF, scale: float) -> tuple[float, float, float, float, float]:
    """The widths of the marker, name, rate, cost and ×. In a small plot the paths need the room more than figures."""
    size, room = round(11 * scale), area.width() / scale
    metrics = QFontMetricsF(font(size, True))
    name = min(max(map(metrics.horizontalAdvance, names)) + size / 2, 0.3 * area.width())
    rate = 5.2 * size if room > 620 else 0.0
    cost = 6.0 * size if room > 440 else 0.0
    return 1.5 * size, name, rate, cost, 1.5 * size


def draw_key(painter: QPainter, runs: Sequence[ShownRun], cost_name: str, area: QRectF, scale: float) -> list[QRectF]:
    """A row for each run, at the top right. Returns the rows, each of which ends in a square that removes its run."""
    colours, size = theme(), round(11 * scale)
    figures = [_figures(run, "J " if cost_name.startswith("J") else "") for run in runs]
    widths = key_columns([run.name for run in runs], area, scale)
    (height, names, rates, costs, _), width = widths, sum(widths)
    left = area.width() - width - 3
    box(painter, QRectF(left, 3, width, height * len(runs) + 4), translucent(colours.card, 0.85))
    rows = [QRectF(left, 5 + height * line, width, height) for line in range(len(runs))]
    for run, rect, (rate, cost) in zip(runs, rows, figures, strict=True):
        if run.is_own:
            box(painter, rect, colours.chosen)
        draw_run_marker(painter, np.array([left + height / 2, rect.center().y()]), run.style, 4 * scale)
        name = QRectF(left + height, rect.top(), names, height)
        colour = colours.faint if isinstance(run.found, str) else run_colour(run.style)
        write(painter, name, run.name, colour, size, LEFT, True)
        if rates:
            write(painter, QRectF(name.right(), rect.top(), rates, height), rate, colours.muted, size, LEFT)
        if costs:
            write(painter, QRectF(name.right() + rates, rect.top(), costs, height), cost, None, size, RIGHT)
        if run.way is not None and not exporting():
            write(painter, remover_of(rect), "×", colours.muted, size + 2)
    return rows


def remover_of(key_row: QRectF) -> QRectF:
    return key_row.adjusted(key_row.width() - key_row.height(), 0, 0, 0)
