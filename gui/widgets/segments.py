"""A row of joined buttons, of which one is chosen. A lone option is shown as plain words."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStyle, QStyleOptionToolButton, QToolButton

from gui.widgets.basics import configured, row, tooltip
from gui.widgets.theme import theme

_LEAST_PADDING, _ICON_GAP = 6, 3  # pixels
_LONGEST_KEPT_WHOLE = 12  # letters


class _Segment(QToolButton):
    """In a narrow window it gives up its padding. Qt's would keep that and drop the words."""

    def __init__(self) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def _words(self) -> str:
        wordless = self._icon_width and self.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly
        return "" if wordless else self.text().replace("&&", "&")

    @property
    def _icon_width(self) -> int:
        return 0 if self.icon().isNull() else self.iconSize().width()

    def minimumSizeHint(self) -> QSize:
        words = self.fontMetrics().horizontalAdvance(self._words[:_LONGEST_KEPT_WHOLE])
        return self.sizeHint().boundedTo(QSize(self._icon_width + words + _LEAST_PADDING, self.maximumHeight()))

    def paintEvent(self, event: QPaintEvent) -> None:
        option: Any = QStyleOptionToolButton()
        self.initStyleOption(option)
        option.text, option.icon = "", QIcon()
        metrics, colours = self.fontMetrics(), theme()
        indent = self._icon_width + _ICON_GAP if self._icon_width and self._words else self._icon_width
        words = metrics.elidedText(self._words, Qt.TextElideMode.ElideMiddle, self.width() - indent)
        left = (self.width() - indent - metrics.horizontalAdvance(words)) // 2
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ToolButton, option, painter, self)
            self.icon().paint(painter, QRect(left, 0, self._icon_width, self.height()))
            painter.setPen(
                colours.faint if not self.isEnabled() else colours.ink if self.isChecked() else colours.muted
            )
            painter.drawText(self.rect().adjusted(left + indent, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, words)


class Segments(QFrame):
    chosen = Signal(object)  # only by the user

    def __init__(self, options: Mapping[Any, str], name: str, tips: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        configured(self, objectName="segments", accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._row = row(spacing=0)
        self.setLayout(self._row)
        self._options: dict[Any, str] = {}
        self.buttons: dict[Any, QToolButton] = {}
        self.value: Any = None
        self.offer(options, tips)

    def offer(self, options: Mapping[Any, str], tips: Mapping[Any, str] | None = None) -> None:
        if options == self._options:
            return
        for old in self.buttons.values():
            old.hide()
            self._row.removeWidget(old)
            old.deleteLater()
        self._options, self.buttons = dict(options), {}
        lone = len(options) == 1
        self.setProperty("lone", lone)
        self.style().polish(self)
        for value, text in options.items():
            segment = _Segment()
            segment.setFocusPolicy(Qt.FocusPolicy.NoFocus if lone else Qt.FocusPolicy.TabFocus)
            segment.setText(text.replace("&", "&&"))
            segment.setToolTip(tooltip((tips or {}).get(value, "")))
            segment.clicked.connect(lambda _checked=False, value=value: self._choose(value))
            self._row.addWidget(segment)
            self.buttons[value] = segment
        self.show_value(self.value if self.value in options else next(iter(options), None))

    @property
    def offered(self) -> dict[Any, str]:
        """The labels, by value, of the options that can be chosen now."""
        return {value: text for value, text in self._options.items() if self.buttons[value].isEnabled()}

    def show_value(self, value: Any) -> None:
        self.value = value
        for option, segment in self.buttons.items():
            segment.setChecked(option == value)

    def _choose(self, value: Any) -> None:
        self.show_value(value)
        self.chosen.emit(value)
