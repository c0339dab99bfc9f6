"""For each class, the words that speak for it most."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine import NaiveBayes
from engine.explain.expression import Mark
from engine.explain.notation import counted, figure
from engine.learners.bayes.pictures import TellingWord, telling_words
from engine.pictures.why import why
from engine.playback.frames import Picture, Probe
from gui.drawing.markers import draw_class
from gui.drawing.strokes import LEFT, RIGHT, box, tint, write
from gui.learners.bayes.priors import PRIORS_HEIGHT, PriorsPage
from gui.tab.context import TabContext
from gui.widgets.theme import class_colour, theme

# In pixels:
_LINE, _TITLE, _GAP, _RATIO = 21, 24, 14, 44
_NARROWEST, _LOWEST = 150, 110  # of a class's list


class WordsPage(PriorsPage):
    id = "words"
    title = "Words"
    enough_room = 900, 460
    hint = "How many times as likely each word is in its class as in the others."

    def __init__(self, context: TabContext) -> None:
        super().__init__("Telling words", context.spotlight)

    def suits(self, context: TabContext) -> bool:
        return isinstance(context.learner, NaiveBayes) and context.learner.counts_words

    def probes(self) -> list[Probe]:
        return [Probe(telling_words)]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        picture = self.picture
        lists = picture.answer(telling_words) if picture else None
        if not (picture and lists):
            return
        self.draw_priors(painter, picture, area.width())
        area = area.adjusted(0, PRIORS_HEIGHT, 0, 0)
        across = min(len(lists), max(int(area.width() + _GAP) // (_NARROWEST + _GAP), 1))
        down = min(math.ceil(len(lists) / across), max(int(area.height()) // _LOWEST, 1))
        if hidden := max(picture.step.run.problem.class_count - across * down, 0):
            note = f"{counted(hidden, 'more class', 'more classes')}: enlarge the card for room."
            write(painter, QRectF(0, area.bottom() - 16, area.width(), 16), note, theme().muted, 11, RIGHT)
            area.adjust(0, 0, 0, -16)
        width, height = (area.width() + _GAP) / across - _GAP, area.height() / down
        # One scale for all classes. A word that only one class has is off that scale, and gets a full bar.
        longest = max((math.log(each.ratio) for words in lists for each in words if each.ratio < math.inf), default=1)
        for label, words in enumerate(lists[: across * down]):
            line, place = divmod(label, across)
            panel = QRectF(place * (width + _GAP), area.top() + line * height, width, height)
            self._draw_class(painter, panel, picture, label, words, 1.15 * longest)

    def _draw_class(
        self, painter: QPainter, panel: QRectF, picture: Picture, label: int, words: list[TellingWord], full: float
    ) -> None:
        colours, class_id = theme(), picture.step.run.problem.class_ids[label]
        name, asked = picture.step.model.class_name(label), picture.answer(why)
        draw_class(painter, np.array([panel.left() + 6, panel.top() + _TITLE / 2]), class_id)
        title = QRectF(panel.left() + 16, panel.top(), panel.width() - 16, _TITLE)
        write(painter, title, name, align=LEFT, bold=True)
        if not words:
            write(painter, title.translated(-16, _TITLE), "No word speaks for it yet.", colours.muted, align=LEFT)
        names = min(0.48 * panel.width(), 170)
        for rank, word in enumerate(words[: int((panel.height() - _TITLE) // _LINE)]):
            line = QRectF(panel.left(), title.bottom() + rank * _LINE, panel.width(), _LINE)
            mark = Mark("likelihood", (word.column, label))
            if self.spotlight.lights(mark):
                box(painter, line, colours.glow)
            elif asked and asked.prepared[word.column] > 0:
                box(painter, line.adjusted(0, 1, 0, -1), colours.result)
            write(painter, QRectF(line.left() + 4, line.top(), names - 8, _LINE), word.name, align=LEFT)
            length = min(math.log(word.ratio) / full, 1) * (line.width() - names - _RATIO)
            bar = QRectF(line.left() + names, line.top() + 4, max(length, 1.5), _LINE - 8)
            box(painter, bar, tint(class_colour(class_id), colours.card, 0.8), radius=2)
            ratio = "only" if word.ratio == math.inf else f"× {figure(word.ratio, 3)}"
            write(painter, QRectF(bar.right() + 5, line.top(), _RATIO, _LINE), ratio, colours.muted, 11, LEFT)
            tip = f"P({word.name} | {name}) = {figure(word.share)}, against {figure(word.elsewhere)} in other classes"
            self.hotspots.append(self.selecting(line, mark, tip))
