"""Small widgets that the lesson panel and the list of lessons share."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QLayout, QPushButton, QSizePolicy, QWidget

from gui.widgets.basics import configured, label
from gui.widgets.theme import theme


def prose(style: str = "prose") -> QLabel:
    """For what `engine.lessons.prose.as_html` gives, in which the author's text is escaped."""
    return configured(label("", style, wrap=True), textFormat=Qt.TextFormat.RichText, minimumWidth=1)


def show_message(target: QLabel, text: str) -> None:
    target.setText(text)
    target.setVisible(bool(text))


class TileButton(QPushButton):
    """A button that holds other widgets, so that its words can wrap."""

    def __init__(self, content: QLayout, action: Callable[[], object], margins: tuple[int, int] = (9, 6)) -> None:
        super().__init__()
        self._content = content
        content.setContentsMargins(*margins, *margins)
        self.setLayout(content)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for child in self.findChildren(QWidget):
            child.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.clicked.connect(lambda: action())

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()


class PageMarks(QWidget):
    """A dash a page, filled once it is done. A click goes to that page."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(14)
        self._count, self._current = 0, -1
        self._done: set[int] = set()

    def show_pages(self, count: int, done: set[int], current: int = -1) -> None:
        self._count, self._done, self._current = count, done, current
        self.setAccessibleName(f"{len(done)} of {count} pages done")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, pitch = theme(), self.width() / max(self._count, 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for page in range(self._count):
                waiting = colours.ink if page == self._current else colours.border
                painter.setBrush(QColor(colours.classes[2] if page in self._done else waiting))
                height = 8 if page == self._current else 4
                dash = QRectF(page * pitch, 7 - height / 2, pitch - min(4, pitch / 4), height)
                painter.drawRoundedRect(dash, height / 2, height / 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(min(int(event.position().x() / self.width() * self._count), self._count - 1))
