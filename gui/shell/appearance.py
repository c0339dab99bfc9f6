"""The View menu: light and dark themes, and the projector's large, full-screen layout."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QActionGroup, QColor, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QGraphicsView, QMenu, QTableView, QWidget

from gui.drawing.plot import Plot
from gui.widgets.basics import show_icon
from gui.widgets.panes import SideCard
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
            self.dress(self._window)

    def dress(self, root: QWidget) -> None:
        """Bring widgets up to date with the theme. New ones need it only for the projector."""
        for widget in root.findChildren(QWidget):
            if isinstance(widget, SideCard):
                widget.setVisible(not self.projector.isChecked())
            elif isinstance(widget, QGraphicsView):
                _restyle_view(widget)
            elif isinstance(widget, QAbstractButton) and widget.property("icon_name"):
                show_icon(widget, widget.property("icon_name"))
            elif isinstance(widget, QTableView):
                rows = widget.verticalHeader()
                rows.setDefaultSectionSize(_enlarged(rows, rows.defaultSectionSize()))
            elif widget.minimumWidth() == widget.maximumWidth() and not isinstance(widget, QAbstractButton):
                widget.setFixedWidth(_enlarged(widget, widget.minimumWidth()))
            elif widget.minimumHeight() == widget.maximumHeight() and not isinstance(widget, QAbstractButton):
                widget.setFixedHeight(_enlarged(widget, widget.minimumHeight()))


def _enlarged(widget: QWidget, size: int) -> int:
    """By the theme's zoom, from the size that the widget had when it was first asked."""
    plain: int = widget.property("plain_size") or size
    widget.setProperty("plain_size", plain)
    return round(plain * theme().zoom)


def _restyle_view(view: QGraphicsView) -> None:
    view.setBackgroundBrush(QColor(theme().card))
    view.resizeEvent(QResizeEvent(view.size(), QSize()))
    for side in ("left", "bottom") if isinstance(view, Plot) else ():
        axis = view.axis(side)  # type: ignore[attr-defined]
        axis.setTextPen(theme().muted)
    for item in view.scene().items():
        item.update()
