"""The priors, and a panel an input: bells over the training rows' histograms, or bars for a category."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.explain.notation import figure, percent
from engine.learners.bayes.pictures import CategoryProfile, NumberProfile, Profile, profiles
from engine.pictures.why import why
from engine.playback.frames import Picture, Probe
from gui.drawing.diagram import Diagram, Hotspot
from gui.drawing.layer import exporting
from gui.drawing.markers import draw_class
from gui.drawing.plot import Axis
from gui.drawing.strokes import LEFT, RIGHT, around, box, disc, pen, point, polyline, tint, write
from gui.learners.bayes.shapes import CROWD, distance_to, draw_outline, fill_outline, is_lit
from gui.tab.context import TabContext
from gui.tab.view import Page
from gui.widgets.theme import class_colour, theme, translucent

PANELS = 4
_PRIORS, _TITLE, _TICKS, _PAGER, _GAP = 32, 20, 17, 140, 16  # pixels
_MOST_HISTOGRAMS = 4
_MARKED_BAR = 8  # pixels wide


class LikelihoodsPage(Diagram, Page):
    id = "likelihoods"
    title = "Likelihoods"
    hint = "Behind each bell is a histogram of its class's training rows."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Likelihoods", context.spotlight)
        self._context = context
        self._page: int | None = None  # turned to by hand; a step turns back to its own input
        self._step = 0
        self._ruler = Axis("bottom")  # never shown: it only chooses the ticks
        self.bells: list[tuple[Hotspot, Floats]] = []

    @property
    def shown(self) -> list[Profile]:
        return (self.picture.answer(profiles) if self.picture else None) or []

    def probes(self) -> list[Probe]:
        return [Probe(profiles, (self._page, PANELS))]

    def show_picture(self, picture: Picture | None) -> None:
        if picture and picture.step.index != self._step:
            self._step = picture.step.index
            if self._page is not None:
                self._turn_to(None)
        self.redraw()

    def _turn_to(self, page: int | None) -> None:
        self._page = page
        self._context.player.refresh()

    def _spot(self, rect: QRectF, mark: Mark, tip: str) -> Hotspot:
        return Hotspot(rect, mark, partial(self.spotlight.select, mark), tip)

    def hotspot_at(self, pixel: Floats) -> Hotspot | None:
        near = [(distance_to(line, pixel), spot) for spot, line in self.bells if spot.rect.contains(point(pixel))]
        gap, spot = min(near, key=lambda pair: pair[0], default=(np.inf, None))
        return spot if gap < 10 else super().hotspot_at(pixel)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        self.bells = []
        picture, shown = self.picture, self.shown
        if not (picture and shown):
            return
        names = picture.step.model.schema.preparation.names
        paged = len(names) > PANELS
        self._draw_priors(painter, picture, QRectF(0, 5, area.width() - _PAGER * paged, 22))
        if paged:
            self._draw_pager(painter, QRectF(area.width() - _PAGER + 8, 5, _PAGER - 8, 22), len(names))
        across, down = 1 + (len(names) > 2), min(len(names), 2)
        width, height = (area.width() + _GAP) / across - _GAP, (area.height() - _PRIORS) / down
        for slot, profile in enumerate(shown):
            line, place = divmod(slot, across)
            panel = QRectF(place * (width + _GAP), _PRIORS + line * height, width, height)
            plot = panel.adjusted(0, _TITLE, 0, -_TICKS)
            learned = profile.source < len(picture.step.model.likelihoods)
            title = QRectF(panel.left(), panel.top() + 2, width, _TITLE - 2)
            self._draw_title(painter, title, picture, profile, learned)
            painter.save()
            painter.setClipRect(panel)
            if isinstance(profile, CategoryProfile):
                self._draw_bars(painter, plot, picture, profile, learned)
            else:
                self._draw_bells(painter, plot, picture, profile, learned)
            painter.restore()
            painter.fillRect(QRectF(plot.left(), round(plot.bottom()), width, 1), theme().faint)

    def _draw_priors(self, painter: QPainter, picture: Picture, rect: QRectF) -> None:
        model, class_ids = picture.step.model, picture.step.run.problem.class_ids
        write(painter, rect, "Priors", theme().ink if picture.step.index else theme().muted, align=LEFT, bold=True)
        left, whole = rect.left() + 48, rect.width() - 48
        for label, prior in enumerate(model.priors.tolist()):
            part, mark = QRectF(left, rect.top(), max(prior * whole - 1.5, 1), rect.height()), Mark("class", label)
            name, colour = model.class_name(label), class_colour(class_ids[label])
            fill = (
                theme().glow
                if self.spotlight.lights(mark)
                else tint(colour, theme().card, 0.4 if picture.step.index else 0.15)
            )
            box(painter, part, fill, radius=3)
            if part.width() > 16:
                write(
                    painter, part, f"{name}: {percent(prior)}" if part.width() > 56 + 6 * len(name) else name, size=11
                )
            self.hotspots.append(self._spot(part, mark, f"P({name}) = {figure(prior)}"))
            left += prior * whole

    def _draw_pager(self, painter: QPainter, rect: QRectF, count: int) -> None:
        first, last = self.shown[0].source, self.shown[-1].source
        span = f"{first + 1}–{last + 1}" if last > first else str(first + 1)
        write(painter, rect.adjusted(22, 0, -22, 0), f"{span} of {count:,}", theme().muted, 11)
        for sign, x, turn, tip in (
            ("‹", rect.left() + 11, -1, "Earlier inputs"),
            ("›", rect.right() - 11, 1, "Later inputs"),
        ):
            button, page = around(x, rect.center().y(), 22, 22), (first // PANELS + turn) % -(-count // PANELS)
            if not exporting():
                box(painter, button, theme().chosen)
                write(painter, button.translated(0, -1), sign, size=15)
            self.hotspots.append(Hotspot(button, action=partial(self._turn_to, page), tip=tip))

    def _draw_title(self, painter: QPainter, rect: QRectF, picture: Picture, profile: Profile, learned: bool) -> None:
        colours, name = theme(), picture.step.model.schema.preparation.names[profile.source]
        note = "" if learned else "to come"
        if learned and isinstance(profile, CategoryProfile) and profile.left_out:
            note = f"{profile.left_out:,} more levels"
        elif Mark("input", profile.source) in picture.explanation.highlights:
            note = "this step"
        title = f"p({name} | class)" if 7.5 * (len(name) + 18) < rect.width() else name
        room = rect.adjusted(0, 0, -6.5 * len(note), 0)
        write(painter, room, title, colours.ink if learned else colours.muted, align=LEFT, bold=True)
        write(painter, rect, note, colours.muted, 11, RIGHT)

    def _queries(self, picture: Picture) -> list[Floats]:
        """The prepared row to read the likelihoods at: the place of "Why?", or else the point pointed at."""
        dataset, answer = picture.job.dataset, picture.answer(why)
        rows = [row for row in self.spotlight.lit("row") if isinstance(row, int) and row < len(dataset)]
        if answer:
            return [answer.prepared]
        return list(picture.step.model.prepare(dataset.inputs.take(rows[:1]))) if rows else []

    def _draw_bells(
        self, painter: QPainter, plot: QRectF, picture: Picture, profile: NumberProfile, learned: bool
    ) -> None:
        curves, colours, class_ids = profile.curves, theme(), picture.step.run.problem.class_ids
        if curves is None:
            write(painter, plot, f"Always {figure(profile.low)}, so left out.", colours.muted)
            return

        def pixels(values: Floats, heights: Floats) -> Floats:
            shares = (values - profile.low) / (profile.high - profile.low)
            return np.column_stack([plot.left() + shares * plot.width(), plot.bottom() - heights * (plot.height() - 3)])

        self._ruler.show_as(None, picture.step.model.schema.preparation.features[profile.column].is_date)
        for spacing, ticks in self._ruler.tickValues(profile.low, profile.high, 1.3 * plot.width()):
            texts = self._ruler.tickStrings(ticks, 1, spacing)
            for (x, y), text in zip(pixels(np.array(ticks), np.zeros(len(ticks))), texts, strict=True):
                if plot.left() + 3.5 * len(text) < x < plot.right() - 3.5 * len(text):
                    painter.fillRect(QRectF(round(x), y, 1, 3), colours.faint)
                    write(painter, around(x, y + 10, 110, 14), text, colours.muted, 11)
        for label, histogram in enumerate(profile.histograms):
            if len(class_ids) <= _MOST_HISTOGRAMS or not learned or is_lit(self.spotlight, profile.source, label):
                outline = pixels(profile.edges.repeat(2), np.pad(histogram.repeat(2), 1))
                fill_outline(painter, outline, translucent(class_colour(class_ids[label]), 0.22))
        if not learned:
            return
        for label, class_id in enumerate(class_ids):
            line, mark = (
                pixels(curves.values[label], curves.heights[label]),
                Mark("likelihood", (profile.source, label)),
            )
            draw_outline(
                painter, line, class_id, is_lit(self.spotlight, profile.source, label), 1 + (len(class_ids) <= CROWD)
            )
            if len(class_ids) <= CROWD:
                draw_class(painter, line[line[:, 1].argmin()], class_id)
            mean, deviation = figure(curves.bells.means[label]), figure(curves.bells.deviations[label])
            tip = f"{picture.step.model.class_name(label)}: μ={mean}, σ={deviation}"
            self.bells.append((self._spot(plot, mark, tip), line))
        for query in self._queries(picture):
            value = float(query[profile.column])
            dots = np.clip(pixels(np.full(len(class_ids), value), curves.heights_at(value)), -99, 20_000)
            polyline(
                painter,
                np.array([[dots[0, 0], plot.top()], [dots[0, 0], plot.bottom()]]),
                pen(colours.ink, dashed=True),
            )
            for dot, class_id in zip(dots, class_ids, strict=True):
                disc(painter, point(dot), 4, class_colour(class_id), pen(colours.ink, 1.2))

    def _draw_bars(
        self, painter: QPainter, plot: QRectF, picture: Picture, profile: CategoryProfile, learned: bool
    ) -> None:
        model, class_ids, colours = picture.step.model, picture.step.run.problem.class_ids, theme()
        slot, queries = plot.width() / len(profile.names), self._queries(picture)
        width = min(0.8 * slot / len(class_ids), 26)
        for level, name in enumerate(profile.names):
            middle = plot.left() + (level + 0.5) * slot
            if learned and any(query[profile.columns[level]] for query in queries):
                box(painter, around(middle, plot.center().y(), slot, plot.height()), colours.result)
            write(painter, around(middle, plot.bottom() + 10, slot - 2, 14), name, colours.muted, 11)
            for label, class_id in enumerate(class_ids):
                rise = profile.heights[label, level] * (plot.height() - 3)
                bar = QRectF(middle + (label - len(class_ids) / 2) * width, plot.bottom() - rise, 0.9 * width, rise)
                if learned and is_lit(self.spotlight, profile.source, label):
                    painter.fillRect(bar.adjusted(-2, -3, 2, 0), colours.glow)
                painter.fillRect(bar, tint(class_colour(class_id), colours.card, 0.9 if learned else 0.22))
                if width >= _MARKED_BAR:
                    draw_class(painter, np.array([bar.center().x(), bar.top()]), class_id)
                if learned:
                    tip = f"P({name} | {model.class_name(label)}) = {figure(profile.shares[label, level])}"
                    reach = QRectF(bar.left(), plot.top(), width, plot.height())
                    self.hotspots.append(self._spot(reach, Mark("likelihood", (profile.source, label)), tip))
