"""While the picture moves quickly, the cards of text and diagrams leave most frames to the canvas."""

from time import perf_counter

from engine.playback.frames import Picture
from gui.tab.context import TabContext

_MANY_ROWS = 5000
_GAP = 0.1  # seconds; nobody can read what changes more often


class Throttle:
    """Tells a card which moving pictures to leave out, on data of at least `least_rows` rows."""

    def __init__(self, context: TabContext, least_rows: int = _MANY_ROWS) -> None:
        self._context, self._least_rows = context, least_rows
        self._shown: Picture | None = None
        self._shown_at = 0.0

    def skips(self) -> bool:
        """Whether to leave out the present picture. The one at which the movement stops is never left out."""
        picture = self._context.picture
        if picture is self._shown:
            return False
        moving = picture is not None and picture.hurried and len(picture.job.dataset) >= self._least_rows
        if moving and perf_counter() - self._shown_at < _GAP:
            return True
        self._shown, self._shown_at = picture, perf_counter()
        return False
