"""The program as a process, on machines that lack a display, a console or UTF-8."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the other systems always have a display")


@pytest.fixture
def python(tmp_path):
    def run(*words, **settings):
        kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QPA" not in name}
        environment = {**kept, "FITSCOPE_HOME": str(tmp_path), "XDG_SESSION_TYPE": "tty", **settings}
        command = [sys.executable, *map(str, words)]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="cp1252", timeout=300)

    return run


@on_linux
def test_with_no_display_it_names_the_cause_and_the_commands_that_need_none(python):
    result = python("main.py")
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 2
    assert "There is no display" in result.stderr and "fitscope render" in result.stderr


@on_linux
def test_a_dead_display_is_named(python, tmp_path):
    result = python("main.py", WAYLAND_DISPLAY=str(tmp_path / "gone"), QT_QPA_PLATFORM="wayland")
    assert result.returncode == 1 and "Reinstalling" not in result.stderr
    assert "gone" in result.stderr or '"wayland"' in result.stderr  # the second if Wayland's libraries are missing


def test_a_name_that_the_pipe_cannot_encode_is_still_reported(python, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "李.fithandin").write_text("{}")
    lesson, out = ROOT / "resources/lessons/02-perceptron.fitlesson", tmp_path / "оценки.csv"
    result = python("main.py", "mark", lesson, tmp_path / "in", "--out", out, PYTHONIOENCODING="cp1252")
    assert result.returncode == 0, result.stderr
    assert out.exists() and "\\u043e" in result.stdout


def test_a_command_works_with_no_streams(python, tmp_path):
    code = "import sys, main; sys.stdout = sys.stderr = None; sys.exit(main.main())"
    assert python("-c", code, "sheet", "perceptron", "--variants", 1, "--out", tmp_path / "set").returncode == 0
    assert any((tmp_path / "set").iterdir())


_AS_ON_A_MAC = """
import sys
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from gui.shell.app import run

def launched(window):
    application = QApplication.instance()
    assert application.styleHints().tabFocusBehavior() == Qt.TabFocusBehavior.TabFocusAllControls
    first, second = sys.argv[1:]
    application.sendEvent(application, QFileOpenEvent(first))

    def look():
        if window.lessons.is_being_read:
            print(window.files.name)
            window.close_without_asking()
        elif window.files.path and not window.files.client.busy:
            application.postEvent(application, QFileOpenEvent(second))

    QTimer(window, timeout=look).start(300)

sys.exit(run(prepare=launched))
"""


def test_files_come_as_events_at_the_launch_and_later(python):
    document, lesson = min(ROOT.glob("resources/examples/*.fitscope")), min(ROOT.glob("resources/lessons/*"))
    result = python("-c", _AS_ON_A_MAC, document, lesson, QT_QPA_PLATFORM="offscreen")
    assert (result.returncode, result.stdout.strip()) == (0, document.stem), result.stderr


@pytest.mark.parametrize(
    ("minor", "maker", "routines"),
    [(15, "AuthenticAMD", "Nehalem"), (14, "AuthenticAMD", "None"), (15, "GenuineIntel", "None")],
)
def test_numpy_gets_older_routines_only_where_its_usual_ones_can_crash(python, minor, maker, routines):
    code = f"import sys, main, importlib; sys.version_info = (3, {minor}); importlib.reload(main)\n"
    code += "print(main.BLAS_SETTINGS.get('OPENBLAS_CORETYPE'))"
    assert python("-c", code, PROCESSOR_IDENTIFIER=f"AMD64 Family 25, {maker}").stdout.strip() == routines
