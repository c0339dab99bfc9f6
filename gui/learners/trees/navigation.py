"""Moving about in a tree's diagram: it zooms and pans, and where there is room to read it, its branches fold."""

import numpy as np
from PySide6.QtCore import Qt

from engine.arrays import Floats, Ints
from engine.learners.trees.layout import Outline
from engine.learners.trees.pictures import TreePicture
from gui.drawing.diagram import Diagram
from gui.widgets.spotlight import Spotlight

# In pixels, across and down.
ROOMY = np.array([124.0, 72.0])  # between neighbours, when zooming stops
_READABLE, _SPACIOUS = np.array([104.0, 76.0]), np.array([230.0, 160.0])  # the least and most, in a tree that folds
_FOLDING_ROOM = 900, 380
_ZOOM_A_NOTCH = 1.3


class TreeNavigator(Diagram):
    def __init__(self, spotlight: Spotlight, selects: bool) -> None:
        super().__init__("The tree", spotlight)
        self._selects = selects
        self.shown: TreePicture | None = None
        self.highlights: list[int] = []  # the step's node, or the path of "Why?"
        self.zoom = 1.0
        self._middle = np.array([0.5, 0.0])  # the point in the middle of the view, as shares of the whole diagram
        self._held: Floats | None = None
        self._travel = 0.0
        self._opened: set[int] | None = None  # the unfolded nodes, once the user has chosen any
        self._folded: tuple[tuple[int, int], Outline] | None = None  # with the room that it was made for

    def show_tree(self, shown: TreePicture | None, highlights: list[int]) -> None:
        if shown is None or self.shown is None or shown.outline is not self.shown.outline:
            self._opened = self._folded = None
        new_path = len(highlights) > 1 and highlights != self.highlights
        self.shown, self.highlights = shown, highlights
        if shown and self.folds and new_path:
            self._open(self.opened | set(highlights))
        self.redraw()

    # Folding

    @property
    def folds(self) -> bool:
        """Whether the view is large enough to keep every node readable, by folding what does not fit."""
        return self.room[0] >= _FOLDING_ROOM[0] and self.room[1] >= _FOLDING_ROOM[1]

    @property
    def opened(self) -> set[int]:
        assert self.shown is not None
        return self.shown.outline.top(self.room / _READABLE) if self._opened is None else self._opened

    @property
    def outline(self) -> Outline:
        """The nodes that are drawn."""
        assert self.shown is not None
        if not self.folds:
            return self.shown.outline
        if self._folded is None or self._folded[0] != self.room:
            self._folded = self.room, self.shown.outline.opening(self.opened)
        return self._folded[1]

    def _open(self, nodes: set[int] | None) -> None:
        self._opened, self._folded = nodes, None

    def toggle(self, node: int) -> None:
        """Fold or unfold a node's branch. The node stays under the pointer as far as it can."""
        pixel = self.pixels_of(np.array([node]))[0]
        self._open(self.opened ^ {node})
        pixel = np.clip(pixel, 1.2 * _READABLE, self.room - 1.6 * _READABLE)  # its children come into view
        self._put(self._slots_of(np.array([node]))[0] / self.outline.slots, pixel)

    def drawn_for(self, node: int) -> int:
        """The node itself, or the folded one that hides it."""
        assert self.shown is not None
        while np.isnan(self.outline.across[node]):
            node = int(self.shown.whole.parent[node])
        return node

    @property
    def is_moved(self) -> bool:
        return self._opened is not None if self.folds else self.zoom > 1

    # Where things are

    def frame(self) -> tuple[Floats, Floats, Floats]:
        """The pixels between neighbours, the size of the whole diagram, and where its corner is."""
        view, slots = np.array(self.room, dtype=float), self.outline.slots
        pitch = (
            np.clip(view / slots, _READABLE, _SPACIOUS) if self.folds else np.minimum(view / slots * self.zoom, ROOMY)
        )
        size = pitch * slots
        corner = np.clip(view / 2 - self._middle * size, np.minimum(view - size, 0), 0)
        return pitch, size, corner + np.maximum(view - size, 0) * (0.5, 0.3)

    def _slots_of(self, nodes: Ints) -> Floats:
        outline = self.outline
        return np.column_stack([outline.across[nodes], outline.tree.depth[nodes]]).astype(float) + 0.5

    def pixels_of(self, nodes: Ints) -> Floats:
        pitch, _, corner = self.frame()
        return corner + self._slots_of(nodes) * pitch

    def closest_zoom(self) -> float:
        return 1.0 if self.folds else max(1.0, float((ROOMY * self.outline.slots / self.room).max()))

    def _put(self, shares: Floats, pixel: Floats) -> None:
        """Bring a point of the diagram to a pixel."""
        self._middle = shares + (np.array(self.room) / 2 - pixel) / self.frame()[1]
        self.redraw()

    def _shares(self, pixel: Floats) -> Floats:
        _, size, corner = self.frame()
        return (pixel - corner) / size

    # The pointer

    def scrolled(self, pixel: Floats, notches: float) -> None:
        if self.shown is None:
            return
        shares, closest = self._shares(pixel), self.closest_zoom()
        if self.folds:
            self._put(shares, pixel + np.array([0, notches * _READABLE[1]]))
            return
        self.zoom = float(np.clip(min(self.zoom, closest) * _ZOOM_A_NOTCH**notches, 1, closest))
        self._put(shares, pixel)

    def zoom_by(self, notches: float) -> None:
        """About the highlighted node, or else the root."""
        pixel = self.pixels_of(np.array(self.highlights[-1:] or [0]))[0]
        self.scrolled(np.clip(pixel, 0, self.room), notches)

    def fit(self) -> None:
        """Back to the first view: the whole tree, or its top levels."""
        self.zoom, self._middle = 1.0, np.array([0.5, 0.0])
        self._open(None)
        self.redraw()

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self._held, self._travel = pixel, 0.0

    def dragged(self, pixel: Floats) -> None:
        if self.shown and self._held is not None:
            self._put(self._shares(self._held), pixel)
            self._held, self._travel = pixel, self._travel + float(np.hypot(*(pixel - self._held)))

    def released(self) -> None:
        if self._held is not None and self._travel < 5:
            spot = self.hotspot_at(self._held)
            if spot and spot.action:
                spot.action()
            elif self._selects:
                self.spotlight.select(None)
        self._held = None
