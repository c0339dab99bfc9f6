"""Make the README's screenshots and animation with the program itself.  Run:  python -m scripts.make_pictures"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop

from engine.data.presets import preset_dataset
from engine.document.files import Contents, save
from engine.playback.frames import Position
from gui.shell.app import start_application
from gui.shell.window import MainWindow

ROOT = Path(__file__).resolve().parents[1]


def render(document: Path, name: str, *options: str) -> None:
    command = [sys.executable, str(ROOT / "main.py"), "render", str(document), "--out", str(ROOT / "docs" / name)]
    subprocess.run([*command, *options], check=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(FITSCOPE_HOME=home, QT_QPA_PLATFORM="offscreen")
        application, window = start_application(), MainWindow()
        window.document.edit("Load", window.document.workspace.with_dataset(preset_dataset("spirals")))
        window.document.go_to("MLP", "classification")
        window.show()
        for goal in (Position(0), Position(14 * 18)):  # 18 epochs of 14 batches
            window.tab.player.go_to(goal)
            while not window.tab.player.at_rest:
                application.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
        application.processEvents()
        window.grab().save(str(ROOT / "docs" / "screenshot.png"))
        document = Path(home, "spirals.fitscope")
        save(document, Contents(window.snapshot()))
        window.close_without_asking()
        render(document, "spirals.gif", "--view", "Canvas", "--to", "40", "--frames", "41", "--width", "420")
        example = ROOT / "resources" / "examples" / "backpropagation-3-2-1.fitscope"
        render(example, "working.png", "--view", "all", "--width", "1440")


if __name__ == "__main__":
    main()
