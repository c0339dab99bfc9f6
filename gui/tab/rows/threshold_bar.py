"""The bar under the Rows picture of two classes: the threshold, what it finds, and the buttons that keep it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.explain.notation import in_full, percent
from engine.pictures.rows import PlacedRows
from engine.tables.typed_numbers import AmbiguousNumberError, read_typed_number, write_number
from engine.tables.wording import quoted
from gui.tab.context import TabContext
from gui.widgets.basics import STRETCH, Caption, OptionalLabel, button, column, configured, icon_button, row, tooltip
from gui.widgets.fields import TextField

_STATES = {"usual": "The usual threshold", "kept": "The kept threshold", "trial": "Not kept yet:"}


class KeepButtons(QWidget):
    """“Keep”, for a threshold that is being tried, and the way back. Rows and ROC both have them."""

    def __init__(self, context: TabContext) -> None:
        super().__init__()
        self._context = context
        self.keep = button("Keep", context.keep_threshold)
        self.back = icon_button("again", "Back to the usual threshold", self._go_back, 15)
        self.setLayout(row(self.keep, self.back, spacing=2))
        context.view_changed.connect(self._mirror)
        context.changed.connect(self._mirror)
        self._mirror()

    def _go_back(self) -> None:
        if self._context.view.threshold is None:
            self._context.keep_threshold()
        else:
            self._context.try_threshold(None)

    def _mirror(self) -> None:
        context = self._context
        tried, kept = context.view.threshold is not None, context.learner.decision_threshold is not None
        two_classes = context.dataset.positive_class is not None
        self.keep.setText("Kept" if kept and not tried else "Keep")
        self.keep.setEnabled(tried and two_classes)
        help = "Use this threshold for this learner's scores, predictions and exports."
        self.keep.setToolTip(tooltip(help if two_classes else "A threshold can be kept only between two classes."))
        self.back.setEnabled(tried or kept)
        title = f"Back to the {'kept' if tried and kept else 'usual'} threshold"
        configured(self.back, toolTip=title, accessibleName=title)


class ThresholdBar(QWidget):
    def __init__(self, context: TabContext, placed: Callable[[], PlacedRows | None]) -> None:
        super().__init__()
        self._context, self._placed = context, placed
        self.threshold, self.recall = TextField("Threshold"), TextField("Recall")
        configured(self.threshold, fixedWidth=84, toolTip=tooltip("Drag the line, or type a threshold."))
        help = "The share of the positive training rows that are found. Type one to get a threshold that finds so many."
        configured(self.recall, fixedWidth=62, toolTip=tooltip(help))
        self.threshold.typed.connect(self._type_threshold)
        self.recall.typed.connect(self._type_recall)
        self.buttons, self.finding = KeepButtons(context), Caption()
        names = OptionalLabel("Threshold", "hint"), OptionalLabel("Recall", "hint")
        controls = row(names[0], self.threshold, 4, names[1], self.recall, 4, self.buttons, STRETCH, spacing=5)
        layout = column(controls, self.finding, spacing=3)
        layout.setContentsMargins(2, 2, 0, 0)
        self.setLayout(layout)
        context.player.pictured.connect(self._show)
        context.changed.connect(self._offer)
        self.hide()

    def _offer(self) -> None:
        dataset = self._context.dataset
        self.setVisible(dataset.projection.rows and dataset.positive_class is not None)

    def _show(self) -> None:
        self._offer()
        placed = self._placed()
        if placed and placed.has_threshold:
            self.threshold.show_text(write_number(placed.line))
            self.recall.show_text(percent(placed.recall))
            self.finding.setText(f"{_STATES[placed.state]} {in_full(placed.line)} {placed.finding}")

    def _number(self, text: str, name: str, low: float, high: float, expected: str) -> float | None:
        """None, with a complaint, if the text is not a number from `low` to `high`."""
        try:
            if low <= (value := read_typed_number(text)) <= high:
                return value
        except AmbiguousNumberError as error:
            self._context.complained.emit(str(error))
            return None
        except ValueError:
            pass
        self._context.complained.emit(f"{name} must be {expected}, not {quoted(text)}.")
        return None

    def _type_threshold(self, text: str) -> None:
        placed = self._placed()
        if placed and placed.kind == "probability":
            value = self._number(text, "The threshold", 0, 1, "a probability from 0 to 1")
        else:
            value = self._number(text, "The threshold", -1e100, 1e100, "a number")
        if value is not None:
            self._context.try_threshold(value)

    def _type_recall(self, text: str) -> None:
        """80, 80% and 0.8 are the same."""
        number, placed = text.strip().removesuffix("%"), self._placed()
        value = self._number(number, "Recall", 0, 100, "a percentage from 0 to 100")
        if placed and value is not None:
            share = value if value <= 1 and "%" not in text else value / 100
            self._context.try_threshold(placed.threshold_for_recall(share))
