"""What every playhead does, whether it plays one learner's run or Compare's many."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gui.work.client import Client
from gui.work.pacer import Pacer

QUICK = 0.2  # seconds; changes closer together than this are drawn coarsely


class Playhead(QObject):
    """The keys, the transport and the exports use only this. A subclass says what a place is, and gets its picture."""

    changed = Signal()

    def __init__(self, pacer: Pacer, parent: QObject) -> None:
        super().__init__(parent)
        self.playing = self.active = False
        self._pacer, self._client = pacer, Client(pacer, self, draws=True)
        self._client.changed.connect(self._follow_client)
        self._hurried = False  # the picture is moving, so a coarse one will do
        self._moved_at, self._move_unsent = 0.0, False
        self._rest = QTimer(self, singleShot=True, interval=int(QUICK * 1000))
        self._rest.timeout.connect(self._sharpen)

    def set_active(self, active: bool) -> None:
        """Only the playhead in view computes."""
        self.active = active
        if not active:
            self.pause()
        self._client.set_active(active)
        self.refresh()
        self.changed.emit()

    def refresh(self, moving: bool = False) -> None:
        """Call when something else should be shown. While `moving` changes come quickly, pictures are coarse."""
        if moving:
            now = perf_counter()
            if not self._move_unsent:  # one edit can change several things
                self._hurried = now - self._moved_at < QUICK
            self._moved_at, self._move_unsent = now, True
            self._rest.start()
        self._ask_for_turn()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def _ask_for_turn(self, wait_for_frame: bool = True) -> None:
        if self.active:
            self._client.before_turn(self._take_turn, wait_for_frame)

    def _take_turn(self, seconds: float) -> None:
        self._move_unsent = False
        self._send(seconds)

    def _sharpen(self) -> None:
        self._move_unsent = False
        if self._hurried:
            self._hurried = False
            self.refresh()

    def _follow_client(self) -> None:
        if self._client.paused:  # the next turn may find that the work is no longer wanted
            self.refresh()

    # What a subclass provides

    def _send(self, seconds: float) -> None:
        """Start the work for a turn of this length, or leave the work that is under way to go on."""
        raise NotImplementedError

    def play(self) -> None:
        raise NotImplementedError

    def pause(self) -> None:
        raise NotImplementedError

    def step(self, count: int) -> None:
        raise NotImplementedError

    def to_start(self) -> None:
        raise NotImplementedError

    def to_end(self) -> None:
        raise NotImplementedError

    def show_place(self, place: int) -> None:
        """Go to a whole number of units, and draw it sharply at once."""
        raise NotImplementedError

    def bookmark(self) -> Callable[[], None]:
        """Calling the result puts the playhead back where it is now."""
        raise NotImplementedError

    @property
    def unit_name(self) -> str:
        """What places are counted in, such as "epoch"."""
        raise NotImplementedError

    @property
    def last_place(self) -> int:
        """Until a run has ended, the most units that it can have."""
        raise NotImplementedError

    @property
    def reached_place(self) -> int:
        """How many units have been computed."""
        return self.last_place

    @property
    def refusal(self) -> str | None:
        """Why there is nothing to play."""
        raise NotImplementedError

    @property
    def at_rest(self) -> bool:
        """All that was asked for is shown, at full sharpness."""
        raise NotImplementedError


# These are not shortcuts, which would take the keys from a focused button or slider.
TRANSPORT_KEYS: dict[int, tuple[str, Callable[[Playhead], None]]] = {
    Qt.Key.Key_Space: ("Play or pause", lambda playhead: playhead.toggle()),
    Qt.Key.Key_Right: ("Step forward", lambda playhead: playhead.step(1)),
    Qt.Key.Key_Left: ("Step back", lambda playhead: playhead.step(-1)),
    Qt.Key.Key_Home: ("Go to the start", lambda playhead: playhead.to_start()),
    Qt.Key.Key_End: ("Go to the end", lambda playhead: playhead.to_end()),
}
