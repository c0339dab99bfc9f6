"""The cost around a run's path, and those of any kept runs, for a learner that moves a vector of weights."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from engine.arrays import Floats
from engine.explain.notation import amount, figure
from engine.pictures.landscape import LandscapePosition, RunPosition, walk
from engine.pictures.penalty import PenaltyTerrain, has_penalty_picture
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import draw_star
from gui.drawing.plot import Plot
from gui.drawing.runs import draw_run_marker, run_colour
from gui.drawing.strokes import arrow, box, disc, pen, point, polyline, write
from gui.tab.context import TabContext
from gui.tab.cost_marks import Labels, draw_path, draw_penalty, draw_terrain, near_pixels
from gui.tab.kept_runs import WHOLE_COST, KeptRuns
from gui.tab.run_key import ShownRun, draw_key, key_columns, remover_of
from gui.tab.switches import Switch
from gui.tab.view import Page
from gui.widgets.basics import holder, row
from gui.widgets.theme import font, magnification, theme, translucent

_ARROW = 46  # pixels
_ROOM_FOR_LABELS = 170  # pixels of height; in less, they would hide the paths, and the key has to do
_ENOUGH_ROOM, _MOST_SCALE = (600, 215), 1.5  # in a larger plot, lines and type are magnified


class CostPage(Plot, Page):
    id = "cost"
    title = "Cost"
    marks_best = False  # whether a star marks the lowest cost so far

    def __init__(self, context: TabContext) -> None:
        super().__init__(self.title)
        self._context = context
        self.walk: LandscapePosition | None = None
        self.runs: list[ShownRun] = []  # empty unless some are kept
        self.key_rows: list[QRectF] = []  # as last drawn, one for each of those
        self._attempt = 0
        self._pointed: int | None = None  # a row of the key
        self.kept = KeptRuns(context)
        self.whole_cost = Switch(context, WHOLE_COST, "Whole J", "Contours of the error plus the penalty.")
        self.offer = holder(row(self.whole_cost, self.kept, spacing=10))
        self.whole_cost.hide()
        self.box.setAspectLocked(True)  # so that the gradient crosses the contours at a right angle
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.box.sigResized.connect(self._reframe)
        self._ground = self.add_layer(self._draw_ground, cached=True)
        self._paths = self.add_layer(self._draw_paths)

    @property
    def _scale(self) -> float:
        return min(magnification(self.area.width(), self.area.height(), _ENOUGH_ROOM), _MOST_SCALE)

    def _reframe(self) -> None:
        if self.isVisible():
            self._context.player.refresh()

    def probes(self) -> list[Probe]:
        area, kept = self.area, self.kept
        key = sum(key_columns(kept.names, area, self._scale)) if kept.ways else 0.0
        aspect, covered = round(area.width() / area.height(), 1), round(min(key / area.width(), 0.5), 2)
        return [Probe(walk, (aspect, kept.learners, covered, self.whole_cost.isChecked(), self._attempt))]

    def show_picture(self, picture: Picture | None) -> None:
        found = picture.answer(walk) if picture else None
        if picture:
            self.whole_cost.setVisible(has_penalty_picture(picture.step.run))
        if found is None and picture is not None:
            self._paths.update()
            return  # the old landscape stays until the new one is ready
        new_ground = not (found and self.walk and found.landscape is self.walk.landscape)
        new_ground = new_ground or bool(found and self.walk and found.own.whole is not self.walk.own.whole)
        self.walk, self.runs = found, self.kept.shown(found) if found else []
        if found:
            self._attempt += any(run.behind for run, _ in self._drawn())
            self.hint = f"{found.landscape.caption} Click to start there."
            if found.own.ending and any(not run.ending for run, _ in self._drawn()):
                self.hint = f"To play on, click a longer run's name. {self.hint}"
            self.set_titles(*found.landscape.titles)
            self.show_range(found.landscape.viewport)
        (self._ground if new_ground else self._paths).update()

    def _drawn(self) -> list[tuple[RunPosition, int]]:
        """Each run that has a path, with its style. Noisy paths lie under the others, and the one pointed at on top."""
        assert self.walk is not None
        runs = [(i, run.found, run.style) for i, run in enumerate(self.runs) if isinstance(run.found, RunPosition)]
        runs.sort(key=lambda each: (each[0] == self._pointed, not each[1].takes_batches))
        return [(found, style) for _, found, style in runs] or [(self.walk.own, 0)]

    def _draw_ground(self, painter: QPainter) -> None:
        if not self.walk:
            return
        terrain = self.walk.landscape
        draw_terrain(painter, self, terrain, self._scale)
        if isinstance(terrain, PenaltyTerrain):
            draw_penalty(painter, self, terrain, self._scale)
        elif not self.runs:
            polyline(painter, near_pixels(self, self.walk.own.whole), pen(translucent(run_colour(0), 0.3)))

    def _draw_paths(self, painter: QPainter) -> None:
        colours, picture, found, scale = theme(), self.picture, self.walk, self._scale
        self.key_rows = []
        if not (found and picture and picture.answer(walk)):
            painter.fillRect(self.area, translucent(colours.card, 0.5))
            if picture and not found:
                write(painter, self.area, "The surface appears once the run's path is known.", colours.muted)
            return
        drawn, pointed = self._drawn(), self._pointed_run()
        for run, style in drawn:
            if found.own.ending and not run.ending:  # the playhead can go no further, but this run does
                polyline(painter, near_pixels(self, run.whole), pen(translucent(run_colour(style), 0.4)))
            painter.setOpacity(0.25 if pointed and pointed.found is not run else 1)
            draw_path(painter, self, run, run_colour(style), scale)
        painter.setOpacity(1)
        start = near_pixels(self, found.own.whole[0])
        disc(painter, point(start), 4 * scale, colours.card, pen(colours.ink, 1.5 * scale))
        notes = self._draw_own_marks(painter, found) if not self.runs else [self._note_on_runs(found)]
        for run, style in drawn:
            draw_run_marker(painter, near_pixels(self, run.path.head), style, 5.5 * scale)

        labels = Labels(painter, self.area, scale)
        if self.runs:
            self.key_rows = draw_key(painter, self.runs, found.cost_name, self.area, scale)
            labels.taken += self.key_rows
        labels.keep_clear_of(near_pixels(self, np.array([run.path.head for run, _ in drawn])))
        self._draw_labels(labels, found)
        self._draw_notes(painter, notes, at_foot=bool(self.runs))
        if not self.runs and len(found.own.path.lead_in) > 1:
            self._draw_notes(painter, ["bold: every step; thin: samples"], at_foot=True)

    def _draw_labels(self, labels: Labels, found: LandscapePosition) -> None:
        terrain = found.landscape
        if isinstance(terrain, PenaltyTerrain):
            points = [each for each in (terrain.solution, terrain.unpenalised) if each is not None]
            labels.keep_clear_of(near_pixels(self, np.array(points)))
            weights = ", ".join(figure(weight, 3) for weight in terrain.solution)
            labels.write(near_pixels(self, terrain.solution), f"{terrain.name} ({weights})", theme().ink)
            if terrain.unpenalised is not None:
                labels.write(near_pixels(self, terrain.unpenalised), terrain.surface.unpenalised_name, theme().ink)
        for run in self.runs if self.area.height() > _ROOM_FOR_LABELS else ():
            if isinstance(run.found, RunPosition):
                labels.write(near_pixels(self, run.found.path.head), run.name, run_colour(run.style))

    def _draw_own_marks(self, painter: QPainter, found: LandscapePosition) -> list[str]:
        """The star and the arrow of a run that is alone. Returns the notes that explain them."""
        colours, scale, head = theme(), self._scale, near_pixels(self, found.own.path.head)
        notes = [f"{found.cost_name} here: {amount(found.own.cost)}"]
        if self.marks_best:
            draw_star(painter, near_pixels(self, found.best[None]), 8 * scale)
            notes.append(f"star, the best so far: {amount(found.losses.min())}")
        downhill = found.downhill
        if downhill is not None and np.hypot(*downhill) > 0:
            tip = head + downhill * (1, -1) / np.hypot(*downhill) * _ARROW * scale
            arrow(painter, head, tip, colours.ink, 2 * scale)
            whose = f"the gradient of a batch of {found.batch:,}" if found.batch else "the gradient"
            notes.append(f"arrow: minus {whose}")
        if isinstance(found.landscape, PenaltyTerrain) and found.landscape.unpenalised is None:
            notes.append("without the penalty, no one pair of weights is best")
        return notes

    def _note_on_runs(self, found: LandscapePosition) -> str:
        pointed, epoch = self._pointed_run(), f"Epoch {figure(found.own.epoch)}"
        if pointed:
            if isinstance(pointed.found, str):
                return pointed.found
            if pointed.found.ending in ("converged", "diverged"):
                return f"{pointed.name} {pointed.found.ending} at epoch {figure(pointed.found.epoch)}"
        if any(run.behind for run, _ in self._drawn()):
            return f"{epoch}: some runs are still catching up"
        return f"{epoch} of every run"

    def _draw_notes(self, painter: QPainter, notes: list[str], at_foot: bool) -> None:
        size, area = round(11 * self._scale), self.area
        for line, note in enumerate(notes):
            top = area.height() - 3 - 1.4 * size * (line + 1) if at_foot else 3 + 1.4 * size * line
            width = min(QFontMetricsF(font(size)).horizontalAdvance(note) + size, area.width() - 6)
            rect = QRectF(area.width() - width - 3, top, width, 1.4 * size)
            box(painter, rect, translucent(theme().card, 0.7))
            write(painter, rect, note, size=size)

    def _pointed_run(self) -> ShownRun | None:
        return self.runs[self._pointed] if self._pointed is not None and self._pointed < len(self.runs) else None

    def _row_at(self, pixel: Floats) -> int | None:
        rows = self.key_rows[: len(self.runs)]
        return next((i for i, rect in enumerate(rows) if rect.contains(point(pixel))), None)

    def stops(self) -> list[QRectF]:
        return [part for rect in self.key_rows for part in (rect, remover_of(rect))]

    def hovered(self, pixel: Floats | None) -> None:
        pointed = None if pixel is None else self._row_at(pixel)
        if pointed != self._pointed:
            self._pointed = pointed
            shape = Qt.CursorShape.CrossCursor if pointed is None else Qt.CursorShape.PointingHandCursor
            self.viewport().setCursor(shape)
            self._paths.update()

    def pressed(self, pixel: Floats, button: Qt.MouseButton) -> None:
        line = self._row_at(pixel)
        if line is not None:
            run = self.runs[line]
            if run.way is not None and remover_of(self.key_rows[line]).contains(point(pixel)):
                self.kept.remove(run.way)
            elif run.way is not None and isinstance(run.found, RunPosition):
                self.kept.follow(run.way)
        elif self.picture and self.walk and self.picture.answer(walk) and self.area.contains(point(pixel)):
            parameters = self.walk.landscape.parameters_at(self.to_places(pixel))
            self._context.continue_from("Start from here", self.picture, parameters)


class WeightSpacePage(CostPage):
    """For a rule that does not follow the gradient, so that its last weights need not be its best."""

    id = "weight_space"
    title = "Weight space"
    marks_best = True
