"""Pictures and animations are laid out afresh in the shape that is asked for."""

import pytest
from PIL import Image

import main
from gui.export.exporter import Look
from gui.export.figures import figures_of
from gui.export.headings import Heading
from gui.export.shapes import SHAPES
from tests.gui.export.test_export import Exporting
from tests.gui.shell.test_render_views import document, render


def test_each_shape_is_saved_and_the_window_is_left_as_it_was(user, tmp_path):
    before = user.tab.canvas_card.geometry(), user.tab.canvas.shown
    export = Exporting(user)
    for shape, size in ("16:9", (1920, 1080)), ("4:3", (1440, 1080)), ("Square", (1080, 1080)):
        export.click(export.kind.shape.buttons[shape])
        with Image.open(export.save(tmp_path / f"{size[0]}.png")) as image:
            assert image.size == size
    export.dialog.reject()
    user.settle()
    assert user.tab.canvas_card.geometry() == before[0] and user.tab.canvas.shown == pytest.approx(before[1])


def test_the_loss_chart_gets_the_height_of_a_slide(user):
    exporter, found = user.window.exports.exporter, []

    def measure(figure):
        return user.tab.progress.chart.height() / figure.size.height(), figure.size.height()

    exporter.start(exporter.draw(user.tab, "Loss", Look(SHAPES["16:9"]), measure), found.append, found.append)
    user.wait_until(lambda: found)
    share, height = found[0]
    assert share > 0.75 and 11 / height > 1 / 40  # the smallest type is 11 pixels high


def test_a_page_is_titled_by_its_own_name(user):
    user.open_tab("Regression")
    user.tab.open_view("cost")
    card = figures_of(user.tab)["Cost"].source
    title = Heading(card, user.tab, "", card.view_title, 500).title
    assert title.startswith("Regression on ") and title.endswith(": Cost")


@pytest.mark.parametrize("ending", [".png", ".gif"])
def test_render_takes_a_size(user, tmp_path, ending):
    path, out = document(user, tmp_path / "a.fitscope", "Tree", False)[0], tmp_path / f"a{ending}"
    assert render(user, [path, "--tab", "Tree", "--view", "Loss", "--size", "803x451", "--out", str(out)]) is None
    with Image.open(out) as image:
        assert image.size == (803, 451)


def test_render_can_enlarge_a_pane(user, tmp_path):
    arguments = [*document(user, tmp_path / "a.fitscope", "Tree", False), "--view", "all", "--enlarge"]
    assert "There are: canvas" in render(user, [*arguments, "nothing"])
    assert render(user, [*arguments, "inside"]) is None and not user.tab.canvas.isVisible()


@pytest.mark.parametrize("words", ["--size 100x900", "--size 9000x9000", "--size wide", "--size 800x450 --width 800"])
def test_a_size_that_will_not_do_is_refused(words, capsys):
    with pytest.raises(SystemExit):
        main.render_options(["a.fitscope", "--out", "a.png", *words.split()])
    assert "--size" in capsys.readouterr().err.splitlines()[-1]
