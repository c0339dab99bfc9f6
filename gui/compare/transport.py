"""The one bar that plays, steps and scrubs all compared models."""

from gui.compare.playhead import ComparePlayhead
from gui.tab.transport import TransportBar
from gui.widgets.basics import column, configured, label, row
from gui.widgets.segments import Segments

_SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_TICKS = 1000
SHARES, COUNTS = "shares", "counts"


class CompareTransport(TransportBar):
    def __init__(self, playhead: ComparePlayhead) -> None:
        super().__init__(playhead)
        self._playhead = playhead
        self.place.setFixedWidth(196)
        configured(self.scrubber, maximum=_TICKS, singleStep=_TICKS // 100)
        self.scrubber.moved.connect(lambda tick: playhead.go_to(round(tick * playhead.axis.end / _TICKS)))
        tips = {
            SHARES: "Play each model through the same share of its own run.",
            COUNTS: "Keep all models at the same epoch, tree or other step. Only for models that count alike.",
        }
        self.axes = Segments({SHARES: "Share of run", COUNTS: "Same step"}, "Shared axis", tips)
        self.axes.chosen.connect(lambda choice: playhead.prefer_shares(choice == SHARES))
        self.speed.setMaximum(len(_SPEEDS) - 1)
        self.speed.moved.connect(lambda notch: playhead.set_speed(_SPEEDS[notch]))
        middle = column(None, row(self.place, self.scrubber, grow=self.scrubber), self.detail, None, spacing=0)
        self.arrange(middle, 10, label("Axis", "muted"), self.axes, grow=middle)
        playhead.changed.connect(self._mirror)
        self._mirror()

    def _mirror(self) -> None:
        playhead, axis = self._playhead, self._playhead.axis
        self.speed.setValue(_SPEEDS.index(playhead.speed))
        self._pace.setText(f"× {playhead.speed:g}")
        playable, place = bool(playhead.results), round(playhead.shown_place)
        self.show_state(playable, playhead.playing)
        self.axes.buttons[COUNTS].setEnabled(playhead.counted is not None)
        self.axes.show_value(COUNTS if axis.unit else SHARES)
        if not self.scrubber.gesture:
            self.scrubber.setValue(round(playhead.shown_place * _TICKS / axis.end) if playable else 0)
        reading = f"{axis.unit.capitalize()} {place:,} of {axis.end:,}" if axis.unit else f"{place}% of each run"
        self.place.setText(reading if playable else "Nothing to play")
        self.detail.setText(axis.meaning)
        self.detail.setVisible(playable)
