"""The priors, and a panel an input: bells over the training rows' histograms, or bars for a category."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QResizeEvent

from engine import NaiveBayes
from engine.arrays import Floats
from engine.explain.expression import Mark
from engine.explain.notation import figure
from engine.learners.bayes.pictures import CategoryProfile, NumberProfile, Profile, profiles
from engine.pictures.ticks import date_ticks, round_ticks
from engine.pictures.why import why
from engine.playback.frames import Picture, Probe
from gui.drawing.diagram import Hotspot
from gui.drawing.hit_testing import distance_to_line
from gui.drawing.layer import exporting
from gui.drawing.markers import draw_class
from gui.drawing.strokes import LEFT, RIGHT, around, box, disc, pen, point, polyline, tint, write
from gui.learners.bayes.priors import PRIORS_HEIGHT, PriorsPage
from gui.learners.bayes.shapes import CROWD, draw_outline, fill_outline, is_lit
from gui.tab.context import TabContext
from gui.widgets.theme import class_colour, theme, translucent

_TITLE, _TICKS, _PAGER, _GAP = 20, 17, 140, 16  # pixels
_PANEL_WIDTH, _PANEL_HEIGHT = 290, 165  # the least, where there are more than two each way
_LOWEST_PANEL = 64
_ROOMY_PLOT = 190  # pixels high: the bells are labelled with their numbers
_LABELLED_BAR = 34  # pixels wide
_MOST_HISTOGRAMS = 4
_MARKED_BAR = 8  # pixels wide


class LikelihoodsPage(PriorsPage):
    id = "likelihoods"
    title = "Likelihoods"
    hint = "Behind each bell is a histogram of its class's training rows."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Likelihoods", context.spotlight)
        self._context = context
        self._page: int | None = None  # turned to by hand; a step turns back to its own input
        self._step = 0
        self._panels = 4  # on a page
        self.bells: list[tuple[Hotspot, Floats]] = []

    @property
    def shown(self) -> list[Profile]:
        return (self.picture.answer(profiles) if self.picture else None) or []

    def suits(self, context: TabContext) -> bool:
        return isinstance(context.learner, NaiveBayes) and not context.learner.counts_words

    def probes(self) -> list[Probe]:
        return [Probe(profiles, (self._page, self._panels))]

    @property
    def _most_panels(self) -> tuple[int, int]:
        """Across and down."""
        width, height = self.room
        height -= PRIORS_HEIGHT
        return max(width // _PANEL_WIDTH, 2), max(height // _PANEL_HEIGHT, 2) if height >= 2 * _LOWEST_PANEL else 1

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None and (panels := math.prod(self._most_panels)) != self._panels:
            self._panels = panels
            self._turn_to(None)

    def show_picture(self, picture: Picture | None) -> None:
        if picture and picture.step.index != self._step:
            self._step = picture.step.index
            if self._page is not None:
                self._turn_to(None)
        self.redraw()

    def _turn_to(self, page: int | None) -> None:
        self._page = page
        self._context.player.refresh()

    def hotspot_at(self, pixel: Floats) -> Hotspot | None:
        near = [(distance_to_line(line, pixel), spot) for spot, line in self.bells if spot.rect.contains(point(pixel))]
        gap, spot = min(near, key=lambda pair: pair[0], default=(np.inf, None))
        return spot if gap < 10 else super().hotspot_at(pixel)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        self.bells = []
        picture, shown = self.picture, self.shown
        if not (picture and shown):
            return
        names = picture.step.model.schema.preparation.names
        paged = len(names) > self._panels
        self.draw_priors(painter, picture, area.width() - (_PAGER if paged else 0))
        if paged:
            self._draw_pager(painter, QRectF(area.width() - _PAGER + 8, 5, _PAGER - 8, 22), len(names))
        count = min(len(names), self._panels)
        down = min(math.ceil(math.sqrt(count)), self._most_panels[1])
        across = math.ceil(count / down)
        width, height = (area.width() + _GAP) / across - _GAP, (area.height() - PRIORS_HEIGHT) / down
        for slot, profile in enumerate(shown):
            line, place = divmod(slot, across)
            panel = QRectF(place * (width + _GAP), PRIORS_HEIGHT + line * height, width, height)
            plot = QRectF(panel.left(), panel.top() + _TITLE, width, max(height - _TITLE - _TICKS, 8))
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

    def _draw_pager(self, painter: QPainter, rect: QRectF, count: int) -> None:
        first, last = self.shown[0].source, self.shown[-1].source
        span = f"{first + 1}–{last + 1}" if last > first else str(first + 1)
        write(painter, rect.adjusted(22, 0, -22, 0), f"{span} of {count:,}", theme().muted, 11)
        pages = math.ceil(count / self._panels)
        for sign, x, turn, tip in (
            ("‹", rect.left() + 11, -1, "Earlier inputs"),
            ("›", rect.right() - 11, 1, "Later inputs"),
        ):
            button, page = around(x, rect.center().y(), 22, 22), (first // self._panels + turn) % pages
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
        rows = [row for row in self.spotlight.lit_indices("row") if row < len(dataset)]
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

        if picture.step.model.schema.preparation.features[profile.column].is_date:
            ticks = date_ticks(profile.low, profile.high, plot.width() / 69)
        else:
            ticks = round_ticks(profile.low, profile.high, plot.width() / 61.5)
        for (x, y), text in zip(pixels(np.array(list(ticks)), np.zeros(len(ticks))), ticks.values(), strict=True):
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
            line = pixels(curves.values[label], curves.heights[label])
            mark, lit = Mark("likelihood", (profile.source, label)), is_lit(self.spotlight, profile.source, label)
            draw_outline(painter, line, class_id, lit, 2 if len(class_ids) <= CROWD else 1)
            if len(class_ids) <= CROWD:
                draw_class(painter, line[line[:, 1].argmin()], class_id)
            mean, deviation = figure(curves.bells.means[label]), figure(curves.bells.deviations[label])
            tip = f"{picture.step.model.class_name(label)}: μ={mean}, σ={deviation}"
            if plot.height() >= _ROOMY_PLOT and len(class_ids) <= CROWD:
                key = QRectF(plot.left() + 16, plot.top() + 4 + 18 * label, plot.width() - 16, 18)
                draw_class(painter, np.array([key.left() - 10, key.center().y()]), class_id)
                write(painter, key, tip, align=LEFT)
            self.bells.append((self.selecting(plot, mark, tip), line))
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
        width = min(0.8 * slot / len(class_ids), 26 if plot.height() < _ROOMY_PLOT / 2 else 56)
        labelled = width >= _LABELLED_BAR and plot.height() >= _ROOMY_PLOT / 2
        for level, name in enumerate(profile.names):
            middle = plot.left() + (level + 0.5) * slot
            if learned and any(profile.counts.levels_of(query[None]) == profile.levels[level] for query in queries):
                box(painter, around(middle, plot.center().y(), slot, plot.height()), colours.result)
            write(painter, around(middle, plot.bottom() + 10, slot - 2, 14), name, colours.muted, 11)
            for label, class_id in enumerate(class_ids):
                rise = profile.heights[label, level] * (plot.height() - (22 if labelled else 3))
                bar = QRectF(middle + (label - len(class_ids) / 2) * width, plot.bottom() - rise, 0.9 * width, rise)
                if learned and is_lit(self.spotlight, profile.source, label):
                    painter.fillRect(bar.adjusted(-2, -3, 2, 0), colours.glow)
                painter.fillRect(bar, tint(class_colour(class_id), colours.card, 0.9 if learned else 0.22))
                if width >= _MARKED_BAR:
                    draw_class(painter, np.array([bar.center().x(), bar.top()]), class_id)
                if learned and labelled:
                    share = figure(profile.shares[label, level], 2 if width < 48 else 4)
                    write(painter, around(bar.center().x(), bar.top() - 13, width + 14, 14), share, size=11)
                if learned:
                    tip = f"P({name} | {model.class_name(label)}) = {figure(profile.shares[label, level])}"
                    reach = QRectF(bar.left(), plot.top(), width, plot.height())
                    self.hotspots.append(self.selecting(reach, Mark("likelihood", (profile.source, label)), tip))
