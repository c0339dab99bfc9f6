"""An assignment is written, handed out, taken and marked in the window."""

import csv
from argparse import Namespace

from PySide6.QtTest import QTest

from engine.lessons import marking
from engine.lessons.files import load_draft, load_lesson, save_for_students
from engine.lessons.hand_in import save_work
from engine.lessons.lesson import read_lesson
from engine.lessons.work import PartOutcome, Work, tally
from gui.shell.mark import mark
from tests.gui.files.test_documents import finish, type_name
from tests.gui.lessons.test_lessons import FILES, tap


def choose(menu, value):
    menu.setCurrentIndex(menu.findData(value))
    menu.activated.emit(menu.currentIndex())


def write(user, folder):
    user.window.lessons.write()
    editor = user.window.lessons.editor
    form = editor.form
    user.click(editor.add)
    tap(form.chooser.buttons["Question"])
    choose(form.asking, "number")
    QTest.keyClicks(form.texts["question"], "What is {formula: 3 / 2^3}?")
    QTest.keyClicks(form.number, "3/8")
    tap(form.chooser.buttons["Task"])
    QTest.keyClicks(form.texts["task"], "Double the rate.")
    user.click(editor.record)
    user.set("learning_rate", "0.0625")
    tap(editor.hand_out)
    assert "still being recorded" in editor.message.text()
    user.click(editor.record)
    choose(form.checked, "learning_rate")
    form.goal.setEditText("0.0625")
    tap(form.add_check)
    user.wait_until(lambda: "✓" in editor.advice.text())
    assert editor.draft.pages[0]["show"]["settings"] == {"learning_rate": 0.0625}
    user.click(editor.add)
    tap(form.chooser.buttons["Question"])
    choose(form.asking, "practice")
    tap(editor.hand_out)
    type_name(user, folder / "own")
    type_name(user, folder / "given")
    user.click(editor.leave)


def test_an_assignment_is_written_taken_and_marked(user, tmp_path, monkeypatch):
    write(user, tmp_path)
    lessons, own, given = user.window.lessons, tmp_path / "own.fitlesson", tmp_path / "given.fitlesson"
    assert [word for word in ("0.0625", "0.375", "check", "show") if word in given.read_text("utf-8")] == []
    (folder := tmp_path / "in").mkdir()
    for name, said, rate in (("=Ann", "0.375", "0.0625"), ("Bob", "2", "0.5")):
        lessons.open_path(given)
        finish(user)
        panel = lessons.panel
        panel.turn_to(0)
        with user.qtbot.waitActive(user.window):
            user.window.activateWindow()
        QTest.keyClicks(panel.question_box.field, said)
        user.click(panel.question_box.enter)
        user.set("learning_rate", rate)
        user.click(panel.record)
        assert lessons.progress.work(panel.lesson).page(0).answer == said
        user.click(panel.next)
        user.click(panel.next)
        panel.summary.name.clear()
        QTest.keyClicks(panel.summary.name, name)
        tap(panel.summary.hand_in)
        type_name(user, folder / name[-3:])
        user.click(panel.next)
    (folder / "cut.fithandin").write_bytes((folder / "Ann.fithandin").read_bytes()[:99])
    lessons.mark()
    marks = lessons.marks
    marks._use_lesson(own)
    marks._use_folder(folder)
    user.wait_until(marks.save.isEnabled)
    assert marks.model.columns[2] == [2, 0, None] and "damaged" in marks.model.columns[-1][2]
    marks.table.selectRow(1)
    tap(marks.open_work)
    user.wait_until(lambda: panel.marked)
    assert user.tab.context.learner.learning_rate == 0.5 and "Not met" in panel.verdict.text()

    monkeypatch.setattr(marking, "MOST_SECONDS", -1)
    assert mark(Namespace(lesson=own, folder=folder, out=tmp_path / "marks.csv")) == 0
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["'=Ann", "Bob", ""] and "stopped" in rows[0]["note"]


def test_hand_ins_for_one_of_fitscopes_own_lessons_need_no_lesson_file(user, tmp_path):
    lesson = load_lesson(FILES[3], user.window.defaults)
    save_work(tmp_path / "Ann.fithandin", Work(lesson.fingerprint, lesson.title, "Ann"))
    (tmp_path / "About.txt").write_text("Week 3")
    user.window.lessons.mark()
    marks = user.window.lessons.marks
    marks.show_folder(tmp_path)
    user.wait_until(marks.save.isEnabled)
    assert marks.model.columns[0] == ["", "Ann"] and marks.model.columns[2] == [None, 0]


def test_a_copy_for_students_asks_the_same_and_holds_no_answer(user, tmp_path):
    defaults, path = user.window.defaults, tmp_path / "given.fitlesson"
    for own in FILES[:6]:
        save_for_students(path, load_draft(own), defaults)
        given = load_lesson(path, defaults)
        assert given.fingerprint == load_lesson(own, defaults).fingerprint
        assert not any(page.conclusion or (page.task and page.task.conditions) for page in given.pages)


def test_practice_entries_are_kept_at_once_and_marked_afresh(user, open_window):
    defaults = user.window.defaults
    lesson = read_lesson({"title": "T", "page": [{"title": "P", "practice": {"kind": "perceptron"}}]}, defaults)
    user.window.lessons.start(lesson)
    user.settle()
    practice = user.window.lessons.panel.visit._practice
    place, question = next(iter(practice.questions.items()))
    practice.enter(place, f"{question.value:.6f}")
    user.tab.working.practice_changed.emit(practice)
    other = open_window()  # the first is never closed, as after a crash
    other.window.lessons.start(lesson)
    panel = other.window.lessons.panel
    panel.visit.reset()
    assert not tally(lesson, panel.work)[PartOutcome.SHOWN]
    assert panel.visit._practice.entries[place].verdict == "right" and tally(lesson, panel.work)[PartOutcome.FIRST] == 1
    assert [part.mark for part in marking.mark_work(lesson, panel.work, defaults)] == [1 / len(practice.entries)]


def test_an_edit_does_not_uncover_a_practice_problem_and_stopping_counts_as_shown(user):
    page = {"title": "P", "practice": {"kind": "perceptron"}}
    lesson = read_lesson({"title": "T", "for_students": True, "page": [page]}, user.window.defaults)
    user.window.lessons.start(lesson)
    user.settle()
    panel, bar, given = user.window.lessons.panel, user.tab.working.practising, user.tab.context.learner
    user.type(user.tab.working.sheet.field, f"{next(iter(bar.practice.questions.values())).value:.6f}")
    user.click(user.tab.working.leave)
    user.set("max_iter", "77")
    assert bar.practice.hidden() and user.tab.context.learner == given and "put back" in panel.trouble.text()
    assert tally(lesson, panel.work)[PartOutcome.FIRST] == 1 and not tally(lesson, panel.work)[PartOutcome.SHOWN]
    user.click(user.tab.working.practise)
    assert bar.practice is None and tally(lesson, panel.work)[PartOutcome.SHOWN]
    user.click(user.tab.working.leave)
    user.set("max_iter", "77")
    assert user.tab.context.learner.max_iter == 77
