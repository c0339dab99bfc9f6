"""`fitscope mark`: marks a folder of hand-ins, with no window."""

import sys
from argparse import Namespace

import numpy as np

from engine.errors import InputError
from engine.lessons.files import load_lesson
from engine.lessons.marking import check_markable, files_in, mark_file, save_marks
from gui.shell.registry import VIEWS
from gui.tab.window import opening_workspace


def mark(options: Namespace) -> int:
    """Returns the exit code, which is 0 if the marks were saved, whatever their rows say."""
    defaults, at_fault, rows = opening_workspace(VIEWS), options.lesson, []
    try:
        lesson = load_lesson(options.lesson, defaults)
        check_markable(lesson)
        at_fault = options.folder
        paths = files_in(options.folder, (options.lesson, options.out))
        at_fault = options.out
        if not options.out.parent.is_dir():  # better said before the marking than after it
            raise InputError("The folder does not exist.")
        for number, path in enumerate(paths, 1):
            if sys.stderr.isatty():
                print(f"Marking {number:,} of {len(paths):,}", end="\r", file=sys.stderr)
            with np.errstate(all="ignore"):
                rows.append(mark_file(lesson, path, defaults))
        save_marks(options.out, lesson, options.folder, rows)
    except InputError as error:
        print(f"fitscope mark: {at_fault}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    whole = sum(not row.note for row in rows)
    rest = "" if whole == len(rows) else " The note column says what is wrong with the rest."
    print(f"Marked {whole:,} of {len(rows):,} files in full, and saved {options.out}.{rest}")
    return 0
