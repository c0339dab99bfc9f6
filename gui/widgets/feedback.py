"""Shows how work is going, or why it cannot be done."""

from PySide6.QtWidgets import QLabel, QProgressBar


def show_message(target: QLabel, text: str) -> None:
    """With no text, the label takes no room."""
    target.setText(text)
    target.setVisible(bool(text))


def show_share(bar: QProgressBar, share: float | None) -> None:
    """How much of a task is done. With None, the bar only shows that it is under way."""
    bar.setMaximum(0 if share is None else 100)
    bar.setValue(round(100 * (share or 0)))
