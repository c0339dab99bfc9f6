"""The numbers on a network's diagram: a value in each neuron, its bias and δ under it, and a weight on each link."""

from functools import lru_cache, partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.explain.expression import Mark
from engine.explain.maths import parse
from engine.explain.notation import amount, without_quoting
from engine.learners.mlp.pictures import NetworkNumbers
from gui.drawing.boxes import Box, paint
from gui.drawing.diagram import Hotspot
from gui.drawing.strokes import around, box, pen, write
from gui.drawing.typesetting import typeset
from gui.learners.mlp.layout import LINE, NARROW_LABEL, NumberedLayout
from gui.widgets.spotlight import Spotlight
from gui.widgets.theme import theme, translucent


def short(value: float, characters: int = 7) -> str:
    """With as many digits as fit, up to four."""
    for digits in (4, 3, 2, 1):
        if len(text := amount(value, digits)) <= characters:
            return text
    return amount(round(value, characters - 3), 1) if abs(value) < 1 else f"{value:.0e}".replace("+0", "")


@lru_cache(maxsize=256)
def _typeset(symbol: str) -> Box:
    return typeset(parse(symbol), 16)


class NumberPainter:
    """Draws one picture's numbers, and adds those that can be clicked to `hotspots`."""

    def __init__(
        self,
        painter: QPainter,
        places: NumberedLayout,
        numbers: NetworkNumbers,
        spotlight: Spotlight,
        lit: list[int],
        hotspots: list[Hotspot],
    ) -> None:
        self._painter, self._places, self._numbers = painter, places, numbers
        self._spotlight, self._lit, self._hotspots = spotlight, lit, hotspots
        self._model = numbers.model

    def _result(self, mark: Mark, value: float, characters: int = 7) -> str:
        return "?" if self._spotlight.hides(mark, value) else short(value, characters)

    def draw_weights(self, layer: int) -> None:
        """All of a layer's weights if they fit, and otherwise only those that are lit."""
        places, architecture = self._places, self._model.architecture
        first, count = architecture.offsets[layer], self._model.weights[layer].size
        labels = places.labels(layer, two_lines=self._numbers.new_parameters is not None)
        for position, rect in enumerate(labels, first):
            self._draw_weight(position, rect)
        for position in () if labels else self._lit:
            if first <= position < first + count:
                self._draw_weight(position, places.lone_label(*architecture.link(position)))

    def _draw_weight(self, position: int, rect: QRectF) -> None:
        painter, colours, new = self._painter, theme(), self._numbers.new_parameters
        characters = 7 if rect.width() > NARROW_LABEL else 5
        box(painter, rect, colours.glow if position in self._lit else colours.card, pen(colours.border))
        old = short(self._model.parameters[position], characters)
        if new is None or rect.height() < 2 * LINE:
            write(painter, rect.adjusted(-4, 0, 4, 0), old, size=11)
        else:
            write(painter, rect.adjusted(-4, 1, 4, -LINE), old, size=11)
            write(
                painter,
                rect.adjusted(-4, LINE, 4, -1),
                self._result(Mark("weight", position), new[position], characters),
                size=11,
                bold=True,
            )
        self._add_hotspot(position, rect)

    def _add_hotspot(self, position: int, rect: QRectF) -> None:
        mark = Mark("weight", position)
        self._hotspots.append(
            Hotspot(rect, mark, partial(self._spotlight.select, mark), self._model.link_name(position))
        )

    def draw_neuron(self, depth: int, neuron: int, rect: QRectF) -> None:
        """Over the neuron's thumbnail, which is left to show through."""
        painter, colours, numbers = self._painter, theme(), self._numbers
        box(painter, rect, translucent(colours.card, 0.7), radius=self._places.corner)
        if depth < len(numbers.values):
            value = self._result(Mark("neuron", (depth, neuron)), numbers.values[depth][neuron])
            write(painter, rect.adjusted(-4, 0, 4, 0), value, size=12)
        if self._places.has_names(depth):
            self._draw_name(numbers.symbols.value(depth, neuron), rect)
        if depth:
            self._draw_bias_and_delta(depth, neuron, around(rect.center().x(), rect.bottom() + 9, 66, LINE))

    def _draw_name(self, symbol: str, neuron: QRectF) -> None:
        name, x = _typeset(symbol), neuron.center().x()
        if name.width <= 2 * x - 4:
            paint(self._painter, name, x - name.width / 2, neuron.top() - 7, theme())
        else:
            write(self._painter, around(x, neuron.top() - 9, 2 * x - 4), without_quoting(symbol))

    def _draw_bias_and_delta(self, depth: int, neuron: int, line: QRectF) -> None:
        painter, colours, numbers = self._painter, theme(), self._numbers
        position = self._model.architecture.position(depth - 1, self._places.sizes[depth - 1], neuron)
        if position in self._lit:
            box(painter, line.adjusted(-6, 0, 6, 0), colours.glow)
        self._add_hotspot(position, line)
        line = line.adjusted(-14, 0, 14, 0)
        colour = colours.ink if position in self._lit else colours.muted
        write(painter, line, f"bias {short(self._model.parameters[position])}", colour, 11)
        lines = self._places.lines_below(depth)
        if numbers.new_parameters is not None and lines > 2:
            line = line.translated(0, LINE)
            new = self._result(Mark("weight", position), numbers.new_parameters[position])
            write(painter, line, f"new {new}", size=11, bold=True)
        if depth in numbers.deltas and lines > 1:
            delta = self._result(Mark("neuron", (depth, neuron)), numbers.deltas[depth][neuron], 8)
            write(painter, line.translated(0, LINE), f"δ {delta}", colours.muted, 11)

    def draw_caption(self, area: QRectF) -> None:
        caption = self._numbers.caption
        if self._numbers.new_parameters is not None:
            caption += " Weights before the step; new ones in bold."
        write(self._painter, around(area.center().x(), area.bottom() - 9, area.width()), caption, theme().muted, 11)
