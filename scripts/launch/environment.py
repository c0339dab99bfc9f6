"""A virtual environment that holds the project's dependencies."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zlib
from pathlib import Path

from .limits import is_suitable
from .processes import Command, succeeds

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS, OTHER_PROGRAMS = ("Scripts", "bin") if os.name == "nt" else ("bin", "Scripts")
PACKAGES = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
# Take an older wheel rather than compile a newer release, and never start on the long builds.
WHEELS = ["--prefer-binary", "--only-binary=llvmlite,numba,numpy,orjson,scipy"]


def usual_folder() -> Path:
    if named := os.environ.get("FITSCOPE_VENV"):
        return Path(named)
    folder = ROOT / ".venv"
    # Windows and Linux may share a checkout, and neither should wipe the other's environment.
    if (folder / OTHER_PROGRAMS).exists() and not (folder / PROGRAMS).exists():
        return ROOT / f".venv-{sys.platform}"
    return folder


def requirements(extra: str | None) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return project["dependencies"] + (project["optional-dependencies"][extra] if extra else [])


class Environment:
    """With `clean`, it holds nothing but its requirements, so it is made afresh when they change."""

    def __init__(self, folder: Path, requirements: list[str], clean: bool = False) -> None:
        self.folder, self.requirements, self.clean = folder.resolve(), requirements, clean
        self.python = self.folder / PROGRAMS / ("python.exe" if os.name == "nt" else "python")
        # An upgrade of the system can put another Python behind the same link.
        made_for = repr((requirements, sys.version, sysconfig.get_platform()))
        self._stamp = self.folder / f"installed-{zlib.crc32(made_for.encode()):08x}"

    def is_ready(self) -> bool:
        return self._stamp.exists() and self.python.exists()

    def is_usable(self) -> bool:
        """Whether packages can be added to it as it is."""
        return not self.clean and is_suitable([self.python]) and succeeds([self.python, "-m", "pip", "--version"])

    def make(self) -> None:
        """Make it, or mend it. One that lacks only pip keeps its packages."""
        if self.clean or not is_suitable([self.python]):
            # Only a folder that is known to be an environment is ever emptied.
            clear = ["--clear"] if (self.folder / "pyvenv.cfg").exists() else []
            _run([sys.executable, "-m", "venv", *clear, self.folder], f"{self.folder} could not be made")
        else:
            self._forget_unfinished()
            _run([self.python, "-m", "ensurepip"], f"pip could not be put into {self.folder}")

    def install(self) -> None:
        print(f"Installing into {self.folder}. This happens once, and may take some minutes.", file=sys.stderr)
        self._forget_unfinished()
        pip: Command = [self.python, "-m", "pip", "install", "-q", "--disable-pip-version-check", *WHEELS]
        _run([*pip, *self.requirements], "The installation failed")
        self._stamp.touch()

    def _forget_unfinished(self) -> None:
        """pip writes INSTALLER after a package's files, but takes a package without it for a whole one."""
        for record in self.folder.glob(f"{PACKAGES}/*.dist-info"):
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)


def _run(command: Command, failure: str) -> None:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if result.returncode:
        ending = "\n".join(f"    {line[:300]}" for line in result.stdout.strip().splitlines()[-5:])
        # Offline, pip ends by saying that the package does not exist.
        advice = "Check the network connection" if "Retrying" in result.stdout else "Put that right"
        sys.exit(f"{failure}:\n{ending}\n{advice}, and run this command again.")
