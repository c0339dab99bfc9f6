"""Lets a window be smaller than its pages need, as it must be on a small screen."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget

from gui.widgets.basics import configured

_LEAST = QSize(340, 400)


class Overflow(QScrollArea):
    """The page in view fills it, and scrolls only if it cannot shrink that far. Hidden pages claim no room."""

    offered = Signal(int)  # the width that the page in view has, so that it can do without some of its parts

    def __init__(self, pages: QStackedWidget) -> None:
        super().__init__()
        self._pages = pages
        configured(self, focusPolicy=Qt.FocusPolicy.NoFocus, minimumSize=_LEAST, widget=pages)
        pages.currentChanged.connect(self._fit)

    def _fit(self) -> None:
        # With `widgetResizable`, Qt would give wrapped text its preferred height, and scroll where there is no need.
        if page := self._pages.currentWidget():
            self.offered.emit(self.maximumViewportSize().width())
            least, room = page.minimumSizeHint(), self.maximumViewportSize()
            bar = self.verticalScrollBar().sizeHint().width()
            room -= QSize(bar * (least.height() > room.height()), bar * (least.width() > room.width()))
            self._pages.resize(room.expandedTo(least))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # the arrows and the page keys belong to the transport
