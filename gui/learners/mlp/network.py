"""The network: a live thumbnail for each neuron, and links by sign and size."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.explain.notation import counted, figure
from engine.learners.mlp.model import NetworkModel
from engine.learners.mlp.pictures import MOST_THUMBNAILS, NetworkPicture, insides, network_numbers
from engine.pictures.surface import signed_shades
from engine.playback.frames import Picture, Probe
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.layer import exporting
from gui.drawing.strokes import (
    LEFT,
    RIGHT,
    around,
    arrow,
    box,
    disc,
    pen,
    polyline,
    shaded_image,
    signed_image,
    tint,
    write,
)
from gui.learners.mlp.layout import NetworkLayout, NumberedLayout
from gui.learners.mlp.numbers import NumberPainter
from gui.learners.mlp.shape_controls import ShapeControls
from gui.tab.canvas.canvas import Canvas
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.basics import column
from gui.widgets.theme import signed_colour, theme, translucent

_STRONG = 2.5  # a weight of this size gets the boldest link
_ROOMY = 1000  # pixels across


class NetworkPage(QWidget, Page):
    id = "network"
    title = "Network"
    hides_results = True

    def __init__(self, context: TabContext, canvas: Canvas) -> None:
        super().__init__()
        self._context, self._canvas = context, canvas
        self.controls = ShapeControls(context)
        self.diagram = NetworkDiagram(context, self)
        self.setLayout(column(self.diagram, self.controls, spacing=2, grow=self.diagram))

    @property
    def hint(self) -> str:  # type: ignore[override]
        sizes = self.picture.step.model.architecture.sizes if self.picture else (1,)
        linked = max(sizes) <= MOST_THUMBNAILS
        key = "Dashed links are negative." if linked else "Pink weights are positive, grey negative."
        if self._context.learner.only_shrinks:
            return f"{key} Here the L1 penalty only shrinks weights: none becomes 0."
        return f"{key} Click {'a link' if linked else 'one'} for its arithmetic, or point at a neuron."

    @property
    def wants_numbers(self) -> bool:
        """Beside the working, or filling the window. In its usual card the diagram is for watching, not reading."""
        return self._context.view.working is not None or self.diagram.room[0] >= _ROOMY

    def probes(self) -> list[Probe]:
        probes = [Probe(insides, (self._canvas.shown,))]
        if self.wants_numbers:
            probes.append(Probe(network_numbers, (self._context.spotlight.selected, self._canvas.why_place)))
        return probes

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._context.player.refresh()  # the numbers may now be wanted

    def show_picture(self, picture: Picture | None) -> None:
        self.diagram.redraw()


class NetworkDiagram(Diagram):
    def __init__(self, context: TabContext, page: NetworkPage) -> None:
        super().__init__("The network", context.spotlight)
        self._page = page
        self.places = NetworkLayout((1, 1), 200, 200)
        self._laid_out_for: object = None
        self._numbers: NumberPainter | None = None  # while drawing a diagram that has them

    def _lay_out(self, model: NetworkModel, area: QRectF, numbered: bool) -> None:
        sizes = model.architecture.sizes
        room = sizes, area.width(), area.height()
        name_width = 6.2 * max(map(len, model.input_names)) if sizes[0] <= MOST_THUMBNAILS else 0
        if self._laid_out_for != (room, numbered, name_width):
            self._laid_out_for, roomy = (room, numbered, name_width), NumberedLayout(*room)
            self.places = roomy if numbered and roomy.fits else NetworkLayout(*room, name_width)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        picture = self._page.picture
        found = picture.answer(insides) if picture else None
        if picture is None or found is None:
            return
        model: NetworkModel = picture.step.model
        numbers = picture.answer(network_numbers)
        self._lay_out(model, area, numbers is not None)
        self._draw_phase(painter, picture)
        keys = self.spotlight.lit("weight") or picture.explanation.marked("weight")
        lit = [key for key in keys if isinstance(key, int) and key < len(model.parameters)]
        glowing = [model.architecture.link(position) for position in lit]
        self._numbers = None
        if numbers and isinstance(self.places, NumberedLayout):
            model = numbers.model
            self._numbers = NumberPainter(painter, self.places, numbers, self.spotlight, lit, self.hotspots)
            self._numbers.draw_caption(area)
        for layer, weights in enumerate(model.weights):
            marked = [(source, target) for at, source, target in glowing if at == layer and source < len(weights)]
            if self.places.has_links(layer):
                self._draw_links(painter, layer, weights, marked)
            else:
                self._draw_heat_map(painter, layer, weights, marked)
            self._draw_gradient(painter, layer, found.gradient_sizes[layer], found.zeros[layer])
            if self._numbers:
                self._numbers.draw_weights(layer)
        biases = {(layer + 1, target) for layer, source, target in glowing if source == model.architecture.sizes[layer]}
        for depth in range(len(model.architecture.sizes)):
            self._draw_neurons(painter, model, found, depth, biases)
            self._draw_title(painter, model, depth)

    def _draw_phase(self, painter: QPainter, picture: Picture) -> None:
        places = self.places
        for kind, layer in picture.explanation.highlights[:1]:
            if kind == "loss":
                box(
                    painter,
                    around(places.xs[-1], places.body.center().y(), places.side + 20, places.body.height()),
                    theme().result,
                    radius=8,
                )
            elif kind in ("forward", "backward") and isinstance(layer, int):
                room = places.between(layer)
                box(painter, room.adjusted(-places.side - 4, -2, places.side + 4, 2), theme().result, radius=8)
                ends = np.array([[room.center().x() + side, room.top() - 10] for side in (-18, 18)])
                start, end = ends if kind == "forward" else ends[::-1]
                arrow(painter, start, end, theme().ink, 2.5)

    def _draw_links(self, painter: QPainter, layer: int, weights: Floats, marked: list[tuple[int, int]]) -> None:
        colours, links = theme(), self.places.links[layer]
        flat = weights.ravel()
        strengths = np.minimum(np.abs(flat) / _STRONG, 1.0)
        lit = [source * weights.shape[1] + target for source, target in marked]
        stroke = pen(colours.ink)
        for i in [*(i for i in strengths.argsort().tolist() if i not in lit), *lit]:
            strength = float(strengths[i])
            if i in lit:
                painter.setPen(pen(colours.glow, 9))
                painter.drawLines(self.places.unbroken(links[i]))
            stroke.setColor(
                tint(signed_colour(flat[i]), colours.card, 1.0 if i in lit else round(0.25 + 0.75 * strength**0.6, 2))
            )
            if not flat[i] and i not in lit:
                stroke.setColor(colours.grid)
            stroke.setWidthF(max(3.2 * strength, self.places.thinnest_link))
            painter.setPen(stroke)
            painter.drawLines(links[i][::2] if flat[i] < 0 else self.places.unbroken(links[i]))

    def _draw_heat_map(self, painter: QPainter, layer: int, weights: Floats, marked: list[tuple[int, int]]) -> None:
        room, (sources, targets) = self.places.heat_map(layer), weights.shape
        # A cell thinner than a pixel could not be seen anyway.
        seen = weights[:: 1 + sources // 256, :: 1 + targets // 256]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(room, signed_image(signed_shades(seen[::-1], 3 * np.abs(seen).mean()), 1.0))
        painter.restore()
        box(painter, room, None, pen(theme().border), 0)
        for source, target in marked:
            centre = room.topLeft() + QPointF(
                (target + 0.5) * room.width() / targets, (source + 0.5) * room.height() / sources
            )
            disc(painter, centre, 7, None, pen(theme().glow, 4))
            disc(painter, centre, 5, None, pen(theme().ink, 1.2))

    def _draw_gradient(self, painter: QPainter, layer: int, size: float, zeros: str) -> None:
        room = self.places.between(layer)
        rect = around(room.center().x(), room.bottom() + 11, self.places.gap - 4, 14)
        name = "gradient " if rect.width() > 104 else "g " if rect.width() > 56 else ""
        write(painter, rect, zeros or name + figure(size, 2), theme().muted, 11)
        tip = f"The typical size (root mean square) of this layer's gradients is {figure(size, 2)}."
        self.hotspots.append(Hotspot(rect, tip=tip))

    def _draw_neurons(
        self, painter: QPainter, model: NetworkModel, found: NetworkPicture, depth: int, biases: set[tuple[int, int]]
    ) -> None:
        colours, places, thumbnails = theme(), self.places, found.thumbnails[depth]
        last = depth == len(places.sizes) - 1
        stuck_word = model.architecture.functions[depth - 1].stuck if depth > 0 and not last else None
        if thumbnails is None:
            bar = around(places.xs[depth], places.body.center().y(), min(places.side, 16), places.body.height() - 8)
            box(painter, bar, colours.chosen, pen(colours.faint), 5)
            for share in (np.flatnonzero(found.stuck[depth])[:200] + 0.5) / places.sizes[depth]:
                painter.fillRect(QRectF(bar.left(), bar.top() + share * bar.height(), bar.width(), 1), colours.warning)
            stuck = f", {found.stuck[depth].sum()} {stuck_word} (red)" if found.stuck[depth].any() else ""
            self.hotspots.append(Hotspot(bar, tip=counted(places.sizes[depth], "neuron") + stuck))
            return
        cells = thumbnails.shape[-1]
        if thumbnails.ndim == 3:
            strip = np.concatenate(list(thumbnails), axis=1)
            image = (
                shaded_image(strip, colours.classes, 0.8) if last and model.classes is not None else signed_image(strip)
            )
        for neuron, rect in enumerate(places.neurons[depth]):
            mark, name = Mark("neuron", (depth, neuron)), model.neuron_name(depth, neuron)
            if self.spotlight.lights(mark) or (depth, neuron) in biases:
                box(painter, rect.adjusted(-4, -4, 4, 4), colours.glow, radius=places.corner + 4)
            painter.save()
            if places.corner:
                outline = QPainterPath()
                outline.addRoundedRect(rect, places.corner, places.corner)
                painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
            if thumbnails.ndim == 3:
                painter.drawImage(rect, image, QRectF(neuron * cells + 0.5, 0, cells - 1, len(strip)))
            elif not self._numbers:  # a curve would strike through the value
                painter.fillRect(rect, colours.card)
                xs = np.linspace(rect.left() + 1, rect.right() - 1, cells)
                curve = np.column_stack([xs, rect.center().y() - thumbnails[neuron] * rect.height() * 0.42])
                polyline(painter, curve, pen(colours.positive, 1.3))
            painter.restore()
            if self._numbers:
                self._numbers.draw_neuron(depth, neuron, rect)
            stuck = found.stuck[depth][neuron]
            edge = pen(colours.warning, 2, dashed=True) if stuck else pen(colours.ink)
            box(painter, rect.adjusted(0.5, 0.5, -0.5, -0.5), None, edge, places.corner)
            if self._numbers:
                name += f", {stuck_word}" if stuck else ""
            else:
                self._draw_tags(painter, depth, neuron, name, stuck_word if stuck else None)
            action, tip = None, name
            if depth:
                bias = Mark("weight", model.architecture.position(depth - 1, places.sizes[depth - 1], neuron))
                action, tip = partial(self.spotlight.select, bias), f"{name}. Click for its bias."
            self.hotspots.append(Hotspot(rect, mark, action, tip))

    def _draw_tags(self, painter: QPainter, depth: int, neuron: int, name: str, stuck: str | None) -> None:
        """The words beside a thumbnail."""
        colours, sizes = theme(), self.places.sizes
        rect = self.places.neurons[depth][neuron]
        if stuck:
            tag = QRectF(rect.right() + 2, rect.top(), 12 + 5 * len(stuck), 13)
            box(painter, tag, translucent(colours.card, 0.9))
            write(painter, tag, stuck, colours.warning, 10)
        if depth == 0 and (line := self.places.input_names.get(neuron)):
            write(painter, line.adjusted(0, -3, 0, 3), name, colours.muted, int(line.height()), RIGHT)
        elif depth == len(sizes) - 1 and sizes[depth] > 1:
            beside = QRectF(rect.right() + 3, rect.center().y() - 7, self.room[0] - rect.right() - 3, 14)
            write(painter, beside, name.removeprefix("output "), colours.muted, 11, LEFT)

    def _draw_title(self, painter: QPainter, model: NetworkModel, depth: int) -> None:
        colours, places, controls = theme(), self.places, self._page.controls
        x, size = places.xs[depth], places.sizes[depth]
        if depth in (0, len(places.sizes) - 1):
            noun = "output" if depth else "input"
            write(painter, around(x, 11, 80), counted(size, noun) if places.gap > 85 else "", colours.muted)
            return
        roomy = places.gap > 125
        write(painter, around(x, 11, 80), counted(size, "neuron") if roomy else str(size))
        reach = 45 if roomy else min(places.gap / 2 - 9, 22)
        for by, sign, tip in ((-1, "−", "Remove a neuron"), (1, "+", "Add a neuron")):
            rect = around(x + by * reach, 10.5, 18)
            if not exporting():
                disc(painter, QPointF(x + by * reach, 11), 7.5, None, pen(colours.muted))
                write(painter, rect, sign, size=13)
            self.hotspots.append(Hotspot(rect, None, partial(controls.resize_layer, depth - 1, by), tip))
        rect = around(x, 29, min(places.gap - 2, 90), 15)
        label = model.architecture.functions[depth - 1].label
        write(painter, rect, label if exporting() else f"{label} ▾", colours.muted, 11)
        self.hotspots.append(
            Hotspot(rect, None, partial(controls.choose_activation, depth - 1), "This layer's activation")
        )

    def hotspot_at(self, pixel: Floats) -> Hotspot | None:
        spot, picture = super().hotspot_at(pixel), self._page.picture
        if spot or picture is None or picture.step.model.architecture.sizes != self.places.sizes:
            return spot
        link, model = self.places.link_at(float(pixel[0]), float(pixel[1])), picture.step.model
        if link is None:
            return None
        position = model.architecture.position(*link)
        mark, weight = Mark("weight", position), model.parameters[position]
        tip = f"{model.link_name(position)}: {'?' if self.spotlight.hides(mark, weight) else figure(weight)}"
        return self.selecting(QRectF(), mark, tip)
