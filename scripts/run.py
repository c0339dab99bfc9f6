"""Start, test, lint or bundle Fitscope from a checkout. The first run installs what is needed.

python3 scripts/run.py [start [FILE] | test [pytest's options] | lint | bundle [its options]]
"""

import hashlib
import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def set_up(programs: Path, extra: str | None) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = project["dependencies"] + project["optional-dependencies"].get(extra, [])
    installed = programs.parent / f"installed-{hashlib.sha256(repr(needs).encode()).hexdigest()[:12]}"
    if not installed.exists():
        print(f"Installing into {programs.parent.relative_to(ROOT)}; this happens once.", flush=True)
        venv.create(programs.parent, clear=extra == "bundle", with_pip=True, symlinks=os.name != "nt")
        subprocess.run(
            [programs / "python", "-m", "pip", "install", "-q", "--disable-pip-version-check", *needs], check=True
        )
        installed.touch()


def main() -> int:
    action, *rest = sys.argv[1:] or ["start"]
    if action not in ("start", "test", "lint", "bundle"):
        sys.exit(__doc__)
    if action == "bundle":
        # A clean environment, so that no development package is packed.
        programs = ROOT / "build" / f"venv-{sys.platform}" / PROGRAMS.name
        set_up(programs, "bundle")
        return subprocess.call([programs / "python", "-m", "scripts.bundle", *rest], cwd=ROOT)
    set_up(PROGRAMS, None if action == "start" else "dev")
    if action == "start":
        return subprocess.call([PROGRAMS / "python", ROOT / "main.py", *rest])
    if action == "test":
        return subprocess.call(
            [PROGRAMS / "python", "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *rest], cwd=ROOT
        )
    return max(subprocess.call([PROGRAMS / name, *options], cwd=ROOT) != 0 for name, *options in LINTERS)


if __name__ == "__main__":
    sys.exit(main())
