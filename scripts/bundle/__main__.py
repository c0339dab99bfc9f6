"""Build the program, try it, and pack it into `dist/`.  Run:  python3 scripts/run.py bundle"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import contents, linux, macos, windows
from .launcher import CHECK_OPTION
from .product import HERE, ROOT, WORK

SYSTEMS = {"linux": linux, "darwin": macos, "win32": windows}


def build() -> None:
    import PyInstaller.__main__

    # Otherwise a macOS app whose signature failed would be packed, with only a warning.
    os.environ |= {"PYINSTALLER_STRICT_BUNDLE_CODESIGN_ERROR": "1", "PYINSTALLER_VERIFY_BUNDLE_SIGNATURE": "1"}
    folders = ["--distpath", str(WORK), "--workpath", str(WORK / "pyinstaller")]
    PyInstaller.__main__.run([str(HERE / "fitscope.spec"), "--noconfirm", "--clean", "--log-level", "WARN", *folders])


def try_out(command: Path) -> None:
    """The trimmed program must import all that the source does, compile every loop, and save an animation."""
    with tempfile.TemporaryDirectory() as home:
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "NUMBA"))}
        environment |= {"PATH": "", "FITSCOPE_HOME": home}
        example = ROOT / "resources" / "examples" / "perceptron.fitscope"
        for words in (
            [CHECK_OPTION, *contents.imported_libraries()],
            ["render", str(example), "--out", "perceptron.gif", "--frames", "3"],
        ):
            if subprocess.call([command, *words], cwd=home, env=environment):
                sys.exit(f"The built program failed at `{command.name} {words[0]}`, so it was not packed.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.py bundle", description="Build a Fitscope that needs no Python.")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", metavar="DIR", help="where it goes (default: dist)")
    out = parser.parse_args().out
    if not (system := SYSTEMS.get(sys.platform)):
        sys.exit("A bundle can be built only on Windows, macOS or Linux.")
    for tool, advice in system.TOOLS.items():
        if not shutil.which(tool):
            sys.exit(f"A bundle needs the program {Path(tool).stem}. {advice}")
    out.mkdir(parents=True, exist_ok=True)

    print("Building the program.", flush=True)
    build()
    print("Trying it.", flush=True)
    try_out(system.COMMAND)
    print("Compressing it.", flush=True)
    packed = system.pack()
    download = Path(shutil.move(packed, out / packed.name))  # only now, so that an interrupted build leaves no part
    print(f"{download} is ready: {download.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
