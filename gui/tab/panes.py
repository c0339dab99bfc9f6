"""A tab's panes, any one of which can fill the window. Which one does is `ViewState.enlarged`."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from gui.tab.view_holder import ViewHolder
from gui.widgets.panes import Pane, SideCard


class Panes(QObject):
    def __init__(self, tab: QWidget, holder: ViewHolder) -> None:
        super().__init__(tab)
        self._tab, self.holder = tab, holder
        self.by_id: dict[str, Pane] = {}
        self._enlarged: str | None = None
        self._hidden: list[QWidget] = []  # to make room for it
        holder.view_changed.connect(self._mirror)

    def add(self, pane_id: str, content: QWidget) -> Pane:
        """Wrap a card, or a stack of cards, in a pane. The pane belongs in one of the tab's splitters."""
        self.by_id[pane_id] = Pane(content, partial(self.toggle, pane_id))
        return self.by_id[pane_id]

    def enlarge(self, pane_id: str | None) -> None:
        """None brings all the panes back."""
        self.holder.change_view(enlarged=pane_id)

    def toggle(self, pane_id: str | None = None) -> None:
        """Enlarge a pane, or come back. By default it is the one under the pointer, or else with the keyboard."""
        self.enlarge(None if self._enlarged else pane_id or self._meant())

    def _meant(self) -> str | None:
        shown = {name: pane for name, pane in self.by_id.items() if pane.isVisible()}
        focus = QApplication.focusWidget()
        pointed = [name for name, pane in shown.items() if pane.underMouse()]
        focused = [name for name, pane in shown.items() if focus and pane.isAncestorOf(focus)]
        return next(iter([*pointed, *focused, *shown]), None)

    def _mirror(self) -> None:
        wanted = self.holder.view.enlarged
        if wanted is not None and wanted not in self.by_id:
            self.enlarge(None)  # which comes back here
            return
        if wanted == self._enlarged:
            return
        self._enlarged = wanted
        for widget in self._hidden:
            widget.show()
        self._hidden = self._neighbours(self.by_id[wanted]) if wanted else []
        for widget in self._hidden:
            if widget.isAncestorOf(QApplication.focusWidget() or self._tab):
                self._tab.setFocus()  # or Qt would pass the keyboard on to a button, which takes Space for itself
            widget.hide()
        for side in self._tab.findChildren(SideCard):
            side.give_way(wanted is not None)
        for name, pane in self.by_id.items():
            pane.show_enlarged(name == wanted)

    def _neighbours(self, pane: QWidget) -> list[QWidget]:
        """All that shares a splitter with the pane, at any level."""
        found = []
        for splitter in self._tab.findChildren(QSplitter):
            if splitter.isAncestorOf(pane):
                parts = filter(None, map(splitter.widget, range(splitter.count())))
                found += [part for part in parts if not (part.isAncestorOf(pane) or _is_put_away(part))]
        return found


def _is_put_away(widget: QWidget) -> bool:
    """Hidden on purpose, and not just waiting for its window to be shown."""
    return widget.isHidden() and widget.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)
