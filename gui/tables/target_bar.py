"""The preview's first question: which column to predict."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from gui.widgets.basics import STRETCH, Card, label, row
from gui.widgets.fields import Menu
from gui.widgets.segments import Segments
from gui.widgets.theme import font

_WIDEST_NAME, _BUTTON_PADDING, _ROOM_FOR_BUTTONS = 140, 24, 330  # pixels


class TargetBar(Card):
    """The likeliest targets as buttons, and every other column in a list."""

    chosen = Signal(object)  # a column's name

    def __init__(self, task_chooser: QWidget) -> None:
        super().__init__()
        question = label("What do you want to predict?")
        question.setFont(font(14, bold=True))
        self.likeliest, self.others = Segments({}, "Likeliest targets"), Menu("Another target")
        self.others.setPlaceholderText("Another…")
        self.others.setFixedWidth(120)
        self.others.view().setMinimumWidth(2 * _WIDEST_NAME)
        self.likeliest.chosen.connect(self.chosen)
        self.others.textActivated.connect(self.chosen.emit)
        self.fill(row(question, 4, self.likeliest, self.others, STRETCH, task_chooser), (12, 8, 10, 8))
        self.show_targets((), [], None)

    def show_targets(self, candidates: Sequence[str], columns: Sequence[str], target: str | None) -> None:
        """Candidates for which there is no room go in the list."""
        metrics, titles, room = self.fontMetrics(), {}, _ROOM_FOR_BUTTONS
        for name in candidates:
            title = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
            room -= metrics.horizontalAdvance(title) + _BUTTON_PADDING
            if room >= 0:
                titles[name] = title
        self.likeliest.offer(titles, {name: name for name in titles})
        self.likeliest.show_value(target)
        self.likeliest.setVisible(bool(candidates))
        others = [name for name in columns if name not in titles]
        self.others.set_items(others)
        self.others.setCurrentIndex(others.index(target) if target in others else -1)
        self.others.setVisible(bool(others))
        self.setEnabled(target is not None)
