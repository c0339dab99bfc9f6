"""The panes that a tab is divided into."""

import math
from collections.abc import Callable, Sequence
from time import monotonic

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QLabel, QLayout, QSplitter, QStackedWidget, QWidget

from gui.widgets.basics import STRETCH, Card, Part, column, configured, holder, scrolling, show_icon
from gui.widgets.quiet import QuietArea, QuietButton

GAP = 10
_BUTTON, _INSET = 22, 4  # pixels


class Splitter(QSplitter):
    usual_shares: Sequence[int] = ()

    def use_shares(self, shares: Sequence[int]) -> None:
        """Divide the room in these proportions, if there is one for each part."""
        if len(shares) == self.count() and all(shares):
            self.setSizes([10 * share for share in shares])  # too large to fit, so they act as proportions


def splitter(orientation: Qt.Orientation, parent: QWidget, name: str = "") -> Splitter:
    """Its borders are remembered under `name`, if it has one.

    Nest splitters before filling them: each change of parent styles all that is inside again.
    """
    return configured(Splitter(orientation, parent), childrenCollapsible=False, handleWidth=GAP, objectName=name)


def share_out(panes: Splitter, *parts: tuple[QWidget, int]) -> None:
    for place, (widget, _) in enumerate(parts):
        panes.insertWidget(place, widget)
    panes.usual_shares = [share for _, share in parts]
    panes.use_shares(panes.usual_shares)


class Pane(QuietArea):
    """Holds a card, or a stack of cards. A button in its corner or a double click calls `toggle`."""

    came_at = -math.inf  # when the tab last changed its set of panes

    def __init__(self, content: QWidget, toggle: Callable[[], None]) -> None:
        super().__init__()
        self.content, self._toggle = content, toggle
        self.setLayout(column(content))
        self.button = configured(QuietButton(), parent=self, iconSize=QSize(14, 14))
        self.button.clicked.connect(lambda: toggle())
        self.button.setFixedSize(_BUTTON, _BUTTON)
        self.show_enlarged(False)
        if isinstance(content, QStackedWidget):
            content.currentChanged.connect(self._clear_corner)
        self._clear_corner()

    def _clear_corner(self) -> None:
        """The card's top row ends before the button."""
        card = self.content.currentWidget() if isinstance(self.content, QStackedWidget) else self.content
        layout = card.layout() if card else None
        if layout and (first := layout.itemAt(0)) and (top := first.layout()):
            top.setContentsMargins(0, 0, _BUTTON + _INSET + 2 - layout.contentsMargins().right(), 0)

    def show_enlarged(self, enlarged: bool) -> None:
        title = "Bring the other cards back (F or Escape)" if enlarged else "Fill the window with this card (F)"
        show_icon(configured(self.button, toolTip=title, accessibleName=title), "shrink" if enlarged else "enlarge")
        self.button.draw_always(enlarged)  # the way back is never hidden
        for sentence in self.findChildren(QLabel, "sentence"):
            if bool(sentence.property("enlarged")) != enlarged:
                sentence.setProperty("enlarged", enlarged)
                sentence.setStyleSheet("/**/" if enlarged else "")  # only a new sheet makes Qt measure it again

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.button.move(self.width() - _BUTTON - _INSET, _INSET)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # Its first click may have been on a card that then gave way to this one.
        just_came = 1000 * (monotonic() - self.came_at) < QApplication.doubleClickInterval()
        if event.button() == Qt.MouseButton.LeftButton and not just_came:
            self._toggle()


class SideCard(Card):
    """The scrolling column of controls on the left."""

    _reasons: frozenset[str] = frozenset()

    def put_away(self, reason: str, holds: bool) -> None:
        """It is out of sight while any reason holds."""
        self._reasons = self._reasons | {reason} if holds else self._reasons - {reason}
        self.setVisible(not self._reasons)

    def bring_back(self) -> None:
        self._reasons = frozenset()
        self.show()


def side_card(*parts: Part, footer: QLayout | None = None) -> SideCard:
    controls = column(*parts, STRETCH, spacing=4)
    controls.setContentsMargins(11, 6, 0, 1)
    content, card = holder(controls), SideCard()
    content.setFixedWidth(232)
    layout = column(scrolling(content), spacing=0)
    if footer:
        bar = Card("footer")
        bar.fill(footer, (11, 6, 11, 7))
        layout.addWidget(bar)
    card.fill(layout, (0, 0, 1, 0))
    card.setFixedWidth(246)
    return card
