"""The Rows picture and the kept threshold, with real mouse and key events."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from engine.data.row_set import rows_of_mark
from engine.document.snapshot import Snapshot, snapshot_from_data, snapshot_to_data
from engine.pictures.judging import confusions
from engine.pictures.rows import TRAINING
from engine.pictures.surface import surface
from gui.export.figures import figures_of
from gui.tab.canvas.class_key import choose_positive
from tests.gui.tables.test_tables import CARS, DIGITS, accept, paste, sample
from tests.gui.user import LEFT, PLAIN


@pytest.fixture
def rows(user):
    """The Rows picture of a finished logistic regression, on a table with a rare class."""
    random = np.random.default_rng(0)
    values, kinds = random.normal(size=(240, 4)).round(2), random.choice(["red", "green"], 240)
    ill = values[:, 0] + (kinds == "red") + random.normal(size=240) > 2
    lines = [
        ",".join([*map(str, v), kind, "yes" if y else "no"]) for v, kind, y in zip(values, kinds, ill, strict=True)
    ]
    user.open_tab("Logistic")
    paste(user, "\n".join(["a,b,c,d,kind,class", *lines]))
    accept(user)
    user.key(Qt.Key.Key_End)
    return user.tab.canvas_card.rows


def drag(user, plot, start, end):
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, QPointF(*start).toPoint())
    QTest.mouseMove(plot.viewport(), QPointF(*end).toPoint())
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, QPointF(*end).toPoint())
    user.settle()


def drag_line(user, rows, value):
    bottom = rows.dots.area.bottom()
    drag(user, rows, (rows.dots.x_of(rows.placed.line), bottom), (rows.dots.x_of(value), bottom))


def test_a_wide_table_opens_on_rows_with_no_surface_and_the_slice_is_one_click_away(user, rows):
    assert rows.isVisible() and not user.tab.canvas.isVisible() and user.picture.answer(surface) is None
    user.press("Slice")
    assert user.tab.canvas.isVisible() and not rows.isVisible() and user.picture.answer(surface)
    assert user.dataset.projection.titles(user.dataset) == ("a", "kind")
    user.undo()
    assert rows.isVisible()


def test_every_learner_shows_rows_and_can_be_exported(user, rows):
    for title in user.window.document.workspace.learners:
        if title != "Regression":
            user.open_tab(title)
            user.key(Qt.Key.Key_Right)
            card = user.tab.canvas_card
            assert card.rows.dots.placed.counts.sum() == 240 and "Canvas" in figures_of(user.tab)


def test_a_dot_shows_its_row_and_a_click_asks_why(user, rows):
    place = int(rows.dots.pixels[:, 0].argmax())
    row, spot = int(rows.placed.lanes.drawn[place]), QPointF(*rows.dots.pixels[place])
    user.hover(rows, spot)
    assert user.tab.context.spotlight.lit("row") == [row]
    user.click(rows, spot)
    assert f"row {row + 1}, with all its 5 inputs" in user.tab.step.heading.text()


def test_a_dragged_threshold_is_kept_as_one_edit_and_holds_everywhere(user, rows):
    history, usual = user.window.document.history, rows.placed.recall
    edits = history.count()
    drag_line(user, rows, 0.15)
    tried = rows.placed
    assert tried.line == pytest.approx(0.15, abs=0.005) and tried.recall > usual and history.count() == edits
    assert not user.dataset.is_test[tried.lanes.drawn[rows.dots.visible]].any()
    user.press("Keep")
    assert user.tab.context.learner.decision_threshold == tried.line and history.count() == edits + 1
    assert user.tab.form.rows["decision_threshold"].isVisible()
    user.press("Judge")
    user.press("Confusion")
    assert user.picture.answer(confusions)[0].counts[1, ::-1].tolist() == tried.counts[TRAINING, 0].tolist()

    user.pick(user.tab.canvas_card.axes.colour, "kind")
    workspace = user.window.document.workspace
    saved = json.loads(json.dumps(snapshot_to_data(Snapshot(workspace, "Logistic", "classification"))))
    job = snapshot_from_data(saved, user.window.defaults).workspace.job("Logistic", "classification")
    assert job.learner.decision_threshold == tried.line
    assert job.dataset.projection.rows and job.dataset.projection.colour == "kind"

    user.click(user.tab.canvas_card.threshold.buttons.back)
    assert rows.placed.recall == usual and not user.tab.form.rows["decision_threshold"].isVisible()
    user.undo()
    assert rows.placed.state == "kept"


def test_a_threshold_with_two_readings_is_asked_about(user, rows):
    user.type(user.tab.canvas_card.threshold.recall, "12,500")
    assert rows.placed.state == "usual" and "read in two ways" in user.tab.notices.notices[0].sentence


def test_a_typed_recall_finds_so_many_and_other_data_drops_the_threshold(user, rows):
    bar = user.tab.canvas_card.threshold
    user.type(bar.recall, "lots")
    assert rows.placed.state == "usual"
    user.type(bar.recall, "90%")
    user.press("Keep")
    assert 0.9 <= rows.placed.recall < 0.95
    choose_positive(user.tab.context, 0)
    assert user.tab.context.learner.decision_threshold is None
    user.undo()
    sample(user, DIGITS, "Logistic")
    assert rows.placed.kind == "margin" and not bar.isVisible()


def test_a_threshold_from_the_roc_curve_shows_on_rows_and_can_be_kept(user, rows):
    user.press("Judge")
    user.press("ROC")
    page = user.tab.judge.thresholds
    user.click_at((0.3, 0.95), page.curves[0])
    assert rows.placed.state == "trial" and rows.placed.line == page.threshold
    user.click(page.buttons.keep)
    assert rows.placed.state == "kept" and page.threshold is None and page.curves[0].found.threshold == rows.placed.line


def test_a_dragged_range_is_shared_with_the_values_and_a_cell_with_rows(user, rows):
    lane, placed = rows.dots.lane(0), rows.placed
    drag(user, rows, (lane.left() + 1, lane.center().y()), (rows.dots.x_of(0.4), lane.center().y() + 5))
    selected = rows_of_mark(user.tab.context.spotlight.selected, user.dataset)
    assert (selected >= (user.dataset.target == 1) & (placed.values < 0.39)).all() and selected.any()
    assert (selected <= (user.dataset.target == 1) & (placed.values < 0.41)).all()
    user.press("Edit values")
    model = user.tab.values.model
    tinted = [model.index(row, 0).data(Qt.ItemDataRole.BackgroundRole) is not None for row in range(240)]
    assert tinted == selected.tolist()
    user.press("Judge")
    user.press("Confusion")
    page = user.tab.judge.confusion
    user.click(page, next(spot for spot in page.hotspots if spot.mark.key == (0, 1, 0)).rect.center())
    assert np.array_equal(user.tab.canvas.singled_out(user.picture), np.flatnonzero(placed.in_cell(TRAINING, 0, True)))


def test_the_keyboard_reaches_dots_and_the_line(user, rows):
    rows.clearFocus()
    rows.setFocus(Qt.FocusReason.TabFocusReason)
    rows.key_pointer.pixel = np.array([rows.dots.area.left(), rows.dots.lane(1).center().y() + 16])
    user.key(Qt.Key.Key_Right)
    user.key(Qt.Key.Key_Return)
    assert user.tab.canvas.why_place.row == user.tab.context.spotlight.pointed.key
    rows.key_pointer.pixel = np.array([float(rows.dots.x_of(0.5)), rows.dots.area.bottom()])
    QTest.keyClick(rows, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    user.settle()
    assert rows.placed.state == "trial" and 0.4 < rows.placed.line < 0.5


def test_compare_shows_rows_in_every_cell(user, rows):
    user.window.document.go_to_screen("Compare", "classification")
    screen = user.window.tab_in_view
    user.wait_until(lambda: screen.at_rest, 60)
    grid = next(child for child in screen.findChildren(object) if type(child).__name__ == "CellGrid")
    assert all(state.picture.rows and state.picture.surface.shades is None for state in grid.playhead.pin_states)
    grid.repaint()
    dots = grid._cell_painter.dots(0, grid.playhead.pin_states[0].picture)
    QTest.mouseClick(grid, LEFT, PLAIN, (grid.cells[0].plot.topLeft() + QPointF(*dots.pixels[0])).toPoint())
    assert grid.canvas.why_place.row is not None


def test_a_regression_is_predicted_against_actual(user):
    sample(user, CARS, "Regression")
    user.key(Qt.Key.Key_End)
    placed = user.tab.canvas_card.rows.placed
    assert np.corrcoef(placed.values, user.dataset.target)[0, 1] > 0.85
    assert "predicted" not in user.tab.inside.chooser.buttons
