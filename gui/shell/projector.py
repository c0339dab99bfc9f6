"""Gives each tab its strip of settings while the projector is on."""

from collections.abc import Collection

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QBoxLayout

from gui.compare.screen import CompareScreen
from gui.drawing.restyle import resize_for_zoom
from gui.tab.base import Tab
from gui.tab.learner_tab import LearnerTab
from gui.tab.panels.settings_strip import DataStrip, PanelStrip, SettingsStrip
from gui.tab.window import TabWindow
from gui.widgets.panes import SideCard


class Strips(QObject):
    def __init__(self, window: TabWindow) -> None:
        super().__init__(window)
        self._window, self._projecting = window, False
        self.by_tab: dict[Tab, PanelStrip] = {}  # each is built when its tab is first projected
        self._asked: Collection[str] = ()
        window.document.changed.connect(self._follow)

    def project(self, projecting: bool) -> None:
        self._projecting = projecting
        for strip in self.by_tab.values():
            strip.project(projecting)
        self._follow()

    def ask_for(self, names: Collection[str]) -> None:
        """Show these settings too, which a lesson's page needs."""
        self._asked = names
        self._follow()

    def _follow(self) -> None:
        if not self._projecting:
            return
        tab = self._window.tab_in_view
        if tab not in self.by_tab and tab.findChild(SideCard):
            self.by_tab[tab] = strip = _strip_for(tab)
            layout = tab.layout()
            assert isinstance(layout, QBoxLayout)
            layout.insertWidget(0, strip)
            strip.project(True)
        if isinstance(settings := self.by_tab.get(tab), SettingsStrip):
            settings.ask_for(self._asked)
            if settings.all.isChecked():
                resize_for_zoom(self._window.tab.form)  # another learner brings new rows


def _strip_for(tab: Tab) -> PanelStrip:
    if isinstance(tab, LearnerTab):
        return SettingsStrip(tab)
    return DataStrip(tab, tab.context, tab.data) if isinstance(tab, CompareScreen) else PanelStrip(tab)
