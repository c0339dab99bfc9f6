"""The one bar that plays, steps and scrubs all compared models."""

from gui.compare.conductor import Conductor
from gui.tab.transport import TransportBar
from gui.widgets.basics import column, configured, label, row
from gui.widgets.segments import Segments

_SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_TICKS = 1000
SHARES, COUNTS = "shares", "counts"


class CompareTransport(TransportBar):
    def __init__(self, conductor: Conductor) -> None:
        super().__init__(conductor)
        self._conductor = conductor
        self.place.setFixedWidth(196)
        configured(self.scrubber, maximum=_TICKS, singleStep=_TICKS // 100)
        self.scrubber.moved.connect(lambda tick: conductor.go_to(round(tick * conductor.axis.end / _TICKS)))
        tips = {
            SHARES: "Play each model through the same share of its own run.",
            COUNTS: "Keep all models at the same epoch, tree or other step. Only for models that count alike.",
        }
        self.axes = Segments({SHARES: "Share of run", COUNTS: "Same step"}, "Shared axis", tips)
        self.axes.chosen.connect(lambda choice: conductor.prefer_shares(choice == SHARES))
        self.speed.setMaximum(len(_SPEEDS) - 1)
        self.speed.moved.connect(lambda notch: conductor.set_speed(_SPEEDS[notch]))
        middle = column(None, row(self.place, self.scrubber, grow=self.scrubber), self.detail, None, spacing=0)
        self.arrange(middle, 10, label("Axis", "muted"), self.axes, grow=middle)
        conductor.changed.connect(self._mirror)
        self._mirror()

    def _mirror(self) -> None:
        conductor, axis = self._conductor, self._conductor.axis
        self.speed.setValue(_SPEEDS.index(conductor.speed))
        self._pace.setText(f"× {conductor.speed:g}")
        playable, place = bool(conductor.results), round(conductor.shown_place)
        self.show_state(playable, conductor.playing)
        self.axes.buttons[COUNTS].setEnabled(conductor.counted is not None)
        self.axes.show_value(COUNTS if axis.unit else SHARES)
        if not self.scrubber.gesture:
            self.scrubber.setValue(round(conductor.shown_place * _TICKS / axis.end) * playable)
        reading = f"{axis.unit.capitalize()} {place:,} of {axis.end:,}" if axis.unit else f"{place}% of each run"
        self.place.setText(reading if playable else "Nothing to play")
        self.detail.setText(axis.meaning)
        self.detail.setVisible(playable)
