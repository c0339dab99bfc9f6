"""One of the header's rows of tabs. Only one row at a time marks a tab as being in view."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTabBar

from gui.widgets.basics import configured


class TabBar(QTabBar):
    def __init__(self, name: str, titles: Iterable[str], chosen: Callable[[str], None]) -> None:
        super().__init__()
        configured(self, accessibleName=name, drawBase=False, expanding=False, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.names, self._chosen, self._marked = list(titles), chosen, True
        for title in self.names:
            self.addTab(title)
        self.currentChanged.connect(self._choose)
        self.tabBarClicked.connect(self._clicked)

    def _clicked(self, index: int) -> None:
        # A QTabBar always has a current tab, and a click on that one changes nothing.
        if not self._marked and index == self.currentIndex() >= 0:
            self._choose(index)

    def _choose(self, index: int) -> None:
        self.mark(self.names[index])
        self.repaint()  # answers the click while a page is being built for the first time
        self._chosen(self.names[index])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keyboard stays here, though a page takes it when it comes into view."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._clicked(self.currentIndex())
        else:
            super().keyPressEvent(event)
        if event.isAccepted():
            self.setFocus(Qt.FocusReason.TabFocusReason)

    def mark(self, title: str | None) -> None:
        if title is not None:
            with QSignalBlocker(self):
                self.setCurrentIndex(self.names.index(title))
        if self._marked != (title is not None):
            self._marked = title is not None
            self.setProperty("elsewhere", not self._marked)
            self.style().polish(self)
            self.update()
