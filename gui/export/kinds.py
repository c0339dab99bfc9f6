"""The kinds of export in the dialog: each has its options, a preview, and a way to be saved."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFormLayout, QSpinBox, QWidget

from engine.errors import InputError
from engine.explain.notation import counted, upper_first
from engine.export.finished import last_step
from engine.export.history import history_csv, row_spacing
from engine.export.script import data_file, needs_data_file, program_for
from engine.playback.frames import Frame
from engine.playback.history import CHARTED_WEIGHTS
from engine.tables.writing import csv_bytes
from gui.export.exporter import Animation, Exporter, Look, Steps
from gui.export.figures import ExportFigure, figures_of
from gui.export.formats import LEAST_WIDTH, MOST_GIF_SIDE, MOST_SIDE, as_image, size_at, widest
from gui.export.shapes import SHAPES
from gui.tab.base import Tab
from gui.tab.learner_tab import LearnerTab
from gui.widgets.basics import STRETCH, column, configured, label
from gui.widgets.feedback import show_message
from gui.widgets.fields import Menu, TextField, WholeNumberBox
from gui.widgets.segments import Segments

MOST_FRAMES, MOST_RATE = 1000, 50
_PREVIEW_WIDTH = 1400


class ExportKind(QWidget):
    changed = Signal()  # the preview is out of date

    title: ClassVar[str]
    formats: ClassVar[Mapping[str, str]]  # names, by file ending
    copyable = True
    is_folder = False  # it is saved as several files, in a folder that the user chooses
    wraps = False  # the lines of its preview
    opens_at = ""  # the text that its preview is scrolled to

    def __init__(self, exporter: Exporter, tab: Tab) -> None:
        super().__init__()
        self.exporter, self.tab = exporter, tab
        self.folder = Path()  # where the dialog looks for files
        self.format = Segments(self.formats, "Format")
        self.format.chosen.connect(self.changed)
        self.note = label("", "muted", wrap=True)
        self.error = label("", "error", wrap=True)
        self.error.hide()
        self.form = configured(QFormLayout(), horizontalSpacing=10, verticalSpacing=8)
        self.setLayout(column(self.form, 6, self.error, self.note, STRETCH))
        if len(self.formats) > 1:
            self.form.addRow("Format", self.format)

    @property
    def subject(self) -> str:
        """For the file's name."""
        return self.title

    def paths(self, path: Path) -> list[Path]:
        """All that saving to `path` writes."""
        return [path]

    def preview(self) -> Steps[QImage | str]:
        raise NotImplementedError

    def save(self, path: Path) -> Steps[None]:
        raise NotImplementedError

    def copy(self) -> Steps[None]:
        raise NotImplementedError

    def add_number(self, name: str, low: int, high: int, value: int, suffix: str = "") -> QSpinBox:
        box = configured(WholeNumberBox(), accessibleName=name, minimum=low, maximum=high, value=value, suffix=suffix)
        configured(box, keyboardTracking=False, buttonSymbols=QSpinBox.ButtonSymbols.NoButtons, minimumHeight=26)
        box.refused.connect(self._refuse)
        box.lineEdit().textEdited.connect(self.error.hide)
        self.form.addRow(name, box)
        return box

    def _refuse(self, reason: str) -> None:
        show_message(self.error, reason)


class _Drawn(ExportKind):
    """Of one view, at a size."""

    most_side: ClassVar[int]
    usual_scale: ClassVar[int]  # of a view as shown
    slide_height: ClassVar[int]  # the usual pixels of any other shape

    def __init__(self, exporter: Exporter, tab: Tab) -> None:
        super().__init__(exporter, tab)
        self._figures = figures_of(tab)
        self.view = Menu("View")
        self.view.addItems(list(self._figures))
        self.form.insertRow(0, "View", self.view)
        self.shape = Segments({name: name for name in SHAPES}, "Shape")
        self.shape.chosen.connect(self._follow_view)
        self.form.insertRow(1, "Shape", self.shape)
        self.headline = configured(TextField("Title"), placeholderText="Automatic", maxLength=200)
        self.headline.typed.connect(self._use_headline)
        self.form.insertRow(2, "Title", self.headline)
        self.across = self.add_number("Width", LEAST_WIDTH, self.most_side, 0, " pixels")
        self.down = self.add_number("Height", 1, self.most_side, 0, " pixels")
        self.across.valueChanged.connect(self._follow_width)
        self.down.valueChanged.connect(self._follow_height)
        self.view.currentIndexChanged.connect(self._follow_view)
        self._follow_view()

    @property
    def subject(self) -> str:
        return self.view.currentText()

    @property
    def _figure(self) -> ExportFigure:
        figure = self._figures[self.subject]
        figure.shape = self.look.shape
        return figure

    @property
    def look(self) -> Look:
        return Look(SHAPES[self.shape.value], self.headline.text().strip())

    def _use_headline(self, text: str) -> None:
        self.headline.show_text(text)
        self.changed.emit()

    def _follow_view(self) -> None:
        shape = self.look.shape
        usual = self.slide_height * shape.width() // shape.height() if shape else 0
        self.across.setMaximum(widest(self._figure, self.most_side))
        self.across.setValue(usual or self.usual_scale * self._figure.size.width())
        self._follow_width()
        self.changed.emit()

    def _follow_width(self) -> None:
        self.down.blockSignals(True)
        self.down.setValue(size_at(self._figure, self.across.value()).height())
        self.down.blockSignals(False)

    def _follow_height(self, height: int) -> None:
        shape = self.look.shape or self._figure.size
        self.across.setValue(round(height * shape.width() / shape.height()))
        self._follow_width()

    def preview(self) -> Steps[QImage | str]:
        self._figures[self.subject] = yield from self.exporter.figure(self.tab, self.subject)
        self._follow_width()
        paint = partial(as_image, width=widest(self._figure, _PREVIEW_WIDTH))
        return (yield from self.exporter.draw(self.tab, self.subject, self.look, paint))


class PictureKind(_Drawn):
    title = "Picture"
    formats: ClassVar = {".png": "PNG", ".pdf": "PDF", ".svg": "SVG"}
    most_side, usual_scale, slide_height = MOST_SIDE, 3, 1080

    def preview(self) -> Steps[QImage | str]:
        pixels = self.format.value == ".png"
        for box in (self.across, self.down):
            self.form.setRowVisible(box, pixels)
        sharp = "" if pixels else "Points, lines and text stay sharp at any size. "
        shaped = "is laid out afresh, with type for a slide" if self.look.shape else "has its shape in the window"
        self.note.setText(f"{sharp}The view {shaped}.")
        return (yield from super().preview())

    def save(self, path: Path) -> Steps[None]:
        return self.exporter.save_picture(self.tab, self.subject, self.across.value(), path, self.look)

    def copy(self) -> Steps[None]:
        return self.exporter.copy_picture(self.tab, self.subject, self.across.value(), self.look)


class AnimationKind(_Drawn):
    title = "Animation"
    formats: ClassVar = {".gif": "GIF"}
    most_side, usual_scale, slide_height, copyable = MOST_GIF_SIDE, 1, 540, False

    def __init__(self, exporter: Exporter, tab: Tab) -> None:
        super().__init__(exporter, tab)
        unit = tab.playhead.unit_name if tab.playhead else "step"
        self.first = self.add_number(f"From {unit}", 0, 0, 0)
        self.last = self.add_number(f"To {unit}", 1, 1, 1)
        self.frames = self.add_number("Most frames", 2, MOST_FRAMES, Animation.frames)
        self.rate = self.add_number("Speed", 1, MOST_RATE, Animation.rate, " frames a second")
        self._ranged = False
        for box in (self.first, self.last, self.frames, self.rate):
            box.valueChanged.connect(self._describe)

    @property
    def animation(self) -> Animation:
        return Animation(self.first.value(), self.last.value(), self.frames.value(), self.rate.value())

    def _describe(self) -> None:
        self.first.setMaximum(self.last.value() - 1)
        animation = self.animation
        frames = min(animation.frames, animation.last - animation.first + 1)
        seconds = max(round(frames / animation.rate), 1)
        self.note.setText(
            f"A looping GIF of {frames} frames, about {counted(seconds, 'second')} long. "
            "The window's “Step by” sets the unit of the range."
        )

    def preview(self) -> Steps[QImage | str]:
        image = yield from super().preview()
        playhead = self.tab.required_playhead()
        if not playhead.last_place:
            raise InputError(playhead.refusal or "There is no run to play here.")
        if not self._ranged:
            self._ranged, last = True, min(playhead.last_place, 2**31 - 1)
            configured(self.last, maximum=last, value=last)
            self.rate.setValue(min(max(last // 4, 1), Animation.rate))  # a short run is played slowly
        self._describe()
        return image

    def save(self, path: Path) -> Steps[None]:
        return self.exporter.save_animation(
            self.tab, self.subject, self.across.value(), self.animation, path, self.look
        )


class WrittenKind(ExportKind):
    """Text about one learner's run."""

    tab: LearnerTab

    def _frame(self) -> Steps[Frame]:
        yield from self.exporter.settle(self.tab)
        frame = self.tab.player.frame
        assert frame is not None
        if frame.refusal:
            raise InputError(frame.refusal)
        return frame

    def text(self) -> Steps[str]:
        raise NotImplementedError

    def preview(self) -> Steps[QImage | str]:
        return (yield from self.text())

    def save(self, path: Path) -> Steps[None]:
        yield from self.exporter.write({path: (yield from self.text()).encode("utf-8", "replace")})

    def copy(self) -> Steps[None]:
        QApplication.clipboard().setText((yield from self.text()))


class ScriptKind(WrittenKind):
    title = "scikit-learn"
    formats: ClassVar = {".py": "Script", ".ipynb": "Notebook"}
    subject, opens_at = "model", "# ---- Model"

    def __init__(self, exporter: Exporter, tab: Tab) -> None:
        super().__init__(exporter, tab)
        self._job = self.tab.context.job
        self.copyable = not needs_data_file(self._job)
        data = "The data is in the code." if self.copyable else "The data goes into a CSV file beside it."
        self.note.setText(
            f"This data, split and model in Python. {data} Comments say where scikit-learn will differ.\n\n"
            "To run it, install scikit-learn and pandas."
        )

    def paths(self, path: Path) -> list[Path]:
        return [path] if self.copyable else [path, path.with_name(f"{path.stem}-data.csv")]

    def text(self) -> Steps[str]:
        task = partial(program_for, self._job, "model-data.csv", self.format.value == ".ipynb")
        return (yield from self.exporter.work(task, "Writing…")).script()

    def save(self, path: Path) -> Steps[None]:
        notebook, (_, *beside) = path.suffix.lower() == ".ipynb", self.paths(path)

        def task() -> dict[Path, bytes]:
            program = program_for(self._job, beside[0].name if beside else "", notebook)
            source = program.notebook() if notebook else program.script()
            return {each: csv_bytes(data_file(self._job)) for each in beside} | {path: source.encode()}

        yield from self.exporter.write((yield from self.exporter.work(task, "Writing…")))


class HistoryKind(WrittenKind):
    title = "History"
    formats: ClassVar = {".csv": "CSV"}

    def __init__(self, exporter: Exporter, tab: Tab) -> None:
        super().__init__(exporter, tab)
        self.unit = Segments({}, "A row each")
        self.unit.chosen.connect(self.changed)
        self.form.addRow("A row each", self.unit)
        self._kept: dict[tuple[int, int], str] = {}
        self._last: int | None = None  # the run's last step

    def text(self) -> Steps[str]:
        frame, run = (yield from self._frame()), self.tab.player.run
        assert run is not None
        units = {run.steps_per_epoch: run.units.epoch} if run.units.epoch and run.steps_per_epoch > 1 else {}
        units[1] = run.units.step
        self.unit.offer({steps: upper_first(name) for steps, name in units.items()})
        job, unit, weights = frame.request.job, self.unit.value, len(run.weights(run.first()))
        if frame.finished:
            self._last = frame.reached
        elif self._last is None:
            self._last = (yield from self.exporter.work(partial(last_step, job), "Finishing the run…")).index
        key = self._last, row_spacing(job, self._last, unit)
        notes = ["The loss (without any penalty) and the score, on training and test points."]
        if weights > CHARTED_WEIGHTS:
            notes.append(f"The first {CHARTED_WEIGHTS} weights follow.")
        elif weights:
            notes.append("The weights follow.")
        if key[1] > unit:
            notes.append(f"The run is long, so one {units[unit]} in {key[1] // unit:,} has a row.")
        self.note.setText(" ".join(notes))
        if key not in self._kept:
            task = partial(history_csv, job, *key, self.exporter.report)
            self._kept[key] = yield from self.exporter.work(task, "Replaying the run…")
        return self._kept[key]

    def save(self, path: Path) -> Steps[None]:
        yield from self.exporter.write({path: csv_bytes((yield from self.text()))})


def kinds_for(page: QWidget) -> tuple[type[ExportKind], ...]:
    if isinstance(page, LearnerTab):
        return PictureKind, AnimationKind, ScriptKind, HistoryKind
    return (PictureKind, AnimationKind) if hasattr(page, "transport") else (PictureKind,)
