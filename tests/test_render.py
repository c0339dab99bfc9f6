import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import main
from engine.data import editing
from engine.document.files import Contents, save
from engine.document.snapshot import Snapshot
from gui.shell.registry import VIEWS
from gui.tab.window import opening_workspace


@pytest.fixture
def render(tmp_path):
    workspace = opening_workspace(VIEWS)
    empty = replace(workspace, datasets={task: editing.clear(data) for task, data in workspace.datasets.items()})
    for name, each in (("work", workspace), ("empty", empty)):
        save(tmp_path / f"{name}.fitscope", Contents(Snapshot(each, "Perceptron", "classification")))
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    environment |= {"QT_QPA_PLATFORM": "xcb", "FITSCOPE_HOME": str(tmp_path / "home")}

    def run(line):
        command = [sys.executable, Path(main.__file__).resolve(), "render", *line.split()]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=60)
        assert not (tmp_path / "home").exists() and not list(tmp_path.glob(".*"))
        return result.returncode, result.stderr.decode(errors="replace")

    return run


def test_a_gif_of_another_tab_and_page(render, tmp_path):
    assert render("work.fitscope --out a.gif --tab mlp --view weights --from 2 --to 4 --width 300") == (0, "")
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.width) == (3, 300) and gif.height < 200


def test_the_manuals_command_lines(render, tmp_path):
    manual = (Path(main.__file__).parent / "docs" / "export.md").read_text("utf-8")
    lines = re.findall(r"^    fitscope render \S+ (--out (\S+).*)", manual, re.MULTILINE)
    save(tmp_path / "mlp.fitscope", Contents(Snapshot(opening_workspace(VIEWS), "MLP", "classification")))
    assert lines
    for options, name in lines:
        assert render(f"mlp.fitscope {options}{' --frames 2' * name.endswith('.gif')}") == (0, "")
        assert (tmp_path / name).stat().st_size


def test_a_picture_at_the_end(render, tmp_path):
    assert render("work.fitscope --out a.svg --at end") == (0, "")
    assert "train accuracy 100.0%" in (tmp_path / "a.svg").read_text("utf-8").replace("\N{NO-BREAK SPACE}", " ")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("gone.fitscope --out a.png", "gone.fitscope cannot be opened"),
        ("empty.fitscope --out a.png", "no training points"),
        ("work.fitscope --out a.png --view Nothing", "There are: "),
    ],
)
def test_a_failure_is_one_line_and_no_file(render, tmp_path, line, cause):
    code, error = render(line)
    assert (code, error.count("\n")) == (1, 1) and cause in error
    assert not (tmp_path / "a.png").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--out a.jpg", "must end in"),
        ("--out a.gif --fps 0", "from 1 to 50"),
        ("--out a.gif --at 3", "--at is not for a .gif"),
        ("--out a.pdf --to 3", "--to is not for a .pdf"),
        ("--out a.png --window big", "such as 1440x900"),
    ],
)
def test_a_wrong_command_line(capsys, line, cause):
    with pytest.raises(SystemExit) as end:
        main.render_options(["a.fitscope", *line.split()])
    assert end.value.code == 2 and cause in capsys.readouterr().err
