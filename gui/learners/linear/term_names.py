"""The column of names on a Terms page, in which a category's levels stand together under its name."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from engine.data.preparation import Preparation
from gui.drawing.strokes import LEFT, text_width, write
from gui.widgets.theme import theme

_GAP = 5  # pixels on each side of the bracket


def write_term_names(
    painter: QPainter,
    cells: Sequence[QRectF],
    names: Sequence[str],
    preparation: Preparation,
    align: Qt.AlignmentFlag = LEFT,
    colour: str | None = None,
) -> None:
    """Levels of one category, in cells one under another, share a bracket and a single mention of the category."""
    levels = {each.name: each for each in preparation.features if each.level is not None}

    def place(term: tuple[QRectF, str]) -> tuple[float, int | None]:
        cell, name = term
        return cell.left(), levels[name].source if name in levels else None

    for (_, source), members in groupby(zip(cells, names, strict=True), place):
        terms = list(members)
        if source is None or len(terms) == 1:
            for cell, name in terms:
                write(painter, cell, name, colour, align=align)
            continue
        category, whole = preparation.names[source], terms[0][0].united(terms[-1][0])
        labels = [levels[name].level or "" for _, name in terms]
        for_name, for_labels = text_width(category) + 2, max(map(text_width, labels)) + 2
        if for_name + for_labels + 2 * _GAP > whole.width():
            for_name = int(min(for_name, max(whole.width() / 2, whole.width() - for_labels - 2 * _GAP)))
        x = whole.left() + for_name + _GAP
        if align != LEFT:
            x = max(x, whole.right() - for_labels - _GAP)
        write(painter, QRectF(x - _GAP - for_name, whole.top(), for_name, whole.height()), category, colour)
        painter.fillRect(QRectF(round(x), whole.top() + 3, 1, whole.height() - 6), theme().faint)
        for (cell, _), text in zip(terms, labels, strict=True):
            write(painter, cell.adjusted(x + _GAP - cell.left(), 0, 0, 0), text, colour, align=LEFT)
