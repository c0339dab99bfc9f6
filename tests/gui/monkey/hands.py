"""What the monkey can do.

Mouse events go to the window, so that Qt routes them as it does a person's. In haste they go straight to the widget
under the pointer, with no turn of the event loop, like input that has piled up behind a slow frame.
"""

import re
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QSplitterHandle,
    QTabBar,
    QTableView,
    QWidget,
)

from gui.lessons.parts import PageMarks
from gui.tab.canvas.canvas import Canvas
from gui.tab.panels.formulas import Formulas
from gui.tab.panels.score_label import ScoreLabel
from gui.tab.panels.settings_form import SettingRow
from gui.tab.panels.step_card import StepCard
from gui.tab.panels.steps_table import StepsTable
from gui.tab.working.gaps import GapSheet
from gui.tab.working.reader import Reader
from gui.widgets.theme import theme
from tests.gui.monkey.material import BLOCKS, MILD_TEXT, WILD_TEXT, lay_out
from tests.gui.user import CONTROL, LEFT, PLAIN, drop_file, submenu

Key = Qt.Key
RIGHT, SHIFT = Qt.MouseButton.RightButton, Qt.KeyboardModifier.ShiftModifier
NO_BUTTON = Qt.MouseButton.NoButton
TRANSPORT = [Key.Key_Space, Key.Key_Right, Key.Key_Right, Key.Key_Left, Key.Key_Home, Key.Key_End, Key.Key_PageDown]
KEYS = [Key.Key_Escape, Key.Key_Tab, Key.Key_Backtab, Key.Key_Up, Key.Key_Down, Key.Key_Delete, Key.Key_Return]
STEERING = [Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Return, Key.Key_Plus, Key.Key_Minus]
SHORTCUTS = [
    *[(Key.Key_W, PLAIN), (Key.Key_F, PLAIN)] * 3,
    (Key.Key_F5, PLAIN),
    (Key.Key_B, CONTROL),
    (Key.Key_W, CONTROL | SHIFT),
    (Key.Key_T, CONTROL | SHIFT),
]
PICTURES = (QGraphicsView, Formulas, Reader, StepsTable)
OPENED = (".csv", ".fitscope", ".fitlesson")
MENUS = {"File": 5, "View": 0.5, "Edit": 2}  # weights; a change of theme is slow


def title(action):
    return action.text().replace("&", "").partition("\t")[0]


def front(window):
    """The window, dialog or list that takes input now."""
    dialogs = (each for each in window.children() if isinstance(each, QDialog) and each.isVisible())
    return QApplication.activePopupWidget() or QApplication.activeModalWidget() or next(dialogs, window)


def is_a(widget, class_name):
    return any(kind.__name__ == class_name for kind in type(widget).__mro__)


def showing(root, *kinds):
    found = (each for kind in kinds for each in root.findChildren(kind))
    return [each for each in found if each.isVisible() and each.isEnabled() and each.window() is root.window()]


def live_parts(widget):
    """Small things in a picture that a place at random would miss."""
    if isinstance(widget, Canvas):
        places = [*(handle.place for handle in widget.handles), *widget.context.dataset.coordinates[:3]]
        pixels = [widget.to_pixels(np.array(place, float)) for place in places]
        return [QPointF(*pixel) + widget.corner() for pixel in pixels if (np.abs(pixel) < 5000).all()]
    if isinstance(widget, Reader):
        places = [rect.center() for part, rect in widget.parts() if part.action or part.cells]
        places += [rect.center() for rect in getattr(widget, "gaps", {}).values()]
        return [widget.to_widget(place) / theme().zoom for place in places]
    return [spot.rect.center() for spot in getattr(widget, "hotspots", ())]


class Hands:
    """Each action returns what it did, or None if there was nothing to do it to."""

    def __init__(self, chance, folder: Path, wild):
        """Only `wild` hands make work that may take minutes. All files stay in `folder`."""
        self.chance, self.folder, self.wild = chance, folder, wild
        self.window, self.in_haste = None, False
        self.commands = set()  # those of the main menus that it has given
        self.tried = Counter()
        self.weights = {
            self.click_button: 26,
            self.click_picture: 8,
            self.drag: 7,
            self.hover: 10,
            self.scroll: 3,
            self.transport: 10,
            self.key: 4,
            self.undo: 5,
            self.pick: 5,
            self.type: 4,
            self.steer: 2,
            self.answer: 12,
            self.extreme_setting: 4 * wild,
            self.slide: 4,
            self.click_cell: 3,
            self.fill_cells: 2,
            self.right_click: 1,
            self.shortcut: 3,
            self.change_tab: 3,
            self.command: 3,
            self.bring_file: 0.8,
            self.resize: 0.6,
        }
        self._leaving = self.shortcut, self.change_tab, self.command, self.bring_file, self.resize
        lay_out(folder, chance)

    def face(self):
        top = self.top = self.region = front(self.window)
        if top is not QApplication.activeWindow() and not QApplication.activePopupWidget():
            top.activateWindow()
        return top

    def act(self, region=None):
        """With the name of a widget's class, it keeps to such a widget, if one is in view."""
        top, weights = self.face(), self.weights
        if region and (found := [each for each in (top, *showing(top, QWidget)) if is_a(each, region)]):
            self.region = self.chance.choice(found)
            weights = {action: weight for action, weight in weights.items() if action not in self._leaving}
            weights |= {self.transport: 2, self.undo: 1, self.key: 1}
        if isinstance(top, QFileDialog):
            return self.name_file()
        if isinstance(top, QMenu) and self.chance.random() < 0.6:
            return self.command()
        if top is not self.window and weights is self.weights and self.chance.random() < 0.1:
            return self.press(self.chance.choice([Key.Key_Escape, Key.Key_Return]))
        while not (done := self.chance.choices([*weights], [*weights.values()])[0]()):
            pass
        return done

    # Finding and touching

    def one(self, *kinds):
        document = self.window.document
        return self.fresh(showing(self.region, *kinds), lambda each: (document.screen or document.tab, name(each)))

    def fresh(self, found, key):
        """The less its key has been tried, the likelier, so that what is seldom in view gets its share."""
        if not found:
            return None
        keys = [*map(key, found)]
        [chosen] = self.chance.choices(range(len(found)), [1 / (1 + self.tried[each]) ** 3 for each in keys])
        self.tried[keys[chosen]] += 1
        return found[chosen]

    def spot(self, widget, reach=0.0):
        """A place in the window, up to `reach` of the widget's size outside it."""
        if not reach and (parts := live_parts(widget)) and self.chance.random() < 0.6:
            place = (self.chance.choice(parts) * theme().zoom).toPoint()
            if isinstance(widget, Reader):
                widget.area.ensureVisible(0, place.y())
            return widget.mapTo(self.top, place)
        x, y = (self.chance.uniform(-reach, 1 + reach) for _ in range(2))
        return widget.mapTo(self.top, QPoint(int(x * widget.width()), int(y * widget.height())))

    def inside(self, place):
        return QPoint(min(max(place.x(), 1), self.top.width() - 1), min(max(place.y(), 1), self.top.height() - 1))

    def target_at(self, place):
        """What to send mouse events to, and where its corner is."""
        child = self.top.childAt(self.inside(place)) if self.in_haste else None
        return (child, child.mapTo(self.top, QPoint())) if child else (self.top.windowHandle(), QPoint())

    def click(self, place, modifier=PLAIN, twice=False):
        target, origin = self.target_at(place)
        (QTest.mouseDClick if twice else QTest.mouseClick)(target, LEFT, modifier, self.inside(place) - origin)

    def press(self, key, modifier=PLAIN):
        target = QApplication.focusWidget()
        QTest.keyClick(
            target if target and target.window() is front(self.window) else front(self.window), key, modifier
        )
        if key == Key.Key_Return:  # Qt enters a cell's text by a queued call, and warns if other input gets in first
            QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
        return f"key {key.name} {modifier.name}"

    def stroke(self, widget, button=LEFT):
        places = [self.inside(self.spot(widget, reach)) for reach in (0, 0, 0.3)[: self.chance.randint(2, 3)]]
        done, (target, origin) = f"drag on {name(widget)}", self.target_at(places[0])
        QTest.mousePress(target, button, PLAIN, places[0] - origin)
        for place in places[1:]:
            if self.top is self.window and not self.in_haste and self.chance.random() < 0.2:
                done += f", with {self.chance.choice([self.undo, self.transport])()}"
            QTest.mouseMove(target, place - origin)
        QTest.mouseRelease(target, button, PLAIN, places[-1] - origin)
        return done

    def enter(self, field, text):
        done = f"type {text[:20]!r} in {name(field)}"
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Key.Key_Delete)
        QTest.keyClicks(field, text)
        if self.chance.random() < 0.9:
            self.press(Key.Key_Return)
        return done

    def push(self, button):
        done = f"click {name(button)}"
        if button.visibleRegion().contains(button.rect().center()):
            self.click(button.mapTo(self.top, QPoint(min(8, button.width() // 2), button.height() // 2)))
        else:  # scrolled out of sight
            QTest.keyClick(button, Key.Key_Space)
        return done

    def select(self, menu, position):
        done = f"pick in {name(menu)}"
        QTest.keyClick(menu, Key.Key_F4)
        if menu.view().isVisible():
            QTest.keyClick(menu.view(), Key.Key_Home)
            for _ in range(position):
                QTest.keyClick(menu.view(), Key.Key_Down)
            done += f" {menu.view().currentIndex().data()!r}"
            QTest.keyClick(menu.view(), Key.Key_Return)
        return done

    # The actions

    def click_button(self):
        button = self.one(QAbstractButton)
        return button and self.push(button)

    def click_picture(self):
        if not (view := self.one(*PICTURES, ScoreLabel, StepCard, PageMarks)):
            return None
        done = f"click in {name(view)}"
        self.click(self.spot(view), twice=self.chance.random() < 0.1)
        return done

    def drag(self):
        view = self.one(QGraphicsView, Reader) if self.chance.random() < 0.95 else self.one(QSplitterHandle)
        return view and self.stroke(view, RIGHT if self.chance.random() < 0.15 else LEFT)

    def hover(self):
        if view := self.one(*PICTURES, QAbstractItemView):
            place = self.inside(self.spot(view))
            target, origin = self.target_at(place)
            if isinstance(target, QWidget):  # QTest would run the event loop
                moved = QMouseEvent.Type.MouseMove, QPointF(place - origin), QPointF(self.top.mapToGlobal(place))
                QApplication.sendEvent(target, QMouseEvent(*moved, NO_BUTTON, NO_BUTTON, PLAIN))
            else:
                QTest.mouseMove(target, place)
        return view and f"hover over {name(view)}"

    def scroll(self):
        if view := self.one(*PICTURES, QAbstractItemView):
            notches = self.chance.choice([1, -1, 3, -3, 200, -200][: 6 if self.wild else 4])
            QTest.wheelEvent(self.top.windowHandle(), QPointF(self.inside(self.spot(view))), QPoint(0, 120 * notches))
        return view and f"scroll {notches} in {name(view)}"

    def transport(self):
        return self.press(self.chance.choice(TRANSPORT))

    def key(self):
        if self.chance.random() < 0.2:
            return self.press(self.chance.choice([Key.Key_A, Key.Key_C]), CONTROL)
        return self.press(self.chance.choice(KEYS))

    def undo(self):
        return self.press(self.chance.choice([Key.Key_Z, Key.Key_Z, Key.Key_Y]), CONTROL)

    def pick(self):
        menu = self.one(QComboBox)
        return menu and self.select(menu, self.chance.randrange(max(menu.count() if self.wild else 2, 1)))

    def steer(self):
        """Use a picture from the keyboard."""
        if not (view := self.one(*PICTURES)):
            return None
        done = f"steer in {name(view)}:"
        view.setFocus(Qt.FocusReason.TabFocusReason)
        for key in self.chance.choices(STEERING, k=5):
            done += f" {self.press(key, self.chance.choice([PLAIN, PLAIN, SHIFT]))}"
        return done

    def answer(self):
        """Mostly the right answer, which typing at random would never give."""
        sheet = self.one(GapSheet)
        if not (sheet and sheet.practice and sheet.current in sheet.practice.questions and sheet.field.isVisible()):
            return None
        value = sheet.practice.questions[sheet.current].value
        return self.enter(
            sheet.field, self.chance.choice([f"{value:.4g}"] * 4 + [f"{-value:.4g}", f"{value:.1g}", "?"])
        )

    def type(self):
        field = self.one(QLineEdit, QPlainTextEdit)
        return field and self.enter(field, self.chance.choice(WILD_TEXT if self.wild else MILD_TEXT))

    def extreme_setting(self):
        row = self.one(SettingRow)
        if not row or not hasattr(row.setting.kind, "low") or not (field := row.findChild(QLineEdit)):
            return None
        low, high = row.setting.kind.low, min(row.setting.kind.high, 1e308)
        return self.enter(field, str(self.chance.choice([low, low or 1e-300, high])))

    def slide(self):
        slider = self.one(QSlider)
        return slider and self.stroke(slider)

    def click_cell(self):
        if not (view := self.one(QAbstractItemView)):
            return None
        done = f"click a cell of {name(view)}"
        self.click(self.spot(view), self.chance.choice([PLAIN, PLAIN, SHIFT]), twice=self.chance.random() < 0.4)
        editor = QApplication.focusWidget()
        return f"{done}, {self.enter(editor, self.chance.choice(WILD_TEXT))}" if isinstance(editor, QLineEdit) else done

    def fill_cells(self):
        """As in a spreadsheet: type on from cell to cell, or paste a block."""
        if not (view := self.one(QTableView)):
            return None
        done = f"fill {name(view)} with"
        view.setFocus()
        if self.chance.random() < 0.25:
            QApplication.clipboard().setText(block := self.chance.choice(BLOCKS))
            return f"{done} {block!r}: {self.press(Key.Key_V, CONTROL)}"
        for text in self.chance.choices(WILD_TEXT if self.wild else MILD_TEXT, k=self.chance.randint(1, 5)):
            for letter in text[:8]:
                QTest.keyClicks(QApplication.focusWidget() or self.top, letter)
            done += f" {text[:8]!r} {self.press(self.chance.choice([Key.Key_Tab, Key.Key_Return]))}"
            QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
            if front(self.window) is not self.top:
                break
        return done

    def right_click(self):
        if not (view := self.one(Reader, StepsTable, QHeaderView)):
            return None
        target = view if isinstance(view, Reader) else view.viewport()
        place = target.mapFrom(self.top, self.spot(view))
        QApplication.sendEvent(
            target, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, target.mapToGlobal(place))
        )
        return f"right-click {name(view)}"

    def shortcut(self):
        return self.press(*self.chance.choice(SHORTCUTS))

    def change_tab(self, titles=()):
        tabs = [(bar, index) for bar in showing(self.top, QTabBar) for index in range(bar.count())]
        if not (tabs := [(bar, index) for bar, index in tabs if not titles or bar.tabText(index) in titles]):
            return None
        bar, index = self.fresh(tabs, lambda tab: ("tab", tab[0].tabText(tab[1])))
        done = f"tab {bar.tabText(index)}"
        self.click(bar.mapTo(self.top, bar.tabRect(index).center()))
        return done

    def command(self, *path):
        """Any entry whose titles begin as in `path`, but for Quit, which the monkey does in its own way."""
        if self.top is not self.window and not isinstance(self.top, QMenu):
            return None
        menu = self.top if isinstance(self.top, QMenu) else self.window.menus
        titles = []
        while menu:
            entries = [each for each in menu.actions() if each.isEnabled() and each.isVisible() and each.text()]
            start = path[len(titles)] if len(titles) < len(path) else ""
            if not (entries := [each for each in entries if title(each) != "Quit" and title(each).startswith(start)]):
                QTest.keyClick(menu, Key.Key_Escape)
                break
            if menu is self.window.menus:
                entry = self.chance.choices(entries, [MENUS.get(title(each), 1) for each in entries])[0]
            else:
                entry = self.fresh(entries, lambda each: ("menu", title(each)))
            titles.append(title(entry))
            self.commands.add(titles[-1])
            menu.setActiveAction(entry)
            if (below := submenu(entry)) is None or not below.isVisible():
                QTest.keyClick(menu, Key.Key_Return)
            menu = below
        return "menu " + " > ".join(titles)

    def bring_file(self):
        if self.top is not self.window:
            return None
        path = self.chance.choice(sorted(each for each in self.folder.iterdir() if each.suffix in OPENED))
        if path.name.startswith("table") and self.chance.random() < 0.5:
            QApplication.clipboard().setText(path.read_text("utf-8"))
            return f"paste {path.name}: {self.press(Key.Key_V, CONTROL)}"
        drop_file(self.window, path)
        return f"drop {path.name}"

    def resize(self):
        size = self.chance.choice([(1, 1), (900, 600), (1100, 640), (1280, 720), (700, 1000), (1900, 400)])
        self.top.resize(*size)
        return f"resize to {size}"

    def name_file(self, wanted=""):
        """Never a click at random here: it could reach any file on the machine."""
        dialog, files = self.top, sorted(each for each in self.folder.iterdir() if each.is_file())
        if wanted:
            path = self.folder / wanted
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.chance.choice([self.folder, self.folder / "hand-ins"])
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / self.chance.choice(["one", "two &1", "é.3"])
        else:
            suited = [each for each in files if each.suffix in re.findall(r"\*(\.\w+)", dialog.selectedNameFilter())]
            path = self.chance.choice(suited if suited and self.chance.random() < 0.8 else files)
        if not wanted and self.chance.random() < 0.15:
            QTest.keyClick(dialog, Key.Key_Escape)
            return "name no file"
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Key.Key_Return)
        return f"name the file {path.name}"


def name(widget: QWidget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return text or widget.accessibleName() or type(widget).__name__
