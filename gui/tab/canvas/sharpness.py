"""How finely a moving surface can be drawn within a frame."""

from engine.pictures.surface import Surface

_CHOICES = (40, 56, 80, 112, 160)  # cells a side
_SECONDS = 0.002
_EVIDENCE = 5  # frames


class Sharpness:
    """How fine a surface is. It changes only after several frames, as a changing grid flickers and spoils caches."""

    def __init__(self) -> None:
        self._choice = len(_CHOICES) - 2
        self._seconds: list[float] = []

    @property
    def cells(self) -> int:
        return _CHOICES[self._choice]

    def learn(self, surface: Surface) -> None:
        if surface.cells != self.cells:
            return
        self._seconds = [*self._seconds, surface.seconds][-4 * _EVIDENCE :]
        recent = self._seconds[-_EVIDENCE:]
        if len(recent) == _EVIDENCE and sorted(recent)[1] > _SECONDS and self._choice:
            self._choice, self._seconds = self._choice - 1, []
        elif len(self._seconds) == 4 * _EVIDENCE and max(self._seconds) < _SECONDS / 2.5:
            self._choice, self._seconds = min(self._choice + 1, len(_CHOICES) - 1), []
