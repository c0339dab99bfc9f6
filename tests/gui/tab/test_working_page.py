import subprocess
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPdfWriter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from engine.data.presets import default_recipe, generate
from engine.explain.expression import Mark, Number, sqrt, total
from engine.explain.formula import Formula
from engine.explain.lines import MORE_TERMS, ButtonLine, HeadingLine, TableLines, WorkingOptions, lines_of
from engine.explain.notation import literal
from engine.explain.notice import Remedy
from engine.explain.working import Row, Rule, Section, ValueTable
from gui.drawing.sheet.layout import strips_of
from gui.drawing.sheet.pages import Pages, paper_measure
from gui.drawing.sheet.strips import Measure
from tests.gui.export.test_export import Exporting
from tests.gui.user import CONTROL
from tests.systems import HAS_POPPLER

Key = Qt.Key
SHIFT = Qt.KeyboardModifier.ShiftModifier


def opened(user):
    user.click(user.tab.step.heading)
    return user.tab.working.sheet


def scores_of_a_regression(user, size=400):
    user.open_tab("Regression")
    user.tab.context.edit_data("More", generate(replace(default_recipe("line"), size=size)))
    user.press("Judge")
    return opened(user)


def reach(sheet, rect):
    """Scroll to a rectangle of the sheet, and give its middle in the widget."""
    point = sheet.to_widget(rect.center())
    sheet.area.ensureVisible(0, int(point.y()))
    return point


def follow(user, sheet, link):
    user.click(sheet, reach(sheet, next(rect for part, rect in sheet.parts() if part.link == link)))


def tables(sheet):
    return [line for line in sheet.lines if isinstance(line, TableLines)]


def choose(user, text):
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(next(each for each in menu.actions() if text in each.text())).center())


def test_the_card_opens_the_page_which_follows_the_playhead(user):
    user.press("Textbook AND")
    width, sheet = user.tab.canvas_card.width(), opened(user)
    assert sheet.isVisible() and sheet.hasFocus() and user.tab.transport.isVisible()
    assert user.tab.canvas.isVisible() != user.tab.inside.isVisible()
    user.key(Key.Key_Right, times=4)
    user.key(Key.Key_C, CONTROL)
    assert "0.3 + 0.1 · 1 · 1 = 0.4" in QApplication.clipboard().text()
    on_canvas = user.tab.canvas.isVisible()
    user.click(user.tab.working.beside)
    assert user.tab.inside.isVisible() == on_canvas != user.tab.canvas.isVisible()
    user.key(Key.Key_Escape)
    assert not sheet.isVisible() and user.tab.step.isVisible() and user.tab.canvas_card.width() == width
    user.key(Key.Key_W)
    assert sheet.isVisible()


def test_the_card_always_shows_the_last_line(user):
    user.open_tab("Naive Bayes")
    formulas = user.tab.step.formulas
    many = [Formula("s", 21.0 + i, "Σ w · x", total([1.0, 2, 3, 4, 5, 6.0 + i]), Mark("row", i)) for i in range(60)]
    formulas.show_formulas(many)
    assert all(QRectF(formulas.rect()).adjusted(-2, -2, 2, 2).contains(rect) for rect, _ in formulas.placed)
    assert Mark("row", 59) in {region.mark for _, region in formulas.placed}
    assert "earlier lines not shown" in user.tab.step.left_out.text()


def test_a_long_table_is_turned_through_and_its_rows_light_their_points(user):
    sheet = scores_of_a_regression(user)
    assert tables(sheet)[0].extent == "Rows 1 to 8 of 300"
    part, rect = next(each for each in sheet.parts() if each[0].cells)
    cell = part.cells[0][0].translated(0, rect.top())
    user.hover(sheet, reach(sheet, cell))
    assert user.tab.context.spotlight.pointed == part.mark and sheet.bubble[1][0].name == "y − ŷ"
    user.hover(sheet, QPointF(1, 1))
    plain = sheet.grab().toImage()
    user.tab.context.spotlight.point_at(part.mark)
    assert sheet.grab().toImage() != plain
    for link, extent in (("Show more", "1 to 50"), ("Next", "51 to 100"), ("Last", "251 to 300")):
        follow(user, sheet, link)
        assert extent in tables(sheet)[0].extent
    follow(user, sheet, "Go to…")
    field = QApplication.activePopupWidget().findChild(QSpinBox)
    QTest.keyClicks(field, "123")
    QTest.keyClick(field, Key.Key_Return)
    user.settle()
    assert tables(sheet)[0].first == 122


def test_a_long_sum_opens_into_its_terms(user):
    sheet = scores_of_a_regression(user)
    placed = zip(sheet.strips, sheet.tops, strict=False)
    rect = next(
        each.rect.translated(0, top) for strip, top in placed for each in strip.regions() if each.mark == MORE_TERMS
    )
    user.click(sheet, reach(sheet, rect))
    terms = tables(sheet)[1]
    y = user.dataset.target[~user.dataset.is_test]
    assert terms.count == 300 and terms.rows[7].cells[-1].tokens[0].text == f"{y[7]:.4g}".replace("-", "−")


def test_selecting_copying_and_digits(user):
    sheet = scores_of_a_regression(user)
    heading = next(line for line in sheet.lines if isinstance(line, HeadingLine) and line.number == 2)
    user.click(sheet, reach(sheet, next(rect for part, rect in sheet.parts() if part.place == heading.place)))
    user.key(Key.Key_C, CONTROL)
    assert QApplication.clipboard().text().startswith("2. ") and QApplication.clipboard().text().count("\n") == 4
    user.key(Key.Key_Down)
    user.key(Key.Key_Down, SHIFT)
    assert sheet.accessibleDescription().startswith("RMSE = ")
    user.press("Digits 4")
    choose(user, "7 digits")
    user.press("Copy")
    choose(user, "selection as LaTeX")
    latex = QApplication.clipboard().text()
    assert latex.count("displaystyle") == 2 and rf"\boxed{{{user.picture.assessment.train.rmse:.7g}}}" in latex


def test_the_place_is_kept_while_a_run_plays(user):
    user.open_tab("MLP")
    user.press("Judge")
    sheet = opened(user)
    user.key(Key.Key_Home)
    bar, seen = sheet.area.verticalScrollBar(), []
    user.key(Key.Key_PageDown)
    place = sheet.strips[sheet.strip_at(bar.value())].place
    user.key(Key.Key_Space, settle=False)
    user.wait_until(lambda: (sheet.lines in seen or seen.append(sheet.lines), len(seen) > 2)[1])
    user.tab.player.pause()
    user.settle()
    assert bar.value() and sheet.strips[sheet.strip_at(bar.value())].place == place
    assert sheet.lines is user.tab.working.shown.lines


def test_a_remedy_is_a_button(user):
    sheet = opened(user)
    sheet.show_lines([ButtonLine((0, 0), Remedy("Go slower", {"learning_rate": 0.0123}))])
    follow(user, sheet, "Go slower")
    assert user.tab.context.learner.learning_rate == 0.0123


@pytest.mark.parametrize("width", [440, 780])
def test_nothing_runs_off_the_sheet(themed, width):
    squares = total([(Number(value) - 1.23456) ** 2 for value in np.linspace(-1, 9, 6) / 7])
    long = Formula(
        f"P({literal('a name ' * 30)})", (squares / squares).value(17), "√(a) / √(b)", sqrt(squares) / sqrt(squares)
    )
    wide = ValueTable.of([f"w_{i}" for i in range(20)], [Row([i / 7 for i in range(20)])])
    blocks = ["word " * 80, long, Rule("a = " + " + ".join("b" * 60), "a remark " * 30), wide]
    for strip in strips_of(lines_of([Section("title " * 30, blocks)], WorkingOptions()), Measure(width)):
        assert all(ink.x + ink.box.width <= width + 1 for ink in strip.inks), strip.place


def test_pages_repeat_titles_and_never_end_with_a_heading(themed):
    table = ValueTable(("i", "value"), 23, lambda i: Row((float(i), i / 7)))
    strips = strips_of(lines_of([Section("Part", [table])] * 12, WorkingOptions(all_open=True)), paper_measure())
    pages = Pages(QRectF(0, 0, 792, 500), "")
    full = [*pages.add(strips), pages.unfinished]
    assert all(sum(strip.height for strip in page) < 500 and not page[-1].keeps_next for page in full)
    assert all(page[0].titles is None for page in full)
    assert [strip for page in full for strip in page if strip.titles] == [strip for strip in strips if strip.titles]


@pytest.mark.skipif(not HAS_POPPLER, reason="needs Poppler's pdftotext")
def test_a_range_of_steps_as_one_pdf_and_through_print(user, tmp_path):
    user.press("Textbook AND")
    export = Exporting(user, "Working")
    export.type(export.kind.first, 2)
    export.type(export.kind.last, 12)
    export.wait()
    export.dialog.print_on(QPdfWriter(str(tmp_path / "printed.pdf")))  # a QPrinter would ask the system for printers
    export.wait()
    for path in (export.save(tmp_path / "steps.pdf"), tmp_path / "printed.pdf"):
        text = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True).stdout
        assert [f"Step {step} (" in text for step in (1, 2, 12, 13)] == [False, True, True, False]
        assert "Page 2" in text
    assert user.picture.step.index == 0


def test_a_cancelled_pdf_leaves_no_file(user, tmp_path):
    user.open_tab("MLP")
    user.key(Key.Key_End)
    export = Exporting(user, "Working")
    export.type(export.kind.first, 1)
    export.type(export.kind.last, 100)
    export.wait()
    export.dialog.save_to(tmp_path / "steps.pdf")
    user.wait_until(lambda: export.exporter.status.startswith("Working out 2 of 100"))
    assert export.dialog.leave.text() == "Cancel"
    export.click(export.dialog.leave)
    assert not export.exporter.busy and export.dialog.isVisible() and not list(tmp_path.glob("*.pdf*"))
