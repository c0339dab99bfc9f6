import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from engine.learners.svm import algorithm as svm
from engine.pictures.surface import LEVELS, surface
from engine.pictures.why import why
from engine.tables import read_table
from gui.tab.canvas.tools import BrushTool, WhyTool
from gui.tables.preview_models import INPUT, KIND, TARGET
from gui.tables.sources import SAMPLES
from tests.gui.user import CONTROL, LEFT

IRIS, _, PENGUINS, CARS, MASS, DIGITS = SAMPLES


def done(user):
    user.wait_until(lambda: not user.window.tables.client.busy)
    user.settle()
    return user.window.tables.preview


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.key(Qt.Key.Key_V, CONTROL, settle=False)
    return done(user)


def sample(user, which, tab):
    user.open_tab(tab)
    user.window.tables.open_sample(which)
    done(user)


def click_cell(user, view, row, column):
    index = view.model().index(row, column)
    view.scrollTo(index)
    user.click(view, view.visualRect(index).center())
    return done(user)


def type_cell(user, view, row, column, text):
    click_cell(user, view, row, column)
    QTest.keyClick(view, Qt.Key.Key_F2)
    user.type(QApplication.focusWidget(), text)


def accept(user):
    QTest.mouseClick(user.window.tables.preview.open_button, LEFT)
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.settle()


def save_as(user, path):
    dialog = next(each for each in user.window.findChildren(QFileDialog) if each.isVisible())
    field = dialog.focusWidget()
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)
    done(user)
    return read_table(path).columns


def test_the_preview_changes_target_inputs_and_kinds_and_opens_as_one_edit(user):
    before = user.window.document.workspace
    user.window.tables.open_path(PENGUINS.path)
    preview = done(user)
    assert preview.summary.text() == "344 rows, 8 columns, 19 missing cells" and "“species”" in preview.verdict.text()
    click_cell(user, preview.columns, 5, TARGET)
    assert preview.tasks.value == "regression" and "Left out: 2 rows" in preview.sentences[0]
    click_cell(user, preview.columns, 1, INPUT)
    click_cell(user, preview.columns, 7, KIND)
    menu = preview.findChild(QMenu)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[2]).center())
    done(user)
    accept(user)
    inputs = user.dataset.inputs
    assert user.window.document.tab == "Regression" and "island" not in inputs.names
    assert inputs.levels[-1] == ("2007", "2008", "2009")
    assert user.window.document.workspace.learner("kNN", "regression").standardize
    user.undo()
    assert user.window.document.workspace == before


def test_a_question_and_a_merge_are_buttons(user):
    preview = paste(user, "day\tk\n01/02/2024\tYes\n02/02/2024\tyes\n03/04/2024\tno\n05/06/2024\tyes\n")
    assert not preview.open_button.isEnabled() and "1 February 2024" in preview.answers[0].text()
    user.click(preview.answers[0])
    assert done(user).draft.dataset.classes == ("Yes", "no", "yes")
    user.click(preview.answers[0])
    assert done(user).draft.dataset.classes == ("no", "yes")
    accept(user)
    assert user.dataset.projection.kind == "strip" and user.picture.answer(surface).shades is not None


def test_cancelling_a_long_read_leaves_the_work_alone(user, tmp_path):
    before, path = user.dataset, tmp_path / "long.csv"
    path.write_text("a,b,c\n" + "1.5,2.5,x\n0.5,3.5,y\n" * 200_000)
    user.window.tables.open_path(path)
    user.wait_until(lambda: user.window.tables.preview.progress.isVisible())
    QTest.mouseClick(user.window.tables.preview.cancel, LEFT)
    assert done(user) is None and user.dataset is before


def test_the_canvas_slices_and_why_takes_the_whole_row(user):
    sample(user, PENGUINS, "Logistic")
    user.press("Slice")
    card, run = user.tab.canvas_card, user.picture.step.run
    assert "only a slice" in card.axes.sentence.text() and card.tools.value is WhyTool
    assert "all 7 inputs" in card.tools.buttons[BrushTool].toolTip() and not card.tools.buttons[BrushTool].isEnabled()
    row = int(user.dataset.coordinates[:, 0].argmax())
    user.click_at(user.dataset.coordinates[row])
    assert np.array_equal(user.picture.answer(why).prepared, user.picture.step.model.prepare(user.dataset.inputs)[row])
    user.click(card.axes.through.buttons[row])
    assert f"row {row + 1}" in card.axes.sentence.text()
    user.pick(card.axes.across, "island")
    dataset, drawn = user.dataset, user.picture.answer(surface)
    xs, ys = drawn.viewport.axes(drawn.cells)
    rows = dataset.projection.rows_at(dataset, np.column_stack([xs, ys]))
    assert (np.array(dataset.classes)[drawn.shades.diagonal() // LEVELS] == user.picture.step.model.predict(rows)).all()
    assert user.picture.step.run is run  # other axes do not train again
    user.press("Clear")
    assert user.dataset.source is None and card.tools.value is BrushTool


def test_values_of_every_kind_are_typed_and_linked(user):
    sample(user, PENGUINS, "Naive Bayes")
    user.press("Slice")
    user.press("Edit values")
    table = user.tab.values.table
    type_cell(user, table, 0, 0, "dream")
    type_cell(user, table, 0, 1, "")
    type_cell(user, table, 0, 7, "Emperor")
    values = user.dataset.inputs.values
    assert values[0, 0] == 1 and np.isnan(values[0, 1]) and user.dataset.target[0] == 0 and "refused" in user.notices
    row = int(user.dataset.coordinates[:, 0].argmax())
    user.click_at(user.dataset.coordinates[row])
    assert table.currentIndex().row() == row
    user.press("Remove")
    assert len(user.dataset) == 343


def test_new_examples_are_typed_pasted_explained_and_saved(user, tmp_path):
    sample(user, IRIS, "Logistic")
    user.click(user.tab.data.predict)
    card = user.tab.predictions
    type_cell(user, card.table, 0, 3, "1,2")
    type_cell(user, card.table, 0, 4, "0.1")
    assert card.model.index(0, 0).data().startswith("setosa") and "new example 1" in user.tab.step.heading.text()
    paste(user, "5.1\t3.5\t1.4\t0.2\n7.7\t3.0\t6.9\t2.3\n")
    click_cell(user, card.table, 1, 0)
    assert "virginica" in user.tab.step.sentence.text() and len(user.dataset) == 150
    QTest.mouseClick(card.save, LEFT)
    assert save_as(user, tmp_path / "new.csv")["predicted species"].tolist() == ["setosa", "virginica"]
    user.window.table_menu.export_data()
    columns = save_as(user, tmp_path / "all.csv")
    wrong = np.flatnonzero(columns["predicted species"] != columns["species"])
    assert wrong.tolist() == sorted(user.picture.assessment.wrong_rows)


def test_a_regression_gets_predicted_against_actual(user):
    sample(user, MASS, "kNN")
    placed = user.tab.canvas_card.rows.placed
    assert np.allclose(placed.values, user.picture.step.model.predict(user.dataset.inputs))


def test_digits_show_their_mistakes_and_weights(user):
    sample(user, DIGITS, "Logistic")
    user.press("Pixels")
    assert [tile.caption for tile in user.tab.inside.page.gallery.tiles] == list("0123456789")
    user.press("Mistakes")
    page = user.tab.inside.page
    assert {tile.row for tile in page.gallery.tiles} == set(user.picture.assessment.wrong_rows)
    user.click(page, QPoint(page.hotspots[0].rect.center().toPoint()))
    assert f"row {page.gallery.tiles[0].row + 1:,}" in user.tab.step.heading.text()


def test_a_refused_size_offers_a_sample(user, monkeypatch):
    monkeypatch.setattr(svm, "MOST_ROWS", 220)
    sample(user, PENGUINS, "SVM")
    user.wait_until(user.tab.sample_offer.isVisible)
    assert user.picture is None
    user.press("Train on a sample of 200 rows")
    assert user.picture.assessment.test.score > 0.9 and not user.tab.sample_offer.isVisible()


@pytest.mark.parametrize("which", [PENGUINS, MASS], ids=["classes", "regression"])
def test_every_page_of_every_tab_takes_text_and_gaps(user, which):
    sample(user, which, "Perceptron")
    document = user.window.document
    for title in [tab for tab in document.workspace.learners if document.task in document.workspace.learner(tab).tasks]:
        document.go_to(title, document.task)
        player = user.tab.player
        for page in user.tab.inside.chooser.buttons.values():
            QTest.mouseClick(page, LEFT)
            user.wait_until(lambda p=player: p.picture and set(user.tab.inside.probes()) <= set(p.frame.request.probes))
            user.tab.inside.repaint()
        assert player.picture.job.dataset.source == which.title and not player.frame.refusal


def test_a_second_table_of_the_same_name_comes_into_view(user):
    for start in (0, 5000):
        paste(user, "x\ty\n" + "".join(f"{start + i * 0.7:.1f}\t{i * i / 2}\n" for i in range(9)))
        accept(user)
        assert user.dataset.inputs.values[0, 0] == start and user.tab.canvas.shown.holds(user.dataset.coordinates)


def test_the_cars_sample_has_a_path_with_its_columns_names(user):
    sample(user, CARS, "Regression")
    user.press("Path")
    page = user.tab.view.path
    user.wait_until(lambda: page.path is not None)
    assert len(user.dataset) == 392 and {"weight", "year", "origin = USA"} <= set(page.path.names)
    assert page.path.choices is not None
