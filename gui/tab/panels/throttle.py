"""While a large table plays quickly, the cards of text and diagrams leave most frames to the canvas."""

from engine.playback.frames import Picture
from gui.tab.context import TabContext

_MANY_ROWS = 10_000
_EVERY = 6  # pictures


class Throttle:
    def __init__(self, context: TabContext) -> None:
        self._context = context
        self._seen: Picture | None = None
        self._count = 0

    def skips(self) -> bool:
        """Whether to leave out the present picture. The one at which playing stops is never left out."""
        context, picture = self._context, self._context.picture
        if not (context.player.playing and picture and picture.hurried and len(context.dataset) > _MANY_ROWS):
            self._seen, self._count = None, 0
        elif picture is not self._seen:
            self._seen, self._count = picture, self._count + 1
        return self._count % _EVERY != 0
