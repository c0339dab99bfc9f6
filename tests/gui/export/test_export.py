import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from engine.data.presets import default_recipe, generate
from engine.playback.frames import Position
from gui.export.figures import figures_of
from gui.export.formats import as_image, as_pixels, as_svg
from gui.widgets.questions import Question
from tests.gui.user import CONTROL, LEFT

BOTH = CONTROL | Qt.KeyboardModifier.ShiftModifier
SVG = "{http://www.w3.org/2000/svg}"


class Exporting:
    def __init__(self, user, kind="Picture"):
        self.user, self.exporter = user, user.window.exports.exporter
        user.key(Qt.Key.Key_E, BOTH, settle=False)
        self.dialog = user.window.exports.dialog
        self.click(self.dialog.chooser.buttons[kind])
        self.kind = self.dialog.kind

    def wait(self):
        QApplication.processEvents()
        self.user.wait_until(lambda: not self.exporter.busy)

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        QTest.mouseClick(button, LEFT)
        self.wait()

    def type(self, box, number):
        self.dialog.activateWindow()
        box.setFocus()
        self.user.wait_until(box.hasFocus)
        box.selectAll()
        QTest.keyClicks(box, str(number))
        QTest.keyClick(box, Qt.Key.Key_Tab)

    def save(self, path):
        self.dialog.save_to(path)
        self.wait()
        return path


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def test_a_png_at_a_typed_size_through_the_file_dialog(user, folder):
    export = Exporting(user)
    export.type(export.kind.across, 900)
    export.click(export.dialog.save)
    chooser = export.dialog.findChild(QFileDialog)
    assert chooser.selectedFiles()[0].endswith("perceptron-canvas.png")
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(folder / "plot"))
    chooser.accept()
    export.wait()
    with Image.open(folder / "plot.png") as image:
        assert image.size == (900, export.kind.down.value())
        assert (np.array(image) == (0, 114, 178)).all(axis=2).sum() > 1000  # the first class's points
    assert export.dialog.status.text() == "Saved “plot.png”."


def test_points_are_shapes_in_pdf_and_svg(user, folder):
    names = ('<b>&"\x01', "B")
    user.tab.context.edit_data("Rename", replace(user.dataset, classes=names))
    export = Exporting(user)
    svg = ElementTree.parse(export.save(folder / "a.SVG"))
    assert len(svg.findall(f".//{SVG}image")) == 1  # the shading
    assert len(svg.findall(f".//{SVG}path")) > len(user.dataset)
    texts = "".join(text.text or "" for text in svg.iter(f"{SVG}text"))
    assert '<b>&"' in texts and "filled: training" in texts
    pdf = export.save(folder / "a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and len(re.findall(rb"/Subtype /Image", pdf)) == 1 and b"/DCTDecode" not in pdf


def test_the_pointer_leaves_no_mark_on_a_copied_picture(user):
    def copied():
        QApplication.clipboard().clear()
        user.key(Qt.Key.Key_C, BOTH, settle=False)
        user.wait_until(lambda: not user.window.exports.exporter.busy)
        return QApplication.clipboard().image()

    user.hover(user.tab.canvas, QPoint(5, 5))  # on the canvas, but outside its axes
    plain = copied()
    user.hover(user.tab.canvas, user.spot(user.dataset.coordinates[0]))
    assert user.tab.context.spotlight.pointed
    assert copied() == plain and plain.width() > 1000


def test_a_dark_window_gives_the_same_picture(user):
    def pictures():
        return [as_pixels(as_image(figure, 500)) for figure in list(figures_of(user.tab).values())[:-1]]

    light = pictures()
    user.window.appearance.choices["dark"].trigger()
    try:
        user.settle()
        on_screen = user.tab.grab().toImage()
        assert all((ours == theirs).all() for ours, theirs in zip(pictures(), light, strict=True))
        assert user.tab.grab().toImage() == on_screen
    finally:
        user.window.appearance.choices["light"].trigger()


def test_grips_are_left_out(user):
    assert user.tab.canvas.handles
    canvas = figures_of(user.tab)["Canvas"]
    picture = as_image(canvas, 600)
    user.tab.view.handles = lambda picture: []
    assert as_image(canvas, 600) == picture


def test_every_tab_offers_its_views(user):
    for tab in user.window.defaults.learners:
        user.window.document.go_to(tab, "classification")
        user.settle()
        figures = figures_of(user.tab)
        assert {"Canvas", user.tab.inside.page.title, "Loss", "Arithmetic", "Whole tab"} <= set(figures)
        canvas, inside, *_ = figures.values()
        assert as_pixels(as_image(canvas, 200)).std() > 1
        assert b"<path" in as_svg(inside) and b"Click" not in as_svg(inside)


def test_a_gif_of_a_range_leaves_the_playhead(user, folder):
    user.open_tab("MLP")
    user.tab.player.go_to(Position(17))
    export = Exporting(user, "Animation")
    assert export.kind.animation.last == 100
    for box, number in ((export.kind.first, 1), (export.kind.last, 4), (export.kind.across, 240)):
        export.type(box, number)
    epochs = []
    export.exporter.frame_drawn.connect(lambda _: epochs.append((user.picture.step.epoch, user.picture.hurried)))
    with Image.open(export.save(folder / "run.gif")) as gif:
        assert (gif.n_frames, gif.width) == (4, 240)
    assert epochs == [(epoch, False) for epoch in (1, 2, 3, 4)]
    assert user.settle().position == Position(17) and not user.window.document.modified


def test_a_cancelled_gif_keeps_the_old_file(user, folder):
    user.open_tab("MLP")
    (folder / "run.gif").write_text("old")
    export = Exporting(user, "Animation")
    export.dialog.save_to(folder / "run.gif")
    assert not export.exporter.busy
    QTest.mouseClick(export.dialog.findChild(Question).buttons["Replace"], LEFT)
    user.wait_until(lambda: export.exporter.status.startswith("Frame 3"))
    assert export.dialog.bar.isVisible() and export.dialog.leave.text() == "Cancel"
    export.click(export.dialog.leave)
    assert [path.read_text() for path in folder.iterdir()] == ["old"]
    assert export.dialog.isVisible() and user.settle().position == Position(0)


def test_a_failed_save_names_the_cause(user, folder):
    export = Exporting(user)
    export.save(folder / "missing" / "a.png")
    assert export.dialog.findChild(Question).detail.text() == "The folder does not exist."


def test_code_history_and_arithmetic(user, folder):
    user.key(Qt.Key.Key_Right)
    export = Exporting(user, "scikit-learn")
    assert export.save(folder / "a").with_suffix(".py").read_text("utf-8") == export.dialog.text.toPlainText()
    assert json.loads(export.save(folder / "a.ipynb").read_text("utf-8"))["nbformat"] == 4
    export.click(export.dialog.chooser.buttons["History"])
    assert export.save(folder / "a.csv").read_text("utf-8-sig").startswith("step,epoch,")
    export.click(export.dialog.chooser.buttons["Working"])
    export.click(export.dialog.kind.format.buttons[".txt"])
    export.click(export.dialog.copy)
    assert str(user.tab.step.explanation.working()) in QApplication.clipboard().text()
    assert r"\displaystyle" in export.save(folder / "a.tex").read_text()


def test_a_long_table_is_saved_beside_its_script(user, folder):
    user.open_tab("Naive Bayes")
    user.tab.context.edit_data("More", generate(replace(default_recipe("moons"), size=2000)))
    export = Exporting(user, "scikit-learn")
    assert '"long-data.csv"' in export.save(folder / "long.py").read_text("utf-8")
    assert (folder / "long-data.csv").read_bytes().count(b"\n") == 2001


def test_without_a_run_the_dialog_says_why(user):
    user.press("Clear")
    export = Exporting(user, "Animation")
    for kind in ("Animation", "scikit-learn", "History", "Working"):
        export.click(export.dialog.chooser.buttons[kind])
        assert export.dialog.refusal.isVisible() and "no training points" in export.dialog.refusal.text()
        assert not export.dialog.save.isEnabled()


def test_a_comparison_as_a_gif(user, folder):
    user.window.document.go_to_screen("Compare", "classification")
    for tab in ("Tree", "Logistic"):
        user.window.screen_in_view.pin(tab)
    export = Exporting(user, "Animation")
    export.type(export.kind.frames, 3)
    export.type(export.kind.across, 300)
    with Image.open(export.save(folder / "race.gif")) as gif:
        assert gif.n_frames == 3
