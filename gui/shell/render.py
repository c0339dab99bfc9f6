"""`fitscope render`: a document's picture or animation, from a window that is never on a screen."""

import os
import signal
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType

from PySide6.QtCore import QSize

from engine.document.files import load
from engine.document.view_state import CANVAS, id_of_label
from engine.errors import InputError
from gui.export.exporter import Animation, Exporter, Look, Steps
from gui.export.figures import figures_of
from gui.export.formats import LEAST_WIDTH, MOST_GIF_SIDE, MOST_SIDE, widest
from gui.shell.app import start_application
from gui.shell.application import drop_harmless_warnings, use_no_screen
from gui.shell.registry import SCREENS
from gui.shell.window import MainWindow
from gui.tab.base import Tab
from gui.tab.canvas.axes_bar import AxesBar

FAILED, INTERRUPTED = 1, 130
_CANVAS_PICTURES = {"rows": True, "predicted": True, "slice": False}  # whether each is Rows; version 1 said "predicted"


def render(options: Namespace) -> int:
    """Returns the exit code."""
    # A home of its own keeps it from the user's recent files, recovery copies and window size.
    with TemporaryDirectory(prefix="fitscope-", ignore_cleanup_errors=True) as home:
        os.environ["FITSCOPE_HOME"] = home
        use_no_screen()
        drop_harmless_warnings()
        application, window = start_application(), MainWindow()
        exporter = Exporter(window.pacer, window)

        def failed(cause: str) -> None:
            print(f"fitscope render: {cause}", file=sys.stderr)
            application.exit(FAILED)

        def crashed(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
            sys.__excepthook__(kind, error, trace)
            application.exit(FAILED)

        sys.excepthook = crashed
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: application.exit(INTERRUPTED))
        exporter.start(rendering(window, exporter, options), lambda _: application.exit(0), failed)
        code = application.exec()
        exporter.cancel()
        window.close_without_asking()
        return code


def rendering(window: MainWindow, exporter: Exporter, options: Namespace) -> Steps[None]:
    _open(window, options.file, options.tab)
    window.resize(*options.window)
    window.show()
    tab = window.tab_in_view
    yield from exporter.settle(tab)
    tab.setFocus()  # or the first button would be drawn with a ring
    playhead = tab.playhead
    if playhead and playhead.refusal:
        raise InputError(f"There is no model to show. {playhead.refusal}")
    _enlarge(tab, options)
    yield from exporter.settle(tab)
    # Before --at, as opening Judge may move the playhead.
    title = yield from _show_view(exporter, tab, options.view)
    if options.at is not None:
        playhead = tab.required_playhead()
        playhead.show_place(options.at)
        yield from exporter.settle(tab)
        if playhead.last_place < options.at < sys.maxsize:
            raise InputError(
                f"There is no {playhead.unit_name} {options.at:,}. The run ends at {playhead.last_place:,}."
            )
    figure, path = (yield from exporter.figure(tab, title)), options.out
    moving = path.suffix.lower() == ".gif"
    look = Look(QSize(*options.size) if options.size else None, options.title)
    figure.shape = look.shape
    most = widest(figure, MOST_GIF_SIDE if moving else MOST_SIDE)
    usual = look.shape.width() if look.shape else min(figure.size.width() * (1 if moving else 2), most)
    width = options.width or usual
    if not LEAST_WIDTH <= width <= most:
        raise InputError(f"The width must be from {LEAST_WIDTH} to {most:,} pixels, not {width:,}.")
    try:
        if moving:
            animation = Animation(
                options.first, min(options.last, tab.required_playhead().last_place), options.frames, options.fps
            )
            yield from exporter.save_animation(tab, title, width, animation, path, look)
        else:
            yield from exporter.save_picture(tab, title, width, path, look)
    except InputError as error:
        raise InputError(f"{path} was not saved. {error}") from None


def _open(window: MainWindow, path: Path, tab: str | None) -> None:
    try:
        snapshot = load(path, window.defaults).snapshot
    except InputError as error:
        raise InputError(f"{path} cannot be opened. {error}") from None
    if tab is not None:
        screens = [screen.title for screen in SCREENS]
        title = _matching(tab, [*window.defaults.learners, *screens], "tab")
        snapshot = replace(snapshot, screen=title) if title in screens else replace(snapshot, tab=title, screen=None)
    window.restore(snapshot)


def _enlarge(tab: Tab, options: Namespace) -> None:
    """A card that was saved enlarged stays so, unless it may hide the view that is asked for."""
    if options.enlarge:
        if tab.panes is None:
            raise InputError("This tab has no pane to enlarge.")
        tab.panes.enlarge(_matching(options.enlarge, list(tab.panes.by_id), "pane"))
    elif tab.panes and options.view and id_of_label(options.view) != "whole_tab":
        tab.panes.enlarge(None)


def _show_view(exporter: Exporter, tab: Tab, name: str | None) -> Steps[str]:
    """Brings a view into sight, and gives its figure's title. `name` is an id, or a label of now or of version 1."""
    if name is None:
        return next(iter(figures_of(tab)))
    if id_of_label(name) in _CANVAS_PICTURES:
        for bar in tab.findChildren(AxesBar):
            bar.show_rows(_CANVAS_PICTURES[id_of_label(name)])
        name = CANVAS
    others = tab.other_views()
    titles = {figure.id or title: title for title, figure in figures_of(tab).items()} | others
    view_id = id_of_label(name)
    if view_id not in titles:
        ids = {title: each for each, title in titles.items()}
        view_id = ids[_matching(name, list(ids), "view")]
    if view_id in others:
        tab.open_view(view_id)
        yield from exporter.settle(tab)  # a new card has no size until it is laid out
    return next(title for title, figure in figures_of(tab).items() if view_id == (figure.id or title))


def _matching(name: str, titles: list[str], noun: str) -> str:
    for title in titles:
        if title.casefold() == name.casefold():
            return title
    raise InputError(f"There is no {noun} “{name}”. There are: {', '.join(titles)}.")
