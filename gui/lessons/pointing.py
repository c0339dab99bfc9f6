"""Rings round the real controls that a page speaks of."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPaintEvent, QRegion
from PySide6.QtWidgets import QScrollArea, QWidget

from gui.drawing.strokes import box, pen, smooth_painter
from gui.tab.learner_tab import LearnerTab
from gui.tab.panels.settings_strip import SettingsStrip
from gui.tab.window import TabWindow
from gui.widgets.theme import theme

_MARGIN, _BAND = 4, 6  # pixels


def controls_of(tab: LearnerTab) -> dict[str, QWidget]:
    """By the names in `engine.lessons.lesson.CONTROLS`, and those of presets and settings."""
    bar, data, canvas = tab.transport, tab.data, tab.canvas_card
    return {
        **data.presets,
        **tab.form.rows,
        "play": bar.play,
        "forward": bar.forward,
        "back": bar.back,
        "start": bar.to_start,
        "end": bar.to_end,
        "scrubber": bar.scrubber,
        "step_by": bar.units,
        "longer": bar.longer,
        "method": tab.form.method,
        "canvas": canvas,
        "tools": canvas.tools,
        "classes": canvas.classes,
        "arithmetic": tab.step,
        "inside": tab.inside,
        "views": tab.inside.chooser,
        "chart": tab.progress,
        "judge": tab.judge_button,
        "size": data.points,
        "noise": data.noise,
        "test_share": data.share,
        "seed": data.seed,
        "truth": data.truth,
    } | _projected_controls(tab)


def _projected_controls(tab: LearnerTab) -> dict[str, QWidget]:
    """The controls that stand in for the side panel's while the projector has put it away."""
    strip = tab.findChild(SettingsStrip)
    if strip is None or not strip.isVisible() or tab.data.isVisible():
        return {}
    others = {"method": strip.method, "judge": strip.judge, "truth": strip.all}
    return {**dict.fromkeys(tab.data.presets, strip.presets), **strip.dials, **others}


class Ring(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def surround(self, area: QRect) -> None:
        area = area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        if area != self.geometry() or not self.isVisible():
            self.setGeometry(area)
            # With a hole in it, it is not painted again with every frame of a plot inside.
            self.setMask(QRegion(self.rect()).subtracted(QRegion(self.rect().adjusted(_BAND, _BAND, -_BAND, -_BAND))))
            self.show()
            self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            box(painter, QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), None, pen(theme().test, 2.5), 9)


class ControlPointer(QObject):
    def __init__(self, window: TabWindow) -> None:
        super().__init__(window)
        self._window = window
        self.names: Sequence[str] = ()
        self.rings: list[Ring] = []
        self._tab = ""
        self._reveals_left = 0
        # Splitters, scroll bars and folds all move controls, so their places are simply looked up again.
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self.follow)

    def point_at(self, names: Sequence[str], tab: str = "") -> None:
        if (names, tab) != (self.names, self._tab):
            self.names, self._tab, self._reveals_left = names, tab, 3  # a new tab takes a moment to lay itself out
            if names:
                self._timer.start()
            else:
                self._timer.stop()
            self.follow()

    def follow(self) -> None:
        window = self._window
        if self._reveals_left and not window.document.screen and window.document.tab == self._tab:
            controls = controls_of(window.tab)
            window.tab.show_settings_for(controls[name] for name in self.names if name in controls)
        areas = [area for area in map(self._area, self.names) if not area.isEmpty()]
        self._reveals_left = max(self._reveals_left - 1, 0)
        self.rings += [Ring(self._window) for _ in areas[len(self.rings) :]]
        for ring, area in zip(self.rings, areas, strict=False):
            ring.surround(area)
        for ring in self.rings[len(areas) :]:
            ring.hide()

    def _area(self, name: str) -> QRect:
        window = self._window
        for bar in (window.tab_bar, window.screen_bar):
            if name in bar.names:
                area = bar.tabRect(bar.names.index(name)).intersected(bar.rect()).adjusted(4, 8, -4, -8)
                return area.translated(bar.mapTo(window, QPoint()))
        if window.document.screen or window.document.tab != self._tab:
            return QRect()
        control = controls_of(window.tab).get(name)
        if control is None:
            return QRect()
        if self._reveals_left:
            self._reveal(name, control)
        if not control.isVisible():
            return QRect()
        area, parent = QRect(control.mapTo(window, QPoint()), control.size()), control.parentWidget()
        while parent:  # a part may be scrolled out of sight
            area, parent = area & QRect(parent.mapTo(window, QPoint()), parent.size()), parent.parentWidget()
        return area

    def _reveal(self, name: str, control: QWidget) -> None:
        tab = self._window.tab
        if name in tab.form.rows and tab.form.rows[name].setting.rare:
            tab.form.more.setChecked(True)
        if tab.data.isAncestorOf(control):
            tab.data.heading.setChecked(True)
        for area in tab.findChildren(QScrollArea):
            if area.isAncestorOf(control):
                area.ensureWidgetVisible(control, 0, 40)
