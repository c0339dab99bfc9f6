"""Colours, fonts and icons. Ask for them when painting, so that a change of theme reaches everything."""

import re
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QMenu

RESOURCES = Path(__file__).resolve().parents[2] / "resources"
_OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#c9b800", "#3b3b3b")


@dataclass(frozen=True)
class Theme:
    window: str = "#f3f5f8"
    card: str = "#ffffff"
    border: str = "#d9dfe7"
    grid: str = "#e9edf2"
    chosen: str = "#e6ebf2"
    ink: str = "#1c2431"
    muted: str = "#5c6a7e"
    faint: str = "#a9b3c1"
    test: str = "#7357f6"
    positive: str = "#c8437f"
    negative: str = "#44566e"
    glow: str = "#ffd977"  # behind whatever is pointed at
    result: str = "#fff1cf"  # behind the result of a sum
    warning: str = "#b3261e"
    notice: str = "#fff8e8"
    tick_box: str = "#1c2431"
    classes: tuple[str, ...] = (*_OKABE_ITO, "#7b3fa0", "#8c5a3c")  # two more, so that each digit has its own
    zoom: float = 1.0  # of all type and lines


LIGHT = Theme()
DARK = Theme(
    window="#11151c",
    card="#1b212b",
    border="#333d4c",
    grid="#28303d",
    chosen="#323c4d",
    ink="#e9edf3",
    muted="#9eabbd",
    faint="#626e80",
    test="#a996ff",
    positive="#f072ab",
    negative="#8fa6c4",
    glow="#8c6d17",
    result="#463c1f",
    warning="#ff8a80",
    notice="#2d2819",
    tick_box="#56688a",
    # The darkest two would vanish on this ground.
    classes=("#1f8fd6", *_OKABE_ITO[1:4], "#9bd7fa", _OKABE_ITO[5], "#f0e442", "#d0d0d0", "#a874d6", "#b3805f"),
)
_active = LIGHT


def theme() -> Theme:
    return _active


def magnification(width: float, height: float, enough: tuple[int, int]) -> float:
    """By how much to enlarge something that needs only `enough` room, in quarters from 1 to 2.5."""
    spare = min(width / enough[0], height / enough[1])
    return min(max(int(4 * spare) / 4, 1), 2.5)


def class_colour(class_id: int) -> str:
    colours = theme().classes
    return colours[class_id % len(colours)]


def signed_colour(value: float) -> str:
    return theme().positive if value > 0 else theme().negative


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def font(size: int = 13, bold: bool = False) -> QFont:
    """Its digits are all one width, so that figures do not jump."""
    result = QFont(["Inter", "STIXGeneral"])  # the second has the signs that the first lacks
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setFeature(QFont.Tag("tnum"), 1)
    return result


@cache
def maths_font(size: int = 15, italic: bool = False) -> QFont:
    result = QFont(["STIXGeneral", "Inter"])
    result.setPixelSize(size)
    result.setItalic(italic)
    return result


def icon(name: str) -> QIcon:
    """The files are drawn in the light theme's colours."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    swaps = {LIGHT.ink: theme().ink, LIGHT.muted: theme().muted, "#fff": theme().card}
    return _rendered(re.sub("#[0-9a-f]+", lambda colour: swaps[colour[0]], drawing))


@cache
def _rendered(drawing: str) -> QIcon:
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    return QIcon(pixmap)


@cache
def _prepare(application: QApplication) -> None:
    for path in sorted((RESOURCES / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(path))
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "fitscope.svg")))


def activate(colours: Theme) -> None:
    """Only for what is drawn from `theme()`."""
    global _active
    _active = colours


def style_sheet(colours: Theme) -> str:
    sheet = Template((RESOURCES / "themes" / "style.qss").read_text(encoding="utf-8"))
    rules = sheet.substitute(asdict(colours), icons=(RESOURCES / "icons").as_posix())
    return re.sub(r"(?<=font-size: )\d+", lambda size: str(round(int(size[0]) * colours.zoom)), rules)


def apply_theme(application: QApplication, colours: Theme = LIGHT) -> None:
    """For widgets made from now on; `gui.shell.appearance` also brings existing ones up to date."""
    activate(colours)
    _prepare(application)
    # Replacing one sheet by another styles each widget again for every ancestor, which takes several times as long.
    application.setStyleSheet("")
    usual = font(round(13 * colours.zoom))
    application.setFont(usual)
    palette = QPalette(QColor(colours.card), QColor(colours.card))
    for role in (QPalette.ColorRole.WindowText, QPalette.ColorRole.Text, QPalette.ColorRole.ButtonText):
        palette.setColor(role, QColor(colours.ink))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours.faint))
    palette.setColor(QPalette.ColorRole.Base, QColor(colours.card))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(colours.muted))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(colours.chosen))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor(colours.ink))
    application.setPalette(palette)
    application.setStyleSheet(style_sheet(colours))
    if application.font(QMenu()) != usual:  # a first sheet brings back the system's own fonts for menus and tables
        application.setFont(usual)
        application.setStyleSheet(application.styleSheet())
    pg.setConfigOptions(background=colours.card, foreground=colours.muted, imageAxisOrder="row-major", mouseRateLimit=0)
