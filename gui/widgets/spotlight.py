"""What the user is pointing at, and what they have selected, shared by all views of a tab."""

import math

from PySide6.QtCore import QObject, Signal

from engine.explain.expression import Mark


class Spotlight(QObject):
    changed = Signal()
    hidden_changed = Signal()
    clicked = Signal(object)  # the mark of a diagram's part, after the click has had its effect

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pointed: Mark | None = None
        self.selected: Mark | None = None  # passed to the run's `explain` as its focus
        self._hinted: tuple[Mark, ...] = ()
        self._hidden: tuple[tuple[Mark | None, float], ...] = ()

    def practise(self, hidden: tuple[tuple[Mark | None, float], ...], hinted: tuple[Mark, ...]) -> None:
        """The results that a student has yet to find, each with its mark, and the marks that a hint lights."""
        if (hidden, hinted) != (self._hidden, self._hinted):
            self._hidden, self._hinted = hidden, hinted
            self.changed.emit()
            self.hidden_changed.emit()

    @property
    def hides_any(self) -> bool:
        return bool(self._hidden)

    def hides(self, mark: Mark | None, value: float) -> bool:
        return any(each == mark and math.isclose(result, value, abs_tol=1e-12) for each, result in self._hidden)

    def point_at(self, mark: Mark | None) -> None:
        if mark != self.pointed:
            self.pointed = mark
            self.changed.emit()

    def select(self, mark: Mark | None) -> None:
        if mark != self.selected:
            self.selected = mark
            self.changed.emit()

    def lights(self, mark: Mark | None) -> bool:
        return mark is not None and mark in (self.pointed, self.selected, *self._hinted)

    def lit(self, kind: str) -> list[object]:
        """The keys of the lit marks of one kind."""
        return [mark.key for mark in (self.pointed, self.selected, *self._hinted) if mark and mark.kind == kind]

    def lit_indices(self, kind: str) -> list[int]:
        """The same, for a kind whose keys are positions, such as "row"."""
        return [key for key in self.lit(kind) if isinstance(key, int)]

    def pointed_index(self, kind: str) -> int | None:
        return _index_of(self.pointed, kind)

    def selected_index(self, kind: str) -> int | None:
        return _index_of(self.selected, kind)


def _index_of(mark: Mark | None, kind: str) -> int | None:
    """The position that a mark stands for, if it is of this kind."""
    return mark.key if mark and mark.kind == kind and isinstance(mark.key, int) else None
