"""`fitscope sheet`: a different problem for each student of a class, with no window."""

import os
import signal
import sys
from argparse import Namespace
from pathlib import Path

from engine.document.files import is_document, load
from engine.errors import InputError
from engine.exercises.documents import task_of_document
from engine.exercises.exercise import ExerciseTask
from engine.exercises.kinds import kinds
from engine.exercises.sheets.class_set import FILES, USUAL_VARIANTS, ClassSet, fresh_seed
from engine.exercises.sheets.students import read_students
from engine.explain.notation import counted, series
from gui.export.sheets.files import SheetFiles, files_in_the_way
from gui.shell.application import Application, use_no_screen
from gui.shell.registry import VIEWS
from gui.shell.render import FAILED, INTERRUPTED
from gui.tab.window import opening_workspace
from gui.widgets.theme import apply_theme

_REPORTS = 10  # of progress, where a line cannot be written over


def sheet(options: Namespace) -> int:
    """Returns the exit code."""
    use_no_screen()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    application = Application(sys.argv[:1])
    apply_theme(application)  # for its fonts
    return write_sheets(options)


def write_sheets(options: Namespace) -> int:
    try:
        students = read_students(options.students) if options.students else ()
        seed = fresh_seed() if options.seed is None else options.seed
        count = len(students) or options.variants or USUAL_VARIANTS
        wanted = ClassSet(_source(options.problem), count, seed, students, options.title)
        _check_folder(options)
        with SheetFiles(seed) as files:
            for variant in wanted.variants():
                for _ in files.add(variant):
                    pass
                _report(variant.number, wanted.count)
            write = files.finish()
        _check_folder(options)  # again, as some time has passed
        write(options.out)
    except InputError as error:
        print(f"fitscope sheet: {error} Nothing was written.", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    print(f"Wrote {counted(wanted.count, 'variant')} with seed {seed}: {series(FILES)}.")
    return 0


def _source(name: str) -> str | ExerciseTask:
    """A name that is neither a kind nor a file is refused later, with a list of the kinds."""
    path = Path(name)
    if name in kinds() or not (is_document(path) or os.path.isfile(path)):  # noqa: PTH113 (Path's may raise)
        return name
    try:
        return task_of_document(load(path, opening_workspace(VIEWS)).snapshot)
    except InputError as error:
        raise InputError(f"{path} cannot be opened. {error}") from None


def _check_folder(options: Namespace) -> None:
    if (taken := files_in_the_way(options.out)) and not options.replace:
        raise InputError(f"{options.out} already has {series(taken)}. Choose another folder, or add --replace.")


def _report(done: int, count: int) -> None:
    if sys.stderr.isatty():
        print(f"Variant {done:,} of {count:,}", end="\n" if done == count else "\r", file=sys.stderr, flush=True)
    elif done * _REPORTS // count > (done - 1) * _REPORTS // count:
        print(f"Variant {done:,} of {count:,}", file=sys.stderr, flush=True)
