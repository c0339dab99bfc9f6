"""The Help menu."""

import sys
from html import escape
from typing import TYPE_CHECKING

import numpy as np
from PySide6 import __version__ as qt_version
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QTextBrowser

from engine import __version__
from gui.widgets.basics import STRETCH, button, column, configured, row
from gui.widgets.screen import resize_within_screen
from gui.widgets.theme import theme

if TYPE_CHECKING:
    from gui.shell.window import MainWindow

_ALT = "Option" if sys.platform == "darwin" else "Alt"
_GESTURES = {
    "Page Down, Page Up": "Step forward or back, or turn a lesson's page",
    "Escape": "Bring the other cards back, leave the projector, or clear the selection",
    "Double click": "Fill the window with a card, or come back",
    "Scroll": "Zoom the canvas",
    "Right-drag": "Pan the canvas",
    "Tab": "Go to the next control. In a picture, it brings up a pointer:",
    f"Arrows, {_ALT}+arrows": "Move that pointer, or nudge it",
    "Enter, Shift+arrows, + −": "Click, drag or scroll with it",
}


def add_help(window: "MainWindow", menu: QMenu) -> None:
    menu.addAction("Reference for this learner", QKeySequence("F1"), window.show_reference)
    menu.addAction("Shortcuts", lambda: _show_shortcuts(window))
    menu.addAction("About Fitscope", lambda: _show_about(window))


def _show_about(window: "MainWindow") -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About Fitscope", _about(), parent=window)
    box.setIconPixmap(window.windowIcon().pixmap(48))
    box.setTextFormat(Qt.TextFormat.RichText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _show_shortcuts(window: "MainWindow") -> None:
    """The list scrolls, as it is taller than a laptop's screen."""
    dialog = configured(QDialog(window), windowTitle="Shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = configured(QTextBrowser(), html=_shortcuts(window), accessibleName="Shortcuts")
    layout = column(text, row(STRETCH, button("Close", dialog.accept)), spacing=8, grow=text)
    layout.setContentsMargins(16, 14, 16, 14)
    dialog.setLayout(layout)
    resize_within_screen(dialog, round(660 * theme().zoom), round(760 * theme().zoom))
    dialog.open()


def _shortcuts(window: "MainWindow") -> str:
    """Read from the menus, so that the list cannot go out of date."""
    keys = {}
    for menu in window.menus.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        for action in menu.actions():
            title, _, key = action.text().replace("&", "").partition("\t")
            key = key or action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            if key:
                keys[key] = title.split()[0] if title.startswith(("Undo", "Redo")) else title.removesuffix("…")
    rows = (
        f"<tr><td><b>{escape(key)}</b>&emsp;</td><td>{escape(what)}</td></tr>"
        for key, what in (keys | _GESTURES).items()
    )
    return f"<table cellspacing='4'>{''.join(rows)}</table>"


def _about() -> str:
    return (
        f"<h3>Fitscope {__version__}</h3><p>Watch supervised learning, forwards and backwards.</p>"
        f"<p>MIT licence. Built on Qt for Python {qt_version} (LGPL), pyqtgraph and NumPy {np.__version__}. "
        "The Inter typeface is under the SIL Open Font License.</p>"
    )
