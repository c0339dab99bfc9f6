"""Labels, buttons and boxes. A click never takes the keyboard away, so Space always plays."""

from collections.abc import Callable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.widgets.theme import icon

T = TypeVar("T")
Widget = TypeVar("Widget", bound=QWidget)
STRETCH = None
Part = QWidget | QLayout | int | None  # a number is a gap


def configured(target: T, **properties: object) -> T:
    """Set Qt properties by name. Constructors take them too, but PySide's type stubs know only some."""
    for name, value in properties.items():
        getattr(target, f"set{name[0].upper()}{name[1:]}")(value)
    return target


def tooltip(text: str) -> str:
    """Wrapped, and safe for users' text."""
    return f"<qt>{escape(text)}</qt>" if text else ""


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """`style` is a name in the style sheet. The text is never read as markup."""
    return configured(QLabel(text), objectName=style, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)


class Caption(QLabel):
    """One line that takes the room it is given, so a change of text never moves anything else."""

    def __init__(self, style: str = "hint", right: bool = False) -> None:
        super().__init__()
        configured(self, objectName=style, textFormat=Qt.TextFormat.PlainText)
        self._side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        self._text = ""

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._offer_whole_text()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_whole_text()

    def _offer_whole_text(self) -> None:
        is_cut = self.fontMetrics().horizontalAdvance(self._text) > self.width()
        self.setToolTip(tooltip(self._text) if is_cut else "")

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def text(self) -> str:
        return self._text

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._side | Qt.AlignmentFlag.AlignVCenter, shown)


class OptionalLabel(QLabel):
    """A few words that vanish, rather than be cut, where there is no room for them."""

    def __init__(self, text: str, style: str = "muted") -> None:
        super().__init__(text)
        configured(self, objectName=style, minimumWidth=1)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.width() >= self.sizeHint().width():
            super().paintEvent(event)


def button(text: str, action: Callable[[], object], help: str = "") -> QPushButton:
    result = configured(
        QPushButton(text.replace("&", "&&")), focusPolicy=Qt.FocusPolicy.TabFocus, toolTip=tooltip(help)
    )
    result.clicked.connect(lambda: action())
    return result


def show_icon(target: QAbstractButton, name: str) -> None:
    target.setProperty("icon_name", name)  # so that it can be drawn again in another theme
    target.setIcon(icon(name))


def icon_button(name: str, title: str, action: Callable[[], object], size: int = 18) -> QToolButton:
    result = configured(QToolButton(), focusPolicy=Qt.FocusPolicy.TabFocus, toolTip=title, accessibleName=title)
    show_icon(result, name)
    result.setIconSize(QSize(size, size))
    result.clicked.connect(lambda: action())
    return result


def flat_button(text: str, style: str) -> QToolButton:
    return configured(QToolButton(), text=text, objectName=style, focusPolicy=Qt.FocusPolicy.TabFocus)


def fold(text: str, content: QWidget, unfolded: bool, style: str = "fold") -> QToolButton:
    """A button that shows and hides `content`."""
    result = configured(flat_button(text, style), checkable=True, checked=unfolded)
    result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def point(unfolded: bool) -> None:
        show_icon(result, "down" if unfolded else "right")

    result.toggled.connect(point)
    result.toggled.connect(content.setVisible)
    point(unfolded)
    if not unfolded:
        content.hide()
    return result


def check_box(text: str, action: Callable[[bool], object], help: str = "") -> QCheckBox:
    """`action` hears only of the user's clicks."""
    result = configured(QCheckBox(text), focusPolicy=Qt.FocusPolicy.TabFocus, toolTip=tooltip(help))
    result.clicked.connect(lambda: action(result.isChecked()))
    return result


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, grow: Part) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


def row(*parts: Part, spacing: int = 8, grow: Part = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, grow)


def column(*parts: Part, spacing: int = 6, grow: Part = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, grow)


def keeping_its_room(widget: Widget) -> Widget:
    """Nothing moves when the widget comes or goes."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)
    return widget


def holder(layout: QLayout) -> QWidget:
    result = QWidget()
    result.setLayout(layout)
    return result


def scrolling(content: QWidget, name: str = "") -> QScrollArea:
    """Give it a name if it may hold no controls: the keyboard can then go to the area itself."""
    area = configured(QScrollArea(), widgetResizable=True, accessibleName=name)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus if name else Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


class Card(QFrame):
    """A framed part of a tab."""

    view_id = ""  # of what it shows now, for `render --view`
    view_title = ""  # of what it shows now, if its heading does not say

    def __init__(self, style: str = "card") -> None:
        super().__init__()
        configured(self, objectName=style)

    def fill(self, layout: QLayout, margins: tuple[int, int, int, int] = (12, 10, 12, 8)) -> None:
        layout.setContentsMargins(*margins)
        self.setLayout(layout)
