"""Where a network's neurons and links go in its diagram."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from engine.arrays import Floats
from engine.lazy import lazy
from engine.learners.mlp.pictures import MOST_THUMBNAILS

TOP, BOTTOM = 39, 18
_PIECES = 13  # straight pieces in a link's curve; odd, so that a dashed link touches both its neurons


class NetworkLayout:
    """The places of a network's neurons and links in a diagram of a given size."""

    def __init__(self, sizes: tuple[int, ...], width: float, height: float) -> None:
        self.key = sizes, width, height
        self.sizes, self.body = sizes, QRectF(0, TOP, width, max(height - TOP - BOTTOM, 20))
        self.xs = np.linspace(66, width - 46, len(sizes))
        self.gap = float(self.xs[1] - self.xs[0])
        most = max((size for size in sizes if size <= MOST_THUMBNAILS), default=1)
        self.side = max(min(44, self.body.height() / most - 3, self.gap * 0.45) // 1, 6)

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

    def heights(self, layer: int, share: Floats | float) -> Floats:
        """The height of each link at a share of the way along, shaped (sources, targets, ...)."""
        eased = share * share * (3 - 2 * share)
        sources, targets = self.ys(layer), self.ys(layer + 1)
        return np.multiply.outer(sources[:, None] + 0 * targets, 1 - eased) + np.multiply.outer(
            targets + 0 * sources[:, None], eased
        )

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
