"""What every system is told about the program, and the folders in which it is built."""

import sys
from pathlib import Path
from typing import NamedTuple

from engine import __version__
from engine.document import files as documents
from engine.lessons import files as lessons

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "build" / f"bundle-{sys.platform}"
ICON = ROOT / "resources" / "icons" / "fitscope.svg"

VERSION = __version__
IDENTIFIER = "org.fitscope.Fitscope"
SUMMARY = "Watch supervised learning, forwards and backwards"


class FileType(NamedTuple):
    """A kind of file that a double click opens."""

    suffix: str
    name: str

    @property
    def description(self) -> str:
        return f"Fitscope {self.name}"


FILE_TYPES = FileType(documents.SUFFIX, "document"), FileType(lessons.SUFFIX, "lesson")


def draw_icon(path: Path) -> Path:
    """Save the icon in the format that `path` names. Pillow adds the smaller sizes of an .ico or .icns file."""
    from PIL import ImageQt
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    ImageQt.fromqimage(image).save(path)
    return path
