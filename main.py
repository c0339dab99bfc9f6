"""Start Fitscope."""

import argparse
import gc
import io
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
# For whichever library NumPy multiplies with. On small matrices, extra threads slow it down and crowd out the window.
BLAS_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
# On Windows, NumPy 2.5.2 to 2.5.5 crash on AMD's Zen 4 and 5 unless they use older routines. pyproject.toml excludes
# them, but no earlier release has a wheel for Python 3.15.
if sys.version_info >= (3, 15) and "AuthenticAMD" in os.environ.get("PROCESSOR_IDENTIFIER", ""):
    BLAS_SETTINGS["OPENBLAS_CORETYPE"] = "Nehalem"


def _whole(low: int, high: int, **words: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if text in words:
            return words[text]
        if text.isdecimal() and low <= int(text) <= high:
            return int(text)
        raise argparse.ArgumentTypeError(" or ".join([f"must be a whole number from {low} to {high:,}", *words]))

    return read


def _window_size(text: str) -> tuple[int, int]:
    if found := re.fullmatch(r"([0-9]{3,4})x([0-9]{3,4})", text):
        return int(found[1]), int(found[2])
    raise argparse.ArgumentTypeError("must be a width and a height, such as 1440x900")


def _picture_size(text: str) -> tuple[int, int]:
    sides = _window_size(text)
    if min(sides) < 100 or max(sides) > min(8000, 4 * min(sides)):
        raise argparse.ArgumentTypeError("must have sides from 100 to 8,000, and neither over four times the other")
    return sides


def render_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="fitscope render",
        description="Save a document's picture or animation, with no window.",
        epilog='Places in the run are counted in the unit of the tab\'s "Step by".',
    )
    add, place = parser.add_argument, _whole(0, 10**15, start=0, end=sys.maxsize)
    add("file", type=Path, metavar="FILE", help="a .fitscope document")
    add("--out", type=Path, required=True, help="a .gif, .png, .pdf or .svg file")
    add("--tab", help="such as MLP or Compare (default: the saved one)")
    add("--view", help="such as Canvas, Network or Loss, or all for the whole tab (default: the first)")
    add("--window", type=_window_size, default=(1440, 900), metavar="WxH", help="the layout's size (default: 1440x900)")
    add("--size", type=_picture_size, metavar="WxH", help="lay the view out afresh for a slide, such as 1600x900")
    add("--title", default="", help="in place of the automatic one")
    add("--enlarge", metavar="PANE", help="let canvas, inside, chart or arithmetic fill the window")
    only_for = {
        add("--width", type=_whole(100, 8000), help="in pixels"): ".gif .png",
        add("--at", type=place, metavar="PLACE", help="a number, start or end (default: as saved)"): ".png .pdf .svg",
        add("--from", dest="first", type=place, default=0, metavar="PLACE", help="where a GIF starts"): ".gif",
        add("--to", dest="last", type=place, default=sys.maxsize, metavar="PLACE", help="where it ends"): ".gif",
        add("--frames", type=_whole(2, 1000), default=60, help="its most frames (default: 60)"): ".gif",
        add("--fps", type=_whole(1, 50), default=10, help="its frames a second (default: 10)"): ".gif",
    }
    options = parser.parse_args(words)
    ending = options.out.suffix.lower()
    if ending not in (".gif", ".png", ".pdf", ".svg"):
        parser.error("--out must end in .gif, .png, .pdf or .svg")
    if options.size and options.width:
        parser.error("give --size or --width, not both")
    for option, endings in only_for.items():
        if ending not in endings and getattr(options, option.dest) != option.default:
            parser.error(f"{option.option_strings[0]} is not for a {ending} file")
    return options


def sheet_options(words: list[str]) -> argparse.Namespace:
    from engine.exercises.kinds import kinds
    from engine.exercises.sheets.class_set import FILES, MOST_SEED, MOST_VARIANTS

    parser = argparse.ArgumentParser(
        prog="fitscope sheet",
        description=f"Make a different problem for each student, with no window. It writes {', '.join(FILES)}.",
        epilog=f"The kinds are {', '.join(kinds())}.",
    )
    add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("problem", metavar="KIND", help="a kind of problem, or a .fitscope document to vary")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the files; it is made if need be")
    either("--variants", type=_whole(1, MOST_VARIANTS), metavar="N", help="how many problems (default: 30)")
    either("--students", type=Path, metavar="FILE", help="a list of names; each gets a problem")
    add("--seed", type=_whole(0, MOST_SEED), help="the same one gives the same problems (default: a new one)")
    add("--title", default="", help="in place of the kind's")
    add("--replace", action="store_true", help="write over files of the same names in the folder")
    return parser.parse_args(words)


def mark_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="fitscope mark", description="Mark a folder of hand-ins, with no window.")
    parser.add_argument("lesson", type=Path, metavar="LESSON", help="your .fitlesson file, with its answers")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the students' .fithandin files")
    parser.add_argument("--out", type=Path, required=True, help="a .csv file")
    options = parser.parse_args(words)
    if options.out.suffix.lower() != ".csv":
        parser.error("--out must end in .csv")
    return options


def _prepare_imports() -> None:
    # Installed or not, `gui` and `engine` are imported from beside this file.
    sys.path.insert(0, str(HERE))
    for name, count in BLAS_SETTINGS.items():  # before NumPy loads
        os.environ.setdefault(name, count)


def _prepare_streams() -> None:
    """Printing must not fail. With no console there are no streams, and a pipe's encoding may lack a name's letters."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115 (open until the end)
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def main() -> int:
    _prepare_streams()
    if sys.argv[1:2] == ["mark"]:
        options = mark_options(sys.argv[2:])
        _prepare_imports()
        from gui.shell.mark import mark

        return mark(options)
    if sys.argv[1:2] == ["render"]:
        options = render_options(sys.argv[2:])
        _prepare_imports()
        from gui.shell.render import render

        return render(options)
    if sys.argv[1:2] == ["sheet"]:
        _prepare_imports()
        options = sheet_options(sys.argv[2:])
        from gui.shell.sheet import sheet

        return sheet(options)
    parser = argparse.ArgumentParser(
        prog="fitscope",
        description="Watch supervised learning, forwards and backwards.",
        epilog="With no window: fitscope render saves a picture or animation, fitscope sheet makes problems for a "
        "class, and fitscope mark marks their hand-ins. Each has its own --help.",
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a document, a lesson, or a table (CSV, XLSX, ARFF and more)"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    arguments = parser.parse_args()
    _prepare_imports()
    if arguments.version:
        from engine import __version__

        print("Fitscope", __version__)
        return 0
    gc.disable()  # looking for garbage would take an eighth of the launch, and the window has a collector of its own
    from gui.shell.app import run

    return run(arguments.file)


if __name__ == "__main__":
    sys.exit(main())
