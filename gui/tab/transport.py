"""The bar that plays, steps and scrubs."""

import math
from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from engine.explain.notation import upper_first
from engine.playback.frames import Frame, Position
from engine.playback.stepping import units_of
from gui.widgets.basics import (
    Caption,
    Part,
    button,
    column,
    configured,
    holder,
    icon_button,
    keeping_its_room,
    label,
    row,
    show_icon,
)
from gui.widgets.fields import Slider
from gui.widgets.segments import Segments
from gui.widgets.theme import theme
from gui.work.player import FLAT_OUT, Player
from gui.work.playhead import Playhead

_NOTCHES_A_DECADE, _FLAT_OUT_NOTCH = 10, 34
_MOST_TICKS = 100_000
_ROOMY, _CRAMPED, _PLACE_WIDTH = 1150, 900, 176  # pixels


class TransportBar(QFrame):
    """The controls that every transport has. A subclass wires the two sliders and calls `arrange`."""

    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        configured(self, objectName="transport")
        self.to_start = icon_button("start", "Start (Home)", playhead.to_start)
        self.back = icon_button("back", "Step back (Left)", lambda: playhead.step(-1))
        self.play = icon_button("play", "Play or pause (Space)", playhead.toggle, 20)
        self.play.setObjectName("play")
        self.play.setFixedSize(42, 42)
        self.forward = icon_button("forward", "Step forward (Right)", lambda: playhead.step(1))
        self.to_end = icon_button("end", "End (End)", playhead.to_end)
        self.place, self.detail, self._pace = Caption(""), Caption(), Caption("muted")
        self.place.setMinimumWidth(_PLACE_WIDTH)
        self._pace.setFixedWidth(50)
        self.scrubber = configured(Slider("Playhead", 0), objectName="scrubber")
        self.speed = configured(Slider("Speed", _FLAT_OUT_NOTCH), fixedWidth=84)
        self._shows_pause = False
        self._captions: list[QLabel] = []
        self.setMinimumWidth(700)

    def caption(self, text: str) -> QLabel:
        """A label that gives way in a narrow window."""
        self._captions.append(label(text, "muted"))
        return self._captions[-1]

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The scrubber keeps its room: first the captions give way, and then the speed."""
        width = self.width() / theme().zoom
        for caption in self._captions:
            caption.setVisible(width >= _ROOMY)
        for part in (self.speed, self._pace):
            part.setVisible(width >= _CRAMPED)

    def arrange(self, *middle: Part, grow: Part) -> None:
        buttons = self.to_start, self.back, self.play, self.forward, self.to_end
        self._row = layout = row(*buttons, 8, *middle, 10, self.caption("Speed"), self.speed, self._pace, grow=grow)
        layout.setContentsMargins(16, 8, 8, 8)
        self.setLayout(layout)

    def lead_with(self, control: QWidget) -> None:
        self._row.insertWidget(0, control)

    def show_place(self, unit: str, place: int, of: str, last: int) -> None:
        """The words get room for the run's last place, so that the scrubber keeps still while it plays."""
        unit = upper_first(unit)
        longest = self.place.fontMetrics().horizontalAdvance(f"{unit} {last:,} of at most {last:,}") + 4
        if not self.scrubber.gesture:
            self.place.setMinimumWidth(max(longest, round(_PLACE_WIDTH * theme().zoom)))
        self.place.setText(f"{unit} {place:,} {of} {last:,}")

    def show_state(self, playable: bool, playing: bool) -> None:
        if playing != self._shows_pause:
            self._shows_pause = playing
            show_icon(self.play, "pause" if playing else "play")
        for control in (self.to_start, self.back, self.play, self.forward, self.to_end, self.scrubber):
            control.setEnabled(playable)


def _progress(frame: Frame) -> str:
    goal = min(frame.request.goal.step, frame.length)
    return f"training: step {frame.reached:,}" + (f" ({frame.reached / goal:.0%})" if 0 < frame.reached < goal else "")


class Transport(TransportBar):
    def __init__(self, player: Player, extend: Callable[[], None]) -> None:
        super().__init__(player)
        self._player = player
        self.scrubber.moved.connect(self._scrub)
        self.longer = keeping_its_room(button("Train longer", extend, "Double the length of the run and play on."))
        self.units = Segments({"step": "Step"}, "Step by")
        self.units.chosen.connect(player.set_unit)
        self._step_by = holder(row(10, self.caption("Step by"), self.units))
        self.speed.moved.connect(
            lambda notch: player.set_speed(FLAT_OUT if notch == _FLAT_OUT_NOTCH else 10 ** (notch / _NOTCHES_A_DECADE))
        )
        self.arrange(
            column(None, self.place, self.detail, None, spacing=0),
            *(self.scrubber, 4, self.longer, self._step_by),
            grow=self.scrubber,
        )
        self._step_by.hide()
        self.longer.hide()
        player.changed.connect(self._mirror)
        self._mirror()

    def _scrub(self, tick: int) -> None:
        frame = self._player.frame
        if frame and self.scrubber.maximum():
            self._player.go_to(Position(round(tick * frame.length / self.scrubber.maximum())))

    def _mirror(self) -> None:
        player, frame, run = self._player, self._player.frame, self._player.run
        self.show_state(not (frame and frame.refusal), player.playing)
        flat_out = player.speed == FLAT_OUT
        self.speed.setValue(_FLAT_OUT_NOTCH if flat_out else round(_NOTCHES_A_DECADE * math.log10(player.speed)))
        self._pace.setText("flat out" if flat_out else f"{float(f'{player.speed:.2g}'):g} / s")
        self.longer.setEnabled(bool(frame and frame.extendable))
        if self.longer.isEnabled():
            self.longer.show()  # and it stays, or it would blink while points are drawn
        if not (frame and run and player.picture):
            self.place.setText("Nothing to play" if frame and frame.refusal else "")
            self.detail.setText(_progress(frame) if frame and player.behind else "")
            self.scrubber.setValue(0)
            return
        self.units.offer({unit: upper_first(name) for unit, name in units_of(run).items()})
        self._step_by.setVisible(len(self.units.buttons) > 1)
        if self.units.value != player.unit:
            self.units.show_value(player.unit)
        self.scrubber.setMaximum(min(frame.length, _MOST_TICKS))
        if not self.scrubber.gesture:
            self.scrubber.setValue(round(player.position.step * self.scrubber.maximum() / max(frame.length, 1)))

        if player.picture.job != frame.request.job:  # the old run's epochs say nothing of the new run's length
            if player.behind:
                self.detail.setText(_progress(frame))
            return
        step, phase = player.picture.position
        current, size = step + bool(phase), run.steps_per_epoch  # a phase belongs to the next step
        of = "of" if frame.finished else "of at most"
        details = [f"part {phase} of {run.phase_count}"] if phase else []
        if run.units.epoch:
            self.show_place(run.units.epoch, -(-current // size), of, -(-frame.length // size))
            details.insert(
                0, f"{run.units.step} {(current - 1) % size + 1:,} of {size:,}" if current else "before learning"
            )
        else:
            self.show_place(run.units.step, current, of, frame.length)
            ended = frame.finished and step == frame.length
            details = details or ["finished" if ended else "under way" if step else "the start"]
        if frame.early:
            details = ["the rest when you pause"]
        self.detail.setText(_progress(frame) if player.behind else ", ".join(details))
