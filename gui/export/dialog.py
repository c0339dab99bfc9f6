"""One dialog for every export, with a preview of what will be saved."""

import re
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QFontDatabase, QImage, QPagedPaintDevice, QPaintEvent
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QProgressBar, QStackedWidget, QWidget

from engine.explain.notation import series
from gui.drawing.sheet.pages import usual_paper
from gui.drawing.strokes import box, pen, smooth_painter
from gui.export.exporter import Exporter, Steps
from gui.export.kinds import ExportKind, kinds_for
from gui.export.working import WorkingKind
from gui.files.actions import finish_typing
from gui.tab.base import Tab
from gui.tab.learner_tab import LearnerTab
from gui.widgets.basics import STRETCH, Caption, button, column, configured, label, row
from gui.widgets.feedback import show_share
from gui.widgets.questions import Answer, Question, ask_to_replace, choose_file, choose_folder, quoted
from gui.widgets.segments import Segments
from gui.widgets.theme import theme

_MOST_SHOWN = 200_000  # characters


class _PicturePreview(QWidget):
    """A picture, fitted to the room."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Preview")
        self.image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            box(painter, QRectF(self.rect()), theme().window, radius=8)
            if self.image.isNull():
                return
            room, density = QSizeF(self.width() - 28, self.height() - 28), self.devicePixelRatioF()
            fitted = self.image.scaled(
                (room * density).toSize(),
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            fitted.setDevicePixelRatio(density)
            size = fitted.deviceIndependentSize()
            place = QRectF((self.width() - size.width()) // 2, (self.height() - size.height()) // 2, *size.toTuple())
            painter.drawImage(place.topLeft(), fitted)
            box(painter, place.adjusted(-0.5, -0.5, 0.5, 0.5), None, pen(theme().border), 0)


class ExportDialog(QDialog):
    saved = Signal(Path)

    def __init__(
        self,
        window: QWidget,
        exporter: Exporter,
        tab: Tab,
        folder: Path,
        name: str,
        only: type[ExportKind] | None = None,
    ) -> None:
        """`name` begins the names of the files. It offers the tab's own kinds of export, or `only` the one."""
        super().__init__(window)
        configured(self, windowTitle=only.title if only else "Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._exporter, self._folder, self._name = exporter, folder, name
        self._saving = self._previewed = self._closing = False
        kinds = [only] if only else list(kinds_for(tab))
        if isinstance(tab, LearnerTab) and not only:
            kinds.append(WorkingKind)
        self.kinds = {kind.title: kind(exporter, tab) for kind in kinds}
        self.chooser = Segments({title: title for title in self.kinds}, "Kind of export")
        self._options, self._previews = configured(QStackedWidget(), fixedWidth=262), QStackedWidget()
        for kind in self.kinds.values():
            kind.folder = folder
            self._options.addWidget(kind)
            kind.changed.connect(self.refresh)
        self.picture, self.text = (
            _PicturePreview(),
            configured(QPlainTextEdit(), readOnly=True, accessibleName="Preview"),
        )
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.refusal = configured(label("", "muted", wrap=True), alignment=Qt.AlignmentFlag.AlignCenter)
        for preview in (self.picture, self.text, self.refusal):
            self._previews.addWidget(preview)
        self.status, self._outcome = Caption("muted"), ""
        self.bar = configured(QProgressBar(), textVisible=False, fixedWidth=160, accessibleName="Progress")
        self.leave, self.copy = button("Close", self.reject), button("Copy", self._copy, "Put it on the clipboard.")
        self.save = configured(button("Save…", self.choose_path), objectName="save")
        self.print = button("Print…", self._choose_printer)
        for each in (self.leave, self.copy, self.print, self.save):
            configured(each, minimumWidth=84, autoDefault=False)
        self.save.setDefault(True)
        colours = theme()
        self.setStyleSheet(
            f"#save:enabled {{ background: {colours.ink}; color: {colours.card}; }}"
            f"QSpinBox {{ border: 1px solid {colours.border}; border-radius: 6px; padding: 0 4px; }}"
            f"QSpinBox:focus {{ border-color: {colours.test}; }}"
            f"QPlainTextEdit {{ background: {colours.window}; border: none; border-radius: 8px; padding: 8px;"
            f" font: 12px '{fixed}'; }}"
        )
        body = row(self._options, self._previews, spacing=18, grow=self._previews)
        footer = row(self.bar, self.status, self.leave, self.copy, self.print, self.save, grow=self.status)
        layout = column(row(self.chooser, STRETCH), body, footer, spacing=14, grow=body)
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.chooser.setVisible(not only)
        self.copy.setVisible(not only or only.copyable)
        width, height = (920, 940) if only else (1080, 640)  # upright for a sheet of paper
        self.resize(min(width, window.width() - 40), min(height, window.height() - 40))
        self.chooser.chosen.connect(self.refresh)
        exporter.changed.connect(self._mirror)
        exporter.frame_drawn.connect(self._show)
        self.setFocus()

    @property
    def kind(self) -> ExportKind:
        return self.kinds[self.chooser.value]

    def refresh(self) -> None:
        if self._closing:  # a field enters its text as it loses the focus, and a preview would outlive the dialog
            return
        self._options.setCurrentWidget(self.kind)
        self._previewed, self._outcome = False, ""
        self._exporter.start(self.kind.preview(), self._show, self._refuse)

    def _show(self, preview: QImage | str) -> None:
        if isinstance(preview, str):
            cut, wrapping = len(preview) > _MOST_SHOWN, QPlainTextEdit.LineWrapMode
            self.text.setLineWrapMode(wrapping.WidgetWidth if self.kind.wraps else wrapping.NoWrap)
            self.text.setPlainText(preview[:_MOST_SHOWN].rpartition("\n")[0] + "\n…" if cut else preview)
            lines = self.text.toPlainText().partition(self.kind.opens_at)[0].count("\n") if self.kind.opens_at else 0
            QTimer.singleShot(0, self, lambda: self.text.verticalScrollBar().setValue(lines))
        else:
            self.picture.image = preview
            self.picture.update()
        self._previews.setCurrentWidget(self.text if isinstance(preview, str) else self.picture)
        self._previewed = True
        self._mirror()

    def _refuse(self, cause: str) -> None:
        self.refusal.setText(cause)
        self._previews.setCurrentWidget(self.refusal)

    def _mirror(self) -> None:
        exporter = self._exporter
        self._saving &= exporter.busy
        for part in (self.chooser, self._options):
            part.setEnabled(not self._saving)
        self.save.setEnabled(self._previewed and not self._saving)
        self.copy.setEnabled(self.save.isEnabled() and self.kind.copyable)
        configured(self.print, visible=isinstance(self.kind, WorkingKind), enabled=self.save.isEnabled())
        self.leave.setText("Cancel" if self._saving else "Close")
        self.status.setText(exporter.status if exporter.busy else self._outcome)
        self.bar.setVisible(bool(exporter.status))
        show_share(self.bar, exporter.share)

    def _run(self, steps: Steps[None], success: str, failure: str, path: Path | None = None) -> None:
        def done(_result: None) -> None:
            self._outcome = success
            self._mirror()
            if path:
                self.saved.emit(path)

        self._exporter.start(steps, done, lambda cause: Question(self, failure, cause))
        self._saving, self._outcome = True, ""
        self._mirror()

    def _copy(self) -> None:
        finish_typing()
        self._run(self.kind.copy(), "Copied.", "Nothing was copied")

    def _choose_printer(self) -> None:
        finish_typing()
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        if sys.platform != "linux" and printer.outputFormat() != QPrinter.OutputFormat.NativeFormat:
            # There, Qt's dialog would not open, and would not say why.
            Question(self, "Nothing was printed", "This computer has no printer. Save a PDF instead.")
            return
        printer.setPageMargins(usual_paper().margins(), usual_paper().units())
        chooser = QPrintDialog(printer, self)
        chooser.setOptions(QPrintDialog.PrintDialogOption.PrintShowPageSize)  # the range is of steps, not of pages
        chooser.finished.connect(lambda accepted: self.print_on(printer) if accepted else None)
        chooser.finished.connect(chooser.deleteLater)
        QDialog.open(chooser)  # the binding of its own `open` insists on a receiver

    def print_on(self, printer: QPagedPaintDevice) -> None:
        assert isinstance(self.kind, WorkingKind)
        self._run(self.kind.print_on(printer), "Sent to the printer.", "Nothing was printed")

    def choose_path(self) -> None:
        finish_typing()
        kind = self.kind
        if kind.is_folder:
            choose_folder(self, "Choose a folder for the files", self._folder, self.save_to)
            return
        stem = "-".join(re.findall(r"\w+", f"{self._name} {kind.subject}".lower()))
        ending = kind.format.value
        kinds = [f"{kind.formats[ending]} (*{ending})"]
        choose_file(self, "Export", self._folder / f"{stem}{ending}", kinds, self.save_to, saving=True)

    def save_to(self, path: Path) -> None:
        """A typed ending that is one of this kind's chooses the format. Asks before replacing any file."""
        kind, typed = self.kind, path
        if path.suffix.lower() in kind.formats:
            kind.format.show_value(path.suffix.lower())
        else:
            path = path.with_name(path.name + kind.format.value)
        paths = kind.paths(path)
        self._folder, names = paths[0].parent, series([quoted(each.name) for each in paths])
        failure = "Nothing was saved" if kind.is_folder else f"{quoted(path.name)} was not saved"
        write = partial(self._run, kind.save(path), f"Saved {names}.", failure, paths[0])
        another = Answer(f"Choose another {'folder' if kind.is_folder else 'name'}", self.choose_path)
        ask_to_replace(self, typed, paths, write, another)

    def reject(self) -> None:
        """Escape stops a save that is under way, and otherwise closes."""
        saving = self._saving
        self._outcome = "Cancelled."
        self._exporter.cancel()
        if not saving:
            self._closing = True
            super().reject()
