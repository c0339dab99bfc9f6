"""A tree as a diagram. Nodes are cards where there is room, and dots where there is not."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from engine.arrays import Floats, Ints
from engine.explain.notation import counted
from engine.learners.trees.formulas import node_mark
from gui.drawing.diagram import Hotspot
from gui.drawing.hit_testing import nearest
from gui.drawing.markers import CIRCLE, draw_points, stamp
from gui.drawing.strokes import around, box, pen, segments, tint, write
from gui.learners.trees.navigation import ROOMY, TreeNavigator
from gui.widgets.theme import class_colour, font, signed_colour, theme, translucent

# In pixels: what cards need.
_LEAST_WIDTH, _LEAF_PITCH, _CARD_PITCH, _TALL_PITCH = 27, 48, 19, 52
_MOST_DOTS, _MOST_LINES, _MOST_CARDS = 900, 12_000, 70


@cache
def _metrics(size: int) -> QFontMetricsF:
    return QFontMetricsF(font(size))


class TreeDiagram(TreeNavigator):
    def hotspot_at(self, pixel: Floats) -> Hotspot | None:
        spot, shown = super().hotspot_at(pixel), self.shown
        if shown is None or (spot and spot.mark is None):
            return spot
        nodes = self._present(self.outline.nodes)
        if spot and spot.mark and spot.mark.key in nodes:
            node = int(np.asarray(spot.mark.key))
        else:
            position = nearest(self.pixels_of(nodes), pixel, 9)
            if position is None:
                return None
            node = int(nodes[position])
        action = partial(self.spotlight.select, node_mark(node)) if self._selects else None
        return Hotspot(QRectF(), node_mark(node), action, shown.details(node))

    def _present(self, nodes: Ints) -> Ints:
        """The nodes that the tree has at this step."""
        assert self.shown is not None
        return nodes[(self.shown.tree.parent[nodes] >= 0) | (nodes == 0)]

    # Drawing

    def draw(self, painter: QPainter, area: QRectF) -> None:
        shown, colours = self.shown, theme()
        if shown is None:
            return
        tree, pitch, everything = shown.tree, self.frame()[0], self.outline.nodes
        pixels = np.empty((len(tree), 2))
        pixels[everything] = self.pixels_of(everything)
        ends = pixels[everything], pixels[shown.whole.parent[everything].clip(0)]
        seen = (np.maximum(*ends) > -ROOMY / 2) & (np.minimum(*ends) < ROOMY / 2 + (area.width(), area.height()))
        in_view = everything[seen[:, 0] & seen[:, 1]]
        present = (tree.parent[in_view] >= 0) | (in_view == 0)
        nodes, crowded = in_view[present], len(in_view) > _MOST_DOTS
        pointed = self.spotlight.lit_indices("node")
        lit, marked = ([self.drawn_for(n) for n in some if n in tree.nodes] for some in (pointed, self.highlights))

        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowded)
        self._link(painter, in_view[~present], pixels, pen(colours.grid))
        for node in {*lit, *marked[1:][-1:]}:
            self._link(painter, np.array(tree.path_to(node)), pixels, pen(colours.glow, 6))
        if crowded:
            self._link(painter, nodes, pixels, pen(translucent(colours.muted, 0.45)))
        else:
            widths = np.rint(3.4 * np.sqrt(tree.weight[nodes] / tree.weight[0])).clip(1)
            for width in np.unique(widths).tolist():
                self._link(painter, nodes[widths == width], pixels, pen(colours.faint, width))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

        # Leaves are all cards or all dots, as a mixture would seem to mean something.
        room = self._room(in_view, pixels)[present] * (tree.asks[nodes] | (pitch[0] >= _LEAF_PITCH))
        cards = self._cards(nodes, room) if pitch[1] >= _CARD_PITCH else {}
        if self.folds:
            cards = dict.fromkeys(nodes.tolist(), pitch[0] - 6)
        if not crowded:
            dots = nodes[~np.isin(nodes, list(cards))]
            self._draw_dots(painter, dots, pixels, float(np.clip(round(pitch.min() / 3), 2, 5)))
        for node in (*marked[-1:], *lit):  # these are named even without room, on top of the others
            cards[node] = cards.pop(node, ROOMY[0])
        for node, width in cards.items():
            self._draw_card(painter, node, pixels[node], width, pitch[1], node in lit, node in marked)
        asking = [node for node in cards if tree.asks[node]]
        if self.folds:
            for node in asking:
                self._draw_fold(painter, node, pixels[node])
        self._draw_answers(painter, nodes, pixels, pitch)
        self._draw_zoom(painter, area)

    def _draw_answers(self, painter: QPainter, nodes: Ints, pixels: Floats, pitch: Floats) -> None:
        """The answers on the links: all of them in a tree that folds or has labels, and otherwise the root's."""
        assert self.shown is not None
        shown, colours = self.shown, theme()
        if self.folds or (shown.tree.branches is not None and pitch[0] >= _LEAF_PITCH and pitch[1] >= 40):
            answers = cache(shown.answers_below)
            for child in nodes[nodes > 0].tolist():
                parent = int(shown.tree.parent[child])
                self._draw_answer(painter, answers(parent)[child], pixels[parent], pixels[child], pitch)
        elif shown.tree.asks[0] and not shown.tree.has_labels(0) and pitch[1] >= 28:
            for side, (child, word) in enumerate(shown.answers_below(0).items()):
                x, y = (pixels[0] + pixels[child]) / 2
                aside, lift = (26, 8) if abs(x - pixels[0, 0]) > 40 else (36, 4 if pitch[1] >= _TALL_PITCH else 14)
                if y - lift < pixels[0, 1] + 20:  # level with the root's card
                    card = min(_metrics(12).horizontalAdvance(shown.label(0)) + 12, ROOMY[0])
                    aside = max(aside, round(card / 2 + 14 - abs(x - pixels[0, 0])))
                write(painter, around(x + (aside if side else -aside), y - lift, 30), word, colours.muted, 11)

    def _draw_answer(self, painter: QPainter, text: str, parent: Floats, child: Floats, pitch: Floats) -> None:
        x, y = parent + (child - parent) * 0.57
        chip = around(x, y, min(_metrics(11).horizontalAdvance(text) + 8, 0.57 * pitch[0] + 24), 14)
        box(painter, chip, theme().card)
        write(painter, chip, text, theme().muted, 11)

    def _draw_fold(self, painter: QPainter, node: int, pixel: Floats) -> None:
        """The button under a question. A folded one says how many leaves it hides."""
        assert self.shown is not None
        colours, is_open = theme(), self.outline.tree.asks[node]
        text = "−" if is_open else f"+ {counted(self.shown.tree.leaf_counts[node], 'leaf', 'leaves')}"
        rect = around(
            pixel[0],
            pixel[1] + (25 if is_open else 28),
            _metrics(11).horizontalAdvance(text) + 12,
            12 if is_open else 18,
        )
        box(painter, rect, colours.card if is_open else colours.chosen, pen(colours.border), 6)
        write(painter, rect, text, colours.muted if is_open else colours.ink, 11)
        tip = "Fold this branch" if is_open else "Unfold this branch"
        self.hotspots.append(Hotspot(rect.adjusted(-4, -1, 4, 4), None, partial(self.toggle, node), tip))

    def _link(self, painter: QPainter, children: Ints, pixels: Floats, stroke: QPen) -> None:
        assert self.shown is not None
        children = children[children > 0][:: 1 + len(children) // _MOST_LINES]
        segments(painter, pixels[self.shown.whole.parent[children]], pixels[children], stroke)

    def _cards(self, nodes: Ints, room: Floats) -> dict[int, float]:
        """The nodes whose words fit, and how wide each may be. Only a long name is ever shortened."""
        assert self.shown is not None
        roomy, metrics, label = np.flatnonzero(room >= _LEAST_WIDTH)[:_MOST_CARDS], _metrics(10), self.shown.label
        return {
            node: width - 3
            for node, width in zip(nodes[roomy].tolist(), room[roomy].tolist(), strict=True)
            if width >= min(metrics.horizontalAdvance(label(node)) + 9, 100)
        }

    def _colour(self, shade: int) -> str:
        assert self.shown is not None
        return class_colour(shade) if len(self.shown.class_ids) else signed_colour(shade)

    def _room(self, nodes: Ints, pixels: Floats) -> Floats:
        """How wide each node can be without touching its neighbours or the sides."""
        assert self.shown is not None
        (x, y), asks = pixels[nodes].T, self.shown.whole.asks[nodes] * 1.0
        gaps = np.where(np.diff(y) == 0, np.diff(x), 2 * ROOMY[0])
        # A question is longer than an answer, so it takes more of the gap between them.
        lean = np.diff(asks) * np.clip(ROOMY[0] - gaps, 0, 0.35 * gaps)
        room = np.minimum(np.append(gaps - lean, ROOMY[0]), np.append(ROOMY[0], gaps + lean)).clip(max=ROOMY[0])
        return room if self.zoom > 1 else np.minimum(room, 2 * np.minimum(x, self.room[0] - x))

    def _draw_dots(self, painter: QPainter, nodes: Ints, pixels: Floats, radius: float) -> None:
        assert self.shown is not None
        asks, colours = self.shown.tree.asks[nodes], theme()
        stamp(painter, pixels[nodes[asks]], CIRCLE, radius * 0.8, colours.card, colours.muted)
        leaves, shades = pixels[nodes[~asks]], self.shown.colours(nodes[~asks])
        if len(self.shown.class_ids):
            draw_points(painter, leaves, shades, radius=radius)
            return
        for shade in (0, 1):
            stamp(painter, leaves[shades == shade], CIRCLE, radius, self._colour(shade), colours.card)

    def _draw_card(
        self, painter: QPainter, node: int, pixel: Floats, room: float, pitch: float, lit: bool, marked: bool
    ) -> None:
        assert self.shown is not None
        shown, colours, asks, answers = self.shown, theme(), self.shown.tree.asks[node], self.shown.answers[node]
        text, tall = shown.label(node), pitch >= _TALL_PITCH and room >= 70
        sizes = range(16 if room > 150 else 14, 10, -1) if self.folds else (12, 11) if tall else (11,)
        size = next((s for s in sizes if _metrics(s).horizontalAdvance(text) + 6 <= room), 10)
        text = _metrics(size).elidedText(text, Qt.TextElideMode.ElideMiddle, room - 4)
        words = max(_metrics(size).horizontalAdvance(text), _metrics(10).horizontalAdvance(shown.size(node)) * tall)
        width = min(room, max(words + (18 if self.folds else 12), 26))
        rect = around(round(pixel[0]), round(pixel[1]), round(width), 36 if tall else 22 if pitch > 28 else 18)
        colour = self._colour(int(shown.colours(np.array([node]))[0]))
        sure = answers.max() if len(shown.class_ids) else min(abs(answers[0] - shown.neutral) / shown.reach, 1)
        if lit:
            box(painter, rect.adjusted(-4, -4, 4, 4), colours.glow, radius=9)
        fill = (
            (colours.result if marked else colours.card)
            if asks
            else tint(colour, colours.card, round(0.05 + 0.3 * sure, 2))
        )
        edge = pen(colours.ink, 1.5) if marked else pen(colours.faint if asks else colour)
        box(painter, rect, fill, edge, 4 if asks else 10)
        bar = 3 if asks and len(shown.class_ids) else 0
        write(
            painter,
            QRectF(rect.left(), rect.top(), rect.width(), (21 if tall else rect.height() - bar)),
            text,
            size=size,
        )
        if tall:
            write(painter, rect.adjusted(0, 17, 0, -2 - bar), shown.size(node), colours.muted, 10)
        left = rect.left() + 3
        for label in np.flatnonzero(answers).tolist() if bar else ():
            length = answers[label] * (rect.width() - 6)
            painter.fillRect(QRectF(left, rect.bottom() - 4.5, length, bar), class_colour(shown.class_ids[label]))
            left += length
        self.hotspots.append(Hotspot(rect, node_mark(node)))

    def _draw_zoom(self, painter: QPainter, area: QRectF) -> None:
        closest, colours = self.closest_zoom(), theme()
        buttons: list[tuple[str, Callable[[], None], str, bool]] = []
        if closest > 1:
            buttons.append(("+", partial(self.zoom_by, 2), "Zoom in", self.zoom < closest))
        if self.is_moved and self.folds:
            buttons.append(("Top", self.fit, "Show only the top levels", True))
        elif self.is_moved:
            buttons += [
                ("−", partial(self.zoom_by, -2), "Zoom out", True),
                ("Fit", self.fit, "Show the whole tree", True),
            ]
        outline = self.outline
        left = 1.5 if outline.across[0] > 0.55 * (outline.slots[0] - 1) else area.right() - 28.5  # clear of the root
        for place, (text, action, tip, enabled) in enumerate(buttons):
            rect = QRectF(left, 3.5 + 24 * place, 27, 22)
            box(painter, rect, colours.card, pen(colours.border), 6)
            write(painter, rect, text, colours.ink if enabled else colours.faint, 14 if len(text) == 1 else 11)
            self.hotspots.append(Hotspot(rect, None, action, tip))
