"""PNG and PDF files, made as bytes so that they can be saved whole or not at all."""

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QPageLayout, QPdfWriter


class FileInMemory(QBuffer):
    """Somewhere for Qt to write a file."""

    def __init__(self) -> None:
        super().__init__()
        self.open(QBuffer.OpenModeFlag.WriteOnly)

    def content(self) -> bytes:
        """What has been written. End any painter first."""
        return bytes(self.data().data())


class PdfInMemory:
    """A PDF with pages of this layout. Paint on its `writer`."""

    def __init__(self, title: str, layout: QPageLayout) -> None:
        self.file = FileInMemory()
        self.writer = QPdfWriter(self.file)
        self.writer.setTitle(title)
        self.writer.setCreator("Fitscope")
        self.writer.setPageLayout(layout)


def as_png(image: QImage) -> bytes:
    file = FileInMemory()
    image.save(file, "PNG")  # type: ignore[call-overload]
    return file.content()
