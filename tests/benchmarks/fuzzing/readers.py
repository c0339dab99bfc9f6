"""Each kind of input: its good samples, and a function that reads a file and uses it as the program would."""

import math
import os
import shutil
from contextlib import suppress
from functools import partial

import numpy as np

from engine.core.pasted_weights import as_network, pasted_into, read_matrices
from engine.core.weight_blocks import WeightBlock
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_editing import new_table, with_cells
from engine.data.table_summary import TableSummary
from engine.document.datasets import write_dataset, write_examples
from engine.document.files import Contents, load, save
from engine.errors import InputError
from engine.evaluation.examples import exported_table, predicted_table, read_examples
from engine.exercises.kinds import exercise_of_kind, kinds
from engine.exercises.practice import Practice
from engine.exercises.sheets.students import read_students
from engine.lessons import marking
from engine.lessons.files import load_draft, load_lesson, save_draft
from engine.lessons.hand_in import load_work, save_work
from engine.lessons.work import page_outcomes, practice_with, tally
from engine.playback.frames import Position
from engine.tables import read_pasted, read_table, write_csv
from engine.tables.blocks import read_block
from tests.benchmarks.fuzzing import samples
from tests.benchmarks.fuzzing.samples import DEFAULTS
from tests.engine.document.samples import frame_at
from tests.engine.lessons.assignment import write_assignment


def _text(path):
    return path.read_text("utf-8", "replace")


def _preview(table):
    if dataset := ImportPreview.of(TableSummary.of(table), ImportChoices(), "fuzz").dataset:
        _must_save(write_dataset, dataset)


def _must_save(write, *what):
    """What has opened can be saved, so a refusal here is a fault."""
    try:
        write(*what)
    except InputError as error:
        raise AssertionError("It opened, but cannot be saved.") from error


def table(_folder):
    return samples.tables(), lambda path: _preview(read_table(path))


def pasted(_folder):
    good = [each for each in samples.tables() if b"\0" not in each]
    return good, lambda path: _preview(read_pasted(_text(path)))


def rows(_folder):
    dataset = samples.imported(samples.SALES)
    job = DEFAULTS.with_new_data(dataset).job("Tree", dataset.task)
    model = frame_at(job, Position(2)).picture.step.model

    def read(path):
        examples = read_examples(lambda options: read_table(path, **options), dataset)
        write_csv(predicted_table(model, examples, dataset).columns)
        _must_save(write_examples, examples)

    return samples.texts(samples.NEW_SALES, samples.NEW_SALES.replace(",", ";")), read


def students(_folder):
    return samples.students(), read_students


def cells(_folder):
    tables = [*map(samples.imported, (samples.SALES, samples.TWO_TARGETS)), *DEFAULTS.datasets.values()]
    tables += map(new_table, DEFAULTS.datasets.values())

    def read(path):
        if block := read_block(_text(path)):
            _must_save(write_dataset, with_cells(tables[path.stat().st_size % len(tables)], 0, 0, block))

    return samples.texts(*samples.BLOCKS), read


def weights(_folder):
    blocks = [WeightBlock.of_matrix("ab", ("x", "y", "bias")), WeightBlock.of_matrix("c", ("a", "b", "bias"), 6)]

    def read(path):
        matrices = read_matrices(_text(path))
        layers = as_network(matrices, blocks) or [pasted_into(np.zeros(9), matrices, blocks, 0, 0, 0)]
        assert all(np.isfinite(layer).all() for layer in layers)

    return samples.texts(*samples.WEIGHTS), read


def answer(_folder):
    exercises = [exercise_of_kind(name, 1) for name in kinds()]

    def read(path):
        practice = Practice.of_exercise(exercises[path.stat().st_size % len(exercises)])
        for place, entry in practice.entries.items():
            practice.enter(place, _text(path))
            assert entry.value is None or math.isfinite(entry.value)

    return samples.texts(*samples.ANSWERS), read


def document(folder):
    def read(path):
        snapshot = load(path, DEFAULTS).snapshot
        for place in snapshot.places.values():
            frame_at(place.job, min(place.playhead, Position(3)), place.model)
        for dataset in snapshot.workspace.datasets.values():
            if dataset.original:
                write_csv(exported_table(dataset, None).columns)
        _must_save(save, path.with_name("again"), Contents(snapshot))

    return samples.documents(folder), read


def lesson(folder):
    write_assignment(folder, folder, DEFAULTS)

    def read(path):
        for page in load_lesson(path, DEFAULTS).pages:
            frame_at(page.stage.job, Position(1))
        _must_save(save_draft, path.with_name("again"), load_draft(path))

    return samples.lessons(folder), read


def hand_in(folder):
    """Also the file in which a student's progress is kept."""
    own = write_assignment(folder, folder, DEFAULTS)
    marking.MOST_SECONDS = 2.0  # a scene may ask for any length of run

    def read(path):
        work = load_work(path, own)
        marked = marking.MarkedFile(path, work.name, tuple(marking.mark_work(own, work, DEFAULTS)))
        marking.save_marks(path.with_name("marks.csv"), own, folder, [marked])
        tally(own, work)
        page_outcomes(own, work)
        practice_with(own.pages[-1].practice, work.page(len(own.pages) - 1).gaps).hidden()
        _must_save(save_work, path.with_name("again"), work)

    return samples.hand_ins(folder), read


def settings(folder):
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "FITSCOPE_HOME": str(folder)}
    from PySide6.QtWidgets import QApplication, QWidget

    from gui.files.preferences import Preferences
    from gui.lessons.progress import LessonProgress
    from gui.tab.working.practice_record import record_of

    own, application = write_assignment(folder, folder, DEFAULTS), QApplication([])

    def read(_application, path):
        for name in ("preferences", "lessons", "practice"):
            shutil.copy(path, folder / f"{name}.ini")
        preferences, progress = Preferences(), LessonProgress()
        preferences.restore_size(QWidget())
        assert isinstance(preferences.theme, str)
        assert min([0, *preferences.shares("columns"), *record_of("id3").values()]) == 0
        tally(own, progress.work(own))
        for file in [*preferences.recent, *progress.files]:
            with suppress(InputError):
                load(file, DEFAULTS)
            with suppress(InputError):
                load_lesson(file, DEFAULTS)

    return samples.texts(samples.SETTINGS.format(key=own.key)), partial(read, application)


READERS = {
    each.__name__.replace("_", "-"): each
    for each in (table, pasted, rows, students, cells, weights, answer, document, lesson, hand_in, settings)
}
