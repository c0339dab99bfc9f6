"""Pictures are for paper and slides, so they are light whatever the window's theme."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from gui.drawing.restyle import restyle
from gui.widgets.theme import LIGHT, Theme, activate, style_sheet, theme


@contextmanager
def light_theme(widget: QWidget) -> Iterator[None]:
    """Only this widget is restyled, as the whole program would take a second or two.

    Nothing shows on screen unless the event loop runs meanwhile.
    """
    usual, light = theme(), replace(LIGHT, zoom=theme().zoom)
    if usual == light:
        yield
        return
    own = widget.styleSheet()
    # These rules stand in for the program's palette.
    plain = f"* {{ color: {light.ink}; }} QAbstractScrollArea {{ background: {light.card}; }}"
    _use(widget, light, plain + style_sheet(light))
    try:
        yield
    finally:
        _use(widget, usual, own)


def _use(widget: QWidget, colours: Theme, sheet: str) -> None:
    activate(colours)
    widget.setStyleSheet(sheet)
    restyle(widget)
    widget.window().update()
