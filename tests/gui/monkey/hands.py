"""What the monkey can do.

Mouse events go to the window, so that Qt routes them as it does a person's. In haste they go straight to the widget
under the pointer, with no turn of the event loop, like input that has piled up behind a slow frame.
"""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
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

from gui.lessons.actions import SHIPPED
from gui.tab.canvas.canvas import Canvas
from gui.tab.panels.formulas import Formulas
from gui.tab.panels.score_label import ScoreLabel
from gui.tab.panels.settings_form import SettingRow
from gui.tab.panels.step_card import StepCard
from gui.tab.panels.steps_table import StepsTable
from gui.tab.working.reader import Reader
from gui.widgets.theme import theme
from tests.gui.user import CONTROL, LEFT, PLAIN

Key = Qt.Key
RIGHT, SHIFT = Qt.MouseButton.RightButton, Qt.KeyboardModifier.ShiftModifier
NO_BUTTON = Qt.MouseButton.NoButton
TRANSPORT = [Key.Key_Space, Key.Key_Right, Key.Key_Right, Key.Key_Left, Key.Key_Home, Key.Key_End, Key.Key_PageDown]
KEYS = [Key.Key_Escape, Key.Key_Tab, Key.Key_Backtab, Key.Key_Up, Key.Key_Down, Key.Key_Delete, Key.Key_Return]
SHORTCUTS = [
    *[(Key.Key_W, PLAIN), (Key.Key_F, PLAIN)] * 3,
    (Key.Key_F5, PLAIN),
    (Key.Key_B, CONTROL),
    (Key.Key_W, CONTROL | SHIFT),
    (Key.Key_T, CONTROL | SHIFT),
]
PICTURES = (QGraphicsView, Formulas, Reader, StepsTable)
# No lower-case "nan" or "inf", so that any on the screen is the program's own.
MILD_TEXT = ["1", "2", "3", "5", "0,5", "0.01", "", "-1", "NaN", "<b>&x", "2, 3"]
WILD_TEXT = [
    *MILD_TEXT,
    "0",
    "1e-300",
    "1e308",
    "-1e308",
    "1e12",
    "1e-9",
    "999",
    "INF",
    "9" * 400,
    "1, 1, 1, 1",
    "%1 {0}",
    "1/3",
    "1/0",
    "1,000",
    "?",
    "a_b^{c} $\\",
]
BLOCKS = ["1\t2\n3\t4", "[[1, -1, 0.5], [2, 0, 1]]", "0.2 0.4 -0.4\n-0.3 0.1 0.2\n-0.3 -0.2 0.1", "a\tb\n\t1e300", "\n"]
TABLES = [
    "a,b,kind\n1,2,x\n2,1,y\n3,3,x\n4,0,y\n5,5,z\n",
    "a,b,y\n1,7,0.5\n1,7,1.5\n1,7,2.25\n1,7,9.5\n",
    "a,y\n1,u\n2,v\n",
    "a,b,y\n1e150,1e-150,2.5\n-1e150,2e-150,3.5\n3e149,,1e100\n0,0,-7.25\n5,1e-151,0.5\n",
    "colour;size;kind\n" + "red;S;a\nblue;L;b\n;M;a\ngreen;;b\n" * 5,
    "<b>day</b>\tx &y\tz\tkind\n" + "".join(f"2024-01-{i + 1:02}\t{i % 7}\t{i * i}\tk{i % 8}\n" for i in range(30)),
    "x,y\n" + "".join(f"{i / 3},4.5\n" for i in range(12)),
    "just some words",
    "x1,x2,t\n0,0,-\n0,1,-\n1,0,-\n1,1,+\n",
    "x,y\n1,2\n",
    "text,kind\n" + "win a free prize now,spam\nsee you at lunch today,ham\nfree lunch for you now,ham\n" * 4,
    "a,b,c,d,e,f,kind\n"
    + "".join(
        f"{i % 9},{i * i % 31},{i % 2},{'pqr'[i % 3]},{i % 7 or ''},{2**i},{'ny'[i % 8 == 0]}\n" for i in range(48)
    ),
    "a,b,c,d,e,y\n"
    + "".join(f"{i % 9},{2 * (i % 9)},{i % 2},{'pqr'[i % 3]},{i * i % 31},{i / 7}\n" for i in range(40)),
]
OPENED = (".csv", ".fitscope", ".fitlesson")
MENUS = {"File": 5, "View": 0.3}  # weights; a change of theme is slow


def title(action):
    return action.text().replace("&", "")


def front(window):
    """The window, dialog or list that takes input now."""
    return QApplication.activePopupWidget() or QApplication.activeModalWidget() or window


def showing(root, *kinds):
    found = (each for kind in kinds for each in root.findChildren(kind))
    return [each for each in found if each.isVisible() and each.isEnabled() and each.window() is root]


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
        for number, text in enumerate(TABLES):
            (folder / f"table {number}.csv").write_text(text, "utf-8")
        for lesson in chance.sample(sorted(SHIPPED.iterdir()), 4):
            shutil.copy(lesson, folder)

    def act(self):
        top = self.top = front(self.window)
        if top is not QApplication.activeWindow() and not QApplication.activePopupWidget():
            top.activateWindow()
        if isinstance(top, QFileDialog):
            return self.name_file()
        if isinstance(top, QMenu) and self.chance.random() < 0.6:
            return self.command()
        if top is not self.window and self.chance.random() < 0.1:
            return self.press(self.chance.choice([Key.Key_Escape, Key.Key_Return]))
        while not (done := self.chance.choices([*self.weights], [*self.weights.values()])[0]()):
            pass
        return done

    # Finding and touching

    def one(self, *kinds):
        """The less it has been tried on this tab, the likelier, so that what is seldom in view gets its share."""
        if not (found := showing(self.top, *kinds)):
            return None
        document = self.window.document
        keys = [(document.screen or document.tab, kinds, name(each)) for each in found]
        [chosen] = self.chance.choices(range(len(found)), [1 / (1 + self.tried[key]) ** 2 for key in keys])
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

    # The actions

    def click_button(self):
        if button := self.one(QAbstractButton):
            done = f"click {name(button)}"
            if button.visibleRegion().contains(button.rect().center()):
                self.click(button.mapTo(self.top, QPoint(min(8, button.width() // 2), button.height() // 2)))
            else:  # scrolled out of sight
                QTest.keyClick(button, Key.Key_Space)
            return done
        return None

    def click_picture(self):
        if not (view := self.one(*PICTURES, ScoreLabel, StepCard)):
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
        if not (menu := self.one(QComboBox)):
            return None
        done = f"pick in {name(menu)}"
        QTest.keyClick(menu, Key.Key_F4)
        if menu.view().isVisible():
            QTest.keyClick(menu.view(), Key.Key_Home)
            for _ in range(self.chance.randrange(max(menu.count() if self.wild else 2, 1))):
                QTest.keyClick(menu.view(), Key.Key_Down)
            done += f" {menu.view().currentIndex().data()!r}"
            QTest.keyClick(menu.view(), Key.Key_Return)
        return done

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

    def change_tab(self):
        tabs = [(bar, index) for bar in showing(self.top, QTabBar) for index in range(bar.count())]
        if not tabs:
            return None
        bar, index = self.chance.choice(tabs)
        done = f"tab {bar.tabText(index)}"
        self.click(bar.mapTo(self.top, bar.tabRect(index).center()))
        return done

    def command(self):
        """Any entry of any menu, but for Quit, which the monkey does in its own way."""
        if self.top is not self.window and not isinstance(self.top, QMenu):
            return None
        menu = self.top if isinstance(self.top, QMenu) else self.window.menus
        titles = []
        while menu:
            entries = [each for each in menu.actions() if each.isEnabled() and each.isVisible() and each.text()]
            if not (entries := [each for each in entries if title(each) != "Quit"]):
                QTest.keyClick(menu, Key.Key_Escape)
                break
            entry = self.chance.choices(entries, [MENUS.get(title(each), 1) for each in entries])[0]
            titles.append(entry.text())
            menu.setActiveAction(entry)
            if (below := entry.menu()) is None or not below.isVisible():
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
        dragged = QMimeData()
        dragged.setUrls([QUrl.fromLocalFile(path)])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(9, 9), Qt.DropAction.CopyAction, dragged, LEFT, PLAIN))
        return f"drop {path.name}"

    def resize(self):
        size = self.chance.choice([(1, 1), (900, 600), (1100, 640), (1280, 720), (700, 1000), (1900, 400)])
        self.top.resize(*size)
        return f"resize to {size}"

    def name_file(self):
        """Never a click at random here: it could reach any file on the machine."""
        dialog = self.top
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / self.chance.choice(["one", "two &1", "é.3"])
        else:
            path = self.chance.choice(sorted(each for each in self.folder.iterdir() if each.is_file()))
        if self.chance.random() < 0.15:
            QTest.keyClick(dialog, Key.Key_Escape)
            return "name no file"
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Key.Key_Return)
        return f"name the file {path.name}"


def name(widget: QWidget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return text or widget.accessibleName() or type(widget).__name__
