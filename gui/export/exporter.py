"""Runs one export at a time without holding up the window.

An export is a generator that yields whenever it has to wait. Cancelling closes it, so its `finally` and `with`
blocks put the playhead back and remove a half-written file.
"""

from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, QTimer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine.errors import InputError
from engine.export.gif import TRAILER, GifEncoder, evenly
from engine.storage.atomic import replacing
from gui.drawing.in_memory import as_png
from gui.export.figures import ExportFigure, figure_of, figures_of
from gui.export.formats import VECTOR, as_image, as_pixels
from gui.export.paper import light_theme
from gui.export.shapes import out_of_layout, slide_size
from gui.tab.base import Tab
from gui.work.client import Client
from gui.work.pacer import Pacer

T = TypeVar("T")
Steps = Generator[None, None, T]
_LAST_FRAME = 1500  # milliseconds for which the result stays before the loop begins again
_LAYOUT_ROUNDS = 3


@dataclass(frozen=True)
class Animation:
    """Places are in the playhead's units."""

    first: int
    last: int
    frames: int = 60  # at most
    rate: int = 10  # frames a second


@dataclass(frozen=True)
class Look:
    """How a view is made into a picture."""

    shape: QSize | None = None  # None is as shown
    headline: str = ""  # in place of the title that it would write for itself


AS_SHOWN = Look()


class Exporter(QObject):
    changed = Signal()  # `busy`, `status` or `share`
    frame_drawn = Signal(QImage)  # each frame of a GIF

    def __init__(self, pacer: Pacer, parent: QObject) -> None:
        super().__init__(parent)
        self.status = ""
        self.share: float | None = None
        self._client = Client(pacer, self)
        self._export: tuple[Steps[Any], Callable[[Any], object], Callable[[str], object]] | None = None
        self._timer = QTimer(self, interval=4)
        self._timer.timeout.connect(self._go_on)

    @property
    def busy(self) -> bool:
        return self._export is not None

    def start(self, steps: Steps[T], done: Callable[[T], object], failed: Callable[[str], object]) -> None:
        """Cancels any export that is under way. `failed` gets the cause, as a sentence."""
        self.cancel()
        self._export = steps, done, failed
        self._timer.start()
        self.changed.emit()

    def cancel(self) -> None:
        if self._export:
            self._export[0].close()
            self._client.cancel()
            self._end()

    def _end(self) -> None:
        self._timer.stop()
        self._export, self.status, self.share = None, "", None
        self.changed.emit()

    def _go_on(self) -> None:
        assert self._export is not None
        steps, done, failed = self._export
        try:
            next(steps)
        except StopIteration as end:
            self._end()
            done(end.value)
        except InputError as error:
            self._end()
            failed(str(error))
        except Exception:
            self._end()
            failed("Something went wrong inside Fitscope.")
            raise

    def say(self, status: str, share: float | None = None) -> None:
        if (status, share) != (self.status, self.share):
            self.status, self.share = status, share
            self.changed.emit()

    # The parts of an export

    def report(self, share: float) -> None:
        """For `work` to call, on its own thread."""
        self._client.report(share)

    def work(self, task: Callable[[], T], status: str = "") -> Steps[T]:
        """On the worker."""
        outcome: list[Any] = []
        self._client.start(task, outcome.append, outcome.append)
        while self._client.busy:
            if status:
                self.say(status, self._client.share)
            yield
        if not outcome or isinstance(outcome[0], InputError):
            raise outcome[0] if outcome else InputError("Something went wrong inside Fitscope.")
        return outcome[0]

    def settle(self, tab: Tab) -> Steps[None]:
        tab.hold_still()
        yield from self._wait(tab, lambda: self.say("Waiting for the run…"))

    def _wait(self, tab: Tab, meanwhile: Callable[[], None] = lambda: None) -> Steps[None]:
        yield
        while not tab.at_rest:
            meanwhile()
            yield
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def figure(self, tab: Tab, title: str) -> Steps[ExportFigure]:
        yield from self.settle(tab)
        figures = figures_of(tab)
        if title not in figures:
            raise InputError(f"There is no view “{title}” here. There are: {', '.join(figures)}.")
        return figures[title]

    def laid_out(self, tab: Tab, title: str, look: Look, undo: ExitStack) -> Steps[ExportFigure]:
        """The view keeps the look's shape until `undo` is closed."""
        shown = yield from self.figure(tab, title)
        source = shown.source
        figure = figure_of(source, tab, look.headline)
        if look.shape:
            undo.enter_context(out_of_layout(source))
            for _ in range(_LAYOUT_ROUNDS):  # words and keys wrap differently at each size
                size = slide_size(look.shape, figure.least)
                source.resize(source.size() + size - figure.size + QSize(0, figure.unrolled))
                yield from self._wait(tab)
                figure = figure_of(source, tab, look.headline)
            figure.size, figure.shape = slide_size(look.shape, size.expandedTo(figure.size)), look.shape
        return figure

    def draw(self, tab: Tab, title: str, look: Look, paint: Callable[[ExportFigure], T]) -> Steps[T]:
        with ExitStack() as undo:
            return paint((yield from self.laid_out(tab, title, look, undo)))

    def write(self, files: Mapping[Path, bytes]) -> Steps[None]:
        def task() -> None:
            for path, content in files.items():
                with replacing(path) as file:
                    file.write(content)

        yield from self.work(task, "Saving…")

    # Whole exports

    def copy_picture(self, tab: Tab, title: str, width: int | None = None, look: Look = AS_SHOWN) -> Steps[None]:
        def paint(figure: ExportFigure) -> QImage:
            return as_image(figure, width or 2 * figure.size.width())

        QApplication.clipboard().setImage((yield from self.draw(tab, title, look, paint)))

    def save_picture(self, tab: Tab, title: str, width: int, path: Path, look: Look = AS_SHOWN) -> Steps[None]:
        """The path's ending gives the format. Only a PNG has a width."""
        if vector := VECTOR.get(path.suffix.lower()):
            content = yield from self.draw(tab, title, look, vector)
        else:
            image = yield from self.draw(tab, title, look, partial(as_image, width=width))
            content = yield from self.work(partial(as_png, image), "Saving…")
        yield from self.write({path: content})

    def save_animation(
        self, tab: Tab, title: str, width: int, animation: Animation, path: Path, look: Look = AS_SHOWN
    ) -> Steps[None]:
        yield from self.settle(tab)
        playhead = tab.required_playhead()
        go_back = playhead.bookmark()
        try:
            with replacing(path) as file, light_theme(tab), ExitStack() as undo:
                # The end first: it may come early, and the charts then keep their axes from frame to frame.
                playhead.show_place(animation.last)
                yield from self._wait(
                    tab, lambda: self.say("Training…", playhead.reached_place / max(animation.last, 1))
                )
                figure = yield from self.laid_out(tab, title, look, undo)
                last = min(animation.last, playhead.last_place)
                if animation.first >= last:
                    raise InputError(
                        f"There is nothing to play from {playhead.unit_name} {animation.first:,} to {last:,}."
                    )
                places, encoder = evenly(animation.first, last, animation.frames), GifEncoder()
                for done, place in enumerate(places):
                    self.say(f"Frame {done + 1} of {len(places)}", done / len(places))
                    playhead.show_place(place)
                    tab.hold_still()
                    yield from self._wait(tab)
                    image = as_image(figure, width)
                    self.frame_drawn.emit(image)
                    delay = _LAST_FRAME if place == last else round(100 / animation.rate) * 10  # GIF counts hundredths
                    file.write((yield from self.work(partial(encoder.frame, as_pixels(image), delay))))
                file.write(TRAILER)
        finally:
            go_back()
