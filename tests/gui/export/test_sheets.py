"""The four files of `fitscope sheet`, and the same from the window."""

import base64
import csv
import html
import io
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QFileDialog, QLineEdit

import main
from engine.data.dataset import Dataset
from engine.data.opening import opening_projection
from engine.document.files import Contents, save
from engine.exercises.sheets.class_set import FILES
from gui.shell.sheet import write_sheets
from gui.widgets.questions import Question
from tests.engine.exercises.test_kinds import NAMES, SOLVERS
from tests.systems import HAS_POPPLER

ROOT = Path(main.__file__).parent
ODD = ["=1+1", "<b>Bo & Co</b>", "{1:NUMERICAL:=4:0}", r"\(x\) $$y$$", "李雷 Ünal Ωμέγα", "O'Neil ]]>"]
needs_poppler = pytest.mark.skipif(not HAS_POPPLER, reason="needs Poppler's pdftotext")


@pytest.fixture
def run(themed, tmp_path):
    def run(*words, out="out"):
        return write_sheets(main.sheet_options([*map(str, words), "--out", str(tmp_path / out)]))

    return run


def key(folder, variant=None):
    rows = csv.DictReader(io.StringIO((folder / "answers.csv").read_text("utf-8-sig")))
    return [row for row in rows if variant in (None, int(row["variant"]))]


def printed(path):
    command = ["pdftotext", "-layout", "-enc", "UTF-8", path, "-"]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


def bank(folder):
    category, *questions = ElementTree.parse(folder / "moodle.xml").getroot()
    assert category.get("type") == "category" and category.findtext("category/text").startswith("$course$/top/")
    assert {question.get("type") for question in questions} == {"cloze"}
    return questions


def gaps(text):
    """Moodle takes braces for a gap if they hold a whole number of marks, the type, and an answer for full marks.

    A number has digits, at most one point, and no sign but a leading hyphen. No other brace may be in the text.
    """
    found = []
    for inside in re.findall("{(.*?)}", text):
        marks, kind, answer, tolerance = inside.split(":")
        assert (marks, kind, answer[0]) == ("1", "NUMERICAL", "=")
        assert all(each.replace(".", "", 1).isdecimal() for each in (answer[1:].removeprefix("-"), tolerance))
        found.append((float(answer[1:]), float(tolerance)))
    assert text.count("{") == text.count("}") == len(found)
    return found


def as_read(markup):
    """What a browser shows."""
    spaced = re.sub("</t[dh]>", "  ", re.sub("<tr[^>]*>|</li>", "\n ", markup))
    return html.unescape(re.sub("<[^>]*>", "", spaced))


def solved(solver, text):
    """Neither a PDF's text nor a page's says which digits are lowered."""
    text = re.sub(r"\b([wxh])([012])\b", lambda name: name[1] + "₀₁₂"[int(name[2])], text).replace("−", "-")
    data = text.partition("The data")[2].partition("The problem")[0]
    rows = [line.split()[1:] for line in data.splitlines() if re.match(r" *\d+ +\S", line)]
    rows = [[int(cell) if cell.lstrip("-").isdigit() else cell for cell in row] for row in rows]
    text = "\n".join(line.rstrip() for line in text.splitlines())
    return solver(re.sub(r"( and| and \w+| and \w+ =)\n +", r"\1 ", text), rows)  # a list may go on in the next line


def assert_matches(answers, rows):
    assert len(answers) == len(rows)
    for answer, row in zip(answers, rows, strict=True):
        assert answer == pytest.approx(float(row["answer"]), abs=float(row["tolerance"]) / 100), row


@pytest.mark.parametrize(("name", "solver"), list(zip(NAMES, SOLVERS, strict=True)))
def test_a_moodle_question_can_be_solved_from_its_text_and_its_gaps_are_the_key(run, tmp_path, name, solver):
    assert run(name, "--variants", 2, "--seed", 7) == 0
    questions = bank(tmp_path / "out")
    assert len(questions) == 2
    for number, question in enumerate(questions, 1):
        text, rows = question.findtext("questiontext/text"), key(tmp_path / "out", number)
        assert gaps(text) == [(float(row["answer"]), float(row["tolerance"])) for row in rows]
        assert_matches(solved(solver, as_read(text)), rows)
        file = question.find("questiontext/file")
        assert f'src="@@PLUGINFILE@@{file.get("path")}{file.get("name")}"' in text
        assert QImage.fromData(base64.b64decode(file.text)).width() > 600
        assert "<strong>" in question.findtext("generalfeedback/text")


@needs_poppler
@pytest.mark.parametrize(("name", "solver"), list(zip(NAMES, SOLVERS, strict=True)))
def test_a_printed_sheet_can_be_solved_from_its_text(run, tmp_path, name, solver):
    assert run(name, "--variants", 3, "--seed", 4321) == 0
    whole = printed(tmp_path / "out" / "sheets.pdf")
    sheets = [page for page in whole.split("\f") if "The data" in page]
    assert len(set(sheets)) == 3 and "4321" not in whole and whole.count("Your working") == 3
    assert "= 12 (" not in whole  # for ½
    for number, text in enumerate(sheets, 1):
        assert f"Variant {number}" in text
        assert_matches(solved(solver, text), key(tmp_path / "out", number))
    assert printed(tmp_path / "out" / "solutions.pdf").count(": solution") == 3


def test_a_seed_gives_the_same_problems_again_and_another_gives_others(run, tmp_path):
    for out, count, seed in (("a", 2, 5), ("b", 3, 5), ("c", 2, 6)):
        assert run("logistic", "--variants", count, "--seed", seed, out=out) == 0
    first, more, other = (key(tmp_path / out) for out in "abc")
    assert first == more[: len(first)] != other


@pytest.fixture
def oddly_named(run, user, tmp_path):
    """Students, columns, classes and the title all have names that some reader would act on."""
    user.open_tab("Naive Bayes")
    rows = [(ODD[at % 2], ODD[4 + at // 4], ODD[2 + (at in (0, 3, 4, 6))]) for at in range(7)]
    *inputs, target = zip(*rows, strict=True)
    problem = user.tab.context.learner.problem(dict(zip((ODD[2], ODD[3]), inputs, strict=True)), target)
    data = Dataset(problem.inputs, problem.target, tuple(problem.classes), np.zeros(7, bool), ODD[0], by_hand=True)
    user.tab.context.edit_data("Load", replace(data, projection=opening_projection(data)))
    user.settle()
    save(tmp_path / "odd.fitscope", Contents(user.window.snapshot()))
    (tmp_path / "class.txt").write_text("\n".join(ODD), "utf-8")
    assert run(tmp_path / "odd.fitscope", "--students", tmp_path / "class.txt", "--title", "a/b <i>\x01") == 0
    return tmp_path / "out"


def test_names_stay_text_in_the_key_and_the_bank(oddly_named):
    rows = key(oddly_named)
    assert list(dict.fromkeys(row["student"] for row in rows)) == ["'=1+1", *ODD[1:]]
    assert not any(row["quantity"].startswith(("=", "+", "-", "@")) for row in rows)
    category = ElementTree.parse(oddly_named / "moodle.xml").findtext("question/category/text")
    assert html.unescape(category.split("/")[2]).startswith("a/b <i>, seed")
    for number, (question, student) in enumerate(zip(bank(oddly_named), ODD, strict=True), 1):
        assert as_read(question.findtext("name/text")) == f"{number:04} {student}"
        text = question.findtext("questiontext/text")
        assert len(gaps(text)) == len(key(oddly_named, number))
        assert all(name in as_read(text) for name in ODD)
        for markup in (text, question.findtext("generalfeedback/text")):
            runs = map(html.unescape, re.split("<[^>]*>", markup))
            assert "<b>" not in markup and not any(r"\(" in each or "$$" in each for each in runs)


@needs_poppler
def test_names_stay_text_on_paper(oddly_named):
    for name in FILES[:2]:
        text = printed(oddly_named / name)
        assert all(each in text for each in (*ODD[:4], "Ünal", ODD[5]))


def test_files_are_replaced_only_when_asked(run, tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "answers.csv").write_text("mine")
    assert run("knn", "--variants", 1) == 1
    assert "--replace" in capsys.readouterr().err
    assert [each.read_text() for each in (tmp_path / "out").iterdir()] == ["mine"]
    assert run("knn", "--variants", 1, "--replace") == 0
    assert {each.name for each in (tmp_path / "out").iterdir()} == set(FILES) and len(key(tmp_path / "out")) == 7


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["lasso"], "least-squares"),
        (["none.fitscope"], "cannot be opened"),
        (["knn", "--students", "none"], "not found"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, tmp_path, capsys, words, cause):
    assert run(*words) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_table_with_too_few_variants_is_refused_whole(run, user, tmp_path, capsys):
    user.open_tab("Tree")
    problem = user.tab.context.learner.problem({"sky": ["wet", "wet", "dry", "dry"]}, ["no", "no", "no", "yes"])
    data = Dataset(problem.inputs, problem.target, tuple(problem.classes), np.zeros(4, bool), by_hand=True)
    user.tab.context.edit_data("Load", replace(data, projection=opening_projection(data)))
    user.settle()
    save(tmp_path / "tiny.fitscope", Contents(user.window.snapshot()))
    assert run(tmp_path / "tiny.fitscope", "--variants", 30) == 1
    assert "but 30 are needed" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_the_command_needs_no_display_and_reports_progress(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    document = ROOT / "resources" / "examples" / "least-squares.fitscope"
    command = [sys.executable, main.__file__, "sheet", document, "--variants", "2", "--out", tmp_path / "a" / "b"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr.splitlines() == ["Variant 1 of 2", "Variant 2 of 2"] and "with seed" in done.stdout
    assert len(bank(tmp_path / "a" / "b")) == 2


@pytest.fixture
def dialog(user):
    next(each for each in user.window.findChildren(QAction) if each.text() == "Sheets for a class…").trigger()
    dialog = user.window.exports.dialog
    user.wait_until(dialog.save.isEnabled)
    return dialog


def rest(user):
    user.wait_until(lambda: not user.window.exports.exporter.busy)


def choose(user, button, path):
    user.click(button)
    chooser = next(each for each in user.window.findChildren(QFileDialog) if each.isVisible())
    chooser.findChild(QLineEdit).setText(str(path))
    chooser.accept()
    rest(user)


def test_the_window_previews_and_saves_what_the_command_does(user, dialog, run, tmp_path):
    (tmp_path / "class.csv").write_text("Name\nAda\nAlan\n")
    (folder := tmp_path / "window").mkdir()
    before, kind = dialog.picture.image, dialog.kind
    user.pick(kind.problem, "Least squares")
    kind.seed.setValue(3)
    choose(user, kind.students, tmp_path / "class.csv")
    assert kind.count.value() == 2 and not kind.count.isEnabled() and dialog.picture.image != before
    choose(user, dialog.save, folder)
    assert run("least-squares", "--students", tmp_path / "class.csv", "--seed", 3) == 0
    assert all((folder / name).read_bytes() == (tmp_path / "out" / name).read_bytes() for name in FILES[2:])
    choose(user, dialog.save, folder)
    assert dialog.findChild(Question).headline.text().startswith("Replace “sheets.pdf”")


def test_cancelling_leaves_nothing(user, dialog, tmp_path):
    dialog.kind.count.setValue(500)
    dialog.save_to(tmp_path)
    user.wait_until(lambda: re.fullmatch(r"Variant ([3-9]|\d\d) of 500", dialog.status.text()))
    user.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    user.wait_until(lambda: user.window.pacer.idle)
    assert dialog.status.text() == "Cancelled." and dialog.save.isEnabled() and not list(tmp_path.iterdir())


def test_a_tab_with_too_much_data_and_a_bad_list_say_why(user, dialog, tmp_path):
    (tmp_path / "class.csv").write_text("Name\n")
    choose(user, dialog.kind.students, tmp_path / "class.csv")
    assert "lists no students" in dialog.kind.error.text() and dialog.kind.error.isVisible()
    user.pick(dialog.kind.problem, "Like the one on this tab")
    rest(user)
    assert "up to 30 rows" in dialog.refusal.text() and not dialog.save.isEnabled()
