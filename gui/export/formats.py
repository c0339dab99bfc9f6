"""A figure as pixels, PNG, PDF or SVG."""

import numpy as np
from PySide6.QtCore import QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPainter, QPicture

from engine.arrays import Array
from engine.errors import InputError
from gui.drawing.in_memory import FileInMemory, PdfInMemory
from gui.export.figures import ExportFigure

LEAST_WIDTH, MOST_SIDE, MOST_GIF_SIDE = 100, 8000, 2400  # pixels


def size_at(figure: ExportFigure, width: int) -> QSize:
    shape = figure.shape or figure.size
    return QSize(width, max(round(width * shape.height() / shape.width()), 1))


def widest(figure: ExportFigure, most_side: int) -> int:
    shape = figure.shape or figure.size
    return min(most_side, most_side * shape.width() // shape.height())


def as_image(figure: ExportFigure, width: int) -> QImage:
    # With an alpha channel, Qt does not give text the coloured fringes that suit one screen only.
    image = QImage(size_at(figure, width), QImage.Format.Format_ARGB32_Premultiplied)
    if image.isNull():
        raise InputError("There is not enough memory for a picture of this size.")
    with QPainter(image) as painter:
        painter.scale(image.width() / figure.size.width(), image.height() / figure.size.height())
        figure.paint(painter)
    image.convertTo(QImage.Format.Format_RGB32)
    # So that a word processor shows it at the size that it has in the window.
    density = round(96 / 0.0254 * width / figure.size.width())
    image.setDotsPerMeterX(density)
    image.setDotsPerMeterY(density)
    return image


def as_pixels(image: QImage) -> Array:
    """Bytes shaped (height, width, 3)."""
    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    lines = np.frombuffer(rgb.constBits(), np.uint8).reshape(rgb.height(), rgb.bytesPerLine())
    return lines[:, : 3 * rgb.width()].reshape(rgb.height(), rgb.width(), 3).copy()


def as_pdf(figure: ExportFigure) -> bytes:
    points = QSizeF(figure.size) * (72 / _screen_resolution())
    size = QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    pdf = PdfInMemory(figure.title, QPageLayout(size, QPageLayout.Orientation.Portrait, QMarginsF()))
    pdf.writer.setResolution(_screen_resolution())
    with QPainter(pdf.writer) as painter:
        figure.paint(painter)
    return pdf.file.content()


def as_svg(figure: ExportFigure) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    file = FileInMemory()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
    generator.setOutputDevice(file)
    generator.setTitle(figure.title)
    generator.setDescription("Made with Fitscope")
    generator.setResolution(_screen_resolution())
    generator.setSize(figure.size)
    generator.setViewBox(QRect(0, 0, figure.size.width(), figure.size.height()))
    # The generator misplaces a clip that is restored, or set by a widget. A recording holds only plain changes of clip.
    recording = QPicture()
    with QPainter(recording) as painter:
        figure.paint(painter)
    with QPainter(generator) as painter:
        recording.play(painter)
    svg = file.content()
    # The reader may not have the fonts. XML has no place for control characters, which a user's name may hold.
    for family, others in ((b"Inter", b"Helvetica, Arial, sans-serif"), (b"STIXGeneral", b"Cambria, serif")):
        svg = svg.replace(b'font-family="%s"' % family, b'font-family="%s, %s"' % (family, others))
    return svg.translate(None, bytes(set(range(32)) - set(b"\t\n\r")))


VECTOR = {".pdf": as_pdf, ".svg": as_svg}


def _screen_resolution() -> int:
    """pyqtgraph records its axes in a QPicture, which changes size when it is played at another resolution."""
    return QPicture().logicalDpiX()
