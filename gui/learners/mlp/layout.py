"""Where a network's neurons and links go in its diagram."""

from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from engine.arrays import Floats
from engine.lazy import lazy
from engine.learners.mlp.pictures import MOST_THUMBNAILS
from gui.drawing.strokes import around

TOP, BOTTOM = 39, 18
_PIECES = 13  # straight pieces in a link's curve; odd, so that a dashed link touches both its neurons
_DASH = 7
LINE = 14  # the height of a line of numbers
WIDE_LABEL, NARROW_LABEL = 52, 38  # for a weight of seven characters, and of five
_NEURON_WIDTH, _LEAST_NEURON_HEIGHT = 56, 18  # with a number in it
_NAME = 28  # the height of a neuron's name, with its scripts


class NetworkLayout:
    """The places of a network's neurons and links in a diagram of a given size."""

    corner = 0.0  # the radius of a neuron's corners
    thinnest_link = 1.0

    def __init__(self, sizes: tuple[int, ...], width: float, height: float, name_width: float = 0) -> None:
        """`name_width` is that of the longest name beside an input. It gets up to a quarter of the diagram."""
        self.sizes, self.body = sizes, QRectF(0, TOP, width, max(height - TOP - BOTTOM, 20))
        most = max((size for size in sizes if size <= MOST_THUMBNAILS), default=1)
        side = min(44, self.body.height() / most - 3)
        self.xs = np.linspace(max(66, min(name_width + side / 2 + 5, width / 4)), width - 46, len(sizes))
        self.gap = float(self.xs[1] - self.xs[0])
        self.side = max(min(side, self.gap * 0.45) // 1, 6)

    def is_large(self, depth: int) -> bool:
        return self.sizes[depth] > MOST_THUMBNAILS

    def has_links(self, layer: int) -> bool:
        """Whether a layer's weights are drawn as links. Otherwise they are a heat map."""
        return not (self.is_large(layer) or self.is_large(layer + 1))

    def ys(self, depth: int) -> Floats:
        count = self.sizes[depth]
        pitch = min(self.body.height() / count, 2.2 * self.side)
        return self.body.center().y() + (np.arange(count) - (count - 1) / 2) * pitch

    @lazy
    def input_names(self) -> dict[int, QRectF]:
        """By neuron, each as high as its type. Where even small type would overlap, some inputs go unnamed."""
        ys = self.ys(0)
        pitch = ys[1] - ys[0] if len(ys) > 1 else 14
        height, right = min(max(pitch // 1, 9), 11), self.xs[0] - self.side / 2 - 3
        every = int(np.ceil(height / pitch))
        return {at: QRectF(0, ys[at] - height / 2, right, height) for at in range(0, len(ys), every)}

    @lazy
    def neurons(self) -> list[list[QRectF]]:
        side = self.side
        return [
            []
            if self.is_large(depth)
            else [QRectF(round(x - side / 2), round(y - side / 2), side, side) for y in self.ys(depth)]
            for depth, x in enumerate(self.xs)
        ]

    def between(self, layer: int) -> QRectF:
        left = self.xs[layer] + self.side / 2
        return QRectF(left, self.body.top(), self.gap - self.side, self.body.height())

    def heat_map(self, layer: int) -> QRectF:
        """Where a layer's heat map goes. It has a row for each source and a column for each target."""
        return self.between(layer).adjusted(6, 4, -6, -4)

    def risen(self, share: Floats | float) -> Floats | float:
        """How much of its rise or fall a link has made at a share of the way along."""
        return share * share * (3 - 2 * share)

    def heights(self, layer: int, share: Floats | float) -> Floats:
        """The height of each link at a share of the way along, shaped (sources, targets, ...)."""
        risen = self.risen(share)
        starts, ends = np.meshgrid(self.ys(layer), self.ys(layer + 1), indexing="ij")
        return np.multiply.outer(starts, 1 - risen) + np.multiply.outer(ends, risen)

    @lazy
    def links(self) -> list[list[list[QLineF]]]:
        """Each layer's links in the order of the weights, as straight pieces, which draw far faster than curves."""
        shares = np.linspace(0, 1, _PIECES + 1)
        layers = []
        for layer in range(len(self.sizes) - 1):
            room = self.between(layer)
            xs = (room.left() + shares * room.width()).tolist()
            curves = self.heights(layer, shares).reshape(-1, len(xs)).tolist() if self.has_links(layer) else []
            layers.append([[QLineF(xs[i], ys[i], xs[i + 1], ys[i + 1]) for i in range(_PIECES)] for ys in curves])
        return layers

    def unbroken(self, link: list[QLineF]) -> list[QLineF]:
        """The fewest pieces that draw a link without dashes."""
        return link

    def link_at(self, x: float, y: float) -> tuple[int, int, int] | None:
        """The (layer, source, target) of the link at this point, if there is one."""
        for layer in range(len(self.sizes) - 1):
            room = self.between(layer) if self.has_links(layer) else self.heat_map(layer)
            if not room.contains(x, y):
                continue
            along, down = (
                min(share, 0.9999) for share in ((x - room.left()) / room.width(), (y - room.top()) / room.height())
            )
            if not self.has_links(layer):
                return layer, int(down * self.sizes[layer]), int(along * self.sizes[layer + 1])
            gaps = np.abs(self.heights(layer, along) - y)
            source, target = divmod(int(gaps.argmin()), self.sizes[layer + 1])
            return (layer, source, target) if gaps.min() < 6 else None
        return None


class NumberedLayout(NetworkLayout):
    """A layout with room for numbers: wide neurons that are well apart, and straight links with a label on each."""

    thinnest_link = 1.6

    def __init__(self, sizes: tuple[int, ...], width: float, height: float) -> None:
        super().__init__(sizes, width, height)
        self.body.adjust(0, 0, 0, -LINE - 2)  # for the caption
        self.xs = np.linspace(52, width - 54, len(sizes))
        self.gap, self.side = float(self.xs[1] - self.xs[0]), _NEURON_WIDTH
        most = max((size for size in sizes if size <= MOST_THUMBNAILS), default=1)
        spare = self.body.height() // most - LINE - 2  # after a line for the bias
        self.neuron_height = min(max(spare - _NAME, _LEAST_NEURON_HEIGHT + 4), spare, _NEURON_WIDTH)
        self.corner = self.neuron_height / 2
        self._labels: dict[tuple[int, bool], list[QRectF]] = {}

    @property
    def fits(self) -> bool:
        return self.neuron_height >= _LEAST_NEURON_HEIGHT and self.gap >= _NEURON_WIDTH + 30

    def _pitch(self, depth: int) -> float:
        return min(self.body.height() / self.sizes[depth], 230)

    def ys(self, depth: int) -> Floats:
        count = self.sizes[depth]
        return self.body.center().y() + (np.arange(count) - (count - 1) / 2) * self._pitch(depth)

    def has_names(self, depth: int) -> bool:
        """Whether there is room for a name over each neuron of a layer."""
        return self._pitch(depth) - self.neuron_height >= (_NAME + LINE if depth else _NAME - 8)

    def lines_below(self, depth: int) -> int:
        """How many lines of numbers fit under each neuron of a layer."""
        spare = self._pitch(depth) - self.neuron_height
        return int(min(spare - _NAME, spare / 2) // LINE)

    @lazy
    def neurons(self) -> list[list[QRectF]]:
        return [
            [] if self.is_large(depth) else [around(x, y, self.side, self.neuron_height) for y in self.ys(depth)]
            for depth, x in enumerate(self.xs)
        ]

    def heat_map(self, layer: int) -> QRectF:
        """It keeps clear of the names and biases of neurons, and takes that room from beside a large layer's bar."""
        left, right = (-12 if self.is_large(depth) else 24 for depth in (layer, layer + 1))
        return self.between(layer).adjusted(left, 4, -right, -4)

    def risen(self, share: Floats | float) -> Floats | float:
        return share

    @lazy
    def links(self) -> list[list[list[QLineF]]]:
        """Each is in an odd number of pieces, about as long as a dash."""

        def pieces(whole: QLineF) -> list[QLineF]:
            count = int(whole.length() / _DASH) // 2 * 2 + 1
            return [QLineF(whole.pointAt(i / count), whole.pointAt((i + 1) / count)) for i in range(count)]

        layers = []
        for layer in range(len(self.sizes) - 1):
            room = self.between(layer)
            ends = product(self.ys(layer), self.ys(layer + 1)) if self.has_links(layer) else ()
            layers.append([pieces(QLineF(room.left(), start, room.right(), end)) for start, end in ends])
        return layers

    def unbroken(self, link: list[QLineF]) -> list[QLineF]:
        return [QLineF(link[0].p1(), link[-1].p2())]

    def labels(self, layer: int, two_lines: bool) -> list[QRectF]:
        """A label for each of a layer's weights, in their order: the largest that fit. Empty if none do."""
        if (layer, two_lines) not in self._labels:
            sizes = [(WIDE_LABEL, 2 * LINE + 2), (WIDE_LABEL, LINE + 2), (NARROW_LABEL, LINE)]
            place = self._along_links if self.has_links(layer) else self._in_cells
            tries = (place(layer, *size) for size in (sizes if two_lines else sizes[1:]))
            self._labels[layer, two_lines] = next(filter(None, tries), [])
        return self._labels[layer, two_lines]

    def lone_label(self, layer: int, source: int, target: int) -> QRectF:
        """For one weight of a layer that has no room for them all."""
        if self.has_links(layer):
            x, y = self.between(layer).center().x(), self.heights(layer, 0.5)[source, target]
        else:
            x, y = self._cell(layer, source, target)
            y -= 26  # clear of the ring that marks the cell
        return around(x, y, WIDE_LABEL, 2 * LINE + 2)

    def _cell(self, layer: int, source: int, target: int) -> tuple[float, float]:
        room, (sources, targets) = self.heat_map(layer), self.sizes[layer : layer + 2]
        across, down = (target + 0.5) / targets, (source + 0.5) / sources
        return room.left() + across * room.width(), room.top() + down * room.height()

    def _in_cells(self, layer: int, width: float, height: float) -> list[QRectF]:
        room, (sources, targets) = self.heat_map(layer), self.sizes[layer : layer + 2]
        if room.width() < targets * (width + 6) or room.height() < sources * (height + 2):
            return []
        return [around(*self._cell(layer, i, j), width, height) for i in range(sources) for j in range(targets)]

    def _along_links(self, layer: int, width: float, height: float) -> list[QRectF]:
        """Each label in turn takes the free place on its link that covers the fewest other links."""
        room = self.between(layer)
        margin = (width / 2 + 7) / room.width()  # clear of the biases, which are wider than their neurons
        if margin > 0.5:
            return []
        shares = np.linspace(margin, 1 - margin, 33)
        xs, ys = room.left() + shares * room.width(), self.heights(layer, shares).reshape(-1, len(shares))
        reach = height / 2 + np.abs(ys[:, -1:] - ys[:, :1]) / max(xs[-1] - xs[0], 1) * width / 2
        covered = (np.abs(ys[:, None] - ys) < reach).sum(axis=1)
        costs = covered + np.abs(shares - (0.5 if min(self.sizes[layer : layer + 2]) == 1 else 0.2))
        labels = []
        for link, heights in enumerate(ys):
            best = costs[link].argmin()
            if np.isinf(costs[link, best]):
                return []
            costs[(np.abs(xs - xs[best]) < width + 2) & (np.abs(ys - heights[best]) < height + 2)] = np.inf
            labels.append(around(round(xs[best]) + 0.5, round(heights[best]) + 0.5, width, height))
        return labels
