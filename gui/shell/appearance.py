"""The View menu: light and dark themes, and the projector's large, full-screen layout."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gui.drawing.restyle import restyle
from gui.shell.projector import Strips
from gui.widgets.theme import DARK, LIGHT, apply_theme, theme

if TYPE_CHECKING:
    from gui.shell.window import MainWindow

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_PROJECTED_HEIGHT = 700  # the projector shows a window of about this height, enlarged to fill the screen


class Appearance(QObject):
    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._preferences = window, window.files.preferences
        self._state_before = Qt.WindowState.WindowNoState
        self.strips = Strips(window)
        self.projector = menu.addAction("Projector", QKeySequence("F5"), self._project)
        self.projector.setCheckable(True)
        menu.addSeparator()
        group = QActionGroup(self)
        self.choices = {name: group.addAction(title) for name, title in THEMES.items()}
        for action in self.choices.values():
            action.setCheckable(True)
        menu.addActions(group.actions())
        self.choices.get(self._preferences.theme, self.choices["system"]).setChecked(True)
        group.triggered.connect(self._choose)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        window.tab_built.connect(self._restyle_new_tab)
        self._apply()

    @property
    def _choice(self) -> str:
        return next(name for name, action in self.choices.items() if action.isChecked())

    def _choose(self) -> None:
        self._preferences.theme = self._choice
        self._apply()

    def _project(self) -> None:
        window, projecting = self._window, self.projector.isChecked()
        if projecting:
            self._state_before = window.windowState()
        self._apply()
        self.strips.project(projecting)
        window.brand.setVisible(not projecting)  # the larger tabs need its room
        window.setWindowState(Qt.WindowState.WindowFullScreen if projecting else self._state_before)

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = DARK if self._choice == "dark" or (self._choice == "system" and system_is_dark) else LIGHT
        if self.projector.isChecked():
            screen = self._window.screen().size()
            colours = replace(
                colours, zoom=round(min(max(min(screen.height(), screen.width() * 0.6) / _PROJECTED_HEIGHT, 1.2), 3), 1)
            )
        application = QApplication.instance()
        if colours != theme() and isinstance(application, QApplication):
            apply_theme(application, colours)
            restyle(self._window)

    def _restyle_new_tab(self, tab: QWidget) -> None:
        if self.projector.isChecked():
            restyle(tab)
